// Commits in the person's name. Unlike a snapshot, such a commit obeys their hooks and their signing settings.
import fs from 'node:fs/promises';
import path from 'node:path';
import { type Remedy, UserError } from '../../core/base/errors';
import { clip, listOf } from '../../core/base/text';
import type { TreeId } from '../../core/model/steps';
import { withScratchCopy } from '../copies/scratch-copy';
import { diffEntries, type Edit, editIndex, editTree, withTemporaryIndex } from '../git/entries';
import { type Dir, git, GitFailure, gitLine, isDiskFull, isEnabled, orNull, resolveRevision } from '../git/git';
import { mergeTrees } from '../git/merge';
import { ifPresent, statAt } from '../git/paths';
import { gitDirOf, treeOfCommit } from '../git/repository';
import { isSubmodule, stateOf, submoduleAt } from '../git/submodule';

interface CommitRequest {
  tree: TreeId;
  parent: string | null;
  message: string;
  skipHooks: boolean;
}

const AS_PERSON = { asPerson: true };
const FALLBACK_IDENTITY = ['-c', 'user.name=Belay', '-c', 'user.email=belay@localhost'];
const HOOKS = ['pre-commit', 'commit-msg'];
const UNFINISHED = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};
const MOST_OUTPUT_CHARS = 4000;

/** Turns git's refusal of something that the person can mend into a message for them. */
export async function explained<T>(action: Promise<T>, problem: string, remedy?: Remedy): Promise<T> {
  try {
    return await action;
  } catch (error) {
    throw error instanceof GitFailure && !isDiskFull(error)
      ? new UserError(`${problem}\n${clip(error.stderr, MOST_OUTPUT_CHARS)}`, remedy)
      : error;
  }
}

/** Makes the commit and moves no ref. */
export async function createCommit(dir: Dir, request: CommitRequest): Promise<string> {
  const { tree, parent } = request;
  const message = request.skipHooks ? request.message : await runHooks(dir, tree, request.message);
  const [identity, signs] = await Promise.all([
    orNull(git(dir, ['var', 'GIT_COMMITTER_IDENT'])),
    isEnabled(dir, 'commit.gpgSign'),
  ]);
  const args = ['commit-tree', ...(signs ? ['-S'] : []), ...(parent === null ? [] : ['-p', parent]), tree];
  return explained(
    gitLine(dir, [...(identity === null ? FALLBACK_IDENTITY : []), ...args], { ...AS_PERSON, input: message }),
    signs
      ? 'git could not sign the commit. Mend that or unset commit.gpgSign, then ship again.'
      : 'git could not commit.',
  );
}

/**
 * The hooks run in a scratch copy of the tree, where they see exactly what is to be committed and cannot disturb the
 * person's uncommitted work. Returns the message as they leave it.
 */
async function runHooks(dir: Dir, tree: TreeId, message: string): Promise<string> {
  const folder = path.resolve(dir.path, await gitLine(dir, ['rev-parse', '--git-path', 'hooks'], AS_PERSON));
  const present = await Promise.all(HOOKS.map((hook) => statAt(folder, hook)));
  if (!present.some(Boolean)) return message;

  return withScratchCopy(dir, tree, async (copy) => {
    const messageFile = path.join(copy.path, '.git', 'COMMIT_EDITMSG');
    await fs.writeFile(messageFile, message);
    for (const hook of HOOKS) {
      const run = ['-c', `core.hooksPath=${folder}`, 'hook', 'run', '--ignore-missing', hook];
      const args = hook === 'commit-msg' ? [...run, '--', messageFile] : run;
      await explained(git(copy, args, AS_PERSON), `Your ${hook} hook refused the commit.`, 'skip-hooks');
    }
    const rewritten = (await diffEntries(copy, tree, await gitLine(copy, ['write-tree']))).map((change) => change.path);
    if (rewritten.length > 0) {
      throw new UserError(`Your pre-commit hook rewrites ${listOf(rewritten)}, which no check has seen.`, 'skip-hooks');
    }
    return fs.readFile(messageFile, 'utf8');
  });
}

/** A commit can only point at a submodule's real commits, and making those is for the person. */
export async function withCommittedSubmodules(dir: Dir, base: TreeId, tree: TreeId): Promise<TreeId> {
  const edits: Edit[] = [];
  for (const { path: folder, to: entry } of await diffEntries(dir, base, tree)) {
    if (!isSubmodule(entry)) continue;
    const submodule = submoduleAt(dir, folder);
    const state = submodule && (await stateOf(submodule, entry));
    if (state?.head === entry.id) continue;
    const head = submodule && (await resolveRevision(submodule, 'HEAD'));
    if (!state || head === null || (await treeOfCommit(submodule, head)) !== state.tree) {
      throw new UserError(
        `The run changed files inside the submodule ${folder}. Commit them there, then ship again.`,
        'apply-first',
      );
    }
    edits.push({ path: folder, to: { ...entry, id: head } });
  }
  return editTree(dir, tree, edits);
}

export async function requireNothingUnfinished(dir: Dir): Promise<void> {
  const gitDir = gitDirOf(dir);
  for (const [mark, operation] of Object.entries(UNFINISHED)) {
    if (await statAt(gitDir, mark)) {
      throw new UserError(`A ${operation} is in progress in the checkout. Finish or abort it, or ship to a branch.`);
    }
  }
}

/** Moves HEAD on from `parent`. What the person had staged stays staged, even in a file that the commit changes. */
export async function advanceHead(dir: Dir, parent: string | null, commit: string): Promise<void> {
  const staged = await explained(stagedTree(dir), 'The index has unresolved conflicts. Resolve them, then ship again.');
  const { tree } = await mergeTrees(dir, await treeOfCommit(dir, parent), staged, await treeOfCommit(dir, commit));
  const stage = async (from: TreeId, to: TreeId): Promise<void> =>
    editIndex(dir, AS_PERSON, await diffEntries(dir, from, to));

  await explained(stage(staged, tree), 'git could not update the index. Mend that, then ship again.');
  try {
    const move = git(dir, ['update-ref', '-m', 'belay ship', 'HEAD', commit, parent ?? ''], AS_PERSON);
    await explained(move, 'git could not move HEAD. Mend that, then ship again.');
  } catch (error) {
    await stage(tree, staged);
    throw error;
  }
  await orNull(git(dir, ['update-index', '-q', '--refresh'], AS_PERSON));
}

/** Works on a copy, because `write-tree` rewrites the index that it reads. */
function stagedTree(dir: Dir): Promise<TreeId> {
  return withTemporaryIndex(async (env) => {
    await ifPresent(fs.copyFile(path.join(gitDirOf(dir), 'index'), env.GIT_INDEX_FILE));
    return gitLine(dir, ['write-tree'], { env });
  });
}

export async function requireNewBranchName(dir: Dir, name: string): Promise<void> {
  if ((await orNull(gitLine(dir, ['check-ref-format', '--branch', name]))) !== name) {
    throw new UserError(`"${name}" cannot be the name of a branch. Choose one such as feature/csv-export.`);
  }
  if ((await resolveRevision(dir, `refs/heads/${name}`)) !== null) {
    throw new UserError(`The branch ${name} already exists. Choose another name.`);
  }
}

/** Makes the branch, or moves it on from `tip`. */
export async function setBranch(dir: Dir, name: string, commit: string, tip = ''): Promise<void> {
  const update = git(dir, ['update-ref', '-m', 'belay ship', `refs/heads/${name}`, commit, tip], AS_PERSON);
  await explained(update, `git could not ${tip === '' ? 'create' : 'move'} the branch ${name}. Choose another name.`);
}
