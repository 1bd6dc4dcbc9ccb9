// A run, reduced to what the panel shows.
import type * as Panel from './messages';
import { duration, listOf, plural } from '../../core/base/text';
import { isRunnable } from '../../core/contract/contract';
import type { DecisionKind } from '../../core/model/decisions';
import {
  type Action,
  type CallView,
  type CheckView,
  type DecisionView,
  type FindingView,
  inReadingOrder,
  type RoundView,
  type StepView,
  type Summary,
  type TaskView,
} from '../../core/views/summary';
import { answersTo, choosableIn, passagesOf } from '../decisions/context';
import { waitingComments } from '../runs/open-run';
import { costOf } from '../views/wording';
import { meterOf, usageRowOf } from './figures';

const MOST_CALLS = 120;
/** These are about the whole brief or the whole report, and are answered above it. */
const WITH_OWN_FACE: DecisionKind[] = ['plan_approval', 'attestation'];

export function panelRunOf(run: Summary, { files, unsentComments }: Panel.Beside, now: number): Panel.PanelRun {
  const { id, goal, demo, damage, standing, title, checkNotices, unclear } = run;
  const pending = run.actions.includes('decide') ? run.decisions : [];
  // A plan can still be read where it can no longer be approved.
  const approval = run.end ? undefined : run.decisions.find(({ kind }) => kind === 'plan_approval');
  const attestation = pending.find(({ kind }) => kind === 'attestation');
  const isRunning = standing === 'running';
  return {
    ...{ id, goal, demo, damage, title, checkNotices, unclear, unsentComments, now },
    notices: run.notices.filter((notice) => !checkNotices.includes(notice)),
    links: { earlier: run.continues !== null, later: run.next !== null },
    more: run.actions.includes('more') ? { comments: unsentComments + waitingComments(run) } : null,
    state: standing,
    // A decision and damage each have a place of their own, and the demo has a banner.
    detail: standing === 'waiting' || standing === 'damaged' ? '' : run.headline,
    labels: run.labels.filter((label) => label !== 'scripted demo' && label !== standing),
    commands: commandsOf(run),
    approval: approval ? choiceOf(approval) : null,
    attestation: attestation ? attestationOf(run, attestation) : null,
    decisions: pending.filter(({ kind }) => !WITH_OWN_FACE.includes(kind)).map((decision) => decisionOf(run, decision)),
    activities: run.driven ? run.steps.map(activityOf) : [],
    tasks: run.tasks.map(taskOf),
    checks: run.checks.map(checkOf),
    findings: inReadingOrder(run.findings).map(findingOf),
    rounds: run.rounds.flatMap(roundOf),
    cost: costOf(run) ?? 'unknown',
    meters: run.budget.meters.map(meterOf),
    calls: run.calls.slice(-MOST_CALLS).map((call) => callOf(call, isRunning ? null : run.updatedAt)),
    callCount: run.calls.length,
    report: run.end || attestation ? reportOf(run, files) : null,
  };
}

/** The likeliest next step comes first. */
function commandsOf({ standing, actions, end }: Summary): Panel.PanelCommand[] {
  const commands: [Panel.PanelCommand, Action, boolean][] = [
    ['raise-limits', 'raise', standing === 'exhausted'],
    ['resume', 'resume', standing !== 'exhausted' && standing !== 'waiting'],
    ['run-plan', 'launch', true],
    ['edit-plan', 'launch', true],
    ['apply', 'apply', standing === 'unapplied'],
    ['redo', 'undo', standing === 'undone'],
    ['view-changes', 'diff', true],
    ['ship', 'ship', true],
    ['undo', 'undo', end !== null && standing !== 'undone'],
    ['pause', 'pause', true],
  ];
  return commands.filter(([, action, isDue]) => isDue && actions.includes(action)).map(([command]) => command);
}

function reportOf(run: Summary, files: Panel.Beside['files']): Panel.PanelReport {
  return {
    criteria: run.hasProof ? run.criteria : [],
    proof: run.hasProof ? run.proof : [],
    took: duration((run.end?.at ?? run.updatedAt) - run.startedAt),
    files,
    reviews: run.rounds.findLast(({ result }) => result)?.accounts ?? [],
    usageByRole: run.budget.byRole.map(usageRowOf),
    usageByTask: run.budget.byTask.map(usageRowOf),
    artifacts: run.record.artifacts,
    shipped: run.shipped.map(({ text }) => text),
    workdir: run.workdir,
    stateDir: run.dir,
  };
}

function choiceOf({ id, choices }: DecisionView): Panel.PanelChoice {
  return { decision: id, options: choices };
}

function decisionOf(run: Summary, decision: DecisionView): Panel.PanelDecision {
  const options = answersTo(decision).map((option) =>
    option.id === 'switch' ? { ...option, note: `${option.note ?? ''} One of ${run.agents.join(', ')}.` } : option,
  );
  const choosable = choosableIn(run, decision).map(({ id }) => id);
  return { decision: decision.id, options, title: decision.title, passages: passagesOf(run, decision), choosable };
}

function attestationOf(run: Summary, decision: DecisionView): Panel.PanelRun['attestation'] {
  const criteria = run.criteria.filter(({ human }) => human).map(({ id, text }) => ({ id, text }));
  return { ...choiceOf(decision), question: decision.question, criteria };
}

function activityOf({ id, text, startedAt, until, call }: StepView): Panel.PanelActivity {
  return { stepId: id, text, startedAt, until, hasTranscript: call !== null };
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

function checkOf({ id, check, text, before, evidence, isStale, caveats }: CheckView): Panel.PanelCheck {
  return {
    id,
    command: isRunnable(check) ? text : null,
    before: before?.result ?? null,
    result: isStale && evidence?.result === 'pass' ? 'stale' : (evidence?.result ?? null),
    summary: [evidence?.summary, ...caveats].filter(Boolean).join(', '),
  };
}

function findingOf({ id, source, severity, fate, isOpen, claim, where, rejection }: FindingView): Panel.PanelFinding {
  const outcome = rejection && !isOpen ? `${fate} by ${rejection.by}: ${rejection.reason}` : fate;
  return { id, source, severity, fate, isOpen, claim, where: source === 'plan' ? 'in the plan' : where, outcome };
}

function roundOf({ number, phase, result }: RoundView): Panel.PanelRound[] {
  return result ? [{ number, phase, open: result.stillOpen.length, resolved: result.resolved.length }] : [];
}

/** A call that has no end, in a run that nothing drives, ended when the run last moved. */
function callOf(call: CallView, stoppedAt: number | null): Panel.PanelCall {
  const { stepId, role, agent, subject, startedAt, endedAt, result } = call;
  const fault = result === null || result === 'replied' ? null : result.replace('_', ' ');
  return { stepId, role, agent, subject, startedAt, endedAt: endedAt ?? stoppedAt, fault };
}
