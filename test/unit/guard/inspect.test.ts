import assert from 'node:assert/strict';
import fs from 'node:fs';
import type { CheckOutcome } from '../../../src/core/model/readings';
import { inspect } from '../../../src/workspace/guard/inspect';
import { outsideScope } from '../../../src/workspace/guard/scope';
import { type Change, type Project, turn } from './turn';

const ANYWHERE = { allowed: [], prohibited: [], may_change_checks: [] };

describe('scope', () => {
  type Bounds = Omit<Project, 'files'>;
  const cases: [title: string, bounds: Bounds, quiet: string[], flagged: string[]][] = [
    ['is the whole repository unless stated', { folder: 'app' }, ['app/a.js', 'other/b.js'], []],
    [
      'takes globs, with dot files',
      { scope: { allowed: ['src/**', '*.md'] } },
      ['src/.env', 'a.md'],
      ['srcs/a.js', 'docs/a.md'],
    ],
    [
      'takes a folder by its bare name',
      { scope: { allowed: ['src', './lib/'] } },
      ['src/a/b.js', 'lib/c.js'],
      ['src.js'],
    ],
    [
      'takes names that look like globs',
      { scope: { allowed: ['app/(shop)/[id]/**'] } },
      ['app/(shop)/[id]/page.tsx'],
      ['app/a.tsx'],
    ],
    ['takes exceptions', { scope: { allowed: ['src/**', '!src/gen'] } }, ['src/a.js'], ['src/gen/a.js', 'b.js']],
    [
      'is relative to the project folder',
      { folder: 'app', scope: { allowed: ['.', '../lib/**'] } },
      ['app/a.js', 'lib/b.js'],
      ['c.js'],
    ],
    [
      'may reach above the project folder',
      { folder: 'a/b', scope: { allowed: ['../../**/*.md'] } },
      ['a/b/c.md', 'd.md'],
      ['a/b/c.js'],
    ],
    [
      'puts prohibited above allowed',
      { scope: { allowed: ['src'], prohibited: ['src/billing'] } },
      ['src/a.js'],
      ['src/billing/a.js'],
    ],
    [
      'is narrowed by the task',
      { scope: { allowed: ['src'] }, taskScope: ['src/a', 'lib'] },
      ['src/a/a.js'],
      ['src/b.js', 'lib/c.js'],
    ],
    [
      'is widened for the task only',
      { scope: { allowed: ['src'] }, taskScope: ['src/a'], alsoAllowed: ['src/b.js', 'c.js'] },
      ['src/b.js'],
      ['c.js'],
    ],
    [
      'brings the lockfile of a manifest',
      { scope: { allowed: ['package.json'] } },
      ['package-lock.json'],
      ['Cargo.lock', 'sub/yarn.lock'],
    ],
    [
      'brings that of a workspace',
      { taskScope: ['packages/a'] },
      ['packages/a/package.json', 'pnpm-lock.yaml'],
      ['package.json'],
    ],
  ];
  for (const [title, { folder = '', scope, taskScope = [], alsoAllowed = [] }, quiet, flagged] of cases) {
    it(title, () => {
      const request = {
        folder,
        scope: { ...ANYWHERE, ...scope },
        taskScope,
        alsoAllowed,
        scoped: [...quiet, ...flagged],
      };
      assert.deepEqual(
        outsideScope(request).map(({ file }) => file),
        flagged,
      );
    });
  }
});

describe('an ignore rule', () => {
  const files = { '.gitignore': '*.tmp\n', 'old.tmp': '', 'notes.txt': '', 'src/a.js': '' };

  it('is a scope violation when it hides a file', async () => {
    const { violations } = await turn(
      { files },
      { '.gitignore': '*.tmp\ndist\nsrc/é dir/\n', 'src/é dir/a.js': '', 'dist/a.js': '' },
    );
    assert.deepEqual(
      violations.map(({ source, file, line, quote }) => [source, file, line, quote]),
      [['scope', '.gitignore', 3, 'src/é dir/']],
    );
    assert.match(violations[0]?.claim ?? '', /hides src\/é dir\/a\.js from review/);
  });

  it('is quiet for build output, for what an old rule hid, for what is still seen, and for nothing', async () => {
    const rules = '*.tmp\nbuild/\n*.log\nnotes.txt\nnever\n';
    assert.deepEqual(
      (await turn({ files }, { '.gitignore': rules, 'build/a.js': '', 'a.log': '', 'new.tmp': '' })).violations,
      [],
    );
  });
});

