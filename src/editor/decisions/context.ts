// What a person needs to read in order to answer a decision.
import { oneLine } from '../../core/base/text';
import type { Decision, DecisionKind, DecisionOption } from '../../core/model/decisions';
import type { DecisionView, FindingView, Summary } from '../../core/views/summary';
import { claimOf } from '../findings/describe';
import { dotted } from '../safe-text';

export interface Passage {
  heading: string;
  /** A codicon. */
  icon: string;
  text: string;
  /** Choosing it opens this finding's code. */
  finding?: string;
  /** Choosing it opens the diff of what the decision is about. */
  isDiff?: boolean;
}

/** Their details give a line to each finding. */
const LISTINGS: DecisionKind[] = ['guard', 'scope', 'review_result', 'round_limit'];

export function passagesOf(run: Summary, decision: Decision): Passage[] {
  const findings = run.findings.filter(({ id }) => decision.findings.includes(id));
  const [only] = findings;
  if (only && findings.length === 1 && ['dispute', 'finding'].includes(decision.kind)) return positionsOn(only);
  const text = detailsOf(decision, findings);
  const question = { heading: 'Question', icon: 'question', text: leadInto(text, decision.question) };
  const details = text === '' ? [] : [{ heading: 'Details', icon: 'info', text }];
  if (!LISTINGS.includes(decision.kind)) return [question, ...details, ...findings.flatMap(codeOf)];

  const hasDiff = findings.some(({ guard }) => Object.keys(guard?.originals ?? {}).length > 0);
  const diff = hasDiff ? [{ heading: 'View these changes', icon: 'diff-multiple', text: '', isDiff: true }] : [];
  // One failure can give a dozen files the same claim.
  const claims = [...new Set(findings.map(claimOf))].flatMap((claim) => [
    { heading: 'Finding', icon: 'warning', text: claim },
    ...findings.filter((finding) => claimOf(finding) === claim).flatMap(codeOf),
  ]);
  return [question, ...details, ...diff, ...claims];
}

/** For a notification's sake, a question may end by quoting the start of its details. Above them it need not. */
function leadInto(details: string, question: string): string {
  const [, lead, quote] = /^(.*?:) (.+?)…?$/.exec(question) ?? [];
  return lead && quote && oneLine(details, Infinity).startsWith(quote) ? lead : question;
}

/** What the question and the findings do not say already. */
export function detailsOf({ kind, question, detail }: Decision, findings: FindingView[]): string {
  const isListed = (line: string): boolean =>
    LISTINGS.includes(kind) &&
    findings.some(({ id, claim }) => /^[^\s:]+/.exec(line)?.[0] === id || claim.split('\n').includes(line));
  const lines = question.includes(detail) ? [] : detail.split('\n');
  return lines
    .filter((line) => !isListed(line))
    .join('\n')
    .trim();
}

/** The first is what Enter chooses, so putting a change back comes before keeping it. */
export function answersTo({ choices }: DecisionView): DecisionOption[] {
  return choices.toSorted((a, b) => Number(b.id === 'restore') - Number(a.id === 'restore'));
}

/** The findings of which the person may have some fixed, and reject the others. */
export function choosableIn(run: Summary, { findings, options }: Decision): FindingView[] {
  const open = run.findings.filter(({ id, ways }) => findings.includes(id) && ways.includes('reject'));
  return options.includes('fix') && open.length > 1 ? open : [];
}

function positionsOn(finding: FindingView): Passage[] {
  const dispute = finding.state === 'disputed' ? finding.dispute : null;
  const positions = [
    { heading: 'Finding', icon: 'warning', text: finding.claim },
    { heading: 'To do', icon: 'tools', text: finding.requiredAction },
    { heading: 'Worker', icon: 'hubot', text: dispute?.worker ?? '' },
    { heading: 'Reviewer', icon: 'eye', text: dispute?.reviewer ?? '' },
  ].filter(({ text }) => text.trim());
  return [...positions, ...codeOf(finding)];
}

function codeOf({ id, where, quote }: FindingView): Passage[] {
  return [{ heading: dotted(id, where), icon: 'code', text: quote ?? '', finding: id }];
}
