import assert from 'node:assert/strict';
import type { TestCounts } from '../../../src/core/model/readings';
import { judged, recorded } from './judged';

const nodeTap = (...points: string[]): string =>
  [
    'TAP version 13',
    ...points,
    `1..${points.length}`,
    `# tests ${points.length}`,
    `# skipped ${points.filter((point) => /SKIP|TODO/.test(point)).length}`,
    '# duration_ms 5\n',
  ].join('\n');
const MOCHA_PASS = '  ✔ adds\n\n  1 passing (2ms)\n';
const MOCHA_FAIL = '  1) adds\n\n  0 passing (2ms)\n  1 failing\n\n  1) adds:\n     Error: no\n';
const behind = (prefix: string, text: string): string => text.replace(/^(?=.*\n)/gm, prefix);

describe('the cases of a report', () => {
  const whole = ['node-tap', 'node-spec', 'node-new-spec', 'mocha', 'jest-verbose', 'go-verbose', 'junit-vitest'];
  for (const name of [...whole, 'jest', 'vitest', 'pytest', 'unittest', 'go', 'cargo-quiet', 'tap-tape']) {
    it(`are ${whole.includes(name) ? 'all of its tests' : 'known to be some'} for ${name}`, () => {
      const { report } = judged(recorded(name));
      assert.equal(report?.whole, whole.includes(name));
      if (report.whole) assert.equal(report.cases.length, report.total);
    });
  }

  const unloadable = {
    'node-tap-crash': 'test/c.test.js',
    'node-new-spec-crash': 'test/c.test.js',
    'jest-crash': 'test/c.test.js',
    'vitest-crash': 'test/c.test.js',
    'pytest-crash': 'tests/test_c.py',
    'unittest-crash': 'tests/test_c.py',
    'go-build': 'c/c_test.go',
    'vitest-hook': undefined,
    'go-panic': undefined,
  };
  for (const [name, file] of Object.entries(unloadable)) {
    it(`leave out ${file ?? 'no file'} as unloadable for ${name}`, () => {
      assert.equal(judged(recorded(name)).report?.breakages.find((one) => one.unloadable)?.file, file);
    });
  }
});

describe('a report after exit 0', () => {
  const ADDS = { expected: ['test/a.test.js > adds'] };
  const JEST = 'PASS test/a.test.js\nTests:       2 passed, 2 total\n';
  const UNITTEST = 'test_a (m.S.test_a) ... ok\n\nRan 1 test in 0.1s\n\nOK\n';
  const GO = '=== RUN   TestA\n--- PASS: TestA (0s)\n    --- PASS: TestA/one (0s)\nok  \tp\t0.1s\n';
  const RETRIED = '<testsuite><testcase name="a"><failure/></testcase><testcase name="a"/></testsuite>';
  const cases: [title: string, text: string, more: object, counts: Partial<TestCounts>][] = [
    ['keeps its failures', MOCHA_FAIL, {}, { failed: 1, failing: ['adds'] }],
    ['counts a file that could not load', recorded('jest-crash'), {}, { failed: 4 }],
    ['ignores an error that a test prints', `a.ts(1,1): error TS2304: x\n${MOCHA_PASS}`, {}, { failed: 0 }],
    ['ignores TAP that a test prints', `not ok 1\n1..1\n${MOCHA_PASS}`, { command: 'mocha' }, { total: 1, failed: 0 }],
    ["ignores a child's report that a test prints", behind('[child] ', MOCHA_FAIL) + MOCHA_PASS, {}, { failed: 0 }],
    ['takes a failing todo for a skip', nodeTap('not ok 1 - a # TODO'), {}, { failed: 0, skipped: 1, skipping: ['a'] }],
    ['takes xfail for a skip', '1 passed, 1 xfailed, 2 rerun in 0.1s', {}, { total: 2, failed: 0, skipped: 1 }],
    ['lets a retry pass', RETRIED, {}, { failed: 0 }],
    ['does not count a file that exited early', nodeTap('ok 1 - /project/test/a.js'), {}, { total: 0 }],
    ['counts a test that is named like a module', nodeTap('ok 1 - index.js'), {}, { total: 1 }],
    ['counts no test files as no tests', '?   \tp\t[no test files]\n', {}, { total: 0 }],
    ["has no total from Go's cache", '?   \tp\t[no test files]\nok  \tq\t(cached)\n', {}, { total: null }],
    [
      "has no total from turbo's",
      'a:test: cache hit, suppressing logs\n Tasks: 1 successful, 1 total',
      {},
      { total: null },
    ],
    ['has no total when tests are chosen', JEST, { command: 'jest --onlyChanged' }, { total: null }],
    ['misses a test that is skipped', nodeTap('ok 1 - adds # SKIP'), ADDS, { lost: ADDS.expected }],
    ['misses a test that is absent', nodeTap('ok 1 - other'), ADDS, { lost: ADDS.expected }],
    ['finds a test without its file', nodeTap('ok 1 - adds'), ADDS, { lost: undefined }],
    ['finds a test beside a skipped namesake', nodeTap('ok 1 - adds # SKIP', 'ok 2 - adds'), ADDS, { lost: undefined }],
    [
      'finds a test below what another printed',
      `  sum\n  a: 1\n    ✔ adds\n  1 passing (1ms)`,
      { expected: ['sum > adds'] },
      { lost: undefined },
    ],
    ['finds a test through its subtests', GO, { expected: ['p > TestA'] }, { lost: undefined }],
    ['finds a subtest through its test', UNITTEST, { expected: ['m.S.test_a > (n=1)'] }, { lost: undefined }],
    ['misses nothing in a list that is not whole', JEST, ADDS, { lost: undefined }],
  ];
  for (const [title, text, more, counts] of cases) {
    it(title, () => {
      const { result, tests } = judged(text, { code: 0, ...more });
      const shown = Object.keys(counts).map((key) => [key, tests?.[key as keyof TestCounts]]);
      assert.deepEqual([result, Object.fromEntries(shown)], ['pass', counts]);
    });
  }
});

