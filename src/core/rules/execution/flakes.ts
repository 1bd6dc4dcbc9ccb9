// A failure may be chance, so each gets one more try on its tree before anything rests on it.
import { listOf } from '../../base/text';
import { kindOfCheck } from '../../contract/check-kinds';
import type { Event } from '../../events/evolve';
import type { Evidence } from '../../model/evidence';
import { hasFullProof } from '../../model/lookup';
import type { Run } from '../../model/run';
import { basisIn, type CheckSet, type Reading } from '../../proof/evidence';
import { namesTitle } from '../../proof/reports';
import { inform, type Move } from '../common/moves';

/** Satisfied once every failure that may be tried again has been. A test that the run added has to be steady. */
export function tryAgain(run: Run, set: CheckSet, failures: readonly Reading[]): Move {
  const added = run.tasks.flatMap(({ inspection }) => inspection?.tests?.added ?? []);
  const isAdded = (name: string): boolean => added.some((title) => namesTitle(name, title));
  const doubtful = failures.filter(
    ({ check, evidence: { result, secondTry, tests } }) =>
      result === 'fail' && !secondTry && kindOfCheck(check).mayTryAgain(check) && !tests?.failing.some(isAdded),
  );
  if (!hasFullProof(run) || doubtful.length === 0) return undefined;
  return [{ type: 'failure-doubted', checks: doubtful.map(({ check }) => check.id), basis: basisIn(run, set) }];
}

export function flakeIn(checks: string[], first: Evidence, second: Evidence): Event[] {
  const failing = second.result === 'pass' ? [] : second.tests?.failing;
  const tests = failing ? (first.tests?.failing ?? []).filter((name) => !failing.includes(name)) : [];
  if (second.result !== 'pass' && tests.length === 0) return [];
  const what = tests.length > 0 ? listOf(tests, 10) : first.summary;
  return [
    { type: 'flake-seen', checks, tests },
    inform('flaky', `${listOf(checks)} is flaky. This failed, and then passed on the same code: ${what}`),
  ];
}
