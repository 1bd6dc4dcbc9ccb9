// From the last task to success.
import { oneLine, plural } from '../../base/text';
import { CLEANUP, FIX } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import { contractOf, treeOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import { describeFailures, evidenceKeys, shortfalls, type CheckSet } from '../../proof/evidence';
import { needsFixing, needsRound, whyNotDone, reviewFindings } from '../../proof/review';
import { ask, halt, notice, start, together, type Move } from '../common/moves';
import { attest } from '../review/attestation';
import { openRound } from '../review/round';
import { verify } from './checks';
import { deliver } from './delivery';
import { decideReplayFindings, holdViolations, inspect, replayAtClose } from './guard';
import { openCleanup, openFix } from './schedule';

const closingChecks = (run: Run): CheckSet => ({ place: run.home, checks: contractOf(run).checks });

export function close(run: Run): Event[] {
  // Work that was finished on the last iteration is still reviewed, so then the cleanup waits for that.
  const hasTurnLeft = run.iterations < run.limits.max_iterations;
  return (
    verify(run, closingChecks(run)) ??
    guardSkippedWork(run) ??
    fixFailures(run) ??
    (hasTurnLeft ? cleanUp(run) : undefined) ??
    replayAtClose(run) ??
    passReview(run) ??
    cleanUp(run) ??
    decideReplayFindings(run) ??
    attest(run, treeOf(run, run.home)) ??
    audit(run) ??
    deliver(run) ??
    succeed(run)
  );
}

/** A review of existing changes edits nothing until the person asks for that. */
export function offerFix(run: Run): Move {
  if (!run.policy.offerFix || run.closing.fixWanted) return undefined;
  const set = closingChecks(run);
  const reviewing = verify(run, set) ?? (needsRound(run) ? openRound(run) : undefined);
  if (reviewing) return reviewing;
  const open = reviewFindings(run, 'code');
  const failures = shortfalls(run, set);
  if (open.length + failures.length === 0) return undefined;
  const found = [
    open.length > 0 && plural(open.length, 'finding'),
    failures.length > 0 && plural(failures.length, 'failing check'),
  ];
  const detail = [...open.map(({ id, severity, claim }) => `${id} (${severity}) ${claim}`), describeFailures(failures)]
    .join('\n')
    .trim();
  return [
    ask('review_result', `The review ended with ${found.filter(Boolean).join(' and ')}. Fix now?`, {
      detail,
      findings: open.map(({ id }) => id),
    }),
  ];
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
  const cited: Event = { type: 'evidence-cited', keys: evidenceKeys(run, closingChecks(run)), accepted: false };
  const unknown = failures.filter(({ evidence }) => evidence.result === 'unknown');
  if (unknown.length > 0) return [cited, halt(`A check gave no result. ${describeFailures(unknown)}`)];
  return [cited, openFix(run, `Every task is done, and these checks do not pass: ${describeFailures(failures)}.`)];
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
  if (unmet) throw new Error(`The run was about to succeed, but ${unmet}`);
  const checked = contractOf(run).checks.some(({ kind }) => kind !== 'count');
  const reviewed = run.policy.review !== 'never';
  const proof =
    checked && reviewed
      ? 'The checks and the review passed on the same tree.'
      : `The ${checked ? 'checks' : 'review'} passed.`;
  const skipped = run.tasks.filter(
    ({ spec, status }) => status === 'skipped' && spec.id !== FIX && spec.id !== CLEANUP,
  ).length;
  const reason =
    skipped > 0 ? `${proof} One check was enough, so ${plural(skipped, 'task was', 'tasks were')} skipped.` : proof;
  const lastCall = run.attempts.at(-1)?.startedAt ?? 0;
  const unread = run.guidance.filter(({ kind, at }) => kind === 'note' && at > lastCall);
  return [
    ...unread.map(({ text }) => notice(`This note came after the last call, so no agent read it: ${oneLine(text)}`)),
    { type: 'evidence-cited', keys: evidenceKeys(run, closingChecks(run)), accepted: true },
    { type: 'run-ended', outcome: 'succeeded', reason },
  ];
}
