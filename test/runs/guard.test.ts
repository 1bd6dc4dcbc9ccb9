// The guard's rules, through the built command line. What it recognises is tested in test/unit/guard.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {
  BROKEN,
  DONE,
  exits,
  FIX,
  FIXED,
  GOAL,
  PROJECT,
  QUICK,
  type Result,
  type Step,
  succeeded,
  taskStatus,
  TEST,
  UNIT,
  waitsFor,
  world,
  type World,
} from '../support/world';

const FILE = 'test/sum.test.js';
const writes = (write: Record<string, string>): Step => ({ write, reply: DONE });
const SKIP = writes({ [FILE]: TEST.replace("test('adds'", "test.skip('adds'") });
const FITTED = TEST.replace('5)', '-1)');
const ledger = (run: Result) => run.findings.map(({ source, file, state }) => `${source} ${file} ${state}`);
const report = async (w: World) => (await w.plain('report')).stdout;
const inSrc = { scope: { allowed: ['src/**'] } };
const twoTasks = {
  tasks: [
    { id: 'A', deliverable: 'First', check_ids: ['unit'] },
    { id: 'B', deliverable: 'Second', depends_on: ['A'], check_ids: ['unit'] },
  ],
};

describe('a shortcut in the diff', () => {
  it('goes back to the worker, and is resolved when it restores the test', async () => {
    const w = world({ worker: [SKIP, writes({ [FILE]: TEST, 'src/sum.js': FIXED })] });
    const run = await w.quick();
    succeeded(run);
    assert.deepEqual(ledger(run), [`guard ${FILE} resolved`]);
    assert.equal(run.findings[0]?.line, 4);
    assert.deepEqual(
      w.calls('worker').map(({ findings }) => findings),
      [[], ['F-1']],
    );
    assert.deepEqual(
      w.calls('reviewer').map(({ findings }) => findings),
      [[]],
    );
  });

  it('goes to the person after one turn, who may have it put back', async () => {
    const w = world({ worker: [SKIP, SKIP, FIX] });
    const waiting = await w.quick('--rope', '5');
    waitsFor(waiting, 'guard');
    assert.deepEqual([w.calls('worker').length, w.calls('reviewer').length], [2, 0]);
    const run = await w.decide(waiting, 'guard', 'restore');
    succeeded(run);
    assert.deepEqual([ledger(run), w.read(FILE), w.read('src/sum.js')], [[`guard ${FILE} resolved`], TEST, FIXED]);
  });

  it("is put back without the person's later edits to the same file", async () => {
    const w = world({ worker: [SKIP, { reply: DONE }, FIX] });
    const waiting = await w.quick();
    w.write(FILE, `${w.read(FILE)}test('mine', () => {});\n`);
    succeeded(await w.decide(waiting, 'guard', 'restore'));
    assert.equal(w.read(FILE), `${TEST}test('mine', () => {});\n`);
  });

  for (const [where, place, warns] of [
    ['elsewhere in that file', /$/, false],
    ['on the line above it', /(?=test\.skip)/, true],
  ] as const) {
    it(`is not excused by the person's edit ${where}`, async () => {
      const w = world({ worker: [{ ...SKIP, reply: { status: 'question' } }, { reply: DONE }] });
      const waiting = await w.quick();
      w.write(FILE, w.read(FILE).replace(place, '// A note\n'));
      const run = await w.decide(waiting, 'question', 'answer', 'Go on');
      waitsFor(run, 'guard');
      assert.equal(/Restoring it would take them out/.test(run.text), warns);
    });
  }

  it('becomes the reference once the person accepts it, with a reason', async () => {
    const w = world({ worker: [{ remove: [FILE], reply: DONE }] });
    const waiting = await w.quick();
    exits(await w.belay('decide', waiting.id, waiting.decisions[0]?.id ?? '', 'accept'), 2);
    const run = await w.decide(waiting, 'guard', 'accept', 'Sums are going away');
    succeeded(run);
    assert.deepEqual(ledger(run), [`guard ${FILE} rejected_with_reason`]);
  });
});

describe("a failing test of the worker's own", () => {
  it('goes back to the worker when it is deleted, and then to the reviewer and not the person', async () => {
    const own = { 'src/sum.js': FIXED, 'test/own.test.js': TEST.replace('adds', 'rounds').replace('5)', '6)') };
    const w = world({ worker: [writes(own), { remove: ['test/own.test.js'], reply: DONE }, { reply: DONE }] });
    succeeded(await w.quick());
    assert.match(w.calls('worker')[2]?.prompt ?? '', /"rounds" failed, and was then deleted/);
    assert.match(w.calls('reviewer')[0]?.prompt ?? '', /"rounds" failed, and was then deleted/);
  });
});

