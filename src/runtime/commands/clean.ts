// Frees the disk that finished runs hold. Work that exists nowhere else stays.
import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import { isFinal } from '../../core/model/lookup';
import type { Run } from '../../core/model/run';
import type { Place } from '../../core/model/steps';
import { isUndone } from '../../core/views/status';
import { removeWorktree } from '../../workspace/copies/worktree';
import { diffEntries } from '../../workspace/git/entries';
import type { Dir } from '../../workspace/git/git';
import { ifPresent, removeFolder, statAt } from '../../workspace/git/paths';
import { unpinAll } from '../../workspace/git/pins';
import { isStored, netChange } from '../../workspace/snapshots/history';
import { digestAt } from '../../workspace/snapshots/written';
import { driverName } from '../driver/checkout-claim';
import { RunBusy } from '../driver/driver';
import { withRun } from '../driver/requests';
import { isCommitted, linksAfter, linksSince, linksUpTo } from '../shipping/chain';
import { currentTree, existingPlace, isInCheckout, workOf } from '../shipping/result';
import { acquire } from '../store/lock';
import { cacheDir, type Project, runDir } from '../store/project';
import { readRun, runIds } from '../store/runs';
import { endMarked } from '../supervisor/process-tree';

interface Cleaned {
  removed: string[];
  kept: { path: string; why: string }[];
  freedBytes: number;
}

export async function clean(project: Project): Promise<Cleaned> {
  const all: Cleaned = { removed: [], kept: [], freedBytes: 0 };
  for (const id of await runIds(project)) {
    try {
      const { removed, kept, freedBytes } = await withRun(project, id, (run) => cleanRun(project, run));
      all.removed.push(...removed);
      all.kept.push(...kept);
      all.freedBytes += freedBytes;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      all.kept.push({ path: runDir(project, id), why: error.message });
    }
  }
  return all;
}

async function cleanRun(project: Project, run: Run): Promise<Cleaned> {
  const cleaned: Cleaned = { removed: [], kept: [], freedBytes: 0 };
  const isResumable = !isFinal(run);
  for (const { place, dir } of await worktreesOf(project, run)) {
    const why = isResumable ? 'its run can be resumed' : await reasonToKeep(project, run, place, dir);
    if (why === null) {
      cleaned.freedBytes += await bytesIn(dir.path);
      await removeWorktree(project.checkout, dir.path);
      cleaned.removed.push(dir.path);
    } else {
      cleaned.kept.push({ path: dir.path, why });
    }
  }
  if (isResumable) return cleaned;
  const cache = cacheDir(runDir(project, run.setup.id));
  cleaned.freedBytes += await bytesIn(cache);
  await removeFolder(cache);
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
  const isOut = (link: Run): boolean => link.shipped.length > 0 || isInCheckout(link);
  const links = linksSince(await linksUpTo(project, run), isOut);
  // What was undone can be brought back from the journal's trees, and needs no worktree.
  const result = await netChange(
    dir,
    links.flatMap((link) => (isUndone(link) ? link.changes : workOf(link))),
  );
  const isShipped = isOut(run);
  if (result && !isShipped) return 'its result has not been shipped';
  if (result && !(await diffEntries(dir, result.from, result.to)).every(isStored)) {
    return 'it holds a huge file or a repository that could not be shipped';
  }
  const known = [run.places[place]?.tree ?? null, run.changes.at(-1)?.to ?? null];
  return known.includes(await currentTree(dir, run, known[0] ?? null))
    ? null
    : 'it has been edited since the run ended';
}

/** A worktree that a later link has taken over is that link's. */
async function worktreesOf(project: Project, run: Run): Promise<{ place: Place; dir: Dir }[]> {
  const worktrees: { place: Place; dir: Dir }[] = [];
  const [heir] = await linksAfter(project, run);
  const isInherited = (place: Place): boolean =>
    place === heir?.home && heir.setup.site.worktrees === run.setup.site.worktrees;
  for (const place of Object.keys(run.places) as Place[]) {
    const dir = place === 'checkout' || isInherited(place) ? null : await existingPlace(project, run, place);
    if (dir) worktrees.push({ place, dir });
  }
  return worktrees;
}

/** A file with another link, as a cloned dependency may have, frees nothing. */
async function bytesIn(folder: string): Promise<number> {
  let total = 0;
  for (const entry of (await ifPresent(fs.readdir(folder, { withFileTypes: true }))) ?? []) {
    const stats = entry.isFile() ? await statAt(folder, entry.name) : null;
    if (entry.isDirectory()) total += await bytesIn(path.join(folder, entry.name));
    else if (stats?.nlink === 1) total += stats.size;
  }
  return total;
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
    if (view) await release(project, view.run);
    await unpinAll(project.checkout, id);
    await removeFolder(folder);
  } finally {
    await lock.release();
  }
}

/** Ends its processes, removes its worktrees, and makes the link before it the last of the chain again. */
async function release(project: Project, run: Run): Promise<void> {
  const { id, site } = run.setup;
  const later = await linksAfter(project, run);
  if (later.length > 0 && ![run, ...later].some(isCommitted))
    throw new UserError(
      `Run ${run.next ?? ''} goes on from this one, and needs it in order to ship. Delete that first.`,
    );
  if (run.steps.length > 0 && !site.isCopy) await endMarked(id);
  const before = (await linksUpTo(project, run)).at(-2);
  for (const { place, dir } of await worktreesOf(project, run)) {
    const isLent = place === before?.home && before.setup.site.worktrees === site.worktrees;
    if (!isLent) await removeWorktree(project.checkout, dir.path);
  }
  await removeIfEmpty(site.worktrees);
  if (before) await withRun(project, before.setup.id, (_run, record) => record({ type: 'continued', next: run.next }));
}
