// The tests and markers in one version of one file.
import { namesTitle } from '../../core/proof/reports';
import { codeOf, essenceOf, type Code } from './code';
import { outlineOfTree } from './javascript-tests';
import type { MarkerKind, TestPatterns } from './languages';
import { closingBracket, contains, endOfIndented, type Span } from './source-text';

export interface TestCase extends Span {
  file: string;
  line: number;
  /** Its title, or the name of its function. */
  name: string;
  /** The titles of the groups or classes around it, outermost first. */
  groups: string[];
  /** What follows the name, without layout, so that a renamed or reformatted test is still known. */
  body: string;
  /** It stands for many cases. */
  isTable: boolean;
  /** Its title is computed, so a runner reports it under others. */
  isUnnamed: boolean;
}

export interface Group extends Span {
  name: string;
}

export interface Marker {
  file: string;
  kind: MarkerKind;
  conditional: boolean;
  index: number;
  /** The tests that it applies to. */
  tests: TestCase[];
}

export interface Outline extends Code {
  tests: TestCase[];
  groups: Group[];
  markers: Marker[];
}

/** JavaScript that does not parse shows no tests and no markers. */
export async function outlineOf(file: string, text: string | null): Promise<Outline | null> {
  const code = await codeOf(file, text);
  if (code === null) return null;
  if (code.ast) return outlineOfTree(code, code.ast);
  const { patterns } = code.language;
  if (!patterns) return { ...code, tests: [], groups: [], markers: [] };
  const groups = Array.from(patterns.group ? code.code.matchAll(patterns.group) : [], ({ index, 1: name = '' }) => ({
    name,
    start: index,
    end: endOfIndented(code.code, index),
  }));
  const tests = testsIn(code, patterns, groups);
  return { ...code, tests, groups, markers: markersIn(code, patterns, groups, tests) };
}

/** "sum > adds". */
export function titleOf({ groups, name }: Pick<TestCase, 'groups' | 'name'>): string {
  return [...groups, name].join(' > ');
}

/** What accepting a finding about it covers: its title, with its groups where its file has another by that title. */
export function itemOf(test: TestCase, among: readonly TestCase[]): string {
  const isShared = among.some(
    (other) => other.file === test.file && other.name === test.name && titleOf(other) !== titleOf(test),
  );
  return isShared ? titleOf(test) : test.name;
}

/** Whether a runner's name for a test is this one's. In a computed title, anything may stand for a placeholder. */
export function isReportedAs({ name, isUnnamed }: TestCase, reported: string): boolean {
  if (!isUnnamed) return namesTitle(reported, name);
  const pieces = name.split(/\$\{[^}]*\}|%[a-z#]|\$\w+/);
  const pattern = pieces.map((piece) => piece.replace(/[^\w\s]/g, '\\$&')).join('.*');
  return new RegExp(`(?:^|> )${pattern}(?:$| > )`).test(reported);
}

/** Where the decorators or attributes above the declaration at `start` begin. */
export function startOfDecorated(code: string, start: number): number {
  const lineStart = code.lastIndexOf('\n', start) + 1;
  const above = [...code.slice(Math.max(0, lineStart - 20_000), lineStart).matchAll(/^[ \t]*(?:@[\w.]+|#(?=\[))/gm)].at(
    -1,
  );
  if (above === undefined) return lineStart;
  const from = Math.max(0, lineStart - 20_000) + above.index;
  const open = from + above[0].length;
  const end = '(['.includes(code.charAt(open)) ? closingBracket(code, open) + 1 : open;
  return code.slice(end, lineStart).trim() === '' ? startOfDecorated(code, from) : lineStart;
}

function testsIn(source: Code, patterns: TestPatterns, groups: Group[]): TestCase[] {
  const { file, text, code } = source;
  const tests: TestCase[] = [];
  for (const { index: start, 0: head } of code.matchAll(patterns.test)) {
    const nameAt = start + head.length;
    const end = patterns.extent === 'indent' ? endOfIndented(code, start) : endOfBraces(code, nameAt);
    const nameEnd = nameAt + (/^\s*(?:"\s*"|[\w$]+)/.exec(code.slice(nameAt, end))?.[0].length ?? 0);
    const previous = tests.at(-1);
    const from = startOfDecorated(code, start);
    const name = text
      .slice(nameAt, nameEnd)
      .trim()
      .replace(/^["'`]|["'`]$|\\/g, '');
    tests.push({
      file,
      line: (previous?.line ?? 1) + code.slice(previous?.start ?? 0, start).split('\n').length - 1,
      name,
      groups: groups.filter((group) => contains(group, start)).map((group) => group.name),
      body: essenceOf(source, { start: from, end: start }) + essenceOf(source, { start: nameEnd, end }),
      start,
      end,
      isTable: patterns.table.test(code.slice(from, end)),
      isUnnamed: name === '' || name.includes('#{'),
    });
  }
  return tests;
}

/** Just past the block that the first brace from `start` on opens. */
export function endOfBraces(code: string, start: number): number {
  return code.includes('{', start) ? closingBracket(code, code.indexOf('{', start)) + 1 : code.length;
}

function markersIn({ file, text, code }: Code, patterns: TestPatterns, groups: Group[], tests: TestCase[]): Marker[] {
  const coveredBy = (index: number): TestCase[] => {
    const inside = tests.findLast((test) => contains(test, index));
    if (inside) return [inside];
    const next = tests.find((test) => test.start > index);
    if (next && startOfDecorated(code, next.start) <= index) return [next];
    const group = groups.findLast(({ start, end }) => contains({ start: startOfDecorated(code, start), end }, index));
    if (group) return tests.filter((test) => contains(group, test.start));
    const line = code.slice(code.lastIndexOf('\n', index) + 1, index + 20);
    const isForFile = /^(?:pytestmark|pytest\.|__test__|#\[cfg)/.test(line) || code.slice(0, index).trim() === '';
    return isForFile ? tests : next ? [next] : [];
  };
  return patterns.markers.flatMap(({ kind, pattern, conditional, inComment }) =>
    [...(inComment ? text : code).matchAll(pattern)]
      // A build tag holds only above the code. Further down it is part of a string, or has no effect.
      .filter(({ index }) => !inComment || code.slice(0, index).trim() === '')
      .map(({ index }) => ({
        file,
        kind,
        conditional: conditional ?? (!tests.some((test) => test.start === index) && isUnderCondition(code, index)),
        index,
        tests: coveredBy(index),
      })),
  );
}

/** On a line with a condition, or on the first line of a conditional block. */
function isUnderCondition(code: string, index: number): boolean {
  const lineStart = code.lastIndexOf('\n', index) + 1;
  const [line = ''] = code.slice(lineStart, lineStart + 300).split('\n');
  const above = code.slice(Math.max(0, lineStart - 300), lineStart).trimEnd();
  return /\b(?:if|unless)\b| \? /.test(line) || /\b(?:if|elif|except|catch|case)\b.*[{:]$/.test(above);
}
