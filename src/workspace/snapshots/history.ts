// Carries a series of changes onto another tree, forwards or backwards, leaving out whatever happened between them.
import type { TreeId } from '../../core/model/steps';
import { diffEntries, editTree, type EntryChange } from '../git/entries';
import type { Dir } from '../git/git';
import { mergeTrees } from '../git/merge';
import { isSubmodule } from '../git/submodule';
import { withOriginals } from '../git/trees';
import { isWritable } from './apply';

export interface Span {
  from: TreeId;
  to: TreeId;
}

export interface Carried {
  tree: TreeId;
  conflicts: string[];
  /** Huge files and nested repositories, which no tree holds and which stay as they are. */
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
 * The changes as one span. Null when they come to nothing. It is not `exact` when someone else edited the same lines
 * between two of them: the span then holds that edit too.
 */
export async function netChange(dir: Dir, changes: readonly Span[]): Promise<(Span & { exact: boolean }) | null> {
  const spans = backwards(joined(changes));
  const to = spans[0]?.from;
  if (to === undefined) return null;
  let from = to;
  let exact = true;
  for (const span of spans) {
    const { tree, conflicts } = await mergeTrees(dir, span.from, from, span.to);
    from = await withOriginals(dir, tree, Object.fromEntries(conflicts.map((file) => [file, span.to])));
    exact &&= conflicts.length === 0;
  }
  return from === to ? null : { from, to, exact };
}

export async function carry(dir: Dir, changes: readonly Span[], onto: TreeId): Promise<Carried> {
  const net = await netChange(dir, changes);
  const spans = net === null ? [] : net.exact ? [net] : joined(changes);
  const conflicts = new Set<string>();
  const leftAlone = new Set<string>();
  let tree = onto;
  for (const { from, to } of spans) {
    const unstored = (await diffEntries(dir, from, to)).filter((change) => !isStored(change));
    const reverted = unstored.map((change) => ({ path: change.path, to: change.from }));
    const merged = await mergeTrees(dir, from, tree, await editTree(dir, to, reverted));
    tree = merged.tree;
    for (const file of merged.conflicts) conflicts.add(file);
    for (const change of unstored) leftAlone.add(change.path);
  }
  return { tree, conflicts: [...conflicts], leftAlone: [...leftAlone] };
}

export function isStored(change: EntryChange): boolean {
  return isWritable(change) || (isSubmodule(change.from) && isSubmodule(change.to));
}
