// Steps that look at a folder.
import path from 'node:path';
import fs from 'node:fs/promises';
import { hasFullProof, placeOf } from '../../core/model/lookup';
import type { Attempt, Run } from '../../core/model/run';
import type { TypedEdit, WorkOf, Observation, Place, Results, Sighting, TreeId } from '../../core/model/steps';
import type { Author } from '../../core/rules/execution/authorship';
import { PREPARE } from '../../core/rules/execution/checks';
import { authorIn, taskIn, hiddenIn } from '../../core/rules/execution/places';
import { diffEntries } from '../../workspace/git/entries';
import { gitRecords } from '../../workspace/git/git';
import { coveredBy, ifPresent, statAt } from '../../workspace/git/paths';
import { currentBranch, ignoredPaths } from '../../workspace/git/repository';
import { withOriginals } from '../../workspace/git/trees';
import { arrivals, stashedChange } from '../../workspace/history/arrivals';
import { type Refs, tipOf } from '../../workspace/history/refs';
import { isOutput, mayBeOutput } from '../../workspace/snapshots/artifacts';
import { findHiddenWork } from '../../workspace/snapshots/hidden-work';
import { noteArtifacts } from '../../workspace/snapshots/reclaimed';
import { snapshot, snapshotAfterCheck } from '../../workspace/snapshots/snapshot';
import { cacheDir } from '../store/project';
import { allFrom, type Clues, stagesOf, withReferencesMoved } from './attribution';
import { dirOf, snapshotOptions, type StepContext } from './context';
import { type Compared, compareHoldings, droppedStashes, lossesIn } from './holdings';
import { duringStep, duringTool, duringTurn, provedOutput, sinceBranchLeft } from './owners';
import { sync } from './worktrees';

type ToolWork = WorkOf<'check' | 'prepare'>;

export async function observe(context: StepContext, place: Place): Promise<Results['observe']> {
  const { tree: previous } = placeOf(context.run, place);
  const dir = dirOf(context, place);
  // A worktree that has been deleted is made again from its last snapshot.
  if (place !== 'checkout' && previous && !(await ifPresent(fs.stat(dir.path)))) await sync(context, place, previous);
  const turn = lastTurnIn(context.run, place);
  const { typed } = placeOf(context.latest(), place);
  const options = { ...snapshotOptions(context, place), byPerson: authorIn(context.run, place).by === 'person' };
  const searching = hiddenWork(context, place, turn);
  const look = async (): Promise<Observation> => {
    // A worker may have made work of an artifact, which the snapshot then has to take in.
    const { reclaimed = [] } = context.run.artifacts.length > 0 ? await searching : {};
    const excluded = options.excluded.filter((file) => !reclaimed.includes(file));
    return context.inTurn(place, () => snapshot(dir, { ...options, excluded, previous }));
  };
  const [observation, unseen, compared] = await Promise.all([
    look(),
    searching,
    turn ? compareHoldings(context, turn) : null,
  ]);
  const sighted = await sighting(context, place, observation, {
    ...(await actorIn(context, place, observation.tree, compared)),
    typed,
  });
  const losses = turn && compared ? await lossesIn(context, turn, compared, sighted.stages ?? []) : [];
  const seen = { ...sighted, ...unseen, ...(losses.length > 0 && { losses }) };
  if (!turn || seen.changed.length > 0) return seen;
  const stats = await Promise.all((await ignoredPaths(dir)).map((file) => statAt(dir.path, file)));
  return { ...seen, ignoredChanged: stats.some((each) => each !== null && each.mtimeMs > turn.startedAt) };
}

function lastTurnIn(run: Run, place: Place): Attempt | undefined {
  const author = authorIn(run, place);
  return author.by === 'worker' ? run.attempts.findLast(({ call }) => call.task === author.task) : undefined;
}

/** Who has acted in a folder since its last snapshot, and since when. */
interface Actor extends Omit<Clues, 'arrivals'> {
  author: Author;
  /** Null when commits say nothing about whose a change is. */
  sinceMs: number | null;
  /** Stashes that have gone meanwhile, and may have been popped there. */
  popped?: Refs['stashes'];
}

async function actorIn(
  context: StepContext,
  place: Place,
  now: TreeId,
  compared: Compared | null,
): Promise<Omit<Actor, 'typed'>> {
  const { run } = context;
  const dir = dirOf(context, place);
  const author = authorIn(run, place);
  const turn = lastTurnIn(run, place);
  const { acting } = placeOf(run, place);
  if (author.by === 'person') return { author, sinceMs: null, owner: () => 'person' };
  if (place !== 'checkout') return { author, sinceMs: null, owner: () => 'run' };
  const owner = turn
    ? duringTurn(dir, run, turn)
    : acting
      ? await duringStep(dir, run, acting.work)
      : duringTool(run, []);
  // A commit that a restore brings back takes back a change of the run's, and so is booked as one.
  const sinceMs = turn?.startedAt ?? (acting?.work.kind === 'restore' ? null : (acting?.since ?? null));
  return {
    author,
    sinceMs,
    owner: await sinceBranchLeft(dir, run, now, owner),
    popped: compared ? droppedStashes(compared) : [],
  };
}

const artifactNotes = ({ dir }: StepContext, place: Place): string =>
  path.join(cacheDir(dir), `${place}.artifacts.json`);

