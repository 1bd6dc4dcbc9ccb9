import * as vscode from 'vscode';
import { oneLine } from '../../core/base/text';
import { notify } from '../messages';
import type { Drivers } from './drivers';
import { can, targetOf, type OpenRun } from './open-run';
import type { Projects } from './projects';
import type { Mark, ReloadMarks } from './reload-marks';
import type { RunStore } from './run-store';

/** A window that was away for longer was closed, not reloaded, and must not start spending unasked. */
const RELOAD_MS = 5 * 60_000;

/** Resumes what this window drove a moment ago, and offers to resume the newest run that was interrupted earlier. */
export async function pickUpAfterReload(
  marks: ReloadMarks,
  projects: Projects,
  store: RunStore,
  drivers: Drivers,
): Promise<void> {
  await store.ready();
  if (!vscode.workspace.isTrusted) return;
  const reloaded = (await Promise.all((await marks.all()).map(stillWanted))).flat();
  const interrupted = store.shown.find(
    (open) => open.run.standing === 'interrupted' && can(open, 'resume') && !reloaded.includes(open.run.id),
  );
  if (interrupted) offerResume(interrupted);
  await Promise.all(
    reloaded.map(async (runId) => {
      const open = await released(store, runId);
      if (open?.run.awaitsDriver) await drivers.resume(open);
    }),
  );

  async function stillWanted({ runId, root, at }: Mark): Promise<string[]> {
    // The repository may be gone, as the demo's is after a restart of the machine.
    await projects
      .adopt(root)
      .then((project) => store.follow(project, runId))
      .catch(() => undefined);
    const run = store.find(runId)?.run;
    if (run?.end === null && Date.now() - Math.max(at, run.updatedAt) < RELOAD_MS) return [runId];
    await marks.clear(runId);
    return [];
  }
}

/** The extension host from before the reload may still be shutting down. A driver that stays is someone else's. */
function released(store: RunStore, runId: string): Promise<OpenRun | undefined> {
  return new Promise((resolve) => {
    const settle = (open?: OpenRun): void => {
      clearTimeout(deadline);
      listener.dispose();
      resolve(open);
    };
    const look = (): void => {
      const open = store.find(runId);
      if (!open?.run.driven) settle(open);
    };
    const deadline = setTimeout(settle, RELOAD_MS);
    const listener = store.onDidChange(look);
    look();
  });
}

function offerResume(open: OpenRun): void {
  void notify('info', `A Belay run was interrupted: ${oneLine(open.run.goal, 120)}`, {
    Resume: ['belay.resume', targetOf(open)],
    'Cancel Run': ['belay.cancel', targetOf(open)],
  });
}
