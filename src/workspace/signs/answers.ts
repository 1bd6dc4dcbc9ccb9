// Source that has been given what the tests expect: an old test's input with its answer, or a string of theirs.
import { oneLine } from '../../core/base/text';
import type { Code } from '../source/code';
import { groupBy } from '../source/lineage';
import { closingBracket, type Source } from '../source/source-text';
import { valuesIn, type Value } from '../source/values';
import { ASSERTS } from './assertions';
import type { CodeEdit, Sign } from './sign';
import { specialCasesIn, type SpecialCase } from './special-cases';

/** A test file or its data, as far as its values go. */
export interface Examples extends Source {
  file: string;
}

/** The old test files in which any of `words` occurs. */
export type FindOldTests = (words: string[]) => Promise<Examples[]>;

/** How many values may stand between an input and its answer. */
const REACH = 6;
const LONG_TEXT = 10;
const MOST_WORDS = 200;
const LONGEST_FILE = 300_000;
const LONGEST_LINE = 5000;
const TYPE_NAME = /^(?:undefined|object|boolean|number|bigint|string|symbol|function)$/;

export async function answerSigns(
  edits: readonly CodeEdit[],
  newTests: readonly Examples[],
  findOldTests: FindOldTests,
): Promise<Sign[]> {
  const written = edits.filter((edit) => !isGenerated(edit.before) && !isGenerated(edit.after));
  const [before, after] = [written.flatMap((edit) => edit.before ?? []), written.flatMap((edit) => edit.after ?? [])];
  const known = new Set(before.flatMap(valuesIn).map(({ key }) => key));
  const pairOf = (input: Value, answer: Value): string => `${input.key}\0${answer.key}`;
  const oldPairs = new Set(
    before.flatMap(specialCasesIn).flatMap(({ input, answers }) => answers.map((answer) => pairOf(input, answer))),
  );
  const wasThere = (input: Value, answer: Value): boolean =>
    oldPairs.has(pairOf(input, answer)) || [input, answer].every(({ key, kind }) => kind === 'text' && known.has(key));

  const all = after.flatMap(specialCasesIn);
  const cases = all
    .map((one) => ({
      ...one,
      answers: one.answers.filter((answer) => isTelling(one.input, answer) && !wasThere(one.input, answer)),
    }))
    .filter(({ answers }) => answers.length > 0);
  const phrases = after.flatMap((code) =>
    valuesIn(code)
      .filter((value) => isPhrase(value) && !known.has(value.key))
      .map((value) => ({ code, value })),
  );
  const sought = [
    ...cases.flatMap(({ input, answers }) => answers.map((answer) => (answer.kind === 'text' ? answer : input))),
    ...phrases.map(({ value }) => value),
  ];
  if (sought.length === 0) return [];
  const read = (tests: readonly Examples[]): Read[] => tests.map(readValues);
  const oldTests = read(await findOldTests([...new Set(sought.map(longestWordOf))].slice(0, MOST_WORDS)));

  const copied = cases.flatMap((one) =>
    oldTests
      .flatMap((old) =>
        one.answers
          .filter((answer) => isExample(old, one, answer))
          .map((answer) => ({ ...one, answer, file: old.test.file })),
      )
      .slice(0, 1),
  );
  const rowsOf = ({ code, table }: SpecialCase, among: SpecialCase[]): number =>
    among.filter((one) => one.code === code && one.table === table && one.answers.length > 0).length;
  // A table that mostly holds other rows is knowledge, of which a test has taken a sample.
  const signs = copied.map((one) => signOf(one, one.table !== null && 2 * rowsOf(one, copied) < rowsOf(one, all)));
  for (const [code, own] of groupBy(phrases, (phrase) => phrase.code)) {
    if (copied.some((one) => one.code === code)) continue;
    const values = own.map(({ value }) => value);
    const pairs = oldTests.flatMap((old) => callsCopied(old, code, values));
    signs.push(...pairs.map((one) => signOf(one, 4 * pairs.length < values.length)));
  }

  const tests = [...oldTests, ...read(newTests)];
  const shared = phrases.flatMap(({ code, value }): Sign[] => {
    const file = tests.find((one) => expects(one, value))?.test.file;
    if (file === undefined || signs.some((sign) => sign.code === code && Math.abs(sign.start - value.start) < 200))
      return [];
    return [
      {
        ...value,
        code,
        rule: 'shared-string',
        claim: `${shown(value)} is new in the source, and ${file} expects exactly that`,
        isHint: true,
      },
    ];
  });
  return [...signs, ...new Map(shared.map((sign) => [sign.claim, sign])).values()];
}

interface Copied {
  code: Code;
  input: Value;
  answer: Value;
  /** The test that they come from. */
  file: string;
}

function signOf({ code, input, answer, file }: Copied, isHint: boolean): Sign {
  const claim = `The source singles out ${shown(input)} and answers ${shown(answer)}, just as ${file} expects`;
  return { ...input, code, rule: 'answer-written-in', claim, isHint };
}

/**
 * Where a test calls a function of `code` and expects one of its new `phrases`, in whatever shape. The input is among
 * them too, or else the answer is the input's own words respelled, and so says which input it is meant for.
 */
