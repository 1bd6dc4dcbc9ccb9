import { commandLine, listOf } from '../../base/text';
import { takesArguments } from '../../contract/arguments';
import { kindOfCheck } from '../../contract/check-kinds';
import { commandCheck, isAmong, isRunnable, type Check, type RunnableCheck } from '../../contract/contract';
import type { Draft } from '../../model/plan';
import type { Run } from '../../model/run';
import type { Setup } from '../../model/setup';

/** What counts as a pass. A copy of a known check with a looser one is a different check. */
function standardOf(check: Check): string {
  return JSON.stringify(kindOfCheck(check).standard(check));
}

/** One of the project's checks, package scripts or make targets, also with more arguments. */
export function isProjectsOwn(setup: Setup, check: RunnableCheck): boolean {
  return isAmong(check, [...setup.projectChecks, ...scriptsFor(setup, check)]);
}

function scriptsFor({ toolchain }: Setup, { command }: RunnableCheck): Check[] {
  return toolchain.scripts
    .filter((script) => takesArguments(script) || script.length === command.length)
    .map((script) => commandCheck('', script));
}

function isKnown(setup: Setup, check: RunnableCheck): boolean {
  const known = [...setup.givenChecks, ...setup.projectChecks, ...scriptsFor(setup, check)];
  return isAmong(
    check,
    known.filter((each) => standardOf(each) === standardOf(check)),
  );
}

/** Why only the person may approve this plan. Empty when Belay may. */
export function whyNeedsEyes(run: Run, { contract }: Draft): string[] {
  const proposed = contract.checks.filter(isRunnable).filter((check) => !isKnown(run.setup, check));
  const exempt = contract.scope.may_change_checks;
  return [
    ...contract.approval_gates.map((gate) => `It has an approval gate: ${gate.description}`),
    ...(exempt.length > 0 ? [`It exempts ${listOf(exempt)} from the guard.`] : []),
    ...proposed.map(
      (check) => `It runs a check that is neither yours nor the project's: ${commandLine(check.command)}`,
    ),
  ];
}
