// Finds a finding's evidence again in a file that has changed since it was reviewed.
import { diffArrays } from 'diff';
import { distance } from 'fastest-levenshtein';

/** Zero-based, and the end is exclusive. */
export interface Span {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Evidence {
  /** One-based, in the reviewed text. */
  line: number | null;
  quote: string | null;
}

/** Past this many changed lines a diff could be felt while typing, and the nearest match will do. */
const MAX_EDITS = 300;
/** The share of their characters by which lines may have been edited, and still be the same code. */
const MAX_RETYPED = 0.2;

/**
 * Where the evidence is in `current`, or null if it is gone. A twin that was already there at the review is never taken
 * for it. Indentation and line breaks may have changed, and so may a few of its characters.
 */
export function relocate(reviewed: string, current: string, evidence: Evidence): Span | null {
  const [before, after] = [reviewed.split('\n'), current.split('\n')];
  const original = spanInReviewed(reviewed, before, evidence);
  if (original.text === '') return null;
  const matches = occurrences(current, original.text);
  const fate = fateOfLine(before, after, original.line);
  const unmoved = matches.find((span) => span.line === fate.line);
  if (unmoved && fate.kept) return unmoved;
  const isNew = (span: Span): boolean => fate.isNew(span.line, span.endLine);
  const lines = before.slice(original.line, original.endLine + 1);
  return (
    nearest(matches.filter(isNew), fate.line) ?? nearest(lookalikes(lines, after, fate.line).filter(isNew), fate.line)
  );
}

/** The whole lines around `near` that are nearly `lines`. */
function lookalikes(lines: string[], after: string[], near: number): Span[] {
  const flat = (part: string[]): string => part.map((text) => text.trim()).join(' ');
  const wanted = flat(lines);
  return [near - 1, near, near + 1].flatMap((line) => {
    const found = line < 0 ? [] : after.slice(line, line + lines.length);
    const column = found[0]?.search(/\S/) ?? -1;
    if (column < 0 || distance(wanted, flat(found)) > Math.max(1, wanted.length * MAX_RETYPED)) return [];
    return { line, column, endLine: line + found.length - 1, endColumn: found.at(-1)?.trimEnd().length ?? 0 };
  });
}

/** The quote where the reviewed text has it, and else the whole line that was named. */
function spanInReviewed(
  reviewed: string,
  lines: string[],
  { line, quote }: Evidence,
): { line: number; endLine: number; text: string } {
  const named = (line ?? 1) - 1;
  const quoted = quote?.trim() ? nearest(occurrences(reviewed, quote), named) : null;
  if (quote && quoted) return { ...quoted, text: quote };
  const firstWithText = lines.findIndex((text, index) => index >= named && text.trim() !== '');
  return { line: firstWithText, endLine: firstWithText, text: lines[firstWithText]?.trim() ?? '' };
}

interface Fate {
  /** Where the line is now, or where it would be. */
  line: number;
  kept: boolean;
  /** Whether any of these lines of the current text was added or edited. */
  isNew(from: number, to: number): boolean;
}

function fateOfLine(before: string[], after: string[], line: number): Fate {
  const trimmed = (lines: string[]): string[] => lines.map((text) => text.trim());
  const changes = diffArrays(trimmed(before), trimmed(after), { maxEditLength: MAX_EDITS });
  if (!changes) return { line, kept: false, isNew: () => true };
  const added: { from: number; to: number }[] = [];
  const fate = { line, kept: false };
  let [old, now] = [0, 0];
  for (const change of changes) {
    if (change.added) added.push({ from: now, to: now + change.count - 1 });
    else if (line >= old && line < old + change.count) {
      Object.assign(fate, change.removed ? { line: now } : { line: now + line - old, kept: true });
    }
    if (!change.added) old += change.count;
    if (!change.removed) now += change.count;
  }
  return { ...fate, isNew: (from, to) => added.some((range) => range.from <= to && from <= range.to) };
}

function occurrences(text: string, quote: string): Span[] {
  const words = quote.trim().split(/\s+/);
  const pattern = new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('\\s+'), 'g');
  const positionOf = positionsIn(text);
  return [...text.matchAll(pattern)].map((match) => {
    const [line, column] = positionOf(match.index);
    const [endLine, endColumn] = positionOf(match.index + match[0].length);
    return { line, column, endLine, endColumn };
  });
}

/** Turns ascending offsets into lines and columns, in one pass over the text. */
function positionsIn(text: string): (offset: number) => [line: number, column: number] {
  let [line, lineStart] = [0, 0];
  return (offset) => {
    for (let end = text.indexOf('\n', lineStart); end >= 0 && end < offset; end = text.indexOf('\n', lineStart)) {
      [line, lineStart] = [line + 1, end + 1];
    }
    return [line, offset - lineStart];
  };
}

function nearest(spans: Span[], line: number): Span | null {
  return spans.toSorted((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0] ?? null;
}
