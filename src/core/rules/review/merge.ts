// Turns a round's replies into entries in the ledger.
import { required } from '../../base/errors';
import { after, type Event } from '../../events/evolve';
import { bySeverity, isOpen, type Claim, type Finding, type Round } from '../../model/finding';
import { hasFullProof, findingOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import { isUnheard, phaseOfFinding, reviewFindings } from '../../proof/review';
import type { AnswerOf } from '../common/calls';
import { directionChanges, needsRuling } from './blockers';
import { findingIds } from './ledger';
import { isAlike, isNewEvidence, isOnSameCode } from './likeness';
import type { ReviewRole } from './round';
import { rulingsIn } from './rulings';

type Review = AnswerOf<ReviewRole>;

/** A finding as a reviewer reported it, before it has a place in the ledger. */
interface Report {
  claim: Omit<Claim, 'id'>;
  duplicateOf: string | null;
}

export function mergeReviews(run: Run, round: Round, reviews: readonly Review[]): Event[] {
  const events: Event[] = [];
  let ledger = run;
  const record = (more: Event[]): void => {
    events.push(...more);
    ledger = after(ledger, more);
  };

  const repeats: { id: string; claim: string }[] = [];
  const paired = new Set<string>();
  const enter = (report: Report): void => {
    const earlier = earlierOf(ledger, round, report);
    const twin = earlier ? undefined : twinOf(ledger, round, report.claim, paired);
    if (twin) {
      paired.add(twin.id);
      record(joined(twin, report.claim));
      return;
    }
    if (earlier) repeats.push({ id: earlier.id, claim: report.claim.claim });
    record(earlier ? restate(ledger, round, report, earlier) : [raise(ledger, round, report.claim, 0)]);
  };
  for (const review of reviews) reportsIn(review, round).forEach(enter);
  unmetCriteria(run, round, reviews).forEach(enter);
  for (const claim of directionChanges(reviews.map(({ reply }) => reply))) {
    const id = findingIds(ledger)();
    enter({ claim, duplicateOf: null });
    if (ledger.findings.at(-1)?.id === id) record([needsRuling(id)]);
  }
  record(relapses(ledger, round, reviews));
  for (const id of round.findings) {
    const wordings = repeats.filter((each) => each.id === id).map(({ claim }) => claim);
    record(judgePrior(findingOf(ledger, id), round, reviews, wordings));
  }

  // A reviewer who only repeats what the person has rejected has said why, and has been overruled.
  const unexplained = reviews.find(
    ({ reply }) => reply.verdict !== 'approve' && reply.findings.length + directionChanges([reply]).length === 0,
  );
  const standsByRejected = round.findings.some((id) => findingOf(ledger, id).state === 'rejected_with_reason');
  if (unexplained && !standsByRejected && reviewFindings(ledger, round.phase).length === 0)
    enter(bareRejection(unexplained, round));
  return events;
}

function blankClaim(
  { call }: Review,
  round: Round,
): Omit<Claim, 'id' | 'severity' | 'salience' | 'claim' | 'requiredAction'> {
  const source = round.phase === 'plan' ? 'plan' : call.role === 'self_reviewer' ? 'self' : 'reviewer';
  const tree = round.phase === 'code' ? round.subject : null;
  return {
    source,
    tree,
    file: null,
    line: null,
    quote: null,
    confirmed: false,
    supersedes: null,
    plan: null,
    guard: null,
  };
}

function reportsIn(review: Review, round: Round): Report[] {
  return review.reply.findings.map((finding, i) => {
    const { severity, salience, claim, supersedes } = finding;
    const evidence =
      'quote' in finding
        ? { quote: finding.quote, ...review.locations[i] }
        : { plan: { basis: finding.basis, row: finding.row, consequence: finding.consequence, waivable: true } };
    const stated = { severity, salience, claim, supersedes, requiredAction: finding.required_action };
    return { claim: { ...blankClaim(review, round), ...stated, ...evidence }, duplicateOf: finding.duplicate_of };
  });
}

/** Like a finding beside an approval, a criterion that is ruled not met counts whatever the verdict. */
function unmetCriteria(run: Run, round: Round, reviews: readonly Review[]): Report[] {
  const blank = blankClaim(required(reviews[0], 'a review'), round);
  return rulingsIn(run, round, reviews).flatMap(({ id, met, quote }) => {
    const claim = `${id} is not met: ${run.contract?.criteria.find((each) => each.id === id)?.text ?? ''}`;
    const requiredAction = `Meet the criterion.${quote ? ` The reviewer read: ${quote}` : ''}`;
    return met
      ? []
      : [{ claim: { ...blank, severity: 'M', salience: 2, claim, requiredAction, criterion: id }, duplicateOf: null }];
  });
}

function bareRejection(review: Review, round: Round): Report {
  const claim = `The reviewer did not approve, and named no finding: ${review.reply.summary || 'it gave no reason.'}`;
  const requiredAction = 'Address the objection, or dispute it.';
  return {
    claim: { ...blankClaim(review, round), severity: 'M', salience: 2, claim, requiredAction },
    duplicateOf: null,
  };
}

/** The finding that a report is about: the one that it names, or else its like, or else a rejected one on its quote. */
function earlierOf(run: Run, round: Round, { claim, duplicateOf }: Report): Finding | undefined {
  const inPhase = (finding: Finding): boolean => phaseOfFinding(finding) === round.phase;
  const named = run.findings.find(
    (finding) =>
      finding.id === (claim.supersedes ?? duplicateOf) &&
      (inPhase(finding) || (!finding.guard && finding.rejection !== null)),
  );
  let earlier = named ?? run.findings.find((each) => inPhase(each) && isAlike(each, claim));
  if (hasFullProof(run))
    earlier ??= run.findings.find((each) => inPhase(each) && each.rejection && isOnSameCode(each, claim));
  while (earlier?.link) earlier = findingOf(run, earlier.link);
  return earlier;
}

/** The other reviewer's report, in this round, on the same code. */
function twinOf(run: Run, round: Round, claim: Report['claim'], paired: ReadonlySet<string>): Finding | undefined {
  const isNew = (each: Finding): boolean => each.raisedRound === round.number && isOpen(each) && !paired.has(each.id);
  return run.findings.find(
    (each) => hasFullProof(run) && isNew(each) && each.source !== claim.source && isOnSameCode(each, claim),
  );
}

/** Both wordings are kept, so nothing is lost should they be two faults after all. */
function joined(twin: Finding, claim: Report['claim']): Event[] {
  const text = `The other reviewer adds: ${claim.claim}`;
  return [
    { type: 'finding-remarked', finding: twin.id, by: 'reviewer', text },
    ...reweigh(twin, claim, `${twin.requiredAction}\n${text} ${claim.requiredAction}`.trim()),
  ];
}

function raise(
  run: Run,
  round: Round,
  claim: Report['claim'],
  roundsOpen: number,
  supersedes: string | null = null,
): Event {
  return {
    type: 'finding-raised',
    claim: { ...claim, supersedes, id: findingIds(run)() },
    round: round.number,
    roundsOpen,
  };
}

function restate(run: Run, round: Round, { claim, duplicateOf }: Report, earlier: Finding): Event[] {
  const link = (finding: string, to: string, text: string): Event => {
    return { type: 'finding-resolved', finding, by: 'reviewer', text, round: round.number, link: to, tree: null };
  };
  const newId = findingIds(run)();

  if (earlier.state === 'resolved') return reopen(earlier, claim, 'It is back');
  if (earlier.state === 'rejected_with_reason') {
    if (phaseOfFinding(earlier) === round.phase && isNewEvidence(claim, earlier))
      return reopen(earlier, claim, 'New evidence');
    if (hasFullProof(run) && phaseOfFinding(earlier) === round.phase && bySeverity(claim, earlier) < 0)
      return reopen(earlier, claim, 'Raised again, as more severe');
    const text = `Raised again with no new evidence, so it stays rejected: ${claim.claim}`;
    return [{ type: 'finding-remarked', finding: earlier.id, by: 'engine', text }];
  }
  // Rewording a disputed finding must not take it out of the person's hands.
  if (claim.supersedes !== null && earlier.state === 'open') {
    if (earlier.raisedRound !== round.number) {
      return [
        raise(run, round, claim, earlier.roundsOpen, earlier.id),
        link(earlier.id, newId, `Superseded by ${newId}.`),
      ];
    }
    // This round has replaced it once already: the reviewer has split it, or two have reworded it.
    if (!isAlike(claim, earlier)) return [raise(run, round, claim, earlier.roundsOpen, earlier.supersedes)];
  }
  const duplicate = [raise(run, round, claim, 0), link(newId, earlier.id, `A duplicate of ${earlier.id}.`)];
  return [...(duplicateOf === null ? [] : duplicate), ...reweigh(earlier, claim, earlier.requiredAction)];
}

function reopen(earlier: Finding, claim: Report['claim'], why: string): Event[] {
  const { file, line, quote, confirmed, tree } = claim;
  const placement = { file, line, quote, confirmed, tree };
  const isPersons = earlier.dispute?.ruling === 'modify';
  return [
    { type: 'finding-reopened', finding: earlier.id, text: `${why}: ${claim.claim}`, placement },
    ...reweigh(earlier, claim, (isPersons ? '' : claim.requiredAction) || earlier.requiredAction),
  ];
}

/** A finding counts for as much as the gravest report of it. */
function reweigh(earlier: Finding, claim: Report['claim'], requiredAction: string): Event[] {
  const severity = bySeverity(claim, earlier) < 0 ? claim.severity : earlier.severity;
  const salience = Math.max(claim.salience, earlier.salience);
  const isSame =
    severity === earlier.severity && salience === earlier.salience && requiredAction === earlier.requiredAction;
  return isSame ? [] : [{ type: 'finding-reweighed', finding: earlier.id, severity, salience, requiredAction }];
}

/** A reviewer may say in `prior`, unasked, that a fixed finding is there again. */
function relapses(run: Run, round: Round, reviews: readonly Review[]): Event[] {
  const isFixed = (finding: Finding): boolean =>
    finding.state === 'resolved' && finding.link === null && phaseOfFinding(finding) === round.phase;
  const opinions = reviews.flatMap(({ reply }) => reply.prior);
  return run.findings.filter(isFixed).flatMap((finding) => {
    const opinion = opinions.find(({ id, state }) => id === finding.id && state === 'open');
    return opinion ? reopen(finding, { ...finding, claim: opinion.evidence }, 'It is back') : [];
  });
}

/** Fixed only if every reviewer says so. A dispute goes to the person whatever they say, with how it was `restated`. */
function judgePrior(finding: Finding, round: Round, reviews: readonly Review[], restated: string[]): Event[] {
  if (!isOpen(finding)) return [];
  const opinions = reviews.flatMap(({ reply }) => reply.prior.filter(({ id }) => id === finding.id));
  const isFixed =
    restated.length === 0 && opinions.length >= reviews.length && opinions.every(({ state }) => state === 'fixed');
  const reasons = opinions.filter(({ state }) => (state === 'fixed') === isFixed).map(({ evidence }) => evidence);
  const rewordings = restated.filter((claim) => claim !== finding.claim);
  const text =
    `${isFixed ? 'No longer a fault.' : 'Still open.'} ${[...new Set([...reasons, ...rewordings])].join(' ')}`.trim();
  if (isUnheard(finding)) return [{ type: 'dispute-heard', finding: finding.id, position: text }];
  if (!isFixed || finding.state === 'disputed')
    return [{ type: 'finding-remarked', finding: finding.id, by: 'reviewer', text }];
  const tree = round.phase === 'code' ? round.subject : null;
  return [
    { type: 'finding-resolved', finding: finding.id, by: 'reviewer', text, round: round.number, link: null, tree },
  ];
}
