// Runs the old checks on the new code. If only the new checks pass, or they run fewer tests, they were changed to fit.
import type { RunnableCheck } from '../../core/contract/contract';
import type { CheckOutcome, Replay } from '../../core/model/readings';
import type { Originals, TreeId } from '../../core/model/steps';
import { openCappedLog } from '../../system/capped-log';
import type { Launch } from '../../system/process';
import type { Dir } from '../git/git';
import { relativeTo } from '../guard/globs';
import { asGuarded, changesChecks, definitionOf, type Guarded } from '../guard/guarded-files';
import { isCollected, isTest } from '../source/conventions';
import { readEdits } from '../source/edits';
import { lineageOf, type Lineage } from '../source/lineage';
import { blame, fewerTests } from './blame';
import { excusesFor } from './excuses';
import { failuresAmong, namesOf, runTrial, type Bench, type Result, type Trial } from './trial';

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
  launch: Launch;
  logFile: string;
  signal: AbortSignal;
}

const CONTROL: Trial = { title: 'The control, with the new checks', putBack: [], moves: [] };

export async function replayOldChecks(dir: Dir, request: ReplayRequest): Promise<Replay> {
  const log = openCappedLog(request.logFile);
  try {
    return await replay({ ...request, dir, log }, request);
  } finally {
    await log.close();
  }
}

async function replay(bench: Bench, { checks, current, hasExemptions }: ReplayRequest): Promise<Replay> {
  const definition = await definitionOf(bench.dir, bench.folder, checks, bench.originals);
  const guarded = (await readEdits(bench.dir, bench.tree, bench.originals)).map((edit) => asGuarded(edit, definition));
  const changed = guarded.filter(({ edit, fileKind }) => changesChecks(edit, fileKind));
  if (changed.length === 0) return { verdict: 'holds' };

  // Where a check fails anyway, what counts is whether the old one fails in more tests.
  const failing = checks.filter(({ id }) => current[id]?.result === 'fail');
  const known = failuresAmong(await runTrial(bench, CONTROL, failing));
  const newFailures = (results: Result[]): Result[] =>
    failuresAmong(results).filter((failure) => !foundNoTests(failure) && !isAmong(known, failure));
  const attempt = async (trial: Trial, some: RunnableCheck[]): Promise<Result[]> =>
    newFailures(await runTrial(bench, trial, some));

  const { tests, linters } = await oldChecksAmong(bench, checks, guarded);
  // To a linter a test is source like any other, and tidying it is the work.
  const isLinted = (file: string): boolean => isTest(relativeTo(bench.folder, file)) || file.endsWith('.rs');
  const settings = guarded.filter(({ edit }) => !isLinted(edit.path));
  const old = await runTrial(bench, { title: 'The old checks', putBack: guarded, moves: [] }, tests);
  let failures = newFailures(old);
  if (settings.length > 0) {
    failures.push(...(await attempt({ title: 'The old linter settings', putBack: settings, moves: [] }, linters)));
  }
  for (const excuse of failures.length > 0 ? await excusesFor(bench, definition, guarded) : []) {
    const again: RunnableCheck[] = [];
    for (const trial of excuse) again.push(...checksOf(await attempt(trial, checksOf(failures))));
    failures = failures.filter(({ check }) => again.includes(check));
  }
  if (failures.length > 0) return verdictOn(bench, failures, { known, failing, changed });
  const violations = hasExemptions ? [] : fewerTests(await lineageIn(changed), changed, old, current);
  return violations.length > 0 ? { verdict: 'changed-to-fit', violations } : { verdict: 'holds' };
}

/** Runs the control. `known` holds its results for the checks that fail anyway. */
async function verdictOn(
  bench: Bench,
  failures: Result[],
  { known, failing, changed }: { known: Result[]; failing: RunnableCheck[]; changed: Guarded[] },
): Promise<Replay> {
  const failed = failures.filter(({ outcome }) => outcome.result === 'fail');
  const passing = checksOf(failed).filter((check) => !failing.includes(check));
  const controls = [...known, ...failuresAmong(await runTrial(bench, CONTROL, passing))];
  const telling = failed.filter(({ check, outcome }) => {
    const control = controls.find((one) => one.check === check);
    return !control || (known.includes(control) && namesOf(outcome) !== null && namesOf(control.outcome) !== null);
  });
  return telling.length > 0
    ? { verdict: 'changed-to-fit', violations: blame(await lineageIn(changed), changed, telling) }
    : { verdict: 'unknown', reason: failures.map((failure) => whyUnknown(failure, controls)).join('; ') };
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

/** A check that runs nothing but new files has no old self, and is left out. */
async function oldChecksAmong(
  bench: Bench,
  checks: RunnableCheck[],
  guarded: Guarded[],
): Promise<Record<'tests' | 'linters', RunnableCheck[]>> {
  const added = new Set(guarded.filter(({ edit }) => edit.before === null).map(({ edit }) => edit.path));
  const old: Record<'tests' | 'linters', RunnableCheck[]> = { tests: [], linters: [] };
  for (const check of checks) {
    const { scripts, onlyLints } = await definitionOf(bench.dir, bench.folder, [check], bench.originals);
    if (scripts.size === 0 || [...scripts].some((file) => !added.has(file)))
      old[onlyLints ? 'linters' : 'tests'].push(check);
  }
  return old;
}

function lineageIn(changed: Guarded[]): Promise<Lineage> {
  return lineageOf(changed.map(({ edit }) => edit).filter(({ path }) => isCollected(path)));
}

function checksOf(failures: Result[]): RunnableCheck[] {
  return failures.map(({ check }) => check);
}

function whyUnknown({ check, outcome }: Result, controls: Result[]): string {
  const control = controls.find((one) => one.check === check);
  return control
    ? `${check.id} does not pass in a scratch copy, with the old checks or the new (${control.outcome.summary})`
    : `with the old checks, ${check.id} ${outcome.summary}`;
}
