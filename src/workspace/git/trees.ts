// What trees hold and how they differ. Nothing here reads or writes the working files.
import { createHash } from 'node:crypto';
import path from 'node:path';
import type { Originals, TreeId } from '../../core/model/steps';
import { diffEntries, type Edit, editTree } from './entries';
import { FINGERPRINT_PREFIX } from './fingerprint';
import { type Dir, git, gitBytes, gitRecords } from './git';
import { coveredBy, decodeRecords, encodeRecords, literalPathspec, withTemporaryFolder } from './paths';
import { changeInside } from './submodule';

export interface FileChange {
  path: string;
  oldPath: string | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** Lines. Null for a file that is not text. */
  added: number | null;
  removed: number | null;
}

const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const FINGERPRINT_LINE = new RegExp(`^([-+])Subproject commit ${FINGERPRINT_PREFIX}(\\w{12})\\w+$`, 'gm');
/** Keeps a command line within what Windows allows. */
const MOST_PATHSPEC_CHARS = 24_000;

/** Git looks for attributes in an empty folder, so that no `.gitattributes` can pass a text file off as binary. */
function diffTrees(dir: Dir, args: string[]): Promise<Buffer> {
  return withTemporaryFolder((empty) => {
    const nowhere = path.join(empty, 'none');
    const env = { GIT_DIR: path.join(dir.path, '.git'), GIT_WORK_TREE: empty, GIT_INDEX_FILE: nowhere };
    const plain = ['-r', '--find-renames', '--no-ext-diff', '--no-textconv', '--no-color', '--ignore-submodules=none'];
    const command = ['-c', `core.attributesFile=${nowhere}`, 'diff-tree', ...plain, ...args];
    return gitBytes({ path: empty, env: dir.env }, command, { env });
  });
}

export async function changedFiles(dir: Dir, from: TreeId, to: TreeId): Promise<FileChange[]> {
  if (from === to) return [];
  const records = decodeRecords(await diffTrees(dir, ['-z', '--raw', '--numstat', from, to, '--']));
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

/** A unified diff, followed by the diffs inside the submodules that changed. */
export async function diffText(dir: Dir, from: TreeId, to: TreeId, paths?: string[]): Promise<string> {
  if (from === to) return '';
  let patch = '';
  for (const pathspecs of paths ? inBatches(paths.map(literalPathspec)) : [[]]) {
    patch += await patchOf(dir, from, to, '', pathspecs);
  }
  if (!/^\+Subproject commit /m.test(patch)) return patch;

  const isWanted = paths ? coveredBy(paths.map((file) => file.replace(/\/?$/, '/'))) : () => true;
  for (const change of await diffEntries(dir, from, to)) {
    const inside = isWanted(change.path) ? await changeInside(dir, change) : null;
    if (inside) patch += await patchOf(inside.submodule, inside.from.tree, inside.to.tree, `${change.path}/`, []);
  }
  return patch;
}

async function patchOf(dir: Dir, from: TreeId, to: TreeId, prefix: string, pathspecs: string[]): Promise<string> {
  const prefixes = [`--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`];
  const patch = (await diffTrees(dir, ['--patch', ...prefixes, from, to, '--', ...pathspecs])).toString();
  return patch.replace(
    FINGERPRINT_LINE,
    (_line, sign: string, size: string) => `${sign}(a file of ${parseInt(size, 16)} bytes, too large to store)`,
  );
}

function inBatches(pathspecs: readonly string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const pathspec of pathspecs) {
    if (pathspec.length >= room) {
      batches.push([]);
      room = MOST_PATHSPEC_CHARS;
    }
    batches.at(-1)?.push(pathspec);
    room -= pathspec.length + 1;
  }
  return batches;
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

/** Keeps `tree` from git's garbage collection for as long as the run exists. */
export async function pin(dir: Dir, runId: string, name: string, tree: TreeId): Promise<void> {
  await git(dir, ['update-ref', `${refsOf(runId)}${refName(name)}`, tree]);
}

export async function unpinAll(dir: Dir, runId: string): Promise<void> {
  const refs = await git(dir, ['for-each-ref', '--format=%(refname)', refsOf(runId)]);
  const deletions = (refs.match(/.+/g) ?? []).flatMap((ref) => [`delete ${ref}`, '']);
  await git(dir, ['update-ref', '-z', '--stdin'], { input: encodeRecords(deletions) });
}

function refsOf(runId: string): string {
  return `refs/belay/${refName(runId)}/`;
}

function refName(name: string): string {
  if (/^[\w-]{1,64}$/.test(name)) return name;
  const digest = createHash('sha256').update(name).digest('hex').slice(0, 12);
  return `${name.replace(/[^\w-]+/g, '-').slice(0, 40)}-${digest}`;
}
