import * as vscode from 'vscode';
import { messageOf } from '../../core/base/errors';
import { hasQueue, watchStored } from '../../runtime/queue/folder';
import type { Queue } from '../../runtime/queue/view';
import type { Project } from '../../runtime/store/project';
import { Batch } from '../batch';
import { notify } from '../messages';
import type { Projects } from '../runs/projects';
import type { RunStore } from '../runs/run-store';
import { RowTree } from '../views/row-tree';

export interface OpenQueue {
  queue: Queue;
  project: Project;
}

const REFRESH_MS = 500;

/** The Queue view, which is there only while a queue has items. */
export class QueueView implements vscode.Disposable {
  queues: OpenQueue[] = [];
  private readonly tree = new RowTree('belay.queue', async () => (await import('./queue-rows')).queueRows(this.queues));
  /** By the repository's git folder. */
  private readonly watchers = new Map<string, { hasQueue: boolean; watcher: { dispose(): void } }>();
  private readonly reading: Batch;
  private readonly listener: vscode.Disposable;
  private wasBusy = false;

  constructor(
    private readonly projects: Projects,
    private readonly store: RunStore,
    log: vscode.LogOutputChannel,
  ) {
    this.reading = new Batch(
      () => this.read(),
      REFRESH_MS,
      (error) => log.error('Could not read the queue', error),
    );
    this.listener = projects.onDidChange(this.reading.request);
    this.reading.request();
  }

  refresh(): Promise<void> {
    this.reading.request();
    return this.reading.flush();
  }

  drives(runId: string): boolean {
    return this.queues.some(({ queue }) => queue.driver !== null && queue.items.some(({ run }) => run?.id === runId));
  }

  private async read(): Promise<void> {
    const queues: OpenQueue[] = [];
    const problems: string[] = [];
    for (const project of await this.projects.repositories()) {
      if (!(await this.watch(project))) continue;
      const { readQueue } = await import('../../runtime/queue/view');
      const queue = await readQueue(project).catch((error: unknown) => void problems.push(messageOf(error)));
      if (queue && queue.items.length > 0) queues.push({ queue, project });
      // A parked item asks its question however many runs have come since.
      for (const { run } of queue?.items ?? []) if (run?.end === null) await this.store.follow(project, run.id);
    }
    this.queues = queues;
    const keys = {
      'belay.hasQueue': queues.length + problems.length > 0,
      'belay.queueIsDriven': queues.some(({ queue }) => queue.driver !== null),
    };
    for (const key of Object.entries(keys)) void vscode.commands.executeCommand('setContext', ...key);
    this.tree.view.message = problems.join(' ');
    await Promise.all([this.tree.redraw(), queues.length > 0 && this.sumUp()]);
  }

  /** Until there is a queue, only its folder is watched, which loads nothing. */
  private async watch(project: Project): Promise<boolean> {
    const [known, exists] = [this.watchers.get(project.commonDir), await hasQueue(project)];
    if (known?.hasQueue === exists) return exists;
    const watch = exists ? (await import('../../runtime/queue/view')).watchQueue : watchStored;
    known?.watcher.dispose();
    this.watchers.set(project.commonDir, { hasQueue: exists, watcher: watch(project, this.reading.request) });
    return exists;
  }

  private async sumUp(): Promise<void> {
    const { isBusy, tallyOf } = await import('./queue-rows');
    const [busy, tally] = [this.queues.some(({ queue }) => isBusy(queue)), tallyOf(this.queues)];
    this.tree.view.description = tally;
    const waits = this.queues.some(
      ({ queue }) => queue.driver !== null && queue.items.some(({ state }) => state === 'waiting'),
    );
    if (this.wasBusy && !busy)
      void notify('info', `The queue ${waits ? 'goes on when you answer' : 'has stopped'}: ${tally}.`, {
        Summary: ['belay.showQueueSummary'],
      });
    this.wasBusy = busy;
  }

  dispose(): void {
    for (const { watcher } of this.watchers.values()) watcher.dispose();
    for (const part of [this.listener, this.reading, this.tree]) part.dispose();
  }
}
