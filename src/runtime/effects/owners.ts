// Whose a change in the checkout is, where neither git nor the editor has said.
import path from 'node:path';
import { placeOf } from '../../core/model/lookup';
import type { Attempt, Run } from '../../core/model/run';
import type { Stage, TreeId, Work } from '../../core/model/steps';
import { diffEntries } from '../../workspace/git/entries';
import type { Dir } from '../../workspace/git/git';
import { foldersAbove, statAt } from '../../workspace/git/paths';
import { withOriginals } from '../../workspace/git/trees';
import { manifestsLockedBy } from '../../workspace/toolchain/dependencies';
import type { Clues } from './attribution';

/** A call's usage is journalled every ten seconds, and its processes get a few more to end. */
const LAST_BREATH_MS = 15_000;

type Owner = Clues['owner'];

const differing = async (dir: Dir, from: TreeId, to: TreeId): Promise<Set<string>> =>
  new Set((await diffEntries(dir, from, to)).map((change) => change.path));

/** When the file was last written, or for one that is gone, the nearest folder above it. */
async function writtenAt(dir: Dir, file: string): Promise<number> {
  for (const candidate of [file, ...foldersAbove(file).reverse(), '.']) {
    const stats = await statAt(dir.path, candidate);
    if (stats) return Math.max(stats.mtimeMs, stats.ctimeMs);
  }
  return Infinity;
}

/** The turn's, unless the turn was long over when it was written. */
export function duringTurn(dir: Dir, run: Run, { result, aliveAt }: Attempt): Owner {
  const { saved } = placeOf(run, 'checkout');
  const over = aliveAt + LAST_BREATH_MS;
  const wasUnwatched = result === 'interrupted' || Date.now() > over;
  return async (file) =>
    saved.includes(file) || (wasUnwatched && (await writtenAt(dir, file)) > over) ? 'unclear' : 'run';
}

/** A check or a build rewrites the run's own files, and those that have proved to be its output. */
export function duringTool(run: Run, proved: readonly string[]): Owner {
  const own = new Set([...run.changedPaths, ...proved]);
  return (file) => (own.has(file) ? 'run' : 'unclear');
}

/** Belay knows what it set out to write, and that an install writes manifests and their lockfiles. */
export async function duringStep(dir: Dir, run: Run, work: Work): Promise<Owner> {
  if (work.kind === 'install') {
    const isInstalled = (file: string): boolean =>
      work.install.manifests.includes(file) ||
      manifestsLockedBy(file).length > 0 ||
      file.split(path.posix.sep).includes('vendor');
    return (file, span) => (isInstalled(file) ? 'run' : duringTool(run, [])(file, span));
  }
  if (work.kind === 'restore' && work.losses) return duringTool(run, []);
  const meant =
    work.kind === 'apply'
      ? await differing(dir, work.from, work.to)
      : new Set(work.kind === 'restore' ? Object.keys(work.originals) : []);
  return (file) => (meant.has(file) ? 'run' : 'person');
}

/** The run stood still from when it first saw the checkout on another branch, so what came later is not its own. */
export async function sinceBranchLeft(dir: Dir, run: Run, now: TreeId, before: Owner): Promise<Owner> {
  const { strayed, tree: previous } = placeOf(run, 'checkout');
  if (!strayed || previous === null) return before;
  const [earlier, later] = await Promise.all([
    differing(dir, previous, strayed.tree),
    differing(dir, strayed.tree, now),
  ]);
  return (file) => (!earlier.has(file) ? 'person' : later.has(file) ? 'unclear' : 'run');
}

/**
 * Files that changed in a tool's last run prove to be its output when it writes them again: with the same content,
 * which no person does, or else in every run so far. Their first change then becomes the run's too.
 */
export async function provedOutput(
  dir: Dir,
  run: Run,
  tool: { name: string; sinceMs: number; tree: TreeId },
  changed: readonly string[],
): Promise<Stage[]> {
  const proved = [];
  for (const each of run.unclear.filter(({ during }) => during?.tool === tool.name)) {
    const isAgain = changed.includes(each.path)
      ? each.during?.isFirstRun
      : ((await statAt(dir.path, each.path))?.mtimeMs ?? 0) >= tool.sinceMs;
    if (isAgain) proved.push(each);
  }
  if (proved.length === 0) return [];
  const from = await withOriginals(dir, tool.tree, Object.fromEntries(proved.map((each) => [each.path, each.from])));
  return [{ by: 'run', from, to: tool.tree, paths: proved.map((each) => each.path) }];
}
