// What a person needs to read in order to answer a decision.
import type { Decision, DecisionOption } from '../../core/model/decisions';
import type { DecisionView, FindingView, Summary } from '../../core/views/summary';
import { dotted } from '../safe-text';

export interface Passage {
  heading: string;
  /** A codicon. */
  icon: string;
  text: string;
  /** Choosing it opens this finding's code. */
  finding?: string;
}

export function passagesOf(run: Summary, decision: Decision): Passage[] {
  const findings = run.findings.filter(({ id }) => decision.findings.includes(id));
  const [only] = findings;
  if (only && findings.length === 1 && ['dispute', 'finding'].includes(decision.kind)) return positionsOn(only);
  const passages: Passage[] = [
    { heading: 'Question', icon: 'question', text: decision.question },
    { heading: 'Details', icon: 'info', text: decision.question.includes(decision.detail) ? '' : decision.detail },
  ];
  return [...passages, ...findings.filter(({ file }) => file !== null).map(codeOf)].filter(({ text }) => text.trim());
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
  return [
    { heading: 'Finding', icon: 'warning', text: finding.claim },
    { heading: 'To do', icon: 'tools', text: finding.requiredAction },
    { heading: 'Worker', icon: 'hubot', text: dispute?.worker ?? '' },
    { heading: 'Reviewer', icon: 'eye', text: dispute?.reviewer ?? '' },
    codeOf(finding),
  ].filter(({ text }) => text.trim());
}

function codeOf({ id, where, quote }: FindingView): Passage {
  return { heading: `Code of ${id}`, icon: 'code', text: dotted(where, quote), finding: id };
}
