import { type FSWatcher, watch } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { required } from '../../core/base/errors';
import { inert } from '../../core/base/text';
import { checkLogFile, transcriptFile } from '../../runtime/store/project';
import { Batch } from '../batch';
import type { Projects } from '../runs/projects';
import { LOG_SCHEME } from './addresses';

const REFRESH_MS = 250;

/** Transcripts and check logs, without terminal escapes. One that is open grows as its file does. */
export class Logs implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly watched = new Map<string, { watcher: FSWatcher; refresh: Batch }>();
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.unwatch(uri.toString())),
    vscode.workspace.onDidChangeTextDocument(keepEndInView),
  );

  constructor(
    private readonly projects: Projects,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { REF } = await import('../runs/ref-schema');
    const ref = REF.parse(JSON.parse(uri.query));
    const { kind, stepId } = required(ref.log, 'a log to show');
    const runDir = path.join((await this.projects.at(ref.root)).runsDir, ref.runId);
    const file = (kind === 'check' ? checkLogFile : transcriptFile)(runDir, stepId);
    this.watch(uri, file);
    return inert(await readFile(file, 'utf8').catch(() => '')) || 'No output so far.\n';
  }

  private watch(uri: vscode.Uri, file: string): void {
    if (this.watched.has(uri.toString())) return;
    const onError = (error: unknown): void => this.log.debug(`Not following ${file}`, error);
    const refresh = new Batch(() => this.changed.fire(uri), REFRESH_MS, onError);
    try {
      // The folder, since the file may be yet to come.
      const watcher = watch(path.dirname(file), (_event, name) => {
        if (name === null || name === path.basename(file)) refresh.request();
      });
      this.watched.set(uri.toString(), { watcher: watcher.on('error', onError), refresh });
    } catch (error) {
      onError(error);
    }
  }

  private unwatch(key: string): void {
    this.watched.get(key)?.watcher.close();
    this.watched.get(key)?.refresh.dispose();
    this.watched.delete(key);
  }

  dispose(): void {
    for (const key of this.watched.keys()) this.unwatch(key);
    this.listeners.dispose();
    this.changed.dispose();
  }
}

/** As in a terminal: a reader at the end stays there, and one who has scrolled up is left alone. */
function keepEndInView({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
  const oldEnd = contentChanges.at(-1)?.range.end.line;
  if (document.uri.scheme !== LOG_SCHEME || oldEnd === undefined) return;
  for (const editor of vscode.window.visibleTextEditors) {
    const lastVisible = editor.visibleRanges.at(-1)?.end.line ?? -1;
    if (editor.document === document && lastVisible >= oldEnd - 1) {
      editor.revealRange(document.lineAt(document.lineCount - 1).range);
    }
  }
}
