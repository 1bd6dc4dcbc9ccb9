// Takes a run's changes back out of the files, as far as a checkpoint.
import { UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import { nextRedo } from '../../core/inputs/undone';
import type { Checkpoint, Run } from '../../core/model/run';
import type { Place, TreeId } from '../../core/model/steps';
import type { Dir } from '../../workspace/git/git';
import { pin } from '../../workspace/git/trees';
import { backwards, carry, type Span } from '../../workspace/snapshots/history';
import { whileClaimed } from '../driver/checkout-claim';
import { send, withRun } from '../driver/requests';
import { checkoutOf, currentTree, existingPlace, isInCheckout, pathsBetween, writeFiles } from '../shipping/result';
import type { Project } from '../store/project';
import { readRun } from '../store/runs';

interface Undone {
  paths: string[];
  checkpoint: string;
  /** The checkpoint that takes this undo back. It is not made when there are no `paths`, or in a dry run. */
  redo: string;
  /** Huge files and nested repositories that the run changed. Belay has no copy of them. */
  leftAlone: string[];
}

export async function undoRun(
  project: Project,
  id: string,
  options: { to?: string; dryRun?: boolean },
): Promise<Undone> {
  await recordLeftovers(project, id);
  return withRun(project, id, async (run, record) => {
    const checkpoint = checkpointFor(run, options.to);
    const redo = nextRedo(run);
    const place = isInCheckout(run) ? 'checkout' : run.home;
    const dir = await (place === 'checkout' ? checkoutOf(project, run) : existingPlace(project, run, place));
    if (!dir)
      throw new UserError("This run's worktree has been removed and nothing of it is in your checkout to undo.");

    return whileClaimed(project.host, dir.path, async () => {
      const { from, to, leftAlone } = await wayBack(dir, run, place, checkpoint);
      const undone = { paths: await pathsBetween(dir, from, to), checkpoint: checkpoint.name, redo, leftAlone };
      await writeFiles(dir, from, to, { dryRun: true });
      if (options.dryRun || from === to) return undone;
      await pin(dir, id, redo, from);
      await pin(dir, id, redo.replace('before', 'after'), to);
      await writeFiles(dir, from, to);
      await record({ type: 'undone', checkpoint: checkpoint.name, from, to });
      return undone;
    });
  });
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
