// One account of what a run has proved. It is computed from the records each time, apart from the rules that work
// toward it, and the close, the audit and every surface read it.
import { isFinished } from '../model/lookup';
import type { Run } from '../model/run';
import { attestationRow } from './attestation';
import { checksRow, failsBeforeRow, guardRow, testsRow } from './check-rows';
import { criteriaRow } from './criteria';
import { reviewRow } from './review';
import { none, type RowRule, type Verdict } from './row';

/** In the order shown. A new kind of evidence is one more entry. */
export const PROOF_ROWS = {
  checks: { title: 'Checks', rule: checksRow },
  tests: { title: 'Test report', rule: testsRow },
  'fails-before': { title: 'Fails before', rule: failsBeforeRow },
  criteria: { title: 'Criteria', rule: criteriaRow },
  guard: { title: 'Guard', rule: guardRow },
  review: { title: 'Review', rule: reviewRow },
  attestation: { title: 'Attestation', rule: attestationRow },
} satisfies Record<string, { title: string; rule: RowRule }>;

export interface ProofRow extends Verdict {
  id: keyof typeof PROOF_ROWS;
}

export function proofOf(run: Run): ProofRow[] {
  const ids = Object.keys(PROOF_ROWS) as ProofRow['id'][];
  return ids.map((id) => ({ id, ...(run.baseline ? PROOF_ROWS[id].rule(run) : none('Work has not begun.')) }));
}

/** The first promise, as a list of what still stands in its way. */
export function whyNotDone(run: Run): string[] {
  return [
    ...(run.baseline && run.tasks.every(isFinished) ? [] : ['A task is not done.']),
    ...(run.places[run.home]?.stale === null ? [] : ['The files may have changed since they were last seen.']),
    ...proofOf(run).flatMap(({ state, text }) => (state === 'unmet' ? [text] : [])),
  ];
}
