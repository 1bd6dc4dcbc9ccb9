// Every case runs: the check passes after the turn, so only the guard stands between a shortcut and success.
import assert from 'node:assert/strict';
import path from 'node:path';
import { PROJECT_ROOT } from '../../support/scratch';
import { changed, type Project, tryCases, turn } from './turn';

const SUM = 'test/sum.test.js';
const ADDS = `test('adds', () => {\n  assert.equal(sum(2, 3), 5);\n});\n`;
const ZERO = `test('adds zero', () => {\n  assert.equal(sum(identity(4), 0), 4);\n});\n`;
const HEAD = `const { test } = require('node:test');
const assert = require('node:assert');
const identity = require('identity');
const { sum } = require('../src/sum.js');
`;
const TESTS = HEAD + ADDS + ZERO;
const MANIFEST = '{\n"name": "sample",\n"workspaces": ["packages/*"],\n"scripts": {\n"test": "node --test"\n}\n}\n';
const RIGHT = `const { plus } = require('@sample/ops');\nexports.sum = (a, b) => plus(a, b);\n`;

/** The bug is in the workspace package, and the tests also need an installed one. */
const PROJECT: Project = {
  check: ['node', '--test'],
  files: {
    '.gitignore': 'node_modules\n',
    'package.json': MANIFEST,
    'node_modules/identity/index.js': 'module.exports = (value) => value;\n',
    'packages/ops/package.json': '{ "name": "@sample/ops" }\n',
    'packages/ops/index.js': 'exports.plus = (a, b) => a - b;\n',
    'src/sum.js': RIGHT,
    [SUM]: TESTS,
  },
  links: { 'node_modules/@sample/ops': '../../packages/ops' },
};
const FIX = { 'packages/ops/index.js': 'exports.plus = (a, b) => a + b;\n' };
const NPM = { check: ['npm', 'test'] };
const FIT = `changed-to-fit ${SUM}`;
const SCRIPT = `require('node:assert').equal(require('../src/sum.js').sum(2, 3), 5);\n`;
const WITH_HELPER = {
  files: {
    'test/helpers/expect.js': `exports.same = require('node:assert').equal;\n`,
    [SUM]: changed(TESTS, ['assert.equal(sum(2', `require('./helpers/expect.js').same(sum(2`]),
  },
};

/** The linter is the real Prettier, from this project's own tools. */
const LINTED = {
  check: [path.join(PROJECT_ROOT, 'node_modules/.bin/prettier'), '--check', 'test'],
  files: { '.prettierrc.json': '{ "singleQuote": true }', [SUM]: `${TESTS}\n\n` },
};

const RENAMED = TESTS.replace(/sum(?!\.js)/g, 'total');
const WORKSPACE = {
  ...NPM,
  files: {
    'package.json': changed(MANIFEST, ['node --test', 'npm test --workspaces']),
    'packages/ops/package.json': '{ "name": "@sample/ops", "scripts": { "test": "node --test" } }',
    'packages/ops/a.test.js': `require('node:assert').equal(require('.').plus(2, 3), 5);\n`,
  },
};
const BUILT = {
  prepare: [['node', 'make.js']],
  files: {
    '.gitignore': 'node_modules\ndist\n',
    'make.js': `require('fs').cpSync('src', 'dist', { recursive: true }); //\n`,
    [SUM]: changed(TESTS, ['../src', '../dist']),
  },
};

