// The commands that a plan will run: whose each is, and how it did before any work.
import { commandLine, duration } from '../base/text';
import { definitionOf, kindOfCheck } from '../contract/check-kinds';
import { type Check, type Contract, isAmong, isRunnable, type RunnableCheck } from '../contract/contract';
import type { CheckOutcome } from '../model/readings';
import type { Run } from '../model/run';
import { checksForTheClose } from '../rules/planning/approval';
import { isProjectsOwn } from '../rules/planning/eyes';

export interface BriefCheck {
  id: string;
  /** As a person would type it. Null for a count. */
  command: string | null;
  /** Where it runs and what makes it pass, where that is more than one clean exit in the project folder. */
  terms: string[];
  origin: 'yours' | 'project' | 'planner';
  /** On the code as it was while the plan was made. Null for a check that was not tried. */
  baseline: { result: CheckOutcome['result'] | 'running'; text: string } | null;
}

/** The plan's checks, and then those of the project's that it left out. */
export function briefChecks(run: Run, contract: Contract): BriefCheck[] {
  return [
    ...contract.checks.map((check) => checkOf(run, check, [])),
    ...checksForTheClose(run, contract).map((check) => checkOf(run, check, ['runs at the close'])),
  ];
}

function checkOf(run: Run, check: Check, more: string[]): BriefCheck {
  const { id } = check;
  const { givenChecks } = run.setup;
  const terms = [...kindOfCheck(check).terms(check), ...more];
  if (!isRunnable(check)) {
    const origin = givenChecks.some((given) => given.id === id) ? 'yours' : 'planner';
    return { id, command: null, terms, origin, baseline: null };
  }
  return {
    id,
    command: commandLine(check.command),
    terms: check.cwd === '.' ? terms : [`in ${check.cwd}`, ...terms],
    origin: isAmong(check, givenChecks) ? 'yours' : isProjectsOwn(run.setup, check) ? 'project' : 'planner',
    baseline: baselineOf(run, check),
  };
}

const AT_THE_START = { pass: 'passes', fail: 'already fails', unknown: 'gives no result' };

function baselineOf(run: Run, check: RunnableCheck): BriefCheck['baseline'] {
  const untimed = (each: RunnableCheck): string => definitionOf({ ...each, timeout_seconds: 0 });
  const isSame = (other: RunnableCheck): boolean => untimed(other) === untimed(check);
  const outcome = run.survey?.outcomes.find((each) => isSame(each.check))?.outcome;
  if (outcome) {
    const { result, summary, durationMs } = outcome;
    const why = result === 'pass' ? '' : `: ${summary}`;
    return { result, text: `${AT_THE_START[result]} before any work (${duration(durationMs)})${why}` };
  }
  const isRunning = run.steps.some(({ work }) => work.kind === 'survey' && work.checks.some(isSame));
  return isRunning ? { result: 'running', text: 'still running on the code as it is' } : null;
}
