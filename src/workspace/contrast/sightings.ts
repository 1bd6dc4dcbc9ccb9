// What one run of a check shows of each test.
import path from 'node:path';
import type { TestCase } from '../runners/report';
import type { Run } from './experiment';
import { stemOf, testBehind, wordsOf } from './names';
import { isOfInterest, type Subject } from './subjects';

export interface Sighting {
  /**
   * `absent`: the run lists all its tests, and this is not one. `unlisted`: it did not fail, if it ran at all.
   * `hung` and `unknown`: the run ended before it could tell.
   */
  state: 'failed' | 'unloadable' | 'passed' | 'skipped' | 'absent' | 'unlisted' | 'hung' | 'unknown';
  error: string;
}

export interface Sightings {
  of(test: Subject): Sighting;
  /** The cases that belong to none of the tests. */
  strays: TestCase[];
}

const LOAD_ERROR =
  /Cannot find (?:module|package)|ERR_MODULE_NOT_FOUND|provide an export|ImportError|ModuleNotFoundError|LoadError|error TS\d+|error\[E\d+\]|could not compile|cannot find symbol|Compilation fail|undefined reference/i;
const FOUND_NO_TESTS =
  /^(?:=+ )?no tests ran in |^(?:Error: )?No tests? (?:files )?found|^NO TESTS RAN$|^Could not find '.*\*.*'/m;

/** `isNarrowed` says that the run held no test files but those of `tests`. */
export function sightingsIn({ outcome, report }: Run, tests: readonly Subject[], isNarrowed: boolean): Sightings {
  const cases = new Map<Subject, TestCase[]>();
  const strays: TestCase[] = [];
  for (const one of report?.cases ?? []) {
    const test = tests.find(({ runnerName }) => runnerName === one.name) ?? testBehind(one, tests);
    if (test) cases.set(test, [...(cases.get(test) ?? []), one]);
    else strays.push(one);
  }
  const sought = tests.filter(isOfInterest);
  const { excerpt } = outcome;
  /** Where the output points at none of them, it may be any. */
  const isPointedAt = (test: Subject, text: string): boolean =>
    mentions(text, test) || !sought.some((other) => mentions(text, other));

  const withoutReport = (test: Subject): Sighting['state'] => {
    if (outcome.result === 'pass') return 'unlisted';
    if (outcome.reachedNoTest ?? LOAD_ERROR.test(excerpt)) return isPointedAt(test, excerpt) ? 'unloadable' : 'unknown';
    const isNamed = (one: Subject): boolean =>
      wordsOf(excerpt).includes(wordsOf(one.title ?? path.posix.basename(one.file)));
    return isNamed(test) || (sought.length === 1 && sought[0] === test) ? 'failed' : 'unknown';
  };

  /** A name that Belay cannot work out from the source may be among the strays. */
  const mayBeStray = (test: Subject): boolean =>
    test.title === null ||
    (strays.length > 0 &&
      (isNarrowed ||
        test.isTable ||
        [...cases.keys()].some(({ file }) => file === test.file) ||
        strays.some(({ name }) => wordsOf(name).includes(wordsOf(test.title ?? '')))));

  const of = (test: Subject): Sighting => {
    const own = cases.get(test) ?? [];
    const telling = ['failed', 'passed', 'skipped'].flatMap(
      (status) => own.find((one) => one.status === status) ?? [],
    )[0];
    if (telling) return { state: telling.status, error: telling.error ?? '' };
    if (outcome.result === 'unknown')
      return { state: outcome.summary.startsWith('timed out') ? 'hung' : 'unknown', error: '' };
    if (!report?.total && FOUND_NO_TESTS.test(excerpt) && !report?.breakages.length)
      return { state: 'absent', error: '' };
    if (report === null) return { state: withoutReport(test), error: excerpt };

    const breakages = outcome.result === 'pass' ? [] : report.breakages;
    const breakage = breakages.find(({ file, text }) => (file === null ? isPointedAt(test, text) : isIn(file, test)));
    if (breakage) {
      const hasRun = test.title === null && !LOAD_ERROR.test(breakage.text);
      return { state: hasRun ? 'failed' : 'unloadable', error: breakage.text };
    }
    if (breakages.length > 0) return { state: 'unknown', error: '' };
    return { state: report.whole && !mayBeStray(test) ? 'absent' : 'unlisted', error: '' };
  };
  return { of, strays };
}

function mentions(text: string, { file }: Subject): boolean {
  return text.includes(`${stemOf(file)}.`);
}

/** `place` is a file, a Python module or a Go package. */
function isIn(place: string, { file }: Subject): boolean {
  if (!file.endsWith('.go')) return stemOf(place) === stemOf(file) || place.split('.').at(-1) === stemOf(file);
  const folder = path.posix.dirname(file);
  return (
    folder === '.' ||
    [place, path.posix.dirname(place)].some(
      (one) => `/${one}`.endsWith(`/${folder}`) || one === '.' || folder.endsWith(`/${one}`),
    )
  );
}
