import { commandLine, listOf } from '../../base/text';
import { isAmong, isRunnable, type Check } from '../../contract/contract';
import type { Draft } from '../../model/plan';
import type { Run } from '../../model/run';

/** What counts as a pass. A copy of a known check with a looser one is a different check. */
function standardOf(check: Check): string {
  if (!isRunnable(check)) return '';
  const bounds = check.kind === 'metric' ? [check.pattern, check.at_most, check.at_least] : [];
  return JSON.stringify([check.runs, check.required_passes, ...bounds]);
}

/** Why only the person may approve this plan. Empty when Belay may. */
export function whyNeedsEyes(run: Run, { contract }: Draft): string[] {
  const known = [...run.setup.givenChecks, ...run.setup.projectChecks];
  const proposed = contract.checks.filter(isRunnable).filter(
    (check) =>
      !isAmong(
        check,
        known.filter((each) => standardOf(each) === standardOf(check)),
      ),
  );
  const exempt = contract.scope.may_change_checks;
  return [
    ...contract.approval_gates.map((gate) => `It has an approval gate: ${gate.description}`),
    ...(exempt.length > 0 ? [`It exempts ${listOf(exempt)} from the guard.`] : []),
    ...proposed.map(
      (check) => `It runs a check that is neither yours nor the project's: ${commandLine(check.command)}`,
    ),
  ];
}
