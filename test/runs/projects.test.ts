// Projects with a build, extra checks and a flaky suite, through the built command line and with no configuration.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { parse } from 'yaml';
import { DONE, exits, FIX, FIXED, PROJECT, type Step, succeeded, TEST, world } from '../support/world';

const QUICK = ['run', 'Add twice', '--preset', 'quick'];
const writes = (write: Record<string, string>): Step => ({ write, reply: DONE });
const TWICE = `${FIXED}exports.twice = (a) => a * 2;\n`;
const OF_THE_BUILD = TEST.replace('../src/', '../dist/');
const DOUBLES = `test('doubles', () => assert.equal(require('../dist/sum.js').twice(4), 8));\n`;

/** Its tests load what the build writes, and its type check objects to each line that says "untyped". */
const BUILT = {
  'package.json': JSON.stringify({ scripts: { build: 'sh build.sh', typecheck: 'sh types.sh', test: 'node --test' } }),
  '.gitignore': 'dist\n',
  'build.sh': 'node --check src/sum.js && mkdir -p dist && cp src/sum.js dist/\n',
  'types.sh': '! grep -Hn untyped src/*.js | sed "s/:\\/\\//: error/" | grep .\n',
  'src/sum.js': FIXED,
  'test/sum.test.js': OF_THE_BUILD,
};

describe('a project with a build and a type check', () => {
  it('is built before its checks, and the worker hears of a broken build and of a new type error alone', async () => {
    const worker = [
      writes({ 'src/sum.js': `${TWICE}}`, 'test/sum.test.js': OF_THE_BUILD + DOUBLES }),
      writes({ 'src/sum.js': `${TWICE}// untyped\n` }),
      writes({ 'src/sum.js': TWICE }),
    ];
    const w = world({ worker }, { files: { ...BUILT, 'src/old.js': '// untyped\n' } });
    const run = await w.belay(...QUICK, '--isolation', 'worktree');
    succeeded(run);
    const [, second, third] = w.calls('worker').map(({ prompt }) => prompt);
    assert.match(second ?? '', /npm run build[^]*SyntaxError/);
    assert.match(third ?? '', /src\/sum\.js:3: error untyped/);
    assert.match(run.json.notices.join('\n'), /held to no new failure\. npm run typecheck/);
    assert.match(run.json.proof[2].text, /Failing on an assertion before.*doubles/);
    assert.ok(!w.has('dist'), 'The checkout is not built in');
  });

  it('is tried and written down by `belay init`', async () => {
    const w = world({}, { files: BUILT });
    exits(await w.plain('init'), 0);
    assert.deepEqual(parse(w.read('.belay.yaml')), {
      prepare: [['npm', 'run', 'build']],
      checks: [
        { id: 'types', command: ['npm', 'run', 'typecheck'], extra: true },
        { id: 'tests', command: ['npm', 'test'] },
      ],
    });
    assert.deepEqual(w.calls(), []);
  });
});

describe('a suite that is counted', () => {
  /** A world whose one old test notes each time that it runs, and fails the time that is `unlucky`. */
  function counted(worker: (test: string) => Step[], unlucky = 0) {
    const w = world({}, { files: { ...PROJECT, 'src/sum.js': FIXED } });
    const tally = w.outside('tally', '');
    const test = `${TEST}test('connects', () => {
  require('node:fs').appendFileSync(${JSON.stringify(tally)}, 'x');
  assert.notEqual(require('node:fs').statSync(${JSON.stringify(tally)}).size, ${unlucky});
});\n`;
    w.write('test/sum.test.js', test);
    w.script({ worker: worker(test) });
    return { w, runs: () => fs.statSync(tally).size };
  }

  it('runs three times for a change that only adds a test, to an old file', async () => {
    const added = DOUBLES.replace('dist', 'src');
    const { w, runs } = counted((test) => [writes({ 'src/sum.js': TWICE, 'test/sum.test.js': test + added })]);
    succeeded(await w.belay(...QUICK, '--check', 'node --test'));
    assert.equal(runs(), 3);
  });

  it('has a second try after a chance failure, and the result names the test', async () => {
    const { w } = counted(() => [{ ...FIX, write: { 'src/sum.js': TWICE } }, { reply: DONE }], 2);
    const run = await w.belay(...QUICK, '--check', 'node --test');
    succeeded(run);
    assert.ok(run.json.labels.includes('flaky'));
    assert.match(run.json.notices.join('\n'), /flaky.*connects/);
  });
});
