// What worktrees and scratch copies are given, and how a finished run's checks go in one.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { DONE, exits, FIX, FIXED, GOAL, PROJECT, succeeded, world } from '../support/world';

const QUICK = ['run', GOAL, '--preset', 'quick'];

describe('a finished run, checked again in a scratch copy', () => {
  it('is prepared first, and has one more try at a check that fails', async () => {
    const prepare = [['sh', '-c', 'mkdir -p .cache && cp src/sum.js .cache/']];
    const w = world({ worker: [FIX] }, { files: { ...PROJECT, '.gitignore': '.cache\n' }, config: { prepare } });
    const failures = w.outside('failures', '');
    const script = `if test -s '${failures}'; then sed -i.old 1d '${failures}'; exit 1; fi; grep -q 'a + b' .cache/sum.js`;
    w.write('.cache/sum.js', 'a + b');
    succeeded(await w.belay(...QUICK, '--check', `sh '${w.outside('check.sh', script)}'`));

    fs.writeFileSync(failures, 'once\n');
    exits(await w.belay('audit', '--recheck'), 0);
    fs.writeFileSync(failures, 'once\ntwice\n');
    exits(await w.belay('audit', '--recheck'), 1);
  });
});

describe('a worktree with setup commands', () => {
  it("gets the checkout's dependencies only where they made none", async () => {
    const w = world({ worker: [FIX] }, { config: { setup: [['mkdir', 'node_modules']] } });
    const installed = ['node_modules/a/index.js', 'tools/node_modules/b/index.js'];
    for (const file of installed) w.write(file, '');
    const run = await w.belay(...QUICK, '--isolation', 'worktree', '--check', 'grep -q "a + b" src/sum.js');
    succeeded(run);
    assert.deepEqual(
      installed.map((file) => fs.existsSync(path.join(run.workdir, file))),
      [false, true],
    );
  });
});

describe('a worktree', () => {
  it('is made afresh when the baseline is checked again, and outlives `clean` while it alone has hidden source', async () => {
    const files = {
      ...PROJECT,
      '.gitignore': 'lib/\n',
      'src/sum.js': FIXED,
      'test/helper.test.js': "require('helper');",
    };
    const write = { 'src/sum.js': `require('./lib/add.js');\n${FIXED}`, 'src/lib/add.js': 'exports.add = 1;\n' };
    const w = world({ worker: [{ write, reply: DONE }, { reply: DONE }, { reply: DONE }] }, { files });
    const red = await w.belay(...QUICK, '--isolation', 'worktree');
    w.write('node_modules/helper/index.js', '');
    const run = await w.decide(await w.decide(red, 'baseline', 'recheck'), 'guard', 'accept', 'It is local.');
    succeeded(run);
    exits(await w.belay('ship', '--branch', 'out'), 0);
    assert.match((await w.belay('clean')).json.kept[0].why, /only copy of src\/lib\/add\.js/);
    w.write('src/lib/add.js', write['src/lib/add.js']);
    assert.deepEqual((await w.belay('clean')).json.removed, [run.workdir]);
  });
});
