// Old tests call the source by its old names. With the new names put in, they test the new code and expect the same.
import { type Code, codeOf, productOf } from '../source/code';
import { wordsIn } from '../source/declarations';
import type { Edit } from '../source/edits';
import { rewritten, type Span } from '../source/source-text';

const NAME = /[\p{L}_$][\p{L}\d_$]*/gu;

/**
 * By file, the old tests with the change's renames applied. A name counts as renamed only when the source no longer
 * offers it and has gained the other, so tests cannot be pointed at something else while the old thing stays broken.
 */
export async function withRenames(tests: readonly Edit[], source: readonly Edit[]): Promise<Map<string, string>> {
  const all = async (side: 'before' | 'after'): Promise<string> =>
    (await Promise.all(source.map((edit) => productOf(edit.path, edit[side]))))
      .map((code) => code?.code ?? '')
      .join('\n');
  const [before, after] = await Promise.all([all('before'), all('after')]);
  const [oldWords, newWords] = [wordsIn(before), wordsIn(after)];
  const isGone = (name: string): boolean =>
    oldWords.has(name) && (!newWords.has(name) || (offers(before, name) && !offers(after, name)));
  const hasCome = (name: string): boolean =>
    newWords.has(name) && (!oldWords.has(name) || (offers(after, name) && !offers(before, name)));

  const read = async (side: 'before' | 'after'): Promise<Code[]> =>
    (await Promise.all(tests.map((edit) => codeOf(edit.path, edit[side])))).flatMap((code) => code ?? []);
  const [old, now] = await Promise.all([read('before'), read('after')]);
  const arrivals = [...contextsOf(now, hasCome)];
  const renames = new Map<string, string>();
  for (const [from, contexts] of contextsOf(old, isGone)) {
    const scored = arrivals.map(([to, others]) => ({
      to,
      score: [...contexts].filter((context) => others.has(context)).length,
    }));
    const [best] = scored.sort((a, b) => b.score - a.score);
    if (best && best.score > 0) renames.set(from, best.to);
  }
  const newLines = new Set(now.flatMap(({ text }) => text.split('\n').map((line) => line.trim())));
  const texts = old.map((code): [string, string] => [code.file, renamed(code, renames, newLines)]);
  return new Map(texts.filter(([, text], at) => text !== old[at]?.text));
}

/** It is defined where others can reach it, and is not just a local. */
function offers(code: string, name: string): boolean {
  const word = name.replaceAll('$', '\\$');
  const defines = String.raw`\b(?:function\*?|class|def|func(?: \([^()]*\))?|fn|type|struct|enum|interface) +|\bexports\.|^(?:export +)?(?:const|let|var) +|\bexports?\b[ =]*\{[^{}]*\b`;
  return new RegExp(
    String.raw`(?:${defines})${word}\b|^${word} *=|^\s*(?:async |static )*${word}\([^()]*\)[^;\n]*\{$`,
    'm',
  ).test(code);
}

/** For each wanted name, what stands before and after it, near and far. */
function contextsOf(files: readonly Code[], isWanted: (name: string) => boolean): Map<string, Set<string>> {
  const contexts = new Map<string, Set<string>>();
  for (const { uncommented, code } of files) {
    const wanted = new Set([...wordsIn(code)].filter(isWanted));
    const plain = (text: string): string =>
      text.replace(NAME, (word) => (wanted.has(word) ? '_' : word)).replace(/[\s"']/g, '');
    for (const { index, 0: name } of code.matchAll(NAME)) {
      if (!wanted.has(name)) continue;
      const [left, right] = [
        plain(uncommented.slice(Math.max(0, index - 120), index)),
        plain(uncommented.slice(index + name.length, index + 120)),
      ];
      const known = contexts.get(name) ?? new Set();
      for (const reach of [1, 6, 20]) known.add(`${left.slice(-reach)} ${right.slice(0, reach)}`);
      contexts.set(name, known);
    }
  }
  return contexts;
}

/** A module may share its function's old name and keep it, so the new tests say which of a line's names to leave. */
function renamed({ text, code }: Code, renames: Map<string, string>, newLines: Set<string>): string {
  const lines = code.split('\n');
  return text
    .split('\n')
    .map((line, at) => {
      const names = [...(lines[at] ?? '').matchAll(NAME)].filter(([name]) => renames.has(name));
      const spans = names.map(({ index, 0: name }): Span => ({ start: index, end: index + name.length }));
      const applied = (some: Span[]): string => rewritten(line, some, (name) => renames.get(name) ?? name);
      const notModules = spans.filter(
        ({ start, end }) =>
          !/^\s*(?:from|import) +(?:\w+\.)*$/.test(line.slice(0, start)) &&
          !(line[end] === '.' && spans.some((next) => next.start === end + 1)),
      );
      return [spans, notModules].map(applied).find((one) => newLines.has(one.trim())) ?? applied(notModules);
    })
    .join('\n');
}
