// A throwaway copy of a tree. It is a repository of its own that borrows the source's objects, so git commands work in
// it and cannot move the person's refs, and a crash leaves no record behind in their repository.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { TreeId } from '../../core/model/steps';
import type { Environment } from '../../system/process';
import { NO_INSTALL } from '../checks/environment';
import { checkOut, gitlinksIn } from '../git/check-out';
import { copyHugeFile, isFingerprint } from '../git/fingerprint';
import { type Dir, git, resolveRevision, withoutGitLocation } from '../git/git';
import { ifPresent, statAt, withTemporaryFolder } from '../git/paths';
import { commonDirOf } from '../git/repository';
import { stateOf, submoduleAt } from '../git/submodule';
import { environmentIn, provideOutsideVirtualenv } from './environment';
import { provideIgnored } from './ignored-files';

const SHA256_ID_LENGTH = 64;

/** Run programs in the copy with `copy.env`, which leads them to its dependencies. */
export function withScratchCopy<T>(source: Dir, tree: TreeId, use: (copy: Dir) => Promise<T>): Promise<T> {
  return withTemporaryFolder(async (temporary) => {
    // Some tools take the project's name from its folder.
    const folder = path.join(temporary, path.basename(source.path));
    await copyTree(source, folder, tree, await resolveRevision(source, 'HEAD'));
    await provideOutsideVirtualenv(source, folder);
    const env: Environment = { ...withoutGitLocation(environmentIn(source, folder)), ...NO_INSTALL };
    if (await statAt(folder, '.venv')) env.UV_NO_SYNC = '1';
    return use({ path: folder, env });
  });
}

async function copyTree(source: Dir, folder: string, tree: TreeId, head: string | null): Promise<void> {
  await fs.mkdir(folder, { recursive: true });
  await borrowHistory(source, { path: folder, env: source.env }, tree, head);
  // The source's repository writes the files, because it has the filters and the LFS objects.
  await checkOut(source, tree, { GIT_WORK_TREE: folder, GIT_INDEX_FILE: path.join(folder, '.git', 'index') });

  for (const { path: file, entry } of await gitlinksIn(source, tree)) {
    if (isFingerprint(entry)) await copyHugeFile(source.path, folder, file, entry);
    const submodule = submoduleAt(source, file);
    const state = submodule && (await stateOf(submodule, entry));
    if (state) await copyTree(submodule, path.join(folder, file), state.tree, state.head);
  }
  await provideIgnored(source, folder, 'all');
}

async function borrowHistory(source: Dir, copy: Dir, tree: TreeId, head: string | null): Promise<void> {
  const format = tree.length === SHA256_ID_LENGTH ? 'sha256' : 'sha1';
  const [commonDir, refs] = await Promise.all([
    commonDirOf(source),
    git(source, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/tags', 'refs/remotes']),
    git(copy, ['init', '--quiet', '--template='], {
      env: { GIT_DEFAULT_HASH: format, GIT_DEFAULT_REF_FORMAT: 'files' },
    }),
  ]);
  const gitDir = path.join(copy.path, '.git');
  await fs.writeFile(path.join(gitDir, 'objects', 'info', 'alternates'), `${path.join(commonDir, 'objects')}\n`);
  await fs.writeFile(path.join(gitDir, 'packed-refs'), refs);
  await ifPresent(fs.copyFile(path.join(commonDir, 'shallow'), path.join(gitDir, 'shallow')));
  if (head !== null) await fs.writeFile(path.join(gitDir, 'HEAD'), `${head}\n`);
}