describe("several packages' output", () => {
  const interleaved = (a: string, b: string): string => {
    const others = behind(b, MOCHA_FAIL).split('\n');
    const lines = behind(a, MOCHA_FAIL).split('\n');
    return lines.map((line, at) => `${line}\n${others[at] ?? ''}`).join('\n');
  };
  const cases: [tool: string, text: string, owners: string[]][] = [
    ['pnpm', interleaved('packages/a test: ', 'packages/b test: '), ['packages/a', 'packages/b']],
    ['turbo', interleaved('@x/a:test: ', '@x/b:test: '), ['@x/a:test', '@x/b:test']],
    ['lerna', interleaved('a: ', 'b: '), ['a', 'b']],
    ['yarn', interleaved('[a]: ', '[b]: '), ['a', 'b']],
    ['concurrently', interleaved('[0] ', '[1] '), ['0', '1']],
    [
      'nx',
      ` NX   Running\n> nx run b:test\n${MOCHA_FAIL}> nx run a:test  [local cache]\n${MOCHA_FAIL}`,
      ['a:test', 'b:test'],
    ],
  ];
  for (const [tool, text, owners] of cases) {
    it(`is read behind ${tool}`, () => {
      const failing = owners.map((owner) => `${owner} > adds`);
      assert.deepEqual(judged(text).tests, { total: 2, failed: 2, failing, skipped: 0 });
    });
  }

  const failed = `${behind('a test: ', MOCHA_FAIL)}a test: Failed\n`;

  it('has no total when a failure stopped the others, as with --bail', () => {
    assert.equal(judged(`Scope: 2 of 3\n${failed} ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL`).tests?.total, null);
    assert.equal(judged(MOCHA_FAIL, { command: 'mocha --bail' }).tests?.total, null);
  });

  it('reads as partial when a package failed without a report', () => {
    assert.equal(judged(`${failed}b test: no luck\nb test: Failed\n`).tests?.failed, 2);
  });
});

describe('a failing check', () => {
  const cases: [title: string, reached: boolean, text: string, command?: string][] = [
    ['whose runner crashed', false, recorded('mocha-crash')],
    ['whose tests do not compile', false, recorded('cargo-build'), 'cargo test'],
    ['whose files were not collected', false, recorded('pytest-crash')],
    ['whose program is missing', false, 'sh: 1: vitest: not found'],
    ['in which one file of several could not load', true, recorded('jest-crash')],
    ['in which one package of several does not build', true, 'ok  \ta\t0.1s\nFAIL\tb [build failed]\n', 'go test'],
    ['that is an opaque script', true, 'Error: not found'],
    ['that is a type check', true, "a.ts(1,1): error TS2307: Cannot find module 'b'"],
    ['with a reporter of its own', true, 'one is wrong', 'mocha --reporter ours'],
  ];
  for (const [title, reached, text, command] of cases) {
    it(`${title} is ${reached ? 'not ' : ''}said to have reached no test`, () => {
      assert.equal(judged(text, { command }).reachedNoTest, reached ? undefined : true);
    });
  }
});
