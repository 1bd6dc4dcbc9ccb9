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

interface Named {
  name: string;
  file: string | null;
}

const SCRIPT = /\.(?:[cm]?[jt]sx?|rb)$/;
/** Where a runner fills a title in: `${x}`, `#{x}`, `%s` and `$x`. */
const PLACEHOLDER = /[$#]\{.*?\}|%[a-z#$]|\$[\w.]+/;

export function nameOf({ file, groups, title }: Declared): string {
  return title === null ? file : [...groups, title].join(' > ');
}

/** "sum.test" for test/sum.test.ts, and for what it is compiled to. */
export function stemOf(file: string): string {
  return path.posix.parse(file).name;
}

/** The one among `tests` that fits a runner's name best. */
export function testBehind<T extends Declared>(named: Named, tests: readonly T[]): T | undefined {
  let [best, most]: [T | undefined, number] = [undefined, 0];
  for (const test of tests) {
    const score = likeness(named, test);
    if (score > most) [best, most] = [test, score];
  }
  return best;
}

function likeness({ name, file }: Named, test: Declared): number {
  const given = file ?? /^(\S+\.(?:[cm]?[jt]sx?|py))(?: > |::|$)/.exec(name)?.[1] ?? null;
  const isItsFile = given !== null && stemOf(given) === stemOf(test.file);
  if (test.runnerName !== undefined) return 0;
  if (test.title === null) return isItsFile ? 1 : 0;
  if (given !== null && !isItsFile) return 0;

  const isScript = SCRIPT.test(test.file);
  const parts = isScript ? plain(name) : ` > ${identifiersIn(name).join(' > ')} > `;
  const has = (title: string): boolean => patternOf(title).test(parts);
  if (!has(test.title)) return 0;
  const folder = path.posix.basename(path.posix.dirname(test.file));
  const places = isScript ? [] : [stemOf(test.file), folder];
  return (
    2 +
    (PLACEHOLDER.test(test.title) ? 0 : 4) +
    (parts.endsWith(plain(test.title)) ? 2 : 0) +
    (given !== null && test.file.endsWith(given) ? 1 : 0) +
    [...test.groups, ...places].filter(has).length -
    test.groups.filter((group) => !has(group)).length / (test.groups.length + 1)
  );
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

const patterns = new Map<string, RegExp>();

function patternOf(title: string): RegExp {
  const pieces = (): string[] =>
    plain(title)
      .split(PLACEHOLDER)
      .map((piece) => piece.replace(/[^\w ]/g, '\\$&'));
  const pattern = patterns.get(title) ?? new RegExp(pieces().join('.*'));
  patterns.set(title, pattern);
  return pattern;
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
  return [...whole, ...['', ...files].flatMap((name) => runs.map((run) => [name, ...run].join(' ')))].some(
    (spelling) => wordsOf(spelling) === wanted,
  );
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
    .replace(/["'`\\]|\(\)$/g, '')
    .replace(/[\s>›:./#]+/g, ' ')
    .trim()
    .toLowerCase();
}
