import { isOpen } from '../../core/model/finding';
import { isUndone, runState, type RunView } from '../../core/views/status';
import type { Project } from '../../runtime/store/project';

/** A run as it was last read, with the project that holds it. */
export interface OpenRun extends RunView {
  project: Project;
}

/** Names a run, or a part of one, to a command. It is plain data, since VS Code may copy a command's arguments. */
export interface Ref {
  root: string;
  runId: string;
  decision?: string;
  finding?: string;
  task?: string;
  round?: number;
  checkpoint?: string;
  log?: { kind: 'transcript' | 'check'; stepId: string };
}

/** What a row, a lens or a button passes to a command. */
export interface Target {
  ref: Ref;
}

export function targetOf({ project, run }: OpenRun, part: Omit<Ref, 'root' | 'runId'> = {}): Target {
  return { ref: { root: project.root, runId: run.setup.id, ...part } };
}

const isLive = ({ run }: RunView): boolean => run.end === null;
const isStopped = ({ run }: RunView): boolean => run.end?.outcome === 'blocked' || run.end?.outcome === 'exhausted';
const hasWork = ({ run }: RunView): boolean => run.changes.length > 0;

/** When each action applies. Menus show a command, and the palette finds a run for it, by this one table. */
const APPLIES = {
  decide: (view) => isLive(view) && view.run.decisions.length > 0,
  pause: (view) => runState(view) === 'running',
  resume: (view) => isStopped(view) || runState(view) === 'paused' || runState(view) === 'interrupted',
  cancel: isLive,
  steer: isLive,
  amend: (view) => (isLive(view) || isStopped(view)) && view.run.contract !== null,
  raise: (view) => isLive(view) || isStopped(view),
  retry: ({ run }) => run.steps.some((step) => step.work.kind === 'wait'),
  reject: (view) => (isLive(view) || isStopped(view)) && view.run.findings.some(isOpen),
  diff: (view) => hasWork(view) || view.run.setup.site.reviewBase !== null,
  plan: ({ run }) => (run.planning?.drafts.length ?? 0) > 0,
  launch: ({ run }) => run.end?.outcome === 'planned',
  ship: (view) => view.run.end?.outcome === 'succeeded' && hasWork(view) && !isUndone(view.run),
  undo: (view) => !view.driven && hasWork(view),
  tick: (view) => !isLive(view) && view.run.setup.isTaskList === true && hasWork(view),
  delete: (view) => !view.driven,
} satisfies Record<string, (view: RunView) => boolean>;

export type Ability = keyof typeof APPLIES;
export const ABILITIES = Object.keys(APPLIES) as Ability[];

/** All that can be done with a run whose journal is damaged. */
const READ_ONLY: readonly Ability[] = ['diff', 'plan', 'delete'];

export function can(view: RunView, ability: Ability): boolean {
  return (view.damage === null || READ_ONLY.includes(ability)) && APPLIES[ability](view);
}

/** Nobody drives it, and nobody has stopped it. */
export function awaitsDriver({ run, driven, damage }: RunView): boolean {
  return !driven && damage === null && run.end === null && run.paused === null;
}
