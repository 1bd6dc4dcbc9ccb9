// The whole loop, from the top. Each rule looks at the run as it is now, so a crash at any point loses only the step
// that was under way.
import { oneLine } from '../base/text';
import type { Event } from '../events/evolve';
import { isOpen } from '../model/finding';
import { findingOf, planningOf } from '../model/lookup';
import type { Run } from '../model/run';
import { admitIssue, openOrigin } from './admission';
import { shareBudget } from './common/budget';
import { start, WAIT, type Move } from './common/moves';
import { requireFailingCheck, settleBaseline, takeBaseline } from './execution/baseline';
import { close } from './execution/close';
import { offerFix } from './execution/existing-change';
import { tryLanes } from './execution/lanes';
import { recoverLosses, recordLeftovers } from './execution/places';
import { work } from './execution/schedule';
import { surveyWhilePlanning } from './execution/survey';
import { seekApproval } from './planning/approval';
import { converge } from './planning/converge';
import { finishRevision } from './planning/draft';
import { reviewOnce } from './planning/paired';
import { framePlan } from './planning/route';
import { finishRound } from './review/round';

const AUDIT_EVERY_ROUNDS = 5;

/** What should be recorded next. Nothing means that the run waits, for a step or for the person. */
export function advance(run: Run): Event[] {
  if (run.end || run.paused !== null) return WAIT;
  if (run.stopping) return recordLeftovers(run) ?? [stop(run.stopping)];
  const move = withdrawMootDecisions(run) ?? (run.halted === null ? proceed(run) : WAIT);
  if (move.length > 0) return move;
  if (run.steps.length > 0) return shareBudget(run) ?? WAIT;
  return recordLeftovers(run) ?? standstill(run);
}

function proceed(run: Run): Event[] {
  return (
    recoverLosses(run) ??
    admitIssue(run) ??
    openOrigin(run) ??
    surveyWhilePlanning(run) ??
    auditWhenDue(run) ??
    finishRound(run) ??
    awaitPerson(run) ??
    (run.contract ? execute(run) : plan(run))
  );
}

function plan(run: Run): Event[] {
  const planning = planningOf(run);
  if (!planning.frame) return framePlan(run, planning);
  const review = run.policy.planning === 'converge' ? converge : reviewOnce;
  return finishRevision(run, planning) ?? review(run, planning) ?? seekApproval(run, planning);
}

function execute(run: Run): Event[] {
  return (
    takeBaseline(run) ??
    offerFix(run) ??
    requireFailingCheck(run) ??
    settleBaseline(run) ??
    tryLanes(run) ??
    work(run) ??
    close(run)
  );
}

export function stop(how: 'pause' | 'cancel'): Event {
  if (how === 'pause') return { type: 'run-paused', by: 'person', reason: 'Paused. Edits so far are kept.' };
  return { type: 'run-ended', outcome: 'cancelled', reason: 'Cancelled. Edits so far are kept.' };
}

function withdrawMootDecisions(run: Run): Move {
  const moot = run.decisions.filter(
    ({ findings }) => findings.length > 0 && !findings.some((id) => isOpen(findingOf(run, id))),
  );
  return moot.length > 0 ? moot.map(({ id }) => ({ type: 'decision-withdrawn', decision: id })) : undefined;
}

function auditWhenDue(run: Run): Move {
  const { auditedRounds } = run.closing;
  const rounds = run.rounds.filter(({ result }) => result).length;
  const isDue =
    auditedRounds === null || Math.floor(rounds / AUDIT_EVERY_ROUNDS) > Math.floor(auditedRounds / AUDIT_EVERY_ROUNDS);
  return isDue ? start(run, { kind: 'audit', tree: null }) : undefined;
}

/** A decision about one task holds that task alone, and one about a call or a file holds only what needs it. */
function awaitPerson(run: Run): Move {
  return run.decisions.some(({ task, kind }) => task === null && kind !== 'agent_unavailable' && kind !== 'guard')
    ? WAIT
    : undefined;
}

/** Nothing is under way and nothing can start. Success has had its chance, and a spent limit outranks a dead end. */
function standstill(run: Run): Event[] {
  if (run.limitReached === null && run.halted === null && run.decisions.length > 0) return WAIT;
  const blocked = run.tasks.flatMap(({ spec, blocked }) =>
    blocked ? [`Task ${spec.id} is blocked: ${oneLine(blocked.reason, 500)}`] : [],
  );
  const reasons = run.halted === null ? blocked : [run.halted, ...blocked];
  const stalledOnLastTurn =
    run.iterations >= run.limits.max_iterations && run.tasks.some((task) => task.blocked?.stalled);
  const limit = run.limitReached ?? (stalledOnLastTurn ? 'max_iterations' : null);
  if (limit) return [{ type: 'run-ended', outcome: 'exhausted', reason: reasons.join(' '), limit }];
  if (reasons.length === 0) throw new Error('The run cannot go on, and nothing says why');
  return [{ type: 'run-ended', outcome: 'blocked', reason: reasons.join(' ') }];
}
