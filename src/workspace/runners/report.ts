// What the readers of test runners' output have in common.
import path from 'node:path';
import { pathToFileURL } from 'node:url';

export interface Streams {
  stdout: string;
  stderr: string;
}

export interface Output extends Streams {
  /** The middle of a very long output is missing. */
  cut: boolean;
  cwd: string;
}

export interface TestCase {
  /** After its file and its groups, as far as the runner gives them. Some give the file only for a failure. */
  name: string;
  /** From the check's folder, or from a package's where the output does not say which folder that is. */
  file: string | null;
  /** A test that is pending, or expected to fail, is skipped. */
  status: 'passed' | 'failed' | 'skipped';
  error?: string;
}

/** What kept tests from running, and so may hide failures: a crash, a compile error, a broken hook. */
export interface Breakage {
  file: string | null;
  text: string;
  /** A file or a package could not be loaded or compiled. */
  unloadable?: true;
  /** No runner reported it as a failure, so after exit 0 it is more likely something that a test printed. */
  inferred?: true;
}

/** The counts are the runner's own, less whatever stands in for a file or a hook. */
export interface TestReport {
  total: number | null;
  failed: number;
  skipped: number;
  /** Most runners list only the failures unless they are asked for more. */
  cases: TestCase[];
  /** Every test that ran or was skipped is among the cases. */
  whole: boolean;
  /** The run stopped before the end of the suite, as at a first failure. */
  partial: boolean;
  breakages: Breakage[];
}

export function reportOf(found: Partial<TestReport> & Pick<TestReport, 'total' | 'cases'>): TestReport {
  return {
    failed: namesOf(found, 'failed').length,
    skipped: namesOf(found, 'skipped').length,
    whole: found.total !== null && found.cases.length >= found.total,
    partial: false,
    breakages: [],
    ...found,
  };
}

export function namesOf({ cases }: Pick<TestReport, 'cases'>, status: TestCase['status']): string[] {
  return cases.filter((one) => one.status === status).map(({ name }) => name);
}

export function failure(name: string, file: string | null, error: string): TestCase {
  return { name, file, status: 'failed', error };
}

export function unloadable(file: string, error: string): Breakage {
  return { file, text: `${file}: ${error}`, unloadable: true };
}

export function inferred(text: string): Breakage {
  return { file: null, text, inferred: true };
}

/** A test with several errors is listed once for each, while two tests may have one name. `count` tells which. */
export function withoutRepeats(failures: TestCase[], count: number): TestCase[] {
  return failures.length > count ? [...new Map(failures.map((one) => [one.name, one])).values()] : failures;
}

/** The lines of a tree that is indented by two spaces a level, each with the headings above it. */
export function outline(text: string): { groups: string[]; line: string }[] {
  const open: string[] = [];
  return Array.from(text.matchAll(/^((?: {2})+)(\S.*)/gm), ([, indent = '', line = '']) => {
    const depth = indent.length / 2 - 1;
    const groups = open.slice(0, depth);
    open.length = depth;
    open[depth] = line;
    return { groups, line };
  });
}

/** Null when the output is not this runner's. `text` is both streams, one after the other. */
export type Reader = (text: string, output: Output) => TestReport | null;

/** The first group of every match. */
export function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), (match) => match[1] ?? '');
}

/** The sum of the first group of every match: one command may run a runner several times. */
export function sumOf(text: string, pattern: RegExp): number {
  return captures(text, pattern).reduce((sum, count) => sum + Number(count), 0);
}

export function qualified(...parts: (string | null | undefined)[]): string {
  return parts.filter(Boolean).join(' > ');
}

/** `text` cut at each match of `heading`, with that match's groups and all up to the next. */
export function sections(text: string, heading: RegExp): { groups: (string | undefined)[]; body: string }[] {
  const matches = [...text.matchAll(heading)];
  return matches.map((match, index) => ({
    groups: match.slice(1),
    body: text.slice(match.index + match[0].length, matches[index + 1]?.index),
  }));
}

/** The line of `text` that states an error, or else its first. */
export function errorIn(text: string): string {
  return (
    /^[ \t#E]*([\w.]*(?:Error|Exception)\b(?: \[\w+\])?: .*)/m.exec(text)?.[1] ??
    /\S.*/.exec(text)?.[0] ??
    ''
  ).trim();
}

/** A runner's path, from the check's folder and with forward slashes. */
export function relativeTo(cwd: string, file: string): string {
  const local = file.replace(pathToFileURL(cwd).href, cwd);
  return (path.isAbsolute(local) ? path.relative(cwd, local) : local).replaceAll('\\', '/');
}

/** What killed the last Node process in `text`. Node prints it below a caret, after whatever else was logged. */
export function crashIn(text: string): string {
  return errorIn(text.slice([...text.matchAll(/^[# ]*\^+$/gm)].at(-1)?.index));
}
