// Results from a scratch copy, which stand for the baseline: of the checkout while a plan is made, or of the tree from
// before a change that is only reviewed.
import { definitionOf } from '../../contract/check-kinds';
import { isRunnable } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import { contractOf, hasFullProof } from '../../model/lookup';
import type { CheckOutcome } from '../../model/readings';
import type { Run } from '../../model/run';
import type { TreeId } from '../../model/steps';
import { basisOf, evidenceOn } from '../../proof/evidence';
import { type Move, start, WAIT } from '../common/moves';

const isSurveying = (run: Run): boolean => run.steps.some(({ work }) => work.kind === 'survey');

/** It holds nothing up. No command of the planner's is among these, since none runs before it is approved. */
export function surveyWhilePlanning(run: Run): Move {
  const { givenChecks, projectChecks, planOnly } = run.setup;
  if (run.contract || run.survey || planOnly || !hasFullProof(run) || isSurveying(run)) return undefined;
  const checks = (givenChecks.length > 0 ? givenChecks : projectChecks).filter(isRunnable);
  return checks.length > 0
    ? start(run, { kind: 'survey', tree: run.setup.site.origin?.tree ?? null, checks })
    : undefined;
}

/** A check that never got going may only have missed something in the copy, so it runs again where the work will be. */
export function reuseSurvey(run: Run, tree: TreeId): Move {
  if (isSurveying(run)) return WAIT;
  return takeResults(
    run,
    tree,
    ({ result, neverEnds, reachedNoTest }) => neverEnds ?? (result !== 'unknown' && !reachedNoTest),
  );
}

export function surveyBase(run: Run, base: TreeId): Move {
  const checks = contractOf(run).checks.filter(isRunnable);
  if (!run.survey && checks.length > 0) return start(run, { kind: 'survey', tree: base, checks });
  return takeResults(run, base, () => true);
}

function takeResults(run: Run, tree: TreeId, isSound: (outcome: CheckOutcome) => boolean): Move {
  const { survey } = run;
  if (survey?.tree !== tree) return undefined;
  const untried = contractOf(run)
    .checks.filter(isRunnable)
    .filter((check) => !evidenceOn(run, check, tree));
  const events = survey.outcomes.flatMap(({ check, outcome }): Event[] => {
    const checks = untried.filter((each) => definitionOf(each) === definitionOf(check)).map(({ id }) => id);
    const evidence = { ...outcome, tree, stepId: survey.stepId, unknowns: 0 };
    return checks.length > 0 && isSound(outcome)
      ? [{ type: 'check-finished', checks, basis: basisOf(run, tree), evidence }]
      : [];
  });
  return events.length > 0 ? events : undefined;
}
