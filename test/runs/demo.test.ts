import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { createSample, demoRequest, isSample } from '../../src/runtime/commands/demo';
import { openProject } from '../../src/runtime/store/project';
import { PROJECT_ROOT, put } from '../support/scratch';
import { exits, succeeded, world } from '../support/world';

describe('the demo', () => {
  it("plans, fails a check, asks about a finding, fixes it and closes, without the person's configuration", async () => {
    const w = world();
    put(w.config, 'this: [is broken');
    const run = await w.spawn(['demo', '--json'], { cwd: w.base, env: { TMPDIR: w.base, BELAY_DEMO_PACE_MS: '0' } })
      .done;
    succeeded(run);
    const story = [
      'This demo is scripted',
      'it answers its own decisions',
      'The demo answers "approve"',
      'Check tests: fail',
      'T3 is done',
      'The demo answers "fix"',
      'F-1 is resolved',
    ];
    assert.match(run.stderr, new RegExp(story.join('[^]*')));
    assert.deepEqual(run.json.labels, ['scripted demo']);
    const failsBefore = run.json.proof.find(({ id }: { id: string }) => id === 'fails-before');
    assert.equal(failsBefore.state, 'met');
    assert.match(failsBefore.text, /on an assertion before.*: --csv prints CSV/);
    assert.deepEqual(
      run.json.criteria.map(({ state }: { state: string }) => state),
      ['met', 'met', 'met'],
    );
    assert.deepEqual(
      run.json.findings.map(({ state, file, line, confirmed }: Record<string, unknown>) => [
        state,
        file,
        line,
        confirmed,
      ]),
      [['resolved', 'src/csv.js', 7, true]],
    );
    const csv = execFileSync(process.execPath, ['src/main.js', '--csv'], {
      cwd: run.workdir,
      env: w.env,
      encoding: 'utf8',
    });
    assert.match(csv, /Jonas,"27"" monitor",319\.00/);
    exits(await w.belay('audit', '-C', run.workdir), 0);
  });

  it('knows its sample from any other repository', async () => {
    const w = world();
    const host = { installDir: PROJECT_ROOT, env: w.env, name: 'a test' };
    const sample = await createSample(host, path.join(w.base, 'sample'));
    assert.equal(await isSample(await openProject(sample, host)), true);
    assert.equal(await isSample(await openProject(w.root, host)), false);
  });

  it('makes a desktop editor act as Node, on a machine that has no other', () => {
    const w = world();
    process.versions.electron = '39.0.0';
    try {
      const request = demoRequest({ installDir: PROJECT_ROOT, env: { PATH: w.root }, name: 'a test' });
      const [program = '', ...args] = request.overrides?.checks?.[0]?.command?.slice(0, -1) ?? [];
      const printed = execFileSync(program, [...args, '-p', 'process.env.ELECTRON_RUN_AS_NODE'], { env: w.env });
      assert.equal(printed.toString(), '1\n');
    } finally {
      delete process.versions.electron;
    }
  });
});
