// End to end: the result goes from the run's worktree into the checkout, and stays only if the checks pass there.
import { required } from '../../base/errors';
import { listOf } from '../../base/text';
import type { Event } from '../../events/evolve';
import { contractOf, treeOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import type { Finished } from '../../model/steps';
import { describeFailures, shortfalls } from '../../proof/evidence';
import { halt, start, type Move } from '../common/moves';
import { verify } from './checks';
import { fresh } from './places';

const KEPT = 'The checkout is as it was, and the result is kept in the worktree. Mend that, then resume with a note.';

export function deliver(run: Run): Move {
  if (!run.endToEnd) return undefined;
  const { delivery } = run.closing;
  const result = treeOf(run, run.home);
  const origin = required(run.checkpoints[0], 'the start').tree;
  const apply = (from: string, to: string): Event[] =>
    fresh(run, 'checkout') ?? start(run, { kind: 'apply', place: 'checkout', task: null, from, to });
  if (!delivery)
    return (
      fresh(run, 'checkout') ?? [{ type: 'delivery-moved', delivery: { stage: 'applying', tree: origin, why: '' } }]
    );
  if (delivery.stage === 'withdrawing') return apply(delivery.tree, origin);
  if (delivery.tree !== result) return apply(delivery.tree, result);
  if (delivery.stage === 'verified') return undefined;

  const set = { place: 'checkout', checks: contractOf(run).checks, apart: true } as const;
  const running = verify(run, set);
  if (running) return running;
  const failures = shortfalls(run, set);
  return [
    {
      type: 'delivery-moved',
      delivery: {
        tree: result,
        stage: failures.length > 0 ? 'withdrawing' : 'verified',
        why: describeFailures(failures),
      },
    },
  ];
}

export function deliveryApplied(
  run: Run,
  { to, result: { conflicts } }: Extract<Finished, { kind: 'apply' }>,
): Event[] {
  const { delivery } = run.closing;
  if (delivery?.stage === 'withdrawing') {
    const failed = `The result fails its checks in the checkout (${delivery.why}).`;
    if (conflicts.length > 0)
      return [halt(`${failed} It is still applied, because ${listOf(conflicts)} changed since.`)];
    return [{ type: 'delivery-moved', delivery: null }, halt(`${failed} ${KEPT}`)];
  }
  if (conflicts.length > 0) {
    const unapplied: Event[] = delivery?.stage === 'applying' ? [{ type: 'delivery-moved', delivery: null }] : [];
    return [...unapplied, halt(`The result conflicts with your changes to ${listOf(conflicts)}. ${KEPT}`)];
  }
  return [{ type: 'delivery-moved', delivery: { stage: 'applied', tree: to, why: '' } }];
}
