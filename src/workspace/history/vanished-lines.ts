// Git calls two changes a conflict as soon as they touch. This tells, line by line, whether the person's was built on.
import { diffArrays } from 'diff';

/** The committed lines from `start` up to `end`, and what stands in their place. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** Beyond this a file has been rewritten, and comparing its lines would take minutes. */
const MOST_EDITS = 3000;
/** A note of work to be done is meant to go once the line beside it has been changed. */
const REMINDER = /^(TODO|FIXME|XXX|WIP)$/i;

const linesOf = (text: string): string[] => text.split('\n');
const wordsOf = (lines: string[]): Set<string> => new Set(lines.join(' ').match(/\w+/g));

/** `now` with those of the person's hunks put back that have nothing in their place. Null if there is none. */
export function withVanishedLines(texts: Record<'head' | 'theirs' | 'now', string>): string | null {
  const head = linesOf(texts.head);
  const [theirs, current] = [hunksOf(head, linesOf(texts.theirs)), hunksOf(head, linesOf(texts.now))];
  if (!theirs || !current) return null;
  const known = wordsOf(head);
  const vanished = theirs.filter(
    (hunk) => hasSubstance(hunk) && !current.some((other) => standsFor(other, hunk, known)),
  );
  if (vanished.length === 0) return null;
  const lastFirst = [...current, ...vanished].sort((a, b) => b.start - a.start || b.end - a.end);
  for (const { start, end, lines } of lastFirst) head.splice(start, end - start, ...lines);
  return head.join('\n');
}

function hunksOf(from: string[], to: string[]): Hunk[] | null {
  const parts = diffArrays(from, to, { maxEditLength: MOST_EDITS });
  if (!parts) return null;
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    const start = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const begun = hunks.at(-1)?.end === start ? hunks.pop() : undefined;
    hunks.push({ start: begun?.start ?? start, end: at, lines: added ? value : (begun?.lines ?? []) });
  }
  return hunks;
}

const hasSubstance = ({ start, end, lines }: Hunk): boolean => end > start || lines.some((line) => line.trim() !== '');

/** Whether `other` takes the place of the person's hunk: it is on the same lines, or beside them and uses their new words. */
function standsFor(other: Hunk, hunk: Hunk, known: Set<string>): boolean {
  if (other.end < hunk.start || hunk.end < other.start) return false;
  if (other.start < hunk.end && hunk.start < other.end) return true;
  const brought = [...wordsOf(hunk.lines)].filter((word) => !known.has(word));
  const used = wordsOf(other.lines);
  return brought.length === 0 || brought.some((word) => used.has(word) || REMINDER.test(word));
}
