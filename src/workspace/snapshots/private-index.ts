// The index behind snapshots. It is only a cache of what git has already read, and is rebuilt whenever it is in doubt.
// Each snapshot works on its own link to it and then renames that into place, so none waits for a lock or finds one
// that a crash left behind.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { TreeId } from '../../core/model/steps';
import type { Environment } from '../../system/process';
import { type Dir, git, gitRecords, isEnabled } from '../git/git';
import { encodeRecords, ifPresentSync } from '../git/paths';
import { gitDirOf } from '../git/repository';
import { cacheFolderOf } from './artifacts';

const factsSchema = z.object({
  /** Ties these facts to one version of the index. */
  stamp: z.string(),
  tree: z.string(),
  trackedCaches: z.array(z.string()),
  convertsLineEnds: z.boolean(),
});
type IndexFacts = Omit<z.infer<typeof factsSchema>, 'stamp'>;

export interface PrivateIndex {
  /** Makes git use this index. */
  env: Environment;
  /** A name for one more file, which is removed with the index. */
  spareFile: string;
  /** Null when the index has just been built. */
  facts: IndexFacts | null;
  trackedCaches: string[];
  /** Keeps the index for the next snapshot. */
  save(facts: IndexFacts): void;
}

/** Gives `use` an index that holds `previous`, or what the person tracks if there is no previous snapshot. */
export async function withPrivateIndex<T>(
  dir: Dir,
  { indexFile, previous }: { indexFile: string; previous: TreeId | null },
  use: (index: PrivateIndex) => Promise<T>,
): Promise<T> {
  const working = `${indexFile}.${randomUUID()}`;
  const spareFile = `${working}.spare`;
  const env = { GIT_INDEX_FILE: working };
  const save = (facts: IndexFacts): void => {
    fs.writeFileSync(spareFile, JSON.stringify({ ...facts, stamp: stampOf(working) }));
    fs.renameSync(working, indexFile);
    fs.renameSync(spareFile, factsFile(indexFile));
  };
  fs.mkdirSync(path.dirname(indexFile), { recursive: true });
  try {
    const facts = previous === null ? null : await borrow(indexFile, working);
    const trackedCaches = facts?.trackedCaches ?? (await startFromOwnIndex(dir, working));
    if (previous !== null && previous !== facts?.tree) await git(dir, ['read-tree', '--reset', previous], { env });
    return await use({ env, spareFile, facts, trackedCaches, save });
  } finally {
    for (const file of [working, spareFile]) remove(file);
  }
}

/** The tree of the last snapshot that used `indexFile`. */
export function cachedTree(indexFile: string): TreeId | null {
  return readFacts(indexFile)?.tree ?? null;
}

/** Makes the next snapshot build the index anew. */
export function forgetIndex(indexFile: string): void {
  remove(factsFile(indexFile));
}

function remove(file: string): void {
  ifPresentSync(() => fs.unlinkSync(file));
}

function factsFile(indexFile: string): string {
  return `${indexFile}.json`;
}

function readFacts(indexFile: string): z.infer<typeof factsSchema> | null {
  try {
    return factsSchema.parse(JSON.parse(fs.readFileSync(factsFile(indexFile), 'utf8')));
  } catch {
    return null;
  }
}

function stampOf(file: string): string {
  const { size, mtimeMs } = fs.statSync(file);
  return `${size} ${Math.round(mtimeMs)}`;
}

async function borrow(indexFile: string, working: string): Promise<IndexFacts | null> {
  const facts = readFacts(indexFile);
  try {
    fs.linkSync(indexFile, working);
  } catch {
    if (!(await copyIndex(indexFile, working))) return null;
  }
  if (facts?.stamp === stampOf(working)) return facts;
  remove(working);
  return null;
}

/** Git rereads a file that is no older than its index, which is how it sees a quick second edit. So the time is kept. */
async function copyIndex(from: string, to: string): Promise<boolean> {
  const stats = ifPresentSync(() => fs.statSync(from));
  if (!stats) return false;
  await fs.promises.copyFile(from, to);
  fs.utimesSync(to, stats.atime, stats.mtime);
  return true;
}

/**
 * The person's index knows the tracked files that match an ignore rule, and saves reading those that are unchanged.
 * Its marks that hide edits are cleared. In a sparse checkout git itself clears the mark of a file that is present.
 * Returns the cache folders that the repository tracks.
 */
async function startFromOwnIndex(dir: Dir, working: string): Promise<string[]> {
  const env = { GIT_INDEX_FILE: working };
  if (!(await copyIndex(path.join(gitDirOf(dir), 'index'), working))) return [];
  const assumed: string[] = [];
  const skipped: string[] = [];
  const caches = new Set<string>();
  for (const record of await gitRecords(dir, ['ls-files', '-v', '-z'], { env })) {
    const [tag, file] = [record.charAt(0), record.slice(2)];
    if (tag === 'h' || tag === 's') assumed.push(file);
    if (tag === 'S' || tag === 's') skipped.push(file);
    const cache = cacheFolderOf(file);
    if (cache !== null) caches.add(cache);
  }
  const clear = (flag: string, files: string[]): Promise<string> =>
    git(dir, ['update-index', flag, '-z', '--stdin'], { env, input: encodeRecords(files) });
  if (assumed.length > 0) await clear('--no-assume-unchanged', assumed);
  if (skipped.length > 0 && !(await isEnabled(dir, 'core.sparseCheckout'))) await clear('--no-skip-worktree', skipped);
  return [...caches];
}
