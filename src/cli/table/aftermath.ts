// The commands that use a run's result.
import type { Command } from 'commander';
import type * as Aftermath from '../commands/aftermath';
import { addLimitOptions } from '../options';
import { type Choose, collect, define, type RunId } from './define';

const aftermath = (): Promise<typeof Aftermath> => import('../commands/aftermath');

export function defineAftermath(program: Command, choose: Choose): void {
  const more = define(
    program,
    'more [text]',
    'go on from a result, with the same checks, agents and rulings',
    'more "Quote every field"',
    'more',
  ).option('--run <run>', 'the run to go on from; the latest unless set');
  const limits = addLimitOptions(more, 'Limits:');
  more.action((text: string | undefined, { run }: { run?: string }) =>
    choose(async (session) => (await import('../commands/more')).more(session, run, text, limits())),
  );
  define(
    program,
    'comment <file:line> <text>',
    'leave a finding of your own, for the worker to answer',
    'comment src/csv.js:12 "Escape quotes here"',
  )
    .option('--run <run>', 'the run to comment on; the latest unless set')
    .action((place: string, text: string, { run }: { run?: string }) =>
      choose(async (session) => (await import('../commands/more')).comment(session, run, place, text)),
    );
  define(program, 'ship [run]', "deliver a run's changes, and only those", 'ship --commit', 'ship --branch csv-export')
    .option('--apply', "copy a worktree run's result into the checkout")
    .option('--commit', 'commit on the current branch')
    .option('--branch <name>', 'commit on a new branch')
    .option('--pr', 'open a draft pull request through gh')
    .option('--all', 'ship the verified files as they are, with your own edits')
    .option('--include <path>', 'commit this new file though it looks like a secret; repeatable', collect)
    .option('--title <text>', "the commit's subject, in place of the worker's or the goal")
    .option('--edit', "open the commit's message in git's editor first")
    .option('--no-verify', "do not run the repository's git hooks")
    .action((id: RunId, flags: Aftermath.ShipFlags) =>
      choose(async (session) => (await aftermath()).ship(session, id, flags)),
    );
  define(program, 'undo [run]', 'take back what a run changed, and keep your own edits', 'undo', 'undo --to T2')
    .option('--to <checkpoint>', "a task's id; the start unless set")
    .option('--dry-run', 'list the paths, and change nothing')
    .action((id: RunId, flags: Aftermath.UndoFlags) =>
      choose(async (session) => (await aftermath()).undo(session, id, flags)),
    );
  define(program, 'clean', 'remove worktrees that hold nothing unshipped', 'clean').action(() =>
    choose(async (session) => (await aftermath()).tidy(session)),
  );
  define(program, 'delete <run>', "remove a run's record and worktrees; your files stay", 'delete 20260314').action(
    (id: string) => choose(async (session) => (await aftermath()).remove(session, id)),
  );
}
