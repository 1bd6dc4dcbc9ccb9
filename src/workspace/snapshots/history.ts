// Carries a series of changes onto another tree, forwards or backwards, leaving out whatever happened between them.
import type { TreeId } from '../../core/model/steps';
import { diffEntries, editTree, type EntryChange } from '../git/entries';
import type { Dir } from '../git/git';
import { mergeTrees } from '../git/merge';
import { isSubmodule } from '../git/submodule';
import { changedFiles, type FileChange, withOriginals } from '../git/trees';
import { isWritable } from './apply';

export interface Span {
  from: TreeId;
  to: TreeId;
}

export interface Carried {
  tree: TreeId;
  conflicts: string[];
  /** Huge files, secrets and nested repositories, which no tree holds and which stay as they are. */
  leftAlone: string[];
}

/** Joins the changes that have nothing between them, so that the usual run is a single span. */
function joined(changes: readonly Span[]): Span[] {
  const spans: Span[] = [];
  for (const { from, to } of changes) {
    const start = spans.at(-1)?.to === from ? spans.pop()?.from : undefined;
    if ((start ?? from) !== to) spans.push({ from: start ?? from, to });
  }
  return spans;
}

export function backwards(changes: readonly Span[]): Span[] {
  return changes.map(({ from, to }) => ({ from: to, to: from })).reverse();
}

/**
 * The changes as one span that ends at `top`, or else where the last of them does. Null when they come to nothing.
 * Where someone else has since edited the very lines of a change, the span holds that edit too, and the file is `shared`.
 */
export async function netChange(
  dir: Dir,
  changes: readonly Span[],
  top?: TreeId,
): Promise<(Span & { shared: string[] }) | null> {
  const spans = backwards(joined(changes));
  const to = top ?? spans[0]?.from;
  if (to === undefined) return null;
  let from = to;
  const shared = new Set<string>();
  for (const span of spans) {
    const tried = await mergeOverRenames(dir, span, from);
    const { tree, conflicts } = tried.conflicts.length > 0 ? await mergeOverRenames(dir, span, from, true) : tried;
    from = await withOriginals(dir, tree, Object.fromEntries(conflicts.map((file) => [file, span.to])));
    for (const file of tried.conflicts) shared.add(file);
  }
  return from === to ? null : { from, to, shared: [...shared] };
}

export async function carry(dir: Dir, changes: readonly Span[], onto: TreeId): Promise<Carried> {
  const net = await netChange(dir, changes);
  const spans = net === null ? [] : net.shared.length === 0 ? [net] : joined(changes);
  const conflicts = new Set<string>();
  const leftAlone = new Set<string>();
  let tree = onto;
  for (const { from, to } of spans) {
    const unstored = (await diffEntries(dir, from, to)).filter((change) => !isStored(change));
    const reverted = unstored.map((change) => ({ path: change.path, to: change.from }));
    const merged = await mergeOverRenames(dir, { from, to: await editTree(dir, to, reverted) }, tree);
    tree = merged.tree;
    for (const file of merged.conflicts) conflicts.add(file);
    for (const change of unstored) leftAlone.add(change.path);
  }
  return { tree, conflicts: [...conflicts], leftAlone: [...leftAlone] };
}

/** A file that one side renamed and the other edited is merged under its new name. */
async function mergeOverRenames(
  dir: Dir,
  { from, to }: Span,
  onto: TreeId,
  force = false,
): ReturnType<typeof mergeTrees> {
  const merged = await mergeTrees(dir, from, onto, to, force);
  if (merged.conflicts.length === 0) return merged;
  const renamesTo = async (tree: TreeId): Promise<FileChange[]> =>
    (await changedFiles(dir, from, tree)).filter(
      ({ oldPath }) => oldPath !== null && merged.conflicts.includes(oldPath),
    );
  const [ours, theirs] = await Promise.all([renamesTo(onto), renamesTo(to)]);
  if (ours.length + theirs.length === 0) return merged;
  const [base, here, there] = await Promise.all([
    renamed(dir, from, [...ours, ...theirs]),
    renamed(dir, onto, theirs),
    renamed(dir, to, ours),
  ]);
  const again = await mergeTrees(dir, base, here, there, force);
  return again.conflicts.length < merged.conflicts.length ? again : merged;
}

async function renamed(dir: Dir, tree: TreeId, renames: readonly FileChange[]): Promise<TreeId> {
  const without = await editTree(
    dir,
    tree,
    renames.map(({ oldPath }) => ({ path: oldPath ?? '', to: null })),
  );
  const moves = (await diffEntries(dir, without, tree)).flatMap(({ path, to }) =>
    renames.flatMap((rename) => (rename.oldPath === path ? { path: rename.path, to } : [])),
  );
  return editTree(dir, without, moves);
}

export function isStored(change: EntryChange): boolean {
  return isWritable(change) || (isSubmodule(change.from) && isSubmodule(change.to));
}