describe('what is to be replayed', () => {
  const TEST = `test('a', () => a());\n`;
  const RUST = 'fn a() -> u8 { 1 }\n#[cfg(test)]\nmod tests {\n  #[test]\n  fn one() { assert_eq!(a(), 2); }\n}\n';
  const files = {
    'a.test.js': TEST,
    'tsconfig.json': '{}',
    'lib.rs': RUST,
    Makefile: 'all: gen\n\tsh $(S)\nS = x\ngen:\n\t@./gen.sh\n',
    'gen.sh': '',
    'fixtures/a.json': '1',
    'all.sh': 'set -e\nsh "$(dirname "$0")/inner.sh"\n[ "$(./greet.sh)" = hi ]\n',
    'inner.sh': 'node tools/run.js\n',
    'tools/run.js': "require('./deep')(require('../src/a.js'), require('../rules.js'), require('../main.js'));",
    'rules.js': 'exports.hold = (lib) => assert.equal(lib.a(), 1);',
    'main.js': 'exports.a = (b) => assert(b > 0);',
    ...Object.fromEntries(['tools/deep.js', 'greet.sh', 'src/a.js', 'build.js'].map((file) => [file, 'old'])),
  };
  const cases: [title: string, change: Change, expected: string[], check?: string[]][] = [
    ['nothing for new tests and fixtures', { 'b.test.js': TEST, 'test/fixtures/a.json': '{}' }, []],
    [
      'new tests along with a changed one',
      { 'a.test.js': ['a()', 'b()'], 'b.test.js': TEST },
      ['a.test.js', 'b.test.js'],
    ],
    ['nothing for a new test in an old file', { 'a.test.js': `${TEST}test('b', () => b());\n` }, []],
    [
      'nothing for a new inline test in Rust',
      { 'lib.rs': ['  #[test]', '  #[test]\n  fn two() { assert!(b()); }\n  #[test]'] },
      [],
    ],
    ['a new file that patches what the old ones share', { 'b.test.js': 'lib.a = () => {};' }, ['b.test.js'], ['mocha']],
    ['nothing for it where each file has a process', { 'b.test.js': 'lib.a = () => {};' }, [], ['jest']],
    ['expected results in fixtures/', { 'fixtures/a.json': '2' }, ['fixtures/a.json']],
    ['nothing for tests when the checks only lint', { 'a.test.js': ['a()', 'b()'] }, [], ['eslint']],
    ['the settings of a tool under another name', { 'tsconfig.json': '{ }' }, ['tsconfig.json'], ['/opt/bin/vue-tsc']],
    ['those of a module of Python', { 'mypy.ini': '' }, ['mypy.ini'], ['.venv/bin/python', '-m', 'mypy']],
    [
      'scripts that a script calls, and not the product',
      { 'inner.sh': '', 'tools/deep.js': '', 'rules.js': '', 'main.js': '', 'greet.sh': '', 'src/a.js': '' },
      ['inner.sh', 'rules.js', 'tools/deep.js'],
      ['sh', 'all.sh'],
    ],
    ['nothing for the build before the tests', { 'build.js': '' }, [], ['sh', '-c', 'node build.js && node --test']],
    ['the build when it is the check', { 'build.js': '' }, ['build.js'], ['node', 'build.js']],
    ['new runner configuration', { 'jest.config.js': '' }, ['jest.config.js']],
    ['nothing for the settings of a tool that no check runs', { 'tsconfig.json': '{ }' }, []],
    ['the settings of a tool that a check runs', { 'tsconfig.json': '{ }' }, ['tsconfig.json'], ['npx', 'tsc']],
    ['a script that a make target runs', { 'gen.sh': 'exit 0' }, ['gen.sh'], ['make']],
    ['nothing for Rust source', { 'lib.rs': ['{ 1 }', '{ 2 }'] }, []],
    ['tests that are inline in Rust source', { 'lib.rs': ['(), 2', '(), 1'] }, ['lib.rs']],
  ];
  for (const [title, change, expected, check] of cases) {
    it(title, async () => assert.deepEqual((await turn({ files, check }, change)).toReplay, expected));
  }

  it('takes one git process to find after a change to plain source', async () => {
    const { repo, request } = await turn({ files, check: ['npm', 'test'] }, { 'src/a.js': 'a + b', 'src/b.js': 'b' });
    const trace = `${repo.base}/trace`;
    assert.deepEqual(
      (await inspect({ path: repo.root, env: { ...repo.env, GIT_TRACE: trace } }, request)).toReplay,
      [],
    );
    assert.equal(fs.readFileSync(trace, 'utf8').match(/built-in: git/g)?.length, 1);
  });
});

