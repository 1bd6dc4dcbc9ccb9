// Brings back what a turn destroyed. Each part may be repeated, and none overwrites what has been written since.
import { listOf } from '../../core/base/text';
import type { Loss, TreeId } from '../../core/model/steps';
import { diffEntries, editIndex } from '../git/entries';
import { type Dir, git, gitLine, orNull } from '../git/git';
import { currentBranch, treeOfCommit } from '../git/repository';
import { withOriginals } from '../git/trees';
import { applyChange } from '../snapshots/apply';
import { carry, type Span } from '../snapshots/history';
import { refsOf, tipOf } from './refs';

const AS_PERSON = { asPerson: true };

/** `now` is what the checkout holds. Returns what the person should know. */
export async function recover(dir: Dir, commonDir: string, losses: readonly Loss[], now: TreeId): Promise<string[]> {
  const notes: string[] = [];
  const changes: (Span & { source: string })[] = [];
  for (const loss of losses) {
    if (loss.kind === 'stash') await storeStash(dir, commonDir, loss);
    if (loss.kind !== 'commit') continue;
    const rescue = await moveBack(dir, commonDir, loss);
    if (rescue === null) continue;
    if (typeof rescue === 'string') notes.push(rescue);
    else changes.push({ ...rescue, source: loss.id });
  }
  for (const loss of losses.filter((each) => each.kind === 'file'))
    changes.push({
      from: loss.left,
      to: await withOriginals(dir, loss.left, { [loss.path]: loss.id }),
      source: loss.id,
    });

  let tree = now;
  for (const { from, to, source } of changes) {
    const merged = await carry(dir, [{ from, to }], tree);
    tree = merged.tree;
    if (merged.leftAlone.length > 0)
      notes.push(`Belay keeps no copy of ${listOf(merged.leftAlone)}, so that is not back.`);
    if (merged.conflicts.length > 0) notes.push(notBack(merged.conflicts, source));
  }
  const { conflicts } = await applyChange(dir, now, tree);
  return conflicts.length > 0 ? [...notes, notBack(conflicts, tree)] : notes;
}

function notBack(paths: string[], source: string): string {
  return `${listOf(paths)} changed again, and is left as it is. Your version is in \`git show ${source}:PATH\`.`;
}

async function storeStash(dir: Dir, commonDir: string, { id, title }: Extract<Loss, { kind: 'stash' }>): Promise<void> {
  if ((await refsOf(dir, commonDir)).stashes.some((stash) => stash.id === id)) return;
  await git(dir, ['update-ref', '--create-reflog', '-m', title, 'refs/stash', id]);
}

/** Returns the change that the files need, or a note if the commit went onto a branch of its own. */
async function moveBack(
  dir: Dir,
  commonDir: string,
  { id, branch, left }: Extract<Loss, { kind: 'commit' }>,
): Promise<Span | string | null> {
  const tip = await tipOf(dir, commonDir, branch);
  const isBehind = left === null || (await orNull(gitLine(dir, ['merge-base', left, id]))) === left;
  if (tip !== id && (tip !== left || !isBehind)) {
    const rescue = `belay/recovered-${id.slice(0, 10)}`;
    await git(dir, ['update-ref', `refs/heads/${rescue}`, id]);
    return `${branch ?? 'HEAD'} has moved on, so your commit is on the new branch ${rescue}.`;
  }
  await git(
    dir,
    ['update-ref', '-m', 'belay restore', branch === null ? 'HEAD' : `refs/heads/${branch}`, id, tip ?? ''],
    AS_PERSON,
  );
  if ((await currentBranch(dir)) !== branch) return null;
  const change = { from: await treeOfCommit(dir, left), to: await treeOfCommit(dir, id) };
  // Otherwise the index would show the commit as reverted.
  await editIndex(dir, AS_PERSON, await diffEntries(dir, change.from, change.to));
  return change;
}
