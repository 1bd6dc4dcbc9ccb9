import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { addToConfig } from '../../../src/formats/config/write';
import { initProject } from '../../../src/runtime/commands/init';
import { prepareRun } from '../../../src/runtime/commands/start';
import { openProject } from '../../../src/runtime/store/project';
import { PROJECT_ROOT, put, scratchFolder } from '../../support/scratch';
import { GOAL, world } from '../../support/world';

async function sample(scripts: object) {
  const manifest = JSON.stringify({ main: 'dist/a.js', scripts });
  const w = world({}, { files: { 'package.json': manifest, '.gitignore': 'dist\n' } });
  const project = await openProject(w.root, { installDir: PROJECT_ROOT, env: w.env, name: 'a test' });
  return { project, file: path.join(w.root, '.belay.yaml') };
}

describe('setting a project up', () => {
  it('tries each command, and writes a file under which a run starts as it did before', async () => {
    const { project } = await sample({
      build: 'mkdir dist',
      test: 'ls dist',
      typecheck: 'ls nothing',
      lint: 'no-such-linter',
    });
    const frozen = async () => {
      const { projectChecks, toolchain, settings } = await prepareRun(project, { goal: GOAL, preset: 'quick' });
      return { projectChecks, toolchain, prepare: settings.prepare };
    };
    const before = await frozen();
    const { trials, written } = await initProject(project, { signal: new AbortController().signal });
    assert.deepEqual(
      trials.map(({ id, result }) => `${id} ${result}`),
      ['prepare pass', 'lint cannot-start', 'types fail', 'tests pass'],
    );
    assert.deepEqual(written, ['prepare', 'checks']);
    assert.deepEqual(await frozen(), before);
  });

  it('writes nothing when it is stopped', async () => {
    const { project, file } = await sample({ test: 'sleep 600' });
    const stop = new AbortController();
    await assert.rejects(initProject(project, { signal: stop.signal, onProgress: () => stop.abort() }), /abort/i);
    assert.equal(fs.existsSync(file), false);
  });

  it('does not take a linter for evidence that the work is done', async () => {
    const { project } = await sample({ lint: 'ls' });
    const request = { goal: GOAL, preset: 'quick' } as const;
    assert.deepEqual((await prepareRun(project, request)).toolchain.extras, ['lint']);
    await assert.rejects(prepareRun(project, { ...request, noReview: true }), /nothing could show/);
  });

  const ADDED = 'prepare:\n  - [make, all]\n';
  const files: [before: string, after: string][] = [
    ['# Ours.\n', `# Ours.\n\n${ADDED}`],
    ['\ufeffrope: 2 # Why.\r\n', `\ufeffrope: 2 # Why.\n${ADDED}`.replaceAll('\n', '\r\n')],
    ['prepare: # Later.\nrope: 2\n', 'prepare:\n  # Later.\n  - [make, all]\nrope: 2\n'],
    ['---\n# Ours.\n', `---\n${ADDED}# Ours.\n`],
  ];
  for (const [before, after] of files) {
    it(`keeps ${JSON.stringify(before)}`, async () => {
      const file = put(path.join(scratchFolder(), '.belay.yaml'), before);
      await addToConfig(file, { prepare: [['make', 'all']] });
      assert.equal(fs.readFileSync(file, 'utf8'), after);
    });
  }
});
