// The queue's commands.
import { type Command, Option } from 'commander';
import type * as Queue from '../commands/queue';
import { addLimitOptions, positiveNumber } from '../options';
import { type Choose, define } from './define';
import { addRunOptions } from './driving';

const queueing = (): Promise<typeof Queue> => import('../commands/queue');

export function defineQueue(program: Command, choose: Choose): void {
  const queue = define(
    program,
    'queue',
    'list, add to or work through the queue',
    'queue add "Export reports as CSV"',
    'queue run --detach',
    'queue',
  ).action(() => choose(async (session) => (await queueing()).list(session)));

  const add = define(
    queue,
    'add [goal]',
    'queue a goal, a contract, a task list or issues',
    'queue add "Export reports as CSV" --preset quick',
    'queue add "Add an export button" --after Q1',
    'queue add --label night',
  )
    .option('--after <item>', 'start from the result of this item')
    .option('--label <name>', 'one item for each open GitHub issue with this label');
  addRunOptions(add);
  // These are parsed only so that their refusal can say why.
  for (const option of add.options)
    option.hideHelp(['--autopilot', '--base', '--isolation', '--tick'].includes(option.long ?? ''));
  const limits = addLimitOptions(add, 'Limits:');
  add.action((goal: string | undefined, flags: Queue.AddFlags) =>
    choose(async (session) => (await queueing()).add(session, goal, flags, limits())),
  );

  define(
    queue,
    'remove [items...]',
    'take items off; their runs and branches stay',
    'queue remove Q2',
    'queue remove --finished',
  )
    .option('--finished', 'all that have ended')
    .action((items: string[], { finished = false }: { finished?: boolean }) =>
      choose(async (session) => (await queueing()).remove(session, items, finished)),
    );

  define(queue, 'run', 'work through it, each item to a branch', 'queue run', 'queue run --detach --pr --max-cost 20')
    .option('--detach', 'go on in the background, and stay for answers')
    .addOption(new Option('--wait', 'stay for answers, in the foreground').conflicts('detach'))
    .option('--pr', 'open a draft pull request for each success')
    .option('--max-cost <usd>', 'one budget for all items', positiveNumber)
    .action((flags: Queue.WorkFlags) => choose(async (session) => (await queueing()).work(session, flags)));

  define(queue, 'pause', 'stop its driver and agents; queue run goes on from there', 'queue pause').action(() =>
    choose(async (session) => (await queueing()).stop(session, 'pause')),
  );
  define(queue, 'cancel', 'stop it, and cancel every run that has not ended', 'queue cancel').action(() =>
    choose(async (session) => (await queueing()).stop(session, 'cancel')),
  );
}
