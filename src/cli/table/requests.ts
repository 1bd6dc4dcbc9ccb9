// The commands that direct a run.
import { type Command, InvalidArgumentError } from 'commander';
import { UserError } from '../../core/base/errors';
import type { PartNote } from '../../core/model/plan';
import type * as Requests from '../commands/requests';
import { type Choose, define, type RunId } from './define';

const requests = (): Promise<typeof Requests> => import('../commands/requests');

export function defineRequests(program: Command, choose: Choose): void {
  const ask = (id: RunId, request: Requests.Order): void =>
    choose(async (session) => (await requests()).ask(session, id, request));

  /** The run comes first and may be left out, so the words are counted from the end. */
  const direct = (
    words: (string | undefined)[],
    needed: string[],
    order: (...words: string[]) => Requests.Order,
  ): void =>
    choose(async (session) =>
      (await requests()).direct(
        session,
        words.filter((word) => word !== undefined),
        needed,
        order,
      ),
    );

  define(
    program,
    'decide [run] [decision] [option]',
    'answer a pending decision; starts nothing',
    'decide D-1 approve',
    'decide 20260314 D-2 reject --note "Inputs are always numbers"',
    'decide D-1 revise --on "T2=Stream the rows"',
    'decide D-1 fix --only F-1,F-3 --note "The rest is out of scope"',
  )
    .usage('[options] [run] <decision> <option>')
    .option('--note <text>', 'your reason or answer, where the option needs one')
    .option(
      '--on <id=text>',
      "with revise: a note on one of the plan's tasks, criteria or sections; repeatable",
      partNote,
    )
    .option('--only <findings>', 'with fix: fix these, and reject the others with your note', (ids: string) =>
      ids.split(/[\s,]+/).filter(Boolean),
    )
    .action((a: RunId, b: RunId, c: RunId, { note, on, only }: { note?: string; on?: PartNote[]; only?: string[] }) =>
      direct([a, b, c], ['decision', 'option'], (decision = '', option = '') => ({
        type: 'answer',
        decision,
        option,
        note,
        parts: on,
        only,
      })),
    );
  define(program, 'steer [run] [text]', 'leave a note for the worker', 'steer "Reuse src/csv.js"')
    .usage('[options] [run] <text>')
    .action((a: RunId, b: RunId) => direct([a, b], ['text'], (text = '') => ({ type: 'steer', text })));
  define(program, 'rope [run] [n]', 'change how much is decided without you, from 0 to 5', 'rope 4')
    .usage('[options] [run] <n>')
    .action((a: RunId, b: RunId) => direct([a, b], ['n'], (n = '') => ({ type: 'set-rope', rope: ropeOf(n) })));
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

function partNote(value: string, earlier: PartNote[] = []): PartNote[] {
  const [, id, note] = /^([^=]+)=(.*)$/s.exec(value) ?? [];
  if (id === undefined || note === undefined)
    throw new InvalidArgumentError('Give an id and a note, as in "T2=Stream the rows".');
  return [...earlier, { id: id.trim(), note }];
}

function ropeOf(word: string): number {
  if (!/^[0-5]$/.test(word)) throw new UserError(`The rope cannot be "${word}". Give a whole number from 0 to 5.`);
  return Number(word);
}
