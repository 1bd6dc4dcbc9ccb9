import { UserError } from '../base/errors';
import { LIMIT_NAMES, type Contract, type LimitName, type Limits } from '../contract/contract';
import { attemptOf } from './lookup';
import type { Run } from './run';
import type { Policy, Setup } from './setup';
import { usageOf } from './usage';

const FEWEST_BUDGETED_TASKS = 5;
const DOLLARS_A_TASK = 5;
/** Cached input counts in full, and the cheapest costs about 0.10 USD a million. So the cost limit is met first. */
const TOKENS_A_DOLLAR = 10_000_000;

/** From the weakest layer to the strongest: the defaults, the configuration, the contract, the person's flags. */
export function limitsFor(setup: Setup, policy: Policy, contract: Contract | null, chosen = setup.limits): Limits {
  const given = { ...defined(setup.settings.limits), ...defined(contract?.limits ?? {}), ...defined(chosen) };
  const tasks = contract?.tasks.length ?? 0;
  const budgeted = Math.max(tasks, FEWEST_BUDGETED_TASKS);
  const dollars = DOLLARS_A_TASK * budgeted;
  const style = policy.defaultLimits;
  const iterations =
    given.max_iterations ?? { standard: Math.max(10, 3 * tasks), quick: 30, converge: 20 + 3 * tasks }[style];
  return {
    max_iterations: iterations,
    max_reviews: { standard: 10 + (policy.review === 'each-task' ? tasks : 0), quick: iterations, converge: 20 }[style],
    max_stalls: style === 'quick' ? 5 : 2,
    max_recoveries: Math.ceil(iterations / 2),
    max_minutes: 30 * budgeted,
    max_cost: dollars,
    max_tokens: TOKENS_A_DOLLAR * Math.ceil(Math.max(dollars, given.max_cost ?? 0)),
    max_wait_minutes: 360,
    ...given,
  };
}

function defined(limits: Partial<Limits>): Partial<Limits> {
  return Object.fromEntries(LIMIT_NAMES.flatMap((name) => (limits[name] === undefined ? [] : [[name, limits[name]]])));
}

const MAY_BE_FRACTIONS: LimitName[] = ['max_minutes', 'max_cost', 'max_wait_minutes'];

/** The remedy for a value that this limit cannot have. Null if it can. */
export function remedyForLimit(name: LimitName, value: number): string | null {
  const whole = !MAY_BE_FRACTIONS.includes(name);
  const mayBeZero = name === 'max_recoveries' || name === 'max_wait_minutes';
  const fits = (whole ? Number.isInteger(value) : Number.isFinite(value)) && (value > 0 || (value === 0 && mayBeZero));
  return fits ? null : `Give a ${whole ? 'whole ' : ''}number ${mayBeZero ? 'from zero up' : 'above zero'}.`;
}

/** The limits that the person has set, with `changes` on top. */
export function chooseLimits(run: Run, changes: Partial<Limits>): Partial<Limits> {
  for (const name of LIMIT_NAMES) {
    const value = changes[name];
    const remedy = value === undefined ? null : remedyForLimit(name, value);
    if (remedy !== null) throw new UserError(`${name} cannot be ${value ?? ''}. ${remedy}`);
  }
  return { ...run.chosenLimits, ...defined(changes) };
}

/** The limit that forbids any further agent call, if one does. */
export function spentBudget(run: Run): LimitName | undefined {
  const { activeMs, tokens, costUsd } = usageOf(run);
  if (activeMs >= run.limits.max_minutes * 60_000) return 'max_minutes';
  if ((costUsd ?? 0) >= run.limits.max_cost) return 'max_cost';
  if ((tokens ?? 0) >= run.limits.max_tokens) return 'max_tokens';
  return undefined;
}

export function flagOf(limit: LimitName): string {
  return `--${limit.replaceAll('_', '-')}`;
}

/** The dollars that a call under way may spend. */
export function budgetOf(run: Run, stepId: string): number {
  return attemptOf(run, stepId).shareUsd ?? run.limits.max_cost - (usageOf(run).costUsd ?? 0);
}
