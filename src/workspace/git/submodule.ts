// In a snapshot, a submodule's entry names its HEAD. If it has uncommitted work, the entry names a stand-in instead: a
// commit of that work on top of HEAD, made in the submodule's own repository and on no branch.
import path from 'node:path';
import type { TreeId } from '../../core/model/steps';
import { type Entry, type EntryChange, GITLINK } from './entries';
import { isFingerprint } from './fingerprint';
import { type Dir, gitLine, orNull, resolveRevision } from './git';
import { findGitDir } from './repository';

const STAND_IN_EMAIL = 'snapshot@belay.invalid';

/** A fixed author and date, so that the same work always gives the same commit. */
const STAND_IN_IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((who) => [
    [`GIT_${who}_NAME`, 'Belay'],
    [`GIT_${who}_EMAIL`, STAND_IN_EMAIL],
    [`GIT_${who}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
);

interface SubmoduleState {
  head: string;
  tree: TreeId;
}

export function isSubmodule(entry: Entry | null): entry is Entry {
  return entry?.mode === GITLINK && !isFingerprint(entry);
}

/** Null when nothing is checked out there. */
export function submoduleAt(dir: Dir, folder: string): Dir | null {
  const top = path.join(dir.path, folder);
  return findGitDir(top) === null ? null : { path: top, env: dir.env };
}

/** `head` itself if it holds `tree`, or else a stand-in on top of it. */
export async function commitHolding(dir: Dir, tree: TreeId, head: string | null): Promise<string> {
  if (head !== null && (await resolveRevision(dir, `${head}^{tree}`)) === tree) return head;
  const parent = head === null ? [] : ['-p', head];
  const args = ['commit-tree', '--no-gpg-sign', ...parent, '-m', 'Uncommitted work', tree];
  return gitLine(dir, args, { env: STAND_IN_IDENTITY });
}

/** What an entry says about its submodule. Null when that repository does not have the commit. */
export async function stateOf(submodule: Dir, entry: Entry): Promise<SubmoduleState | null> {
  const commit = await orNull(gitLine(submodule, ['cat-file', 'commit', entry.id]));
  const [, tree, parent, email] = /^tree (\w+)\n(?:parent (\w+)\n)*author .*?<(.*?)>/.exec(commit ?? '') ?? [];
  if (tree === undefined) return null;
  return { tree, head: email === STAND_IN_EMAIL && parent !== undefined ? parent : entry.id };
}

/** Both sides of a change to a submodule. Null for any other change, and when either side cannot be read. */
export async function changeInside(
  dir: Dir,
  change: EntryChange,
): Promise<{ submodule: Dir; from: SubmoduleState; to: SubmoduleState } | null> {
  if (!isSubmodule(change.from) || !isSubmodule(change.to)) return null;
  const submodule = submoduleAt(dir, change.path);
  if (!submodule) return null;
  const [from, to] = await Promise.all([stateOf(submodule, change.from), stateOf(submodule, change.to)]);
  return from && to && { submodule, from, to };
}
