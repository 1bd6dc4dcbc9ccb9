import assert from 'node:assert/strict';
import { rewriteLine } from '../../../src/workspace/contrast/commands';
import { finderOf, isClaimed, type Declared } from '../../../src/workspace/contrast/names';

describe('a script, rewritten to name every test', () => {
  const LINES = [
    ['TZ=UTC node --import tsx --test --test-reporter dot "a b/*.js"', 'TZ=UTC node --import tsx --test "a b/*.js"'],
    ['cross-env A=1 jest --bail 1 --ci', 'cross-env A=1 jest --verbose --bail=0 --ci'],
    ['eslint . && prettier -c . && vitest run', 'echo skipped && echo skipped && vitest run --reporter=verbose'],
    ['tsc && c8 mocha -R dot -r ./setup.js 2>&1', 'tsc && c8 mocha --reporter=spec --no-bail -r ./setup.js 2>&1'],
    ['uv run python -m pytest -x -m "not slow"', 'uv run python -m pytest --verbosity=1 -m "not slow"'],
    ['python3 -m unittest discover -s tests', 'python3 -m unittest discover -v -s tests'],
    ['test -z "$(gofmt -l .)" && go test -failfast ./...', 'echo skipped && go test -v ./...'],
    ['cargo test -q --all-features', 'cargo test --no-fail-fast --all-features'],
    ['pnpm --color -r run test', 'pnpm --no-bail --color -r run test'],
    ['pnpm run unit -r setup', 'pnpm run unit -r setup'],
    ['npm run jest && node scripts/mocha-report.js', 'npm run jest && node scripts/mocha-report.js'],
  ];
  for (const [line = '', expected] of LINES)
    it(line, () => assert.equal(rewriteLine(line, ['format', 'lint']), expected));
});

describe('the names of a test', () => {
  const declared = (file: string, groups: string[], title: string): Declared => ({
    file,
    groups,
    title,
    line: 1,
    text: '',
    isTable: false,
  });
  const TESTS = [
    declared('pkg/test/a.test.ts', ['sum'], 'adds'),
    declared('pkg/test/a.test.ts', ['total'], 'adds'),
    declared('pkg/test/a.test.ts', ['sum'], 'adds %i'),
    declared('tests/test_a.py', ['Sum'], 'test_adds'),
    declared('sum/sum_test.go', [], 'TestAdds'),
  ];

  it('are told apart as runners give them', () => {
    const NAMES: [string, number][] = [
      ['pkg > test/a.test.ts > sum > adds', 0],
      ['total > adds', 1],
      ['dist/a.test.js > sum > adds 3', 2],
      ['test/b.test.ts > sum > adds', -1],
      ['tests/test_a.py::Sum::test_adds[1-2]', 3],
      ['tests.test_a.Sum.test_adds', 3],
      ['tests/test_a.py::Sum::test_other[test_adds]', -1],
      ['example.com/sum > TestAdds/two', 4],
    ];
    const find = finderOf(TESTS);
    assert.deepEqual(
      NAMES.map(([name]) => [name, TESTS.findIndex((test) => test === find(name, null))]),
      NAMES,
    );
  });

  it('are known as a worker writes them', () => {
    const CLAIMS: [string, number[]][] = [
      ['adds', [0, 1]],
      ['total › adds', [1]],
      ['test/a.test.ts > sum > adds', [0]],
      ['total adds (a.test.ts)', [1]],
      ['./pkg/test/a.test.ts', [0, 1, 2]],
      ['tests/test_a.py::test_adds', [3]],
      ['test_a.Sum.test_adds', [3]],
      ['b.test.ts::adds', []],
      ['add', []],
    ];
    const matches = (claim: string): number[] => TESTS.flatMap((test, at) => (isClaimed(claim, test) ? [at] : []));
    assert.deepEqual(
      CLAIMS.map(([claim]) => [claim, matches(claim)]),
      CLAIMS,
    );
  });
});
