// What trees hold and how they differ. Nothing here reads or writes the working files.
import path from 'node:path';
import type { Originals, TreeId } from '../../core/model/steps';
import { diffEntries, type Edit, editTree } from './entries';
import { type Dir, git, gitBytes, gitRecords } from './git';
import { withTemporaryFolder } from './paths';

export interface FileChange {
  path: string;
  oldPath: string | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** Lines. Null for a file that is not text. */
  added: number | null;
  removed: number | null;
}

const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** Git looks for attributes in an `empty` folder, so that no `.gitattributes` can pass a text file off as binary. */
export function plainDiff(dir: Dir, empty: string, args: string[]): Parameters<typeof gitBytes> {
  const nowhere = path.join(empty, 'none');
  const env = { GIT_DIR: path.join(dir.path, '.git'), GIT_WORK_TREE: empty, GIT_INDEX_FILE: nowhere };
  const plain = ['-r', '--find-renames', '--no-ext-diff', '--no-textconv', '--no-color', '--ignore-submodules=none'];
  return [
    { path: empty, env: dir.env },
    ['-c', `core.attributesFile=${nowhere}`, 'diff-tree', ...plain, ...args],
    { env },
  ];
}

export async function changedFiles(dir: Dir, from: TreeId, to: TreeId): Promise<FileChange[]> {
  if (from === to) return [];
  const args = ['-z', '--raw', '--numstat', from, to, '--'];
  const records = await withTemporaryFolder((empty) => gitRecords(...plainDiff(dir, empty, args)));
  let at = 0;
  const next = (): string => records[at++] ?? '';
  const listed: Omit<FileChange, 'added' | 'removed'>[] = [];
  while (records[at]?.startsWith(':')) {
    const status = STATUSES[next().split(' ')[4]?.charAt(0) ?? ''] ?? 'modified';
    const oldPath = status === 'renamed' ? next() : null;
    listed.push({ path: next(), oldPath, status });
  }
  // The counts follow in the same order. A rename's count is followed by its two paths again.
  return listed.map((file) => {
    const [added = null, removed = null] = next()
      .split('\t', 2)
      .map((count) => (count === '-' ? null : Number(count)));
    if (file.status === 'renamed') at += 2;
    return { ...file, added, removed };
  });
}

/** Null unless `file` is a file or a link in `tree`. */
export async function readFileAt(dir: Dir, tree: TreeId, file: string): Promise<Buffer | null> {
  if (/^\.{0,2}(\/|$)|\0/.test(file)) return null;
  try {
    return await gitBytes(dir, ['cat-file', 'blob', `${tree}:${file}`]);
  } catch {
    // Throws in its turn if it is the tree that cannot be read, which must not pass for an absent file.
    await git(dir, ['cat-file', '-e', tree]);
    return null;
  }
}

export function listFiles(dir: Dir, tree: TreeId): Promise<string[]> {
  return gitRecords(dir, ['ls-tree', '-r', '-z', '--name-only', tree]);
}

/** `tree`, with each of the paths as it is, or is absent, in its own tree. */
export async function withOriginals(dir: Dir, tree: TreeId, originals: Originals): Promise<TreeId> {
  const edits: Edit[][] = [];
  for (const original of new Set(Object.values(originals))) {
    const changes = await diffEntries(dir, tree, original);
    edits.push(changes.filter((change) => originals[change.path] === original));
  }
  return editTree(dir, tree, edits.flat());
}
