// When two reports are about the same thing.
import type { Claim } from '../../model/finding';

type Placed = Omit<Claim, 'id'>;

const squeezed = (text: string | null): string => (text ?? '').replace(/\s/g, '');

export function isAlike(a: Placed, b: Placed): boolean {
  return a.file === b.file && a.quote === b.quote && a.claim === b.claim;
}

/** The same quote, or more or less of the same line. Within one tree, the same words on another line are other code. */
export function isOnSameCode(a: Placed, b: Placed): boolean {
  const [one, other] = [squeezed(a.quote), squeezed(b.quote)];
  if (a.file !== b.file || one === '' || other === '') return false;
  if (a.line !== b.line) return one === other && a.tree !== b.tree;
  const isOneLine = ![a, b].some(({ quote }) => quote?.trim().includes('\n'));
  return one === other || (isOneLine && (one.includes(other) || other.includes(one)));
}

/** The same text with other spacing, or a part of it, is what the person has seen already. */
export function isNewEvidence(claim: Placed, earlier: Placed): boolean {
  const wasSeen = claim.file === earlier.file && squeezed(earlier.quote).includes(squeezed(claim.quote));
  return claim.confirmed && !wasSeen && !isOnSameCode(claim, earlier);
}
