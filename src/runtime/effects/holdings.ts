// What the person holds in the repository is noted before each turn, and compared after it.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { placeOf, treeOf } from '../../core/model/lookup';
import type { Attempt, Run } from '../../core/model/run';
import type { Loss, Results, Stage, TreeId } from '../../core/model/steps';
import { diffEntries } from '../../workspace/git/entries';
import type { Dir } from '../../workspace/git/git';
import { ifPresentSync } from '../../workspace/git/paths';
import { treeOfCommit } from '../../workspace/git/repository';
import { pin } from '../../workspace/git/pins';
import { holds, stashedChange } from '../../workspace/history/arrivals';
import { lostCommit, lostFiles } from '../../workspace/history/losses';
import { recover } from '../../workspace/history/recovery';
import { type Refs, refsOf, tipOf } from '../../workspace/history/refs';
import { backwards, carry } from '../../workspace/snapshots/history';
import { snapshot } from '../../workspace/snapshots/snapshot';
import { cacheDir } from '../store/project';
import { dirOf, excludedPaths, type StepContext } from './context';

const holdingsSchema = z.object({
  stepId: z.string(),
  branch: z.string().nullable(),
  head: z.string().nullable(),
  stashes: z.array(z.object({ id: z.string(), title: z.string() })),
  /** The checkout's files, for a turn that works elsewhere. */
  tree: z.string().nullable(),
});
type Holdings = z.infer<typeof holdingsSchema>;

/** A turn and the look after it, with what is known of the person's holdings at both. */
export interface Compared {
  before: Holdings;
  now: Refs;
}

const fileFor = ({ dir }: StepContext, place: string): string => path.join(dir, 'holdings', `${place}.json`);

function checkoutTree(
  context: StepContext,
  place: string,
  previous: TreeId | null,
): Promise<{ tree: TreeId; changed: string[] }> {
  const indexFile = path.join(cacheDir(context.dir), `beside-${place}.index`);
  return snapshot(dirOf(context, 'checkout'), {
    indexFile,
    previous,
    excluded: excludedPaths(context.run),
    byPerson: true,
  });
}

export async function noteHoldings(context: StepContext, place: Attempt['call']['place']): Promise<void> {
  const { run, stepId, project } = context;
  // The run's own results reach its home between turns, so only a checkout that it leaves alone can be compared.
  const isBeside = run.home !== 'checkout';
  const [refs, files] = await Promise.all([
    refsOf(dirOf(context, 'checkout'), project.commonDir),
    isBeside ? checkoutTree(context, place, placeOf(run, 'checkout').tree) : null,
  ]);
  const holdings: Holdings = { ...refs, stepId, tree: files?.tree ?? null };
  if (files && files.changed.length > 0)
    await pin(dirOf(context, 'checkout'), run.setup.id, `beside-${place}`, files.tree);
  const file = fileFor(context, place);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(`${file}.new`, JSON.stringify(holdings));
  fs.renameSync(`${file}.new`, file);
}

/** Null if the turn never began. */
export async function compareHoldings(context: StepContext, { stepId, call }: Attempt): Promise<Compared | null> {
  const text = ifPresentSync(() => fs.readFileSync(fileFor(context, call.place), 'utf8'));
  const before = text === null ? null : holdingsSchema.parse(JSON.parse(text));
  return before?.stepId === stepId
    ? { before, now: await refsOf(dirOf(context, 'checkout'), context.project.commonDir) }
    : null;
}

export function droppedStashes({ before, now }: Compared): Refs['stashes'] {
  return before.stashes.filter(({ id }) => !now.stashes.some((stash) => stash.id === id));
}

