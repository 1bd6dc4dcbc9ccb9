// Which runs there are. No journal is read here, so the editor can look without loading the engine.
import { watch, type FSWatcher } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import { ifPresent } from '../../workspace/git/paths';
import type { Project } from './project';

export interface Disposable {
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

export function watchIfThere(file: string, onChange: (name: string | null) => void): FSWatcher | undefined {
  try {
    return watch(file, (_event, name) => onChange(name)).on('error', () => undefined);
  } catch {
    return undefined;
  }
}
