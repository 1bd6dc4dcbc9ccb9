// What happens before the first turn.
import { commandLine, listOf } from '../../base/text';
import { type Check, isRunnable, isAmong } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import { examinedBase, hasFullProof, isExtra, contractOf, treeOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import type { TreeId } from '../../model/steps';
import { type CheckSet, closingChecks, evidenceOn, readings, type Reading } from '../../proof/evidence';
import { inform, ask, halt, start, type Move } from '../common/moves';
import { verify } from './checks';
import { fresh } from './places';
import { reuseSurvey, surveyBase } from './survey';

const START = 'start';

export function takeBaseline(run: Run): Move {
  if (!run.probe) return start(run, { kind: 'probe', checks: null });
  const [broken] = run.probe.cannotStart;
  if (broken) return [halt(broken.why)];
  if (run.baseline) return undefined;

  const [first] = run.checkpoints;
  if (!first) return markStart(run);
  if (!run.places[run.home]) return [{ type: 'place-opened', place: run.home, tree: first.tree }];

  const set = closingChecks(run);
  const base = examinedBase(run);
  if (base !== null) return surveyBase(run, base) ?? leaveOut(run, base) ?? [baselineTaken(run, base)];
  // The person is asked before the planner's checks run, while they are still there.
  const own = { ...set, checks: run.planning ? set.checks.filter((check) => isProjects(run, check)) : [] };
  return (
    reuseSurvey(run, first.tree) ??
    (own.checks.length > 0 ? (verify(run, own) ?? refuseEndless(run, own) ?? settleBaseline(run)) : undefined) ??
    verify(run, set) ??
    refuseEndless(run, set) ??
    leaveOut(run, treeOf(run, run.home)) ?? [baselineTaken(run, treeOf(run, run.home)), ...heldNotices(run)]
  );
}

/** A run starts from where the last link of its chain ended, or from a commit, or else from the checkout. */
function markStart(run: Run): Event[] {
  const { carried, site } = run.setup;
  const mark = (tree: TreeId): Event[] => start(run, { kind: 'checkpoint', name: START, task: null, tree });
  if (site.origin && !carried?.tree) return mark(site.origin.tree);
  const place = carried?.home ?? 'checkout';
  return fresh(run, place) ?? mark(treeOf(run, place));
}

function resultsOn(run: Run, tree: TreeId): Reading[] {
  return contractOf(run).checks.flatMap((check) => {
    const evidence = evidenceOn(run, check, tree);
    return evidence ? [{ check, evidence }] : [];
  });
}

/** A check that the person gave simply has to pass. */
function isProjects({ setup }: Run, check: Check): boolean {
  return isRunnable(check) && isAmong(check, setup.projectChecks) && !isAmong(check, setup.givenChecks);
}

/** An extra, or one of the project's that the plan leaves to the close: old failures there are not the run's business. */
function isHeld(run: Run, { check, evidence }: Reading): boolean {
  if (!hasFullProof(run) || evidence.result !== 'fail' || !isProjects(run, check)) return false;
  const isLeftToClose =
    run.planning !== null && !contractOf(run).tasks.some(({ check_ids }) => check_ids.includes(check.id));
  return isExtra(run, check) || (isLeftToClose && !evidence.reachedNoTest);
}

function baselineTaken(run: Run, tree: TreeId): Event {
  const held = resultsOn(run, tree).filter((reading) => isHeld(run, reading));
  return { type: 'baseline-taken', held: held.map(({ check }) => check.id) };
}

function heldNotices(run: Run): Event[] {
  const held = resultsOn(run, treeOf(run, run.home)).filter((reading) => isHeld(run, reading));
  const text = (reading: Reading): string =>
    `A check fails before any work, and is held to no new failure. ${describe(reading)}`;
  return held.map((reading) => inform('check-held', text(reading)));
}

function describe({ check, evidence }: Reading): string {
  const names = evidence.tests?.failing.length ? ` (${listOf(evidence.tests.failing, 10)})` : '';
  return `${isRunnable(check) ? commandLine(check.command) : check.id}: ${evidence.summary}${names}`;
}

function refuseEndless(run: Run, set: CheckSet): Move {
  const endless = readings(run, set).find(({ check, evidence }) => evidence.neverEnds && !isExtra(run, check));
  return endless && [halt(`A check cannot finish by itself. ${describe(endless)}`)];
}

/** An extra that gives no result is never worth stopping for. */
function leaveOut(run: Run, tree: TreeId): Move {
  const silent = resultsOn(run, tree).filter(
    ({ check, evidence }) => evidence.result === 'unknown' && isExtra(run, check),
  );
  if (silent.length === 0) return undefined;
  return [
    { type: 'checks-left-out', checks: silent.map(({ check }) => check.id) },
    ...silent.map((reading) =>
      inform('check-left-out', `A check gave no result, and is left out. ${describe(reading)}`),
    ),
  ];
}

/** The project's own checks that were failing at the start, and that the person has to decide on. */
export function alreadyFailing(run: Run): Reading[] {
  return contractOf(run).checks.flatMap((check) => {
    const evidence = run.baseline ? run.baseline[check.id] : evidenceOn(run, check, treeOf(run, run.home));
    return evidence?.result === 'fail' && isProjects(run, check) && !isHeld(run, { check, evidence })
      ? [{ check, evidence }]
      : [];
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
  // What a change under review has mended has to stay so, and there is nothing to ask.
  const isMended = ({ check }: Reading): boolean => evidenceOn(run, check, treeOf(run, run.home))?.result === 'pass';
  const failing = alreadyFailing(run).filter((reading) => examinedBase(run) === null || !isMended(reading));
  if (failing.length === 0) return [{ type: 'baseline-settled', tolerated: [] }];
  const ids = listOf(failing.map(({ check }) => check.id));
  const fails = failing.length === 1 ? `The check ${ids} fails` : `The checks ${ids} fail`;
  const detail = failing.map(describe).join('\n');
  if (!failing.some(({ evidence }) => evidence.reachedNoTest))
    return [ask('baseline', `${fails} before any work. Fix those failures too, or tolerate them?`, { detail })];
  // Tolerating it would leave nothing to check the work.
  const question = `${fails} before reaching any test. Have the run fix that, or mend it yourself and check again?`;
  return [ask('baseline', question, { detail, options: ['fix', 'recheck'] })];
}
