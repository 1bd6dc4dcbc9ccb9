// How far a run has got: its tasks, its checks and the steps under way.
import { commandLine } from '../base/text';
import { kindOfCheck } from '../contract/check-kinds';
import { isRunnable, type Check } from '../contract/contract';
import type { Evidence } from '../model/evidence';
import { isFinished, placeOfWork } from '../model/lookup';
import type { Run } from '../model/run';
import type { Step, TreeId, Work } from '../model/steps';
import type { TaskState } from '../model/work-state';
import { evidenceOn, isTolerated } from '../proof/evidence';
import { readyTasks } from '../rules/execution/schedule';
import { callTitle } from './history';
import { describeWork, waitText } from './narration';
import { folderOf } from './status';

export { describeWork } from './narration';

export interface TaskView {
  id: string;
  deliverable: string;
  status: TaskState['status'] | 'ready';
  dependsOn: string[];
  /** The dependencies that are not done, or else the decisions that hold it. */
  waitsFor: string[];
  checkIds: string[];
  finished: boolean;
  /** The step that is being done for it now. */
  stepId: string | null;
  /** The step of its worker's latest turn. */
  lastTurn: string | null;
  /** The worker's own account, which nobody has verified. */
  summary: string | null;
  /** What it has changed: these paths, between these snapshots. */
  change: { from: TreeId | null; to: TreeId | null; paths: string[] };
  /** Why it is blocked. */
  reason: string | null;
  rollbackPlan: string | null;
  /** The folder that holds work which has not reached the run's home. */
  lane: string | null;
  turns: number;
  startedAt: number | null;
  endedAt: number | null;
}

/** Each task once, in dependency order. */
export function taskViews(run: Run): TaskView[] {
  const ready = new Set(readyTasks(run));
  const done = new Set(run.tasks.filter(isFinished).map(({ spec }) => spec.id));
  const turns = run.attempts.filter(({ call }) => call.role === 'worker');
  const lastTurns = new Map(turns.map(({ call, stepId }) => [call.task, stepId]));
  const saved = new Map(run.checkpoints.map(({ task, tree }) => [task, tree]));
  return run.tasks.map((task) => {
    const { id, deliverable, depends_on: dependsOn, check_ids: checkIds, rollback_plan: rollbackPlan } = task.spec;
    const held = run.decisions.filter((decision) => decision.task === id).map((decision) => decision.id);
    const acts =
      task.status === 'running' &&
      (task.place !== run.home || (run.activeTask === id && !run.reviewDue && run.rounds.at(-1)?.result !== null));
    const isOwn = ({ work }: Step): boolean => placeOfWork(work) === task.place || ('task' in work && work.task === id);
    const to = (task.status === 'done' ? saved.get(id) : undefined) ?? run.places[task.place]?.tree ?? null;
    return {
      id,
      deliverable,
      status: ready.has(task) || (run.end && task.status === 'running') ? 'ready' : task.status,
      dependsOn,
      waitsFor: task.status === 'pending' ? dependsOn.filter((each) => !done.has(each)) : held,
      checkIds,
      finished: isFinished(task),
      stepId: acts ? (run.steps.find(isOwn)?.id ?? null) : null,
      lastTurn: lastTurns.get(id) ?? null,
      summary: task.summary,
      change: { from: task.base, to, paths: Object.keys(task.touched) },
      reason: task.blocked?.reason ?? null,
      rollbackPlan,
      lane: task.place === run.home || isFinished(task) ? null : folderOf(run, task.place),
      turns: task.turns,
      startedAt: task.startedAt,
      endedAt: task.endedAt,
    };
  });
}

export interface CheckView {
  id: string;
  check: Check;
  /** Its command as a person would type it, or for a count, its terms. */
  text: string;
  /** Unknown until it has run. */
  result: Evidence['result'];
  tree: TreeId | null;
  tolerated: boolean;
  /** Its result is for earlier code or an earlier contract, and says nothing about what is there now. */
  isStale: boolean;
  /** On the code as it is now. */
  passes: boolean;
  /** What has to be said beside its result. */
  caveats: string[];
  before: Evidence | null;
  /** On the current tree where it has run there, otherwise its most recent. */
  evidence: Evidence | null;
  /** The step that runs it now. */
  stepId: string | null;
}

export function checkViews(run: Run): CheckView[] {
  const tree = run.places[run.home]?.tree;
  return (run.contract?.checks ?? []).map((check) => {
    const { id } = check;
    const current = tree ? evidenceOn(run, check, tree) : undefined;
    const evidence = current ?? (isRunnable(check) ? run.latest[id] : undefined) ?? null;
    const tolerated = evidence !== null && isTolerated(run, { check, evidence });
    const isStale = evidence !== null && !current && (evidence.tree !== tree || run.amendments > 0);
    const caveats = [
      tolerated && (run.held.includes(id) ? 'as before the run' : 'tolerated'),
      isStale && (evidence.tree === tree ? 'before the amendment' : 'on earlier code'),
      run.flakes.some((flake) => flake.check === id) && 'flaky',
    ];
    return {
      id,
      check,
      text: checkText(check),
      result: evidence?.result ?? 'unknown',
      tree: evidence?.tree ?? null,
      tolerated,
      isStale,
      passes: evidence?.result === 'pass' && !isStale,
      caveats: caveats.filter((caveat) => caveat !== false),
      before: run.baseline?.[id] ?? null,
      evidence,
      stepId: run.steps.find(({ work }) => work.kind === 'check' && work.check === id)?.id ?? null,
    };
  });
}

export function checkText(check: Check): string {
  return isRunnable(check) ? commandLine(check.command) : kindOfCheck(check).terms(check).join(', ');
}

export interface StepView {
  id: string;
  kind: Work['kind'];
  text: string;
  startedAt: number;
  /** When a wait for a quota ends. */
  until: number | null;
  /** Set when it is an agent's, and so has a transcript. */
  call: { title: string; agent: string; isWorker: boolean } | null;
  /** It would be over before it could be read. */
  isBookkeeping: boolean;
}

const BOOKKEEPING: Work['kind'][] = ['observe', 'probe', 'inspect', 'restore', 'merge', 'apply', 'checkpoint', 'audit'];

export function stepViews(run: Run): StepView[] {
  return run.steps.map(({ id, work, startedAt }) => ({
    id,
    kind: work.kind,
    text: work.kind === 'wait' ? waitText(run, work.key) : describeWork(run, work),
    startedAt,
    until: work.kind === 'wait' ? work.until : null,
    call:
      work.kind === 'agent'
        ? { title: callTitle(work.call), agent: work.call.agent, isWorker: work.call.role === 'worker' }
        : null,
    isBookkeeping: BOOKKEEPING.includes(work.kind),
  }));
}
