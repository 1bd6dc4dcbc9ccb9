// What an undo means for a run that can still go on.
import { required } from '../base/errors';
import { CLEANUP, FIX } from '../contract/contract';
import type { Event } from '../events/evolve';
import type { Report } from '../model/inputs';
import { placeOf, isFinal } from '../model/lookup';
import type { Run } from '../model/run';
import { violationsOf } from '../rules/execution/guard';
import type { TreeId } from '../model/steps';
import { resolvedByEngine } from '../rules/review/ledger';

/** The name of the checkpoint that will take the next undo back. */
export function nextRedo(run: Run): string {
  return `before-undo-${run.changes.filter(({ undo }) => undo).length + 1}`;
}

/** Tasks whose work, or whose ground, was taken back begin again. The engine's own come back when they are needed. */
export function undone(run: Run, { checkpoint, from, to }: Extract<Report, { type: 'undone' }>): Event[] {
  const later = run.checkpoints.slice(run.checkpoints.findIndex(({ name }) => name === checkpoint) + 1);
  const lost = new Set(later.map(({ task }) => task));
  const affected = (isFinal(run) ? [] : run.tasks).filter(({ spec, status, place }) => {
    if (status === 'done') return lost.has(spec.id);
    return status !== 'skipped' && (place === run.home || spec.depends_on.some((id) => lost.has(id)));
  });
  const reopened = affected.map(({ spec }) => spec.id);
  const moot = run.decisions.filter(({ task, kind }) =>
    task === null ? kind === 'attestation' : reopened.includes(task),
  );
  return [
    ...moot.map(({ id }): Event => ({ type: 'decision-withdrawn', decision: id })),
    ...affected
      .flatMap((task) => violationsOf(run, task))
      .map(({ id }) => resolvedByEngine(id, 'The change was undone.')),
    ...(isFinal(run) ? [] : [takenIn(run, to)]),
    { type: 'changes-undone', from, to, redo: nextRedo(run), checkpoint, reopened },
    ...(isFinal(run) || run.closing.delivery === null ? [] : followCheckout(run, checkpoint)),
    ...reopened.filter((id) => id === FIX || id === CLEANUP).map((task): Event => ({ type: 'task-skipped', task })),
    ...(isFinal(run) ? [] : stillToJudge(run, checkpoint)),
  ];
}

/** The undo was made in the checkout, to which the result was on its way, and the worktree has to go back too. */
function followCheckout(run: Run, checkpoint: string): Event[] {
  const { tree } = required(
    run.checkpoints.find(({ name }) => name === checkpoint),
    `checkpoint ${checkpoint}`,
  );
  return [
    {
      type: 'delivery-moved',
      delivery: tree === run.checkpoints[0]?.tree ? null : { stage: 'applied', tree, why: '' },
    },
    { type: 'place-opened', place: run.home, tree },
    takenIn(run, tree),
  ];
}

/** Seen as an edit of the person's, it would make a reference of whatever it brings back. */
function takenIn(run: Run, tree: TreeId): Event {
  const { branch, head, typed } = placeOf(run, run.home);
  return { type: 'snapshot-taken', place: run.home, tree, branch, head, typed: typed.length, edited: true };
}

/** A checkpoint may hold a held task's work, and the point before an undo holds that of a task under way. */
function stillToJudge(run: Run, checkpoint: string): Event[] {
  const { unjudged = {} } = run.checkpoints.find(({ name }) => name === checkpoint) ?? {};
  return Object.entries(unjudged).map(([task, originals]) => ({
    type: 'task-touched',
    task,
    originals,
    generated: [],
    byWorker: true,
  }));
}
