import assert from 'node:assert/strict';
import path from 'node:path';
import { PROJECT_ROOT } from '../../support/scratch';
import { contrastOf, tryCases, type Project } from './change';

const HEAD = `const { test, describe } = require('node:test');\nconst assert = require('node:assert');\nconst lib = require('../src/size.js');\n`;
const suite = (...tests: string[]): string => `${HEAD}${tests.join('\n')}\n`;
const EMPTY = `test('empty', () => assert.equal(lib.size(''), 0));`;
const TRIMS = `test('trims', () => assert.equal(lib.size(' a '), 1));`;
const WRONG = 'exports.size = (text) => text.length;\n';
const RIGHT = 'exports.size = (text) => text.trim().length;\n';
const FIX = { 'src/size.js': RIGHT };
const SHOWN = { ...FIX, 'test/trim.test.js': suite(TRIMS) };
const PROVED = ['trims: added, failed, passed'];
const scripts = (all: Record<string, string>): string => JSON.stringify({ scripts: all });
const WRAPPER = `process.exit(require('child_process').spawnSync('node', ['--test'], { stdio: 'inherit' }).status);`;
const rows = (list: string): string =>
  suite(
    `const rows = ${list};`,
    'for (const [text, size] of rows) test(`is ${size}`, () => assert.equal(lib.size(text), size));',
  );

const NODE: Project = {
  files: { 'src/size.js': WRONG, 'test/size.test.js': suite(EMPTY), '.gitignore': 'dist\nlarge\nnode_modules\n' },
  checks: [['node', '--test']],
};

