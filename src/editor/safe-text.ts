// Goals, claims and replies are text, and each of VS Code's surfaces has some syntax that it would act on.
import { inert, oneLine } from '../core/base/text';

const WORD_JOINER = '\u2060';

/**
 * One line for a label, a notification or a prompt. These render `[text](command:…)` and `$(icon)` and have no escape
 * for both, so an invisible character goes before the parenthesis.
 */
export function label(text: string, maxChars = 200): string {
  return oneLine(inert(text), maxChars).replace(/[\]$](?=\()/g, `$&${WORD_JOINER}`);
}

/** Markdown that renders as exactly `text`. Even a bare address stays text. */
export function markdownText(text: string): string {
  return inert(text)
    .trim()
    .replace(/[!-/:-@[-`{-~]/g, '\\$&')
    .replace(/[ \t]*\n[ \t]*/g, '  \n');
}

/** The same on one line, for a table or a list. */
export function cell(text: string): string {
  return markdownText(text.replace(/\s+/g, ' '));
}

/** Its cells are Markdown. Without rows there is no table. */
export function table(headings: string[], rows: string[][]): string {
  const lines = rows.length === 0 ? [] : [headings, headings.map(() => '---'), ...rows];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** A fenced block that nothing in `code` can close. */
export function codeBlock(code: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${inert(code)}\n${fence}`;
}

/** Joins pieces of Markdown, leaving out those that are absent. */
export function paragraphs(...pieces: (string | null | undefined | false)[]): string {
  return pieces.filter(Boolean).join('\n\n');
}

/** "a · b", leaving out what is absent. */
export function dotted(...pieces: (string | null | undefined | false)[]): string {
  return pieces.filter(Boolean).join(' · ');
}

/** Labels for a list whose rows do not wrap. Blank lines are dropped. */
export function wrapped(text: string, width: number): string[] {
  const piece = new RegExp(`\\S(?:.{0,${width - 2}}\\S)?(?=\\s|$)|\\S{${width}}`, 'gu');
  return inert(text)
    .split('\n')
    .flatMap((line) => line.match(piece) ?? [])
    .map((line) => label(line, Infinity));
}
