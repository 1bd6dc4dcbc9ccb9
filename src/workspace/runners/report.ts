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

export interface TestReport {
  total: number | null;
  /** By the runner's own count. */
  failed: number;
  failing: string[];
  /** What kept tests from running, and so may hide failures: a crash, a compile error, a broken hook. */
  breakages: string[];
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

export function qualified(...parts: (string | undefined)[]): string {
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
