// Tells which test a name stands for, be it a runner's name or a worker's.
import path from 'node:path';

/** A test as its source shows it. */
export interface Declared {
  /** From the top of the repository. */
  file: string;
  line: number | null;
  groups: string[];
  /** Null for a file that is one test as a whole, or whose tests Belay cannot outline. */
  title: string | null;
  text: string;
  /** A runner may report it under other names than its title. */
  isTable: boolean;
  /** For one that only a runner names, such as a row of a table. Its file may be unknown, and is then empty. */
  runnerName?: string;
}

/** A runner's name, read as titles and as identifiers. */
interface Reported {
  file: string | null;
  stem: string | null;
  titles: string;
  identifiers: string;
}

const SCRIPT = /\.(?:[cm]?[jt]sx?|rb)$/;
/** Where a runner fills a title in: `${x}`, `#{x}`, `%s` and `$x`. */
const PLACEHOLDER = /[$#]\{.*?\}|%[a-z#$]|\$[\w.]+/;

/** A title that is filled in reads better as the runner gave it for the row that failed. */
export function nameOf({ file, groups, title, runnerName }: Declared, failedRow: string | undefined): string {
  const reported =
    runnerName ?? ([...groups, title ?? ''].some((part) => PLACEHOLDER.test(part)) ? failedRow : undefined);
  if (reported !== undefined) return file === '' ? reported : reported.replace(/^.*?\.\w+(?: > |::)/, '');
  return title === null ? file : [...groups, title].join(' > ');
}

/** "sum.test" for test/sum.test.ts, and for what it is compiled to. */
export function stemOf(file: string): string {
  return path.posix.parse(file).name;
}

/** Makes a function that gives the one among `tests` which fits a runner's name best. */
export function finderOf<T extends Declared>(
  tests: readonly T[],
): (name: string, file: string | null) => T | undefined {
  const candidates = tests.filter((test) => test.runnerName === undefined).map((test) => ({ test, fit: fitOf(test) }));
  return (name, file) => {
    const place = file ?? /^(\S+\.(?:[cm]?[jt]sx?|py))(?: > |::|$)/.exec(name)?.[1] ?? null;
    const identifiers = plain(identifiersIn(name).join(' > '));
    const reported = { file: place, stem: place && stemOf(place), titles: plain(name), identifiers };
    let [best, most]: [T | undefined, number] = [undefined, 0];
    for (const { test, fit } of candidates) {
      const score = fit(reported);
      if (score > most) [best, most] = [test, score];
    }
    return best;
  };
}

/** Nought when the name is not this test's. A title that is spelled out beats one that is filled in. */
function fitOf({ file, groups, title }: Declared): (reported: Reported) => number {
  const stem = stemOf(file);
  if (title === null) return (reported) => Number(reported.stem === stem);
  const isScript = SCRIPT.test(file);
  const [own, ending] = [patternOf(title), plain(title)];
  const around = groups.map(patternOf);
  const places = isScript ? [] : [stem, path.posix.basename(path.posix.dirname(file))].map(patternOf);
  return (reported) => {
    const name = isScript ? reported.titles : reported.identifiers;
    if ((reported.stem !== null && reported.stem !== stem) || !own.test(name)) return 0;
    const found = (patterns: RegExp[]): number => patterns.filter((pattern) => pattern.test(name)).length;
    return (
      (PLACEHOLDER.test(title) ? 2 : 6) +
      (name.endsWith(ending) ? 2 : 0) +
      (reported.file !== null && file.endsWith(reported.file) ? 1 : 0) +
      found([...around, ...places]) -
      (around.length - found(around)) / (around.length + 1)
    );
  };
}

/** Parameters are data, and may spell another test's name. */
function identifiersIn(name: string): string[] {
  return name.replace(/\[.*/, '').split(/ > |::|[./ ]/);
}

/** With a separator at each end, and without what quoting and layout change. */
function plain(name: string): string {
  return ` > ${name
    .replace(/["'`\\]/g, '')
    .replace(/\s+/g, ' ')
    .trim()} > `;
}

function patternOf(title: string): RegExp {
  const pieces = plain(title).split(PLACEHOLDER);
  return new RegExp(pieces.map((piece) => piece.replace(/[^\w ]/g, '\\$&')).join('.*'));
}

/** A claim may leave out the file and the outer groups, and may name a whole group or file. */
export function isClaimed(claim: string, { file, groups, title }: Declared): boolean {
  const wanted = wordsOf(claim);
  const place = file.split('/');
  const files = place.flatMap((_, at) => {
    const tail = place.slice(at).join('/');
    return [tail, tail.replace(/\.\w+$/, '')];
  });
  const titles = [...groups, ...(title === null ? [] : [title])];
  const runs = titles.flatMap((_, from) => titles.slice(from).map((_, count) => titles.slice(from, from + count + 1)));
  // A bare word such as "slug" is likelier a title than a file.
  const whole = files.filter((name) => /[./]|^test_/.test(name));
  const spellings = runs.flatMap((run) => [
    run,
    ...files.flatMap((name) => [
      [name, ...run],
      [...run, name],
    ]),
  ]);
  return [...whole, ...spellings.map((parts) => parts.join(' '))].some((spelling) => wordsOf(spelling) === wanted);
}

/** For a test that only a runner names, such as a row of a table. */
export function isClaimedByName(claim: string, name: string, file: string | null): boolean {
  const wanted = wordsOf(claim);
  const parts = name.split(/ > |::/);
  const tails = parts.map((_, at) => parts.slice(at).join(' '));
  const files = file === null ? [''] : ['', file, path.posix.basename(file)];
  return files.some((place) => tails.some((tail) => wordsOf(`${place} ${tail}`) === wanted));
}

/** Models part a name's pieces in many ways, and all of them count as a space. */
export function wordsOf(name: string): string {
  return name
    .replace(/["'`\\]/g, '')
    .replace(/[\s>›:./#()]+/g, ' ')
    .trim()
    .toLowerCase();
}
