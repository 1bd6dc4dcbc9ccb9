// What the extension costs its host, measured inside a real one.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import manifest from '../../package.json';
import { runHostTests } from '../../test/support/host-tests';
import { PROJECT_ROOT, put, scratchFolder } from '../../test/support/scratch';
import { exits } from '../../test/support/world';
import { median, type Row } from './measure';
import { contractOf, NODE_PROGRAMS, repositoryOf } from './rig';

type HostFigures = Record<'loadMs' | 'activationMs' | 'stallMs', number>;

const under = (measure: string, value: number, limit: number, unit: string): Row => {
  return {
    measure,
    figures: `${Number(value.toPrecision(3))} ${unit}`,
    ratio: null,
    target: `under ${limit} ${unit}`,
    met: value < limit,
  };
};

/** A copy that waits to be activated, so that this is not timed while the workbench itself is starting. */
function dormantExtension(): string {
  const folder = scratchFolder();
  for (const part of ['dist', 'media', 'prompts']) {
    fs.cpSync(path.join(PROJECT_ROOT, part), path.join(folder, part), { recursive: true });
  }
  put(path.join(folder, 'package.json'), JSON.stringify({ ...manifest, activationEvents: [] }));
  return folder;
}

async function inHost(): Promise<HostFigures> {
  const w = repositoryOf(1000, NODE_PROGRAMS);
  // The run is left paused at its start, so that the editor can drive it without asking anything.
  const contract = contractOf(w, 20, NODE_PROGRAMS.check);
  const { child, done } = w.start('run', '--from', contract);
  child.stderr.on('data', (text) => /working on/.test(text) && !child.killed && child.kill('SIGINT'));
  const run = await done;
  exits(run, 3);
  const figures = path.join(w.base, 'figures.json');
  await runHostTests({
    entry: 'scripts/bench/in-host.ts',
    folder: w.root,
    extension: dormantExtension(),
    env: { ...w.env, BENCH: JSON.stringify({ root: w.root, runId: run.id, figures }) },
  });
  return JSON.parse(fs.readFileSync(figures, 'utf8'));
}

export async function editor(): Promise<Row[]> {
  const vsix = path.join(scratchFolder(), 'belay.vsix');
  execFileSync(process.execPath, ['scripts/package.js', vsix], { cwd: PROJECT_ROOT, stdio: 'ignore' });
  const samples = [await inHost(), await inHost(), await inHost()];
  const medianOf = (figure: keyof HostFigures): number => median(samples.map((sample) => sample[figure]));
  return [
    under('Activation', medianOf('activationMs'), 50, 'ms'),
    { ...under('Of that, loading the code', medianOf('loadMs'), 50, 'ms'), target: '', met: null },
    under('Longest stall of the extension host during a run', medianOf('stallMs'), 50, 'ms'),
    under('Size of the .vsix', fs.statSync(vsix).size / 1e6, 3, 'MB'),
  ];
}
