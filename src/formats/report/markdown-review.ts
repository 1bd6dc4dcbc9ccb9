// The Markdown report's sections on review: its rounds, and the ledgers.
import { plural } from '../../core/base/text';
import type { FindingRecord, RoundRecord } from './ledger-record';
import { code, list, paragraphs, section, sentences, table, text } from './markup';
import type { Report } from './record';

const MOST_UNFOLDED_ROUNDS = 8;
const LATEST_ROUNDS = 3;

export function planReviewSection({ plan_review: review }: Report): string {
  if (review === null) return '';
  const reviewers = review.reviewers.map(({ agent, lens, verdict, summary }) =>
    sentences(`${text(agent)} (${text(lens)}): **${text(verdict)}**.`, text(summary)),
  );
  const followUps = review.follow_ups.map(({ severity, claim, action }) =>
    sentences(`(${severity}) ${text(claim)}`, action !== '' && `Suggested: ${text(action)}`),
  );
  return section(
    'Plan review',
    list(reviewers),
    review.note !== null && text(review.note),
    followUps.length > 0 && 'Follow-ups, which changed nothing in the plan:',
    list(followUps),
  );
}

export function roundsSection({ rounds }: Report): string {
  const folded = rounds.length > MOST_UNFOLDED_ROUNDS ? rounds.slice(0, -LATEST_ROUNDS) : [];
  return section('Review rounds', folded.length > 0 && summaryOf(folded), ...rounds.slice(folded.length).map(roundOf));
}

function summaryOf(rounds: RoundRecord[]): string {
  const count = (field: 'raised' | 'resolved'): number => rounds.reduce((sum, round) => sum + round[field].length, 0);
  const reviewers = new Set(rounds.flatMap((round) => round.reviewers.map(reviewerOf)));
  return paragraphs(
    `### Rounds 1 to ${rounds.length}`,
    `They raised ${plural(count('raised'), 'finding')} and resolved ${count('resolved')}. The reviewers were:`,
    list([...reviewers]),
  );
}

function roundOf({ number, phase, complete, reviewers, raised, resolved, still_open }: RoundRecord): string {
  const ids = (label: string, findings: string[]): string | false =>
    findings.length > 0 && `${label}: ${findings.join(', ')}.`;
  const verdicts = reviewers.map((reviewer) =>
    sentences(`${reviewerOf(reviewer)}: **${text(reviewer.verdict)}**.`, text(reviewer.summary)),
  );
  return paragraphs(
    `### Round ${number} (${phase})`,
    list(verdicts),
    complete
      ? sentences(ids('New', raised), ids('Resolved', resolved), ids('Still open', still_open) || 'Nothing left open.')
      : 'It has no result.',
  );
}

function reviewerOf({ role, lens, agent, vendor, effort, fallback_for }: RoundRecord['reviewers'][number]): string {
  const details = [
    role === 'self_reviewer' || lens === 'self' ? 'self-review' : 'reviewer',
    vendor !== agent && `vendor ${vendor}`,
    effort !== null && `effort ${effort}`,
    fallback_for !== null &&
      (fallback_for === agent ? 'a fallback from its configured effort' : `fallback for ${fallback_for}`),
  ];
  return text(`${agent} (${details.filter(Boolean).join(', ')})`);
}

export function findingsSection({ findings }: Report): string {
  const rows = findings.map((finding) => [
    finding.id,
    `${finding.severity}, ${finding.source}`,
    text(finding.claim),
    placeOf(finding),
    fateOf(finding),
  ]);
  return section('Findings', table(['Id', 'Severity, source', 'Claim', 'Where', 'State'], rows));
}

function placeOf({ file, line, quote, confirmed }: FindingRecord): string {
  if (file === null) return '';
  return sentences(code(line === null ? file : `${file}:${line}`), quote !== null && !confirmed && '(unconfirmed)');
}

function fateOf({ fate, raised_round, closed_round, link, rejection }: FindingRecord): string {
  const inRound = (round: number | null): string => (round ? ` in round ${round}` : '');
  const raised = raised_round !== null && `Raised${inRound(raised_round)}.`;
  if (rejection) {
    return sentences(
      raised,
      `${fate === 'accepted' ? 'Accepted' : 'Rejected'} by ${text(rejection.by)}${inRound(rejection.round)}: ${text(rejection.reason)}`,
    );
  }
  if (fate === 'open' || fate === 'disputed') return sentences(raised, `Still **${fate}**.`);
  return sentences(raised, link === null ? `Fixed${inRound(closed_round)}.` : `Merged into ${link}.`);
}

export function disputesSection({ findings }: Report): string {
  const rows = findings.flatMap(({ dispute, rejection, required_action }) => {
    if (dispute === null) return [];
    const rulings = {
      uphold: 'Upheld.',
      modify: `Modified: ${text(required_action)}`,
      reject: `Finding rejected: ${text(rejection?.reason ?? '')}`,
    };
    const ruling = dispute.ruling === null ? 'None.' : rulings[dispute.ruling];
    return [[dispute.id, text(dispute.worker), text(dispute.reviewer ?? 'Not heard.'), ruling]];
  });
  return section('Disputes', table(['Id', 'Objection', 'Reviewer', 'Ruling'], rows));
}
