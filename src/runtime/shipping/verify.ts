// A tree that the run did not verify is checked before it is shipped.
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import { isRunnable, type RunnableCheck } from '../../core/contract/contract';
import type { Run } from '../../core/model/run';
import type { TreeId } from '../../core/model/steps';
import { evidenceOn, isTolerated } from '../../core/proof/evidence';
import { runCheck } from '../../workspace/checks/run-check';
import { withScratchCopy } from '../../workspace/copies/scratch-copy';
import { checkLogFile, type Project, runDir } from '../store/project';
import { startSupervisor } from '../supervisor/client';
import { existingPlace } from './result';

export async function verifyTree(project: Project, run: Run, tree: TreeId, signal: AbortSignal): Promise<void> {
  const checks = checksDue(run, tree);
  if (checks.length === 0) return;
  // The run's own folder has the dependencies with which its checks passed.
  const source = (await existingPlace(project, run, run.home)) ?? project.checkout;
  const supervisor = startSupervisor(project.host, { BELAY_RUN: run.setup.id });
  try {
    await withScratchCopy(source, tree, async (copy) => {
      const context = { folder: path.join(copy.path, run.setup.site.folder), env: copy.env, launch: supervisor.launch };
      for (const [index, check] of checks.entries()) {
        const stepId = `ship-${index + 1}`;
        const logFile = checkLogFile(runDir(project, run.setup.id), stepId);
        const outcome = await runCheck(check, { ...context, logFile, signal });
        const evidence = { ...outcome, tree, stepId, unknowns: 0 };
        if (outcome.result === 'pass' || isTolerated(run, { check, evidence })) continue;
        throw new UserError(
          `Nothing was shipped. The files to ship are not those that the run verified, and the check ${check.id} does ` +
            `not pass on them: ${outcome.summary}. Commit any work of yours that the run relies on, or take out later ` +
            `edits that break it, then ship again. The check's log is ${logFile}`,
        );
      }
    });
  } finally {
    await supervisor.close();
  }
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
