import * as vscode from 'vscode';
import { inert } from '../../core/base/text';
import { Batch } from '../batch';
import type { RunStore } from '../runs/run-store';
import { pageUri, TEXT_SCHEME } from './addresses';

export const REPORT_PAGE = 'Report.md';
export const PLAN_PAGE = 'Plan.md';
const REFRESH_MS = 1000;

/** A run's report and plan, kept current while they are open, and one-off pages such as the result of an audit. */
export class Pages implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly written = new Map<string, string>();
  private readonly parts: vscode.Disposable;

  constructor(
    private readonly store: RunStore,
    log: vscode.LogOutputChannel,
  ) {
    const onError = (error: unknown): void => log.error('Could not refresh a page', error);
    const refresh = new Batch(() => this.refreshOpenPages(), REFRESH_MS, onError);
    this.parts = vscode.Disposable.from(this.changed, refresh, store.onDidChange(refresh.request));
  }

  /** Replaces the page of that name. */
  write(name: string, text: string): vscode.Uri {
    const uri = pageUri(name);
    this.written.set(uri.path, text);
    this.changed.fire(uri);
    return uri;
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    if (!uri.query) return inert(this.written.get(uri.path) ?? 'This page was not kept. Run its command again.');
    const { REF } = await import('../runs/ref-schema');
    const open = await this.store.read(REF.parse(JSON.parse(uri.query)));
    if (uri.path === `/${PLAN_PAGE}`) return inert((await import('../../formats/plan-document')).renderPlan(open.run));
    return inert(await (await import('../../runtime/store/report')).reportOf(open.project, open.run, 'md'));
  }

  private refreshOpenPages(): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === TEXT_SCHEME && uri.query) this.changed.fire(uri);
    }
  }

  dispose(): void {
    this.parts.dispose();
  }
}

/** Only for Markdown in which all agent text is escaped: a preview would fetch its images. */
export async function showRendered(uri: vscode.Uri): Promise<void> {
  try {
    await vscode.commands.executeCommand('markdown.showPreview', uri, undefined, { locked: true });
  } catch {
    // The built-in Markdown extension can be disabled.
    await vscode.window.showTextDocument(uri);
  }
}
