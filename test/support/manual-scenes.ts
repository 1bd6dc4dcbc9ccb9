// The situations in which the manual's commands are run. A command that the manual shows needs a line here.
import { isolate } from '../unit/cli/support';
import { example } from './manual';
import { BELAY, DONE, FIXED, finding, GOAL, planning, reject, succeeded, type World, world } from './world';

export interface Scene {
  name: string;
  stage?(w: World): unknown;
  /** Run in this order, each with its exit code and something that it must print. */
  commands: [line: string, exit: number, prints: RegExp][];
}

/** What the manual's placeholders stand for. Run ids are filled in when the command runs. */
export const PLACEHOLDERS = { GOAL: `'${GOAL}'`, FILE: 'contract.yaml', NAME: 'csv', ITEM: 'Q1' };

/** These are only parsed here. The tests of the queue, of pull requests and of the phone have GitHub and ntfy. */
export const NEED_A_SERVICE = [
  'belay queue add --label night',
  'belay queue run --detach --pr --max-cost 20',
  'belay doctor --notify',
];

const PASSES = 'test -f src/sum.js';
const CHANGE = { write: { 'src/turn-{n}.js': '' }, reply: DONE };
const SUCCEEDED = /succeeded/i;

/** A project whose checks pass, with the manual's own example files, and `belay` on a PATH that holds no real agent. */
export function manualWorld(): World {
  const files = {
    'package.json': JSON.stringify({ scripts: { test: PASSES } }),
    'src/sum.js': FIXED,
    'contract.yaml': example('docs/contracts.md', 'yaml'),
    'tasks.md': example('docs/contracts.md', 'markdown'),
  };
  const config = { checks: [{ id: 'present', command: PASSES.split(' ') }] };
  const w = isolate(world(planning({ worker: [CHANGE] }), { files, config }), {
    belay: `exec '${process.execPath}' '${BELAY}' "$@"`,
    sh: 'exec /bin/sh "$@"',
    test: 'test "$@"',
  });
  Object.assign(w.env, { TMPDIR: w.base, BELAY_DEMO_PACE_MS: '0' });
  return w;
}

export async function finishRun(w: World): Promise<void> {
  succeeded(await w.belay('run', GOAL, '--preset', 'quick', '--check', PASSES));
}

const task = (id: string): object => ({ id, deliverable: `Part ${id}`, check_ids: ['present'] });

export const SCENES: Scene[] = [
  {
    name: 'a first look',
    commands: [
      ['belay help run', 0, /Examples:/],
      ['belay doctor', 0, /maker works and critic reviews/],
      ['belay init', 0, /present/],
      ['belay validate FILE', 0, /contract/],
    ],
  },
  {
    name: 'planning',
    stage(w) {
      const checks = [{ id: 'present', command: PASSES.split(' ') }];
      const contract = { objective: GOAL, checks, tasks: ['T1', 'T2'].map(task) };
      const rows = ['direction', 'scope', 'evidence', 'simplicity', 'budget', 'handoff'];
      const sections = rows.map((row) => ({ row, text: 'The same in every draft.' }));
      w.script(planning({ planner: [{ reply: { contract, sections } }] }));
    },
    commands: [
      ['belay run "Export reports as CSV"', 3, /D-1: The plan is ready/],
      ['belay decide D-1 revise --on "T2=Stream the rows"', 0, /belay resume/],
      ['belay resume', 3, /D-2: The plan is ready/],
      ['belay run GOAL --plan-only', 0, /--from .*plan\.md/],
    ],
  },
  {
    name: 'a result, and more',
    stage: (w) => w.write('src/csv.js', '// A line.\n'.repeat(12)),
    commands: [
      ['belay run "Fix the date parser" --preset quick --check "npm test"', 0, SUCCEEDED],
      ['belay diff', 0, /turn-1\.js/],
      ['belay comment src/csv.js:12 "Escape quotes here"', 0, /F-1, on src\/csv\.js:12/],
      ['belay more "Add a header row"', 0, /F-1 is resolved/],
      ['belay ship --branch NAME', 0, /csv[^]*turn-1\.js[^]*turn-2\.js/],
      ['belay delete RUN', 0, /Deleted/],
    ],
  },
  {
    name: 'a contract',
    commands: [
      ['belay validate contract.yaml', 0, /contract/],
      ['belay run --from contract.yaml', 0, SUCCEEDED],
      ['belay audit --recheck', 0, /unit/],
      ['belay ship --commit', 0, /turn-1\.js/],
    ],
  },
  {
    name: 'a run that waits',
    async stage(w) {
      w.script({ worker: [{ reply: { status: 'question', summary: 'Which separator?' } }] });
      await w.belay('run', GOAL, '--preset', 'quick', '--check', PASSES);
      w.write('contract.yaml', example('docs/contracts.md', 'yaml', 'amendment'));
    },
    commands: [['belay amend RUN --from FILE', 0, /amended/i]],
  },
  {
    name: 'a task list',
    commands: [
      ['belay validate tasks.md --json', 0, /"items"/],
      ['belay run --from tasks.md --check "npm test"', 0, /T3 is done/],
      ['belay undo --dry-run', 0, /turn-1\.js/],
      ['belay undo', 0, /turn-2\.js/],
      ['belay undo --to T2', 0, /turn-1\.js/],
      ['belay run --from tasks.md --tick', 0, /ticked/i],
    ],
  },
  {
    name: 'a change that is already there',
    stage(w) {
      w.script({ reviewer: [reject(finding(), finding({ claim: 'It has no test', quote: '// Adds.' }))] });
      w.git('checkout', '-qb', 'feature');
      w.write('src/sum.js', `${FIXED}// Adds.\n`);
    },
    commands: [
      ['belay verify', 0, /Guard/],
      ['belay verify --base main --allow "test/golden/**"', 0, /Guard/],
      ['belay run --preset review --base main', 3, /F-2/],
      ['belay decide D-1 fix --only F-1 --note "The rest is out of scope"', 0, /Recorded "fix"/],
      ['belay report --format sarif > findings.sarif', 0, /^$/],
    ],
  },
  {
    name: 'the queue',
    commands: [
      ['belay queue add GOAL', 0, /Q1/],
      ['belay queue add "Export reports as CSV" --preset quick', 0, /Q2/],
      ['belay queue remove ITEM…', 0, /Q2/],
      ['belay queue pause', 0, /Q2/],
      ['belay queue cancel', 0, /Q2/],
      ['belay queue run', 0, /belay\/export-reports/],
      ['belay queue', 0, SUCCEEDED],
    ],
  },
];
