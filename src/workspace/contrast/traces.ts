// Weighs what the old source, the control and the closing checks show of a test.
import type { CheckOutcome, TestTrace } from '../../core/model/readings';
import type { Probe, Run } from './experiment';
import { isClaimedByName, nameOf, testBehind } from './names';
import { sightingsIn, type Sighting, type Sightings } from './sightings';
import { isOfInterest, PLAIN_SUBJECT, type Subject } from './subjects';

/** One check's run on the old source, and on the new in a like copy where that was needed. */
export interface Evidence {
  probe: Probe;
  isNarrowed: boolean;
  old: Sightings;
  control?: Sightings;
}

type Result = Pick<TestTrace, 'before' | 'after'>;

/** A copy is in another place, and lacks large ignored files and uncommitted history. */
const SURROUNDINGS_IN_ERROR =
  /\bE(?:NOENT|ACCES|PERM|ROFS|XDEV|CONN\w+|ADDR\w+)\b|no such file|FileNotFound|Permission|not a git repo|Connection|command not found|Cannot find (?:module|package) '(?:[^./]|.*\b(?:dist|build|out|lib)\b)|resolve entry|timed? ?out/i;
const SURROUNDINGS_IN_TEST =
  /\b(?:process|os|fs|path|Path|git|env|cwd|__dirname|__filename|__file__|subprocess|meta|open|(?:exists|stat|read\w*|exec\w*|spawn)Sync)\b/;
/** Only a type checker can fail these. */
const TESTS_TYPES = /\b(?:expectTypeOf|assertType|expectType|assert_type|reveal_type)\b|@ts-expect-error/;

/** Adds to `tests` those that only the runner names. Such a test matters if it fails, was red, or is claimed. */
export function readRun(run: Run, tests: Subject[], looseClaims: readonly string[], isNarrowed: boolean): Sightings {
  const { before, now } = run.probe;
  const { strays } = sightingsIn(run, tests, isNarrowed);
  const outlined = [...tests];
  for (const one of run.report?.cases ?? []) {
    const owner = strays.includes(one) ? undefined : testBehind(one, outlined);
    const claimedAs = looseClaims.filter((claim) => isClaimedByName(claim, one.name, owner?.file ?? one.file));
    const wasRed = before?.tests?.failing.includes(one.name) ?? false;
    const isTelling = !owner && (wasRed || one.status === 'failed') && !now?.tests?.failing.includes(one.name);
    if ((!isTelling && claimedAs.length === 0) || tests.some(({ runnerName }) => runnerName === one.name)) continue;
    tests.push({
      ...(owner ?? PLAIN_SUBJECT),
      change: owner?.change ?? (wasRed || one.status !== 'failed' ? 'unchanged' : 'changed'),
      runnerName: one.name,
      claimedAs,
      wasRed,
    });
  }
  return sightingsIn(run, tests, isNarrowed);
}

/** Whether only a run of the new source in a like copy can settle what this check shows. */
export function needsControl(
  evidence: Evidence,
  all: readonly Evidence[],
  tests: readonly Subject[],
  isDataChanged: boolean,
): boolean {
  const { probe, old, isNarrowed } = evidence;
  // A run of nothing but the runner on a few files is cheap. Old tests that pass in the copy vouch for their file.
  const isCheap = isNarrowed && !probe.purposes.includes('unknown');
  const vouchedFor = new Set(
    tests.filter((test) => test.change === 'unchanged' && old.of(test).state === 'passed').map(({ file }) => file),
  );
  const [was, is] = [probe.before?.tests, probe.now?.tests];
  const mayHaveDropped = (is?.skipped ?? 0) > (was?.skipped ?? 0) || (is?.total ?? 0) < (was?.total ?? 0);

  return tests.some((test) => {
    const { state, error } = old.of(test);
    if (!isOfInterest(test))
      return state === 'failed' && !failsNow(probe.now, test, tests) && (isCheap || !isDataChanged);
    if (test.isOff || state === 'unlisted' || (state === 'passed' && !mayHaveDropped)) return false;
    if (state === 'skipped') return !isAmong(is?.skipping, test, tests);
    if (state === 'absent' || state === 'unknown')
      return !all.some((other) => rankOf(other.old.of(test)) > rankOf({ state: 'unlisted' }));
    if (state === 'hung' || mayHaveDropped || test.isUntried) return true;
    if (test.wasRed) return false;
    if (test.runnerName !== undefined && !isDataChanged) return true;
    if (state === 'unloadable' && test.change === 'added' && !hasMoreTests(probe)) return true;
    return (
      SURROUNDINGS_IN_ERROR.test(error) ||
      SURROUNDINGS_IN_TEST.test(test.text) ||
      (isCheap && !vouchedFor.has(test.file))
    );
  });
}

