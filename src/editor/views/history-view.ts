import * as vscode from 'vscode';
import { Batch } from '../batch';
import type { Projects } from '../runs/projects';
import type { RunStore } from '../runs/run-store';
import { HistoryShelf } from './history-shelf';
import type { Row } from './row';
import { RowTree } from './row-tree';

const REDRAW_MS = 100;

export class HistoryView implements vscode.Disposable {
  private readonly shelf: HistoryShelf;
  private readonly tree = new RowTree('belay.history', () => this.draw());
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly projects: Projects,
    store: RunStore,
    log: vscode.LogOutputChannel,
  ) {
    const onError = (error: unknown): void => log.error('Could not draw the history', error);
    const redraw = new Batch(() => this.tree.redraw(), REDRAW_MS, onError);
    this.shelf = new HistoryShelf((runId) => store.find(runId), redraw.request);
    this.listener = vscode.Disposable.from(
      redraw,
      store.onDidChange(redraw.request),
      // Old runs are watched only while they are on show.
      this.tree.view.onDidChangeVisibility(() => {
        this.shelf.forget();
        void this.tree.redraw();
      }),
    );
  }

  async refresh(): Promise<void> {
    this.shelf.forget();
    this.projects.refresh();
    await this.tree.redraw();
  }

  async showOlder(): Promise<void> {
    this.shelf.extend();
    await this.tree.redraw();
  }

  private async draw(): Promise<Row[]> {
    const { entries, older } = await this.shelf.page(await this.projects.repositories());
    if (entries.length === 0) return [];
    const { dayRows } = await import('./history-rows');
    const more: Row = {
      id: 'older',
      label: 'Show older runs',
      description: `${older}`,
      icon: ['ellipsis'],
      click: 'belay.showOlderRuns',
    };
    return [...dayRows(entries, Date.now()), ...(older > 0 ? [more] : [])];
  }

  dispose(): void {
    this.shelf.forget();
    this.listener.dispose();
    this.tree.dispose();
  }
}
