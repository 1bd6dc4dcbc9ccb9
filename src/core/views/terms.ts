// The terms of a run before it starts: who works, and what will be run.
import { commandLine } from '../base/text';
import type { Setup } from '../model/setup';
import { checkText } from './progress';

interface Terms {
  /** Null for a verification, which calls none. */
  agents: string | null;
  /** An `extra` is a type check, linter or format check that was found, and is held only to no new failure. */
  checks: { id: string; text: string; origin: 'yours' | 'project' | 'extra' }[];
  /** The commands that run before the checks. */
  prepare: string[];
}

export function termsOf(setup: Setup): Terms {
  const { givenChecks, projectChecks, toolchain, settings } = setup;
  return {
    agents: setup.policy.verdictOnly ? null : agentsOf(setup),
    checks: [
      ...givenChecks.map((check) => ({ id: check.id, text: checkText(check), origin: 'yours' as const })),
      ...projectChecks.map((check) => {
        const origin = toolchain.extras.includes(check.id) ? ('extra' as const) : ('project' as const);
        return { id: check.id, text: checkText(check), origin };
      }),
    ],
    prepare: settings.prepare.map(commandLine),
  };
}

function agentsOf({ policy, planOnly, settings: { roles, agents } }: Setup): string {
  if (planOnly) return `${roles.planner} plans, ${roles.plan_reviewer} reviews the plan`;
  if (policy.review === 'never') return `${roles.worker} works, and the result is not reviewed`;
  const sameVendor = agents[roles.worker]?.vendor === agents[roles.reviewer]?.vendor;
  return `${roles.worker} works, ${roles.reviewer} reviews${sameVendor ? ' (same vendor)' : ''}`;
}
