// Weighs what the old source, the control and the closing checks show of a test.
import type { TestTrace } from '../../core/model/readings';
import type { Probe } from './experiment';
import { nameOf, stemOf } from './names';
import type { Sightings, State } from './sightings';
import { isOfInterest, type Subject } from './subjects';

/** One check's run on the old source, and on the new in a like copy where that was needed. */
export interface Evidence {
  probe: Probe;
  /** Only the runner is started, and only on a few files. */
  isCheap: boolean;
  old: Sightings;
  control?: Sightings;
  /** The tests that the closing check names as failing, as skipped, and as gone. */
  closing: Record<'failing' | 'skipping' | 'lost', ReadonlySet<Subject>>;
}

interface Circumstances {
  tests: readonly Subject[];
  all: readonly Evidence[];
  /** The files in which the two versions differ. */
  undone: readonly string[];
  /** A fixture or a helper changed, so any test may have. */
  isDataChanged: boolean;
}

type Result = Pick<TestTrace, 'before' | 'after'>;

/** A copy is in another place, and lacks large ignored files. */
const SURROUNDINGS_IN_ERROR =
  /\bE(?:NOENT|ACCES|PERM|ROFS|XDEV|CONN\w+|ADDR\w+)\b|no such file|FileNotFound|Permission|not a git repo|Connection|command not found|Cannot find (?:module|package) '(?:[^./]|.*\b(?:dist|build|out|lib)\b)|resolve entry|timed? ?out/i;
