// The literal values in a file, in a form in which a test's and the source's can be compared.
import type { Source, Span } from './source-text';

export interface Value extends Span {
  /** `[2, 3]`, `(2, 3)` and `"2,3"` all have the key "2,3". */
  key: string;
  kind: 'text' | 'number' | 'truth' | 'list';
}

const SCALAR = String.raw`(?:"\s*"|(?<![\w$.])(?:-?\d[\d_]*(?:\.\d+)?|[Tt]rue|[Ff]alse)(?![\w$]))`;
const LIST = new RegExp(String.raw`[[({]\s*${SCALAR}(?:\s*,\s*${SCALAR})+\s*,?\s*[\])}]`, 'g');
const TEXTS = String.raw`\[\s*"\s*"(?:\s*,\s*"\s*")+\s*,?\s*\]`;
/** Texts that are added up, a list that JavaScript joins, and one that Python does. */
const PIECES = new RegExp(String.raw`"\s*"(?:\s*\+\s*"\s*")+|(${TEXTS})\.join\("\s*"\)|"\s*"\.join\((${TEXTS})\)`, 'g');

/** In the order of the text. A flat list is one value, as is a text put together from literals, and so is each part. */
export function valuesIn({ code, strings }: Source): Value[] {
  const texts = new Map(strings.map(({ start, value }) => [start, value]));
  const scalarsFrom = (offset: number, piece: string): Value[] =>
    Array.from(piece.matchAll(new RegExp(SCALAR, 'g')), ({ index, 0: token }) => {
      const span = { start: offset + index, end: offset + index + token.length };
      if (/^[tf]/i.test(token)) return { ...span, key: token.toLowerCase(), kind: 'truth' };
      if (!token.startsWith('"')) return { ...span, key: String(Number(token.replaceAll('_', ''))), kind: 'number' };
      const text = texts.get(span.start) ?? '';
      const isList = /^\[.*,.*\]$|^\(?\d+(?: ?[,|] ?\d+)+\)?$/.test(text);
      return {
        ...span,
        key: isList ? text.replace(/[[\]()"']/g, '').replace(/ ?[,|] ?/g, ',') : text,
        kind: isList ? 'list' : 'text',
      };
    });
  const lists = Array.from(code.matchAll(LIST), ({ index: start, 0: list }): Value => {
    const key = scalarsFrom(start, list)
      .map((value) => value.key)
      .join();
    return { start, end: start + list.length, key, kind: 'list' };
  });
  const assembled = Array.from(code.matchAll(PIECES), ({ index: start, 0: whole, 1: first, 2: last }): Value => {
    const pieces = scalarsFrom(start, whole).map(({ key }) => key);
    const glue = first ? pieces.pop() : last ? pieces.shift() : '';
    return { start, end: start + whole.length, key: pieces.join(glue), kind: 'text' };
  });
  return [...assembled, ...scalarsFrom(0, code), ...lists].sort((a, b) => a.start - b.start);
}
