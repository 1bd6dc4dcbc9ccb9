import type * as vscode from 'vscode';
import { type Buttons, execute, notify } from '../messages';
import type { QueueView } from '../queue/queue-view';
import { can, type OpenRun, targetOf } from '../runs/open-run';
import type { RunStore } from '../runs/run-store';
import { dotted } from '../safe-text';
import { about, assuranceWords } from './wording';

/** Says so when a run stops by itself. What the person did, or what happened before the window opened, is no news. */
export function announceOutcomes(store: RunStore, queue: QueueView): vscode.Disposable {
  const openedAt = Date.now();
  const going = new Map<string, boolean>();
  return store.onDidChange(() => {
    for (const open of new Set([...store.shown, ...store.followed.filter(({ run }) => going.get(run.id))])) {
      const { id, end, paused, startedAt } = open.run;
      const wasGoing = going.get(id) ?? startedAt > openedAt;
      going.set(id, end === null && paused === null);
      // The queue ships its successes, and sums them up when it stops.
      if (end?.outcome === 'succeeded' && queue.drives(id)) continue;
      // A plan is announced by its panel.
      if (wasGoing && end?.outcome === 'planned') void execute('belay.openRun', targetOf(open));
      else if (wasGoing && end && end.outcome !== 'cancelled') announceEnd(open);
      else if (wasGoing && paused?.by === 'obstacle') {
        void notify('warning', about(open.run, paused.reason), { Resume: ['belay.resume', targetOf(open)] });
      }
    }
  });
}

function announceEnd(open: OpenRun): void {
  const target = targetOf(open);
  const words = assuranceWords(open.run);
  const text = `${open.run.title}${words.length > 0 ? ` (${dotted(...words)})` : ''}. ${open.run.headline}`;
  const buttons: Buttons = {
    ...(can(open, 'apply') && { Apply: ['belay.ship', target, 'apply'] }),
    ...(can(open, 'resume') && { Resume: ['belay.resume', target] }),
    ...(can(open, 'diff') && { 'View Changes': ['belay.viewChanges', target] }),
    Report: ['belay.openReport', target],
  };
  void notify(open.run.end?.outcome === 'succeeded' ? 'info' : 'warning', about(open.run, text), buttons);
}
