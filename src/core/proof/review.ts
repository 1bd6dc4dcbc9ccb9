// Whether review may close. Everything here is computed from the records each time.
import { listOf } from '../base/text';
import { isOpen, type Finding, type Phase, type Round, bySeverity } from '../model/finding';
import { isFinished, planningOf, treeOf } from '../model/lookup';
import type { Run } from '../model/run';
import { met, none, type RowRule, unmet, waived } from './row';

export function phaseOfFinding({ source }: Finding): Phase | undefined {
  if (source === 'guard' || source === 'scope') return undefined;
  return source === 'plan' ? 'plan' : 'code';
}

/** What reviewers have raised in a phase and is still open, the most severe first. */
export function reviewFindings(run: Run, phase: Phase): Finding[] {
  const open = run.findings.filter((finding) => isOpen(finding) && phaseOfFinding(finding) === phase);
  return open.toSorted(bySeverity);
}

export function phaseNow(run: Run): Phase {
  return run.contract ? 'code' : 'plan';
}

export function lastRound(run: Run): Round | undefined {
  return run.rounds.findLast((round) => round.phase === phaseNow(run) && round.result);
}

export function subjectNow(run: Run): string {
  return run.contract ? treeOf(run, run.home) : (planningOf(run).drafts.at(-1)?.hash ?? '');
}

export function remainingTasks(run: Run): string[] {
  const planned = new Set(run.contract?.tasks.map(({ id }) => id));
  return run.tasks.filter((task) => !isFinished(task) && planned.has(task.spec.id)).map(({ spec }) => spec.id);
}

/** A review made while tasks remained overlooked their absence on purpose, so it cannot be the last. */
export function isReviewed(run: Run): boolean {
  const round = lastRound(run);
  const wasPartial = round !== undefined && round.remaining.length > 0 && remainingTasks(run).length === 0;
  return round?.subject === subjectNow(run) && round.amendments === run.amendments && !wasPartial;
}

export function isUnheard({ state, dispute }: Finding): boolean {
  return state === 'disputed' && dispute?.reviewer === null;
}

/** What has not changed is not reviewed again, except to hear a dispute. */
export function needsRound(run: Run): boolean {
  // Only a reviewer closes a comment of the person's, so one is called for that even where review is off.
  if (run.contract && run.policy.review === 'never' && reviewFindings(run, 'code').length === 0) return false;
  const isUntouched = remainingTasks(run).length > 0 && !lastRound(run) && subjectNow(run) === run.checkpoints[0]?.tree;
  return (!isReviewed(run) && !isUntouched) || reviewFindings(run, phaseNow(run)).some(isUnheard);
}

export function needsFixing(run: Run): boolean {
  const open = reviewFindings(run, phaseNow(run)).filter(({ state }) => state === 'open');
  return open.some(({ answered }) => !answered) || (open.length > 0 && !needsRound(run));
}

export function isCompleteRejection({ rejection }: Finding): boolean {
  return rejection !== null && rejection.by !== '' && rejection.reason.trim() !== '';
}

export const reviewRow: RowRule = (run) => {
  const raised = run.findings.filter(({ guard }) => !guard);
  const open = raised.filter(isOpen).map(({ id }) => id);
  const rejected = run.findings.filter(({ state }) => state === 'rejected_with_reason');
  if (open.length > 0) return unmet(`Still open: ${listOf(open)}.`);
  if (!rejected.every(isCompleteRejection)) return unmet('A rejection lacks its author or its reason.');
  if (run.policy.review === 'never') return none('The code was not reviewed.');
  if (!isReviewed(run)) return unmet('The final code has not been reviewed.');
  const reviewers = [...new Set(lastRound(run)?.result?.reviewers.map(({ agent }) => agent))];
  const reviewed = `${reviewers.join(' and ')} reviewed the final code`;
  const overruled = rejected.filter((finding) => phaseOfFinding(finding) === 'code').map(({ id }) => id);
  return overruled.length > 0
    ? waived(`${reviewed}, and you rejected ${listOf(overruled)}.`)
    : met(`${reviewed}, and nothing is open.`);
};
