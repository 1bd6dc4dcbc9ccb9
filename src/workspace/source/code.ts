// One version of one file, read as far as its language allows.
import type { Node } from '@babel/types';
import { parseJavaScript } from './javascript';
import { languageOf, SYNTAX, type Language } from './languages';
import { blanked, closingBracket, rewritten, withoutText, type Source, type Span } from './source-text';

export interface Code extends Source {
  file: string;
  /** Without a byte order mark or carriage returns. All positions are in this. */
  text: string;
  language: Language;
  /** Only JavaScript and TypeScript have one, and only when they parse. */
  ast: Node | null;
}

/** Null for a file that is absent, or in no language that Belay knows. */
export async function codeOf(file: string, saved: string | null): Promise<Code | null> {
  const language = languageOf(file);
  if (language === null || saved === null) return null;
  const text = saved.replace(/^\uFEFF|\r(?=\n)/g, '');
  const parsed = language.name === 'javascript' ? await parseJavaScript(file, text) : null;
  return { file, text, language, ...(parsed ?? { ...withoutText(text, language.syntax), ast: null }) };
}

export function isUnparsed({ language, ast }: Code): boolean {
  return language.name === 'javascript' && ast === null;
}

export function stringsIn({ strings }: Source, { start, end }: Span): Source['strings'] {
  return strings.filter((string) => string.start >= start && string.end <= end);
}

/** A stretch of code without whatever a formatter may change. Strings keep every character. */
export function essenceOf(source: Source, span: Span): string {
  const strings = stringsIn(source, span);
  const inside = strings.map(({ start, end }) => ({ start: start - span.start, end: end - span.start }));
  const rest = rewritten(source.uncommented.slice(span.start, span.end), inside, () => '"');
  return [rest.replace(/,(?=\s*[)\]}])|[\s;()]/g, ''), ...strings.map(({ value }) => value)].join('\0');
}

/** A source file without the tests that Rust keeps in it. */
export function productOf(file: string, text: string | null): Promise<Code | null> {
  return codeOf(file, text !== null && file.endsWith('.rs') ? blanked(text, rustTestModules(text)) : text);
}

export function rustTestModules(text: string): Span[] {
  const code = withoutText(text, SYNTAX.rust).code;
  const modules = code.matchAll(/^((?:#\[.*\]\s*)*)(?:pub(?:\(\w+\))? )?mod (\w+)\s*[{;]/gm);
  return [...modules]
    .filter(([, attributes = '', name]) => name === 'tests' || /cfg\((?:all\()?test\b/.test(attributes))
    .map(({ index: start, 0: head }) => {
      const last = start + head.length - 1;
      return { start, end: (head.endsWith(';') ? last : closingBracket(code, last)) + 1 };
    });
}

/** JSON and other data, lexed as the literals of a program are. */
export async function dataOf(file: string, text: string | null): Promise<Code | null> {
  const code = await codeOf('data.py', text);
  return code && { ...code, file };
}
