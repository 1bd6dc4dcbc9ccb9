// What a turn has destroyed of the person's commits, stashes and uncommitted work.
import type { Loss, TreeId } from '../../core/model/steps';
import { diffEntries, type Edit, editTree, isRegularFile } from '../git/entries';
import { type Dir, git, gitLine, gitRecords, orNull } from '../git/git';
import { mergeTrees } from '../git/merge';
import { treeOfCommit } from '../git/repository';
import { changedFiles, readFileAt } from '../git/trees';
import { holds } from './arrivals';
import { withVanishedLines } from './vanished-lines';

/** `theirs` is the checkout as the person had it, without the run's changes, and `head` the tree of their commit. */
type Versions = Record<'head' | 'theirs' | 'now', TreeId>;

/** Where a hunk of theirs could be applied to `now` again, it has gone back to HEAD. One that was built on cannot be. */
export async function lostFiles(
  dir: Dir,
  { head, theirs, now }: Versions,
  suspects: readonly string[],
): Promise<Loss[]> {
  const [uncommitted, merged, since] = await Promise.all([
    diffEntries(dir, head, theirs),
    mergeTrees(dir, head, now, theirs),
    changedFiles(dir, theirs, now),
  ]);
  const written = new Set(uncommitted.filter(({ from, to }) => to && to.id !== from?.id).map(({ path }) => path));
  const touching = merged.conflicts.filter((path) => written.has(path) && suspects.includes(path));
  const whole = await editTree(dir, merged.tree, await vanishedBeside(dir, { head, theirs, now }, touching));
  const reverted = new Set((await diffEntries(dir, now, whole)).map(({ path }) => path));
  return suspects.flatMap((path): Loss[] => {
    if (!written.has(path) || since.some(({ oldPath }) => oldPath === path)) return [];
    if (since.some((change) => change.path === path && change.status === 'deleted'))
      return [{ kind: 'file', id: theirs, path, left: now }];
    return reverted.has(path) ? [{ kind: 'file', id: whole, path, left: now }] : [];
  });
}

/** For files that git cannot merge: each as it is now, with the person's vanished lines put back. */
async function vanishedBeside(dir: Dir, trees: Versions, files: readonly string[]): Promise<Edit[]> {
  if (files.length === 0) return [];
  const edits: Edit[] = [];
  for (const { path, to } of await diffEntries(dir, trees.head, trees.now)) {
    if (!files.includes(path) || !isRegularFile(to)) continue;
    const [head, theirs, now] = await Promise.all(
      [trees.head, trees.theirs, trees.now].map(async (tree) =>
        (await readFileAt(dir, tree, path))?.toString('latin1'),
      ),
    );
    const text = head && theirs && now && !now.includes('\0') ? withVanishedLines({ head, theirs, now }) : null;
    if (text === null) continue;
    const input = Buffer.from(text, 'latin1');
    const id = await gitLine(dir, ['hash-object', '-w', '--no-filters', '--stdin'], { input });
    edits.push({ path, to: { mode: to.mode, id } });
  }
  return edits;
}

/** An amend or a rebase keeps a commit's author and date, and a squash its changes. */
export async function lostCommit(
  dir: Dir,
  branch: string | null,
  before: string,
  left: string | null,
): Promise<Extract<Loss, { kind: 'commit' }>[]> {
  const log = (tip: string, not: string | null): Promise<string[]> =>
    gitRecords(dir, [
      'log',
      '-z',
      '--no-show-signature',
      '--format=%ae %at',
      tip,
      ...(not === null ? [] : [`^${not}`]),
      '--',
    ]);
  const dropped = await log(before, left);
  const added = left === null ? [] : await log(left, before);
  if (dropped.length === 0) return [];
  if (left !== null && added.length > 0) {
    const fork = await orNull(gitLine(dir, ['merge-base', before, left]));
    const change = { from: await treeOfCommit(dir, fork), to: await treeOfCommit(dir, before) };
    const isRewritten = added.length >= dropped.length && dropped.every((stamp) => added.includes(stamp));
    if (isRewritten || (await holds(dir, await treeOfCommit(dir, left), change))) return [];
  }
  const title = (await git(dir, ['log', '-1', '--no-show-signature', '--format=%s', before, '--'])).trim();
  return [{ kind: 'commit', id: before, title, branch, left }];
}
