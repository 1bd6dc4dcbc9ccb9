// A run's own worktrees. Each has a detached HEAD that holds the tree it was given, so `git diff` there shows the work.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { TreeId } from '../../core/model/steps';
import { checkOut, type Gitlink, gitlinksIn } from '../git/check-out';
import { diffEntries, GITLINK } from '../git/entries';
import { copyHugeFile, isFingerprint } from '../git/fingerprint';
import { type Dir, git, gitRecords, orNull, resolveRevision } from '../git/git';
import { coveredBy, ifPresent, pathsInside, removeFolder, statAt } from '../git/paths';
import { commonDirOf, findGitDir, gitDirOf, ignoredPaths } from '../git/repository';
import { commitHolding, stateOf, submoduleAt } from '../git/submodule';
import { isWritable, writeEntries } from '../snapshots/apply';
import { cachedTree, forgetIndex } from '../snapshots/private-index';
import { snapshot, submoduleIndexFile } from '../snapshots/snapshot';
import { clone } from './clone';
import { provideOutsideVirtualenv, virtualenvBeside } from './environment';
import { provideIgnored } from './ignored-files';

interface SyncOptions {
  indexFile: string;
  excluded: readonly string[];
  /** Where a new worktree's dependencies are cloned from. With null it gets none. */
  dependencies: Dir | null;
}

/** Written last, into the worktree's git folder, so that one whose making was cut short is made again. */
const READY_MARK = 'belay-ready';
const INCLUDE_FILE = '.worktreeinclude';

/** Makes or reuses the worktree at `folder`, so that it holds exactly `tree`. Ignored and excluded files stay. */
export async function syncWorktree(
  checkout: Dir,
  folder: string,
  tree: TreeId,
  options: SyncOptions,
): Promise<{ created: boolean }> {
  const commit = await commitHolding(checkout, tree, await resolveRevision(checkout, 'HEAD'));
  return { created: await sync(checkout, { path: folder, env: checkout.env }, { commit, tree }, options) };
}

async function sync(
  checkout: Dir,
  worktree: Dir,
  { commit, tree }: { commit: string; tree: TreeId },
  options: SyncOptions,
): Promise<boolean> {
  const gitDir = findGitDir(worktree.path);
  if (gitDir !== null && (await statAt(gitDir, READY_MARK))) {
    const gitlinks = await update(worktree, commit, tree, options);
    for (const gitlink of gitlinks) await fillIn(checkout, worktree, gitlink, options);
    return false;
  }
  await removeWorktree(checkout, worktree.path);
  forgetIndex(options.indexFile);
  await register(checkout, worktree.path, commit);
  await checkOut(worktree, tree, {});
  for (const gitlink of await gitlinksIn(checkout, tree)) await fillIn(checkout, worktree, gitlink, options);
  if (options.dependencies) await provide(options.dependencies, worktree.path);
  await copyIncluded(checkout, worktree);
  await fs.writeFile(path.join(gitDirOf(worktree), READY_MARK), '');
  return true;
}

/** Gives a worktree that was made without dependencies those that it still lacks. */
export async function completeWorktree(worktree: Dir, dependencies: Dir): Promise<void> {
  const mark = path.join(gitDirOf(worktree), READY_MARK);
  await fs.unlink(mark);
  await provide(dependencies, worktree.path);
  await fs.writeFile(mark, '');
}

async function provide(source: Dir, folder: string): Promise<void> {
  await provideIgnored(source, folder, 'built');
  await provideOutsideVirtualenv(source, folder);
}

async function register(checkout: Dir, folder: string, commit: string): Promise<void> {
  await fs.mkdir(path.dirname(folder), { recursive: true });
  const add = ['worktree', 'add', '--force', '--force', '--detach', '--no-checkout', folder, commit];
  // Git fails if it lists the worktrees just as another process is half way through adding one.
  if ((await orNull(git(checkout, add))) === null) await git(checkout, add);
}

