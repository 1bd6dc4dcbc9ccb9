// A run, reduced to what the panel shows.
import type * as Panel from './messages';
import { commandLine, duration, listOf, plural } from '../../core/base/text';
import { isRunnable } from '../../core/contract/contract';
import { type Decision, type DecisionKind, optionsOf } from '../../core/model/decisions';
import { type Finding, inReadingOrder, type Round } from '../../core/model/finding';
import type { Attempt, Outcome, Run } from '../../core/model/run';
import type { Step } from '../../core/model/steps';
import { metersOf, usageOf } from '../../core/model/usage';
import { roleName } from '../../core/rules/common/calls';
import {
  type CheckView,
  checkViews,
  describeWork,
  headlineOf,
  phaseOf,
  type RunPhase,
  type TaskView,
  taskViews,
} from '../../core/views/progress';
import { labelsOf, runState, type RunView } from '../../core/views/status';
import type { FileChange } from '../../runtime/store/changes';
import { type Ability, can } from '../runs/open-run';
import { costOf, meterOf } from './figures';
import { reportOf } from './panel-report';

const MOST_CALLS = 120;
/** These are answered in the panel itself, and every other in a quick pick. */
const ANSWERED_IN_PLACE: DecisionKind[] = ['plan_approval', 'attestation'];

const TITLES: Record<Exclude<RunPhase, 'ended'> | Outcome | 'waiting' | 'paused' | 'interrupted', string> = {
  planning: 'Planning',
  approval: 'Planning',
  baseline: 'Starting',
  working: 'Working',
  reviewing: 'Reviewing',
  closing: 'Closing',
  waiting: 'Needs you',
  paused: 'Paused',
  interrupted: 'Interrupted',
  succeeded: 'Succeeded',
  planned: 'Planned',
  blocked: 'Blocked',
  exhausted: 'Limit reached',
  cancelled: 'Cancelled',
};

export function panelRunOf(view: RunView, files: FileChange[], now: number): Panel.PanelRun {
  const { run, damage } = view;
  const state = stateOf(view);
  const phase = phaseOf(run);
  const pending = run.end ? [] : run.decisions;
  const approval = pending.find(({ kind }) => kind === 'plan_approval');
  const attestation = damage === null ? pending.find(({ kind }) => kind === 'attestation') : undefined;
  const inQuickPick = can(view, 'decide') ? pending.filter(({ kind }) => !ANSWERED_IN_PLACE.includes(kind)) : [];
  const isRunning = state === 'running';
  return {
    id: run.setup.id,
    goal: run.setup.goal,
    demo: run.setup.demo,
    damage,
    state,
    title: attestation ? 'Ready for you to sign' : TITLES[isRunning ? (phase === 'ended' ? 'closing' : phase) : state],
    detail: detailOf(view, state),
    // The demo has a banner of its own.
    labels: labelsOf(run).filter((label) => label !== 'scripted demo'),
    commands: commandsOf(view, state),
    now,
    approval: approval ? choiceOf(approval) : null,
    attestation: attestation ? attestationOf(run, attestation) : null,
    decisions: inQuickPick.map(({ id, question }) => ({ id, question })),
    activities: isRunning ? run.steps.map((step) => activityOf(run, step)) : [],
    tasks: taskViews(run).map(taskOf),
    checks: checkViews(run).map(checkOf),
    findings: inReadingOrder(run.findings).map(findingOf),
    rounds: run.rounds.flatMap(roundOf),
    cost: costOf(usageOf(run)),
    meters: metersOf(run).map(meterOf),
    calls: run.attempts.slice(-MOST_CALLS).map((attempt) => callOf(attempt, isRunning ? null : run.updatedAt)),
    callCount: run.attempts.length,
    notices: run.notices.map(({ text }) => text),
    report: run.end || attestation ? reportOf(view, files) : null,
  };
}

function stateOf(view: RunView): Panel.PanelRun['state'] {
  const state = runState(view);
  return state === 'ended' ? (view.run.end?.outcome ?? 'cancelled') : state;
}