const SURROUNDINGS_IN_TEST =
  /\b(?:(?:process|os|fs|path|import\.meta|subprocess)\.|(?:Path|open|\w+Sync)\(|(?:git|env|cwd|__dirname|__filename|__file__)\b)/;
/** Only a type checker can fail these. */
const TESTS_TYPES = /\b(?:expectTypeOf|assertType|expectType|assert_type|reveal_type)\b|@ts-expect-error/;

/** Some check has been seen to take the test up. */
export function isSighted(test: Subject, all: readonly Evidence[]): boolean {
  return all.some(({ old }) => ['failed', 'unloadable', 'passed', 'hung'].includes(old.of(test).state));
}

/** Whether only a run of the new source in a like copy can settle what this check shows. */
export function needsControl(evidence: Evidence, { tests, all, undone, isDataChanged }: Circumstances): boolean {
  const { probe, old, isCheap, closing } = evidence;
  // An old test that passes in the copy vouches for the copy, as far as its file goes.
  const vouchedFor = new Set(
    tests.filter((test) => test.change === 'unchanged' && old.of(test).state === 'passed').map(({ file }) => file),
  );
  const mayHaveStopped = growthOf(probe, 'skipped') > closing.skipping.size || growthOf(probe, 'total') < 0;

  return tests.some((test) => {
    const { state, error } = old.of(test);
    if (closing.failing.has(test) || test.isOff) return false;
    if (!isOfInterest(test) && state !== 'failed') return false;
    switch (state) {
      case 'unlisted':
        return test.isUntried !== undefined;
      case 'skipped':
        return !closing.skipping.has(test);
      case 'absent':
      case 'unknown':
        return !isSighted(test, all);
      case 'hung':
        return true;
      case 'passed':
        return mayHaveStopped;
      case 'failed':
      case 'unloadable':
        break;
    }
    if (mayHaveStopped || closing.skipping.has(test)) return true;
    if (test.wasRed) return false;
    const isSurprise = (!isOfInterest(test) || test.file === '') && !isDataChanged;
    const isUnexplained =
      state === 'unloadable' &&
      (!undone.some((file) => error.includes(stemOf(file))) ||
        (test.change === 'added' && growthOf(probe, 'total') <= 0));
    const mayBeSurroundings = SURROUNDINGS_IN_ERROR.test(error) || SURROUNDINGS_IN_TEST.test(test.text);
    return isSurprise || isUnexplained || mayBeSurroundings || (isCheap && !vouchedFor.has(test.file));
  });
}

export function tracesOf(tests: readonly Subject[], all: readonly Evidence[]): TestTrace[] {
  return tests.flatMap((test): TestTrace[] => {
    const { before, after } = overall(all.map((evidence) => resultOf(test, evidence, tests)));
    // An old test that fails on the old source, and did not at the baseline, has a new row, fixture or snapshot.
    if (!isOfInterest(test) && !(before === 'failed' && after === 'passed')) return [];
    return [
      {
        name: nameOf(test, all.map(({ old }) => old.of(test)).find(({ state }) => state === 'failed')?.name),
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

/** The checks that are known to run the test speak for it, and only failing those, the ones that may. */
function overall(results: Result[]): Result {
  const after = (['failed', 'passed', 'unknown', 'not-run'] as const).find((one) =>
    results.some((result) => result.after === one),
  );
  const befores = results.filter((result) => result.after === after).map(({ before }) => before);
  const before = (['failed', 'unloadable', 'unknown', 'passed'] as const).find((one) => befores.includes(one));
  return { before: before ?? 'unknown', after: after ?? 'unknown' };
}

function resultOf(test: Subject, evidence: Evidence, tests: readonly Subject[]): Result {
  const after = afterOf(test, evidence, tests);
  return { before: after === 'not-run' ? 'unknown' : beforeOf(test, evidence, tests), after };
}

function afterOf(test: Subject, { probe, old, control, closing }: Evidence, all: readonly Subject[]): Result['after'] {
  const { state } = old.of(test);
  const like = control?.of(test).state;
  const isIdle = (one: State | undefined): boolean => one === 'absent' || one === 'skipped';
  if (closing.failing.has(test)) return 'failed';
  if (closing.lost.has(test)) return 'not-run';
  if (isIdle(like ?? state)) {
    // If the closing check ran as many more tests as were added, it is the copy that misleads.
    const added = all.filter(({ change, isOff }) => change === 'added' && !isOff);
    const gained = probe.before?.tests ? growthOf(probe, 'total') - growthOf(probe, 'skipped') : 0;
    return added.includes(test) && gained >= added.length && !closing.skipping.has(test) ? 'unknown' : 'not-run';
  }
  // Some rows of a table may be skipped, and others run.
  const hasPassed = like === 'passed' || (state === 'passed' && (test.isTable || test.isOff));
  if ((test.isOff || closing.skipping.has(test)) && !hasPassed) return 'not-run';

  const isTakenUp =
    like === 'passed' ||
    state === 'failed' ||
    state === 'passed' ||
    (state === 'unloadable' && like !== 'unloadable' && like !== 'unknown') ||
    (state === 'hung' && like === 'unlisted') ||
    (state === 'unlisted' && test.change === 'added' && growthOf(probe, 'total') > 0) ||
    (state === 'unlisted' && probe.invocations.some(({ words }) => words.some((word) => test.file.endsWith(word))));
  const { result, tests } = probe.now ?? {};
  const namesEveryFailure = result === 'pass' || (tests && tests.failing.length === tests.failed);
  return isTakenUp && namesEveryFailure ? 'passed' : 'unknown';
}

function beforeOf(test: Subject, { old, control }: Evidence, tests: readonly Subject[]): Result['before'] {
  const { state } = old.of(test);
  const like = control?.of(test).state ?? 'passed';
  // What fails in a copy of the new source too, fails for the copy's own reasons.
  if (state !== 'passed' && like !== 'passed' && like !== 'unlisted') return 'unknown';
  if (test.isUntried) return test.isUntried === 'absent' ? 'unloadable' : 'unknown';
  if (state === 'failed' || state === 'unloadable') return state;
  if (state === 'passed' || state === 'unlisted') return 'passed';
  const hung = state === 'hung' ? tests.filter((one) => isOfInterest(one) && old.of(one).state === 'hung') : [];
  return hung.length === 1 && hung[0] === test && control ? 'failed' : 'unknown';
}

function growthOf({ before, now }: Probe, count: 'total' | 'skipped'): number {
  return (now?.tests?.[count] ?? 0) - (before?.tests?.[count] ?? 0);
}
