// What can be done with a run now. Menus, buttons, advice and refusals all go by this one table.
import { isOpen } from '../model/finding';
import { isFinal, UNDO_CUT_SHORT, whyNoMore } from '../model/lookup';
import type { Run } from '../model/run';
import type { TaskState } from '../model/work-state';
import { runState, type RunView } from './state';
import { isInCheckout, isUndone } from './status';

const isLive = ({ run }: RunView): boolean => run.end === null;
/** A verification has no worker to go on with. */
const mayGoOn = ({ run }: RunView): boolean => run.end === null || !(isFinal(run) || run.policy.verdictOnly);

const APPLIES = {
  decide: (view) => isLive(view) && view.run.decisions.length > 0,
  pause: (view) => ['running', 'waiting'].includes(runState(view)),
  resume: (view) => mayGoOn(view) && (!view.driven || !isLive(view) || view.run.paused !== null),
  cancel: isLive,
  steer: isLive,
  rope: isLive,
  amend: (view) => mayGoOn(view) && view.run.contract !== null,
  raise: mayGoOn,
  retry: ({ run }) => run.steps.some((step) => step.work.kind === 'wait'),
  reject: (view) => mayGoOn(view) && view.run.findings.some(isOpen),
  diff: ({ run }) => run.changes.length > 0 || run.setup.site.reviewBase !== null,
  plan: ({ run }) => (run.planning?.drafts.length ?? 0) > 0,
  launch: ({ run }) => run.end?.outcome === 'planned',
  ship: ({ run }) => whyNotShip(run) === null,
  apply: ({ run }) => whyNotShip(run) === null && !isInCheckout(run),
  undo: ({ run, driven }) => !driven && run.changes.length > 0,
  more: ({ run }) => run.next === null && whyNoMore(run) === null,
  comment: ({ run }) => run.next === null && run.baseline !== null && !run.policy.verdictOnly,
  tick: ({ run }) => run.end !== null && tasksToTick(run).length > 0,
  delete: ({ driven }) => !driven,
} satisfies Record<string, (view: RunView) => boolean>;

export type Action = keyof typeof APPLIES;
export const ACTIONS = Object.keys(APPLIES) as Action[];

/** All that can be done with a run whose journal is damaged. */
const READ_ONLY: Action[] = ['diff', 'plan', 'delete'];

export function actionsOf(view: RunView): Action[] {
  return (view.damage === null ? ACTIONS : READ_ONLY).filter((action) => APPLIES[action](view));
}

/** Null when there is a result to hand over. */
export function whyNotShip(run: Run): string | null {
  if (run.unfinished?.kind === 'undo') return UNDO_CUT_SHORT;
  if (isUndone(run))
    return 'This run was undone, so its result is not the one that was verified. Take the undo back first.';
  if (run.end?.outcome !== 'succeeded') {
    const state = run.end ? `ended as ${run.end.outcome}` : 'has not finished';
    return `Only a run that succeeded can be shipped, and this one ${state}. See its report for what remains.`;
  }
  const hasWork = run.changes.length > 0 || (run.setup.carried?.paths.length ?? 0) > 0;
  return hasWork ? null : 'This run changed no files, so there is nothing to ship.';
}

/** The task list's own tasks whose work stands: done, not undone since, and with no finding open against it. */
export function tasksToTick(run: Run): string[] {
  if (!run.setup.isTaskList) return [];
  const listed = new Set(run.contract?.tasks.map(({ id }) => id));
  const held = isUndone(run)
    ? run.checkpoints.filter(({ changes }) => changes <= (run.undoneTo ?? 0))
    : run.checkpoints;
  const standing = new Set(held.map(({ task }) => task));
  const faulted = run.findings.filter(isOpen).map(({ file }) => file);
  const touchedBy = ({ touched }: TaskState, file: string | null): boolean =>
    file !== null && Object.hasOwn(touched, file);
  // A finding that no task's files explain is against the result as a whole.
  if (faulted.some((file) => !run.tasks.some((task) => touchedBy(task, file)))) return [];
  return run.tasks
    .filter(
      ({ spec, status }) => status === 'done' && listed.has(spec.id) && (spec.investigate || standing.has(spec.id)),
    )
    .filter((task) => !faulted.some((file) => touchedBy(task, file)))
    .map(({ spec }) => spec.id);
}
