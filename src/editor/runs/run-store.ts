import * as vscode from 'vscode';
import type { Summary } from '../../core/views/summary';
import type { Project } from '../../runtime/store/project';
import { runIds, watchRuns } from '../../runtime/store/listing';
import { Batch } from '../batch';
import type { OpenRun, Ref } from './open-run';
import type { Projects } from './projects';

/** How many of a project's newest runs are followed even if they have ended, since a terminal may resume one. */
const RECENT_RUNS = 5;
const REPAINT_MS = 40;

type Watcher = ReturnType<typeof watchRuns>;

/**
 * The runs that this window follows, whoever drives them, and which of them is the current one. Every surface is drawn
 * from here, and nothing gets here but through a journal.
 */
export class RunStore implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires once for a burst of changes. */
  readonly onDidChange = this.changed.event;
  private readonly runs = new Map<string, OpenRun>();
  private readonly watchers = new Map<string, Watcher>();
  private folderWatchers: Watcher[] = [];
  private selected: string | undefined;
  /** The runs that have stopped by themselves since the last one began. */
  private readonly justEnded = new Set<string>();
  /** When the newest run that has been seen began, or this window opened. */
  private latestStart = Date.now();
  private readonly repaint: Batch;
  private readonly scan: Batch;
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly projects: Projects,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const onError = (error: unknown): void => log.error('Could not follow the runs', error);
    this.repaint = new Batch(() => this.changed.fire(), REPAINT_MS, onError);
    this.scan = new Batch(() => this.followRecent(), 0, onError);
    this.listener = projects.onDidChange(this.scan.request);
    this.scan.request();
  }

  /** Resolves once the runs that are on disk have been read. */
  ready(): Promise<void> {
    return this.scan.flush();
  }

  /** Newest first. */
  get followed(): OpenRun[] {
    return [...this.runs.values()].sort((a, b) => b.run.startedAt - a.run.startedAt);
  }

  /** The run in the Plan panel: the one that was last started or opened here, else the newest that is under way. */
  get current(): OpenRun | undefined {
    const own = this.followed.filter(isInThisCheckout);
    return this.find(this.selected) ?? own.find(({ run }) => run.end === null) ?? own[0];
  }

  /** The current run, and every other that is under way or has just ended. */
  get shown(): OpenRun[] {
    const { current } = this;
    const isNews = ({ run }: OpenRun): boolean => run.end === null || this.justEnded.has(run.id);
    return this.followed.filter((open) => open === current || (isNews(open) && isInThisCheckout(open)));
  }

  /** Those that the person has to do with now, the current one first. One that was merely the newest is not. */
  get atHand(): OpenRun[] {
    const { current } = this;
    return this.shown
      .filter(({ run }) => run.end === null || run.id === this.selected || this.justEnded.has(run.id))
      .sort((a, b) => Number(b === current) - Number(a === current));
  }

  find(runId: string | undefined): OpenRun | undefined {
    return runId === undefined ? undefined : this.runs.get(runId);
  }

  /** Any run, followed or not. */
  async read({ root, runId }: Ref): Promise<OpenRun> {
    const followed = this.runs.get(runId);
    if (followed) return followed;
    const project = await this.projects.at(root);
    const { readSummary } = await import('../../runtime/store/summaries');
    return { run: await readSummary(project, runId), project };
  }

  /** By the start of an id, as a person or a chat would give it. Without one, the current run. */
  async lookUp(prefix?: string): Promise<Summary | undefined> {
    await this.ready();
    if (!prefix) return this.current?.run;
    for (const project of await this.projects.repositories()) {
      const runId = (await runIds(project)).find((id) => id.startsWith(prefix));
      if (runId) return (await this.read({ root: project.root, runId })).run;
    }
    return undefined;
  }

  async select(project: Project, runId: string): Promise<void> {
    this.selected = runId;
    await this.follow(project, runId);
    this.repaint.request();
  }

  async follow(repository: Project, runId: string): Promise<void> {
    if (this.watchers.has(runId)) return;
    const { readSummary, watchSummary } = await import('../../runtime/store/summaries');
    const first = await readSummary(repository, runId);
    const project = (await this.projects.all()).find(({ root }) => root === first.root) ?? repository;
    if (this.watchers.has(runId)) return;
    const update = (run: Summary): void => this.update({ run, project });
    update(first);
    this.watchers.set(runId, watchSummary(project, runId, update));
  }

  private update(open: OpenRun): void {
    const { id, end, startedAt } = open.run;
    const before = this.runs.get(id);
    // A short run can be over before it is first read.
    const began = !before && (end === null || startedAt > this.latestStart);
    const wasAlive = before?.run.end === null;
    const cameAlive = began || (end === null && !wasAlive);
    this.latestStart = Math.max(this.latestStart, startedAt);
    if (began) this.justEnded.clear();
    if (end?.outcome === 'cancelled') this.justEnded.delete(id);
    else if (end && (began || wasAlive)) this.justEnded.add(id);
    // A finished run stays in view only until there is a live one to show.
    if (cameAlive && this.selected !== id && this.find(this.selected)?.run.end) this.selected = undefined;
    this.runs.set(id, open);
    this.repaint.request();
  }

  private async followRecent(): Promise<void> {
    const projects = await this.projects.repositories();
    this.stopWatchingFolders();
    this.folderWatchers = projects.map((project) => watchRuns(project, this.scan.request));
    const stored = await Promise.all(projects.map(async (project) => ({ project, ids: await runIds(project) })));
    const existing = new Set(stored.flatMap(({ ids }) => ids));
    const recent = new Set(stored.flatMap(({ ids }) => ids.slice(0, RECENT_RUNS)));
    for (const [id, { run }] of this.runs) {
      const wanted = recent.has(id) || id === this.selected || run.end === null || this.justEnded.has(id);
      if (!wanted || !existing.has(id)) this.forget(id);
    }
    for (const { project, ids } of stored) {
      for (const id of ids.slice(0, RECENT_RUNS)) {
        await this.follow(project, id).catch((error: unknown) => this.log.warn(`Could not read run ${id}`, error));
      }
    }
    this.repaint.request();
  }

  private forget(runId: string): void {
    this.watchers.get(runId)?.dispose();
    this.watchers.delete(runId);
    this.runs.delete(runId);
  }

  private stopWatchingFolders(): void {
    for (const watcher of this.folderWatchers.splice(0)) watcher.dispose();
  }

  dispose(): void {
    this.stopWatchingFolders();
    for (const part of [...this.watchers.values(), this.listener, this.scan, this.repaint, this.changed])
      part.dispose();
  }
}

/** Linked worktrees share one store of runs, and each has a window of its own. */
function isInThisCheckout({ project, run }: OpenRun): boolean {
  return run.root === project.root;
}
