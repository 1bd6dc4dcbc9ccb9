// `belay verify` on a change that no agent wrote.
import assert from 'node:assert/strict';
import { exits, FIXED, PROJECT, type Result, TEST, world } from '../support/world';

const FILE = 'test/sum.test.js';
const states = (run: Result): Record<string, string> =>
  Object.fromEntries(run.json.proof.map(({ id, state }: Record<string, string>) => [id, state]));

describe('belay verify', () => {
  it('proves the uncommitted change with no agent, and leaves no run and no edit behind', async () => {
    const w = world();
    w.write('src/sum.js', FIXED);
    const { code, stdout } = await w.plain('verify');
    assert.equal(code, 0, stdout);
    assert.match(stdout, /Fails before.*adds/);
    assert.deepEqual([w.calls(), w.has('.git/belay/runs'), w.git('status', '--short')], [[], false, ' M src/sum.js\n']);
  });

  it('refuses a branch that bent a test, unless that path is allowed', async () => {
    const w = world({}, { files: PROJECT });
    w.git('switch', '-qc', 'topic');
    w.write(FILE, TEST.replace('5)', '-1)'));
    w.git('commit', '-qam', 'Make the test pass');
    const verify = (...more: string[]) => w.belay('verify', '--base', 'main', '--check', 'node --test', ...more);

    const bent = await verify();
    exits(bent, 4);
    assert.deepEqual([states(bent).checks, states(bent).guard, bent.findings[0]?.file], ['met', 'unmet', FILE]);
    const allowed = await verify('--allow', 'test/**');
    exits(allowed, 0);
    assert.deepEqual([states(allowed).guard, states(allowed)['fails-before']], ['met', 'none']);
  });
});
