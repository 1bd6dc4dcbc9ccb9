// Runs a finished run's checks in a scratch copy of a tree, as the run itself would have.
import path from 'node:path';
import { kindOfCheck } from '../../core/contract/check-kinds';
import type { RunnableCheck } from '../../core/contract/contract';
import type { CheckOutcome } from '../../core/model/readings';
import type { Run } from '../../core/model/run';
import type { TreeId } from '../../core/model/steps';
import { openCappedLog } from '../../system/capped-log';
import { prepareFolder } from '../../workspace/checks/prepare';
import { runCheckInto } from '../../workspace/checks/run-check';
import { withScratchCopy } from '../../workspace/copies/scratch-copy';
import { checkLogFile, type Project, runDir } from '../store/project';
import { startSupervisor } from '../supervisor/client';
import { existingPlace } from './result';

/** `stepId` names the log. An outcome that `isExpected` is not worth a second try. */
type Check = (
  check: RunnableCheck,
  stepId: string,
  isExpected: (outcome: CheckOutcome) => boolean,
) => Promise<{ outcome: CheckOutcome; ok: boolean; logFile: string }>;

export async function withScratchChecks<T>(
  project: Project,
  run: Run,
  { tree, signal }: { tree: TreeId; signal: AbortSignal },
  use: (check: Check) => Promise<T>,
): Promise<T> {
  const { id, site, settings } = run.setup;
  // The run's own folder has the dependencies with which its checks passed.
  const source = (await existingPlace(project, run, run.home)) ?? project.checkout;
  const supervisor = startSupervisor(project.host, { BELAY_RUN: id });
  try {
    return await withScratchCopy(source, tree, (copy) => {
      const context = { folder: path.join(copy.path, site.folder), env: copy.env, launch: supervisor.launch, signal };
      let isPrepared = false;
      return use(async (check, stepId, isExpected) => {
        const logFile = checkLogFile(runDir(project, id), stepId);
        const log = openCappedLog(logFile);
        const holds = (outcome: CheckOutcome): boolean => outcome.result === 'pass' || isExpected(outcome);
        const attempt = async (): Promise<CheckOutcome> => {
          const failure = isPrepared ? null : await prepareFolder(log, settings.prepare, context);
          isPrepared = failure === null;
          return failure ?? runCheckInto(log, check, context);
        };
        try {
          const first = await attempt();
          const isDoubtful = first.result === 'fail' && !holds(first) && kindOfCheck(check).mayTryAgain(check);
          const outcome = isDoubtful ? await attempt() : first;
          return { outcome, ok: holds(outcome), logFile };
        } finally {
          log.close();
        }
      });
    });
  } finally {
    await supervisor.close();
  }
}
