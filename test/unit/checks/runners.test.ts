// The fixtures were recorded from the real runners by fixtures/record.sh.
import assert from 'node:assert/strict';
import { judged, recorded } from './judged';

const JS = ['test/a.test.js > adds', 'test/a.test.js > sum > of halves > rounds', 'test/b.test.js > adds'];
const NO_FILES = ['adds', 'adds (2)', 'sum > of halves > rounds'];
const SAVES = [...JS, 'test/c.test.js > store > saves'];
const PYTEST = ['a.py::Sum::test_adds', 'a.py::Sum::test_rounds', 'b.py::Sum::test_adds', 'b.py::test_text[a - b]'].map(
  (name) => `tests/test_${name}`,
);
const UNITTEST = [
  'test_a.Sum.test_adds',
  'test_a.Sum.test_rounds',
  'test_b.Sum.test_adds > (n=1)',
  'test_b.Sum.test_adds > (n=2)',
];
const GO = ['a > TestAdds', 'a > TestSum/of_halves', 'b > TestAdds'].map((name) => `example.com/calc/${name}`);
const CARGO = ['doc > src/lib.rs - sum', 'lib > tests::adds', 'test b > tests::adds'];

/** With a fourth column, the list must read as partial, and the class must say why. */
const RECORDINGS: [name: string, total: number | null, failing: string[], hidden?: RegExp][] = [
  ...['node-tap', 'node-spec', 'node-new-tap', 'node-new-spec'].flatMap((name): typeof RECORDINGS => [
    [name, 7, JS],
    [`${name}-hook`, null, SAVES, /store: .*no database/],
    [`${name}-crash`, null, JS, /c\.test\.js: Error: Cannot find module/],
  ]),
  ['mocha', 6, NO_FILES],
  ['mocha-hook', null, NO_FILES, /before all.*no database/],
  ['jest', 6, JS],
  ['jest-verbose', 6, JS],
  ['jest-crash', null, JS, /c\.test\.js: Cannot find module/],
  ['vitest', 6, JS],
  ['vitest-hook', null, JS, /store: Error: no database/],
  ['vitest-crash', null, JS, /c\.test\.js: Error: Cannot find module/],
  ['vitest-unhandled', null, JS, /unhandled/],
  ['tap-mocha', 6, ['adds', 'adds (2)', 'sum of halves rounds']],
  ['tap-tape', 3, ['product > should be strictly equal', 'sum > should be strictly equal']],
  ['tap-perl-crash', null, ['adds'], /before its plan/],
  ['pytest', 7, PYTEST],
  ['pytest-quiet', 7, PYTEST],
  ['pytest-first', null, PYTEST.slice(0, 1), /stopping after 1/],
  ['pytest-unlisted', 7, [], /AssertionError/],
  ['pytest-crash', null, [], /test_c\.py: ModuleNotFoundError/],
  ['unittest', 5, UNITTEST],
  ['unittest-crash', null, UNITTEST, /test_c: ModuleNotFoundError/],
  ['go', null, GO],
  ['go-verbose', 5, GO],
  ['go-build', null, GO, /undefined: save/],
  ['go-panic', null, [...GO, 'example.com/calc/c > TestSaves'], /panic: no database/],
  ['cargo', null, ['lib > tests::adds']],
  ['cargo-all', 5, CARGO],
  ['cargo-quiet', 5, CARGO],
  ['cargo-crash', null, CARGO, /test c crashed/],
  ['junit-vitest', 6, JS],
  [
    'junit-node',
    null,
    ['sum > of halves > test > rounds', 'test > adds', 'test > adds (2)'],
    /c\.test\.js: test failed/,
  ],
  [
    'junit-pytest',
    7,
    ['a.Sum > test_adds', 'a.Sum > test_rounds', 'b > test_text[a - b]', 'b.Sum > test_adds'].map(
      (name) => `pytest > tests.test_${name}`,
    ),
  ],
];

