// Auditing a run from its journal alone, and running its checks once more.
import { isRunnable } from '../../core/contract/contract';
import type { Run } from '../../core/model/run';
import { isTolerated } from '../../core/proof/evidence';
import type { AuditItem } from '../../core/rules/audit';
import { checkViews } from '../../core/views/progress';
import { resultTree } from '../../core/views/status';
import { withScratchChecks } from '../shipping/scratch-checks';
import { auditJournal } from '../store/audit-journal';
import { runDir, type Project } from '../store/project';
import { load } from '../store/store';

export async function auditRun(
  project: Project,
  id: string,
  options: { recheck: boolean },
): Promise<{ ok: boolean; items: AuditItem[] }> {
  const dir = runDir(project, id);
  const items = await auditJournal(dir);
  if (options.recheck && items[0]?.ok) items.push(...(await recheck(project, (await load(dir)).run)));
  return { ok: items.every(({ ok }) => ok), items };
}

/** In a scratch copy of the recorded tree, so that whatever the checkout holds now is neither read nor touched. */
async function recheck(project: Project, run: Run): Promise<AuditItem[]> {
  const tree = resultTree(run);
  const recorded = checkViews(run).filter((view) => view.tree === tree);
  if (tree === null || recorded.length === 0)
    return [{ name: 'recheck', ok: true, detail: 'No check has a result on the recorded tree.' }];
  return withScratchChecks(project, run, { tree, signal: new AbortController().signal }, async (runInCopy) => {
    const items: AuditItem[] = [];
    for (const [i, { check, result, tolerated }] of recorded.entries()) {
      if (!isRunnable(check)) continue;
      const stepId = `recheck-${i + 1}`;
      const { outcome, ok, logFile } = await runInCopy(check, stepId, (found) =>
        tolerated
          ? isTolerated(run, { check, evidence: { ...found, tree, stepId, unknowns: 0 } })
          : found.result === result,
      );
      const detail = ok
        ? `${outcome.result} on the recorded tree.`
        : `Recorded as ${result}, and now: ${outcome.summary}. See ${logFile}.`;
      items.push({ name: `recheck ${check.id}`, ok, detail });
    }
    return items;
  });
}
