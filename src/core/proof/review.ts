// Whether review, and the run, may close. Everything here is computed from the records each time.
import { listOf } from '../base/text';
import { isOpen, type Finding, type Phase, type Round, bySeverity } from '../model/finding';
import { contractOf, isFinished, planningOf, treeOf } from '../model/lookup';
import type { Run } from '../model/run';
import { needsAttestation } from './attestation';
import { readings, shortfalls } from './evidence';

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

function lastRound(run: Run): Round | undefined {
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
function isReviewed(run: Run): boolean {
  const round = lastRound(run);
  const wasPartial = round !== undefined && round.remaining.length > 0 && remainingTasks(run).length === 0;
  return round?.subject === subjectNow(run) && round.amendments === run.amendments && !wasPartial;
}

export function isUnheard({ state, dispute }: Finding): boolean {
  return state === 'disputed' && dispute?.reviewer === null;
}

/** What has not changed is not reviewed again, except to hear a dispute. */
export function needsRound(run: Run): boolean {
  if (run.contract && run.policy.review === 'never') return false;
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

/** The first promise, as a list of what still stands in its way. */
export function whyNotDone(run: Run): string[] {
  const tree = treeOf(run, run.home);
  const set = { place: run.home, checks: contractOf(run).checks };
  const open = run.findings.filter(isOpen).map(({ id }) => id);
  const incomplete = run.findings.filter(
    (finding) => finding.state === 'rejected_with_reason' && !isCompleteRejection(finding),
  );
  const rules: [met: boolean, otherwise: string][] = [
    [run.tasks.every(isFinished), 'a task is not done'],
    [run.places[run.home]?.stale === null, 'the tree may have changed since it was last seen'],
    [readings(run, set).length === set.checks.length, 'a check has no result on the closing tree'],
    [shortfalls(run, set).length === 0, 'a check does not pass on the closing tree'],
    [run.policy.review === 'never' || isReviewed(run), 'the closing tree has not been reviewed'],
    [run.policy.review !== 'never' || set.checks.length > 0, 'there is neither a check nor a review'],
    [open.length === 0, `${listOf(open)} remained open`],
    [incomplete.length === 0, 'a rejection lacks its author or its reason'],
    [!needsAttestation(run) || run.closing.attested?.subject === tree, 'the closing tree has not been attested'],
  ];
  return rules.flatMap(([met, otherwise]) => (met ? [] : [otherwise]));
}
