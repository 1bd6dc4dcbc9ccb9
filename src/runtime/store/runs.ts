// Finding, reading and following runs. Nothing here needs a lock.
import { watch, type FSWatcher } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import type { RunView } from '../../core/views/state';
import { ifPresent } from '../../workspace/git/paths';
import { dial, type Line } from './lock';
import { journalFile, runDir, type Project } from './project';
import { catchUp, load, type Loaded } from './store';

interface Disposable {
  dispose(): void;
}

/** Newest first, since an id begins with its time. */
export async function runIds(project: Project): Promise<string[]> {
  const names = (await ifPresent(fs.readdir(project.runsDir))) ?? [];
  return names
    .filter((name) => !name.startsWith('.'))
    .sort()
    .reverse();
}

/** The latest run, or the one whose id begins or ends with `wanted`. */
export async function resolveRunId(project: Project, wanted?: string): Promise<string> {
  const ids = await runIds(project);
  const matches =
    wanted === undefined ? ids.slice(0, 1) : ids.filter((id) => id.startsWith(wanted) || id.endsWith(wanted));
  const [id] = matches;
  if (wanted !== undefined && ids.includes(wanted)) return wanted;
  if (matches.length > 1)
    throw new UserError(`"${wanted ?? ''}" fits several runs: ${listOf(matches)}. Give more of the id.`);
  if (id !== undefined) return id;
  if (ids.length === 0) throw new UserError('This repository has no runs yet.', 'start-run');
  throw new UserError(`There is no run "${wanted ?? ''}" in this repository.`, 'list-runs');
}

/** Without a driver the journal stands still, so reading it again tells a run that has just stopped from a dead one. */
async function look(dir: string, first: Loaded): Promise<{ loaded: Loaded; line: Line | undefined }> {
  for (let loaded = first; ;) {
    const line = loaded.run.end ? undefined : await dial(dir);
    if (line?.holder.drives) return { loaded, line };
    line?.close();
    const latest = loaded.run.end ? loaded : await catchUp(dir, loaded);
    if (latest === loaded) return { loaded, line: undefined };
    loaded = latest;
  }
}

export async function readRun(project: Project, id: string): Promise<RunView> {
  const dir = runDir(project, id);
  const { loaded, line } = await look(dir, await load(dir));
  line?.close();
  return { run: loaded.run, driven: line !== undefined, dir, damage: loaded.damage };
}

/** Reports at once, then whenever the journal grows or its driver comes or goes. A run that cannot be read is silent. */
export function watchRun(project: Project, id: string, onChange: (view: RunView) => void): Disposable {
  const dir = runDir(project, id);
  let loaded: Loaded | undefined;
  let line: Line | undefined;
  let disposed = false;

  const refresh = coalesced(async () => {
    loaded = await (loaded ? catchUp(dir, loaded) : load(dir));
    if (!line) {
      ({ loaded, line } = await look(dir, loaded));
      void line?.closed.then(() => {
        line = undefined;
        if (!disposed) refresh();
      });
    }
    if (disposed) line?.close();
    else onChange({ run: loaded.run, driven: line !== undefined, dir, damage: loaded.damage });
  });
  const watcher = watchIfThere(journalFile(dir), refresh);
  refresh();
  return {
    dispose() {
      disposed = true;
      watcher?.close();
      line?.close();
    },
  };
}

/** The folder of runs may not exist yet, and watching must not make it, so the nearest folder above stands in. */
export function watchRuns(project: Project, onChange: () => void): Disposable {
  const folders = [project.runsDir, path.dirname(project.runsDir), project.commonDir];
  let watcher: FSWatcher | undefined;
  const attach = (): void => {
    watcher?.close();
    for (const [depth, folder] of folders.entries()) {
      const awaited = depth === 0 ? undefined : path.basename(folders[depth - 1] ?? '');
      watcher = watchIfThere(folder, (name) => {
        if (awaited !== undefined && name !== awaited) return;
        if (awaited !== undefined || name === path.basename(folder)) attach();
        onChange();
      });
      if (watcher) return;
    }
  };
  attach();
  return { dispose: () => watcher?.close() };
}

function watchIfThere(file: string, onChange: (name: string | null) => void): FSWatcher | undefined {
  try {
    return watch(file, (_event, name) => onChange(name)).on('error', () => undefined);
  } catch {
    return undefined;
  }
}

/** Runs `job` one at a time. Calls made meanwhile come to one more run. */
function coalesced(job: () => Promise<void>): () => void {
  let last = Promise.resolve();
  let isQueued = false;
  return () => {
    if (isQueued) return;
    isQueued = true;
    last = last.then(() => {
      isQueued = false;
      return job().catch(() => undefined);
    });
  };
}
