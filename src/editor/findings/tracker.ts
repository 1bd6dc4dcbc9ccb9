import * as vscode from 'vscode';
import type { FindingView } from '../../core/views/summary';
import { Batch } from '../batch';
import type { OpenRun } from '../runs/open-run';
import type { Projects } from '../runs/projects';
import type { RunStore } from '../runs/run-store';
import type { Locator, Spot } from './locate';

export interface Placed {
  open: OpenRun;
  finding: FindingView;
  spot: Spot;
}

/** Shorter than VS Code's own delay before it asks for lenses, and long enough to skip most keystrokes. */
const RELOCATE_MS = 150;

/** Keeps track of where each open finding is, through typing, edits on disk and renames. */
export class FindingTracker implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  placed: readonly Placed[] = [];
  private locator: Locator | undefined;
  private readonly relocation: Batch;
  /** By folder. Files are watched only while a finding is open in it. */
  private readonly watchers = new Map<string, vscode.Disposable>();
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly projects: Projects,
    private readonly store: RunStore,
    log: vscode.LogOutputChannel,
  ) {
    const onError = (error: unknown): void => log.error('Could not locate the findings', error);
    this.relocation = new Batch(() => this.relocateAll(), RELOCATE_MS, onError);
    this.listeners = vscode.Disposable.from(
      store.onDidChange(this.relocation.request),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.onEdited(document.uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.onEdited(uri)),
      vscode.workspace.onDidRenameFiles(({ files }) => files.forEach(({ newUri }) => this.onCreated(newUri))),
    );
  }

  /** Resolves once `placed` accounts for every edit so far. */
  settled(): Promise<void> {
    return this.relocation.flush();
  }

  /** For any finding, open or closed. */
  async locate(open: OpenRun, finding: FindingView): Promise<Spot | null> {
    const { Locator } = await import('./locate');
    return (this.locator ??= new Locator(this.projects)).locate(open, finding);
  }

  spotOf(runId: string, findingId: string): Spot | undefined {
    return this.placed.find(({ open, finding }) => open.run.id === runId && finding.id === findingId)?.spot;
  }

  private async relocateAll(): Promise<void> {
    const wanted = this.store.shown.flatMap((open) =>
      open.run.findings.filter((finding) => finding.isOpen && finding.file).map((finding) => ({ open, finding })),
    );
    if (wanted.length === 0 && this.placed.length === 0) return;
    this.watch(new Set(wanted.map(({ finding }) => finding.folder)));
    const placed: Placed[] = [];
    for (const { open, finding } of wanted) {
      const spot = await this.locate(open, finding);
      if (spot) placed.push({ open, finding, spot });
    }
    this.placed = placed;
    this.changed.fire();
  }

  private watch(folders: Set<string>): void {
    for (const [folder, watcher] of this.watchers) {
      if (folders.has(folder)) continue;
      watcher.dispose();
      this.watchers.delete(folder);
    }
    for (const folder of folders) {
      if (this.watchers.has(folder)) continue;
      const pattern = new vscode.RelativePattern(this.projects.uriOf(folder), '**');
      const watcher = vscode.workspace.createFileSystemWatcher(pattern);
      watcher.onDidCreate((uri) => this.onCreated(uri));
      watcher.onDidChange((uri) => this.onEdited(uri));
      watcher.onDidDelete(this.relocation.request);
      this.watchers.set(folder, watcher);
    }
  }

  private onCreated(uri: vscode.Uri): void {
    this.locator?.noteCreated(uri);
    this.relocation.request();
  }

  private onEdited(uri: vscode.Uri): void {
    if (uri.scheme !== 'file') return;
    // Text that was gone may come back, by an undo for one.
    if (this.placed.some(({ spot }) => spot.gone || spot.uri.fsPath === uri.fsPath)) this.relocation.request();
  }

  dispose(): void {
    for (const part of [...this.watchers.values(), this.listeners, this.relocation, this.changed]) part.dispose();
  }
}
