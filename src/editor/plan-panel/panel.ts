import * as vscode from 'vscode';
import type { Summary } from '../../core/views/summary';
import { panelDocument } from './document';
import type { PanelMemory } from './memory';
import type { Beside, PanelAction, ToPanel } from './messages';
import type { createPresenter } from './presenter';

export type { PanelAction };

const VIEW_ID = 'belay.plan';
/** A busy run changes far more often than anyone can read. */
const REDRAW_INTERVAL_MS = 100;

/** The Plan view. It shows the run that it was last given, and hands what the person does there to `act`. */
export class PlanPanel implements vscode.WebviewViewProvider, vscode.Disposable {
  private view: vscode.WebviewView | undefined;
  /** Set while a loaded page is listening. */
  private present: ReturnType<typeof createPresenter> | undefined;
  private newPresenter: (() => ReturnType<typeof createPresenter>) | undefined;
  private shown: { run?: Summary; beside: Beside } = { beside: { files: [], unsentComments: 0 } };
  private readonly revealed = new Set<string>();
  private redraw: NodeJS.Timeout | undefined;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly memory: PanelMemory,
    private readonly act: (action: PanelAction) => Promise<void>,
  ) {}

  resolveWebviewView(view: vscode.WebviewView): void {
    const { webview } = view;
    const dist = vscode.Uri.joinPath(this.extensionUri, 'dist');
    this.view = view;
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    webview.onDidReceiveMessage((message: unknown) => this.receive(message));
    view.onDidChangeVisibility(() => {
      // A hidden page is discarded, and with it the brief that it was sent.
      this.present &&= this.newPresenter?.();
      this.drawSoon();
    });
    view.onDidDispose(() => {
      if (this.view === view) this.view = this.present = undefined;
    });
    webview.html = panelDocument(webview.asWebviewUri(dist).toString(), webview.cspSource);
  }

  show(run: Summary | undefined, beside: Beside): void {
    this.shown = { run, beside };
    this.drawSoon();
    const approval = run?.decisions.find(({ kind }) => kind === 'plan_approval');
    if (!run || !approval) return;
    const brief = `${run.id} ${JSON.stringify(approval.subject)}`;
    if (this.revealed.has(brief)) return;
    this.revealed.add(brief);
    void vscode.commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: true });
  }

  dispose(): void {
    clearTimeout(this.redraw);
  }

  private async receive(raw: unknown): Promise<void> {
    const [{ FROM_PANEL }, { createPresenter }] = await Promise.all([import('./messages'), import('./presenter')]);
    const message = FROM_PANEL.parse(raw);
    if (message.type === 'keep') return this.memory.keep(message.runId, message.values);
    if (message.type === 'ready') {
      this.newPresenter = () => createPresenter((runId) => this.memory.of(runId));
      this.present = this.newPresenter();
      this.draw();
      return;
    }
    try {
      await this.act(message);
    } finally {
      if (message.type === 'request' || message.type === 'more') {
        this.draw();
        this.post({ type: 'answered' });
      }
    }
  }

  private drawSoon(): void {
    if (this.view?.visible) this.redraw ??= setTimeout(() => this.draw(), REDRAW_INTERVAL_MS);
  }

  private draw(): void {
    clearTimeout(this.redraw);
    this.redraw = undefined;
    if (this.present) this.post(this.present(this.shown.run, this.shown.beside, Date.now()));
  }

  private post(message: ToPanel): void {
    void this.view?.webview.postMessage(message);
  }
}
