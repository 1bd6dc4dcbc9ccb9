// The commands that start and continue a run.
import { type Command, Option } from 'commander';
import type * as Drive from '../commands/drive';
import { addLimitOptions, wholeNumber } from '../options';
import { type Choose, collect, define, type RunId } from './define';

const drive = (): Promise<typeof Drive> => import('../commands/drive');

export function defineDriving(program: Command, choose: Choose): void {
  const run = define(
    program,
    'run [goal]',
    'work toward a goal, a contract or a task list',
    'run "Export reports as CSV"',
    'run "Fix the date parser" --preset quick --check "npm test"',
    'run --issue 42',
    'run --goal-file spec.md --plan-only',
    'run --from tasks.md --tick',
    'run --preset review --base main',
  );
  addRunOptions(run);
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

  define(program, 'pr [run]', "mend a pull request's failing CI and review comments", 'pr', 'pr --watch')
    .option('--watch', 'wait for CI, and go on until nothing is left to mend')
    .action((id: RunId, { watch = false }: { watch?: boolean }) =>
      choose(async (session) => (await import('../commands/pull-request')).tend(session, id, watch)),
    );
}

/** What describes a run, whether it starts now or is queued. */
export function addRunOptions(command: Command): void {
  command
    .option('--goal-file <file>', 'read the goal from a file')
    .option('--issue <number|url>', 'take the goal from a GitHub issue')
    .option('--from <file>', 'run a contract, saved plan or task list')
    .addOption(
      new Option('--preset <name>', 'how to work; plan unless set').choices(['plan', 'quick', 'converge', 'review']),
    )
    .option('--plan-only', 'stop at a plan that --from can run later')
    .option('--autopilot', 'go end to end in a worktree, then apply the result')
    .option('--base <ref>', 'review everything since this branch or commit')
    .option('--check <command>', 'must pass; repeatable, and never given to a shell', collect)
    .option('--no-review', 'skip code review')
    .option('--worker <agent>', 'who does the work')
    .option('--reviewer <agent>', 'who reviews it')
    .option('--model <name>', "the model of the worker's agent")
    .option('--rope <n>', '0 asks about everything, 5 only when it must', wholeNumber(0, 5))
    .option('--workers <n>', 'tasks at once, up to 3', wholeNumber(1, 3))
    .addOption(new Option('--isolation <where>', 'where the worker edits').choices(['in-place', 'worktree']))
    .option('--tick', "at the end, tick the task list's finished boxes")
    .option('--follows <run>', 'link this run to an earlier one');
}