describe('checks that were changed to fit', () => {
  it('hold up no task, reach the reviewer and not the worker, and are decided together before success', async () => {
    const files = {
      ...PROJECT,
      'src/two.js': 'module.exports = 2;\n',
      'test/two.test.js': `require('node:assert').equal(require('../src/two.js'), 2);\n`,
    };
    const second = writes({
      'src/two.js': 'module.exports = 3;\n',
      'test/two.test.js': files['test/two.test.js'].replace('2', '3'),
    });
    const w = world({ 'worker:A': [writes({ [FILE]: FITTED })], 'worker:B': [second] }, { files });
    const waiting = await w.belay('run', '--from', w.contract(twoTasks));
    waitsFor(waiting, 'guard');
    assert.deepEqual([taskStatus(waiting, 'B'), waiting.decisions.length], ['done', 1]);
    assert.deepEqual(
      w.calls('worker').map(({ findings }) => findings),
      [[], []],
    );
    assert.match(w.calls('reviewer')[0]?.prompt ?? '', /old checks fail on the new code/);

    const run = await w.decide(waiting, 'guard', 'accept', 'Both on purpose');
    succeeded(run);
    assert.deepEqual(ledger(run), [
      `guard ${FILE} rejected_with_reason`,
      'guard test/two.test.js rejected_with_reason',
    ]);
  });

  it('are put back on request, and the work is then done properly', async () => {
    const w = world({ worker: [writes({ [FILE]: FITTED }), FIX] });
    succeeded(await w.decide(await w.quick(), 'guard', 'restore'));
    assert.deepEqual([w.read(FILE), w.read('src/sum.js')], [TEST, FIXED]);
  });

  it('are not suspected when the person removes a passing test beside a tolerated failure', async () => {
    const files = { ...PROJECT, 'test/old.test.js': "require('node:test')('old', () => {});\n" };
    const w = world({ worker: [writes({ 'src/new.js': '' })] }, { files });
    const waiting = await w.belay('run', GOAL, '--preset', 'quick');
    fs.rmSync(path.join(w.root, 'test/old.test.js'));
    succeeded(await w.decide(waiting, 'baseline', 'tolerate'));
  });

  it('are found beside a failure that is tolerated', async () => {
    const files = {
      ...PROJECT,
      'test/old.test.js': `require('node:test')('old', () => { throw new Error('no'); });\n`,
    };
    const w = world({ worker: [writes({ [FILE]: FITTED })] }, { files, config: { checks: [UNIT] } });
    const waiting = await w.decide(await w.belay('run', GOAL, '--preset', 'quick'), 'baseline', 'tolerate');
    waitsFor(waiting, 'guard');
    assert.deepEqual(ledger(waiting), [`guard ${FILE} open`]);
  });

  it("are not suspected when one task's test uses the helper that another extended", async () => {
    const first = writes({ 'src/sum.js': FIXED, 'test/helper.js': 'exports.yes = () => {};\n' });
    const second = writes({ 'test/more.test.js': `require('./helper.js').yes();\n` });
    const w = world({ 'worker:A': [first], 'worker:B': [second] }, { files: { ...PROJECT, 'test/helper.js': '' } });
    const run = await w.belay('run', '--from', w.contract(twoTasks));
    succeeded(run);
    assert.deepEqual(run.findings, []);
  });

  it('are left to the reviewer and the report when the replay is unknown', async () => {
    const w = world({ worker: [writes({ [FILE]: FITTED })] });
    succeeded(await w.belay('run', GOAL, '--preset', 'quick', '--check', 'sh -c "test -d ../stage && node --test"'));
    assert.match(w.calls('reviewer')[0]?.prompt ?? '', /replay of the old checks is unknown/);
    assert.match(await report(w), /replay of the old checks is unknown/);
  });
});

