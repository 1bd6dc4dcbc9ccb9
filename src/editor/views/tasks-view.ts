import * as vscode from 'vscode';
import { plural } from '../../core/base/text';
import { latestActivity } from '../../runtime/store/activity';
import { pendingDecisions } from '../decisions/announcer';
import type { OpenRun } from '../runs/open-run';
import type { RunStore } from '../runs/run-store';
import { dotted } from '../safe-text';
import { Clock } from './clock';
import { RowTree } from './row-tree';
import { taskRows } from './task-rows';
import { costOf, tasksDone } from './wording';

const RESTRICTED = 'Nothing runs or can be answered until you trust this workspace.';

export function registerTasksView(store: RunStore): vscode.Disposable {
  const tree = new RowTree('belay.tasks', async () => {
    await store.ready();
    const lines = await lastLines(store.shown);
    return taskRows(store.shown, { now: Date.now(), lastLine: (runId, stepId) => lines.get(`${runId}/${stepId}`) });
  });
  const clock = new Clock(() => void tree.redraw());
  const update = (): void => {
    const [run] = store.shown.length === 1 ? store.shown.map((open) => open.run) : [];
    const done = run && tasksDone(run);
    const decisions = pendingDecisions(store).length;
    tree.view.description = dotted(done && `${done} done`, run && costOf(run));
    tree.view.message = vscode.workspace.isTrusted || store.shown.length === 0 ? undefined : RESTRICTED;
    tree.view.badge = { value: decisions, tooltip: decisions > 0 ? `${plural(decisions, 'decision')} pending` : '' };
    clock.keepTicking(tree.view.visible && store.shown.some(({ run }) => run.state === 'running'));
    void tree.redraw();
  };
  return vscode.Disposable.from(tree, clock, store.onDidChange(update), tree.view.onDidChangeVisibility(update));
}

/** What each agent did last. It is read from the transcript, so it also shows for a run that a terminal drives. */
async function lastLines(runs: readonly OpenRun[]): Promise<Map<string, string | undefined>> {
  const reads = runs.flatMap(({ run }) =>
    run.steps
      .filter(({ call }) => call)
      .map(async ({ id }) => [`${run.id}/${id}`, await latestActivity(run.dir, id)] as const),
  );
  return new Map(await Promise.all(reads));
}
