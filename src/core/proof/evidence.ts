// What is known about the checks on a tree, and whether it is good enough.
import { plural } from '../base/text';
import { isRunnable, type Check } from '../contract/contract';
import { evidenceKey, type Evidence } from '../model/evidence';
import { contractOf, isFinished, placeOf, taskOf, treeOf } from '../model/lookup';
import type { CheckOutcome } from '../model/readings';
import type { Run } from '../model/run';
import type { Place, TreeId } from '../model/steps';
import type { TaskState } from '../model/work-state';

/** Results are shared between folders that hold the same tree, except where the folder itself is on trial. */
export interface CheckSet {
  place: Place;
  checks: readonly Check[];
  apart?: boolean;
}

export interface Reading {
  check: Check;
  evidence: Evidence;
}

/** What a result holds for: a tree, under one version of the contract. */
export function basisOf(run: Run, tree: TreeId, apartIn: Place | null = null): string {
  return `${tree} ${run.amendments} ${apartIn ?? ''}`;
}

export function basisIn(run: Run, { place, apart }: Omit<CheckSet, 'checks'>): string {
  return basisOf(run, treeOf(run, place), apart ? place : null);
}

export function closingChecks(run: Run): CheckSet {
  return { place: run.home, checks: contractOf(run).checks };
}

export function evidenceOn(run: Run, check: Check, tree: TreeId): Evidence | undefined {
  if (isRunnable(check)) return run.evidence[evidenceKey(basisOf(run, tree), check.id)];
  const result = run.iterations >= check.iterations ? 'pass' : 'fail';
  const summary = `${run.iterations} of ${plural(check.iterations, 'iteration')}`;
  const blank = {
    exitCode: null,
    metric: null,
    tests: null,
    errorClass: '',
    excerpt: '',
    durationMs: 0,
    stepId: '',
    unknowns: 0,
  };
  return { ...blank, result, summary, tree };
}

/** A check's settled result. One that is unknown or in doubt is not settled until it has been tried once more. */
export function resultIn(run: Run, set: CheckSet, check: Check): Evidence | undefined {
  if (!isRunnable(check)) return evidenceOn(run, check, treeOf(run, set.place));
  // A check that keeps rewriting source leaves no tree on which it could be run again.
  const rewrites = placeOf(run, set.place).rewriters.filter((id) => id === check.id).length;
  if (rewrites > 1) return run.latest[check.id];
  const evidence = run.evidence[evidenceKey(basisIn(run, set), check.id)];
  const isWorthAnother = evidence?.result === 'unknown' && evidence.unknowns < 2 && !evidence.neverEnds;
  return isWorthAnother || evidence?.secondTry === 'due' ? undefined : evidence;
}

export function readings(run: Run, set: CheckSet): Reading[] {
  return set.checks.flatMap((check) => {
    const evidence = resultIn(run, set, check);
    return evidence ? [{ check, evidence }] : [];
  });
}

/** A task answers for its own checks, its direct dependencies', and those of work merged into its lane. */
export function checksOf(run: Run, task: TaskState): Check[] {
  const inherited = task.spec.depends_on.flatMap((id) => taskOf(run, id).spec.check_ids);
  const ids = new Set([...task.spec.check_ids, ...inherited, ...task.mergedChecks]);
  return contractOf(run).checks.filter((check) => ids.has(check.id));
}

/** Under `any`, one success can end the run, so every turn is measured against every check. */
export function checkSetOf(run: Run, task: TaskState): CheckSet {
  const contract = contractOf(run);
  return { place: task.place, checks: contract.success_mode === 'any' ? contract.checks : checksOf(run, task) };
}

function namesAll({ tests }: CheckOutcome): boolean {
  return tests !== null && tests.failed > 0 && tests.failing.length >= tests.failed;
}

/** Each of `some` is in `all`, and no more often. */
function isWithin(some: readonly string[], all: readonly string[]): boolean {
  const room = new Map<string, number>();
  for (const item of all) room.set(item, (room.get(item) ?? 0) + 1);
  for (const item of some) room.set(item, (room.get(item) ?? 0) - 1);
  return [...room.values()].every((left) => left >= 0);
}

