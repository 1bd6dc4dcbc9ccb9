// Just enough lexing to tell code from comments and strings. Every view keeps the positions of the original.

export interface Syntax {
  comments: RegExp[];
  strings: RegExp[];
}

export interface Span {
  start: number;
  end: number;
}

export interface Literal extends Span {
  value: string;
}

export interface Source {
  /** Comments and the insides of strings are spaces, and every string is in double quotes. */
  code: string;
  /** Only comments are spaces. */
  uncommented: string;
  comments: Span[];
  strings: Literal[];
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

export function withoutText(text: string, syntax: Syntax): Source {
  const either = (patterns: RegExp[]): string => patterns.map((pattern) => pattern.source).join('|');
  const tokens = new RegExp(`(?<comment>${either(syntax.comments)})|${either(syntax.strings)}`, 'gm');
  const comments: Span[] = [];
  const strings: Literal[] = [];
  for (const { index: start, groups, 0: token } of text.matchAll(tokens)) {
    const span = { start, end: start + token.length };
    if (groups?.comment === undefined) strings.push({ ...span, value: valueOf(token) });
    else comments.push(span);
  }
  return sourceOf(text, comments, strings);
}

function valueOf(token: string): string {
  const inside = /^[@br#]*("""|'''|["'`])([^]*)\1#*$/.exec(token)?.[2] ?? token;
  return inside.replace(
    /\\(?:u([\da-f]{4})|x([\da-f]{2})|([^]))/gi,
    (_, wide?: string, narrow?: string, plain?: string) =>
      plain === undefined ? String.fromCharCode(parseInt(wide ?? narrow ?? '', 16)) : (ESCAPES[plain] ?? plain),
  );
}

/** `prose` is text that has no quotes of its own, such as the pieces of a template. */
export function sourceOf(text: string, comments: Span[], strings: Literal[], prose: Span[] = []): Source {
  const uncommented = blanked(text, comments);
  const code = rewritten(blanked(uncommented, prose), strings, (token) => `"${blank(token).slice(1, -1)}"`);
  return { code, uncommented, comments, strings };
}

export function blanked(text: string, spans: readonly Span[]): string {
  return rewritten(text, spans, blank);
}

function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

/** A span that begins inside an earlier one is left out. */
export function rewritten<T extends Span>(
  text: string,
  spans: readonly T[],
  rewrite: (piece: string, span: T) => string,
): string {
  let result = '';
  let done = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.start < done) continue;
    result += text.slice(done, span.start) + rewrite(text.slice(span.start, span.end), span);
    done = span.end;
  }
  return result + text.slice(done);
}

export function contains({ start, end }: Span, index: number): boolean {
  return start <= index && index < end;
}

/** The position of the bracket that closes the one at `open`, or the end of `code`. */
export function closingBracket(code: string, open: number): number {
  const brackets = /[()[\]{}]/g;
  brackets.lastIndex = open;
  let depth = 0;
  for (const { index, 0: bracket } of code.matchAll(brackets)) {
    depth += '([{'.includes(bracket) ? 1 : -1;
    if (depth === 0) return index;
  }
  return code.length;
}

/** The end of the block that is indented under the line at `start`. */
export function endOfIndented(code: string, start: number): number {
  const lineStart = code.lastIndexOf('\n', start) + 1;
  const indent = code.slice(lineStart, start + 1).search(/\S/);
  const dedent = new RegExp(String.raw`\n[ \t]{0,${indent}}[^\s)"]`, 'g');
  dedent.lastIndex = start;
  return dedent.exec(code)?.index ?? code.length;
}
