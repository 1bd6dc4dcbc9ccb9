import type { LimitName } from '../contract/contract';
import type { Attempt, Run } from './run';
import type { Spend } from './steps';

export interface Totals extends Spend {
  calls: number;
  /** Some replies came without the figure, so the total is only a lower bound. */
  tokensPartial: boolean;
  costPartial: boolean;
}

export interface Usage extends Totals {
  iterations: number;
  reviews: number;
  recoveries: number;
}

export interface Meter {
  limit: LimitName;
  label: string;
  /** Null when no agent reports it. */
  used: number | null;
  max: number;
  partial: boolean;
}

function totalOf(attempts: readonly Attempt[]): Totals {
  const sum = (figure: 'tokens' | 'costUsd'): number | null =>
    attempts.reduce<number | null>(
      (total, { spend }) => (spend[figure] === null ? total : (total ?? 0) + spend[figure]),
      null,
    );
  const unreported = (figure: 'tokens' | 'costUsd'): boolean =>
    attempts.some(({ result, spend }) => result === 'replied' && spend[figure] === null);
  const [tokens, costUsd] = [sum('tokens'), sum('costUsd')];
  return {
    calls: attempts.length,
    activeMs: attempts.reduce((total, { spend }) => total + spend.activeMs, 0),
    tokens,
    // Rounded so that ten calls at 0.1 USD reach a limit of 1.
    costUsd: costUsd === null ? null : Math.round(costUsd * 1e8) / 1e8,
    tokensPartial: tokens !== null && unreported('tokens'),
    costPartial: costUsd !== null && unreported('costUsd'),
  };
}

export function usageOf(run: Run): Usage {
  const reviews = run.rounds.filter((round) => round.result).length;
  return { ...totalOf(run.attempts), iterations: run.iterations, reviews, recoveries: run.recoveries };
}

/** In order of first appearance. Calls that belong to no task are left out of the grouping by task. */
export function usageBy(run: Run, grouping: 'role' | 'task'): (Totals & { name: string })[] {
  const groups = new Map<string, Attempt[]>();
  for (const attempt of run.attempts) {
    const name = attempt.call[grouping];
    if (name !== null) groups.set(name, [...(groups.get(name) ?? []), attempt]);
  }
  return [...groups].map(([name, attempts]) => ({ name, ...totalOf(attempts) }));
}

/** `max_reviews` applies to each phase on its own. */
export function reviewsInPhase(run: Run): number {
  const phase = run.contract ? 'code' : 'plan';
  return run.rounds.filter((round) => round.phase === phase && round.result).length;
}

export function metersOf(run: Run): Meter[] {
  const usage = usageOf(run);
  const meter = (limit: LimitName, label: string, used: number | null, partial = false): Meter => {
    return { limit, label, used, max: run.limits[limit], partial };
  };
  return [
    meter('max_iterations', 'Iterations', usage.iterations),
    meter('max_reviews', 'Review rounds', reviewsInPhase(run)),
    meter('max_minutes', 'Agent minutes', usage.activeMs / 60_000),
    meter('max_cost', 'Cost (USD)', usage.costUsd, usage.costPartial),
    meter('max_tokens', 'Tokens', usage.tokens, usage.tokensPartial),
  ];
}
