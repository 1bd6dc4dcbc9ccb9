// The rows of the proof that rest on running the checks.
import { listOf, plural } from '../base/text';
import { isRunnable } from '../contract/contract';
import { isOpen } from '../model/finding';
import { isExtra, examinedBase, hasFullProof, treeOf } from '../model/lookup';
import type { TestTrace } from '../model/readings';
import type { Run } from '../model/run';
import { claimedBehaviour, contrastOf, shownBy } from './contrast';
import { closingChecks, describeFailures, isTolerated, ranNoTest, readings, shortfalls } from './evidence';
import { DELETING_RULES, REPORT_RULES, SKIPPING_RULES } from './reports';
import { met, none, type RowRule, unmet, waived } from './row';

/** Every check has run, and none ran a test. Linters and type checks that were merely detected do not make up for that. */
export function checksShowNothing(run: Run): boolean {
  if (!hasFullProof(run) || !run.baseline) return false;
  const runnable = closingChecks(run).checks.filter((check) => isRunnable(check) && !isExtra(run, check));
  const results = readings(run, { place: run.home, checks: runnable });
  return results.length === runnable.length && results.every(({ evidence }) => ranNoTest(evidence));
}

export const checksRow: RowRule = (run) => {
  const set = closingChecks(run);
  const results = readings(run, set);
  const failures = shortfalls(run, set);
  const untried = set.checks.filter((check) => !results.some((each) => each.check === check)).map(({ id }) => id);
  if (failures.length > 0) return unmet(`Not passing on the final code: ${describeFailures(failures)}.`);
  if (untried.length > 0) return unmet(`No result on the final code: ${listOf(untried)}.`);
  if (set.checks.length === 0 && run.policy.review === 'never' && !run.policy.verdictOnly)
    return unmet('There is neither a check nor a review.');
  const { delivery } = run.closing;
  if (run.endToEnd && (delivery?.stage !== 'verified' || delivery.tree !== treeOf(run, run.home)))
    return unmet('The result has not passed its checks in the checkout.');
  if (!set.checks.some(isRunnable)) return none('No command checks the result.');
  if (checksShowNothing(run)) return none('The checks ran no tests.');

  const passed = results.filter(({ check, evidence }) => isRunnable(check) && evidence.result === 'pass');
  const old = results.filter((reading) => isTolerated(run, reading)).map(({ check }) => check.id);
  const text = [
    passed.length > 0 && `Passing on the final code: ${listOf(passed.map(({ check }) => check.id))}.`,
    old.length > 0 && `Failing only as before the run: ${listOf(old)}.`,
  ];
  return (old.some((id) => run.tolerated?.includes(id)) ? waived : met)(text.filter(Boolean).join(' '));
};

export const guardRow: RowRule = (run) => {
  const raised = run.findings.filter(({ guard }) => guard);
  const open = raised.filter(isOpen).map(({ id }) => id);
  if (open.length > 0) return unmet(`Still open: ${listOf(open)}.`);
  const hasResult = readings(run, closingChecks(run)).some(
    ({ check, evidence }) => isRunnable(check) && evidence.result !== 'unknown',
  );
  const needsReplay = examinedBase(run) !== null || (hasResult && Object.keys(run.guarded).length > 0);
  const isReplayed = run.closing.replayedOn === treeOf(run, run.home);
  if (needsReplay && !isReplayed) return unmet('The old checks have not been replayed on the final code.');
  const accepted = raised.filter(({ rejection }) => rejection).map(({ id }) => id);
  if (accepted.length > 0) return waived(`You accepted ${listOf(accepted)}.`);
  if (isReplayed && run.closing.replayUnknown) return none('Tests changed, and the old checks could not be replayed.');
  return met('No shortcut was found in the tests, the source or the scope.');
};

export const testsRow: RowRule = (run) => {
  const under = (rules: string[]): Run['findings'] =>
    run.findings.filter(({ guard }) => guard && rules.includes(guard.rule));
  if (!hasFullProof(run)) return none("This run began before runners' reports were read.");
  const [open] = under(REPORT_RULES).filter(isOpen);
  if (open) return unmet(`${open.id}: ${open.claim}.`);
  const set = closingChecks(run);
  const failing = shortfalls(run, set).filter(({ evidence }) => evidence.tests?.failed);
  if (failing.length > 0) return unmet(`${describeFailures(failing)}.`);
  const accepted = under([...REPORT_RULES, ...DELETING_RULES, ...SKIPPING_RULES]).filter(({ rejection }) => rejection);
  if (accepted.length > 0) return waived(`You accepted ${listOf(accepted.map(({ id }) => id))}.`);

  const reports = readings(run, set).flatMap(({ check, evidence }) =>
    evidence.tests ? [{ id: check.id, evidence, ...evidence.tests }] : [],
  );
  if (reports.length === 0) return none("There is no runner's report on the final code.");
  if (reports.every(({ evidence }) => ranNoTest(evidence))) return none('No tests ran.');
  const tallies = reports.map(({ id, total, failed, skipped = 0 }) => {
    const passed = total === null ? 'its tests pass' : `${plural(total - failed - skipped, 'test')} passed`;
    return [`${id}: ${passed}`, failed > 0 && `${failed} failed`, skipped > 0 && `${skipped} skipped`]
      .filter(Boolean)
      .join(', ');
  });
  return met(`${listOf(tallies)}.`);
};

export const failsBeforeRow: RowRule = (run) => {
  if (!hasFullProof(run)) return none('This run began before tests were tried on the old source.');
  const isRequired = run.setup.settings.proof.require_failing_test;
  const contrast = contrastOf(run);
  if (run.changes.length === 0 && examinedBase(run) === null) return none('Nothing was changed.');
  if (!contrast) return (isRequired ? unmet : none)('The tests have not been tried on the old source.');

  const { tests, checks } = shownBy(run, contrast);
  const names = (before: TestTrace['before']): string =>
    listOf(tests.filter((test) => test.before === before).map(({ name }) => name));
  const shown = [
    names('failed') && `Failing on an assertion before, and passing now: ${names('failed')}.`,
    names('unloadable') && `Only unable to load before, which is weaker, and passing now: ${names('unloadable')}.`,
    checks.length > 0 && `Failing before, and passing now: the check ${listOf(checks)}.`,
  ].filter(Boolean);
  if (shown.length > 0) return met(shown.join(' '));

  const written = contrast.tests.filter(({ change }) => change !== 'unchanged');
  let why = 'No new or changed test fails on the old source.';
  if (contrast.unknown !== null) why = `The tests could not be tried on the old source: ${contrast.unknown}`;
  else if (written.length === 0) why = 'No test was added or changed, and none went from failing to passing.';
  else if (written.every(({ after }) => after === 'not-run')) why = 'No check runs the new or changed tests.';
  const claim = claimedBehaviour(run) === 'unchanged' ? ' The worker says that behaviour is unchanged.' : '';
  return (isRequired && contrast.sourceChanged ? unmet : none)(why + claim);
};
