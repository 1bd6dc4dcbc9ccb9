// Turns the files on disk into a git tree, without touching the person's index, HEAD or refs.
// When nothing has changed, it costs two git processes, side by side: one for known files and one for new ones.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { isNamedLikeSecret } from '../../core/base/file-names';
import type { Observation, TreeId } from '../../core/model/steps';
import {
  diffToIndex,
  type Edit,
  editIndex,
  type Entry,
  GITLINK,
  indexEntries,
  isRegularFile,
  parseRawDiff,
  RAW_DIFF,
  sameEntry,
} from '../git/entries';
import { fingerprintOf, isFingerprint, isHuge } from '../git/fingerprint';
import { type Dir, git, GitFailure, gitLine, gitRecords, resolveRevision } from '../git/git';
import {
  coveredBy,
  encodeRecords,
  foldersAbove,
  literalPathspec,
  pathsInside,
  statAt,
  withTemporaryFolder,
} from '../git/paths';
import { headTree } from '../git/repository';
import { commitHolding, submoduleAt } from '../git/submodule';
import { collapseArtifacts, isCache, isTestSnapshot } from './artifacts';
import { noteLineEnds } from './line-ends';
import { cachedTree, forgetIndex, type PrivateIndex, withPrivateIndex } from './private-index';
import { listUntracked, type Untracked } from './untracked';

interface SnapshotOptions {
  /** A cache, which may be missing or stale. Files whose names start with its own are kept beside it. */
  indexFile: string;
  previous: TreeId | null;
  /** Paths that are not read from disk. A folder ends in a slash. */
  excluded: readonly string[];
  /** What is new since `previous` is the person's. */
  byPerson?: boolean;
}

type Request = SnapshotOptions & { afterCheck: boolean };

interface Taken {
  after: Observation;
  artifacts: string[];
}

/** A path that may differ from its entry in the index. */
interface Suspect {
  path: string;
  entry: Entry | null;
  gone: boolean;
}

/** What to do to the index: read a file into it, or set an entry. */
type Update = { read: string } | { edit: Edit; artifacts?: string[] };

const STATS_AT_ONCE = 256;

export async function snapshot(dir: Dir, options: SnapshotOptions): Promise<Observation> {
  return (await take(dir, { ...options, afterCheck: false })).after;
}

/** New untracked paths are the check's artifacts, and are left out of the tree. New test snapshots are work. */
export function snapshotAfterCheck(dir: Dir, options: SnapshotOptions & { previous: TreeId }): Promise<Taken> {
  return take(dir, { ...options, afterCheck: true });
}

/** For a single look, with no cache to keep. */
export function snapshotOnce(dir: Dir, options: Omit<SnapshotOptions, 'indexFile'>): Promise<TreeId> {
  return withTemporaryFolder(async (folder) => {
    return (await snapshot(dir, { ...options, indexFile: path.join(folder, 'index') })).tree;
  });
}

async function take(dir: Dir, request: Request): Promise<Taken> {
  const attempt = (): Promise<Taken> => withPrivateIndex(dir, request, (index) => takeWith(dir, index, request));
  try {
    return await attempt();
  } catch (error) {
    // The cache may be damaged or name objects that git has since collected, or a file changed under git's hands.
    if (!(error instanceof GitFailure)) throw error;
    forgetIndex(request.indexFile);
    return attempt();
  }
}

async function takeWith(dir: Dir, index: PrivateIndex, request: Request): Promise<Taken> {
  const { previous, excluded } = request;
  const [untracked, known] = await Promise.all([
    listUntracked(dir, index, excluded),
    listModified(dir, index, excluded),
  ]);
  const isWork = (file: string): boolean =>
    !isCache(file, index.trackedCaches) && (!request.afterCheck || isTestSnapshot(file));
  const added = untracked.files.filter(isWork);
  const suspects = known.concat(added.map((file) => ({ path: file.replace(/\/$/, ''), entry: null, gone: false })));

  const updates = await updatesFor(dir, suspects, request);
  const edits = updates.flatMap((update) => ('edit' in update ? update.edit : []));
  const reads = updates.flatMap((update) => ('read' in update ? update.read : []));
  const artifacts = updates
    .flatMap((update) => ('edit' in update ? (update.artifacts ?? []) : []))
    .concat(request.afterCheck ? await artifactsAmong(untracked, added) : []);

  const effective = edits.filter(changesEntry(suspects));
  if (effective.length + reads.length === 0 && previous !== null && index.facts?.tree === previous) {
    return { after: { tree: previous, changed: [] }, artifacts };
  }
  return { after: await record(dir, index, previous, effective, reads), artifacts };
}

