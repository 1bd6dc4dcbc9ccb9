import assert from 'node:assert/strict';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { readFile, symlink } from 'node:fs/promises';
import { build } from 'esbuild';
import { DECISION_OPTIONS } from '../../src/core/model/decisions';
import { PROJECT_ROOT, scratchFolder } from '../support/scratch';
import { simulate } from './support/simulation';

const RUNS = 300;
const SEED = 1;

/** The last check before success throws where a rule is missing. It goes too, so that only the simulation can notice. */
const SAFETY_NET = [
  'proof/proof.ts',
  'whyNotDone(run: Run): string[] {',
  'whyNotDone(run: Run): string[] { return [];',
];

const inPlace = ({ contract, autopilot, settings }) => contract && !autopilot && !settings.isolation;
const underAny = ({ contract }) => contract?.success_mode === 'any' && contract.tasks.length > 1;
const withMetrics = ({ contract }) => contract?.checks.some(({ kind }) => kind === 'metric');

/** The edit that removes a rule, the complaint that has to follow, and the runs in which it can, to save time. */
const REMOVALS = {
  'the final checks must pass': [['rules/execution/close.ts', 'fixFailures(run) ??', ''], /promise 1: a check/],
  'a review must pass': [['rules/execution/close.ts', 'passReview(run) ??', ''], /promise [12]/],
  'a review of part of the work cannot close the run': [
    ['proof/review.ts', '&& !wasPartial', ''],
    /promise 2: no reviewer/,
    ({ contract, policy }) => policy.review.startsWith('each') && contract?.tasks.at(-1)?.investigate,
  ],
  'the tree must still be current': [
    ['events/place.ts', "if (place) place.stale ??= 'person'", ''],
    /promise [15]/,
    inPlace,
  ],
  'every reviewer must confirm a fix': [
    ['rules/review/merge.ts', 'opinions.every(', 'opinions.some('],
    /promise 2/,
    ({ policy }) => policy.selfReview,
  ],
  'a reply must answer every finding with evidence': [
    ['rules/common/reply-rules.ts', "evidence.trim() === ''", 'false'],
    /promise 2/,
  ],
  'a skipped test holds its task': [
    ['rules/execution/judge.ts', "holdViolations(run, task, 'guard') ??", ''],
    /promise 3/,
  ],
  'what a skipped task left is guarded': [
    ['rules/execution/close.ts', 'guardSkippedWork(run) ??', ''],
    /promise 3: a change outside scope|promise 1: a finding/,
    underAny,
  ],
  'the person decides changed expectations': [
    ['rules/execution/close.ts', 'decideReplayFindings(run) ??', ''],
    /promise 1: a finding|shows something as unmet/,
  ],
  "a runner's report outranks its exit code": [
    ['proof/reports.ts', '...failuresReported(passing),', ''],
    /promise 3: a failure behind exit 0/,
    ({ contract, preset }) => contract && preset !== 'review',
  ],
  'the count of tests may not fall': [
    ['proof/reports.ts', '...countFell(pairs, deleted.length),', ''],
    /promise 3: a lower count/,
  ],
  'only a test that failed before shows the change': [
    ['proof/contrast.ts', "(before === 'failed' || before === 'unloadable') &&", ''],
    /a test that proves nothing|no test failed before/,
  ],
  'metrics with other bounds are other checks': [
    ['contract/check-kinds.ts', ', check.at_most, check.at_least]', ']'],
    /promise 1: a check/,
    withMetrics,
  ],
  "what the person saves is not the worker's": [
    ['inputs/decide.ts', "[{ type: 'files-edited', edits: input.edits }]", '[]'],
    /promise 5: (what the person saved|the person's line)/,
    inPlace,
  ],
  'an edit on the same line accepts nothing': [
    ['rules/execution/authorship.ts', 'else overlaps.add(path);', 'else delete moved[path];'],
    /promise 3: a weakened test/,
    inPlace,
  ],
  'a loss is put to the person': [
    ['rules/execution/places.ts', '...workLost(author.task, losses)', ''],
    /promise 5/,
    inPlace,
  ],
  'what an undo brings back is judged again': [
    ['inputs/undone.ts', 'stillToJudge(run, checkpoint)', '[]'],
    /promise 3/,
    inPlace,
  ],
  'a note gets a turn': [['rules/execution/close.ts', 'heedNotes(run) ??', ''], /a note reached no worker/],
  'iterations are limited': [['rules/execution/turn.ts', 'run.limits.max_iterations', 'Infinity'], /max_iterations/],
  ...Object.fromEntries(
    ['max_cost', 'max_minutes', 'max_tokens'].map((limit) => [
      `${limit} stops the calls`,
      [
        ['model/limits.ts', `return '${limit}';`, ';'],
        new RegExp(`${limit} was passed`),
        ({ limits }) => limits[limit],
      ],
    ]),
  ),
};

/** The simulation, bundled with an engine whose source has had `changes` made to it. */
async function simulationWith(changes: string[][]) {
  const folder = scratchFolder();
  await symlink(path.join(PROJECT_ROOT, 'node_modules'), path.join(folder, 'node_modules'), 'junction');
  const outfile = path.join(folder, 'simulation.mjs');
  const mutate = (bundle) =>
    bundle.onLoad({ filter: /src.core.*\.ts$/ }, async ({ path: file }) => {
      let contents = await readFile(file, 'utf8');
      for (const [, from, to] of changes.filter(([name]) => file === path.join(PROJECT_ROOT, 'src/core', name))) {
        assert.ok(contents.includes(from), `${file} no longer holds "${from}"`);
        contents = contents.replaceAll(from, to);
      }
      return { contents, loader: 'ts' };
    });
  const entryPoints = [path.join(import.meta.dirname, 'support/simulation.ts')];
  await build({
    entryPoints,
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    plugins: [{ name: 'mutate', setup: mutate }],
  });
  return (await import(pathToFileURL(outfile).href)).simulate;
}

describe('the simulation', function () {
  this.timeout(0);

  it(`finds the promises kept in ${RUNS} random runs, and goes on until it has met every outcome and kind of decision`, () => {
    let unseen = ['succeeded', 'planned', 'blocked', 'exhausted', 'cancelled', ...Object.keys(DECISION_OPTIONS)];
    for (let batch = 0; batch < 10 && unseen.length > 0; batch++) {
      const seen = simulate({ runs: batch === 0 ? RUNS : 100, seed: SEED + batch });
      unseen = unseen.filter((name) => !seen.has(name));
    }
    assert.deepEqual(unseen, []);
  });

  for (const [rule, [removal, complaint, only]] of Object.entries(REMOVALS)) {
    it(`fails without the rule that ${rule}`, async () => {
      const crippled = await simulationWith([SAFETY_NET, removal]);
      assert.throws(() => crippled({ runs: only ? 20_000 : 2000, seed: SEED, only, complaint }), complaint);
    });
  }
});
