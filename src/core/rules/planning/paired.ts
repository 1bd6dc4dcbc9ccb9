// One draft, one review by a pair, and at most one revision.
import { required } from '../../base/errors';
import type { Event } from '../../events/evolve';
import { isUnattended, vendorOf } from '../../model/lookup';
import { type AnswerOf, answerTo, type CallTo, callTo, consult, untilAnswered } from '../common/calls';
import { ask, together, type Move } from '../common/moves';

import type { Finding } from '../../model/finding';
import { findingIds } from '../review/ledger';
import { reviewFindings } from '../../proof/review';
import type { Run } from '../../model/run';
import {
  askAboutBlocker,
  blockerClaim,
  describeBlocker,
  directionChanges,
  isBlocker,
  isWaivable,
  needsRuling,
} from '../review/blockers';
import { obtainDraft } from './draft';
import { whyNeedsEyes } from './eyes';
import type { Draft, Planning, PlanReview } from '../../model/plan';

const MOST_LIGHT_TASKS = 2;

/** Satisfied once the draft is frozen. */
export function reviewOnce(run: Run, planning: Planning): Move {
  const [first, revision] = planning.drafts;
  if (!first) return obtainDraft(run, planning);
  if (!planning.review) return skipReview(run, planning, first) ?? reviewInPair(run, planning, first);
  if (planning.review.verdict === 'reject') {
    const objections = [
      ...planning.review.reviewers.map(({ lens, summary }) => `${lens}: ${summary}`),
      ...reviewFindings(run, 'plan').map(describeBlocker),
    ];
    return [
      ask('plan_rejected', 'The reviewers rejected the plan. Say what should change.', {
        detail: objections.join('\n\n'),
      }),
    ];
  }
  if (revision) return undefined;
  const blockers = reviewFindings(run, 'plan');
  if (blockers.length === 0 && planning.requested === null) return undefined;
  const findings = blockers.map(({ id }) => id);
  return (
    dispose(run, planning, blockers) ??
    obtainDraft(run, planning, { findings, offered: revisionSent(run, planning, findings) })
  );
}

function disposeCall(run: Run, { cycle }: Planning, findings: string[]): CallTo<'planner'> {
  return callTo(run, 'planner', `dispose:${cycle}`, { step: 'dispose', findings });
}

/** One that came with the dispositions. It was written before the person spoke, so it holds only if they had no say. */
function revisionSent(run: Run, planning: Planning, open: string[]): AnswerOf<'planner'> | undefined {
  const answer = answerTo(run, disposeCall(run, planning, open));
  if (!answer?.reply.contract || answer.reply.fixes.length === 0) return undefined;
  const isAccepted = (id: string): boolean =>
    open.includes(id) &&
    answer.call.findings.includes(id) &&
    answer.reply.dispositions.find((each) => each.id === id)?.disposition === 'accepted';
  return planning.review?.blockers.every(isAccepted) ? answer : undefined;
}

/** Only where the person is certain to read the plan, and it is as small as its mode says. */
function skipReview(run: Run, { frame }: Planning, draft: Draft): Move {
  const isSmall = draft.contract.tasks.length <= MOST_LIGHT_TASKS && whyNeedsEyes(run, draft).length === 0;
  if (frame?.mode !== 'light' || !isSmall || isUnattended(run)) return undefined;
  const note = `The review was skipped for a light plan. ${frame.reason}`.trim();
  return [{ type: 'plan-reviewed', review: { verdict: 'skipped', reviewers: [], note, blockers: [], followUps: [] } }];
}

function reviewInPair(run: Run, planning: Planning, draft: Draft): Event[] {
  const frame = required(planning.frame, 'a frame');
  const usual = run.roles.plan_reviewer;
  const otherVendor = Object.values(run.roles).find((agent) => vendorOf(run, agent) !== vendorOf(run, usual));
  const calls = [
    callTo(run, 'plan_reviewer', `review:${planning.cycle}:feasibility`, { lens: 'feasibility' }),
    callTo(run, 'plan_reviewer', `review:${planning.cycle}:coverage`, {
      lens: 'coverage',
      agent: frame.mode === 'thorough' ? otherVendor : usual,
    }),
  ];
  const asking = together(calls, (call) => untilAnswered(run, call));
  if (asking) return asking;

  const answers = calls.map((call) => required(answerTo(run, call), 'a review'));
  const objections = answers.flatMap(({ call, reply }) =>
    reply.findings.map((finding) => ({ lens: call.lens ?? '', finding })),
  );
  const distinct = objections.filter((objection) => {
    const { finding } = objection;
    const copies = objections.filter(
      ({ finding: other }) =>
        other.claim === finding.claim && isBlocker(other, frame, draft) === isBlocker(finding, frame, draft),
    );
    return objection === (copies.find((copy) => !isWaivable(copy.finding, draft)) ?? copies[0]);
  });
  const nextId = findingIds(run);
  const blockers = distinct
    .filter(({ finding }) => isBlocker(finding, frame, draft))
    .map(({ finding }) => ({ ...blockerClaim(finding, draft), id: nextId() }));
  const turns = directionChanges(answers.map(({ reply }) => reply)).map((claim) => ({ ...claim, id: nextId() }));
  const raised = [...blockers, ...turns];

  const oneVendor =
    frame.mode === 'thorough' && new Set(answers.map(({ call }) => vendorOf(run, call.agent))).size === 1;
  const review: PlanReview = {
    verdict: answers.some(({ reply }) => reply.verdict === 'reject')
      ? 'reject'
      : raised.length > 0
        ? 'iterate'
        : 'approve',
    reviewers: answers.map(({ call, reply }) => ({
      lens: call.lens ?? '',
      agent: call.agent,
      verdict: reply.verdict,
      summary: reply.summary,
    })),
    note: oneVendor
      ? 'A thorough plan wants reviewers from two vendors. Only one was available, so both reviews fell back to it.'
      : null,
    blockers: raised.map(({ id }) => id),
    followUps: distinct
      .filter(({ finding }) => !isBlocker(finding, frame, draft))
      .map(({ lens, finding }) => ({
        lens,
        severity: finding.severity,
        claim: finding.claim,
        action: finding.required_action,
      })),
  };
  return [
    ...raised.map((claim): Event => ({ type: 'finding-raised', claim, round: null, roundsOpen: 0 })),
    ...turns.map(({ id }) => needsRuling(id)),
    { type: 'plan-reviewed', review },
  ];
}

/** The planner classes every blocker, and whatever it does not accept goes to the person before a revision exists. */
function dispose(run: Run, planning: Planning, blockers: Finding[]): Move {
  const unclassed = blockers.filter(({ disposition }) => !disposition).map(({ id }) => id);
  if (unclassed.length > 0) {
    const call = disposeCall(run, planning, unclassed);
    const dispositions = answerTo(run, call)?.reply.dispositions;
    if (!dispositions) return consult(run, call);
    return unclassed.map((id): Event => {
      const { disposition, reason } = required(
        dispositions.find((each) => each.id === id),
        `a disposition of ${id}`,
      );
      return { type: 'finding-disposed', finding: id, by: 'planner', kind: disposition, reason };
    });
  }
  const contested = blockers.filter(({ disposition }) => disposition?.kind !== 'accepted');
  return contested.length > 0 ? contested.map(askAboutBlocker) : undefined;
}
