// A sign is a stretch of code that a shortcut would have and that the change wrote.
import { oneLine } from '../../core/base/text';
import type { Hint, Violation } from '../../core/model/readings';
import { essenceOf, type Code } from '../source/code';
import { lineAt } from '../source/edits';
import type { Language } from '../source/languages';
import { groupBy } from '../source/lineage';
import { contains, type Span } from '../source/source-text';

export interface Sign extends Span {
  code: Code;
  rule: string;
  claim: string;
  /** What accepting it covers. By default it is the text of its line. */
  item?: string;
  /** Honest work often looks like this, so only the reviewer hears of it. */
  isHint?: boolean;
}

export interface CodeEdit {
  before: Code | null;
  after: Code | null;
}

export interface Signs {
  violations: Violation[];
  hints: Hint[];
}

export type Patterns = Partial<Record<Language['name'], RegExp[]>>;

const MOST_HINTS = 20;

/** Where any of `patterns` matches code. A match may take in strings, but never begins inside one. */
export function matchesIn(code: Code, patterns: readonly RegExp[] = []): Span[] {
  return patterns
    .flatMap((pattern) => [...code.uncommented.matchAll(pattern)])
    .filter(
      ({ index }) => code.code[index] !== ' ' && !code.strings.some((one) => one.start < index && contains(one, index)),
    )
    .map(({ index, 0: text }) => ({ start: index, end: index + text.length }));
}

/** A pattern for the other names that the file gives to `original`, by importing, unpacking or assigning it. */
export function aliasesOf({ code }: Code, original: string): string {
  const bindings = new RegExp(
    String.raw`\b(?:${original})(?: as|:) (\w+)|\b(\w+) *= *(?:\w+\.)?(?:${original});?$`,
    'gm',
  );
  return anyOf(Array.from(code.matchAll(bindings), ([, unpacked, assigned]) => unpacked ?? assigned ?? ''));
}

/** With no names, it matches nothing. */
export function anyOf(names: readonly string[]): string {
  return String.raw`(?<![\w.])(?:${[...names, '(?!)'].join('|')})\b`;
}

export function lineAround({ text }: Code, index: number): Span {
  const end = text.indexOf('\n', index);
  return { start: text.slice(0, index).lastIndexOf('\n') + 1, end: end === -1 ? text.length : end };
}

/** What `find` shows after the change and did not before. A sign that moved, or whose line was edited, is not new. */
export function newlyWritten(edits: readonly CodeEdit[], find: (code: Code) => Sign[]): Sign[] {
  const now = edits.flatMap(({ after }) => (after ? find(after) : []));
  if (now.length === 0) return [];
  const old = new Set(edits.flatMap(({ before }) => (before ? find(before) : [])));
  const what = (sign: Sign): string =>
    `${sign.rule} ${essenceOf(sign.code, sign) || sign.code.text.slice(sign.start, sign.end)}`;
  return [(sign: Sign) => `${what(sign)} ${itemOf(sign)}`, what].reduce((fresh, keyOf) => {
    const alike = groupBy(old, keyOf);
    return fresh.filter((sign) => {
      const match = alike.get(keyOf(sign))?.shift();
      return !(match && old.delete(match));
    });
  }, now);
}

/** A line such as `} catch {}` or a bare directive says too little, so the code that it governs goes with it. */
function itemOf({ item, code, start }: Sign): string {
  const own = lineAround(code, start);
  const isCatch = /^\s*(?:\}? *catch|except)\b/.test(code.code.slice(own.start, own.end));
  const isBare = code.code.slice(own.start, own.end).trim() === '';
  const [from, to] = [isCatch ? lineAround(code, own.start - 1) : own, isBare ? lineAround(code, own.end + 1) : own];
  return item ?? oneLine(code.text.slice(from.start, to.end));
}

/** One violation for each rule and file, at its first sign. */
export function reported(signs: readonly Sign[]): Signs {
  const placeOf = ({ code, start }: Sign): { file: string; line: number; quote: string } => ({
    file: code.file,
    ...lineAt(code.text, start),
  });
  const firm = groupBy(
    signs.filter(({ isHint }) => !isHint),
    ({ rule, code }) => `${rule} ${code.file}`,
  );
  const violations = [...firm.values()].flatMap((alike): Violation[] => {
    const items = [...new Set(alike.map(itemOf))];
    const claim = [...new Set(alike.map((sign) => sign.claim))].join('. ');
    const lines = [...new Set(alike.map((sign) => placeOf(sign).line))];
    return alike.slice(0, 1).map((first) => ({
      source: 'guard',
      rule: first.rule,
      ...placeOf(first),
      claim: lines.length > 1 ? `${claim} (lines ${lines.join(', ')})` : claim,
      items,
    }));
  });
  const hints = signs.filter(({ isHint }) => isHint).slice(0, MOST_HINTS);
  return {
    violations,
    hints: hints.map((sign) => ({ file: sign.code.file, line: placeOf(sign).line, text: sign.claim })),
  };
}
