import * as vscode from 'vscode';
import type { RunStore } from '../runs/run-store';
import { dotted, label } from '../safe-text';
import { Clock } from './clock';
import { statusWords } from './status-words';

export function registerStatusBar(store: RunStore): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('belay.status', vscode.StatusBarAlignment.Left);
  item.name = 'Belay';
  const openedAt = Date.now();
  const update = (): void => {
    const { current, shown } = store;
    // A run that had ended before this window opened is history.
    const isNews = shown.some(({ run }) => (run.end?.at ?? Infinity) > openedAt);
    const words = current && isNews ? statusWords(current, shown, Date.now()) : null;
    clock.keepTicking(words?.countsDown ?? false);
    if (!current || !words) {
      item.hide();
      return;
    }
    item.text = words.text;
    item.command = words.command;
    item.tooltip = dotted(label(current.run.goal), label(current.run.headline));
    item.backgroundColor = words.needsYou ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.show();
  };
  const clock = new Clock(update);
  return vscode.Disposable.from(item, clock, store.onDidChange(update));
}
