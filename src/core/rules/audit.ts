// Recomputes from a journal's events that the run kept its rules.
import { plural } from '../base/text';
import { rebuild, type RecordedEvent, type RunStarted } from '../events/evolve';
import { spentBudget } from '../model/limits';
import { findingOf } from '../model/lookup';
import type { Run } from '../model/run';
import { reviewsInPhase } from '../model/usage';
import { whyNotDone } from '../proof/proof';
import { isCompleteRejection } from '../proof/review';
import { reviewEffort, reviewCallsOf, usualReviewer } from './review/round';

export interface AuditItem {
  name: string;
  ok: boolean;
  detail: string;
}

type Topic = 'rounds' | 'reviewers' | 'ledger' | 'limits' | 'closing';
type Breach = [Topic, string];

export function audit(started: RunStarted, events: readonly RecordedEvent[]): AuditItem[] {
  const breaches: Breach[] = [];
  const run = rebuild(started, events, (before, event) => breaches.push(...breachesAt(before, event)));
  const rejected = run.findings.filter(({ state }) => state === 'rejected_with_reason');
  for (const { id } of rejected.filter((finding) => !isCompleteRejection(finding)))
    breaches.push(['ledger', `${id} was rejected without a name or a reason.`]);

  const whenSound: Record<Topic, string> = {
    rounds: `${plural(run.rounds.filter(({ result }) => result).length, 'round')}, each with a reply from every reviewer.`,
    reviewers: 'Every reviewer and effort was as configured, or is recorded as a fallback.',
    ledger: `${plural(run.findings.length, 'finding')}; only reviewers resolved theirs, and ${plural(rejected.length, 'rejection has', 'rejections have')} a name and a reason.`,
    limits: 'No step started beyond a limit.',
    closing:
      run.end?.outcome === 'succeeded'
        ? 'The proof held, with its evidence on the closing tree.'
        : 'The run has not claimed success.',
  };
  return Object.entries(whenSound).map(([name, sound]) => {
    const found = breaches.filter(([topic]) => topic === name).map(([, text]) => text);
    return { name, ok: found.length === 0, detail: found.length === 0 ? sound : [...new Set(found)].join(' ') };
  });
}

function breachesAt(run: Run, event: RecordedEvent): Breach[] {
  switch (event.type) {
    case 'step-started': {
      if (event.work.kind !== 'agent') return [];
      const isTurn = event.work.call.role === 'worker';
      const limit =
        spentBudget(run) ?? (isTurn && run.iterations >= run.limits.max_iterations ? 'max_iterations' : undefined);
      return limit ? [['limits', `An agent was called after ${limit} was reached.`]] : [];
    }
    case 'round-opened':
      if (run.rounds.some(({ result }) => !result))
        return [['rounds', `Round ${event.round.number} began before the last had ended.`]];
      return reviewsInPhase(run) >= run.limits.max_reviews
        ? [['limits', `Round ${event.round.number} began after max_reviews was reached.`]]
        : [];
    case 'round-closed':
      return roundBreaches(run, event);
    case 'finding-resolved': {
      const { source } = findingOf(run, event.finding);
      const isConfirmed = event.by === 'reviewer' && run.rounds.at(-1)?.result === null;
      return ['reviewer', 'self', 'person'].includes(source) && !isConfirmed
        ? [['ledger', `${event.finding} was resolved without a reviewer.`]]
        : [];
    }
    case 'run-ended':
      return event.outcome === 'succeeded'
        ? whyNotDone(run).map((why) => ['closing', `The run succeeded without its proof. ${why}`])
        : [];
    default:
      return [];
  }
}

function roundBreaches(run: Run, { result }: Extract<RecordedEvent, { type: 'round-closed' }>): Breach[] {
  const round = run.rounds.at(-1);
  if (!round) return [['rounds', 'A round ended that had not begun.']];
  const calls = reviewCallsOf(run, round);
  const isComplete = result.reviewers.length === calls.length && calls.every(({ key }) => run.calls[key]?.answer);
  const strays = result.reviewers.filter(
    (each) =>
      each.fallbackFor === null &&
      (each.agent !== usualReviewer(run, each) || each.effort !== reviewEffort(run, each.agent)),
  );
  return [
    ...(isComplete
      ? []
      : [['rounds', `Round ${round.number} ended without a reply from every reviewer.`] satisfies Breach]),
    ...strays.map(({ agent }): Breach => [
      'reviewers',
      `In round ${round.number}, ${agent} was not the configured reviewer or effort.`,
    ]),
  ];
}