function detailOf(view: RunView, state: Panel.PanelRun['state']): string {
  const { limitReached } = view.run;
  // The engine's own sentence names a flag of the command line.
  if (state === 'exhausted' && limitReached) {
    return `The limit on ${limitReached.replace('max_', '').replace('_', ' ')} is used up. Raise it to go on from here.`;
  }
  // A decision has a place of its own.
  return state === 'waiting' ? '' : headlineOf(view);
}

/** The likeliest next step comes first. */
function commandsOf(view: RunView, state: Panel.PanelRun['state']): Panel.PanelCommand[] {
  const commands: [Panel.PanelCommand, Ability, boolean][] = [
    ['raise-limits', 'raise', state === 'exhausted'],
    ['resume', 'resume', state !== 'exhausted'],
    ['run-plan', 'launch', true],
    ['edit-plan', 'launch', true],
    ['view-changes', 'diff', true],
    ['ship', 'ship', true],
    ['undo', 'undo', view.run.end !== null],
    ['pause', 'pause', true],
  ];
  return commands.filter(([, ability, isDue]) => isDue && can(view, ability)).map(([command]) => command);
}

function choiceOf(decision: Decision): Panel.PanelChoice {
  return { decision: decision.id, options: optionsOf(decision) };
}

function attestationOf(run: Run, decision: Decision): Panel.PanelRun['attestation'] {
  const criteria = run.contract?.criteria.filter(({ human }) => human).map(({ id, text }) => ({ id, text })) ?? [];
  return { ...choiceOf(decision), question: decision.question, criteria };
}

function activityOf(run: Run, { id, work, startedAt }: Step): Panel.PanelActivity {
  const until = work.kind === 'wait' ? work.until : null;
  const text = until === null ? describeWork(run, work) : 'Waiting for a quota';
  return { stepId: id, text, startedAt, until, hasTranscript: work.kind === 'agent' };
}

function taskOf(task: TaskView): Panel.PanelTask {
  const { id, status, waitsFor, turns, startedAt, endedAt, reason, rollbackPlan } = task;
  const facts = [
    status === 'skipped' && 'skipped',
    status === 'ready' && 'ready',
    waitsFor.length > 0 && `waits for ${status === 'pending' ? listOf(waitsFor) : 'you'}`,
    turns > 0 && plural(turns, 'turn'),
    startedAt !== null && endedAt !== null && duration(endedAt - startedAt),
  ];
  return {
    id,
    title: task.deliverable,
    after: task.dependsOn,
    status,
    facts: facts.filter((fact) => fact !== false),
    problem: reason !== null && rollbackPlan !== null ? `${reason}\nTo roll back: ${rollbackPlan}` : reason,
  };
}

function checkOf({ id, check, before, evidence, tolerated }: CheckView): Panel.PanelCheck {
  return {
    id,
    command: isRunnable(check) ? commandLine(check.command) : null,
    before: before?.result ?? null,
    result: evidence?.result ?? null,
    summary: `${evidence?.summary ?? ''}${tolerated ? ', which you tolerated' : ''}`,
  };
}

function findingOf({ id, source, severity, state, claim, file, line, rejection }: Finding): Panel.PanelFinding {
  return {
    id,
    severity,
    state,
    claim,
    where: source === 'plan' ? 'in the plan' : file !== null && line !== null ? `${file}:${line}` : file,
    rejection: rejection && `rejected by ${rejection.by}: ${rejection.reason}`,
  };
}

function roundOf({ number, phase, result }: Round): Panel.PanelRound[] {
  return result ? [{ number, phase, open: result.stillOpen.length, resolved: result.resolved.length }] : [];
}

/** A call that has no end, in a run that nothing drives, ended when the run last moved. */
function callOf({ stepId, call, startedAt, endedAt, result }: Attempt, stoppedAt: number | null): Panel.PanelCall {
  return {
    stepId,
    role: roleName(call.role),
    agent: call.agent,
    subject: call.task ?? call.lens,
    startedAt,
    endedAt: endedAt ?? stoppedAt,
    fault: result === null || result === 'replied' ? null : result.replace('_', ' '),
  };
}
