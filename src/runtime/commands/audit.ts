// Auditing a run from its journal alone, and running its checks once more.
import path from 'node:path';
import { isRunnable } from '../../core/contract/contract';
import type { Run } from '../../core/model/run';
import { isTolerated } from '../../core/proof/evidence';
import type { AuditItem } from '../../core/rules/audit';
import { checkViews } from '../../core/views/progress';
import { resultTree } from '../../core/views/status';
import { runCheck } from '../../workspace/checks/run-check';
import { withScratchCopy } from '../../workspace/copies/scratch-copy';
import { auditJournal } from '../store/audit-journal';
import { checkLogFile, runDir, type Project } from '../store/project';
import { load } from '../store/store';
import { startSupervisor } from '../supervisor/client';

export async function auditRun(
  project: Project,
  id: string,
  options: { recheck: boolean },
): Promise<{ ok: boolean; items: AuditItem[] }> {
  const dir = runDir(project, id);
  const items = await auditJournal(dir);
  if (options.recheck && items[0]?.ok) items.push(...(await recheck(project, dir, (await load(dir)).run)));
  return { ok: items.every(({ ok }) => ok), items };
}

/** In a scratch copy of the recorded tree, so that whatever the checkout holds now is neither read nor touched. */
async function recheck(project: Project, dir: string, run: Run): Promise<AuditItem[]> {
  const tree = resultTree(run);
  const recorded = checkViews(run).filter((view) => view.tree === tree);
  if (tree === null || recorded.length === 0)
    return [{ name: 'recheck', ok: true, detail: 'No check has a result on the recorded tree.' }];
  const supervisor = startSupervisor(project.host, { BELAY_RUN: run.setup.id });
  try {
    return await withScratchCopy(project.checkout, tree, async (copy) => {
      const items: AuditItem[] = [];
      for (const [i, { check, result, tolerated }] of recorded.entries()) {
        if (!isRunnable(check)) continue;
        const logFile = checkLogFile(dir, `recheck-${i + 1}`);
        const context = {
          folder: path.join(copy.path, run.setup.site.folder),
          env: copy.env,
          launch: supervisor.launch,
          logFile,
        };
        const outcome = await runCheck(check, { ...context, signal: new AbortController().signal });
        const evidence = { ...outcome, tree, stepId: '', unknowns: 0 };
        const ok =
          outcome.result === 'pass' || (tolerated ? isTolerated(run, { check, evidence }) : outcome.result === result);
        const detail = ok
          ? `${outcome.result} on the recorded tree.`
          : `Recorded as ${result}, and now: ${outcome.summary}. See ${logFile}.`;
        items.push({ name: `recheck ${check.id}`, ok, detail });
      }
      return items;
    });
  } finally {
    await supervisor.close();
  }
}
