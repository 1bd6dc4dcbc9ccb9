import { distance } from 'fastest-levenshtein';
import { clip, listOf } from '../base/text';

export type Path = (string | number)[];

/** One thing that is wrong with a value. The message names the place, the cause and the remedy. */
export interface Fault {
  message: string;
  path: Path;
}

/** Records a fault. `complaint` continues a sentence that starts with the path. */
export type Refuse = (path: Path, complaint: string) => void;

/** "tasks[2].depends_on". */
export function pathName(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${clip(step, 60)}`));
  return steps.join('').replace(/^\./, '');
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A value as a message names it. */
export function shown(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(clip(value, 80));
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (Array.isArray(value) && value.length === 1 && typeof value[0] === 'string') return `[${shown(value[0])}]`;
  if (Array.isArray(value)) return value.length === 0 ? 'an empty list' : 'a list';
  return isRecord(value) ? 'a mapping' : 'empty';
}

/** The candidate that `word` is most likely a slip for. Case, dashes and underscores make no difference. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const bare = (text: string): string => text.toLowerCase().replace(/[-_\s]/g, '');
  const target = bare(word);
  let best: string | undefined;
  let mostEdits = Math.min(3, Math.max(2, Math.floor(target.length / 3)), Math.floor(target.length / 2));
  // Among equally near ones, a name that the word only extends is the likeliest: `rope` for `ropes`, and not `roles`.
  const isStem = (name: string): number => Number(target.startsWith(bare(name)));
  for (const candidate of [...candidates].sort((a, b) => isStem(b) - isStem(a))) {
    if (Math.abs(candidate.length - word.length) > 6) continue;
    const edits = distance(target, bare(candidate));
    if (edits <= mostEdits) [best, mostEdits] = [candidate, edits - 1];
  }
  return best;
}

/** The remedy for a name that is none of `known`. */
export function chooseFrom(word: string, known: readonly string[], howToAdd: string): string {
  const meant = nearest(word, known);
  if (meant !== undefined) return `Did you mean ${shown(meant)}? If not, ${howToAdd}.`;
  return known.length === 0 ? `Remove it, or ${howToAdd}.` : `Use one of ${listOf(known, 8)}, or ${howToAdd}.`;
}
