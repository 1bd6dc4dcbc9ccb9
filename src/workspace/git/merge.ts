// A three-way merge of trees by content. It uses no merge driver and guesses no renames.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { TreeId } from '../../core/model/steps';
import { diffEntries, type Edit, editTree, type Entry, type EntryChange, isRegularFile, sameEntry } from './entries';
import { type Dir, gitBytes, gitLine, orNull } from './git';
import { foldersAbove, withTemporaryFolder } from './paths';
import { changeInside, commitHolding } from './submodule';

/**
 * Brings the change from `base` to `theirs` into `ours`. A path that conflicts stays as it is in `ours`. With `force`,
 * lines that conflict are taken from `theirs`.
 */
export async function mergeTrees(
  dir: Dir,
  base: TreeId,
  ours: TreeId,
  theirs: TreeId,
  force = false,
): Promise<{ tree: TreeId; conflicts: string[] }> {
  if (base === ours || ours === theirs) return { tree: theirs, conflicts: [] };
  const [ourChanges, theirChanges] = await Promise.all([diffEntries(dir, base, ours), diffEntries(dir, base, theirs)]);
  const ourChangeTo = new Map(ourChanges.map((change) => [change.path, change]));
  const isInTheWay = fileAndFolderClash(ourChanges);
  const edits: Edit[] = [];
  const conflicts: string[] = [];

  for (const change of theirChanges) {
    const ourChange = ourChangeTo.get(change.path);
    if (ourChange && sameEntry(ourChange.to, change.to)) continue;
    const merged = ourChange ? await mergeEntries(dir, ourChange, change, force) : change;
    if (!merged || (merged.to && isInTheWay(merged.path))) conflicts.push(change.path);
    else edits.push(merged);
  }
  return { tree: await editTree(dir, ours, edits), conflicts };
}

/** Tells whether `changes` leave a folder where a path is to be a file, or a file where it needs a folder. */
function fileAndFolderClash(changes: readonly EntryChange[]): (file: string) => boolean {
  const files = new Set(changes.filter((change) => change.to).map((change) => change.path));
  const folders = new Set([...files].flatMap(foldersAbove));
  return (file) => folders.has(`${file}/`) || foldersAbove(file).some((folder) => files.has(folder.slice(0, -1)));
}

/** The side that changed. Null when both did, differently. */
function pick(base: string, ours: string, theirs: string): string | null {
  if (ours === base || ours === theirs) return theirs;
  return theirs === base ? ours : null;
}

async function mergeEntries(dir: Dir, ours: EntryChange, theirs: EntryChange, force: boolean): Promise<Edit | null> {
  const { from: base } = ours;
  if (!base || !ours.to || !theirs.to) return null;
  const mode = pick(base.mode, ours.to.mode, theirs.to.mode);
  const id = [base, ours.to, theirs.to].every(isRegularFile)
    ? (pick(base.id, ours.to.id, theirs.to.id) ?? (await mergeText(dir, [ours.to, base, theirs.to], force)))
    : await mergeSubmodule(dir, ours, theirs);
  return mode === null || id === null ? null : { path: ours.path, to: { mode, id } };
}

function mergeText(dir: Dir, oursBaseTheirs: Entry[], force: boolean): Promise<string | null> {
  return withTemporaryFolder(async (folder) => {
    const files = await Promise.all(
      oursBaseTheirs.map(async ({ id }) => {
        const file = path.join(folder, id);
        await fs.writeFile(file, await gitBytes(dir, ['cat-file', 'blob', id]));
        return file;
      }),
    );
    const merged = await orNull(
      gitBytes(dir, ['merge-file', '--stdout', '--quiet', ...(force ? ['--theirs'] : []), ...files]),
    );
    return merged && gitLine(dir, ['hash-object', '-w', '--no-filters', '--stdin'], { input: merged });
  });
}

async function mergeSubmodule(dir: Dir, ours: EntryChange, theirs: EntryChange): Promise<string | null> {
  const [our, their] = await Promise.all([changeInside(dir, ours), changeInside(dir, theirs)]);
  if (!our || !their) return null;
  const head = pick(our.from.head, our.to.head, their.to.head);
  const { tree, conflicts } = await mergeTrees(our.submodule, our.from.tree, our.to.tree, their.to.tree);
  return head === null || conflicts.length > 0 ? null : commitHolding(our.submodule, tree, head);
}