/** Proved: every failure in `now` was there `before`. */
function failsAsBefore(check: Check, now: Evidence, before: Evidence | undefined): boolean {
  if (now.result !== 'fail' || before?.result !== 'fail') return false;
  if (now.metric !== null && before.metric !== null) return !isBetter(check, before, now);
  if (namesAll(now) && namesAll(before)) {
    const known = new Set(before.tests?.failing);
    return (
      (now.tests?.failed ?? 0) <= (before.tests?.failed ?? 0) &&
      (now.tests?.failing ?? []).every((name) => known.has(name))
    );
  }
  if (now.complaints && before.complaints) return isWithin(now.complaints, before.complaints);
  return now.exitCode === before.exitCode && now.errorClass === before.errorClass;
}

export function isTolerated(run: Run, { check, evidence }: Reading): boolean {
  return (
    [...(run.tolerated ?? []), ...run.held].includes(check.id) &&
    failsAsBefore(check, evidence, run.baseline?.[check.id])
  );
}

/**
 * A check that was already failing is left to the last task that lists it, as long as it shows no new failure. Output
 * that names no tests cannot show one, and is given the benefit of the doubt: the close is strict.
 */
function isLeftToLater(run: Run, task: TaskState, { check, evidence }: Reading): boolean {
  const listedLater = run.tasks.some(
    (other) => other !== task && !isFinished(other) && other.spec.check_ids.includes(check.id),
  );
  if (!listedLater) return false;
  if (!isRunnable(check)) return true;
  const before = run.standing[check.id];
  if (!before || before.result === 'pass') return false;
  if (before.result === 'unknown') return true;
  return (
    evidence.result === 'fail' &&
    (!(namesAll(before) || before.metric !== null) || failsAsBefore(check, evidence, before))
  );
}

/**
 * Under `any`: one check has gone from failing to passing, and all that passed at the start still pass. A count proves
 * nothing, and a check that an amendment added has to be seen failing first.
 */
export function meetsAny(run: Run, results: readonly Reading[]): boolean {
  if (contractOf(run).success_mode !== 'any') return false;
  const passes = ({ evidence }: Reading): boolean => evidence.result === 'pass';
  const hasFailed = ({ check: { id } }: Reading): boolean =>
    run.baseline?.[id] ? run.baseline[id].result !== 'pass' : run.tasks.some(({ best }) => Object.hasOwn(best, id));
  const commands = results.filter(({ check }) => isRunnable(check));
  return commands.filter(hasFailed).some(passes) && commands.filter((each) => !hasFailed(each)).every(passes);
}

/** The results that stand in the way of a task, or with no task, of the run. */
export function shortfalls(run: Run, set: CheckSet, task?: TaskState): Reading[] {
  const results = readings(run, set);
  if (meetsAny(run, results)) return [];
  const own = task && new Set(checksOf(run, task));
  return results.filter((reading) => {
    if (reading.evidence.result === 'pass' || isTolerated(run, reading)) return false;
    return !task || (own?.has(reading.check) && !isLeftToLater(run, task, reading));
  });
}

/** Newly passing, fewer failing tests or complaints, or a better metric. */
export function isBetter(check: Check, now: Evidence, before: Evidence): boolean {
  if (before.result === 'pass' || now.result === 'unknown') return false;
  if (now.result === 'pass') return true;
  if (check.kind === 'metric' && now.metric !== null && before.metric !== null) {
    const missBy = (value: number): number =>
      Math.max(value - (check.at_most ?? Infinity), (check.at_least ?? -Infinity) - value);
    return missBy(now.metric) < missBy(before.metric);
  }
  if (now.complaints && before.complaints) return now.complaints.length < before.complaints.length;
  return now.tests !== null && before.tests !== null && now.tests.failed > 0 && now.tests.failed < before.tests.failed;
}

export function describeFailures(failures: readonly Reading[]): string {
  const shown = failures.slice(0, 5).map(({ check, evidence }) => `${check.id}: ${evidence.summary}`);
  return shown.join('; ') + (failures.length > shown.length ? `; and ${failures.length - shown.length} more` : '');
}

/** A run of no tests, or of only skipped ones, shows nothing. */
export function ranNoTest({ result, tests }: CheckOutcome): boolean {
  return result === 'pass' && tests !== null && tests.total === (tests.skipped ?? 0);
}