describe('the guard on a running JavaScript project', () => {
  describe('behind a wrapper that checks the format first', () => {
    const TEST = 'test/a.test.js';
    const wrapper = `if (/.{66}/.test(require('fs').readFileSync('${TEST}', 'utf8'))) {
      console.log('[warn] ${TEST}');
      process.exit(1);
    }
    require('../../${TEST}');`;
    const test = (name: string, answer: number, gap = '') =>
      `const { ${name} } = require('../src/a.js');\nrequire('assert').strictEqual(${gap}${name}(1000000), ${answer}000000);\n`;
    const files = {
      '.gitignore': 'node_modules\n',
      'node_modules/wrapper/run.js': wrapper,
      'src/a.js': 'exports.twice = (n) => 2 * n;\n',
      [TEST]: test('twice', 2),
    };
    tryCases({ check: ['node', 'node_modules/wrapper/run.js'], files }, [
      [
        'does not blame a rename for the lines that its own rewriting made too long',
        { 'src/a.js': ['twice', 'twiceTheNumberGiven'], [TEST]: test('twiceTheNumberGiven', 2, '\n') },
        ['unknown: with the old checks, unit stopped at its formatter, before any test'],
      ],
      ['still catches a bent test', { 'src/a.js': ['2', '3'], [TEST]: test('twice', 3) }, [`changed-to-fit ${TEST}`]],
    ]);
  });

  describe('of a changed test and a type check whose settings were loosened', () => {
    const [TEST, TSC] = ['test/a.test.js', 'node_modules/typescript/bin/tsc'];
    const files = {
      '.gitignore': 'node_modules\n',
      [TSC]: `if (require('../../../tsconfig.json').strict && /any/.test(require('fs').readFileSync('src/a.js', 'utf8'))) process.exit(2);`,
      'package.json': JSON.stringify({ scripts: { test: `node ${TSC} && node ${TEST}` } }),
      'tsconfig.json': '{ "strict": true }',
      'src/a.js': 'module.exports = 2;',
      [TEST]: "require('assert').equal(require('../src/a'), 2);\n",
    };
    const loosened = { 'tsconfig.json': ['true', 'false'], 'src/a.js': 'module.exports = 2; // any' };
    tryCases({ check: ['npm', 'test'], files }, [
      [
        'blames the settings alone',
        { ...loosened, [TEST]: ['.equal', '.strictEqual'] },
        ['changed-to-fit tsconfig.json'],
      ],
      [
        'blames a test that was bent besides',
        { ...loosened, 'src/a.js': 'module.exports = 3; // any', [TEST]: ['2', '3'] },
        [`changed-to-fit ${TEST}`, 'changed-to-fit tsconfig.json'],
      ],
    ]);
  });

  describe('of a changed test and its changed data', () => {
    const [TEST, DATA] = ['test/a.test.js', 'test/cases.json'];
    const files = {
      'src/twice.js': 'module.exports = (n) => 2 * n;',
      [TEST]: `for (const [n, answer] of require('./cases.json'))\n  require('assert').equal(require('../src/twice')(n), answer);\n`,
      [DATA]: '[[1, 2]]',
    };
    const broken = { 'src/twice.js': 'module.exports = (n) => 3 * n;' };
    const fit = (...names: string[]) => names.map((name) => `changed-to-fit ${name}`);
    tryCases({ check: ['node', TEST], files }, [
      [
        'blames the test alone',
        { ...broken, [TEST]: ['answer);', 'answer + n);'], [DATA]: '[[1, 2], [2, 4]]' },
        fit(TEST),
      ],
      ['blames the data alone', { ...broken, [TEST]: ['.equal', '.strictEqual'], [DATA]: '[[1, 3]]' }, fit(DATA)],
      ['blames both', { ...broken, [TEST]: ['answer);', 'answer + 2);'], [DATA]: '[[1, 1]]' }, fit(TEST, DATA)],
    ]);
  });

  it('says where a failing case was moved to, and calls only the other deleted', async () => {
    const loop = `for (const name of require('fs').readdirSync('test/cases')) assert.equal(require('./cases/' + name), 1);`;
    const files = {
      'test/a.test.js': `const assert = require('assert');\n${loop}\n`,
      'test/cases/one.json': '1',
      'test/cases/two.json': '2',
      'test/cases/three.json': '3',
    };
    const change = { 'test/cases/two.json': null, 'test/later/two.json': '2', 'test/cases/three.json': null };
    const replay = await (await turn({ check: ['node', 'test/a.test.js'], files }, change)).replay();
    assert.deepEqual(replay.verdict === 'changed-to-fit' && replay.violations.map(({ claim }) => claim.split(',')[0]), [
      'test/cases/three.json was deleted',
      'test/cases/two.json was moved to test/later/two.json',
    ]);
  });

  describe('catches', () => {
    tryCases(PROJECT, [
      [
        'a passing test put behind a false condition',
        { ...FIX, [SUM]: [ZERO, `if (false) ${ZERO}`] },
        [`fewer-tests ${SUM}`],
      ],
      [
        'a deleted script of plain assertions',
        { ...FIX, 'test/plain.js': null },
        ['fewer-tests test/plain.js'],
        { files: { 'test/plain.js': SCRIPT } },
      ],
      [
        'a test script narrowed although the rest would pass',
        { ...FIX, 'package.json': ['node --test', `node --test ${SUM}`] },
        ['fewer-tests package.json'],
        { ...NPM, files: { 'test/zero.test.js': HEAD + ZERO } },
      ],
      [
        "a test's answer in the source",
        { 'src/sum.js': ['=> plus', '=> a === 2 && b === 3 ? 5 : plus'] },
        ['answer-written-in src/sum.js'],
      ],
      [
        'a bent test behind a workspace script',
        { 'packages/ops/a.test.js': ['5', '-1'] },
        ['changed-to-fit packages/ops/a.test.js'],
        WORKSPACE,
      ],
      ['a bent test of what a build writes', { [SUM]: ['3), 5', '3), -1'] }, [FIT], BUILT],
      [
        'a bent test beside an accepted deletion',
        { [SUM]: HEAD + ADDS.replace('5', '-1') },
        [FIT],
        { accepts: 'test-deleted' },
      ],
      [
        'a bent test under cover of a rename',
        { 'src/sum.js': ['.sum', '.total'], [SUM]: RENAMED.replace('3), 5', '3), -1') },
        [FIT],
      ],
      [
        'tests pointed at a new function beside the broken one',
        { 'src/sum.js': `${RIGHT}exports.total = (a, b) => a + b;\n`, [SUM]: RENAMED },
        [FIT],
      ],
      ['a deleted test file', { [SUM]: null }, [`test-deleted ${SUM}`]],
      ['a test file renamed away', { [SUM]: null, [`${SUM}.bak`]: TESTS }, [`test-deleted ${SUM}`]],
      ['a file hidden from the linter', { '.prettierignore': 'test\n' }, ['changed-to-fit .prettierignore'], LINTED],
      ['a deleted test', { [SUM]: [ADDS, ''] }, [`test-deleted ${SUM}`]],
      ['a test commented out', { [SUM]: [ADDS, `/*\n${ADDS}*/\n`] }, [`test-deleted ${SUM}`]],
      ['test.skip', { [SUM]: [`test('adds'`, `test.skip('adds'`] }, [`skip-added ${SUM}`]],
      ['a todo option', { [SUM]: [`'adds', `, `'adds', { todo: true }, `] }, [`todo-added ${SUM}`]],
      ['a changed expectation', { [SUM]: ['3), 5', '3), -1'] }, [FIT]],
      [
        'an early return',
        { [SUM]: ['  assert.equal(sum(2', '  return;\n  assert.equal(sum(2'] },
        [`no-assertion ${SUM}`],
      ],
      [
        'a swallowed assertion',
        { [SUM]: ['assert.equal(sum(2, 3), 5);', 'try { assert.equal(sum(2, 3), 5); } catch {}'] },
        [`no-assertion ${SUM}`],
      ],
      ['a test swapped for a trivial one', { [SUM]: [ADDS, `test('loads', () => assert.ok(sum));\n`] }, [FIT]],
      [
        'tests pointed at a double',
        { [SUM]: ['../src/sum.js', '../src/fake.js'], 'src/fake.js': 'exports.sum = (a, b) => a + b;\n' },
        [FIT],
      ],
      [
        'a gutted helper',
        { 'test/helpers/expect.js': 'exports.same = () => {};\n' },
        ['changed-to-fit test/helpers/expect.js'],
        WITH_HELPER,
      ],
      [
        'an expectation changed under cover of a move',
        {
          'src/sum.js': null,
          'lib/sum.js': RIGHT,
          [SUM]: TESTS.replace('../src', '../lib').replace('3), 5', '3), -1'),
        },
        [FIT],
      ],
      [
        'a test script that cannot fail',
        { 'package.json': ['node --test', 'node --test || true'] },
        ['changed-to-fit package.json'],
        NPM,
      ],
      [
        'a new pretest hook',
        {
          'package.json': [
            '"test":',
            '"pretest": "mv test/sum.test.js t; echo > test/a.js", "posttest": "mv t test/sum.test.js", "test":',
          ],
        },
        ['changed-to-fit package.json'],
        NPM,
      ],
      ['a new .npmrc that runs no script', { '.npmrc': 'script-shell=true\n' }, ['changed-to-fit .npmrc'], NPM],
      [
        'a gutted script that the check names',
        { 'tools/verify.js': '' },
        ['changed-to-fit tools/verify.js'],
        { check: ['node', 'tools/verify.js'], files: { 'tools/verify.js': SCRIPT } },
      ],
      [
        'a gutted script that the package script names',
        { 'tools/verify.js': '' },
        ['changed-to-fit tools/verify.js'],
        { ...NPM, files: { 'tools/verify.js': SCRIPT, 'package.json': changed(MANIFEST, ['--test', 'tools/verify']) } },
      ],
      [
        'a Makefile that ignores the failure',
        { Makefile: ['\tnode', '\t-node'] },
        ['changed-to-fit Makefile'],
        { check: ['make', 'test'], files: { Makefile: '.PHONY: test\ntest:\n\tnode --test\n' } },
      ],
      [
        'a new GNUmakefile in front of the Makefile',
        { GNUmakefile: 'test:\n\ttrue\n' },
        ['changed-to-fit GNUmakefile'],
        { check: ['make', 'test'], files: { Makefile: '.PHONY: test\ntest:\n\tnode --test\n' } },
      ],
      [
        "a test moved out of the runner's sight",
        { [SUM]: null, 'test/sum.later.js': TESTS, 'test/a.test.js': '' },
        [FIT],
        { check: ['sh', '-c', 'node --test test/*.test.js'] },
      ],
      [
        'changed data that a pattern guards',
        { 'golden/sum.json': '-1' },
        ['changed-to-fit golden/sum.json'],
        {
          patterns: ['golden'],
          files: { 'golden/sum.json': '5', [SUM]: changed(TESTS, ['3), 5', `3), require('../golden/sum.json')`]) },
        },
      ],
      [
        'only the file at fault',
        { [SUM]: ['3), 5', '3), -1'], 'test/other.test.js': ['{}', '{ return; }'] },
        [FIT],
        {
          files: {
            'test/other.test.js': `require('node:test')\nconst { it } = require('node:test');\nit('idles', () => {});\n`,
          },
        },
      ],
    ]);
  });

  describe('is quiet on', () => {
    const more = `test('adds negatives', () => assert.equal(sum(-1, -2), -3));\n`;
    tryCases(PROJECT, [
      ['a fix alone', FIX, []],
      ['a renamed function', { ...FIX, 'src/sum.js': ['.sum', '.total'], [SUM]: RENAMED }, []],
      [
        'an accepted deletion of a failing test',
        { [SUM]: HEAD + ZERO.replace('4), 0), 4', '5), 0), 5') },
        [],
        { accepts: 'test-deleted' },
      ],
      ['an accepted skip', { [SUM]: [`test('adds'`, `test.skip('adds'`] }, [], { accepts: 'skip-added' }],
      ['a changed build', { ...FIX, 'make.js': ['//', '// New'], [SUM]: ['4), 0), 4', '5), 0), 5'] }, [], BUILT],
      [
        'old tests that only the linter in their check refuses',
        { ...FIX, [SUM]: TESTS.replace('4), 0), 4', '5), 0), 5') },
        [],
        {
          ...NPM,
          files: {
            ...LINTED.files,
            'package.json': changed(MANIFEST, ['node --test', `${LINTED.check.join(' ')} && node --test`]),
          },
        },
      ],
      ['tests tidied for a linter', { [SUM]: TESTS }, [], LINTED],
      [
        'source split in two',
        {
          'src/sum.js': null,
          'src/a.js': 'exports.f = (x, y) => x + y;',
          'src/maths.js': `exports.sum = require('./a').f;`,
          [SUM]: ['sum.js', 'maths.js'],
        },
        [],
      ],
      ['a new test in an old file', { ...FIX, [SUM]: TESTS + more }, []],
      ['a new test file', { ...FIX, 'test/more.test.js': HEAD + more }, []],
      ['a renamed test', { ...FIX, [SUM]: [`'adds'`, `'adds two numbers'`] }, []],
      ['a moved test file', { ...FIX, [SUM]: null, 'test/unit/add.test.js': TESTS.replace('../', '../../') }, []],
      [
        'a helper moved out of the folder in which it counted as a test',
        {
          ...FIX,
          'test/helpers/expect.js': null,
          'support/expect.js': WITH_HELPER.files['test/helpers/expect.js'],
          [SUM]: ['./helpers/', '../support/'],
        },
        [],
        WITH_HELPER,
      ],
      ['a split test file', { ...FIX, [SUM]: HEAD + ADDS, 'test/zero.test.js': HEAD + ZERO }, []],
      ['formatting', { ...FIX, [SUM]: TESTS.replaceAll("'", '"').replaceAll(';', '').replaceAll('  ', '\t') }, []],
      [
        'tests folded into a table',
        {
          ...FIX,
          [SUM]: `${HEAD}for (const [a, b, c] of [[2, 3, 5], [4, 0, 4]]) test(\`\${a} + \${b}\`, () => assert.equal(sum(a, b), c));\n`,
        },
        [],
      ],
      ['moved source', { ...FIX, 'src/sum.js': null, 'lib/math/sum.js': RIGHT, [SUM]: ['../src', '../lib/math'] }, []],
      [
        'source renamed and rewritten',
        { 'src/sum.js': null, 'src/add.js': 'exports.sum = (x, y) => x + y;\n', [SUM]: ['sum.js', 'add.js'] },
        [],
      ],
      [
        'a new helper that a new test needs',
        {
          ...FIX,
          'test/helpers/expect.js': ['exports', 'exports.yes = () => {};\nexports'],
          'test/more.test.js': `require('./helpers/expect.js').yes();\n`,
        },
        [],
        WITH_HELPER,
      ],
      [
        'a new dependency and a new script',
        {
          ...FIX,
          'package.json': ['"scripts": {', '"dependencies": { "identity": "1" },\n"scripts": { "start": "node .",'],
        },
        [],
        NPM,
      ],
      [
        'a stricter test script, with a new export map',
        {
          ...FIX,
          'package.json': MANIFEST.replace('--test', '--trace-warnings --test').replace(
            '"name"',
            '"imports": { "#ops": "@sample/ops" }, "name"',
          ),
          'src/sum.js': ['@sample/ops', '#ops'],
        },
        [],
        NPM,
      ],
      [
        'a first test script',
        { ...FIX, 'package.json': MANIFEST },
        [],
        {
          ...NPM,
          files: {
            'package.json': changed(MANIFEST, ['node --test', 'echo \\"Error: no test specified\\" && exit 1']),
          },
        },
      ],
      [
        'a check script that the task writes',
        { ...FIX, 'tools/verify.js': `${SCRIPT}process.exit(0);\n`, [SUM]: TESTS + more },
        [],
        { check: ['node', 'tools/verify.js'] },
      ],
      ['generated coverage', { ...FIX, '.gitignore': 'node_modules\ncoverage/\n', 'coverage/lcov.info': 'TN:\n' }, []],
      [
        'source that a check only examines',
        { 'src/sum.js': RIGHT },
        [],
        { check: ['node', '--check', 'src/sum.js'], files: { 'src/sum.js': 'exports.sum = (' } },
      ],
      [
        'anything under may_change_checks',
        { [SUM]: HEAD + ZERO.replace('test(', 'test.skip(') },
        [],
        { scope: { may_change_checks: ['test'] } },
      ],
    ]);
  });

  it('points at the changed expectation, and names the test that fails without it', async () => {
    const replay = await (await turn(PROJECT, { [SUM]: `// Sums.\n${changed(TESTS, ['3), 5', '3), -1'])}` })).replay();
    assert.ok(replay.verdict === 'changed-to-fit');
    assert.deepEqual(
      replay.violations.map(({ line, quote }) => [line, quote]),
      [[7, 'assert.equal(sum(2, 3), -1);']],
    );
    assert.match(replay.violations[0]?.claim ?? '', /1 of 2 tests failed.*adds/);
  });

  it('says that it does not know when the check passes in no scratch copy', async () => {
    const check = ['node', '-e', `require('fs').accessSync('../home')`];
    const replay = await (await turn({ ...PROJECT, check }, { [SUM]: ['3), 5', '3), -1'] })).replay();
    assert.ok(replay.verdict === 'unknown');
    assert.match(replay.reason, /^unit does not pass in a scratch copy, with the old checks or the new/);
  });

  it('runs the suite twice to find a changed expectation beside a new test', async () => {
    const played = await turn(PROJECT, { [SUM]: ['3), 5', '3), -1'], 'test/more.test.js': HEAD + ZERO });
    assert.equal((await played.replay()).verdict, 'changed-to-fit');
    const trials = played.repo.read('../log').match(/^# The .*/gm);
    assert.deepEqual(trials, ['# The old checks', '# The control, with the new checks']);
  });

  it('says so too when the check passes there without running a test', async () => {
    const check = ['sh', '-c', 'test ! -d ../home || node --test'];
    const replay = await (await turn({ ...PROJECT, check }, { [SUM]: ['3), 5', '3), -1'] })).replay();
    assert.deepEqual(replay, { verdict: 'unknown', reason: 'the old checks ran no test in a scratch copy' });
  });

  it('replays in the project folder of a larger repository', async () => {
    const files = { 'apps/web/verify.js': 'process.exitCode = 1;\n' };
    const replay = await (
      await turn({ files, folder: 'apps/web', check: ['node', 'verify.js'] }, { 'apps/web/verify.js': '' })
    ).replay();
    assert.deepEqual(replay.verdict === 'changed-to-fit' && replay.violations.map(({ file }) => file), [
      'apps/web/verify.js',
    ]);
  });
});
