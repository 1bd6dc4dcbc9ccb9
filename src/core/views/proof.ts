// The proof and the criteria as they are shown. A surface draws every row alike, and knows none by name.
import type { Criterion } from '../contract/contract';
import type { TestTrace } from '../model/readings';
import type { Run } from '../model/run';
import { criteriaOf } from '../proof/criteria';
import { PROOF_ROWS, proofOf, type ProofRow } from '../proof/proof';

export type ProofView = ProofRow & { title: string };

export function proofViews(run: Run): ProofView[] {
  return proofOf(run).map((row) => ({ ...row, title: PROOF_ROWS[row.id].title }));
}

export interface CriterionView extends Criterion {
  state: ProofRow['state'];
  /** What stands behind it, in a sentence. */
  evidence: string;
  /** The tests that were confirmed to prove it. */
  tests: Pick<TestTrace, 'name' | 'file' | 'line'>[];
}

/** Before a plan is approved, those of its latest draft. */
export function criterionViews(run: Run): CriterionView[] {
  if (!run.contract) {
    const drafted = run.planning?.drafts.at(-1)?.contract.criteria ?? [];
    return drafted.map((criterion) => ({ ...criterion, state: 'none', evidence: 'Work has not begun.', tests: [] }));
  }
  return criteriaOf(run).map(({ criterion, state, text, tests }) => ({
    ...criterion,
    state,
    evidence: text,
    tests: tests.map(({ name, file, line }) => ({ name, file, line })),
  }));
}
