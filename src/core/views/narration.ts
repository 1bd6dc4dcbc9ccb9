// Steps and events in plain words.
import { commandLine, duration, listOf, oneLine, plural } from '../base/text';
import type { RecordedEvent } from '../events/evolve';
import { findingOf } from '../model/lookup';
import type { Run } from '../model/run';
import type { Call, Work } from '../model/steps';
import { roleName } from '../rules/common/calls';

/** A line for a log. One that `asks` is left out where the question itself is put. */
export interface News {
  text: string;
  asks: boolean;
}

export function describeWork(run: Run, work: Work): string {
  switch (work.kind) {
    case 'agent':
      return describeCall(run, work.call);
    case 'wait':
      return `${waitText(run, work.key)} until ${new Date(work.until).toISOString().slice(11, 19)} UTC`;
    case 'check':
      return `Running check ${work.check}`;
    case 'prepare':
      return `Running ${listOf(run.setup.settings.prepare.map(commandLine))}`;
    case 'survey':
      return 'Running the checks on the code as it was';
    case 'examine':
      return 'Reading the change for shortcuts';
    case 'contrast':
      return 'Trying the tests on the old source';
    case 'observe':
      return 'Taking a snapshot';
    case 'probe':
      return 'Making sure that the checks can start';
    case 'inspect':
      return `Reading the changes of ${work.task}`;
    case 'replay':
      return 'Replaying the old checks on the new code';
    case 'install':
      return `Running ${commandLine(work.install.command)}`;
    case 'restore':
      return work.losses
        ? 'Bringing your work back'
        : `Restoring ${listOf([...Object.keys(work.originals), ...(work.hidden ?? [])], 3)}`;
    case 'sync':
      return 'Preparing a worktree';
    case 'merge':
      return `Merging ${work.task}`;
    case 'apply':
      return `Applying ${work.task ?? 'the result'}`;
    case 'checkpoint':
      return 'Writing a checkpoint';
    case 'audit':
      return 'Auditing the record';
  }
}

export function waitText(run: Run, key: string): string {
  return run.calls[key]?.faults.at(-1)?.kind === 'outage' ? 'Waiting out an outage' : 'Waiting for a quota';
}

function describeCall(run: Run, { role, agent, task, lens, step, topic, readOnly }: Call): string {
  switch (role) {
    case 'worker':
      return `${agent} is ${readOnly ? 'investigating' : 'working on'} ${task ?? ''}`;
    case 'reviewer':
      return `${agent} is reviewing the change`;
    case 'self_reviewer':
      return `${agent} is reviewing its own change`;
    case 'recovery':
      return `${agent} is diagnosing the failure of ${task ?? ''}`;
    case 'router':
      return `${agent} is sizing up the goal`;
    case 'explorer':
    case 'analyst':
      return `${agent} (${roleName(role)}) is looking into: ${oneLine(topic ?? '', 60)}`;
    case 'ideator':
      return `${agent} is writing an independent plan`;
    case 'planner':
      return `${agent} is ${step === 'dispose' ? 'weighing the objections' : run.planning?.drafts.length ? 'revising the plan' : 'drafting the plan'}`;
    case 'plan_reviewer':
      return `${agent} is reviewing the plan (${lens ?? ''})`;
  }
}

const WORTH_A_LINE: Work['kind'][] = [
  'agent',
  'wait',
  'survey',
  'examine',
  'contrast',
  'replay',
  'install',
  'restore',
  'merge',
];

const LONG_CHECK_MS = 3000;

/** A log that says nothing for minutes looks like a hang. */
function mayBeLong(run: Run, work: Work): boolean {
  if (work.kind !== 'check') return work.kind === 'prepare';
  return ((run.latest[work.check] ?? run.baseline?.[work.check])?.durationMs ?? Infinity) >= LONG_CHECK_MS;
}

/** `run` may be from any time after the events. */
export function newsOf(run: Run, events: readonly RecordedEvent[]): News[] {
  return events.flatMap((event) => {
    const text = narrate(run, event);
    return text === null ? [] : [{ text, asks: event.type === 'decision-asked' }];
  });
}

/** Null for bookkeeping. */
function narrate(run: Run, event: RecordedEvent): string | null {
  switch (event.type) {
    case 'step-started':
      return WORTH_A_LINE.includes(event.work.kind) || mayBeLong(run, event.work)
        ? describeWork(run, event.work)
        : null;
    case 'agent-faulted': {
      const call = run.attempts.findLast(({ stepId }) => stepId === event.stepId)?.call;
      return `${call?.agent ?? 'An agent'} gave no usable reply: ${oneLine(event.fault.message)}`;
    }
    case 'plan-framed':
      return `Planning in ${event.frame.mode} mode`;
    case 'draft-refused':
      return `The draft was sent back with ${plural(event.problems.length, 'problem')}`;
    case 'draft-accepted':
      return event.rival
        ? null
        : `Plan v${event.draft.version} has ${plural(event.draft.contract.tasks.length, 'task')}`;
    case 'plan-reviewed':
      return `Plan review: ${event.review.verdict}, with ${plural(event.review.blockers.length, 'blocker')}`;
    case 'check-finished': {
      const { result, summary, durationMs } = event.evidence;
      return `Check ${listOf(event.checks)}: ${result}${result === 'pass' ? '' : `, ${oneLine(summary)}`} (${duration(durationMs)})`;
    }
    case 'turn-taken':
      if (event.reply.status === 'question') return `${event.task}: the worker has a question.`;
      return `${event.task}: the worker says ${event.reply.status}. ${oneLine(event.reply.summary)}`.trim();
    case 'recovery-given':
      return `${event.task}: hypothesis: ${oneLine(event.hypothesis)}`;
    case 'task-done':
      return `${event.task} is done`;
    case 'task-skipped':
      return `${event.task} is skipped`;
    case 'task-blocked':
      return `${event.task} is blocked: ${oneLine(event.reason)}`;
    case 'finding-raised': {
      const { id, severity, claim, file, line } = event.claim;
      return `${id} (${severity}) ${oneLine(claim)}${file === null ? '' : ` [${file}${line === null ? '' : `:${line}`}]`}`;
    }
    case 'finding-resolved':
      return `${event.finding} is resolved`;
    case 'finding-reopened':
      return `${event.finding} is open again`;
    case 'finding-rejected':
      return `${event.finding} is ${findingOf(run, event.finding).guard ? 'accepted' : 'rejected'}: ${oneLine(event.reason)}`;
    case 'dispute-opened':
      return `${event.finding} is disputed: ${oneLine(event.position)}`;
    case 'round-closed':
      return `Review: ${event.result.raised.length} new, ${event.result.resolved.length} resolved, ${event.result.stillOpen.length} open`;
    case 'decision-asked':
      return `Decision needed: ${event.decision.question}`;
    case 'decision-answered':
      return `${event.decision} was answered: ${event.option}`;
    case 'notice-given':
      return oneLine(event.text, 400);
    case 'run-paused':
      return event.reason;
    case 'run-ended':
      return `The run ${event.outcome === 'succeeded' ? 'succeeded' : `ended as ${event.outcome}`}. ${endReason(run)}`;
    default:
      return null;
  }
}

export function endReason({ end, limits }: Run): string {
  if (!end?.limit) return end?.reason ?? '';
  const name = end.limit.replace('max_', '').replace('_', ' ');
  const limit = `${end.limit === 'max_cost' ? '$' : ''}${limits[end.limit]}`;
  return `The limit on ${name} (${limit}) is used up. Raise it to go on from here. ${end.reason}`.trim();
}
