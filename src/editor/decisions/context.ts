// What a person needs to read in order to answer a decision.
import type { Decision, DecisionKind } from '../../core/model/decisions';
import type { Finding } from '../../core/model/finding';
import type { Run } from '../../core/model/run';
import { dotted } from '../safe-text';

export interface Passage {
  heading: string;
  /** A codicon. */
  icon: string;
  text: string;
  /** Choosing it opens this finding's code. */
  finding?: string;
}

export const DECISION_TITLES: Record<DecisionKind, string> = {
  plan_approval: 'Approve the plan',
  route: 'Skip the plan?',
  question: 'Answer a question',
  spec: 'Confirm the spec',
  disposition: 'Settle a plan finding',
  plan_rejected: 'The plan was rejected',
  guard: 'The checks were changed',
  scope: 'A change is out of scope',
  side_effect: 'Approve a side effect',
  permission: 'Grant a permission',
  attestation: 'Sign for the result',
  baseline: 'Checks already fail',
  dispute: 'Settle a dispute',
  finding: 'Decide on a finding',
  design_choice: 'Decide on a design choice',
  round: 'A round has ended',
  stall: 'A finding is stuck',
  round_limit: 'Go on reviewing?',
  no_change: 'Nothing was changed',
  agent_unavailable: 'An agent is unavailable',
  review_result: 'Fix the findings?',
};

export function passagesOf(run: Run, decision: Decision): Passage[] {
  const findings = run.findings.filter(({ id }) => decision.findings.includes(id));
  const [only] = findings;
  if (only && findings.length === 1 && ['dispute', 'finding'].includes(decision.kind)) return positionsOn(only);
  const passages: Passage[] = [
    { heading: 'Question', icon: 'question', text: decision.question },
    { heading: 'Details', icon: 'info', text: decision.detail },
  ];
  return [...passages, ...findings.filter(({ file }) => file !== null).map(codeOf)].filter(({ text }) => text.trim());
}

function positionsOn(finding: Finding): Passage[] {
  const dispute = finding.state === 'disputed' ? finding.dispute : null;
  return [
    { heading: 'Finding', icon: 'warning', text: finding.claim },
    { heading: 'To do', icon: 'tools', text: finding.requiredAction },
    { heading: 'Worker', icon: 'hubot', text: dispute?.worker ?? '' },
    { heading: 'Reviewer', icon: 'eye', text: dispute?.reviewer ?? '' },
    codeOf(finding),
  ].filter(({ text }) => text.trim());
}

function codeOf({ id, file, line, quote }: Finding): Passage {
  const where = file === null ? '' : `${file}${line === null ? '' : `:${line}`}`;
  return { heading: `Code of ${id}`, icon: 'code', text: dotted(where, quote), finding: id };
}