/** Only a worker's turn can add to it. At other times, what is known is looked at again. */
async function hiddenWork(
  context: StepContext,
  place: Place,
  turn: Attempt | undefined,
): Promise<Pick<Results['observe'], 'hidden' | 'reclaimed'>> {
  const { run } = context;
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
  const name = work.kind === 'check' ? work.check : PREPARE;
  const sinceMs = context.run.steps.find(({ id }) => id === context.stepId)?.startedAt ?? 0;
  return context.inTurn(place, async () => {
    const run = context.latest();
    const { typed } = placeOf(run, place);
    const { seen, artifacts } = await takeApart(context, work, typed);
    await noteArtifacts(dir, [...run.artifacts, ...artifacts], artifactNotes(context, place));
    const proved =
      place === 'checkout' ? await provedOutput(dir, run, { name, sinceMs, tree: previous }, seen.changed) : [];
    const owner =
      place === 'checkout'
        ? duringTool(
            run,
            proved.flatMap(({ paths }) => paths),
          )
        : () => 'run' as const;
    const author = { by: 'tool', task: taskIn(run, place), name } as const;
    const after = await sighting(context, place, seen, { author, sinceMs, typed, owner }, previous);
    return { after: proved.length > 0 ? { ...after, stages: [...proved, ...(after.stages ?? [])] } : after, artifacts };
  });
}

/** New files are the tool's artifacts, unless the person saved them or a commit brought them. */
async function takeApart(
  context: StepContext,
  work: ToolWork,
  typed: readonly TypedEdit[],
): Promise<{ seen: Observation; artifacts: string[] }> {
  const { place, tree: previous } = work;
  const dir = dirOf(context, place);
  const options = { ...snapshotOptions(context, place), previous };
  const { after, artifacts: found } = await snapshotAfterCheck(dir, options);
  const hasMoved =
    found.length > 0 && place === 'checkout' && (await headOf(context)) !== placeOf(context.run, place).head;
  const theirs = [...typed.map((edit) => edit.path), ...(hasMoved ? await gitRecords(dir, ['ls-files', '-z']) : [])];
  const artifacts = found.filter((entry) => !theirs.some(coveredBy([entry])));
  const seen =
    artifacts.length === found.length
      ? after
      : await snapshot(dir, { ...options, excluded: [...options.excluded, ...artifacts] });
  const older = await olderArtifacts(
    context,
    work,
    seen.changed.filter((file) => !typed.some((edit) => edit.path === file)),
  );
  if (older.length === 0) return { seen, artifacts };

  // They go back to what they were at the start, so that they are no part of the run's changes.
  const tree = await withOriginals(dir, seen.tree, allFrom(context.run.checkpoints[0]?.tree ?? previous, older));
  const changed = (await diffEntries(dir, previous, tree)).map((change) => change.path);
  return { seen: { tree, changed }, artifacts: [...artifacts, ...older] };
}

/**
 * A check's output may be there before Belay first runs that check: the person or the worker ran it. Such a file is
 * untracked, and is known by its name, or else by being rewritten on every run.
 */
async function olderArtifacts(context: StepContext, work: ToolWork, changed: string[]): Promise<string[]> {
  const run = context.latest();
  const isWorkers = (file: string): boolean => run.tasks.some(({ touched }) => Object.hasOwn(touched, file));
  const isRepeat = (file: string): boolean =>
    work.kind === 'check' &&
    (placeOf(run, work.place).rewriters.includes(work.check) ||
      run.unclear.some((each) => each.path === file && each.during?.tool === work.check && each.during.isFirstRun));
  const suspects = changed.filter((file) => (isRepeat(file) ? mayBeOutput(file) : isOutput(file) && !isWorkers(file)));
  if (suspects.length === 0) return [];
  const tracked = new Set(await gitRecords(dirOf(context, 'checkout'), ['ls-files', '-z']));
  return suspects.filter((file) => !tracked.has(file));
}

async function headOf(context: StepContext): Promise<string | null> {
  const checkout = dirOf(context, 'checkout');
  return tipOf(checkout, context.project.commonDir, await currentBranch(checkout));
}

async function sighting(
  context: StepContext,
  place: Place,
  observation: Observation,
  { author, sinceMs, popped = [], ...clues }: Actor,
  previous = placeOf(context.run, place).tree,
): Promise<Sighting> {
  const dir = dirOf(context, place);
  const [branch, head] = place === 'checkout' ? await Promise.all([currentBranch(dir), headOf(context)]) : [null, null];
  const { branch: before, head: known } = placeOf(context.run, place);
  const related = branch !== before && head === known;
  const seen = { ...observation, branch, head, typed: clues.typed.length, ...(related && { related }) };
  const typed = author.by === 'person' ? [] : clues.typed;
  if (previous === null || observation.changed.length + typed.length === 0) return seen;

  const commits = sinceMs !== null && known && head && known !== head ? await arrivals(dir, known, head, sinceMs) : [];
  const stashes = await Promise.all(popped.map(({ id }) => stashedChange(dir, id)));
  const brought = [
    ...commits.map((span) => ({ ...span, by: 'person' as const })),
    ...stashes.map((span) => ({ ...span, by: 'unclear' as const })),
  ];
  const stages = await stagesOf(dir, previous, observation, { ...clues, typed, arrivals: brought });
  return { ...seen, stages: await withReferencesMoved(dir, context.latest(), place, author, stages) };
}
