// What may hold up a plan, and how it is put to the person.
import { required } from '../../base/errors';
import { oneLine } from '../../base/text';
import type { Event } from '../../events/evolve';
import type { Claim, Finding } from '../../model/finding';
import type { Draft, Frame } from '../../model/plan';
import type { Reply } from '../../model/replies';
import { ask } from '../common/moves';

type Objection = Reply<'plan_reviewer'>['findings'][number];

const MANDATORY = /\b(safety|invariants?|gates?)\b/i;
const DIRECTION_FIELD = /\b(direction|goal|objective|spec|non[-_ ]?goals?|constraints?|assumptions?|criteri(on|a))\b/i;
const MERE_TASTE = /\b(taste|style|prefer\w*|nice|future|extra proof)\b/i;
const NO_CHANGE = /^\s*(none|no|n\/a|false|null)?\.?\s*$/i;
const IN_THE_PLAN = {
  source: 'plan',
  file: null,
  line: null,
  quote: null,
  confirmed: false,
  tree: null,
  supersedes: null,
  guard: null,
} as const;

const mentions = (text: string, id: string): boolean => text.split(/[^\w-]+/).includes(id) || text === id;

/** To block, a finding says which requirement fails, where in the draft, with what harm, and the least that mends it. */
export function isBlocker(objection: Objection, frame: Frame, { contract }: Draft): boolean {
  const { blocking, basis, row, consequence, required_action: remedy } = objection;
  const namesOne = [...contract.criteria, ...contract.approval_gates].some(({ id }) => mentions(basis, id));
  // A reviewer that states the requirement in a sentence has named it too.
  const statesOne = basis.trim().split(/\s+/).length > 2 && !MERE_TASTE.test(basis);
  const isRequirement = namesOne || statesOne || MANDATORY.test(basis) || DIRECTION_FIELD.test(basis);
  const isActive = frame.rows.some((active) => active === row);
  return blocking && isRequirement && isActive && consequence.trim() !== '' && remedy.trim() !== '';
}

export function isWaivable({ basis }: Objection, { contract }: Draft): boolean {
  return !MANDATORY.test(basis) && !contract.approval_gates.some((gate) => mentions(basis, gate.id));
}

export function blockerClaim(objection: Objection, draft: Draft): Omit<Claim, 'id'> {
  const { severity, salience, claim, basis, row, consequence, required_action: requiredAction } = objection;
  const waivable = isWaivable(objection, draft);
  return { ...IN_THE_PLAN, severity, salience, claim, requiredAction, plan: { basis, row, consequence, waivable } };
}

/** Only the person changes the direction, so each of these goes to them at any rope. */
export function directionChanges(replies: readonly Reply[]): Omit<Claim, 'id'>[] {
  const changes = replies.flatMap((reply) => {
    if (!('direction_change' in reply) || !reply.direction_change) return [];
    return reply.direction_change === true ? reply.summary || 'It gave no detail.' : reply.direction_change;
  });
  const plan = { basis: 'direction', row: 'direction', consequence: '', waivable: true };
  return [...new Set(changes)]
    .filter((change) => !NO_CHANGE.test(change))
    .map((change) => ({
      ...IN_THE_PLAN,
      severity: 'H',
      salience: 5,
      claim: `The direction should change: ${change}`,
      requiredAction: change,
      plan,
    }));
}

export function needsRuling(finding: string): Event {
  return { type: 'finding-disposed', finding, by: 'reviewer', kind: 'direction_change', reason: '' };
}

export function describeBlocker({ id, claim, plan, requiredAction }: Finding): string {
  const harm = plan?.consequence ? `\nHarm: ${plan.consequence}` : '';
  return `${id} (${plan?.basis ?? ''}): ${claim}${harm}\nRemedy: ${requiredAction}`;
}

export function askAboutBlocker(blocker: Finding): Event {
  const { kind, reason } = required(blocker.disposition, 'a disposition');
  const stance =
    kind === 'direction_change' ? `${blocker.id} would change the direction` : `The planner has ${kind} ${blocker.id}`;
  const detail = reason ? `${describeBlocker(blocker)}\n\nThe planner says: ${reason}` : describeBlocker(blocker);
  const options = blocker.plan?.waivable ? ['incorporate', 'waive', 'redirect'] : ['incorporate', 'redirect'];
  return ask('disposition', `${stance}: ${oneLine(blocker.claim)}`, { detail, options, findings: [blocker.id] });
}
