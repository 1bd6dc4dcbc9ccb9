// The commands that direct a run.
import type { Command } from 'commander';
import type * as Requests from '../commands/requests';
import { wholeNumber } from '../options';
import { type Choose, define, type RunId } from './define';

const requests = (): Promise<typeof Requests> => import('../commands/requests');

export function defineRequests(program: Command, choose: Choose): void {
  const ask = (id: RunId, request: Requests.Order): void =>
    choose(async (session) => (await requests()).ask(session, id, request));

  define(
    program,
    'decide <run> <decision> <option>',
    'answer a pending decision; starts nothing',
    'decide 20260314 D-1 approve',
    'decide 20260314 D-2 reject --note "Inputs are always numbers"',
  )
    .option('--note <text>', 'your reason or answer, where the option needs one')
    .action((id: string, decision: string, option: string, { note }: { note?: string }) =>
      ask(id, { type: 'answer', decision, option, note }),
    );
  define(
    program,
    'steer <run> <text>',
    "leave a note for the worker's next turn",
    'steer 20260314 "Reuse src/csv.js"',
  ).action((id: string, text: string) => ask(id, { type: 'steer', text }));
  define(program, 'rope', 'change how much is decided without you', 'rope 20260314 4')
    .argument('<run>')
    .argument('<n>', '0 asks about everything, 5 only when it must', wholeNumber(0, 5))
    .action((id: string, rope: number) => ask(id, { type: 'set-rope', rope }));
  define(program, 'amend <run>', 'give a run new checks, scope or limits', 'amend 20260314 --from contract.yaml')
    .requiredOption('--from <file>', 'the contract as it should be now')
    .action((id: string, { from }: { from: string }) =>
      choose(async (session) => (await requests()).amend(session, id, from)),
    );
  define(program, 'retry [run]', 'stop waiting for a quota, and try now', 'retry').action((id: RunId) =>
    ask(id, { type: 'retry-now' }),
  );
  define(program, 'pause [run]', 'stop the agents, and keep their edits', 'pause').action((id: RunId) =>
    ask(id, { type: 'pause' }),
  );
  define(program, 'cancel [run]', 'end a run for good, and keep its edits', 'cancel').action((id: RunId) =>
    ask(id, { type: 'cancel' }),
  );
}
