// Writes changes between trees into the working files. The person's index is not involved.
import type { Stats } from 'node:fs';
import fs from 'node:fs/promises';
import type { Originals, TreeId } from '../../core/model/steps';
import {
  diffEntries,
  editIndex,
  type Entry,
  type EntryChange,
  EXECUTABLE,
  GITLINK,
  indexEntries,
  isRegularFile,
  sameEntry,
  withTemporaryIndex,
} from '../git/entries';
import { fingerprintOf, isFingerprint } from '../git/fingerprint';
import { type Dir, git, resolveRevision } from '../git/git';
import { encodeRecords, foldersAbove, ifPresent, onDisk, statAt } from '../git/paths';
import { treeOfCommit } from '../git/repository';
import { changeInside, isSubmodule, submoduleAt } from '../git/submodule';
import { restoreLineEnds } from './line-ends';
import { snapshotOnce } from './snapshot';

/** The writes for one repository. A change inside a submodule has a batch of its own. */
interface Batch {
  dir: Dir;
  changes: EntryChange[];
}

/**
 * All or nothing. A path that is already as in `to` is passed over, so an interrupted call can be repeated.
 * One that is as in neither tree is a conflict.
 */
export async function applyChange(dir: Dir, from: TreeId, to: TreeId): Promise<{ conflicts: string[] }> {
  const { batches, conflicts } = await planWrites(dir, from, to);
  if (conflicts.length > 0) return { conflicts };
  try {
    for (const batch of batches) await writeEntries(batch.dir, batch.changes);
  } catch (error) {
    // If the way back fails too, as on a full disk, the first failure is still the one to report.
    await Promise.allSettled(batches.map((batch) => writeEntries(batch.dir, batch.changes.map(reversed))));
    throw error;
  }
  return { conflicts: [] };
}

/** The conflicts that `applyChange` would find. */
export async function conflictsOnDisk(dir: Dir, from: TreeId, to: TreeId): Promise<string[]> {
  return (await planWrites(dir, from, to)).conflicts;
}

/** Puts each path back as it is in its own tree, whatever is there now. */
export async function restoreFiles(dir: Dir, originals: Originals): Promise<void> {
  const empty = await treeOfCommit(dir, null);
  const changes: EntryChange[] = [];
  for (const tree of new Set(Object.values(originals))) {
    const entries = new Map((await diffEntries(dir, empty, tree)).map((change) => [change.path, change.to]));
    for (const [file, original] of Object.entries(originals)) {
      if (original === tree) changes.push({ path: file, from: null, to: entries.get(file) ?? null });
    }
  }
  // A huge file cannot be put back, so one that was only moved must not be removed from its new place either.
  const moved = changes.map((change) => change.to).filter(isFingerprint);
  const writable: EntryChange[] = [];
  for (const change of changes.filter(isWritable)) {
    const stats = await statAt(dir.path, change.path);
    const wasMoved = stats?.isFile() && moved.some((entry) => sameEntry(entry, fingerprintOf(stats, empty.length)));
    if (!wasMoved) writable.push(change);
  }
  await writeEntries(dir, writable);
  for (const { path: folder, to } of changes) {
    const submodule = isSubmodule(to) && submoduleAt(dir, folder);
    if (submodule) await restoreSubmodule(submodule, to.id);
  }
}

async function restoreSubmodule(submodule: Dir, commit: string): Promise<void> {
  const tree = await resolveRevision(submodule, `${commit}^{tree}`);
  if (tree !== null)
    await applyChange(submodule, await snapshotOnce(submodule, { previous: tree, excluded: [] }), tree);
}

function reversed(change: EntryChange): EntryChange {
  return { path: change.path, from: change.to, to: change.from };
}

async function planWrites(dir: Dir, from: TreeId, to: TreeId): Promise<{ batches: Batch[]; conflicts: string[] }> {
  const changes = await diffEntries(dir, from, to);
  const found = await entriesOnDisk(dir, changes);
  // Git reads a file's line ends in the light of the entry that it expects, so a mismatch is read again as `to`.
  const unexpected = changes.filter((change) => change.to && !sameEntry(found.get(change.path) ?? null, change.from));
  for (const [file, entry] of await entriesOnDisk(dir, unexpected.map(reversed))) found.set(file, entry);
  const due: EntryChange[] = [];
  const batches: Batch[] = [{ dir, changes: due }];
  let conflicts: string[] = [];

  for (const change of changes) {
    const inside = await changeInside(dir, change);
    const entry = found.get(change.path) ?? null;
    if (inside) {
      const inner = await planWrites(inside.submodule, inside.from.tree, inside.to.tree);
      batches.push(...inner.batches);
      conflicts = conflicts.concat(inner.conflicts.map((file) => `${change.path}/${file}`));
    } else if (!sameEntry(entry, change.to)) {
      if (sameEntry(entry, change.from) && isWritable(change)) due.push(change);
      else conflicts.push(change.path);
    }
  }
  const removed = new Set(due.filter((change) => !change.to).map((change) => change.path));
  for (const change of due)
    if (change.to && (await isObstructed(dir, change.path, removed))) conflicts.push(change.path);
  return { batches, conflicts: conflicts.sort() };
}

