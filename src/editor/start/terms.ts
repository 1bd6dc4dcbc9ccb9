// The terms of a run, in the words of the pick that starts it.
import { listOf, plural } from '../../core/base/text';
import type { LimitName, Limits } from '../../core/contract/contract';
import type { Setup } from '../../core/model/setup';
import { termsOf } from '../../core/views/terms';

export const ROPES = [
  'Asks about everything, and after every round',
  'Asks about all but appearance',
  'Asks when callers, packages or stored data would change',
  'Asks about a redesign or an exposure',
  'Asks only when there is no way back',
  'Never asks about a finding or a design choice',
];

export const LIMITS: Record<LimitName, { title: string; meaning: string }> = {
  max_iterations: { title: 'Iterations', meaning: 'Worker turns in all' },
  max_reviews: { title: 'Reviews', meaning: 'Rounds of review in all' },
  max_minutes: { title: 'Minutes', meaning: "The agents' working time in all" },
  max_cost: { title: 'Cost', meaning: 'US dollars in all, as the agents report them' },
  max_tokens: { title: 'Tokens', meaning: 'In all, as the agents report them' },
  max_stalls: { title: 'Stalls', meaning: 'Turns in a row without progress, before a task is blocked' },
  max_recoveries: { title: 'Recoveries', meaning: 'Second opinions on a failing check' },
  max_wait_minutes: { title: 'Waiting', meaning: 'Minutes to wait out a quota or an outage, before you are asked' },
};

export function describeLimits(limits: Limits): string {
  const tokens = new Intl.NumberFormat('en', { notation: 'compact' }).format(limits.max_tokens);
  const counts = `${plural(limits.max_iterations, 'iteration')}, ${plural(limits.max_reviews, 'review')}`;
  return `Up to ${counts}, ${limits.max_minutes} min, $${limits.max_cost} and ${tokens} tokens`;
}

export function describeChecks(setup: Setup): string {
  const { checks, prepare } = termsOf(setup);
  if (checks.length === 0) return 'None found, so no command will check the result';
  const commands = checks.map(({ text, origin }) => (origin === 'extra' ? `${text} (extra)` : text));
  return `${listOf(commands)}${prepare.length > 0 ? `, after ${listOf(prepare)}` : ''}`;
}
