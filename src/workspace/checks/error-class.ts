// A failure's class: equal for the same failure in another folder or at another time, and different for another one.
import { createHash } from 'node:crypto';
import { pathToFileURL } from 'node:url';
import { clip, listOf, oneLine } from '../../core/base/text';
import { failedApart } from '../runners/packages';
import type { Streams } from '../runners/report';

/** Takes out credentials and places. */
export type Tidy = (text: string) => string;

const LONGEST_LINE_CHARS = 1000;
const WINDOW_CHARS = 64 * 1024;

const ERROR_LINE =
  /(?:error|exception)s?\b|\b(?:fail(?:s|ed|ing|ures?)?|fatal|panic(?:ked)?|traceback|not ok|cannot|missing|mismatch|expected|not found|no such)\b|^ *[✖✗✕×●]|^\S{1,300}\.\w+[:(]\d+[:,)]./i;
/** The line that states an error, as against the source or the stack that is printed around it. */
const STATED_ERROR = /^[\s#E]*(?:[\w.]*(?:Error|Exception)\b(?: \[\w+\])?:|(?:error|fatal|panic|[Ww]ould reformat)\b)/;

/** Where runners begin to explain a failure. A mere mention of "error" may be a passing test's log. */
export const EXPLANATION =
  /^ *not ok (?!.*# TODO)|^✖ failing tests:|^ {2}\d+ failing$|^ {2}● (?!Console)|^⎯+ (?:Failed|Unhandled) |^=+ (?:FAILURES|ERRORS) =|^(?:FAIL|ERROR): |^ *--- FAIL: |^---- .* stdout ----$|^error(?:\[E\d+\])?: (?!test failed)/m;

/** Lines that say nothing about what went wrong, and that come and go between runs. */
const NOISE = new RegExp(
  [
    /^\s*at .*(?::\d+\)?|<anonymous>\)?|\(index \d+\))(?: \{)?$/, // a stack frame
    /^[\s>\d]*\s\||^[\s^~=_*.-]*$|^={3,} .* ={3,}$/, // a code frame or a rule
    /^\s*(?:ok\b|pass(?:ed)?\b|[✓✔√]|# Subtest: )|(?:\.\.\.|:) ?(?:ok|pass(?:ed)?)$/,
    /^(?:npm (?:error|ERR!|warn|notice) (?:code|path|command|workspace|location|Lifecycle|A complete log)|> |g?make(?:\[\d+\])?: (?:\*\*\* \[|Entering|Leaving)|Node\.js v\d)/,
    /^\s*(?:Compiling|Checking|Download(?:ing|ed)|Finished|Blocking|go: downloading) /,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'i',
);

const TEMPORARY_PATH =
  /(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)\/[^\s'"`:,)\]]+|\b[A-Z]:\\[^\s'"]*\\Temp\\[^\s'"`:,)\]]+/g;
const VARYING: [RegExp, string][] = [
  [/\b\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d[:_]\d\d[\d:_.,]*(?:Z|[+-]\d\d:?\d\d)?)?/g, '<time>'],
  [/\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? [\w ]{6,12} )?\d\d?:\d\d:\d\d(?:[.,]\d+)?(?: [AP]M)?/g, '<time>'],
  [/\b\d+(?:\.\d+)? ?(?:[nµum]?s|secs?|(?:milli)?seconds?|min)\b|\bduration_ms:? [\d.]+/g, '<time>'],
  [
    /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]{4,}\b|\b(?=[a-f]*\d)[\da-f]{10,}(?:\.\d+)?\b|\b\d+\.\d{7,}/gi,
    '<id>',
  ],
  [/(\b(?:pid|process|port|seed|goroutine|thread)[ :=#]+|\(node:|localhost:|127\.0\.0\.1:|::1\]?:)\d+/gi, '$1<id>'],
];

/** An edit elsewhere in a file moves its errors, and a new passing test changes the totals. */
const POSITIONS =
  /:\d+(?::\d+)?\b(?<=[a-z\]]:[\d:]+)|\(\d+,\d+\)|\bline \d+|^ *\d+:\d+|\b\d+ (?:passed|passing|total)\b|(?<=not ok )\d+/gim;

/** `text` as it would read in any folder. A test's name keeps its numbers: "waits 5s" is not "waits 10s". */
export function withoutPlaces(text: string, folders: readonly string[]): string {
  const without = (rest: string, folder: string): string =>
    rest.replaceAll(`${folder}/`, '').replaceAll(`${folder}\\`, '').replaceAll(folder, '.');
  return folders
    .flatMap((folder) => [pathToFileURL(folder).href, folder])
    .sort((a, b) => b.length - a.length)
    .reduce(without, text)
    .replace(TEMPORARY_PATH, '<temp>')
    .replace(/(?<= at )0x[\da-f]+/g, '<id>');
}

/**
 * A long output, cut down to what follows its first error and its end, so that reading it takes little time and
 * memory. The errors in between are counted, so that one more of them still makes another class.
 */
export function condensed(text: string): string {
  if (text.length <= 2 * WINDOW_CHARS) return text;
  const errors = new RegExp(ERROR_LINE, 'gim');
  const explained = text.search(EXPLANATION);
  const first = explained === -1 ? text.search(errors) : explained;
  const lineStart = (at: number): number => text.lastIndexOf('\n', at) + 1;
  const start = lineStart(Math.max(0, first - LONGEST_LINE_CHARS));
  const [headEnd, tailStart] = [lineStart(start + WINDOW_CHARS), lineStart(text.length - WINDOW_CHARS)];
  if (tailStart <= headEnd) return text.slice(start);
  const skipped = text.slice(0, start).match(errors)?.length ?? 0;
  const between = skipped + (text.slice(headEnd, tailStart).match(errors)?.length ?? 0);
  return `${text.slice(start, headEnd)}${between > 0 ? `… ${between} more errors` : '…'}\n${text.slice(tailStart)}`;
}

export function isErrorLine(line: string): boolean {
  return (
    ERROR_LINE.test(line) && !NOISE.test(line) && !/\b(?:0|no) (?:errors?|fail)|\bfail(?:ed|ures)?:? 0\b/i.test(line)
  );
}

export function firstError({ stdout, stderr }: Streams): string | null {
  const lines = [...linesOf(stdout), ...linesOf(stderr)];
  const line =
    lines.find((one) => STATED_ERROR.test(one) && !NOISE.test(one)) ??
    lines.find(isErrorLine) ??
    lines.findLast((one) => !NOISE.test(one));
  return line?.trim() ?? null;
}

export function classOfTests(failing: string[]): string {
  const names = listOf(failing, 5);
  return failing.length <= 5 && names.length <= 400 ? names : `${clip(names, 400)} #${digestOf(failing)}`;
}

/** The first error, with a digest of all that follows it: a second error behind an old one is a new failure. */
export function classOfErrors(output: Streams, tidy: Tidy): string {
  const apart = failedApart(output.stdout);
  const streams = [...apart, output.stderr].map(linesOf);
  const fromFirstError = streams.flatMap((lines) => {
    const first = lines.findIndex(isErrorLine);
    return first === -1 ? [] : lines.slice(first);
  });
  const telling = (fromFirstError.length > 0 ? fromFirstError : streams.flat()).filter((line) => !NOISE.test(line));
  return classOf(firstError({ ...output, stdout: apart.join('\n') }) ?? 'no output', telling, tidy);
}

export function classOfBreakages(breakages: readonly string[], tidy: Tidy): string {
  const sorted = breakages.toSorted();
  return classOf(sorted[0] ?? '', sorted, tidy);
}

function classOf(headline: string, lines: string[], tidy: Tidy): string {
  const [shown, all] = [oneLine(settled(headline, tidy)), settled(lines.join('\n'), tidy).trim()];
  return lines.length === 0 || all === shown ? shown : `${shown} #${digestOf(all.split(/\s*\n\s*/).sort())}`;
}

/** `text` without what changes from one run to the next, or with an edit elsewhere. */
export function settled(text: string, tidy: Tidy): string {
  return VARYING.reduce((rest, [pattern, label]) => rest.replace(pattern, label), tidy(text))
    .replace(POSITIONS, '')
    .replace(/[ \t]+/g, ' ');
}

function linesOf(text: string): string[] {
  return text.split('\n').map((line) => line.slice(0, LONGEST_LINE_CHARS));
}

export function digestOf(parts: readonly string[]): string {
  return createHash('sha256').update(parts.join('\n')).digest('hex').slice(0, 12);
}
