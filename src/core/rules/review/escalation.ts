// What a finished round asks of the person.
import { required } from '../../base/errors';
import { listOf, oneLine, plural } from '../../base/text';
import type { Event } from '../../events/evolve';
import type { Finding, RoundResult } from '../../model/finding';
import { hasFullProof, findingOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import { reviewsInPhase } from '../../model/usage';
import { reviewFindings, subjectNow } from '../../proof/review';
import { type Move, ask } from '../common/moves';
import { askAboutBlocker } from './blockers';

const STALLED_AFTER_ROUNDS = 3;
const WARN_WITH_ROUNDS_LEFT = 2;
const SMALLEST_LIMIT_TO_WARN = 4;

interface Changes {
  /** The findings whose salience is new. */
  scored: string[];
  /** Those that the person had rejected, and that are back with a higher severity. */
  returned: string[];
}

/** `run` has the round closed. The rope decides what is asked, and never what stays open. */
export function escalate(run: Run, round: RoundResult, changes: Changes): Event[] {
  // Until the person asks for fixes, the offer to fix is the only question.
  if (run.policy.offerFix && !run.closing.fixWanted) return [];
  const open = round.stillOpen.map((id) => findingOf(run, id));
  const unasked = open.filter(({ id }) => !run.decisions.some(({ findings }) => findings.includes(id)));
  return [
    ...unasked.flatMap((finding) => aboutFinding(run, finding, changes)),
    ...aboutRoundLimit(run, open),
    ...aboutRound(run, round),
  ];
}

function describe({ claim, file, line, quote, requiredAction }: Finding): string {
  const where = file === null ? '' : `${file}${line === null ? '' : `:${line}`}${quote ? `\n${quote}` : ''}`;
  return [claim, where, requiredAction && `Required: ${requiredAction}`].filter(Boolean).join('\n\n');
}

function aboutFinding(run: Run, finding: Finding, { scored, returned }: Changes): Event[] {
  const { id, state, dispute, salience } = finding;
  const claim = oneLine(finding.claim);
  const about = { findings: [id], detail: describe(finding) };
  if (state === 'disputed') return dispute?.reviewer ? [askAboutDispute(finding, dispute.reviewer)] : [];
  if (finding.disposition?.kind === 'direction_change') return [askAboutBlocker(finding)];
  if (returned.includes(id)) {
    const detail = `${about.detail}\n\n${finding.history.at(-1)?.text ?? ''}`;
    return [
      ask('finding', `${id}, which you rejected, is back with severity ${finding.severity}: ${claim}`, {
        ...about,
        detail,
      }),
    ];
  }
  if (finding.roundsOpen >= STALLED_AFTER_ROUNDS)
    return [ask('stall', `${id} is still open after ${finding.roundsOpen} rounds: ${claim}`, about)];
  const wasWeighed = finding.supersedes !== null && findingOf(run, finding.supersedes).salience >= salience;
  const isSerious = scored.includes(id) && salience > run.rope && !wasWeighed;
  return isSerious ? [ask('finding', `Serious finding ${id}: ${claim}`, about)] : [];
}

export function askAboutDispute(finding: Finding, position: string): Event {
  const { id, worker } = required(finding.dispute, 'a dispute');
  const author = finding.source === 'plan' ? 'planner' : 'worker';
  const detail = `${describe(finding)}\n\nThe ${author} says: ${worker}\n\nThe reviewer says: ${position}`;
  return ask('dispute', `The ${author} disputes ${finding.id}: ${oneLine(finding.claim)}`, {
    id,
    detail,
    findings: [finding.id],
  });
}

/** The fixes have brought the code back to a tree that an earlier round objected to, so the findings contradict. */
export function aboutReturn(run: Run): Move {
  const next = run.rounds.length + 1;
  const tree = subjectNow(run);
  const open = reviewFindings(run, 'code').filter(({ state }) => state === 'open');
  const earlier = run.rounds.findLast((round) => round.phase === 'code' && round.subject === tree);
  if (!hasFullProof(run) || !earlier || earlier === run.rounds.at(-1) || open.length === 0) return undefined;
  const objections = (earlier.result?.stillOpen ?? [])
    .map((id) => findingOf(run, id))
    .filter(({ state }) => state === 'resolved');
  const isRuledOn = run.findings.some(({ rejection }) => rejection && rejection.round >= earlier.number);
  const wasAsked = run.answered.some(({ kind, subject }) => kind === 'stall' && subject?.round === next);
  if (objections.length === 0 || isRuledOn || wasAsked) return undefined;

  const ids = (findings: Finding[]): string[] => findings.map(({ id }) => id);
  const question = `The review is going round: fixing ${listOf(ids(open))} brought back the code that ${listOf(ids(objections))} objected to.`;
  const detail = [...objections, ...open].map((finding) => `${finding.id}: ${describe(finding)}`).join('\n\n');
  return [ask('stall', question, { findings: ids(open), detail, subject: { round: next } })];
}

function aboutRoundLimit(run: Run, open: Finding[]): Event[] {
  const { max_reviews: limit } = run.limits;
  const deferrable = (findings: Finding[]): { findings: string[]; detail: string } => ({
    findings: findings.map(({ id }) => id),
    detail: findings.map(({ id, severity, claim }) => `${id} (${severity}) ${oneLine(claim)}`).join('\n'),
  });
  if (open.length > 0 && limit >= SMALLEST_LIMIT_TO_WARN && limit - reviewsInPhase(run) === WARN_WITH_ROUNDS_LEFT) {
    return [
      ask(
        'round_limit',
        `Two review rounds are left of ${limit}, with ${plural(open.length, 'finding')} open.`,
        deferrable(open),
      ),
    ];
  }
  const lastTwo = run.rounds.slice(-2).filter(({ phase }) => phase === run.rounds.at(-1)?.phase);
  const onlyPolish = lastTwo.map(({ result }) => {
    const raised = (result?.raised ?? []).map((id) => findingOf(run, id));
    return raised.length > 0 && raised.every(({ severity, supersedes }) => severity === 'L' && supersedes === null);
  });
  const polish = open.filter(({ severity, state }) => severity === 'L' && state === 'open');
  if (onlyPolish.length < 2 || onlyPolish.includes(false) || polish.length === 0) return [];
  return [ask('round_limit', 'Two rounds in a row have raised only polish. Go on, or defer it?', deferrable(polish))];
}

function aboutRound(run: Run, { raised, resolved, stillOpen, reviewers }: RoundResult): Event[] {
  if (run.rope > 0) return [];
  const question = `Round ${run.rounds.length} is over: ${raised.length} new, ${resolved.length} resolved, ${stillOpen.length} open.`;
  return [ask('round', question, { detail: reviewers.map(({ agent, summary }) => `${agent}: ${summary}`).join('\n') })];
}
