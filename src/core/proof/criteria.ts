// What stands behind each criterion.
import { listOf, oneLine } from '../base/text';
import type { Criterion } from '../contract/contract';
import { isOpen } from '../model/finding';
import { hasFullProof } from '../model/lookup';
import type { TestTrace } from '../model/readings';
import type { Run } from '../model/run';
import { isAttested } from './attestation';
import { contrastOf, isUndecided, showsChange } from './contrast';
import { closingChecks, shortfalls } from './evidence';
import { isReviewed, lastRound } from './review';
import { met, none, type RowRule, unmet, type Verdict, waived } from './row';

export interface CriterionProof extends Verdict {
  criterion: Criterion;
  /** The tests that were confirmed to prove it. */
  tests: TestTrace[];
}

/** The tests that bear a worker's claim out, or what is wrong with it. Neither, where that cannot be told. */
export function judgeClaim(run: Run, criterion: string): { tests: TestTrace[]; faults: string[] } {
  const contrast = contrastOf(run);
  const names = run.proves.find((claim) => claim.criterion === criterion)?.tests ?? [];
  if (!contrast || contrast.unknown !== null || names.length === 0) return { tests: [], faults: [] };
  const tracesOf = (name: string): TestTrace[] => contrast.tests.filter(({ claimedAs }) => claimedAs.includes(name));
  const faults = names.flatMap((name) => {
    const results = tracesOf(name).map(({ after }) => after);
    if (results.length === 0) return [`there is no test "${oneLine(name)}"`];
    if (results.includes('failed')) return [`"${oneLine(name)}" does not pass`];
    return results.every((result) => result === 'not-run') ? [`no check runs "${oneLine(name)}"`] : [];
  });
  if (faults.length > 0) return { tests: [], faults };
  const traces = [...new Set(names.flatMap(tracesOf))].filter(({ after }) => after !== 'not-run');
  if (traces.some((test) => showsChange(run, test)))
    return { tests: traces.every(({ after }) => after === 'passed') ? traces : [], faults };
  return { tests: [], faults: traces.some(isUndecided) ? [] : ['none of its tests fails on the old source'] };
}

export function criteriaOf(run: Run): CriterionProof[] {
  const failing = run.baseline ? shortfalls(run, closingChecks(run)).map(({ check }) => check.id) : [];
  return (run.contract?.criteria ?? []).map((criterion) => {
    const { tests, faults } = judgeClaim(run, criterion.id);
    return { criterion, tests, ...verdictOn(run, criterion, { failing, tests, faults }) };
  });
}

function verdictOn(
  run: Run,
  criterion: Criterion,
  { failing, tests, faults }: { failing: string[]; tests: TestTrace[]; faults: string[] },
): Verdict {
  const failed = criterion.check_ids.filter((id) => failing.includes(id));
  if (failed.length > 0) return unmet(`${listOf(failed)} does not pass.`);
  if (criterion.human) return isAttested(run) ? met('You signed for it.') : unmet('It needs your signature.');
  const ruled = criterion.review && run.baseline ? rulingOn(run, criterion) : undefined;
  if (ruled) return ruled;
  if (tests.length > 0) return met(`Proved by ${listOf(tests.map(({ name }) => name))}.`);
  if (faults.length > 0) return none(`The worker's claim does not hold: ${faults.join('; ')}.`);
  if (criterion.review) return none('The reviewer has not ruled on it.');
  const { check_ids: checks } = criterion;
  return none(
    checks.length > 0 ? `Only the exit code of ${listOf(checks)} stands behind it.` : 'Nothing stands behind it.',
  );
}

function rulingOn(run: Run, { id }: Criterion): Verdict | undefined {
  const ruling = isReviewed(run) ? lastRound(run)?.result?.criteria?.find((each) => each.id === id) : undefined;
  if (!ruling) return undefined;
  if (ruling.met) return met(`The reviewer ruled it met${ruling.quote ? `: ${oneLine(ruling.quote)}` : '.'}`);
  return run.findings.some((finding) => finding.criterion === id && isOpen(finding))
    ? unmet('The reviewer ruled it not met.')
    : waived('You overruled the reviewer, who found it not met.');
}

export const criteriaRow: RowRule = (run) => {
  const criteria = hasFullProof(run) ? criteriaOf(run) : [];
  if (criteria.length === 0) return none('No criteria are tied to evidence.');
  const those = (wanted: Verdict['state']): string =>
    listOf(criteria.filter(({ state }) => state === wanted).map(({ criterion }) => criterion.id));
  if (those('unmet')) return unmet(`Not met: ${those('unmet')}.`);
  if (those('none')) return none(`No test, ruling or signature stands behind ${those('none')}.`);
  if (those('waived')) return waived(`You overruled the reviewer on ${those('waived')}.`);
  return met(`A test, a ruling or a signature stands behind ${those('met')}.`);
};
