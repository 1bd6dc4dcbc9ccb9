import { isRunnable } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import type { Run } from '../../model/run';
import { basisIn, type CheckSet } from '../../proof/evidence';

/** Records the results that a verdict rests on. `accepted` ones are what later work is held to. */
export function citation(run: Run, set: CheckSet, { accepted }: { accepted: boolean }): Event {
  const checks = set.checks.filter(isRunnable).map(({ id }) => id);
  return { type: 'evidence-cited', checks, basis: basisIn(run, set), accepted };
}
