// Writes a whole tree into an empty folder.
import type { TreeId } from '../../core/model/steps';
import type { Environment } from '../../system/process';
import { type Entry, GITLINK } from './entries';
import { type Dir, git, gitRecords } from './git';

/** A submodule or a huge file. Checking one out gives only an empty folder. */
export interface Gitlink {
  path: string;
  entry: Entry;
}

/** Uses every core, and keeps to the checkout's sparse patterns. `env` may name another work tree and index. */
export async function checkOut(dir: Dir, tree: TreeId, env: Environment): Promise<void> {
  await git(dir, ['-c', 'checkout.workers=0', 'read-tree', '--reset', '-u', tree], { env });
}

export async function gitlinksIn(dir: Dir, tree: TreeId): Promise<Gitlink[]> {
  // `-d` lists folders and gitlinks, and no files.
  const records = await gitRecords(dir, ['ls-tree', '-r', '-d', '-z', tree]);
  return records.flatMap((record) => {
    const [, id, file] = /^160000 commit (\w+)\t(.+)$/s.exec(record) ?? [];
    return id === undefined || file === undefined ? [] : { path: file, entry: { mode: GITLINK, id } };
  });
}
