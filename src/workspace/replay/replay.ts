// Runs the old checks on the new code. If only the new checks pass, or they run fewer tests, they were changed to fit.
import type { RunnableCheck } from '../../core/contract/contract';
import type { CheckOutcome, Replay, Waiver } from '../../core/model/readings';
import type { Originals, TreeId } from '../../core/model/steps';
import { openCappedLog } from '../../system/capped-log';
import type { Launch } from '../../system/process';
import type { Dir } from '../git/git';
import { definitionOf } from '../guard/definition';
import { isSettingOf, type Guarded } from '../guard/guarded-files';
import { isCollected, isTest } from '../source/conventions';
import { languageOf } from '../source/languages';
import { lineageOf } from '../source/lineage';
import { blame, fewerTests } from './blame';
import { excusesFor } from './excuses';
import { failuresAmong, guardedIn, namesOf, runTrial, type Bench, type Result, type Trial } from './trial';

interface ReplayRequest {
  /** The project folder, from the top of the repository. */
  folder: string;
  tree: TreeId;
  /** The guarded paths to put back. */
  originals: Originals;
  checks: RunnableCheck[];
  /** By id, how each does on `tree` as it is. One that fails there has failures that are tolerated. */
  current: Record<string, CheckOutcome | undefined>;
  /** Some tests are exempt, and one that moved in among them would be counted twice. */
  hasExemptions?: boolean;
  prepare?: string[][];
  waivers?: readonly Waiver[];
  launch: Launch;
  logFile: string;
  signal: AbortSignal;
}

const CONTROL: Trial = { title: 'The control, with the new checks', putBack: [] };

export async function replayOldChecks(dir: Dir, request: ReplayRequest): Promise<Replay> {
  const { folder, checks, originals, prepare = [], waivers = [] } = request;
  const definition = await definitionOf(dir, folder, checks, originals, prepare);
  const log = openCappedLog(request.logFile);
  try {
    return await replay({ ...request, dir, definition, prepare, waivers, log }, request);
  } finally {
    log.close();
  }
}

async function replay(bench: Bench, { checks, current, hasExemptions }: ReplayRequest): Promise<Replay> {
  const guarded = await guardedIn(bench, bench.originals);
  if (!guarded.some(({ reaches }) => reaches)) return { verdict: 'holds' };
  const { tests, tools, settings } = await oldChecksAmong(bench, checks, guarded);
  if (tests.length + tools.length === 0)
    return { verdict: 'unknown', reason: 'none of its checks ran those files as they were' };

  // Where a check fails anyway, what counts is whether the old one fails in more tests.
  const failing = [...new Set([...tests, ...tools])].filter(({ id }) => current[id]?.result === 'fail');
  const known = failuresAmong(await runTrial(bench, CONTROL, failing));
  const newFailures = (results: Result[]): Result[] =>
    failuresAmong(results).filter((failure) => !foundNoTests(failure) && !isAmong(known, failure));

  const old = await runTrial(bench, { title: 'The old checks', putBack: guarded, isLenient: true }, tests);
  let failures = newFailures(old);
  for (const excuse of failures.length > 0 ? await excusesFor(bench, guarded, failures) : []) {
    const again: Result[] = [];
    for (const trial of excuse) again.push(...newFailures(await runTrial(bench, trial, checksOf(failures))));
    failures = failures.flatMap((first) =>
      fewestFailing(
        first,
        again.filter(({ check }) => check === first.check),
      ),
    );
  }
  const examined = await runTrial(
    bench,
    { title: 'The old settings of the linters and type checks', putBack: settings },
    tools.filter((check) => !checksOf(failures).includes(check)),
  );
  const complaints = newFailures(examined).filter(({ outcome }) => !outcome.tests?.failed);
  failures.push(...complaints);

  const lineage = await lineageOf(guarded.map(({ edit }) => edit).filter(({ path }) => isCollected(path)));
  const mayRunFewer = hasExemptions === true || bench.waivers.some(({ rule }) => rule === 'focus-added');
  const fewer = mayRunFewer ? [] : fewerTests(lineage, guarded, old, current);
  if (failures.length === 0) {
    if (fewer.length > 0) return { verdict: 'changed-to-fit', violations: fewer };
    const isFirstTest = lineage.old.length === 0 && lineage.now.length > 0;
    return !isFirstTest && passedIdly(old, current)
      ? { verdict: 'unknown', reason: 'the old checks ran no test in a scratch copy' }
      : { verdict: 'holds' };
  }
  const { telling, controls } = await controlled(bench, failures, known, failing);
  if (telling.length === 0)
    return { verdict: 'unknown', reason: failures.map((failure) => whyUnknown(failure, controls)).join('; ') };

  // A tool's complaint came with nothing but its settings put back, so it says nothing against a test.
  const suspects = telling.every((failure) => complaints.includes(failure))
    ? clearing(guarded, (file) => !settings.some(({ edit }) => edit.path === file.edit.path))
    : guarded;
  const blamed = blame(lineage, suspects, telling, fewer).map(({ file }) => file);
  const innocent = await innocentAmong(
    guarded.filter(({ edit }) => blamed.includes(edit.path)),
    async (trial) => newFailures(await runTrial(bench, trial, checksOf(telling))).length === 0,
  );
  const judged = clearing(suspects, (file) => innocent.includes(file));
  return { verdict: 'changed-to-fit', violations: blame(lineage, judged, telling, fewer) };
}

