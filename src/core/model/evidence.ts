import type { CheckOutcome } from './readings';
import type { TreeId } from './steps';

export interface Evidence extends CheckOutcome {
  tree: TreeId;
  /** Names its log. */
  stepId: string;
  /** How many results in a row were unknown. */
  unknowns: number;
  /** A failure may be chance, and can be given one more try on its tree. */
  secondTry?: 'due' | 'taken';
}

/**
 * `basis` names a tree and a version of the contract, within which an id names one definition. So no stored key depends
 * on the fields that a check has.
 */
export function evidenceKey(basis: string, check: string): string {
  return `${basis} ${check}`;
}
