// A tree that the run did not verify is checked before it is shipped.
import { required } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import { isRunnable, type RunnableCheck } from '../../core/contract/contract';
import type { Run } from '../../core/model/run';
import type { TreeId } from '../../core/model/steps';
import { evidenceOn, isTolerated } from '../../core/proof/evidence';
import { resultTree } from '../../core/views/status';
import type { Project } from '../store/project';
import { ShipRefusal } from './cargo';
import { pathsBetween } from './result';
import { withScratchChecks } from './scratch-checks';

export async function verifyTree(
  project: Project,
  run: Run,
  { tree, signal, mayShipAll }: { tree: TreeId; signal: AbortSignal; mayShipAll: boolean },
): Promise<void> {
  const checks = checksDue(run, tree);
  if (checks.length === 0) return;
  await withScratchChecks(project, run, { tree, signal }, async (runInCopy) => {
    for (const [index, check] of checks.entries()) {
      const stepId = `ship-${index + 1}`;
      const { outcome, ok, logFile } = await runInCopy(check, stepId, (found) =>
        isTolerated(run, { check, evidence: { ...found, tree, stepId, unknowns: 0 } }),
      );
      if (ok) continue;
      const differing = await pathsBetween(project.checkout, tree, required(resultTree(run), 'a verified tree'));
      throw new ShipRefusal(
        `Nothing was shipped. The files to ship differ from those that the run verified, in ${listOf(differing, 20)}, ` +
          `and the check ${check.id} does not pass on them: ${outcome.summary}. Its log is ${logFile}. Commit any work ` +
          'of yours that the run relies on, or take out later edits that break it, then ship again.',
        mayShipAll ? 'ship-all' : null,
        differing,
      );
    }
  });
}

/** The checks on which the run's success rests, except those that have already held on this tree. */
function checksDue(run: Run, tree: TreeId): RunnableCheck[] {
  return (run.contract?.checks ?? []).filter(isRunnable).filter((check) => {
    const [atClose, onTree] = [run.latest[check.id], evidenceOn(run, check, tree)].map(
      (evidence) => evidence && (evidence.result === 'pass' || isTolerated(run, { check, evidence })),
    );
    return atClose && !onTree;
  });
}