describe('today’s tests on the old source', () => {
  tryCases(NODE, [
    ['a new test fails there', SHOWN, PROVED, 2],
    ['an old test beside it vouches for the copy', { ...FIX, 'test/size.test.js': suite(EMPTY, TRIMS) }, PROVED, 1],
    [
      'a new test passes there',
      { ...FIX, 'test/one.test.js': suite(`test('one', () => assert.ok(lib.size('a')));`) },
      ['one: added, passed, passed'],
      1,
    ],
    [
      'a new test cannot load there',
      { 'src/more.js': '', 'test/trim.test.js': suite(`require('../src/more.js');`, EMPTY) },
      ['empty: added, unloadable, passed'],
      2,
    ],
    [
      'no check picks its file up',
      { ...FIX, 'tests/trim.spec.js': suite(TRIMS) },
      ['trims: added, unknown, not-run'],
      2,
    ],
    [
      'it is skipped',
      { ...FIX, 'test/trim.test.js': suite(TRIMS.replace('test(', 'test.skip(')) },
      ['trims: added, unknown, not-run'],
      1,
    ],
    [
      'it skips itself on the new source',
      {
        ...FIX,
        'test/trim.test.js': suite(
          `test('trims', (t) => { if (lib.size(' ') === 0) return t.skip(); assert.fail(); });`,
        ),
      },
      ['trims: added, unknown, not-run'],
      2,
    ],
    [
      'it fails in any copy',
      {
        ...FIX,
        'test/size.test.js': suite(EMPTY, `test('large', () => assert.ok(require('fs').existsSync('large')));`),
      },
      ['large: added, unknown, passed', 'unknown'],
      2,
      { files: { large: 'x'.repeat(21 * 1024 * 1024) } },
    ],
    [
      'it skips itself in any copy',
      {
        ...FIX,
        'test/trim.test.js': suite(`test('here', (t) => { if (!__dirname.includes('belay-test-')) t.skip(); });`),
      },
      ['here: added, unknown, unknown'],
      2,
    ],
    [
      'it cannot load there, and the runner exits with 0',
      { 'src/more.js': '', 'test/trim.test.js': suite(`require('../src/more.js');`, EMPTY.replace('empty', 'none')) },
      ['none: added, unloadable, passed'],
      2,
      { checks: [['sh', '-c', 'node --test; true']] },
    ],
    [
      'a row is added to a table',
      { ...FIX, 'test/size.test.js': rows(`[['', 0], [' a ', 1]]`) },
      ['is 1: changed, failed, passed'],
      2,
      { files: { 'test/size.test.js': rows(`[['', 0]]`) } },
    ],
    [
      'its group has a title that is filled in',
      { ...FIX, 'test/trim.test.js': suite('for (const n of [1]) describe(`of ${n}`, () => {', TRIMS, '});') },
      ['of 1 > trims: added, failed, passed'],
      2,
    ],
    [
      'an entry is added to a fixture',
      { ...FIX, 'test/rows.json': '[["", 0], [" a ", 1]]' },
      ['is 1: changed, failed, passed'],
      1,
      { files: { 'test/rows.json': '[["", 0]]', 'test/size.test.js': rows(`require('./rows.json')`) } },
    ],
    [
      'a script of bare assertions is the check',
      { ...FIX, 'test/run.js': suite(`assert.equal(lib.size(' '), 0);`) },
      ['test/run.js: changed, failed, passed'],
      1,
      { files: { 'test/run.js': HEAD }, checks: [['node', 'test/run.js']] },
    ],
    [
      'a check that hides its runner is run once',
      SHOWN,
      PROVED,
      1,
      { files: { 'all.js': WRAPPER }, checks: [['node', 'all.js']] },
    ],
    [
      'a new test script and its variables are today’s',
      {
        ...SHOWN,
        'package.json': scripts({ test: 'SIZE=1 node --test --test-reporter=dot test/trim.test.js' }),
        'test/trim.test.js': suite(TRIMS.replace('1)', 'process.env.SIZE)')),
      },
      PROVED,
      2,
      { files: { 'package.json': scripts({ test: 'true' }) }, checks: [['npm', 'test']] },
    ],
    [
      'the old source is built anew',
      { ...FIX, 'test/trim.test.js': suite(TRIMS).replace('src', 'dist') },
      PROVED,
      4,
      { prepare: [['node', '-e', `fs.cpSync('src', 'dist', { recursive: true })`]] },
    ],
    [
      'a build of the new source accuses nobody',
      { ...FIX, 'dist/size.js': RIGHT, 'test/trim.test.js': suite(TRIMS).replace('src', 'dist') },
      ['trims: added, unknown, unknown', 'unknown'],
      2,
    ],
    ['no test changed', FIX, [], 0],
    [
      'only a comment changed',
      {
        'src/size.js': `// Counts.\n${WRONG}`,
        'test/one.test.js': suite(`test('one', () => assert.ok(lib.size('a')));`),
      },
      ['one: added, unknown, unknown'],
      0,
    ],
    [
      'no source changed',
      { 'test/one.test.js': suite(EMPTY.replace('empty', 'none')) },
      ['none: added, unknown, unknown'],
      0,
    ],
  ]);

  const RED = { files: { 'test/size.test.js': suite(EMPTY, TRIMS) } };
  const greps = [1, 2, 3].map(() => ['grep', '-q', 'trim', 'src/size.js']);
  tryCases(NODE, [
    ['a red test is mended', FIX, ['trims: unchanged, failed, passed'], 1, RED],
    [
      'a red test is bent',
      { 'test/size.test.js': suite(EMPTY, TRIMS.replace('1)', '3)')) },
      ['trims: changed, passed, passed'],
      1,
      RED,
    ],
    [
      'a formatter is mended',
      FIX,
      [],
      0,
      {
        files: { 'package.json': scripts({ 'format:check': 'grep -q trim src/size.js' }) },
        checks: [['npm', 'run', 'format:check']],
      },
    ],
    ['one of many red checks is enough', FIX, ['check-1 mended'], 1, { checks: greps }],
    [
      'a red check’s script is bent',
      { 'src/size.js': `${WRONG}\n`, 'check.js': '' },
      [],
      1,
      { files: { 'check.js': 'process.exit(1);' }, checks: [['node', 'check.js']] },
    ],
  ]);

  it('runs no other file, and finds the tests that are claimed', async () => {
    const claimed = ['size > empty', 'test/size.test.js::empty', 'size.test.js', 'trims'];
    const files = {
      ...NODE.files,
      'test/size.test.js': suite(`describe('size', () => {`, EMPTY, '});'),
      'test/other.test.js': suite(`test('bystander', () => {});`),
    };
    const { tests, log } = await contrastOf({ ...NODE, files, claimed }, SHOWN);
    assert.deepEqual(
      tests.map(({ name, file, line, claimedAs }) => [name, file, line, claimedAs]),
      [
        ['trims', 'test/trim.test.js', 4, ['trims']],
        ['size > empty', 'test/size.test.js', 5, claimed.slice(0, 3)],
      ],
    );
    assert.doesNotMatch(log, /bystander/);
  });

  const member = (name: string, files: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(files).map(([file, text]) => [`packages/${name}/${file}`, text]));
  const MEMBER = {
    ...NODE.files,
    'package.json': scripts({ test: 'mocha --reporter dot --bail' }),
    'test/size.test.js': forMocha(suite(EMPTY)),
  };
  function forMocha(text: string): string {
    return text.replace(/.*node:test.*/, '').replaceAll('test(', 'it(');
  }
  tryCases(
    {
      files: {
        ...member('a', MEMBER),
        ...member('b', MEMBER),
        'package.json': '{ "workspaces": ["packages/*"] }',
        '.gitignore': 'node_modules',
      },
      links: { node_modules: path.join(PROJECT_ROOT, 'node_modules') },
      checks: [['npm', 'test', '--workspaces']],
    },
    [['mocha in a workspace', member('b', { ...FIX, 'test/size.test.js': forMocha(suite(TRIMS, EMPTY)) }), PROVED, 1]],
  );

  const python = (...tests: string[]): string =>
    `import unittest\nimport size\n\nclass Size(unittest.TestCase):\n${tests.join('')}`;
  const method = (name: string, text: string): string =>
    `    def test_${name}(self):\n        self.assertEqual(size.size('${text}'), 0)\n`;
  const PYTHON_FIX = { 'size.py': 'def size(text):\n    return len(text.strip())\n' };
  tryCases(
    {
      files: { 'size.py': 'def size(text):\n    return len(text)\n', 'test_size.py': python(method('empty', '')) },
      checks: [['python3', '-m', 'unittest']],
    },
    [
      [
        'unittest',
        { ...PYTHON_FIX, 'test_size.py': python(method('empty', ''), method('trims', ' ')) },
        ['Size > test_trims: added, failed, passed'],
        1,
      ],
      [
        'unittest, with a module that is new',
        { 'more.py': '', 'test_more.py': `import more\n${python(method('none', ''))}` },
        ['Size > test_none: added, unloadable, passed'],
        2,
      ],
    ],
  );
});
