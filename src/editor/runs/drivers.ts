import * as vscode from 'vscode';
import type { Limits } from '../../core/contract/contract';
import type { Request } from '../../core/model/inputs';
import type { Setup } from '../../core/model/setup';
import type { DriveOptions, Driver } from '../../runtime/driver/driver';
import type { Project } from '../../runtime/store/project';
import { notify, requireTrust, showError } from '../messages';
import { label } from '../safe-text';
import type { OpenRun } from './open-run';
import type { ReloadMarks } from './reload-marks';
import type { RunStore } from './run-store';

/** The runs that this window drives. The engine is loaded only when one is. */
export class Drivers {
  private readonly driving = new Map<string, { driver: Driver; project: Project }>();

  constructor(
    private readonly store: RunStore,
    private readonly marks: ReloadMarks,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async start(project: Project, setup: Setup): Promise<void> {
    requireTrust();
    const { startRun } = await import('../../runtime/driver/driver');
    await this.hold(project, await startRun(project, setup, this.options()));
    for (const view of ['belay.tasks.focus', 'belay.plan.focus'])
      await vscode.commands.executeCommand(view, { preserveFocus: true });
  }

  async resume({ project, run }: OpenRun, request: { note?: string; limits?: Partial<Limits> } = {}): Promise<void> {
    requireTrust();
    const { resumeRun } = await import('../../runtime/driver/driver');
    await this.hold(project, await resumeRun(project, run.id, request, this.options()));
  }

  /** Passes a request to whoever drives the run. If that lets a waiting run go on and nobody does, this window will. */
  async send(open: OpenRun, request: Request): Promise<void> {
    requireTrust();
    const { send } = await import('../../runtime/driver/requests');
    const after = await send(open.project, open.run.id, request);
    if (unblocks(request) && after.awaitsDriver) await this.takeOver(open);
  }

  /** Drives a run that has been given something to do, unless somebody does. The queue drives its own, under its budget. */
  async takeOver(open: OpenRun): Promise<void> {
    const { readSummary } = await import('../../runtime/store/summaries');
    if (!(await readSummary(open.project, open.run.id)).awaitsDriver) return;
    const { items, driver } = await (await import('../../runtime/queue/view')).readQueue(open.project);
    const item = items.find(({ run }) => run?.id === open.run.id);
    if (!item) return this.resume(open);
    if (driver === null)
      void notify('info', `${item.id} goes on when the queue runs.`, { 'Run Queue': ['belay.runQueue'] });
  }

  /** Ends this window's agents and records nothing, so that its runs can resume after a reload. */
  async abandon(): Promise<void> {
    const held = [...this.driving.values()];
    this.driving.clear();
    await Promise.all(
      held.flatMap(({ driver, project }) => [this.marks.set(driver.id, project.root), driver.abandon()]),
    );
  }

  private async hold(project: Project, driver: Driver): Promise<void> {
    this.driving.set(driver.id, { driver, project });
    const marked = this.marks.set(driver.id, project.root);
    void driver.finished
      .catch((error: unknown) => showError(this.log, error))
      .then(async () => {
        if (this.driving.get(driver.id)?.driver !== driver) return;
        this.driving.delete(driver.id);
        await marked;
        await this.marks.clear(driver.id);
      });
    await Promise.all([marked, this.store.select(project, driver.id)]);
  }

  private options(): DriveOptions {
    return {
      stay: true,
      debug: [vscode.LogLevel.Trace, vscode.LogLevel.Debug].includes(this.log.logLevel),
      onChange: ({ id }, news) => news.forEach(({ text }) => this.log.info(`${id} ${label(text, 1000)}`)),
    };
  }
}

function unblocks(request: Request): boolean {
  if (request.type === 'answer') return request.option !== 'later';
  return request.type === 'reject-findings' || request.type === 'retry-now';
}
