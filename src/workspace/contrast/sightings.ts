// What one run of a check shows of each test.
import path from 'node:path';
import { groupBy } from '../source/lineage';
import type { Run } from './experiment';
import { finderOf, isClaimedByName, stemOf, wordsOf } from './names';
import { isOfInterest, PLAIN_SUBJECT, type Subject } from './subjects';

/**
 * `absent`: the run lists all its tests, and this is not one. `unlisted`: it did not fail, if it ran at all.
 * `hung` and `unknown`: the run ended before it could tell.
 */
export type State = 'failed' | 'unloadable' | 'passed' | 'skipped' | 'absent' | 'unlisted' | 'hung' | 'unknown';

interface Sighting {
  state: State;
  error: string;
  /** The runner's name for the case that decided it. */
  name?: string;
}

export interface Sightings {
  of(test: Subject): Sighting;
}

const LOAD_ERROR =
  /Cannot find (?:module|package)|ERR_MODULE_NOT_FOUND|provide an export|ImportError|ModuleNotFoundError|LoadError|error TS\d+|error\[E\d+\]|could not compile|cannot find symbol|Compilation fail|undefined reference/i;
const FOUND_NO_TESTS =
  /^(?:=+ )?no tests ran in |^(?:Error: )?No tests? (?:files )?found|^NO TESTS RAN$|^Could not find '.*\*.*'/m;

/** The tests of a run that only the runner names, where they fail, were red or are claimed. */
export function runnersOwnTests(
  { probe, report }: Run,
  tests: readonly Subject[],
  claims: readonly string[],
): Subject[] {
  const find = finderOf(tests);
  const known = new Set(tests.map(({ runnerName }) => runnerName));
  return (report?.cases ?? []).flatMap(({ name, file, status }): Subject[] => {
    const owner = find(name, file);
    const claimedAs = claims.filter((claim) => isClaimedByName(claim, name, owner?.file ?? file));
    const wasRed = probe.before?.tests?.failing.includes(name) ?? false;
    const isNews = !owner && (wasRed || status === 'failed') && !probe.now?.tests?.failing.includes(name);
    if ((!isNews && claimedAs.length === 0) || known.has(name)) return [];
    known.add(name);
    const change = status === 'failed' && !wasRed ? 'changed' : 'unchanged';
    const base = owner ?? PLAIN_SUBJECT;
    return [
      { ...base, change: base.change === 'unchanged' ? change : base.change, runnerName: name, claimedAs, wasRed },
    ];
  });
}

export function sightingsIn({ outcome, report, isNarrowed, isPrepared }: Run, tests: readonly Subject[]): Sightings {
  const find = finderOf(tests);
  const cases = groupBy(report?.cases ?? [], ({ name, file }) => find(name, file));
  const byName = groupBy(report?.cases ?? [], ({ name }) => name);
  const strays = (cases.get(undefined) ?? []).map(({ name }) => wordsOf(name));
  const seenFiles = new Set([...cases.keys()].map((test) => test?.file));
  const sought = tests.filter(isOfInterest);
  const { excerpt } = outcome;
  /** Where the output points at none of them, it may be any. */
  const isPointedAt = (test: Subject, text: string): boolean =>
    mentions(text, test) || !sought.some((other) => mentions(text, other));

  const withoutReport = (test: Subject): Sighting['state'] => {
    if (outcome.result === 'pass') return 'unlisted';
    if (!isPrepared) return mentions(excerpt, test) ? 'unloadable' : 'unknown';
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
        seenFiles.has(test.file) ||
        strays.some((name) => name.includes(wordsOf(test.title ?? '')))));

  const of = (test: Subject): Sighting => {
    const own = (test.runnerName === undefined ? cases.get(test) : byName.get(test.runnerName)) ?? [];
    const telling = ['failed', 'passed', 'skipped'].flatMap(
      (status) => own.find((one) => one.status === status) ?? [],
    )[0];
    if (telling) return { state: telling.status, error: telling.error ?? '', name: telling.name };
    if (outcome.result === 'unknown' && !isPrepared) return { state: 'unknown', error: '' };
    if (outcome.result === 'unknown')
      return { state: outcome.summary.startsWith('timed out') ? 'hung' : 'unknown', error: '' };
    if (!report?.total && FOUND_NO_TESTS.test(excerpt) && !report?.breakages.length)
      return { state: 'absent', error: '' };
    if (report === null) return { state: withoutReport(test), error: excerpt };

    // A runner may report a file that it could not load, and still exit with 0.
    const breakages = report.breakages.filter(({ inferred }) => outcome.result !== 'pass' || !inferred);
    const breakage = breakages.find(({ file, text, unloadable }) => {
      if (file !== null) return isIn(file, test);
      return unloadable
        ? isPointedAt(test, text)
        : mentions(text, test) || test.groups.some((one) => text.includes(one));
    });
    if (breakage) {
      const hasRun = test.title === null && !LOAD_ERROR.test(breakage.text);
      return { state: hasRun ? 'failed' : 'unloadable', error: breakage.text };
    }
    if (breakages.length > 0) return { state: 'unknown', error: '' };
    return { state: report.whole && !mayBeStray(test) ? 'absent' : 'unlisted', error: '' };
  };
  const known = new Map(tests.map((test) => [test, of(test)]));
  return { of: (test) => known.get(test) ?? of(test) };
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
