// What came into the checkout through git, and was written by nobody who works there.
import type { TreeId } from '../../core/model/steps';
import { type Dir, git, gitLine, orNull, resolveRevision } from '../git/git';
import { mergeTrees } from '../git/merge';
import { treeOfCommit } from '../git/repository';
import type { Span } from '../snapshots/history';

/** A commit's time can be set to anything, but the reflog says which were made here. */
const MADE_HERE = /^(\w+) (?:commit|cherry-pick|revert|am)\b/;

const linesOf = async (output: Promise<string | null>): Promise<string[]> => (await output)?.match(/.+/g) ?? [];

/** The changes that HEAD gained between two commits, from commits that are older than `sinceMs` or are on a remote. */
export async function arrivals(dir: Dir, from: string, to: string, sinceMs: number): Promise<Span[]> {
  const gained = ['rev-list', '--timestamp', to, `^${from}`];
  const [all, unpushed, reflog] = await Promise.all([
    linesOf(orNull(git(dir, gained))),
    linesOf(orNull(git(dir, [...gained, '--not', '--remotes']))),
    linesOf(orNull(git(dir, ['reflog', '--format=%H %gs', '--max-count=200', 'HEAD']))),
  ]);
  const since = reflog.slice(
    0,
    Math.max(
      0,
      reflog.findIndex((line) => line.startsWith(from)),
    ),
  );
  const madeHere = new Set(since.map((line) => MADE_HERE.exec(line)?.[1]));
  const isLocal = new Set(unpushed);
  const foreign = all.flatMap((line) => {
    const [seconds, id = ''] = line.split(' ');
    return !madeHere.has(id) && (!isLocal.has(line) || Number(seconds) * 1000 <= sinceMs) ? [id] : [];
  });
  if (foreign.length === 0) return [];
  const tips = await linesOf(git(dir, ['merge-base', '--independent', ...foreign.slice(0, 200)]));
  return Promise.all(
    tips.map(async (tip) => ({
      from: await treeOfCommit(dir, await orNull(gitLine(dir, ['merge-base', from, tip]))),
      to: await treeOfCommit(dir, tip),
    })),
  );
}

/** What a stash holds, its untracked files included. */
export async function stashedChange(dir: Dir, stash: string): Promise<Span> {
  const [from, tracked, untracked] = await Promise.all([
    treeOfCommit(dir, `${stash}^`),
    treeOfCommit(dir, stash),
    resolveRevision(dir, `${stash}^3^{tree}`),
  ]);
  if (untracked === null) return { from, to: tracked };
  return { from, to: (await mergeTrees(dir, await treeOfCommit(dir, null), tracked, untracked)).tree };
}

/** Whether `tree` has all of the change in it already. */
export async function holds(dir: Dir, tree: TreeId, { from, to }: Span): Promise<boolean> {
  const merged = await mergeTrees(dir, from, tree, to);
  return merged.tree === tree && merged.conflicts.length === 0;
}

export async function isAncestor(dir: Dir, commit: string, of: string | null): Promise<boolean> {
  return of !== null && (await orNull(git(dir, ['merge-base', '--is-ancestor', commit, of]))) !== null;
}

/** Whether a commit has reached `target`: as it is, or amended, rebased or squashed. */
export async function hasReached(dir: Dir, commit: string, target: string | null): Promise<boolean> {
  if (await isAncestor(dir, commit, target)) return true;
  const [from, to] = await Promise.all([
    resolveRevision(dir, `${commit}^^{tree}`),
    resolveRevision(dir, `${commit}^{tree}`),
  ]);
  return from !== null && to !== null && holds(dir, await treeOfCommit(dir, target), { from, to });
}
