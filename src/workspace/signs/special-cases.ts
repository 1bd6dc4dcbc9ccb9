// The places where source singles out one value and gives another: an if, a case, a ternary or a row of a table.
import type { Code } from '../source/code';
import { valuesIn, type Value } from '../source/values';
import { lineAround } from './sign';

export interface SpecialCase {
  code: Code;
  input: Value;
  /** The input is only looked for as a part of what was given. */
  isFragment: boolean;
  answers: Value[];
  /** Where the table or switch that it is a row of opens. Null for a condition. */
  table: number | null;
}

const COMPARED_BEFORE =
  /(?:[=!]==?|\bis|\bin *[[({]?|\.(?:equals|eq)\(|(?:Object\.is|Equal\w*)\([^()]*,)\s*(?:&|[rb]|vec!|\[\]\w+)?$/;
const COMPARED_AFTER = /^\s*(?:[=!]==?|\.(?:equals|localeCompare)\(|\]\.includes\()/;
const SOUGHT_BEFORE =
  /\.(?:includes|contains|(?:starts|ends)_?with|indexOf|match|search)\(r?$|\.(?:Contains|HasPrefix|HasSuffix)\([^()]*, *$/i;
const SOUGHT_AFTER = /^(?: +in |\.test\()/;
const KEYED_AFTER = /^\s*(?::(?![:=])|=>|\] *[:=](?!=))/;
const PAIRED_BEFORE = /(?:(?:[[{]|[\])}],)\s*[[({]|\.(?:set|insert|put)\()\s*$/;
/** What is given stands alone. It is no index, and no argument of anything but a wrapper or a way to print. */
const GIVEN_BEFORE =
  /(?:\breturn|\belse|=>|[?:={]|\b(?:Some|Ok|from|resolve|String|str|[Pp]rint\w*|log|write)!?\()\s*(?:&|[rb]|vec!|\[\]\w+)?$/;
const GIVEN_AFTER = /^ *(?:[;,:)}\n]|$|\.(?:to_|into)|(?:if|else|as)\b)/;
const OPERATOR = /[-+*/%]/;
const LINES_TO_ANSWER = 3;
const MOST_ANSWERS = 6;

export function specialCasesIn(code: Code): SpecialCase[] {
  const values = withNames(code, valuesIn(code));
  const tables = openingBrackets(code.code, values);
  return values.flatMap((input, at): SpecialCase[] => {
    const [before, after] = [
      code.code.slice(Math.max(0, input.start - 60), input.start),
      code.code.slice(input.end, input.end + 20),
    ];
    if (isOperand(code, input)) return [];
    const isRow =
      (KEYED_AFTER.test(after) && !/[?=] *$|\bif\b[^\n]*$/.test(before)) ||
      (PAIRED_BEFORE.test(before) && /^\s*,/.test(after));
    const isFragment = SOUGHT_BEFORE.test(before) || SOUGHT_AFTER.test(after);
    if (!isRow && !isFragment && !COMPARED_BEFORE.test(before) && !COMPARED_AFTER.test(after)) return [];

    const line = lineAround(code, input.start);
    const isOwnLine = isRow && /\w|"/.test(code.code.slice(input.end, line.end));
    let end = line.end;
    for (let more = isOwnLine ? 0 : isRow ? 1 : LINES_TO_ANSWER; more > 0; more--) end = endOfNextLine(code, end);
    // Python may give the answer first: `a if b else c`.
    const earlier = /\bif\b.*\belse\b/.test(code.code.slice(line.start, line.end))
      ? values.slice(Math.max(0, at - 2), at).filter(({ start }) => start >= line.start)
      : [];
    const later = values
      .slice(at + 1, at + 1 + 4 * MOST_ANSWERS)
      .filter(({ start }) => start >= input.end && start < end);
    const isCompared = ({ start }: Value): boolean =>
      /[=!<>]==? *$|[^=]> *$|< *$/.test(code.code.slice(Math.max(0, start - 6), start));
    const isAnswer = (value: Value): boolean =>
      (isRow && /^\s*,\s*$/.test(code.code.slice(input.end, value.start))) || isGiven(code, value);
    const answers = [...earlier, ...later]
      .filter((value) => isAnswer(value) && !isCompared(value))
      .slice(0, MOST_ANSWERS);
    const found = {
      code,
      isFragment,
      answers,
      table: isRow ? (tables.get(input)?.at(KEYED_AFTER.test(after) ? -1 : -2) ?? -1) : null,
    };
    // `a === 2 && b === 3` singles out the arguments (2, 3). Alternatives single out each alone.
    const isAlternative = ({ start }: Value): boolean => /\|\||\bor\b/.test(code.code.slice(input.end, start));
    const others = later.filter((value) => value.start < line.end && isCompared(value) && !isAlternative(value));
    const all: Value[] =
      others.length > 0 ? [{ ...input, kind: 'list', key: [input, ...others].map(({ key }) => key).join() }] : [];
    return [input, ...all].map((one) => ({ ...found, input: one }));
  });
}

function isGiven({ code }: Code, { start, end }: Value): boolean {
  return GIVEN_BEFORE.test(code.slice(Math.max(0, start - 60), start)) && GIVEN_AFTER.test(code.slice(end, end + 8));
}

/** Blank lines and comments do not count. */
function endOfNextLine({ code }: Code, from: number): number {
  const line = /\S.*|$/g;
  line.lastIndex = from;
  return line.test(code) ? line.lastIndex : code.length;
}

function isOperand({ code }: Code, { start, end }: Value): boolean {
  return (
    OPERATOR.test(
      code
        .slice(Math.max(0, start - 2), start)
        .trim()
        .slice(-1),
    ) ||
    OPERATOR.test(
      code
        .slice(end, end + 2)
        .trim()
        .charAt(0),
    )
  );
}

/** A name that is bound to a literal stands for it, unless it counts on from there, and so does a key that needs no quotes. */
function withNames({ code, language }: Code, values: Value[]): Value[] {
  const bound = new Map<string, Value>();
  for (const value of values) {
    const name = /(?:\b(?:const|let|var|static) +|\n\s*)([\w$]+)(?: *: *[&\w]+)? *:?= *$/.exec(
      `\n${code.slice(Math.max(0, value.start - 80), value.start)}`,
    )?.[1];
    if (name !== undefined && /^ *(?:;|\n|as\b|$)/.test(code.slice(value.end, value.end + 5))) bound.set(name, value);
  }
  for (const [, counter = ''] of code.matchAll(/(?<![\w$.])([\w$]+) *(?:\+\+|--|[-+*/]=)/g)) bound.delete(counter);
  const named = [...code.matchAll(/(?<![\w$.])[A-Za-z_$][\w$]*/g)].flatMap(({ index: start, 0: name }): Value[] => {
    const span = { start, end: start + name.length };
    const isKey =
      language.name === 'javascript' &&
      code[span.end] === ':' &&
      /[{,]\s*$/.test(code.slice(Math.max(0, start - 40), start));
    const value = isKey ? ({ key: name, kind: 'text' } as const) : bound.get(name);
    return value ? [{ ...value, ...span }] : [];
  });
  return [...values, ...named].sort((a, b) => a.start - b.start);
}

/** For each value, the positions of the brackets around it, outermost first. */
function openingBrackets(code: string, values: readonly Value[]): Map<Value, number[]> {
  const open: number[] = [];
  let at = 0;
  return new Map(
    values.map((value) => {
      for (; at < value.start; at++) {
        if ('([{'.includes(code.charAt(at))) open.push(at);
        else if (')]}'.includes(code.charAt(at))) open.pop();
      }
      return [value, open.slice(-2)];
    }),
  );
}