/** A huge file or a whole repository is not stored, so it can be neither made nor, for want of a way back, removed. */
export function isWritable(change: EntryChange): boolean {
  return change.from?.mode !== GITLINK && change.to?.mode !== GITLINK;
}

/** What is at `file` itself. Nothing counts as being there if the way to it leads through a link. */
async function statWithin(dir: Dir, file: string): Promise<Stats | null> {
  return (await firstNonFolderAbove(dir, file)) === null ? statAt(dir.path, file) : null;
}

async function firstNonFolderAbove(dir: Dir, file: string): Promise<string | null> {
  for (const folder of foldersAbove(file)) {
    const stats = await statAt(dir.path, folder.slice(0, -1));
    if (!stats?.isDirectory()) return stats && folder.slice(0, -1);
  }
  return null;
}

/** The entries that a snapshot would give these paths now. Nothing is stored. */
async function entriesOnDisk(dir: Dir, changes: readonly EntryChange[]): Promise<Map<string, Entry>> {
  const unstored = new Map<string, Entry>();
  const files: { path: string; to: Entry }[] = [];
  for (const { path: file, from, to } of changes) {
    const [stats, expected] = [await statWithin(dir, file), from ?? to];
    if (!stats || !expected) continue;
    if (stats.isDirectory()) {
      const nested = submoduleAt(dir, file);
      if (nested) unstored.set(file, { mode: GITLINK, id: (await resolveRevision(nested, 'HEAD')) ?? '' });
    } else if (stats.isFile() && [from, to].some(isFingerprint)) {
      unstored.set(file, fingerprintOf(stats, expected.id.length));
    } else {
      files.push({ path: file, to: expected });
    }
  }
  if (files.length === 0) return unstored;
  return withTemporaryIndex(async (env) => {
    // Git goes by the entry that it has for a file to decide on its line ends and, on some systems, its mode.
    await editIndex(dir, { env }, files);
    const input = encodeRecords(files.map((file) => file.path));
    await git(dir, ['update-index', '--info-only', '--remove', '-z', '--stdin'], { env, input });
    return new Map([...(await indexEntries(dir, env)), ...unstored]);
  });
}

/** Whether writing `file` would destroy something that is not among `removed`, such as an ignored file. */
async function isObstructed(dir: Dir, file: string, removed: ReadonlySet<string>): Promise<boolean> {
  const above = await firstNonFolderAbove(dir, file);
  if (above !== null) return !removed.has(above);
  return (await statAt(dir.path, file))?.isDirectory() === true && holdsMoreThan(dir, file, removed);
}

async function holdsMoreThan(dir: Dir, folder: string, removed: ReadonlySet<string>): Promise<boolean> {
  for (const child of await fs.readdir(onDisk(dir.path, folder), { withFileTypes: true })) {
    const file = `${folder}/${child.name}`;
    if (child.isDirectory() ? await holdsMoreThan(dir, file, removed) : !removed.has(file)) return true;
  }
  return false;
}

/** Makes each path as its `to`, whatever is there. Files are written by git, so that its filters apply. */
export async function writeEntries(dir: Dir, changes: readonly EntryChange[]): Promise<void> {
  for (const change of changes) if (!change.to) await removeFile(dir, change.path);
  const written = changes.filter((change) => change.to);
  if (written.length === 0) return;

  const before = await Promise.all(written.map((change) => statWithin(dir, change.path)));
  await withTemporaryIndex(async (env) => {
    await editIndex(dir, { env }, written);
    await git(dir, ['checkout-index', '--force', '--all'], { env });
  });
  await restoreLineEnds(dir, written);
  for (const [at, { path: file, to }] of written.entries()) {
    const stats = before[at];
    if (!stats?.isFile() || !isRegularFile(to)) continue;
    // Git replaces a file, which would open up one that the person had made private.
    const wasExecutable = (stats.mode & 0o100) !== 0;
    if (wasExecutable === (to.mode === EXECUTABLE)) await fs.chmod(onDisk(dir.path, file), stats.mode);
  }
}

/** Also removes the folders that this leaves empty, as git does. */
async function removeFile(dir: Dir, file: string): Promise<void> {
  const stats = await statWithin(dir, file);
  if (!stats || stats.isDirectory()) return;
  await ifPresent(fs.unlink(onDisk(dir.path, file)));
  try {
    for (const folder of foldersAbove(file).reverse()) await fs.rmdir(onDisk(dir.path, folder));
  } catch {
    // The first folder that holds anything else stays, and so do those above it.
  }
}
