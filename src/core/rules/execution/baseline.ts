// What happens before the first turn.
import { commandLine, listOf } from '../../base/text';
import { isRunnable, isAmong } from '../../contract/contract';
import { contractOf, treeOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import type { Reading } from '../../proof/evidence';
import { ask, halt, start, type Move } from '../common/moves';
import { verify } from './checks';
import { fresh } from './places';

const START = 'start';

export function takeBaseline(run: Run): Move {
  if (!run.probe) return start(run, { kind: 'probe', checks: null });
  const [broken] = run.probe.cannotStart;
  if (broken) return [halt(broken.why)];
  if (run.baseline) return undefined;

  const [first] = run.checkpoints;
  if (!first)
    return (
      fresh(run, 'checkout') ??
      start(run, { kind: 'checkpoint', name: START, task: null, tree: treeOf(run, 'checkout') })
    );
  if (!run.places[run.home]) return [{ type: 'place-opened', place: run.home, tree: first.tree }];
  return verify(run, { place: run.home, checks: contractOf(run).checks }) ?? [{ type: 'baseline-taken' }];
}

/** The project's own checks that were failing at the start. A check that the person gave simply has to pass. */
export function alreadyFailing(run: Run): Reading[] {
  const { projectChecks, givenChecks } = run.setup;
  return contractOf(run).checks.flatMap((check) => {
    const evidence = run.baseline?.[check.id];
    const isProjects = isRunnable(check) && isAmong(check, projectChecks) && !isAmong(check, givenChecks);
    return isProjects && evidence?.result === 'fail' ? [{ check, evidence }] : [];
  });
}

/** Under `any` the proof is a check that turns green, so nothing is spent on a contract in which none could. */
export function requireFailingCheck(run: Run): Move {
  const { success_mode: mode, checks } = contractOf(run);
  const commands = checks.filter(isRunnable);
  const allPassed = commands.length > 0 && commands.every(({ id }) => run.baseline?.[id]?.result === 'pass');
  if (mode !== 'any' || !allPassed || run.amendments > 0) return undefined;
  const remedy = 'Start again with a check that fails until the work is done, or with "all".';
  return [halt(`success_mode "any" needs a check to go from failing to passing, and all pass already. ${remedy}`)];
}

export function settleBaseline(run: Run): Move {
  if (run.tolerated) return undefined;
  const failing = alreadyFailing(run);
  if (failing.length === 0) return [{ type: 'baseline-settled', tolerated: [] }];
  const lines = failing.map(({ check, evidence }) => {
    const names = evidence.tests?.failing.length ? ` (${listOf(evidence.tests.failing, 10)})` : '';
    return `${isRunnable(check) ? commandLine(check.command) : check.id}: ${evidence.summary}${names}`;
  });
  const ids = listOf(failing.map(({ check }) => check.id));
  const question = `${failing.length === 1 ? `The check ${ids} fails` : `The checks ${ids} fail`} before any work. Fix those failures too, or tolerate them?`;
  return [ask('baseline', question, { detail: lines.join('\n') })];
}
