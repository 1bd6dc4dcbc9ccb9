// Findings and rounds, as a report holds them.
import type { Dispute, Finding, Round, RoundReviewer } from '../../core/model/finding';
import type { PlanReview } from '../../core/model/plan';
import type { FindingView, RoundView } from '../../core/views/summary';

type Kept = 'id' | 'source' | 'severity' | 'salience' | 'state' | 'claim' | 'file' | 'line' | 'quote' | 'confirmed';

export interface FindingRecord extends Pick<Finding, Kept | 'link' | 'rejection'> {
  fate: FindingView['fate'];
  required_action: string;
  raised_round: number | null;
  closed_round: number | null;
  dispute: Dispute | null;
  history: { by: string; text: string }[];
}

export interface RoundRecord extends Pick<Round, 'number' | 'phase' | 'subject'> {
  complete: boolean;
  reviewers: (Omit<RoundReviewer, 'fallbackFor'> & { fallback_for: string | null })[];
  raised: string[];
  resolved: string[];
  still_open: string[];
}

export type PlanReviewRecord = Omit<PlanReview, 'followUps'> & { follow_ups: PlanReview['followUps'] };

export function planReviewRecord({ followUps, ...review }: PlanReview): PlanReviewRecord {
  return { ...review, follow_ups: followUps };
}

export function findingRecord(finding: FindingView): FindingRecord {
  const { id, source, severity, salience, state, claim, file, line, quote, confirmed, link } = finding;
  return {
    ...{ id, source, severity, salience, state, claim, file, line, quote, confirmed, link },
    fate: finding.fate,
    required_action: finding.requiredAction,
    raised_round: finding.raisedRound,
    closed_round: finding.closedRound,
    rejection: finding.rejection,
    dispute: finding.dispute,
    history: finding.history.map(({ by, text }) => ({ by, text })),
  };
}

export function roundRecord({ number, phase, subject, result }: RoundView): RoundRecord {
  return {
    number,
    phase,
    subject,
    complete: result !== null,
    reviewers:
      result?.reviewers.map(({ fallbackFor, ...reviewer }) => ({ ...reviewer, fallback_for: fallbackFor })) ?? [],
    raised: result?.raised ?? [],
    resolved: result?.resolved ?? [],
    still_open: result?.stillOpen ?? [],
  };
}

export function isUnsettled({ fate }: FindingRecord): boolean {
  return fate === 'open' || fate === 'disputed';
}
