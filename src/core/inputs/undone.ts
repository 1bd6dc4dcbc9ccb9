// What an undo means for a run that can still go on.
import { CLEANUP, FIX } from '../contract/contract';
import type { Event } from '../events/evolve';
import type { Report } from '../model/inputs';
import { isFinal } from '../model/lookup';
import type { Run } from '../model/run';
import { violationsOf } from '../rules/execution/guard';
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
    { type: 'changes-undone', from, to, redo: nextRedo(run), checkpoint, reopened },
    ...reopened.filter((id) => id === FIX || id === CLEANUP).map((task): Event => ({ type: 'task-skipped', task })),
  ];
}
