import { oneLine } from '../base/text';
import type { Contract } from '../contract/contract';

/** What a task list holds besides the tasks that will run, one line for each. */
export interface Listing {
  criteria: string[];
  leftOut: string[];
}

/** How a list was read, by label, for the person to see before it runs. Empty for any other source. */
export function listingOf(contract: Contract | null, listing: Listing | null | undefined): Record<string, string[]> {
  if (!contract || !listing) return {};
  const shown = (text: string): string => oneLine(text.split('\n', 1)[0] ?? '', 100);
  return {
    Tasks: contract.tasks.map(({ id, deliverable }) => shown(`${id}  ${deliverable}`)),
    Criteria: listing.criteria.map(shown),
    'Left out': listing.leftOut.map(shown),
  };
}
