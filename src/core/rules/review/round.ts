// One round of review, of code or of a converging plan.
import { required } from '../../base/errors';
import { after, type Event } from '../../events/evolve';
import { HIGHEST_EFFORT } from '../../model/agents';
import { bySeverity, type Round, type RoundReviewer } from '../../model/finding';
import { spentBudget } from '../../model/limits';
import { findingOf, vendorOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import { reviewsInPhase } from '../../model/usage';
import { isUnheard, phaseNow, remainingTasks, subjectNow, reviewFindings } from '../../proof/review';
import { answerTo, callTo, unavailable, untilAnswered, type AnswerOf, type CallTo } from '../common/calls';
import { reach, together, WAIT, type Move } from '../common/moves';
import { workerVendors } from '../common/sides';
import { aboutReturn, askAboutDispute, escalate } from './escalation';
import { mergeReviews } from './merge';
import { rulingsIn } from './rulings';

export type ReviewRole = 'reviewer' | 'self_reviewer' | 'plan_reviewer';

export function openRound(run: Run): Event[] {
  const spent = reviewsInPhase(run) >= run.limits.max_reviews ? 'max_reviews' : spentBudget(run);
  if (spent) return disputesUnheard(run) ?? reach(run, spent);
  const circling = aboutReturn(run);
  if (circling) return circling;
  const phase = phaseNow(run);
  const findings = reviewFindings(run, phase).map(({ id }) => id);
  const round = {
    number: run.rounds.length + 1,
    phase,
    subject: subjectNow(run),
    findings,
    remaining: remainingTasks(run),
    amendments: run.amendments,
  };
  return [{ type: 'round-opened', round }];
}

/** A dispute reaches the person even when no round is left in which to hear it. */
function disputesUnheard(run: Run): Move {
  const unheard = reviewFindings(run, phaseNow(run)).filter(isUnheard);
  const position = 'Nothing more than the finding itself: no review round was left.';
  if (unheard.length === 0) return undefined;
  return unheard.flatMap((finding) => [
    { type: 'dispute-heard', finding: finding.id, position },
    askAboutDispute(finding, position),
  ]);
}

/** The external reviewer keeps one thread for each phase. A self-reviewer starts anew every round. */
export function reviewCallsOf(run: Run, { number, phase, findings }: Round): CallTo<ReviewRole>[] {
  const [external, self] = [`round:${number}:external`, `round:${number}:self`];
  if (phase === 'plan') {
    return [
      callTo(run, 'plan_reviewer', external, { lens: 'external', findings, thread: phase }),
      callTo(run, 'plan_reviewer', self, { lens: 'self', findings, agent: run.roles.self_reviewer }),
    ];
  }
  const reviewer = callTo(run, 'reviewer', external, { findings, thread: phase });
  return run.policy.selfReview ? [reviewer, callTo(run, 'self_reviewer', self, { findings })] : [reviewer];
}

/** Satisfied while no round is open. */
export function finishRound(run: Run): Move {
  const round = run.rounds.at(-1);
  if (!round || round.result) return undefined;
  const calls = reviewCallsOf(run, round);
  const asking = together(calls, (call) => requireCrossVendor(run, call) ?? untilAnswered(run, call));
  if (asking) return asking;

  const answers = calls.map((call) => required(answerTo(run, call), 'a review'));
  const merged = mergeReviews(run, round, answers);
  const ledger = after(run, merged);
  const stillOpen = reviewFindings(ledger, round.phase).map(({ id }) => id);
  const raised = merged.flatMap((event) =>
    event.type === 'finding-raised' ? [event.claim.id] : event.type === 'finding-reopened' ? [event.finding] : [],
  );
  const resolved = merged.flatMap((event) => (event.type === 'finding-resolved' ? [event.finding] : []));
  const reviewers = answers.map((answer) => reviewerRecord(run, answer));
  const result = { reviewers, raised, resolved, stillOpen, criteria: rulingsIn(run, round, answers) };
  const closed: Event = { type: 'round-closed', result };
  const graver = round.findings.filter((id) => findingOf(ledger, id).salience > findingOf(run, id).salience);
  const returned = run.findings.filter(
    (before) => before.rejection && bySeverity(findingOf(ledger, before.id), before) < 0,
  );
  const changes = { scored: [...raised, ...graver], returned: returned.map(({ id }) => id) };
  return [...merged, closed, ...escalate(after(ledger, [closed]), result, changes)];
}

function requireCrossVendor(run: Run, call: CallTo<ReviewRole>): Move {
  if (call.role !== 'reviewer' || !run.setup.settings.review.require_cross_vendor || answerTo(run, call))
    return undefined;
  if (!workerVendors(run).has(vendorOf(run, call.agent))) return undefined;
  if (run.decisions.some(({ kind, subject }) => kind === 'agent_unavailable' && subject.call === call.key)) return WAIT;
  return [
    unavailable(
      run,
      call,
      'It is from the same vendor as the worker, and review.require_cross_vendor asks for another.',
    ),
  ];
}

/** The effort that a review is meant to have. Null for an agent that has no such setting. */
export function reviewEffort(run: Run, agent: string): string | null {
  const config = run.setup.settings.agents[agent];
  return config && 'effort' in config ? (config.effort ?? HIGHEST_EFFORT) : null;
}

export function usualReviewer(run: Run, { role, lens }: Pick<RoundReviewer, 'role' | 'lens'>): string {
  return run.roles[lens === 'self' ? 'self_reviewer' : role];
}

function reviewerRecord(run: Run, { call, reply, effort }: AnswerOf<ReviewRole>): RoundReviewer {
  const { role, lens, agent } = call;
  const usual = usualReviewer(run, call);
  const asConfigured = agent === usual && effort === reviewEffort(run, agent);
  return {
    role,
    lens,
    agent,
    vendor: vendorOf(run, agent),
    effort,
    fallbackFor: asConfigured ? null : usual,
    verdict: reply.verdict,
    summary: reply.summary,
  };
}
