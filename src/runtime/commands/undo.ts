// Takes a run's changes back out of the files, as far as a checkpoint.
import { UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import { nextRedo } from '../../core/inputs/undone';
import type { Checkpoint, Run } from '../../core/model/run';
import type { Place, TreeId } from '../../core/model/steps';
import { isUndone } from '../../core/views/status';
import { diffEntries, editTree } from '../../workspace/git/entries';
import type { Dir } from '../../workspace/git/git';
import { pin } from '../../workspace/git/pins';
import { backwards, carry, type Span } from '../../workspace/snapshots/history';
import { whileClaimed } from '../driver/checkout-claim';
import { type Recorder, send, withRun } from '../driver/requests';
import { linksAfter } from '../shipping/chain';
import {
  checkoutOf,
  currentTree,
  existingPlace,
  isInCheckout,
  mindingTheDisk,
  pathsBetween,
  writeFiles,
} from '../shipping/result';
import type { Project } from '../store/project';
import { readRun } from '../store/runs';

interface Undone {
  paths: string[];
  checkpoint: string;
  /** The checkpoint that takes this undo back. It is not made when there are no `paths`, or in a dry run. */
  redo: string;
  /** Huge files, secrets and nested repositories that the run changed. Belay has no copy of them. */
  leftAlone: string[];
}

interface UndoOptions {
  to?: string;
  dryRun?: boolean;
}

export function undoRun(project: Project, id: string, options: UndoOptions): Promise<Undone> {
  const job = async (run: Run, record: Recorder): Promise<Undone> => {
    const { unfinished } = run;
    // A ship that was killed may have written some of the result into the checkout, which is then the place to undo.
    if (unfinished?.kind === 'ship' && ['apply', 'commit'].includes(unfinished.how) && !isInCheckout(run)) {
      const applied = { type: 'shipped', how: 'apply', where: run.setup.site.root } as const;
      return undo(
        project,
        options.dryRun ? { ...run, shipped: [{ ...applied, at: 0 }] } : await record(applied),
        record,
        options,
      );
    }
    if (unfinished?.kind !== 'undo') return undo(project, run, record, options);
    const finished = await finish(project, run, unfinished, options.dryRun ?? false);
    if (options.dryRun) return finished;
    const { checkpoint, from, to } = unfinished;
    const now = await record({ type: 'undone', checkpoint, from, to });
    return (options.to ?? checkpoint) === checkpoint ? finished : undo(project, now, record, options);
  };
  return mindingTheDisk('undo', async () => {
    await recordLeftovers(project, id);
    return withRun(project, id, job);
  });
}

async function undo(project: Project, run: Run, record: Recorder, options: UndoOptions): Promise<Undone> {
  const checkpoint = checkpointFor(run, options.to);
  const standing = (await linksAfter(project, run)).findLast((link) => link.changes.length > 0 && !isUndone(link));
  if (standing) throw new UserError(`Run ${standing.setup.id} is built on this one. Undo that first.`);
  const { place, dir } = await folderOf(project, run);
  const redo = nextRedo(run);
  return whileClaimed(project.host, dir.path, async () => {
    const { from, to, leftAlone } = await wayBack(dir, run, place, checkpoint);
    const undone = { paths: await pathsBetween(dir, from, to), checkpoint: checkpoint.name, redo, leftAlone };
    await writeFiles(dir, from, to, { dryRun: true });
    if (options.dryRun || from === to) return undone;
    await pin(dir, run.setup.id, redo, from);
    await record({ type: 'intended', intent: { kind: 'undo', checkpoint: checkpoint.name, from, to } });
    await writeFiles(dir, from, to).catch(async (error: unknown) => {
      if (error instanceof UserError) await record({ type: 'intended', intent: null });
      throw error;
    });
    await record({ type: 'undone', checkpoint: checkpoint.name, from, to });
    return undone;
  });
}

/** Writes what a killed undo had not, around whatever the person has edited since. */
async function finish(
  project: Project,
  run: Run,
  intent: Span & { checkpoint: string },
  dryRun: boolean,
): Promise<Undone> {
  const { dir } = await folderOf(project, run);
  return whileClaimed(project.host, dir.path, async () => {
    const now = await currentTree(dir, run, intent.from);
    const { tree, conflicts } = await carry(dir, [intent], now);
    // Git removes a file before it writes it again. Any other that conflicts has been edited by the person, and stays.
    const torn = (await diffEntries(dir, now, intent.to)).filter(({ path, from }) => conflicts.includes(path) && !from);
    await writeFiles(dir, now, await editTree(dir, tree, torn), { dryRun });
    const paths = await pathsBetween(dir, intent.from, intent.to);
    return { paths, checkpoint: intent.checkpoint, redo: nextRedo(run), leftAlone: [] };
  });
}

async function folderOf(project: Project, run: Run): Promise<{ place: Place; dir: Dir }> {
  const place = isInCheckout(run) ? 'checkout' : run.home;
  const dir = await (place === 'checkout' ? checkoutOf(project, run) : existingPlace(project, run, place));
  if (!dir) throw new UserError("This run's worktree has been removed and nothing of it is in your checkout to undo.");
  return { place, dir };
}

/** From the files as they are, to the files without what the run has done since the checkpoint. */
async function wayBack(
  dir: Dir,
  run: Run,
  place: Place,
  checkpoint: Checkpoint,
): Promise<Span & { leftAlone: string[] }> {
  const from = await currentTree(dir, run, lastTree(run, place));
  const changes = run.changes.slice(checkpoint.changes);
  const { tree: to, conflicts, leftAlone } = await carry(dir, backwards(changes), from);
  if (conflicts.length === 0) return { from, to, leftAlone };
  throw new UserError(
    `Nothing was undone, because later edits to ${listOf(conflicts, 20)} overlap the run's. ` +
      'Take those edits out and undo again, or revert the files by hand.',
  );
}

/** Without a name it is the start, or straight after an undo, the point just before that undo. */
function checkpointFor(run: Run, name: string | undefined): Checkpoint {
  const checkpoint =
    name === undefined && run.changes.at(-1)?.undo
      ? run.checkpoints.findLast((each) => each.changes === run.changes.length - 1)
      : run.checkpoints.find((each) => each.name === (name ?? 'start'));
  if (checkpoint) return checkpoint;
  if (run.checkpoints.length === 0) throw new UserError('This run has not started work, so there is nothing to undo.');
  const names = run.checkpoints.map((each) => each.name);
  throw new UserError(`This run has no checkpoint named "${name ?? 'start'}". Choose from ${listOf(names, 30)}.`);
}

/** The snapshot to follow on from, so that a file which an ignore rule has since covered is still seen. */
function lastTree(run: Run, place: Place): TreeId | null {
  const last = run.changes.at(-1);
  return last && (last.undo || place !== run.home) ? last.to : (run.places[place]?.tree ?? null);
}

/** A crash in mid-turn leaves edits that no snapshot has recorded. Pausing the run records them as its own. */
async function recordLeftovers(project: Project, id: string): Promise<void> {
  const { run, driven } = await readRun(project, id);
  const stale = run.places[run.home]?.stale ?? 'person';
  if (!driven && !run.end && stale !== 'person') await send(project, id, { type: 'pause' });
}