async function listModified(dir: Dir, index: PrivateIndex, excluded: readonly string[]): Promise<Suspect[]> {
  const changes = parseRawDiff(await gitRecords(dir, ['diff-files', ...RAW_DIFF, '-0'], { env: index.env }));
  const isExcluded = coveredBy(excluded);
  return changes
    .filter((change) => !isExcluded(change.path))
    .map((change) => ({ path: change.path, entry: change.from, gone: change.to === null }));
}

function changesEntry(suspects: readonly Suspect[]): (edit: Edit) => boolean {
  const entries = new Map(suspects.map((suspect) => [suspect.path, suspect.entry]));
  return (edit) => edit.to === null || !sameEntry(edit.to, entries.get(edit.path) ?? null);
}

async function updatesFor(dir: Dir, suspects: readonly Suspect[], request: Request): Promise<Update[]> {
  const updates: Update[] = [];
  for (let at = 0; at < suspects.length; at += STATS_AT_ONCE) {
    const batch = suspects.slice(at, at + STATS_AT_ONCE);
    updates.push(...(await Promise.all(batch.map((suspect) => updateFor(dir, suspect, request)))));
  }
  return updates;
}

async function updateFor(dir: Dir, suspect: Suspect, request: Request): Promise<Update> {
  const { path: file, entry } = suspect;
  const stats = suspect.gone ? null : await statAt(dir.path, file);
  if (stats?.isDirectory()) return updateSubmodule(dir, file, request);
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return { edit: { path: file, to: null } };
  // `git push --mirror` sends refs/belay, so the person's secrets stay out of every tree.
  const isTheirs = entry === null ? request.previous === null || request.byPerson : isFingerprint(entry);
  const isUnstored = isHuge(stats) || (isTheirs && stats.isFile() && isNamedLikeSecret(file));
  if (!isUnstored || (!isFingerprint(entry) && (await isTracked(dir, file)))) return { read: file };
  return { edit: { path: file, to: fingerprintOf(stats, (request.previous ?? (await headTree(dir))).length) } };
}

async function isTracked(dir: Dir, file: string): Promise<boolean> {
  return isRegularFile((await indexEntries(dir, {}, [literalPathspec(file)])).get(file) ?? null);
}

async function updateSubmodule(dir: Dir, folder: string, request: Request): Promise<Update> {
  const submodule = submoduleAt(dir, folder);
  const head = submodule && (await resolveRevision(submodule, 'HEAD'));
  if (!submodule || head === null) return { edit: { path: folder, to: null } };
  const indexFile = submoduleIndexFile(request.indexFile, folder);
  const { after, artifacts } = await take(submodule, {
    indexFile,
    previous: request.previous === null ? null : cachedTree(indexFile),
    excluded: pathsInside(folder, request.excluded),
    afterCheck: request.afterCheck,
    byPerson: request.byPerson,
  });
  const to = { mode: GITLINK, id: await commitHolding(submodule, after.tree, head) };
  return { edit: { path: folder, to }, artifacts: artifacts.map((file) => `${folder}/${file}`) };
}

export function submoduleIndexFile(indexFile: string, folder: string): string {
  return `${indexFile}-${createHash('sha256').update(folder).digest('hex').slice(0, 8)}`;
}

async function artifactsAmong(untracked: Untracked, work: readonly string[]): Promise<string[]> {
  const isWork = new Set(work);
  const files = untracked.files.filter((file) => !isWork.has(file));
  if (!files.some((file) => file.includes('/'))) return files;
  const isNew = coveredBy(await untracked.newFolders());
  const holdsWork = new Set(work.flatMap(foldersAbove));
  return collapseArtifacts(files, (folder) => isNew(folder) && !holdsWork.has(folder));
}

/** Brings the index up to date, writes its tree and keeps it for next time. */
async function record(
  dir: Dir,
  index: PrivateIndex,
  previous: TreeId | null,
  edits: readonly Edit[],
  reads: readonly string[],
): Promise<Observation> {
  const { env, facts, trackedCaches } = index;
  await editIndex(dir, { env }, edits);
  if (reads.length > 0) {
    const input = encodeRecords(reads);
    await git(dir, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { env, input });
  }
  const [tree, changes] = await Promise.all([
    gitLine(dir, ['write-tree'], { env }),
    previous === null ? [] : diffToIndex(dir, previous, env),
  ]);
  const changed = changes.map((change) => change.path);

  let convertsLineEnds = facts?.convertsLineEnds ?? false;
  if (!facts || changed.some((file) => path.posix.basename(file) === '.gitattributes')) {
    convertsLineEnds = await noteLineEnds(dir, env, null);
  } else if (convertsLineEnds && changed.length > 0) {
    await noteLineEnds(dir, env, changed);
  }
  index.save({ tree, trackedCaches, convertsLineEnds });
  return { tree, changed };
}
