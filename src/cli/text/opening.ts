// What is shown before a run starts: who works, what proves it, and where it stops.
import { commandLine, oneLine, plural } from '../../core/base/text';
import { type Check, isRunnable } from '../../core/contract/contract';
import { limitsFor } from '../../core/model/limits';
import type { Setup } from '../../core/model/setup';
import { atMost, fields, type Line, table, toned } from './lines';

export function openingLines(setup: Setup): Line[] {
  const lines = fields({
    Goal: [toned('strong', oneLine(setup.goal, 100))],
    Run: [[setup.id, toned('quiet', `  ${mannerOf(setup)}`)]],
    Agents: [agentsOf(setup)],
    Checks: checksOf(setup),
    Rope: [ropeOf(setup.settings.rope)],
    Limits: limitsOf(setup),
  });
  return [...lines, ''];
}

function mannerOf({ preset, planOnly, autopilot, demo, settings: { isolation, workers } }: Setup): string {
  const traits = [planOnly && 'plan only', autopilot && 'end to end', isolation, workers && plural(workers, 'worker')];
  return [preset, ...traits, demo && 'scripted demo'].filter(Boolean).join(', ');
}

function agentsOf({ policy, planOnly, settings: { roles, agents } }: Setup): string {
  if (planOnly) return `${roles.planner} plans, ${roles.plan_reviewer} reviews the plan`;
  if (policy.review === 'never') return `${roles.worker} works, and the result is not reviewed`;
  const sameVendor = agents[roles.worker]?.vendor === agents[roles.reviewer]?.vendor;
  return `${roles.worker} works, ${roles.reviewer} reviews${sameVendor ? ' (same vendor)' : ''}`;
}

function checksOf({ givenChecks, projectChecks, contract }: Setup): Line[] {
  const origin = toned('quiet', contract ? "  (the project's own)" : "  (the project's own, offered to the planner)");
  const rows = [
    ...givenChecks.map((check) => [check.id, termsOf(check)]),
    ...projectChecks.map((check) => [check.id, [termsOf(check), origin]]),
  ];
  if (rows.length > 0) return atMost(10, table(rows));
  return [
    toned('attention', contract ? 'none, so the result rests on review alone' : 'none yet; the plan may propose some'),
  ];
}

function termsOf(check: Check): string {
  return isRunnable(check)
    ? oneLine(commandLine(check.command), 300)
    : `holds after ${plural(check.iterations, 'iteration')}`;
}

function ropeOf(rope: number): string {
  if (rope === 0) return '0: asks about every finding and choice, and after every round';
  if (rope === 5) return '5: asks only where it must';
  return `${rope}: asks about findings and choices of salience ${rope === 4 ? '5' : `${rope + 1} or more`}`;
}

function limitsOf(setup: Setup): Line[] {
  const limits = limitsFor(setup, setup.policy, setup.contract);
  const counts = [
    plural(limits.max_iterations, 'iteration'),
    plural(limits.max_reviews, 'review'),
    plural(limits.max_stalls, 'stall'),
    plural(limits.max_recoveries, 'recovery', 'recoveries'),
  ];
  const budget = [
    plural(limits.max_minutes, 'minute'),
    `${limits.max_cost} USD`,
    `${limits.max_tokens.toLocaleString('en-US')} tokens`,
    `${limits.max_wait_minutes} minutes a quota wait`,
  ];
  const provisional = setup.contract ? [] : [toned('quiet', 'the defaults grow with the number of tasks in the plan')];
  return [counts.join(', '), budget.join(', '), ...provisional];
}
