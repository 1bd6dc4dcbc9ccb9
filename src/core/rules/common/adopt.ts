import { hashOf } from '../../base/hash';
import type { Contract, Limits } from '../../contract/contract';
import { workOrder } from '../../contract/graph';
import type { Event } from '../../events/evolve';
import { limitsFor } from '../../model/limits';
import type { Profile } from '../../model/plan';
import { policyUnder } from '../../model/policy';
import type { Run } from '../../model/run';
import type { Policy } from '../../model/setup';

interface Terms {
  policy: Policy;
  profile: Profile;
  endToEnd: boolean;
  chosen: Partial<Limits>;
}

/** Freezes the contract, together with everything that follows from it. */
export function adopt(run: Run, contract: Contract, terms: Partial<Terms> = {}): Event {
  const { endToEnd = run.setup.autopilot, chosen = run.chosenLimits, profile: asked = run.profile } = terms;
  const isolation = endToEnd || run.setup.site.origin ? 'worktree' : asked.isolation;
  const profile: Profile = { ...asked, isolation, cleanup: endToEnd || asked.cleanup };
  const policy = policyUnder(terms.policy ?? run.policy, profile);
  return {
    type: 'contract-adopted',
    contract,
    hash: hashOf(contract),
    order: workOrder(contract.tasks).map((task) => task.id),
    policy,
    profile,
    limits: limitsFor(run.setup, policy, contract, chosen),
    home: profile.isolation === 'worktree' ? 'worktree' : 'checkout',
    endToEnd,
  };
}