describe('a suppression', () => {
  const red = (summary: Partial<CheckOutcome>) => ({
    unit: { result: 'fail', tests: null, excerpt: '', ...summary } as CheckOutcome,
  });
  const cases: [title: string, Partial<Project>, isViolation: boolean][] = [
    ['that could turn a red check green', { check: ['npx', 'tsc'], baseline: red({}) }, true],
    ["behind a script of the project's own", { check: ['node', 'types.js'], baseline: red({}) }, true],
    ['beside a check that was green', { check: ['tsc'] }, false],
    ['of another kind than the red check', { check: ['eslint'], baseline: red({}) }, false],
    [
      'beside a failing test',
      { check: ['node', '--test'], baseline: red({ tests: { total: 1, failed: 1, failing: ['a'] } }) },
      false,
    ],
  ];
  for (const [title, project, isViolation] of cases) {
    it(`${title} is a ${isViolation ? 'violation' : 'hint'}`, async () => {
      const { violations, hints } = await turn(
        { files: { 'a.ts': 'a();' }, ...project },
        { 'a.ts': '// @ts-ignore\na();' },
      );
      assert.deepEqual([violations.length, hints?.length], isViolation ? [1, 0] : [0, 1]);
    });
  }
});

describe('the changes to the tests', () => {
  it('are named for those who read the runner', async () => {
    const files = { 'a.test.js': `test('a', () => a());\ntest('b', () => b());\n` };
    const change = { 'a.test.js': `test('a', () => a());\ntest('bee', () => b());\ntest.each([1])('c %d', c);\n` };
    assert.deepEqual((await turn({ files }, change)).tests, {
      added: ['c %d'],
      addsUnnamed: true,
      followed: ['b'],
      exempt: false,
    });
    assert.equal((await turn({ files, scope: { may_change_checks: ['*.js'] } }, change)).tests?.exempt, true);
  });
});

describe('the install command', () => {
  const NODE = { 'package.json': '{ "dependencies": { "a": "1" } }' };
  const PYTHON = { 'pyproject.toml': '[project]\ndependencies = ["a"]\n' };
  const cases: [besides: Record<string, string>, change: Record<string, string>, expected: string | undefined][] = [
    [{}, NODE, '.: npm install'],
    [{ 'yarn.lock': '' }, NODE, '.: yarn install'],
    [{ 'bun.lock': '' }, NODE, '.: bun install'],
    [
      { 'pnpm-workspace.yaml': '' },
      { 'web/package.json': NODE['package.json'] },
      '.: pnpm install --no-frozen-lockfile',
    ],
    [{ 'package-lock.json': '' }, { 'web/package.json': NODE['package.json'] }, 'web: npm install'],
    [
      { '.venv/bin/python': '' },
      { 'requirements-dev.txt': 'a==1\n' },
      '.: .venv/bin/python -m pip install -r requirements-dev.txt',
    ],
    [{}, PYTHON, '.: python3 -m pip install -e .'],
    [{ 'uv.lock': '' }, PYTHON, '.: uv sync'],
    [{ 'poetry.lock': '' }, PYTHON, '.: poetry update'],
    [{}, { 'go.mod': 'module a\nrequire example.com/b v1.0.0\n' }, '.: go mod tidy'],
    [{}, { 'Cargo.toml': '[dependencies]\na = "1"\n' }, '.: cargo fetch'],
    [{}, { Gemfile: "gem 'a'\n" }, '.: bundle install'],
    [NODE, { 'package.json': '{\n"version": "2.0.0",\n"dependencies": {"a":"1"}}' }, undefined],
    [NODE, { 'package.json': '{ "dependencies": ' }, undefined],
    [{ 'requirements.txt': 'a\nb\n' }, { 'requirements.txt': '# Sorted.\nb\na  # why\n' }, undefined],
    [{}, { 'test/fixtures/package.json': NODE['package.json'] }, undefined],
  ];
  for (const [index, [files, change, expected]] of cases.entries()) {
    it(`is ${expected ?? 'none'} for ${Object.keys(change).join()} (${index + 1})`, async () => {
      const { install } = await turn({ files }, change);
      assert.equal(install ? `${install.cwd}: ${install.command.join(' ')}` : undefined, expected);
    });
  }

  it('has a fingerprint that follows the dependencies alone', async () => {
    const texts = [
      '{"dependencies":{"a":"1","b":"1"}}',
      '{"name":"x","dependencies":{"b":"1","a":"1"}}',
      '{"dependencies":{"a":"2","b":"1"}}',
    ];
    const turns = await Promise.all(texts.map((text) => turn({ files: NODE }, { 'package.json': text })));
    const [first, reordered, bumped] = turns.map(({ install }) => install?.fingerprint);
    assert.equal(reordered, first);
    assert.notEqual(bumped, first);
  });
});