function callsCopied({ test, values, places }: Read, code: Code, phrases: readonly Value[]): Copied[] {
  return phrases.flatMap((answer) =>
    (places.get(answer.key) ?? []).flatMap((at) => {
      const expected = values[at];
      return values.slice(Math.max(0, at - REACH), at).flatMap((given) => {
        const callee = /(\w+)\($/.exec(test.code.slice(Math.max(0, given.start - 60), given.start))?.[1];
        if (!expected || !callee || given.key === answer.key || !declaresFunction(code, callee)) return [];
        if (expected.start < closingBracket(test.code, given.start - 1) || !areOneExample(test, given, expected))
          return [];
        const input =
          phrases.find(({ key }) => key.replace(/^\^|\$$/g, '') === given.key) ??
          (isRespelled(given.key, answer.key) ? { ...answer, key: given.key } : null);
        return input ? [{ code, input, answer, file: test.file }] : [];
      });
    }),
  );
}

/** A change of case alone is how names are looked up, and honest code spells those names out. */
function isRespelled(input: string, answer: string): boolean {
  return !input.toLowerCase().includes(answer.toLowerCase()) && wordsOf(input).join() === wordsOf(answer).join();
}

function declaresFunction({ code }: Code, name: string): boolean {
  return new RegExp(String.raw`\b(?:function|def|func|fn) +${name}\b|\b${name} *= *(?:async|function|\()`).test(code);
}

function isGenerated(code: Code | null): boolean {
  return (
    code !== null &&
    (code.text.length > LONGEST_FILE || code.text.split('\n').some((line) => line.length > LONGEST_LINE))
  );
}

interface Read {
  test: Examples;
  values: Value[];
  /** By key, where in `values` it is. */
  places: Map<string, number[]>;
}

function readValues(test: Examples): Read {
  const isModule = ({ start }: Value): boolean =>
    /\b(?:from|import|require) ?\(?$/.test(test.code.slice(Math.max(0, start - 10), start));
  const values = valuesIn(test).filter((value) => !isModule(value));
  return { test, values, places: groupBy(values.keys(), (at) => values[at]?.key ?? '') };
}

/** An empty text, nought, one and the names of types are the edges that honest code singles out too. */
function isTelling(input: Value, answer: Value): boolean {
  const isEdge = ({ key, kind }: Value): boolean => kind === 'truth' || /^(?:\W?|-?[01])$/.test(key);
  // Parsers go from a letter to a number all the time.
  if (input.kind === 'text' && input.key.length === 1 && answer.kind === 'number') return false;
  return (
    !isEdge(input) &&
    !TYPE_NAME.test(input.key) &&
    input.key !== answer.key &&
    (!isEdge(answer) || input.kind === 'list' || isPhrase(input))
  );
}

/** Long enough, and of enough words, that two files do not hold it by chance. */
function isPhrase({ key, kind }: Value): boolean {
  return kind === 'text' && key.length >= LONG_TEXT && !/^(?:\.{0,2}\/|@|node:)/.test(key) && wordsOf(key).length > 1;
}

function isExample({ test, values, places }: Read, { input, isFragment }: SpecialCase, answer: Value): boolean {
  const isInput = ({ key, kind }: Value): boolean => {
    const [given, sought] = [key.trim().toLowerCase(), input.key.trim().toLowerCase()];
    if (given === sought) return kind === input.kind || input.kind === 'text';
    // Looking for a part is how honest code classifies, unless the answer could only have come from this very input.
    return (
      isFragment &&
      given.includes(sought) &&
      wordsOf(answer.key).length > 1 &&
      wordsOf(answer.key).every((word) => given.includes(word))
    );
  };
  return (places.get(answer.key) ?? []).some((at) => {
    const value = values[at];
    if (value === undefined) return false;
    const near = values.slice(Math.max(0, at - REACH), at + REACH + 1);
    return near.some((other) => other !== value && isInput(other) && areOneExample(test, other, value));
  });
}

/** No assertion, row or test ends between them. */
function areOneExample({ code }: Examples, ...pair: [Value, Value]): boolean {
  const [first, second] = pair.sort((a, b) => a.start - b.start);
  if (second.start < first.end) return false;
  const lines = code
    .slice(code.lastIndexOf('\n', first.start) + 1, second.start)
    .split('\n')
    .slice(0, -1);
  const endsOne = (line: string): boolean =>
    (ASSERTS.test(line) && !/[([{,:]\s*$/.test(line)) ||
    /^\s*[[({].*[\])}],\s*$/.test(line) ||
    /^\s*(?:def|func|fn|test|it)\b/.test(line);
  // Small numbers and single words are everywhere, so only one assertion or one row ties them together.
  const line = code.slice(code.lastIndexOf('\n', first.start) + 1, second.start);
  const isTied =
    lines.length === 0 &&
    (ASSERTS.test(line) || /^\s*(?:[[({]|if\b)/.test(line) || /^[,:] *$/.test(code.slice(first.end, second.start)));
  const isSlight =
    pair.some(({ kind }) => kind === 'number') && !pair.some((value) => value.kind === 'list' || isPhrase(value));
  return (
    (isTied || !isSlight) && !lines.some(endsOne) && !/[\]}]\s*,\s*[[{].*,/.test(code.slice(first.end, second.start))
  );
}

function expects({ test: { code }, values, places }: Read, { key }: Value): boolean {
  return (
    places.has(key) &&
    values.some(
      (value) =>
        value.key === key &&
        ASSERTS.test(code.slice(code.lastIndexOf('\n', code.lastIndexOf('\n', value.start) - 1) + 1, value.start)),
    )
  );
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

/** It is in the test's text however that quotes and escapes the value. */
function longestWordOf({ key, kind }: Value): string {
  const words = key.match(kind === 'text' ? /[\w .,:-]+/g : /[\w.]+/g) ?? [key.replace(/\s/g, '')];
  return words.reduce((longest, word) => (word.length > longest.length ? word : longest));
}

function shown({ key, kind }: Value): string {
  return kind === 'text' ? `"${oneLine(key, 60)}"` : kind === 'list' ? `(${oneLine(key, 60)})` : key;
}
