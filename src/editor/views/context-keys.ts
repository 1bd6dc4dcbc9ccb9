import * as vscode from 'vscode';
import { ACTIONS } from '../../core/views/summary';
import { can } from '../runs/open-run';
import type { RunStore } from '../runs/run-store';

/** Keeps the keys of the manifest's `when` clauses true, so that a command shows only where it applies. */
export function registerContextKeys(store: RunStore): vscode.Disposable {
  const known = new Map<string, boolean>();
  const set = (key: string, value: boolean): void => {
    if ((known.get(key) ?? false) !== value) void vscode.commands.executeCommand('setContext', key, value);
    known.set(key, value);
  };
  return store.onDidChange(() => {
    const { shown } = store;
    set('belay.hasRuns', shown.length > 0);
    for (const action of ACTIONS)
      set(
        `belay.can.${action}`,
        shown.some((open) => can(open, action)),
      );
  });
}