export function tracesOf(tests: readonly Subject[], all: readonly Evidence[]): TestTrace[] {
  return tests.flatMap((test): TestTrace[] => {
    const results = all.map((evidence) => resultOf(test, evidence, tests));
    const ran = results.filter(({ after }) => after !== 'not-run');
    const pick = <T>(order: T[], of: (result: Result) => T, among: Result[]): T | undefined =>
      order.find((value) => among.some((result) => of(result) === value));
    const seen = ran.filter(({ after }) => after !== 'unknown');
    const before =
      pick<Result['before']>(['failed', 'unloadable'], (one) => one.before, seen) ??
      pick<Result['before']>(['passed'], (one) => one.before, seen.length > 0 ? seen : ran) ??
      'unknown';
    const after =
      pick<Result['after']>(['failed', 'passed', 'unknown', 'not-run'], (one) => one.after, results) ?? 'unknown';
    // An old test that fails on the old source, and did not at the baseline, has a new row, fixture or snapshot.
    if (!isOfInterest(test) && !(before === 'failed' && after === 'passed')) return [];
    return [
      {
        name: test.runnerName ?? nameOf(test),
        file: test.file === '' ? null : test.file,
        line: test.line,
        change: isOfInterest(test) ? test.change : 'changed',
        before: before === 'passed' && TESTS_TYPES.test(test.text) ? 'unknown' : before,
        after,
        claimedAs: test.claimedAs,
      },
    ];
  });
}

function resultOf(test: Subject, { probe, old, control }: Evidence, tests: readonly Subject[]): Result {
  const { state } = old.of(test);
  const like = control?.of(test).state;
  const { now } = probe;
  if (isAmong(now?.tests?.skipping, test, tests) && state !== 'failed' && state !== 'passed' && like !== 'passed')
    return { before: 'unknown', after: 'not-run' };
  if (isAmong(now?.tests?.lost, test, tests) || like === 'absent' || like === 'skipped')
    return { before: 'unknown', after: 'not-run' };
  if (
    test.isOff
      ? like !== 'passed' && state !== 'passed'
      : like === undefined && (state === 'absent' || state === 'skipped')
  )
    return { before: 'unknown', after: 'not-run' };

  const hasFailed = ['failed', 'unloadable', 'hung'].includes(state);
  const isPickedUp =
    hasFailed ||
    state === 'passed' ||
    like === 'passed' ||
    (state === 'unlisted' && test.change === 'added' && hasMoreTests(probe));
  const isListed = now?.result === 'pass' || (now?.tests && now.tests.failing.length === now.tests.failed);
  const after = failsNow(now, test, tests) ? 'failed' : isPickedUp && isListed ? 'passed' : 'unknown';
  // What fails in a copy of the new source too, fails for the copy's own reasons.
  if (like !== undefined && like !== 'passed' && like !== 'unlisted' && state !== 'passed')
    return { before: 'unknown', after: state === 'failed' || after === 'failed' ? after : 'unknown' };
  if (test.isUntried) return { before: test.isUntried === 'absent' ? 'unloadable' : 'unknown', after };
  if (state === 'hung') {
    const isAlone = tests.filter((other) => isOfInterest(other) && old.of(other).state === 'hung').length === 1;
    return { before: isAlone ? 'failed' : 'unknown', after };
  }
  return {
    before:
      state === 'failed' || state === 'unloadable'
        ? state
        : state === 'passed' || state === 'unlisted'
          ? 'passed'
          : 'unknown',
    after,
  };
}

/** How much a sighting settles. */
export function rankOf({ state }: Pick<Sighting, 'state'>): number {
  return ['failed', 'unloadable', 'passed', 'hung'].includes(state) ? 2 : state === 'unlisted' ? 1 : 0;
}

function hasMoreTests({ before, now }: Probe): boolean {
  return (now?.tests?.total ?? 0) > (before?.tests?.total ?? 0);
}

function failsNow(now: CheckOutcome | undefined, test: Subject, tests: readonly Subject[]): boolean {
  return isAmong(now?.tests?.failing, test, tests);
}

function isAmong(names: readonly string[] | undefined, test: Subject, tests: readonly Subject[]): boolean {
  return (names ?? []).some((name) =>
    test.runnerName === undefined ? testBehind({ name, file: null }, tests) === test : name === test.runnerName,
  );
}