/** `stages` are those of the turn's own folder. */
export async function lossesIn(
  context: StepContext,
  turn: Attempt,
  compared: Compared,
  stages: readonly Stage[],
): Promise<Loss[]> {
  const { run, project } = context;
  const { before, now } = compared;
  const checkout = dirOf(context, 'checkout');
  const tip =
    before.branch === now.branch || before.branch === null
      ? now.head
      : await tipOf(checkout, project.commonDir, before.branch);
  // A branch that was renamed, or deleted once it was merged, leaves its commits on the current one.
  const commits =
    before.head === null || tip === before.head || (before.branch === null && now.branch !== null)
      ? []
      : await lostCommit(checkout, before.branch, before.head, tip ?? now.head);
  const beside = before.tree === null ? null : await checkoutTree(context, turn.call.place, before.tree);
  const stashes: Loss[] = [];
  for (const stash of droppedStashes(compared)) {
    const isPopped =
      turn.call.place !== 'checkout' &&
      (await holds(
        checkout,
        beside?.tree ?? (await checkoutTree(context, turn.call.place, null)).tree,
        await stashedChange(checkout, stash.id),
      ));
    if (!isPopped) stashes.push({ kind: 'stash', ...stash });
  }
  const files =
    turn.call.place === 'checkout'
      ? await wipedInPlace(checkout, run, before, stages)
      : await wipedBeside(checkout, compared, beside);
  const isNew = (loss: Loss): boolean => !run.losses.some(({ id }) => id === loss.id);
  const losses = [...commits.map((loss) => ({ ...loss, left: tip })), ...stashes, ...files].filter(isNew);
  for (const id of new Set(losses.map((loss) => loss.id)))
    await pin(checkout, run.setup.id, `lost-${id.slice(0, 12)}`, id);
  return losses;
}

/** By commit and tree, which never change: the paths that were not committed. */
const uncommitted = new Map<string, Promise<string[]>>();

async function wipedInPlace(dir: Dir, run: Run, { head }: Holdings, stages: readonly Stage[]): Promise<Loss[]> {
  const start = run.checkpoints[0]?.tree;
  const last = stages.at(-1);
  if (start === undefined || !last) return [];
  const key = `${head ?? ''} ${start}`;
  const listing =
    uncommitted.get(key) ??
    (async () =>
      (await diffEntries(dir, head ?? (await treeOfCommit(dir, null)), start)).map((change) => change.path))();
  uncommitted.set(key, listing);
  const others = stages.flatMap(({ by, paths }) => (by === 'run' ? [] : paths));
  const theirs = new Set([
    ...(await listing),
    ...run.personalPaths,
    ...run.unclear.map((each) => each.path),
    ...others,
  ]);
  const suspects = [...new Set(stages.flatMap(({ by, paths }) => (by === 'run' ? paths : [])))].filter((file) =>
    theirs.has(file),
  );
  if (suspects.length === 0) return [];
  const own = [...run.changes, ...stages.filter(({ by }) => by === 'run')];
  const without = await carry(dir, backwards(own), last.to);
  return lostFiles(
    dir,
    { head: await treeOfCommit(dir, head), theirs: without.tree, now: last.to },
    suspects.filter((file) => !without.conflicts.includes(file)),
  );
}

/** Beside a worktree the person goes on working, so what they have stashed or left on another branch is not lost. */
async function wipedBeside(
  dir: Dir,
  { before, now }: Compared,
  seen: { tree: TreeId; changed: string[] } | null,
): Promise<Loss[]> {
  const hasStashed = now.stashes.some(({ id }) => !before.stashes.some((stash) => stash.id === id));
  if (!seen || before.tree === null || seen.changed.length === 0 || hasStashed || before.branch !== now.branch)
    return [];
  return lostFiles(
    dir,
    { head: await treeOfCommit(dir, before.head), theirs: before.tree, now: seen.tree },
    seen.changed,
  );
}

export async function recoverLosses(context: StepContext, losses: Loss[]): Promise<Results['restore']> {
  return {
    notes: await recover(
      dirOf(context, 'checkout'),
      context.project.commonDir,
      losses,
      treeOf(context.run, 'checkout'),
    ),
  };
}
