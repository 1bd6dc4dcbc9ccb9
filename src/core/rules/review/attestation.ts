import type { Run } from '../../model/run';
import { humanCriteria, needsAttestation } from '../../proof/attestation';
import { ask, type Move } from '../common/moves';

/** The signature holds for one tree, or one draft. */
export function attest(run: Run, subject: string): Move {
  if (!needsAttestation(run) || run.closing.attested?.subject === subject) return undefined;
  const criteria = humanCriteria(run).map(({ id, text }) => `${id}: ${text}`);
  const detail =
    criteria.length > 0 ? `Only you can judge these criteria:\n${criteria.join('\n')}` : 'No finding is open.';
  const question = `${run.contract ? 'The work is finished' : 'The plan has converged'}. Read the report, then sign for it or reopen it.`;
  return [ask('attestation', question, { detail, subject: { signed: subject } })];
}
