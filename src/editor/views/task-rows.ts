import { required } from '../../core/base/errors';
import { commandLine, duration, listOf, plural } from '../../core/base/text';
import { isRunnable } from '../../core/contract/contract';
import type { Decision } from '../../core/model/decisions';
import type { Step } from '../../core/model/steps';
import {
  type CheckView,
  checkViews,
  describeWork,
  headlineOf,
  type TaskView,
  taskViews,
} from '../../core/views/progress';
import { labelsOf, runState } from '../../core/views/status';
import { DECISION_TITLES } from '../decisions/context';
import { can, type OpenRun, targetOf } from '../runs/open-run';
import { codeBlock, dotted, label, markdownText, paragraphs } from '../safe-text';
import { type Icon, ICONS, type Row } from './row';
import { runRowBase } from './run-row';
import { callTitle, standingOf } from './wording';

/** What the journal does not hold. */
export interface Moment {
  now: number;
  /** By run id and step id, the last line of each transcript that is being written. */
  lastLine(runId: string, stepId: string): string | undefined;
}

const TASK_ICONS: Record<TaskView['status'], Icon> = {
  pending: ICONS.pending,
  ready: ICONS.pending,
  running: ICONS.running,
  done: ICONS.pass,
  blocked: ICONS.fail,
  skipped: ICONS.skipped,
};
/** Past this many tasks, only those in progress show their checks unasked. */
const FEW_TASKS = 4;

/** Decisions on top. Tasks are indented under their run only when there are several runs. */
export function taskRows(runs: readonly OpenRun[], moment: Moment): Row[] {
  const decisions = runs.flatMap((open) =>
    can(open, 'decide') ? open.run.decisions.map((it) => decisionRow(open, it)) : [],
  );
  const bodies = runs.flatMap((open): Row[] => {
    const views = taskViews(open.run);
    const tasks = views.map(taskRowsOf(open, moment));
    const owned = new Set(views.map(({ step }) => step));
    const others = open.driven ? open.run.steps.filter((step) => !owned.has(step)) : [];
    const steps = others.flatMap((step) => stepRow(open, step, moment) ?? []);
    const body = [...steps, ...tasks];
    return runs.length > 1 ? [{ ...headRow(open), children: body, unfolded: true }] : [headRow(open), ...body];
  });
  return [...decisions, ...bodies];
}

function decisionRow(open: OpenRun, { id, kind, question, detail }: Decision): Row {
  return {
    id: `${open.run.setup.id}/decision/${id}`,
    label: DECISION_TITLES[kind],
    description: kind === 'plan_approval' ? undefined : label(question),
    tooltip: paragraphs(markdownText(question), markdownText(detail.slice(0, 2000))),
    icon: ICONS.needsYou,
    menus: ['decision'],
    click: 'belay.decide',
    ...targetOf(open, { decision: id }),
  };
}

function headRow(open: OpenRun): Row {
  const { run } = open;
  const stopped = run.end ? run.end.outcome === 'blocked' || run.end.outcome === 'exhausted' : run.paused !== null;
  const description = dotted(...labelsOf(run), open.damage ?? (stopped && headlineOf(open)), run.setup.goal);
  return { ...runRowBase(open), label: standingOf(open)[0], description: label(description) };
}

/** Bookkeeping gets no row, since it would be gone before it could be read. */
function stepRow(open: OpenRun, step: Step, moment: Moment): Row | null {
  const { work } = step;
  const id = `${open.run.setup.id}/step/${step.id}`;
  const elapsed = duration(Math.max(0, moment.now - step.startedAt));
  if (work.kind === 'wait') {
    const left = duration(Math.max(0, work.until - moment.now));
    return {
      id,
      label: 'Waiting for a quota',
      description: `${left} left`,
      icon: ['watch'],
      menus: ['retry'],
      ...targetOf(open),
    };
  }
  if (work.kind === 'agent') {
    const { role, agent } = work.call;
    // A worker is under its task already, which leaves more room for what it is doing.
    const [title, who] = role === 'worker' ? [agent, null] : [callTitle(work.call), agent];
    const description = label(dotted(who, elapsed, moment.lastLine(open.run.setup.id, step.id)));
    const log = { kind: 'transcript', stepId: step.id } as const;
    return {
      id,
      label: label(title),
      description,
      icon: ['hubot'],
      click: 'belay.openLog',
      ...targetOf(open, { log }),
    };
  }
  if (!['check', 'install', 'replay', 'sync'].includes(work.kind)) return null;
  const row = { id, label: label(describeWork(open.run, work)), description: elapsed, icon: ['terminal'] as const };
  return work.kind === 'check'
    ? { ...row, click: 'belay.openLog', ...targetOf(open, { log: { kind: 'check', stepId: step.id } }) }
    : row;
}

