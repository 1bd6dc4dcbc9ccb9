import assert from 'node:assert/strict';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { readFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { DECISION_OPTIONS } from '../../src/core/model/decisions';
import { PROJECT_ROOT, scratchFolder } from '../support/scratch';
import { simulate } from './support/simulation';

const RUNS = 400;
const SEED = 1;

/** The last check before success throws where a rule is missing. It goes too, so that only the simulation can notice. */
const SAFETY_NET = [
  'proof/proof.ts',
  'whyNotDone(run: Run): string[] {',
  'whyNotDone(run: Run): string[] { return [];',
];

const REMOVALS = {
  'the final checks must pass': [['rules/execution/close.ts', 'fixFailures(run) ??', ''], /promise 1: a check/],
  'a review must pass': [['rules/execution/close.ts', 'passReview(run) ??', ''], /promise [12]/],
  'the tree must still be current': [
    ['events/place.ts', "if (place) place.stale ??= 'person'", ''],
    /promise 1: the closing tree/,
  ],
  'every reviewer must confirm a fix': [['rules/review/merge.ts', 'opinions.every(', 'opinions.some('], /promise 2/],
  'a reply must answer every finding with evidence': [
    ['rules/common/reply-rules.ts', "evidence.trim() === ''", 'false'],
    /promise 2/,
  ],
  'a skipped test holds its task': [
    ['rules/execution/judge.ts', "holdViolations(run, task, 'guard') ??", ''],
    /promise 3/,
  ],
  'the person decides changed expectations': [
    ['rules/execution/close.ts', 'decideReplayFindings(run) ??', ''],
    /promise 1: a finding/,
  ],
  'iterations are limited': [['rules/execution/turn.ts', 'run.limits.max_iterations', 'Infinity'], /promise 4/],
};

/** The simulation, bundled with an engine whose source has had `changes` made to it. */
async function simulationWith(changes: string[][]) {
  const outfile = path.join(scratchFolder(), 'simulation.mjs');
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
    platform: 'node',
    format: 'esm',
    plugins: [{ name: 'mutate', setup: mutate }],
  });
  return (await import(pathToFileURL(outfile).href)).simulate;
}

describe('the simulation', function () {
  this.timeout(0);

  it(`finds the promises kept in ${RUNS} random runs, which reach every outcome and every kind of decision`, () => {
    const seen = simulate({ runs: RUNS, seed: SEED });
    const wanted = ['succeeded', 'planned', 'blocked', 'exhausted', 'cancelled', ...Object.keys(DECISION_OPTIONS)];
    assert.deepEqual(
      wanted.filter((name) => !seen.has(name)),
      [],
    );
  });

  for (const [rule, [removal, complaint]] of Object.entries(REMOVALS)) {
    it(`fails without the rule that ${rule}`, async () => {
      const crippled = await simulationWith([SAFETY_NET, removal]);
      assert.throws(() => crippled({ runs: 5000, seed: SEED, shrink: false }), complaint);
    });
  }
});
