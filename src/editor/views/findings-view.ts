import * as vscode from 'vscode';
import type { FindingTracker } from '../findings/tracker';
import type { RunStore } from '../runs/run-store';
import type { Whereabouts } from './finding-rows';
import type { Row } from './row';
import { RowTree } from './row-tree';

export function registerFindingsView(store: RunStore, tracker: FindingTracker): vscode.Disposable {
  const whereabouts: Whereabouts = (runId, findingId) => {
    const spot = tracker.spotOf(runId, findingId);
    return spot && { file: spot.uri.path, line: spot.range.start.line + 1, gone: spot.gone };
  };
  const draw = async (): Promise<Row[]> =>
    store.shown.length === 0 ? [] : (await import('./finding-rows')).findingRows(store.shown, whereabouts);
  const tree = new RowTree('belay.findings', draw, { canSelectMany: true });
  const update = (): void => {
    const findings = store.shown.flatMap(({ run }) => run.findings);
    const open = findings.filter(({ isOpen }) => isOpen).length;
    tree.view.description = findings.length > 0 ? `${open} open, ${findings.length - open} closed` : undefined;
    void tree.redraw();
  };
  return vscode.Disposable.from(tree, store.onDidChange(update), tracker.onDidChange(update));
}
