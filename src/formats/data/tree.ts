// What the YAML and JSON readers both give: a value, and where each part of it stands in the text.
import { clip } from '../../core/base/text';

export const MAX_DEPTH = 64;
export const TOO_DEEP = `The nesting is over the limit of ${MAX_DEPTH} levels. Flatten it, or look for unclosed brackets.`;

/** No contract within the limits needs a longer list, and parsing one to its end would take many seconds. */
export const MAX_ENTRIES = 10_000;
export const TOO_LONG =
  'This list has over 10,000 entries, and a run has a limit of 1,000 tasks. Split the work into several runs.';

export interface Spot {
  /** The offset of its key, or of the value where it has none. */
  at: number;
  start: number;
  end: number;
  children: Map<string | number, Spot>;
}

export interface Flaw {
  message: string;
  at: number;
}

export interface Tree {
  value: unknown;
  /** Null when the text could not be read at all. */
  root: Spot | null;
  flaws: Flaw[];
}

export function unreadable(...flaws: Flaw[]): Tree {
  return { value: undefined, root: null, flaws };
}

/** Both formats would let the last of two equal keys win in silence. */
export function addEntry(parent: Spot, key: string, child: Spot, flaws: Flaw[]): void {
  if (parent.children.has(key)) {
    flaws.push({
      at: child.at,
      message: `The key "${clip(key, 60)}" is repeated. Remove the duplicate, or merge the two.`,
    });
  }
  parent.children.set(key, child);
}