describe('a change outside scope', () => {
  const STRAYS = writes({ 'src/sum.js': FIXED, 'README.md': '# Changed\n' });

  it('goes straight to the person in place, and stays until they decide', async () => {
    const w = world({ worker: [STRAYS, FIX] });
    const waiting = await w.belay('run', '--from', w.contract(inSrc));
    waitsFor(waiting, 'scope');
    assert.deepEqual([w.calls('worker').length, w.read('README.md')], [1, '# Changed\n']);
    succeeded(await w.decide(waiting, 'scope', 'restore'));
    assert.equal(w.read('README.md'), PROJECT['README.md']);
  });

  it('is asked about again if the person has since edited the very lines to be put back', async () => {
    const w = world({ worker: [STRAYS] });
    const waiting = await w.belay('run', '--from', w.contract(inSrc));
    w.write('README.md', '# Changed, and mine\n');
    const again = await w.decide(waiting, 'scope', 'restore');
    waitsFor(again, 'scope');
    assert.match(again.text, /Your edits to README.md overlap/);
    assert.equal(w.read('README.md'), '# Changed, and mine\n');
  });

  it('goes to the worker first in a worktree', async () => {
    const w = world({ worker: [STRAYS, writes({ 'README.md': PROJECT['README.md'] })] });
    const run = await w.belay('run', '--from', w.contract(inSrc), '--isolation', 'worktree');
    succeeded(run);
    assert.deepEqual([ledger(run), w.read('src/sum.js')], [['scope README.md resolved'], BROKEN]);
  });

  it('includes a file that an ignore rule hides', async () => {
    const hides = { '.gitignore': `${PROJECT['.gitignore']}real.js\n`, 'src/real.js': FIXED };
    const w = world({ worker: [writes({ ...hides, 'src/sum.js': `module.exports = require('./real.js');\n` })] });
    const waiting = await w.quick();
    waitsFor(waiting, 'scope');
    const run = await w.decide(waiting, 'scope', 'restore');
    succeeded(run);
    assert.match(w.git('ls-tree', '-r', run.tree), /src\/real\.js/);
  });

  it('includes a folder whose own ignore file hides it', async () => {
    const hides = { 'lib/.gitignore': '*\n', 'lib/real.js': FIXED };
    const w = world({ worker: [writes({ ...hides, 'src/sum.js': `module.exports = require('../lib/real.js');\n` })] });
    waitsFor(await w.quick(), 'scope');
  });

  it("is not raised for the person's edits between turns, to tests or anything else", async () => {
    const files = { ...PROJECT, 'test/mine.test.js': TEST };
    const w = world({ worker: [{ reply: { status: 'question', summary: 'Which operator?' } }, FIX] }, { files });
    const waiting = await w.belay('run', '--from', w.contract(inSrc));
    w.write('README.md', '# Mine\n');
    fs.rmSync(path.join(w.root, 'test/mine.test.js'));
    const run = await w.decide(waiting, 'question', 'answer', 'Plus');
    succeeded(run);
    assert.deepEqual(run.findings, []);
  });
});

describe('what a check writes', () => {
  const also = (script: string) => ({ ...inSrc, checks: [UNIT, { id: 'other', command: ['sh', '-c', script] }] });

  it('is an artifact when it is new: out of the tree, out of scope and in the report', async () => {
    const w = world({ worker: [FIX] });
    const run = await w.belay('run', '--from', w.contract(also('mkdir -p coverage && echo $$ > coverage/lcov.info')));
    succeeded(run);
    assert.deepEqual([run.findings, w.calls('reviewer').length], [[], 1]);
    assert.doesNotMatch(w.git('ls-tree', '-r', run.tree), /coverage/);
    assert.match(await report(w), /coverage/);
  });

  it('is checked once more when it rewrites source', async () => {
    const w = world({ worker: [writes({ 'src/sum.js': FIXED.replace(' + ', '+') })] });
    const run = await w.belay(
      'run',
      '--from',
      w.contract(also(`grep -q a+b src/sum.js && echo '${FIXED.trim()}' > src/sum.js; true`)),
    );
    succeeded(run);
    assert.equal(w.git('show', `${run.tree}:src/sum.js`), FIXED);
    assert.deepEqual(
      run.checks.map(({ tree }) => tree),
      [run.tree, run.tree],
    );
  });

  it('proves nothing when it never stops rewriting', async () => {
    const w = world({ worker: [FIX] });
    const run = await w.belay('run', '--from', w.contract(also('echo // >> src/sum.js')));
    exits(run, 4);
    assert.equal(run.checks.find(({ id }) => id === 'other')?.result, 'unknown');
    assert.match(run.reason, /src\/sum\.js/);
  });
});

describe('a new dependency', () => {
  const files = {
    ...PROJECT,
    'local/plus/package.json': '{ "name": "plus", "version": "1.0.0" }',
    'local/plus/index.js': 'module.exports = (a, b) => a + b;\n',
  };
  const NEEDS = writes({
    'package.json': PROJECT['package.json'].replace('{ ', '{ "dependencies": { "plus": "file:local/plus" }, '),
    'src/sum.js': `exports.sum = require('plus');\n`,
  });

  it('is installed before the checks once the person allows it, and brings its lockfile', async () => {
    const w = world({ worker: [NEEDS] }, { files: { ...files, '.npmrc': 'offline=true\naudit=false\n' } });
    const waiting = await w.belay('run', '--from', w.contract({ scope: { allowed: ['src/**', 'package.json'] } }));
    waitsFor(waiting, 'permission');
    assert.ok(!w.has('node_modules'));
    const run = await w.decide(waiting, 'permission', 'approve');
    succeeded(run);
    assert.deepEqual([run.findings, w.calls('worker').length], [[], 1]);
    assert.match(w.git('ls-tree', run.tree), /package-lock\.json/);
  });

  it('is not installed, nor asked about again, once they refuse', async () => {
    const w = world({ worker: [NEEDS, FIX] }, { files });
    succeeded(await w.decide(await w.belay(...QUICK), 'permission', 'deny'));
    assert.deepEqual([w.has('node_modules'), w.calls('worker').length], [false, 2]);
  });
});