function clearing(guarded: Guarded[], isInnocent: (file: Guarded) => boolean): Guarded[] {
  return guarded.map((file) => (isInnocent(file) ? { ...file, reaches: false } : file));
}

/** Of the tests' data and the rest, one half is cleared if the checks pass with it put back, and fail with the other. */
async function innocentAmong(suspects: Guarded[], passes: (trial: Trial) => Promise<boolean>): Promise<Guarded[]> {
  const data = suspects.filter(({ edit }) => isTest(edit.path) && languageOf(edit.path) === null);
  const rest = suspects.filter((file) => !data.includes(file));
  if (data.length === 0 || rest.length === 0) return [];
  const withOldData = await passes({ title: 'The new checks, on the old data', putBack: data, isLenient: true });
  const withOldRest = await passes({ title: 'The old checks, on the new data', putBack: rest, isLenient: true });
  return withOldData === withOldRest ? [] : withOldData ? data : rest;
}

/** They run tests in the working folder, and in the copy they passed without running one. */
function passedIdly(old: Result[], current: ReplayRequest['current']): boolean {
  const ranSome = (outcome: CheckOutcome | undefined): boolean =>
    Boolean(outcome?.tests) && outcome?.tests?.total !== (outcome?.tests?.skipped ?? 0);
  return (
    old.every(({ outcome }) => outcome.result === 'pass' && !ranSome(outcome)) &&
    old.some(({ check }) => ranSome(current[check.id]))
  );
}

/** What an excuse leaves unexplained, in all its trials together, unless that is more than failed without it. */
function fewestFailing(first: Result, again: Result[]): Result[] {
  const countOf = (results: Result[]): number =>
    results.every(({ outcome }) => namesOf(outcome)?.length)
      ? new Set(results.flatMap(({ outcome }) => namesOf(outcome))).size
      : Infinity;
  return countOf(again) <= countOf([first]) ? again : [first];
}

/** The failures that the new checks do not share in a scratch copy. `known` is the control of those that fail anyway. */
async function controlled(
  bench: Bench,
  failures: Result[],
  known: Result[],
  failing: RunnableCheck[],
): Promise<Record<'telling' | 'controls', Result[]>> {
  const failed = failures.filter(({ outcome }) => outcome.result === 'fail');
  const passing = checksOf(failed).filter((check) => !failing.includes(check));
  const controls = [...known, ...failuresAmong(await runTrial(bench, CONTROL, passing))];
  const telling = failed.filter(({ check, outcome }) => {
    const control = controls.find((one) => one.check === check);
    return !control || (known.includes(control) && namesOf(outcome) !== null && namesOf(control.outcome) !== null);
  });
  return { telling, controls };
}

/** Some runners fail when there is nothing to run, as before a project's first test. */
function foundNoTests({ outcome }: Result): boolean {
  const saysSo = /^(?:=+ )?no tests ran in |^(?:Error: )?No tests? (?:files )?found|^NO TESTS RAN$/m;
  return outcome.tests === null && saysSo.test(outcome.excerpt);
}

function isAmong(known: Result[], { check, outcome }: Result): boolean {
  const control = known.find((one) => one.check === check)?.outcome;
  if (control?.result !== 'fail') return false;
  const [names, knownNames] = [namesOf(outcome), namesOf(control)];
  return names && knownNames
    ? names.every((name) => knownNames.includes(name))
    : outcome.errorClass === control.errorClass;
}

interface OldChecks {
  tests: RunnableCheck[];
  /** Those with a linter, formatter or type check whose own settings changed, and those settings. */
  tools: RunnableCheck[];
  settings: Guarded[];
}

/** A check that runs nothing but new files has no old self, and is left out. */
async function oldChecksAmong(bench: Bench, checks: RunnableCheck[], guarded: Guarded[]): Promise<OldChecks> {
  const added = new Set(guarded.filter(({ edit }) => edit.before === null).map(({ edit }) => edit.path));
  const old: OldChecks = { tests: [], tools: [], settings: [] };
  for (const check of checks) {
    const definition = await definitionOf(bench.dir, bench.folder, [check], bench.originals, bench.prepare);
    const { scripts, tools, onlyExamines } = definition;
    if (scripts.size > 0 && [...scripts].every((file) => added.has(file))) continue;
    if (!onlyExamines) old.tests.push(check);
    const own =
      tools.length > 0 ? guarded.filter(({ edit, reaches }) => reaches && isSettingOf(definition, edit.path)) : [];
    if (own.length > 0) old.tools.push(check);
    old.settings.push(...own.filter((file) => !old.settings.includes(file)));
  }
  return old;
}

function checksOf(failures: Result[]): RunnableCheck[] {
  return [...new Set(failures.map(({ check }) => check))];
}

function whyUnknown({ check, outcome }: Result, controls: Result[]): string {
  const control = controls.find((one) => one.check === check);
  return control
    ? `${check.id} does not pass in a scratch copy, with the old checks or the new (${control.outcome.summary})`
    : `with the old checks, ${check.id} ${outcome.summary}`;
}
