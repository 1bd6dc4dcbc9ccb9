// Frees the disk that finished runs hold. Work that exists nowhere else stays.
import fs from 'node:fs/promises';
import { UserError } from '../../core/base/errors';
import type { Run } from '../../core/model/run';
import type { Place } from '../../core/model/steps';
import { removeWorktree } from '../../workspace/copies/worktree';
import { diffEntries } from '../../workspace/git/entries';
import type { Dir } from '../../workspace/git/git';
import { ifPresent, removeFolder } from '../../workspace/git/paths';
import { unpinAll } from '../../workspace/git/trees';
import { isStored, netChange } from '../../workspace/snapshots/history';
import { digestAt } from '../../workspace/snapshots/written';
import { driverName } from '../driver/checkout-claim';
import { RunBusy } from '../driver/driver';
import { withRun } from '../driver/requests';
import { currentTree, existingPlace, isInCheckout, workOf } from '../shipping/result';
import { acquire } from '../store/lock';
import { cacheDir, type Project, runDir } from '../store/project';
import { readRun, runIds } from '../store/runs';

interface Cleaned {
  removed: string[];
  kept: { path: string; why: string }[];
}

export async function clean(project: Project): Promise<Cleaned> {
  const all: Cleaned = { removed: [], kept: [] };
  for (const id of await runIds(project)) {
    try {
      const { removed, kept } = await withRun(project, id, (run) => cleanRun(project, run));
      all.removed.push(...removed);
      all.kept.push(...kept);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      all.kept.push({ path: runDir(project, id), why: error.message });
    }
  }
  return all;
}

async function cleanRun(project: Project, run: Run): Promise<Cleaned> {
  const cleaned: Cleaned = { removed: [], kept: [] };
  const isResumable = run.end === null || run.end.outcome === 'blocked' || run.end.outcome === 'exhausted';
  for (const { place, dir } of await worktreesOf(project, run)) {
    const why = isResumable ? 'its run can be resumed' : await reasonToKeep(project, run, place, dir);
    if (why === null) {
      await removeWorktree(project.checkout, dir.path);
      cleaned.removed.push(dir.path);
    } else {
      cleaned.kept.push({ path: dir.path, why });
    }
  }
  if (isResumable) return cleaned;
  await removeFolder(cacheDir(runDir(project, run.setup.id)));
  await removeIfEmpty(run.setup.site.worktrees);
  return cleaned;
}

async function reasonToKeep(project: Project, run: Run, place: Place, dir: Dir): Promise<string | null> {
  for (const { path: file } of run.hidden) {
    const [here, inCheckout] = await Promise.all([digestAt(dir.path, file), digestAt(project.root, file)]);
    if (here !== null && here !== inCheckout) return `it holds the only copy of ${file}, which git ignores`;
  }
  if (place !== run.home) {
    const isUnmerged = run.tasks.some((task) => task.place === place && task.status !== 'done' && task.edited);
    return isUnmerged ? 'it holds the work of a task that did not finish' : null;
  }
  const result = await netChange(dir, workOf(run));
  const isShipped = run.shipped.length > 0 || isInCheckout(run);
  if (result && !isShipped) return 'its result has not been shipped';
  if (result && !(await diffEntries(dir, result.from, result.to)).every(isStored)) {
    return 'it holds a huge file or a repository that could not be shipped';
  }
  const known = [run.places[place]?.tree ?? null, run.changes.at(-1)?.to ?? null];
  return known.includes(await currentTree(dir, run, known[0] ?? null))
    ? null
    : 'it has been edited since the run ended';
}

async function worktreesOf(project: Project, run: Run): Promise<{ place: Place; dir: Dir }[]> {
  const worktrees: { place: Place; dir: Dir }[] = [];
  for (const place of Object.keys(run.places) as Place[]) {
    const dir = place === 'checkout' ? null : await existingPlace(project, run, place);
    if (dir) worktrees.push({ place, dir });
  }
  return worktrees;
}

async function removeIfEmpty(folder: string): Promise<void> {
  if ((await ifPresent(fs.readdir(folder)))?.length === 0) await fs.rmdir(folder);
}

/** Removes all that Belay holds for the run, even if its journal is damaged. The person's files stay as they are. */
export async function deleteRun(project: Project, id: string): Promise<void> {
  if (!(await runIds(project)).includes(id)) return;
  const folder = runDir(project, id);
  const lock = await acquire(folder, { name: driverName(project.host), drives: false });
  if (!('release' in lock)) {
    lock.close();
    throw new RunBusy(id, lock);
  }
  try {
    const view = await readRun(project, id).catch(() => null);
    if (view) {
      for (const { dir } of await worktreesOf(project, view.run)) await removeWorktree(project.checkout, dir.path);
      await removeIfEmpty(view.run.setup.site.worktrees);
    }
    await unpinAll(project.checkout, id);
    await removeFolder(folder);
  } finally {
    await lock.release();
  }
}
