// A tree that the run did not verify is checked before it is shipped.
import { UserError } from '../../core/base/errors';
import { isRunnable, type RunnableCheck } from '../../core/contract/contract';
import type { Run } from '../../core/model/run';
import type { TreeId } from '../../core/model/steps';
import { evidenceOn, isTolerated } from '../../core/proof/evidence';
import type { Project } from '../store/project';
import { withScratchChecks } from './scratch-checks';

export async function verifyTree(project: Project, run: Run, tree: TreeId, signal: AbortSignal): Promise<void> {
  const checks = checksDue(run, tree);
  if (checks.length === 0) return;
  await withScratchChecks(project, run, { tree, signal }, async (runInCopy) => {
    for (const [index, check] of checks.entries()) {
      const stepId = `ship-${index + 1}`;
      const { outcome, ok, logFile } = await runInCopy(check, stepId, (found) =>
        isTolerated(run, { check, evidence: { ...found, tree, stepId, unknowns: 0 } }),
      );
      if (ok) continue;
      throw new UserError(
        `Nothing was shipped. The files to ship are not those that the run verified, and the check ${check.id} does ` +
          `not pass on them: ${outcome.summary}. Commit any work of yours that the run relies on, or take out later ` +
          `edits that break it, then ship again. The check's log is ${logFile}`,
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
