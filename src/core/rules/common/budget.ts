// Calls that run side by side share what is left of the budget, since an agent reports its cost only as it ends.
import { attemptOf, isFinished } from '../../model/lookup';
import type { Run } from '../../model/run';
import { usageOf } from '../../model/usage';
import type { Move } from './moves';

/** It was stopped at its share, and not at the run's limit. It goes on alone, with all that is left. */
export function hasSpentItsShare(run: Run, key: string): boolean {
  const attempt = run.attempts.findLast(({ call, result }) => call.key === key && result !== null);
  return attempt?.result === 'budget' && attempt.shareUsd !== undefined;
}

/** Gives a share to each call that has just started, and keeps one back for each lane that may yet be filled. */
export function shareBudget(run: Run): Move {
  const calls = run.steps.flatMap(({ id, work }) => (work.kind === 'agent' ? [attemptOf(run, id)] : []));
  const starting = calls.filter(({ shareUsd, startedAt }) => shareUsd === undefined && startedAt === run.updatedAt);
  if (starting.length === 0) return undefined;
  const inLanes = starting.some(({ call }) => call.place !== run.home && !hasSpentItsShare(run, call.key));
  const lanes = inLanes ? Math.min(run.profile.workers, run.tasks.filter((task) => !isFinished(task)).length) : 0;
  const vacant = Math.max(0, lanes - calls.length);
  if (calls.length + vacant === 1) return undefined;

  const promised = calls.reduce(
    (sum, { shareUsd = 0, spend }) => sum + Math.max(0, shareUsd - (spend.costUsd ?? 0)),
    0,
  );
  const freeUsd = Math.max(0, run.limits.max_cost - (usageOf(run).costUsd ?? 0) - promised);
  const steps = starting.map(({ stepId }) => stepId);
  return [{ type: 'budget-shared', steps, shareUsd: freeUsd / (steps.length + vacant) }];
}
