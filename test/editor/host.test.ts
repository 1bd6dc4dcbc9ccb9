// Brings a few repositories to known points from the command line, then hands them to a real extension host.
import fs from 'node:fs';
import path from 'node:path';
import { runHostTests } from '../support/host-tests';
import { put } from '../support/scratch';
import { AGAIN, APPROVE, DONE, exits, finding, FIX, QUICK, reject, type World, world } from '../support/world';
import { type Scene, type SceneName, SUM } from './host/scenes';

const FINDINGS = [
  finding({ severity: 'L', claim: 'The comment says nothing', line: 1, quote: '// Adds.' }),
  finding({ severity: 'H', salience: 4, line: 3 }),
  finding({ claim: 'The export is anonymous', line: 2, quote: 'exports.sum' }),
];
const REJECTED = {
  worker: [{ write: { 'src/sum.js': SUM }, print: '\x1b[1mEdit\x1b[0m src/sum.js', reply: DONE }, AGAIN],
  reviewer: [reject(...FINDINGS), APPROVE],
};

async function sceneIn(w: World, code: number, ...args: string[]): Promise<Scene> {
  const run = await w.quick(...args);
  exits(run, code);
  return { root: w.root, runId: run.id, workdir: run.workdir, base: w.base };
}

describe('the extension host', () => {
  it('passes its suite', async function () {
    this.timeout(600_000);
    const [inPlace, apart] = [world(REJECTED), world(REJECTED)];
    const short = world({ worker: [{ write: { 'README.md': '# Tried\n' }, reply: DONE }, FIX] });
    const quota = { error: { kind: 'rate_limit', message: 'Out of quota', retryInMs: 3_600_000 } } as const;
    const held = world({ worker: [{ hold: 'never' }, quota, { ...FIX, hold: 'saved' }] });

    const interrupted = held.start(...QUICK);
    const [reviewed, worktree, exhausted] = await Promise.all([
      sceneIn(inPlace, 3),
      sceneIn(apart, 3, '--isolation', 'worktree'),
      sceneIn(short, 5, '--max-iterations', '1'),
      held.held('never'),
    ]);
    interrupted.child.kill('SIGKILL');
    await interrupted.done;
    const [runId = ''] = fs.readdirSync(held.runDir(''));
    const scenes: Record<SceneName, Scene> = {
      reviewed,
      worktree,
      exhausted,
      interrupted: { root: held.root, runId, workdir: held.root, base: held.base },
    };

    const folders = Object.entries(scenes).map(([name, { root }]) => ({ name, path: root }));
    put(path.join(inPlace.base, 'home/.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
    await runHostTests({
      entry: 'test/editor/host/suite.ts',
      folder: inPlace.outside('scenes.code-workspace', JSON.stringify({ folders })),
      env: { ...inPlace.env, BELAY_TEST_SCENES: JSON.stringify(scenes) },
      settings: { 'files.autoSave': 'off', 'files.associations': { '*.js': 'plaintext' } },
    });
  });
});
