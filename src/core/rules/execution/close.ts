// From the last task to success.
import { oneLine, plural } from '../../base/text';
import { isRunnable, CLEANUP, FIX } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import { spentBudget } from '../../model/limits';
import { examinedBase, contractOf, hasFullProof, treeOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import { reviewsInPhase } from '../../model/usage';
import { checksShowNothing } from '../../proof/check-rows';
import { closingChecks, readings, describeFailures, shortfalls } from '../../proof/evidence';
import { whyNotDone } from '../../proof/proof';
import { reportViolations } from '../../proof/reports';
import { needsFixing, needsRound } from '../../proof/review';
import { inform, halt, start, together, type Move, WAIT } from '../common/moves';
import { attest } from '../review/attestation';
import { openRound } from '../review/round';
import { verify } from './checks';
import { citation } from './citation';
import { deliver } from './delivery';
import { examine } from './existing-change';
import { holdViolations, inspect, raise, startOf } from './guard';
import { decideReplayFindings, replayAtClose } from './replay';
import { openCleanup, openFix } from './schedule';
import { showChange } from './show-change';

export function close(run: Run): Event[] {
  // Work that was finished on the last iteration is still reviewed, so then the cleanup waits for that.
  const hasTurnLeft = run.iterations < run.limits.max_iterations;
  return (
    verify(run, closingChecks(run)) ??
    guardSkippedWork(run) ??
    fixFailures(run) ??
    holdReports(run) ??
    heedNotes(run) ??
    (hasTurnLeft ? cleanUp(run) : undefined) ??
    replayAtClose(run) ??
    examine(run) ??
    showChange(run) ??
    passReview(run) ??
    cleanUp(run) ??
    decideReplayFindings(run) ??
    attest(run, treeOf(run, run.home)) ??
    audit(run) ??
    deliver(run) ??
    succeed(run)
  );
}

/** What a skipped task left behind is part of the result, so it is held to the same rules. */
function guardSkippedWork(run: Run): Move {
  const skipped = run.tasks.filter(({ status, edited }) => status === 'skipped' && edited);
  return together(
    skipped,
    (task) => inspect(run, task) ?? holdViolations(run, task, 'scope') ?? holdViolations(run, task, 'guard'),
  );
}

function fixFailures(run: Run): Move {
  const failures = shortfalls(run, closingChecks(run));
  if (failures.length === 0) return undefined;
  const cited = citation(run, closingChecks(run), { accepted: false });
  const unknown = failures.filter(({ evidence }) => evidence.result === 'unknown');
  if (unknown.length > 0) return [cited, halt(`A check gave no result. ${describeFailures(unknown)}`)];
  return [cited, openFix(run, `Every task is done, and these checks do not pass: ${describeFailures(failures)}.`)];
}

/** Some checks run only now, and their runners' reports count like any other's. */
function holdReports(run: Run): Move {
  if (examinedBase(run) !== null) return undefined;
  const inspections = run.tasks.flatMap(({ inspection }) => inspection ?? []);
  const violations = reportViolations(run, readings(run, closingChecks(run)), inspections);
  if (violations.length === 0) return undefined;
  const context = { task: FIX, replayed: false, originals: startOf(run), tree: treeOf(run, run.home) };
  return [openFix(run, null), ...raise(run, violations, context)];
}

/** A note that came after the last turn began gets a turn of its own, unless that would cost the run its success. */
function heedNotes(run: Run): Move {
  if (unreadNotes(run).length === 0 || whyNoTurn(run) !== null) return undefined;
  const feedback =
    'The person left a note after the last turn began. Do what it asks, or say why nothing has to change.';
  return run.steps.length > 0 ? WAIT : [openFix(run, feedback)];
}

const unreadNotes = ({ guidance }: Run): Run['guidance'] => guidance.filter(({ unread }) => unread);

function whyNoTurn(run: Run): string | null {
  if (!hasFullProof(run) || (run.policy.offerFix && !run.closing.fixWanted))
    return 'No worker had a turn after this note';
  const hasNoRound = run.policy.review !== 'never' && reviewsInPhase(run) >= run.limits.max_reviews;
  const isSpent = run.iterations >= run.limits.max_iterations || hasNoRound || spentBudget(run);
  return isSpent ? 'No turn was left for this note' : null;
}

function cleanUp(run: Run): Move {
  const isDue = run.profile.cleanup && run.changes.length > 0 && !run.tasks.some(({ spec }) => spec.id === CLEANUP);
  return isDue ? [openCleanup(run)] : undefined;
}

function passReview(run: Run): Move {
  if (needsFixing(run)) return [openFix(run, null)];
  return needsRound(run) ? openRound(run) : undefined;
}

function audit(run: Run): Move {
  const tree = treeOf(run, run.home);
  return run.closing.auditedTree === tree ? undefined : start(run, { kind: 'audit', tree });
}

function succeed(run: Run): Event[] {
  const [unmet] = whyNotDone(run);
  if (unmet) throw new Error(`The run was about to succeed without its proof. ${unmet}`);
  const checked = contractOf(run).checks.some(isRunnable) && !checksShowNothing(run);
  const reviewed = run.policy.review !== 'never';
  let proof = `The ${checked ? 'checks' : 'review'} passed.`;
  if (checked && reviewed) proof = 'The checks and the review passed on the final code.';
  if (!checked && !reviewed) proof = 'Nothing failed, but no test ran and nobody reviewed it.';
  const skipped = run.tasks.filter(
    ({ spec, status }) => status === 'skipped' && spec.id !== FIX && spec.id !== CLEANUP,
  ).length;
  const reason =
    skipped > 0 ? `${proof} One check was enough, so ${plural(skipped, 'task was', 'tasks were')} skipped.` : proof;
  const unread = unreadNotes(run).map(({ text }) => `${whyNoTurn(run) ?? ''}, so no worker read it: ${oneLine(text)}`);
  return [
    ...unread.map((text) => inform('unread-note', text)),
    citation(run, closingChecks(run), { accepted: true }),
    { type: 'run-ended', outcome: 'succeeded', reason: [reason, ...unread.slice(-1)].join(' ') },
  ];
}
