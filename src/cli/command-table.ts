// Every command with its flags. Each loads its code only when it is chosen, so that the others cost no start-up time.
import { type Command, Option } from 'commander';
import type * as Aftermath from './commands/aftermath';
import type * as Drive from './commands/drive';
import type * as Inspect from './commands/inspect';
import type * as Requests from './commands/requests';
import type { VerifyFlags } from './commands/verify';
import { addLimitOptions, wholeNumber } from './options';
import type { Action } from './session';

type Choose = (action: Action) => void;
type RunId = string | undefined;

const drive = (): Promise<typeof Drive> => import('./commands/drive');
const requests = (): Promise<typeof Requests> => import('./commands/requests');
const inspect = (): Promise<typeof Inspect> => import('./commands/inspect');
const aftermath = (): Promise<typeof Aftermath> => import('./commands/aftermath');

export function defineCommands(program: Command, choose: Choose): void {
  defineDriving(program.commandsGroup('Start and continue:'), choose);
  defineRequests(program.commandsGroup('Direct a run:'), choose);
  defineInspection(program.commandsGroup('Look:'), choose);
  defineAftermath(program.commandsGroup('Use the result:'), choose);
  defineSetup(program.commandsGroup('Set up:'), choose);
}

function define(program: Command, usage: string, summary: string, ...examples: string[]): Command {
  const shown = ['\nExamples:', ...examples.map((example) => `  belay ${example}`)].join('\n');
  return program.command(usage).description(summary).addHelpText('after', shown);
}

function defineDriving(program: Command, choose: Choose): void {
  const run = define(
    program,
    'run [goal]',
    'work toward a goal, a contract or a task list',
    'run "Export reports as CSV"',
    `run "Fix the date parser" --preset quick --check 'npm test'`,
    'run --goal-file spec.md --plan-only',
    'run --from tasks.md --tick',
    'run --preset review --base main',
  )
    .option('--goal-file <file>', 'read the goal from a file')
    .option('--from <file>', 'run a contract, saved plan or task list')
    .addOption(
      new Option('--preset <name>', 'how to work; plan unless set').choices(['plan', 'quick', 'converge', 'review']),
    )
    .option('--plan-only', 'stop at a plan that --from can run later')
    .option('--autopilot', 'go end to end in a worktree, then apply the result')
    .option('--base <ref>', 'review everything since this branch or commit')
    .option('--check <command>', 'must pass; repeatable, and never given to a shell', collect)
    .option('--no-review', 'skip code review')
    .option('--rope <n>', '0 asks about everything, 5 only when it must', wholeNumber(0, 5))
    .option('--workers <n>', 'tasks at once, up to 3', wholeNumber(1, 3))
    .addOption(new Option('--isolation <where>', 'where the worker edits').choices(['in-place', 'worktree']))
    .option('--tick', "at the end, tick the task list's finished boxes")
    .option('--follows <run>', 'link this run to an earlier one');
  const runLimits = addLimitOptions(run, 'Limits:');
  run.action((goal: string | undefined, flags: Drive.RunFlags) =>
    choose(async (session) => (await drive()).run(session, goal, flags, runLimits())),
  );

  const resume = define(
    program,
    'resume [run]',
    'go on with a run that has stopped',
    'resume',
    'resume --note "The fixture is in test/data" --max-iterations 20',
  )
    .option('--note <text>', 'tell the worker something, which also restarts a blocked task')
    .option('--rope <n>', 'go on with another rope', wholeNumber(0, 5))
    .option('--tick', "at the end, tick the task list's finished boxes");
  const resumeLimits = addLimitOptions(resume, 'Limits, as new totals:');
  resume.action((id: RunId, flags: Drive.ResumeFlags) =>
    choose(async (session) => (await drive()).resume(session, id, flags, resumeLimits())),
  );
}

function defineRequests(program: Command, choose: Choose): void {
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

function defineInspection(program: Command, choose: Choose): void {
  define(program, 'status [run]', 'show where a run stands, and what it waits for', 'status', 'status --json').action(
    (id: RunId) => choose(async (session) => (await inspect()).status(session, id)),
  );
  define(program, 'list', "list this repository's runs, newest first", 'list', 'list --limit 100')
    .option('--limit <n>', 'how many; 20 unless set, and all with --json', wholeNumber(1))
    .action(({ limit }: { limit?: number }) => choose(async (session) => (await inspect()).list(session, limit)));
  define(program, 'report [run]', "print a run's report", 'report', 'report --format sarif > belay.sarif')
    .addOption(new Option('--format <format>', 'md unless set').choices(['md', 'json', 'sarif']))
    .action((id: RunId, flags: Inspect.ReportFlags) =>
      choose(async (session) => (await inspect()).report(session, id, flags)),
    );
  define(
    program,
    'verify',
    'prove a change, whoever wrote it, with no agent',
    'verify',
    `verify --base main --allow 'test/golden/**'`,
  )
    .option('--base <ref>', 'everything since this branch or commit; what is uncommitted unless set')
    .option('--allow <glob>', 'exempt these paths from the guard; repeatable', collect)
    .option('--check <command>', "must pass, instead of the project's own; repeatable", collect)
    .option('--hook', 'answer as the Stop hook of Claude Code or Codex')
    .action((flags: VerifyFlags) =>
      choose(async (session) => (await import('./commands/verify')).verify(session, flags)),
    );
  define(program, 'audit [run]', "replay a run's record, and verify it", 'audit', 'audit --recheck')
    .option('--recheck', 'also run the checks again on the recorded tree', false)
    .action((id: RunId, flags: { recheck: boolean }) =>
      choose(async (session) => (await inspect()).audit(session, id, flags)),
    );
}

function defineAftermath(program: Command, choose: Choose): void {
  define(program, 'ship [run]', "deliver a run's changes, and only those", 'ship --commit', 'ship --branch csv-export')
    .option('--apply', "copy a worktree run's result into the checkout")
    .option('--commit', 'commit on the current branch')
    .option('--branch <name>', 'commit on a new branch')
    .option('--pr', 'open a draft pull request through gh')
    .option('--title <text>', "the commit's subject; the goal unless set")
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
}

function defineSetup(program: Command, choose: Choose): void {
  define(program, 'demo', 'watch a run on a sample project, with scripted agents', 'demo').action(() =>
    choose(async (session) => (await import('./commands/demo')).demo(session)),
  );
  define(program, 'init', "try the project's commands once, and write .belay.yaml", 'init').action(() =>
    choose(async (session) => (await import('./commands/init')).init(session)),
  );
  define(program, 'doctor', 'check agents, logins, git and checks', 'doctor').action(() =>
    choose(async (session) => (await import('./commands/doctor')).doctor(session)),
  );
  define(program, 'validate <file>', 'check a contract, saved plan or task list', 'validate contract.yaml').action(
    (file: string) => choose(async (session) => (await import('./commands/validate')).validate(session, file)),
  );
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
