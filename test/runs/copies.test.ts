// What worktrees and scratch copies are given, and how a finished run's checks go in one.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { exits, FIX, GOAL, PROJECT, succeeded, world } from '../support/world';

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
