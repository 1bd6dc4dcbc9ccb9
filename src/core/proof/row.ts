import type { Run } from '../model/run';

/** `waived` is the person's doing, and `none` means that there is no such evidence. Only `unmet` holds a run back. */
export type ProofState = 'met' | 'unmet' | 'waived' | 'none';

export interface Verdict {
  state: ProofState;
  text: string;
}

/** A row of the proof, for a run whose work has begun. */
export type RowRule = (run: Run) => Verdict;

const verdict =
  (state: ProofState) =>
  (text: string): Verdict => ({ state, text });

export const [met, unmet, waived, none] = [verdict('met'), verdict('unmet'), verdict('waived'), verdict('none')];
