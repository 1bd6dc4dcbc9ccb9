// A change that was there before the run: it is proved like any other, and edited only if the person asks.
import { plural } from '../../base/text';
import { FIX } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import type { Wording } from '../../model/decisions';
import { examinedBase, treeOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import type { Finished } from '../../model/steps';
import { closingChecks, describeFailures, readings, shortfalls } from '../../proof/evidence';
import { proofOf } from '../../proof/proof';
import { reportViolations } from '../../proof/reports';
import { needsRound, reviewFindings } from '../../proof/review';
import { isWaived } from '../../proof/waivers';
import { ask, halt, type Move, start } from '../common/moves';
import { openRound } from '../review/round';
import { verify } from './checks';
import { citation } from './citation';
import { tryAgain } from './flakes';
import { replayFindings, isAbout, raise, resolveGone } from './guard';
import { unknownReplay, violationsIn } from './replay';
import { tryOldSource } from './show-change';

export function offerFix(run: Run): Move {
  if (!run.policy.offerFix || run.closing.fixWanted) return undefined;
  const set = closingChecks(run);
  const reviewing =
    verify(run, set) ??
    tryAgain(run, set, shortfalls(run, set)) ??
    examine(run) ??
    tryOldSource(run) ??
    giveVerdict(run) ??
    (needsRound(run) ? openRound(run) : undefined);
  if (reviewing) return reviewing;
  if (reviewFindings(run, 'code').length + shortfalls(run, set).length === 0) return undefined;
  const { question, ...about } = reviewResult(run);
  return [ask('review_result', question, about)];
}

export function reviewResult(run: Run): Pick<Wording, 'question' | 'detail' | 'findings'> {
  const open = reviewFindings(run, 'code');
  const failures = shortfalls(run, closingChecks(run));
  const found = [
    open.length > 0 && plural(open.length, 'finding'),
    failures.length > 0 && plural(failures.length, 'failing check'),
  ];
  const lines = [...open.map(({ id, severity, claim }) => `${id} (${severity}) ${claim}`), describeFailures(failures)];
  return {
    question: `The review ended with ${found.filter(Boolean).join(' and ') || 'nothing that is still open'}. Fix now?`,
    detail: lines.join('\n').trim(),
    findings: open.map(({ id }) => id),
  };
}

function giveVerdict(run: Run): Move {
  const unmet = run.policy.verdictOnly ? proofOf(run).filter(({ state }) => state === 'unmet') : [];
  if (unmet.length === 0) return undefined;
  return [citation(run, closingChecks(run), { accepted: false }), halt(unmet.map(({ text }) => text).join(' '))];
}

/** Satisfied once the guard has read the whole change as it is now. */
export function examine(run: Run): Move {
  const [base, tree] = [examinedBase(run), treeOf(run, run.home)];
  return base === null || run.closing.examined?.tree === tree
    ? undefined
    : start(run, { kind: 'examine', place: run.home, tree, base });
}

/** No worker of the run wrote it, so all that is found waits for the person, as a replay's findings do. */
export function examined(run: Run, { tree, result }: Extract<Finished, { kind: 'examine' }>): Event[] {
  const { inspection, replay, originals } = result;
  const fromBase = { ...run, standing: run.baseline ?? {} };
  const read = [
    ...inspection.violations,
    ...reportViolations(fromBase, readings(run, closingChecks(run)), [inspection]),
  ];
  const isCounted = read.some(({ rule }) => rule === 'test-count-fell' || rule === 'test-deleted');
  const replayed = violationsIn(run, replay).filter(({ rule }) => rule !== 'fewer-tests' || !isCounted);
  const causes = [...read, ...replayed].filter((violation) => !isWaived(run, violation));
  const open = replayFindings(run);
  const unraised = causes.filter((violation) => !open.some((finding) => isAbout(finding, violation)));
  const guarded = Object.fromEntries(Object.entries(originals).filter(([path]) => inspection.toReplay.includes(path)));
  return [
    { type: 'change-examined', tree, inspection },
    { type: 'checks-replayed', task: null, tree, whole: true, unknown: replay.verdict === 'unknown' },
    ...(replay.verdict === 'unknown' ? unknownReplay(run, guarded, replay.reason) : []),
    ...(resolveGone(open, causes, tree) ?? []),
    ...raise(run, unraised, { task: FIX, replayed: true, originals, tree }),
  ];
}