describe("a runner's output", () => {
  for (const [name, total, failing, hidden] of RECORDINGS) {
    it(`is read for ${name}`, () => {
      const { tests, errorClass } = judged(recorded(name));
      assert.deepEqual([tests?.total, tests?.failing], [total, failing]);
      assert.equal(tests?.failed === failing.length, hidden === undefined, 'whether the list reads as complete');
      if (hidden) assert.match(errorClass, hidden);

      const later = recorded(name).replace(/\b\d\.\d+(?=m?s\b)/g, '9.87');
      assert.equal(judged(later, { folder: '/tmp/belay-x1/my repo' }).errorClass, errorClass);
    });
  }

  for (const [name, summary] of [
    ['mocha-crash', /^exited with 1: .*Cannot find module/],
    ['cargo-build', /^exited with 1: error\[E0425\]: cannot find function `save`/],
  ] as const) {
    it(`gives no list for ${name}`, () => {
      assert.equal(judged(recorded(name)).tests, null);
      assert.match(judged(recorded(name)).summary, summary);
    });
  }

  it('is summed up in a line', () => {
    assert.equal(judged(recorded('jest')).summary, '3 of 6 tests failed');
    assert.equal(judged(recorded('go')).summary, '3 tests failed');
  });

  const together = (...names: string[]) => names.map((name) => recorded(name).replace(/=+ stderr =+\n/, '')).join('');

  it('is added up over two runners', () => {
    assert.deepEqual(judged(together('jest', 'pytest')).tests, {
      total: 13,
      failed: 7,
      failing: [...JS, ...PYTEST],
      skipped: 2,
    });
  });

  it('reads as partial when a second runner crashed, or the middle is missing', () => {
    assert.equal(judged(together('mocha', 'mocha-crash')).tests?.failed, 4);
    assert.equal(judged(recorded('jest'), { cut: true }).tests?.failed, 4);
  });

  it('gives no list when the tests pass and something else fails', () => {
    assert.equal(judged('  2 passing (3ms)\n\nsrc/a.js:1:1: error: unused').tests, null);
  });
});

describe('the class of an error', () => {
  const FLOOD = 'some chatter\n'.repeat(10_000);
  const cases: [title: string, same: boolean, string, string][] = [
    [
      'at another time',
      true,
      '[2026-01-02T03:04:05.678Z] Error: lost after 31ms',
      '[2026-03-04T13:14:15.000Z] Error: lost after 1.2s',
    ],
    [
      'with other addresses',
      true,
      'Error: 0x7f3a10 pid 12 at localhost:4001 (1767225600000)',
      'Error: 0x55d0c8 pid 9876 at localhost:39211 (1767225699123)',
    ],
    ['in another temporary folder', true, "Error: ENOENT '/tmp/a-Xk2/f'", "Error: ENOENT '/var/folders/z/T/a-9Qw/f'"],
    [
      'on another line',
      true,
      'a.ts(3,1): error TS2304: x\n    at f (a.js:1:2)',
      'a.ts(14,5): error TS2304: x\n    at g (a.js:7:2)',
    ],
    [
      'after other chatter, and beside a new pass',
      true,
      'seed k3j\nFAIL one\nok two',
      'seed 9zq\nFAIL one\nok two\nok three',
    ],
    ['with another message', false, 'Error: expected 5, got -1', 'Error: expected 5, got 6'],
    ['with other details', false, 'AssertionError: not equal:\n\n-1 !== 5', 'AssertionError: not equal:\n\n1 !== 2'],
    [
      'with a second error behind it',
      false,
      'a.ts(3,1): error TS2304: x',
      'a.ts(3,1): error TS2304: x\nb.ts(1,1): error TS2304: y',
    ],
    ['with the same error twice', false, 'a.py:1:1: F401 unused', 'a.py:1:1: F401 unused\na.py:2:1: F401 unused'],
    [
      'with one more error deep in a long output',
      false,
      `Error: a\n${FLOOD}${FLOOD}`,
      `Error: a\n${FLOOD}Error: b\n${FLOOD}`,
    ],
    ['for output that names no error', false, 'a differs', 'a differs\nb differs'],
    ['for tests whose names differ in a duration', false, 'not ok 1 - waits 5s\n1..1', 'not ok 1 - waits 9s\n1..1'],
  ];
  for (const [title, same, first, second] of cases) {
    it(`${same ? 'is the same' : 'differs'} ${title}`, () => {
      const classes = [first, second].map((text) => judged(text).errorClass);
      assert.equal(classes[0] === classes[1], same, classes.join(' and '));
    });
  }
});
