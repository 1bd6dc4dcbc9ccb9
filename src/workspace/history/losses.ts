// What a turn has destroyed of the person's commits, stashes and uncommitted work.
import type { Loss, TreeId } from '../../core/model/steps';
import { diffEntries } from '../git/entries';
import { type Dir, git, gitLine, gitRecords, orNull } from '../git/git';
import { mergeTrees } from '../git/merge';
import { treeOfCommit } from '../git/repository';
import { changedFiles } from '../git/trees';
import { holds } from './arrivals';

/**
 * `theirs` is the checkout as the person had it, without the run's changes, and `head` the tree of their commit.
 * Where a hunk of theirs could be applied to `now` again, it has gone back to HEAD. One that was built on cannot be.
 */
export async function lostFiles(
  dir: Dir,
  { head, theirs, now }: Record<'head' | 'theirs' | 'now', TreeId>,
  suspects: readonly string[],
): Promise<Loss[]> {
  const [uncommitted, merged, since] = await Promise.all([
    diffEntries(dir, head, theirs),
    mergeTrees(dir, head, now, theirs),
    changedFiles(dir, theirs, now),
  ]);
  const written = new Set(uncommitted.filter(({ from, to }) => to && to.id !== from?.id).map(({ path }) => path));
  const reverted = new Set((await diffEntries(dir, now, merged.tree)).map(({ path }) => path));
  return suspects.flatMap((path): Loss[] => {
    if (!written.has(path) || since.some(({ oldPath }) => oldPath === path)) return [];
    if (since.some((change) => change.path === path && change.status === 'deleted'))
      return [{ kind: 'file', id: theirs, path, left: now }];
    return reverted.has(path) ? [{ kind: 'file', id: merged.tree, path, left: now }] : [];
  });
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
