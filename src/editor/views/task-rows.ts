import { duration, listOf, plural } from '../../core/base/text';
import { isRunnable } from '../../core/contract/contract';
import type { CheckView, DecisionView, StepView, TaskView } from '../../core/views/summary';
import { can, type OpenRun, targetOf } from '../runs/open-run';
import { codeBlock, dotted, label, markdownText, paragraphs } from '../safe-text';
import { type Icon, ICONS, type Row } from './row';
import { runRowBase } from './run-row';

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
    const { run } = open;
    const tasks = run.tasks.map(taskRowsOf(open, moment));
    const owned = new Set(run.tasks.map(({ stepId }) => stepId));
    const others = run.driven ? run.steps.filter(({ id }) => !owned.has(id)) : [];
    const steps = others.flatMap((step) => stepRow(open, step, moment) ?? []);
    const body = [...steps, ...tasks];
    if (runs.length === 1) return [headRow(open, false), ...body];
    // Under an id of its own, or VS Code would keep it as folded as it was without children.
    return [{ ...headRow(open, true), id: `${run.id}/group`, children: body, unfolded: true }];
  });
  return [...decisions, ...bodies];
}

export function decisionRow(open: OpenRun, { id, kind, title, question, detail }: DecisionView): Row {
  return {
    id: `${open.run.id}/decision/${id}`,
    label: title,
    description: kind === 'plan_approval' ? undefined : label(question),
    tooltip: paragraphs(markdownText(question), markdownText(detail.slice(0, 2000))),
    icon: ICONS.needsYou,
    menus: ['decision'],
    click: 'belay.decide',
    ...targetOf(open, { decision: id }),
  };
}

function headRow(open: OpenRun, isOneOfSeveral: boolean): Row {
  const { run } = open;
  const needsReason =
    ['blocked', 'exhausted', 'damaged'].includes(run.standing) || (run.paused !== null && run.paused.by !== 'person');
  const facts = dotted(needsReason && run.headline, ...run.labels);
  const description = isOneOfSeveral ? dotted(label(run.goal, 40), facts) : dotted(facts, run.goal);
  return { ...runRowBase(open), label: run.title, description: label(description) };
}

/** Bookkeeping gets no row, since it would be gone before it could be read. */
function stepRow(open: OpenRun, step: StepView, moment: Moment): Row | null {
  const { until, call } = step;
  const id = `${open.run.id}/step/${step.id}`;
  const elapsed = duration(Math.max(0, moment.now - step.startedAt));
  if (until !== null) {
    const left = duration(Math.max(0, until - moment.now));
    return {
      id,
      label: step.text,
      description: `${left} left`,
      icon: ['watch'],
      menus: ['retry'],
      ...targetOf(open),
    };
  }
  if (call) {
    // A worker is under its task already, which leaves more room for what it is doing.
    const [title, who] = call.isWorker ? [call.agent, null] : [call.title, call.agent];
    const description = label(dotted(who, elapsed, moment.lastLine(open.run.id, step.id)));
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
  if (step.isBookkeeping) return null;
  const row = { id, label: label(step.text), description: elapsed, icon: ['terminal'] as const };
  return step.kind === 'check'
    ? { ...row, click: 'belay.openLog', ...targetOf(open, { log: { kind: 'check', stepId: step.id } }) }
    : row;
}

/** A run may have a thousand tasks and is drawn every second, so what they share is looked up once. */
function taskRowsOf(open: OpenRun, moment: Moment): (task: TaskView) => Row {
  const { run } = open;
  const checks = new Map(run.checks.map((check) => [check.id, check]));
  return (task) => {
    const stepId = task.lastTurn;
    const step = run.driven ? run.steps.find(({ id, kind }) => id === task.stepId && kind !== 'check') : undefined;
    const worker = step && stepRow(open, step, moment);
    const isStill = task.status === 'running' && (run.state !== 'running' || task.waitsFor.length > 0);
    const unfolded = run.tasks.length <= FEW_TASKS || task.status === 'running' || task.status === 'blocked';
    return {
      // VS Code keeps a row folded for as long as its id stays the same.
      id: `${run.id}/task/${task.id}/${unfolded ? 'unfolded' : 'folded'}`,
      label: label(`${task.id}: ${task.deliverable}`, 80),
      description: label(dotted(progressOf(task, isStill, moment.now), task.reason)),
      tooltip: taskTooltip(task),
      icon: isStill ? ICONS.paused : TASK_ICONS[task.status],
      status: task.status,
      menus: task.change.paths.length > 0 ? ['task', 'diff'] : ['task'],
      click: stepId === null ? undefined : 'belay.openLog',
      ...targetOf(open, { task: task.id, log: stepId === null ? undefined : { kind: 'transcript', stepId } }),
      unfolded,
      children: [
        ...(worker ? [worker] : []),
        ...task.checkIds.flatMap((id) => checks.get(id) ?? []).map((check) => checkRow(open, task, check)),
      ],
    };
  };
}

function taskTooltip(task: TaskView): string {
  const after = task.dependsOn.length > 0 && markdownText(`after ${listOf(task.dependsOn)}`);
  return paragraphs(
    markdownText(`${task.id}: ${task.deliverable.slice(0, 1000)}`),
    dotted(`**${task.status}**`, plural(task.turns, 'turn'), after),
    markdownText(task.reason ?? task.summary?.slice(0, 1000) ?? ''),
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
  const { check, text: command, tolerated } = view;
  const row = { id: `${open.run.id}/task/${task.id}/check/${check.id}`, label: label(check.id) };
  // A pass from before a task has started says nothing about it, but a failure is what it has to mend.
  const evidence = task.startedAt === null && view.result === 'pass' ? null : view.evidence;
  const running = open.run.driven && (task.stepId === view.stepId || task.status === 'done') ? view.stepId : null;
  const stepId = isRunnable(check) ? (running ?? evidence?.stepId ?? null) : null;
  const result = running ? 'running' : (evidence?.result ?? 'pending');
  return {
    ...row,
    description: label(
      dotted(
        ...(evidence && !running ? view.caveats : []),
        (result === 'fail' || result === 'unknown') && evidence?.summary,
        command,
      ),
    ),
    tooltip: paragraphs(
      codeBlock(command),
      markdownText(evidence?.summary ?? ''),
      evidence?.excerpt && codeBlock(evidence.excerpt.slice(-1500)),
    ),
    icon: tolerated ? ICONS.unknown : result === 'pass' && view.isStale ? ICONS.stale : ICONS[result],
    status: result,
    click: stepId === null ? undefined : 'belay.openLog',
    ...targetOf(open, { log: stepId === null ? undefined : { kind: 'check', stepId } }),
  };
}
