// Steps that look at a folder.
import path from 'node:path';
import fs from 'node:fs/promises';
import { hasFullProof, placeOf } from '../../core/model/lookup';
import type { WorkOf, Observation, Originals, Place, Results, Sighting, TreeId } from '../../core/model/steps';
import { hiddenIn, referencesIn } from '../../core/rules/execution/places';
import { gitRecords } from '../../workspace/git/git';
import { mergeTrees } from '../../workspace/git/merge';
import { ifPresent, statAt } from '../../workspace/git/paths';
import { currentBranch, ignoredPaths } from '../../workspace/git/repository';
import { changedFiles, withOriginals } from '../../workspace/git/trees';
import { isOutput, mayBeOutput } from '../../workspace/snapshots/artifacts';
import { findHiddenWork } from '../../workspace/snapshots/hidden-work';
import { noteArtifacts } from '../../workspace/snapshots/reclaimed';
import { snapshot, snapshotAfterCheck } from '../../workspace/snapshots/snapshot';
import { cacheDir } from '../store/project';
import { dirOf, snapshotOptions, type StepContext } from './context';
import { sync } from './worktrees';

type ToolWork = WorkOf<'check' | 'prepare'>;

const allFrom = (tree: TreeId, files: string[]): Originals => Object.fromEntries(files.map((file) => [file, tree]));

export async function observe(context: StepContext, place: Place): Promise<Results['observe']> {
  const { tree: previous, stale } = placeOf(context.run, place);
  const dir = dirOf(context, place);
  // A worktree that has been deleted is made again from its last snapshot.
  if (place !== 'checkout' && previous && !(await ifPresent(fs.stat(dir.path)))) await sync(context, place, previous);
  const unseen = await hiddenWork(context, place);
  const options = snapshotOptions(context, place);
  const excluded = options.excluded.filter((file) => !unseen.reclaimed?.includes(file));
  const observation = await context.inTurn(place, () => snapshot(dir, { ...options, excluded, previous }));
  const seen = { ...(await sighting(context, place, previous, observation)), ...unseen };
  const idleTask = seen.changed.length === 0 && typeof stale === 'object' ? stale?.task : undefined;
  const turn = idleTask === undefined ? undefined : context.run.attempts.findLast(({ call }) => call.task === idleTask);
  if (!turn) return seen;
  const stats = await Promise.all((await ignoredPaths(dir)).map((file) => statAt(dir.path, file)));
  return { ...seen, ignoredChanged: stats.some((each) => each !== null && each.mtimeMs > turn.startedAt) };
}

const artifactNotes = ({ dir }: StepContext, place: Place): string =>
  path.join(cacheDir(dir), `${place}.artifacts.json`);

/** Only a worker's turn can add to it. At other times, what is known is looked at again. */
async function hiddenWork(
  context: StepContext,
  place: Place,
): Promise<Pick<Results['observe'], 'hidden' | 'reclaimed'>> {
  const { run } = context;
  const { stale } = placeOf(run, place);
  const turn =
    typeof stale === 'object'
      ? run.attempts.findLast(({ call }) => call.task !== null && call.task === stale?.task)
      : undefined;
  const sinceMs = turn?.call.role === 'worker' ? turn.startedAt : null;
  const known = hiddenIn(run, place);
  if (!hasFullProof(run) || (sinceMs === null && known.length === 0)) return {};
  const search = {
    sinceMs,
    known,
    artifacts: run.artifacts,
    stateFile: artifactNotes(context, place),
    base: run.checkpoints[0]?.tree,
  };
  return findHiddenWork(dirOf(context, place), search);
}

export function observeAfterTool(context: StepContext, work: ToolWork): Promise<Omit<Results['check'], 'outcome'>> {
  const { place, tree: previous } = work;
  const dir = dirOf(context, place);
  return context.inTurn(place, async () => {
    const options = snapshotOptions(context, place);
    const { after, artifacts } = await snapshotAfterCheck(dir, { ...options, previous });
    const older = await olderArtifacts(context, work, after.changed);
    await noteArtifacts(dir, [...context.latest().artifacts, ...artifacts, ...older], artifactNotes(context, place));
    if (older.length === 0) return { after: await sighting(context, place, previous, after), artifacts };

    // They go back to what they were at the start, so that they are no part of the run's changes.
    const tree = await withOriginals(dir, after.tree, allFrom(context.run.checkpoints[0]?.tree ?? previous, older));
    const changed = (await changedFiles(dir, previous, tree)).flatMap((file) => [file.oldPath ?? [], file.path].flat());
    return { after: await sighting(context, place, previous, { tree, changed }), artifacts: [...artifacts, ...older] };
  });
}

/**
 * A check's output may be there before Belay first runs that check: the person or the worker ran it. Such a file is
 * untracked, and is known by its name, or else by being rewritten on every run.
 */
async function olderArtifacts(context: StepContext, work: ToolWork, changed: string[]): Promise<string[]> {
  const run = context.latest();
  const isWorkers = (file: string): boolean => run.tasks.some(({ touched }) => Object.hasOwn(touched, file));
  const isRepeat = work.kind === 'check' && placeOf(run, work.place).rewriters.includes(work.check);
  const suspects = changed.filter((file) => (isRepeat ? mayBeOutput(file) : isOutput(file) && !isWorkers(file)));
  if (suspects.length === 0) return [];
  const tracked = new Set(await gitRecords(dirOf(context, 'checkout'), ['ls-files', '-z']));
  return suspects.filter((file) => !tracked.has(file));
}

async function sighting(
  context: StepContext,
  place: Place,
  previous: TreeId | null,
  { tree, changed }: Observation,
): Promise<Sighting> {
  const dir = dirOf(context, place);
  const saved = placeOf(context.latest(), place).saved.filter((file) => changed.includes(file));
  const personal = previous && saved.length > 0 ? await withOriginals(dir, previous, allFrom(tree, saved)) : null;
  const seen = { tree, changed, personal, branch: place === 'checkout' ? await currentBranch(dir) : null };

  const [theirs, edited] = placeOf(context.run, place).stale === 'person' ? [tree, changed] : [personal, saved];
  const references = referencesIn(context.latest(), place).flatMap((each) =>
    edited.flatMap((file) => each[file] ?? []),
  );
  if (!previous || !theirs || references.length === 0) return seen;
  const rebased: Sighting['rebased'] = {};
  for (const reference of new Set(references)) rebased[reference] = await mergeTrees(dir, previous, reference, theirs);
  return { ...seen, rebased };
}