/** A run may have a thousand tasks and is drawn every second, so what they share is looked up once. */
function taskRowsOf(open: OpenRun, moment: Moment): (task: TaskView, index: number) => Row {
  const { run } = open;
  const checks = new Map(checkViews(run).map((check) => [check.id, check]));
  const lastTurns = new Map(
    run.attempts.filter(({ call }) => call.role === 'worker').map((turn) => [turn.call.task, turn.stepId]),
  );
  return (task, index) => {
    const state = required(run.tasks[index], `task ${task.id}`);
    const stepId = lastTurns.get(task.id);
    const worker =
      open.driven && task.step && task.step.work.kind !== 'check' ? stepRow(open, task.step, moment) : null;
    const isStill = task.status === 'running' && (runState(open) !== 'running' || task.waitsFor.length > 0);
    const unfolded = run.tasks.length <= FEW_TASKS || task.status === 'running' || task.status === 'blocked';
    return {
      // VS Code keeps a row folded for as long as its id stays the same.
      id: `${run.setup.id}/task/${task.id}/${unfolded ? 'unfolded' : 'folded'}`,
      label: label(`${task.id}: ${task.deliverable}`, 80),
      description: label(dotted(progressOf(task, isStill, moment.now), task.reason)),
      tooltip: taskTooltip(task, state.summary),
      icon: isStill ? ICONS.paused : TASK_ICONS[task.status],
      status: task.status,
      menus: Object.keys(state.touched).length > 0 ? ['task', 'diff'] : ['task'],
      click: stepId && 'belay.openLog',
      ...targetOf(open, { task: task.id, log: stepId === undefined ? undefined : { kind: 'transcript', stepId } }),
      unfolded,
      children: [
        ...(worker ? [worker] : []),
        ...task.checkIds.flatMap((id) => checks.get(id) ?? []).map((check) => checkRow(open, task, check)),
      ],
    };
  };
}

function taskTooltip(task: TaskView, summary: string | null): string {
  const after = task.dependsOn.length > 0 && markdownText(`after ${listOf(task.dependsOn)}`);
  return paragraphs(
    markdownText(`${task.id}: ${task.deliverable.slice(0, 1000)}`),
    dotted(`**${task.status}**`, plural(task.turns, 'turn'), after),
    markdownText(task.reason ?? summary?.slice(0, 1000) ?? ''),
    task.reason && task.rollbackPlan && `**To roll back:** ${markdownText(task.rollbackPlan)}`,
  );
}

function progressOf({ status, waitsFor, startedAt, endedAt }: TaskView, isStill: boolean, now: number): string | null {
  if (status === 'pending') return waitsFor.length > 0 ? `waits for ${listOf(waitsFor, 3)}` : null;
  if (status === 'running' && waitsFor.length > 0) return 'waits for you';
  if (status === 'running') return isStill || startedAt === null ? null : duration(Math.max(0, now - startedAt));
  if (status === 'done') return startedAt !== null && endedAt !== null ? duration(endedAt - startedAt) : null;
  return status === 'blocked' ? null : status;
}

function checkRow(open: OpenRun, task: TaskView, view: CheckView): Row {
  const { check, tolerated } = view;
  const row = { id: `${open.run.setup.id}/task/${task.id}/check/${check.id}`, label: label(check.id) };
  // A pass from before a task has started says nothing about it, but a failure is what it has to mend.
  const evidence = task.startedAt === null && view.result === 'pass' ? null : view.evidence;
  const running =
    open.driven && view.running && (task.step === view.running || task.status === 'done') ? view.running : null;
  const command = isRunnable(check) ? commandLine(check.command) : `after ${plural(check.iterations, 'iteration')}`;
  const stepId = isRunnable(check) ? (running?.id ?? evidence?.stepId) : undefined;
  const result = running ? 'running' : (evidence?.result ?? 'pending');
  return {
    ...row,
    description: label(
      dotted(tolerated && 'tolerated', (result === 'fail' || result === 'unknown') && evidence?.summary, command),
    ),
    tooltip: paragraphs(
      codeBlock(command),
      markdownText(evidence?.summary ?? ''),
      evidence?.excerpt && codeBlock(evidence.excerpt.slice(-1500)),
    ),
    icon: tolerated ? ICONS.unknown : ICONS[result],
    status: result,
    click: stepId && 'belay.openLog',
    ...targetOf(open, { log: stepId === undefined ? undefined : { kind: 'check', stepId } }),
  };
}
