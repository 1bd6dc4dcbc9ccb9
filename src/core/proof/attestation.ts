import type { Criterion } from '../contract/contract';
import type { Run } from '../model/run';
import { met, none, type RowRule, unmet } from './row';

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

export function isAttested(run: Run): boolean {
  const { attested } = run.closing;
  return attested !== null && attested.subject === run.places[run.home]?.tree;
}

export const attestationRow: RowRule = (run) => {
  if (isAttested(run)) return met(`${run.closing.attested?.by ?? ''} signed for the final code.`);
  return needsAttestation(run) ? unmet('The final code has not been signed for.') : none('No signature is needed.');
};