/** Rewrites only the files that differ. Returns the gitlinks that are still to be filled in. */
async function update(worktree: Dir, commit: string, tree: TreeId, options: SyncOptions): Promise<Gitlink[]> {
  const previous = cachedTree(options.indexFile) ?? tree;
  const current = await snapshot(worktree, { ...options, previous });
  const changes = await diffEntries(worktree, current.tree, tree);
  for (const change of changes) {
    if (!change.to && !isWritable(change)) await removeFolder(path.join(worktree.path, change.path));
  }
  await writeEntries(worktree, changes);
  await ifPresent(fs.unlink(path.join(gitDirOf(worktree), 'index.lock')));
  await git(worktree, ['read-tree', '--reset', tree]);
  await git(worktree, ['update-ref', '--no-deref', 'HEAD', commit]);
  return changes.flatMap((change) => (change.to?.mode === GITLINK ? { path: change.path, entry: change.to } : []));
}

/** Gives a gitlink its content from the checkout: a copy of a huge file, or a worktree of a submodule. */
async function fillIn(checkout: Dir, worktree: Dir, gitlink: Gitlink, options: SyncOptions): Promise<void> {
  const { path: file, entry } = gitlink;
  if (isFingerprint(entry)) return copyHugeFile(checkout.path, worktree.path, file, entry);
  const submodule = submoduleAt(checkout, file);
  const state = submodule && (await stateOf(submodule, entry));
  if (!submodule || !state) return;
  await sync(
    submodule,
    { path: path.join(worktree.path, file), env: worktree.env },
    { commit: state.head, tree: state.tree },
    {
      indexFile: submoduleIndexFile(options.indexFile, file),
      excluded: pathsInside(file, options.excluded),
      dependencies: options.dependencies && submoduleAt(options.dependencies, file),
    },
  );
}

/** Copies the files that are both ignored and matched by `.worktreeinclude`, which has the syntax of `.gitignore`. */
async function copyIncluded(checkout: Dir, worktree: Dir): Promise<void> {
  if (!(await statAt(checkout.path, INCLUDE_FILE))) return;
  const [named, ignored] = await Promise.all([
    gitRecords(checkout, ['ls-files', '--others', '--ignored', '-z', `--exclude-from=${INCLUDE_FILE}`]),
    ignoredPaths(checkout),
  ]);
  const moves = [{ from: checkout.path, to: worktree.path }];
  for (const file of named.filter(coveredBy(ignored))) {
    const [from, to] = [path.join(checkout.path, file), path.join(worktree.path, file)];
    await clone({ from, to }, { moves, namesPaths: () => false });
  }
}

/** Removes the folder and git's record of it. `git worktree prune` would also drop records that are the person's. */
export async function removeWorktree(checkout: Dir, folder: string): Promise<void> {
  await removeSubmoduleWorktrees(checkout, folder);
  const records = path.join(await commonDirOf(checkout), 'worktrees');
  const parent = (await ifPresent(fs.realpath(path.dirname(folder)))) ?? path.dirname(folder);
  const dotGit = path.join(parent, path.basename(folder), '.git');
  await removeFolder(folder);
  await removeFolder(virtualenvBeside(folder));
  for (const name of (await ifPresent(fs.readdir(records))) ?? []) {
    const recorded = await ifPresent(fs.readFile(path.join(records, name, 'gitdir'), 'utf8'));
    if (recorded !== null && path.resolve(records, name, recorded.trimEnd()) === dotGit) {
      await removeFolder(path.join(records, name));
    }
  }
}

async function removeSubmoduleWorktrees(checkout: Dir, folder: string): Promise<void> {
  if (findGitDir(folder) === null) return;
  const gitlinks = await orNull(gitlinksIn({ path: folder, env: checkout.env }, 'HEAD'));
  for (const { path: file } of gitlinks ?? []) {
    const submodule = submoduleAt(checkout, file);
    if (submodule) await removeWorktree(submodule, path.join(folder, file));
  }
}
