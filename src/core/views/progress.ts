// What a run is doing, for every surface that shows it.
import { listOf } from '../base/text';
import { isRunnable, type Check } from '../contract/contract';
import type { Evidence } from '../model/evidence';
import { isFinished, placeOfWork } from '../model/lookup';
import type { Run } from '../model/run';
import type { Place, Step, TreeId } from '../model/steps';
import type { TaskState } from '../model/work-state';
import { evidenceOn, isTolerated } from '../proof/evidence';
import { readyTasks } from '../rules/execution/schedule';
import { endReason, describeWork } from './narration';
import { runState, type RunView } from './state';

export { describeWork, narrate } from './narration';

export type RunPhase = 'planning' | 'approval' | 'baseline' | 'working' | 'reviewing' | 'closing' | 'ended';

export function phaseOf(run: Run): RunPhase {
  if (run.end) return 'ended';
  if (!run.contract) return run.decisions.some(({ kind }) => kind === 'plan_approval') ? 'approval' : 'planning';
  if (!run.baseline) return 'baseline';
  if (run.rounds.at(-1)?.result === null) return 'reviewing';
  if (!run.tasks.every(isFinished)) return 'working';
  return run.findings.some(({ state }) => state === 'open' || state === 'disputed') ? 'reviewing' : 'closing';
}

/** One line that says what the run is doing, or what it waits for. */
export function headlineOf(view: RunView): string {
  const { run } = view;
  switch (runState(view)) {
    case 'ended':
      return endReason(run);
    case 'paused':
      return run.paused?.reason ?? 'Ready to resume.';
    case 'interrupted':
      return 'Interrupted. Resume it to go on from the step that had no result.';
    case 'waiting':
      return run.decisions[0]?.question ?? '';
    case 'running':
      return listOf([...new Set(run.steps.map(({ work }) => describeWork(run, work)))], 3);
  }
}

export interface TaskView {
  id: string;
  deliverable: string;
  status: TaskState['status'] | 'ready';
  dependsOn: string[];
  /** The dependencies that are not done, or else the decisions that hold it. */
  waitsFor: string[];
  checkIds: string[];
  /** What is being done for it now. */
  step: Step | null;
  /** Why it is blocked. */
  reason: string | null;
  rollbackPlan: string | null;
  /** Holds work that has not reached the run's home. */
  lane: Place | null;
  turns: number;
  startedAt: number | null;
  endedAt: number | null;
}

/** Each task once, in dependency order. */
export function taskViews(run: Run): TaskView[] {
  const ready = new Set(readyTasks(run));
  const done = new Set(run.tasks.filter(isFinished).map(({ spec }) => spec.id));
  return run.tasks.map((task) => {
    const { id, deliverable, depends_on: dependsOn, check_ids: checkIds, rollback_plan: rollbackPlan } = task.spec;
    const held = run.decisions.filter((decision) => decision.task === id).map((decision) => decision.id);
    const acts =
      task.status === 'running' &&
      (task.place !== run.home || (run.activeTask === id && !run.reviewDue && run.rounds.at(-1)?.result !== null));
    const isOwn = ({ work }: Step): boolean => placeOfWork(work) === task.place || ('task' in work && work.task === id);
    return {
      id,
      deliverable,
      status: ready.has(task) || (run.end && task.status === 'running') ? 'ready' : task.status,
      dependsOn,
      waitsFor: task.status === 'pending' ? dependsOn.filter((each) => !done.has(each)) : held,
      checkIds,
      step: (acts && run.steps.find(isOwn)) || null,
      reason: task.blocked?.reason ?? null,
      rollbackPlan,
      lane: task.place === run.home || isFinished(task) ? null : task.place,
      turns: task.turns,
      startedAt: task.startedAt,
      endedAt: task.endedAt,
    };
  });
}

export interface CheckView {
  id: string;
  check: Check;
  /** Unknown until it has run. */
  result: Evidence['result'];
  tree: TreeId | null;
  tolerated: boolean;
  before: Evidence | null;
  /** On the current tree where it has run there, otherwise its most recent. */
  evidence: Evidence | null;
  running: Step | null;
}

export function checkViews(run: Run): CheckView[] {
  const tree = run.places[run.home]?.tree;
  return (run.contract?.checks ?? []).map((check) => {
    const { id } = check;
    const evidence =
      (tree ? evidenceOn(run, check, tree) : undefined) ?? (isRunnable(check) ? run.latest[id] : undefined) ?? null;
    return {
      id,
      check,
      result: evidence?.result ?? 'unknown',
      tree: evidence?.tree ?? null,
      tolerated: evidence !== null && isTolerated(run, { check, evidence }),
      before: run.baseline?.[id] ?? null,
      evidence,
      running: run.steps.find(({ work }) => work.kind === 'check' && work.check === id) ?? null,
    };
  });
}
