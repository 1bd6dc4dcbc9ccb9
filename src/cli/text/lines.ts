// Text before it is printed. Tones become colours only where the output allows them.

/** A `command` or `verbatim` line is never wrapped, so that it can be copied. */
export type Tone = 'strong' | 'quiet' | 'good' | 'attention' | 'bad' | 'accent' | 'command' | 'verbatim';
export type Span = string | { tone: Tone; text: string };
export type Line = Span | Span[];

export function toned(tone: Tone, text: string): Span {
  return { tone, text };
}

export const MARKS = { ok: toned('good', 'ok'), warn: toned('attention', 'warn'), fail: toned('bad', 'FAIL') };

export function spansOf(line: Line): Span[] {
  return Array.isArray(line) ? line : [line];
}

export function textOf(span: Span): string {
  return typeof span === 'string' ? span : span.text;
}

export function plain(line: Line): string {
  return spansOf(line).map(textOf).join('');
}

/** Pads every column but the last to its widest cell. */
export function table(rows: Line[][], indent = ''): Line[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.slice(0, -1).forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, plain(cell).length)));
  }
  return rows.map((row) => [
    indent,
    ...row.flatMap((cell, column) => {
      const gap = column === row.length - 1 ? 0 : (widths[column] ?? 0) - plain(cell).length + 2;
      return [...spansOf(cell), ' '.repeat(gap)];
    }),
  ]);
}

/** Labels on the left, each with its lines beside it. A label with no lines is left out. */
export function fields(entries: Record<string, Line[]>): Line[] {
  return table(
    Object.entries(entries).flatMap(([label, lines]) =>
      lines.map((line, index) => [index === 0 ? toned('quiet', label) : '', line]),
    ),
  );
}

export function indented(text: string): Line[] {
  return text.split('\n').map((line) => (line === '' ? '' : `  ${line}`));
}

/** The first `most` lines, and a count of the rest. */
export function atMost(most: number, lines: Line[]): Line[] {
  if (lines.length <= most) return lines;
  return [...lines.slice(0, most - 1), toned('quiet', `and ${lines.length - most + 1} more`)];
}
