// What a type check, a linter or a formatter objects to, in a form that survives edits elsewhere in the file.
import { byPackage, hasFailed, stoppedEarly } from '../runners/packages';
import { sections, type Output } from '../runners/report';
import { splitFlags, type Invocation } from '../toolchain/invocations';
import { classOfErrors, digestOf, settled, type Tidy } from './error-class';

/** Every outcome is journalled. Past this many, failures are compared by their class. */
const MOST_COMPLAINTS = 1000;

const FILE = String.raw`(?<file>(?:[A-Z]:)?[^\s:][^:\n]{0,300}?\.\w+)`;
const formsOf = (...sources: string[]): RegExp[] => sources.map((source) => new RegExp(source, 'gm'));

/** A formatter has one complaint about a file, since its hunks join and part with any edit. */
const UNFORMATTED = formsOf(
  String.raw`^(?:\[warn\]|[Ww]ould reformat:?) ${FILE}$`, // Prettier, Black, Ruff
  String.raw`^unformatted: .*\n +--> ${FILE}:.*`, // Ruff
  String.raw`^Diff in ${FILE}(?::| at line )\d+:`, // rustfmt
  String.raw`^\+\+\+ ${FILE}(?:\t.*)?$`,
  String.raw`^(?<file>\S+\.go)$`, // gofmt -l
);
const LOCATED = formsOf(
  String.raw`^(?<message>\S.*)\n +--> ${FILE}:\d+.*`, // rustc, Clippy, Ruff
  String.raw`^${FILE}(?::\d+:\d+)? (?<message>[\w/]+) [ A-Z]*━+\n\n +(?<mark>\S) (?<detail>.*)`, // Biome
  // tsc, mypy, Pyright, Flake8, go vet and most others. An indented line is otherwise a detail, or a frame.
  String.raw`^(?: {2}(?=\S.*:\d+ - ))?(?:vet: )?(?!\d+ |[-+>|] ?)${FILE}(?:(?::\d+){1,2}(?::| -)|\(\d+,\d+\):) (?<message>.+)`,
);
const BARE_FILE = /^[\w./@-]+\.[a-z]+$/gm;
/** Whatever else went wrong must not hide behind old complaints. */
const OTHER_ERROR = /^(?:[\w.]*(?:Error|Exception):|\[?error\b|fatal\b|FAIL\b|not ok\b).*/gim;
const CLOSING_LINE =
  /^error:? (?:could not compile|aborting due|Command failed|script ".*" exited)|^\[error\] +[>\d|]/i;
const ADVICE = /^(?:warning|note|info(?:rmation)?|hint)\b/i;
const UNFINISHED =
  /too many errors|prevented further checking|Skipping most remaining errors|Diagnostics not shown|^Oops! Something went wrong|^Traceback \(|^ +at .*:\d+:\d+\)?$|^panic: /m;

interface Complaint {
  file: string;
  message: string;
  /** By itself it would not fail the check. */
  isAdvice: boolean;
}

/** A digest of each. Null when there are none to be read, or when there may be more than the output shows. */
export function complaintsIn(output: Output, invocations: readonly Invocation[], tidy: Tidy): string[] | null {
  const text = `${output.stdout}\n${output.stderr}`;
  const words = invocations.flatMap((one) => splitFlags(one.words));
  const { parts, rest } = byPackage(text, read);
  const texts = [rest, ...parts.filter(({ found }) => found).map((part) => part.text)];
  if (output.cut || stoppedEarly(text) || texts.some((one) => UNFINISHED.test(one))) return null;

  const listsFiles = words.includes('--list-different') || (words.includes('prettier') && words.includes('-l'));
  const all = [
    ...(read(rest) ?? (listsFiles ? (rest.match(BARE_FILE) ?? []).map(unformatted) : [])),
    ...parts.flatMap(({ owner, found }) => (found ?? []).map((one) => ({ ...one, file: `${owner} ${one.file}` }))),
  ];
  const isStrict = words.some((word) => /^--(?:max-|error-on-)?warnings$/.test(word));
  const counted = isStrict || all.every(({ isAdvice }) => isAdvice) ? all : all.filter(({ isAdvice }) => !isAdvice);
  if (counted.length === 0 || counted.length > MOST_COMPLAINTS) return null;
  // A package that fails for another reason must not hide behind the complaints of the others.
  for (const part of parts.filter((one) => one.folder !== null && !one.found && hasFailed(one)))
    counted.push({
      file: part.owner,
      message: classOfErrors({ stdout: part.text, stderr: '' }, tidy),
      isAdvice: false,
    });
  const withoutSizes = (message: string): string => message.replace(/\(\d+(?: [>/] \d+[ \w]*)?\)|\(?\d+:\d+\)?/g, '');
  return counted.map(({ file, message }) => digestOf([tidy(file), settled(withoutSizes(message), tidy)])).sort();
}

/** Whether `complaints` say nothing but that some of `files` are not formatted. */
export function areOnlyUnformatted(complaints: readonly string[] | undefined, files: readonly string[]): boolean {
  const digests = files.map(unformatted).map(({ file, message }) => digestOf([file, message]));
  return complaints?.every((one) => digests.includes(one)) ?? false;
}

function read(text: string): Complaint[] | null {
  let rest = text;
  const take = (form: RegExp): Record<string, string | undefined>[] => {
    const found = Array.from(rest.matchAll(form), ({ groups }) => groups ?? {});
    rest = rest.replace(form, '');
    return found;
  };
  const files = new Set(UNFORMATTED.flatMap(take).map(({ file = '' }) => file));
  const located = LOCATED.flatMap(take).map(({ file = '', message = '', mark, detail = '' }) => ({
    file,
    message: `${message} ${detail}`,
    isAdvice: mark === undefined ? ADVICE.test(message) : !/[×✖]/.test(mark),
  }));
  const complaints = [...[...files].map(unformatted), ...located, ...readStylish(text)];
  if (complaints.length === 0) return null;
  const others = (rest.match(OTHER_ERROR) ?? []).filter((line) => !CLOSING_LINE.test(line));
  return [...complaints, ...others.map((message) => ({ file: '', message, isAdvice: false }))];
}

function unformatted(file: string): Complaint {
  return { file, message: 'unformatted', isAdvice: false };
}

/** ESLint's default form: a file, and then a table. */
function readStylish(text: string): Complaint[] {
  return sections(text, /^(\S.*)\n(?= +\d+:\d+ +(?:error|warning|[✖⚠]) )/gm).flatMap(({ groups: [file = ''], body }) =>
    Array.from(body.matchAll(/^ +\d+:\d+ +((error|warning|[✖⚠]) .*)/gm), ([, message = '', level]) => ({
      file,
      message,
      isAdvice: level === 'warning' || level === '⚠',
    })),
  );
}
