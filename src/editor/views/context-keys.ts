import * as vscode from 'vscode';
import type { RunStore } from '../runs/run-store';

/** Keeps the keys of the manifest's `when` clauses true, so that a command shows only where it applies. */
export function registerContextKeys(store: RunStore): vscode.Disposable {
  let known = new Set<string>();
  return store.onDidChange(() => {
    const keys = new Set(
      store.shown.flatMap(({ run }) => ['belay.hasRuns', ...run.actions.map((action) => `belay.can.${action}`)]),
    );
    for (const key of new Set([...known, ...keys])) {
      if (known.has(key) !== keys.has(key)) void vscode.commands.executeCommand('setContext', key, keys.has(key));
    }
    known = keys;
  });
}
