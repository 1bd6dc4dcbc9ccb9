import assert from 'node:assert/strict';
import { judged } from './judged';

/** How each tool words a complaint about `name` on a line, and what it says of `n` of them at the end. */
const TOOLS: Record<string, [one: (name: string, line: number) => string, closing?: (n: number) => string]> = {
  tsc: [(name, line) => `a.ts(${line},3): error TS2304: Cannot find name '${name}'.`],
  'tsc --pretty': [
    (name, line) => `a.ts:${line}:3 - error TS2304: Cannot find name '${name}'.\n\n${line} ${name};\n  ~\n`,
    (n) => `Found ${n} errors in the same file, starting at: a.ts:${n}`,
  ],
  eslint: [
    (name, line) => `\n/project/a.js\n  ${line}:3  error  '${name}' is not defined  no-undef`,
    (n) => `✖ ${n} problems`,
  ],
  biome: [(name, line) => `a.ts:${line}:3 lint/style/useConst  FIXABLE  ━━━━\n\n  × ${name} is assigned once.\n`],
  prettier: [(name) => `[warn] ${name}.ts`, (n) => `[warn] Code style issues found in ${n} files.`],
  mypy: [
    (name, line) => `a.py:${line}: error: Name "${name}" already defined on line ${line}\na.py:${line}: note: see`,
  ],
  pyright: [(name, line) => `  /project/a.py:${line}:3 - error: "${name}" is not defined`, (n) => `${n} errors`],
  ruff: [(name, line) => `F401 [*] \`${name}\` imported but unused\n --> a.py:${line}:8\n  |`],
  flake8: [(name, line) => `${name}.py:${line}:80: E501 line too long (${80 + line} > 79 characters)`],
  black: [(name) => `would reformat ${name}.py`, (n) => `${n} files would be reformatted.`],
  'go vet': [(name, line) => `./a.go:${line}:2: self-assignment of ${name}`],
  gofmt: [(name) => `${name}.go`],
  clippy: [
    (name, line) => `error: unused variable: \`${name}\`\n --> src/lib.rs:${line}:2\n  |`,
    (n) => `error: could not compile \`c\` (lib) due to ${n} previous errors`,
  ],
  rustfmt: [(name, line) => `Diff in /project/src/${name}.rs:${line}:\n-a\n+b`],
  'tsc behind pnpm': [(name, line) => `packages/a types: a.ts(${line},3): error TS2304: Cannot find name '${name}'.`],
};

describe('complaints', () => {
  for (const [tool, [one, closing]] of Object.entries(TOOLS)) {
    it(`of ${tool} stay the same when they move or another is mended`, () => {
      const about = (names: string[], line: number): string[] => {
        const lines = [...names.map((name, at) => one(name, line + at)), closing?.(names.length)];
        return judged(lines.join('\n'), { folder: `/copy${line}` }).complaints ?? [];
      };
      const old = about(['x', 'y', 'z'], 1);
      const areOld = about(['y', 'z', 'w'], 20).map((digest) => old.includes(digest));
      assert.deepEqual([old.length, areOld.sort()], [3, [false, true, true]]);
    });
  }

  const OLD = 'a.py:1:1: F401 unused\n';
  const WARNED = '/project/a.js\n  1:1  error  bad  one\n  2:1  warning  odd  two\n';
  const cases: [title: string, count: number | undefined, text: string, more?: object][] = [
    ['keep repeats', 2, OLD + OLD],
    ['include an error of another kind', 2, `${OLD}Error: the schema is stale`],
    ['leave out warnings', 1, WARNED],
    ['include warnings that fail the check', 2, WARNED, { command: 'eslint --max-warnings=0' }],
    ['are not given when the tool gave up', undefined, `${OLD}a.go:9:1: too many errors`],
    ['are not given after a crash', undefined, `${OLD}Traceback (most recent call last):`],
    ['are not given when output is missing', undefined, OLD, { cut: true }],
    ['are not given for a script that simply fails', undefined, 'Error: no luck'],
  ];
  for (const [title, count, text, more] of cases) {
    it(title, () => assert.equal(judged(text, more).complaints?.length, count));
  }

  it('come before a warning in the summary', () => {
    const { summary } = judged('Warning: Python 3.12 cannot parse newer code\nwould reformat a.py\n');
    assert.equal(summary, 'exited with 1: would reformat a.py');
  });
});

describe('a failure among the packages that pnpm runs together', () => {
  const STARTED = ['libs/a lint$ eslint .', 'libs/b lint$ lint-all'];
  const BROKEN = ['libs/b lint: Error: no such folder', 'libs/b lint: Failed'];
  const of = (...lines: string[]) => judged([...lines, 'Exit status 1'].join('\n'));

  it('is the same whatever the others had time to say', () => {
    const { errorClass } = of(...STARTED, ...BROKEN);
    assert.equal(of(...STARTED.toReversed(), ...BROKEN, 'libs/a lint: Reading 3 files').errorClass, errorClass);
    assert.notEqual(
      of(...STARTED, ...BROKEN, 'libs/a lint: Error: no rules', 'libs/a lint: Failed').errorClass,
      errorClass,
    );
  });

  it("does not hide behind another's complaints", () => {
    const old = [...STARTED, 'libs/a lint: a.js:1:1: unused', 'libs/a lint: Failed'];
    assert.deepEqual(
      [of(...old, 'libs/b lint: Done').complaints?.length, of(...old, ...BROKEN).complaints?.length],
      [1, 2],
    );
  });
});
