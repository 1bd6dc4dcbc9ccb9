import type { Criterion } from '../contract/contract';
import type { Run } from '../model/run';

const MOST_EXEMPT_ROUNDS = 5;

export function humanCriteria(run: Run): Criterion[] {
  return run.contract?.criteria.filter(({ human }) => human) ?? [];
}

export function needsAttestation(run: Run): boolean {
  if (humanCriteria(run).length > 0) return true;
  const wasSmooth =
    run.rounds.length <= MOST_EXEMPT_ROUNDS &&
    run.findings.every(({ dispute, wasRejected }) => !dispute && !wasRejected);
  return run.policy.attest && !(run.rope === 5 && wasSmooth);
}
