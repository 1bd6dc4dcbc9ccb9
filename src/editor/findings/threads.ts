import * as vscode from 'vscode';
import type { FindingView } from '../../core/views/summary';
import { can, type OpenRun, type Ref, targetOf } from '../runs/open-run';
import type { RunStore } from '../runs/run-store';
import { exchangeOf, headingOf } from './describe';
import type { Spot } from './locate';
import type { FindingTracker } from './tracker';

interface Shown {
  ref: Ref;
  thread: vscode.CommentThread;
  /** Changes when the finding's heading or exchange does. */
  revision?: string;
}

/** A finding's whole exchange, as a comment thread on its evidence. One is open at a time, and only when asked for. */
export class Threads implements vscode.Disposable {
  private controller: vscode.CommentController | undefined;
  private shown: Shown | undefined;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly store: RunStore,
    private readonly tracker: FindingTracker,
  ) {
    const refresh = (): void => this.refresh();
    this.listeners = vscode.Disposable.from(store.onDidChange(refresh), tracker.onDidChange(refresh));
  }

  show(open: OpenRun, finding: FindingView, { uri, range }: Spot): void {
    this.close();
    // Made on first use, since a controller adds a Comments tab to the panel.
    this.controller ??= Object.assign(vscode.comments.createCommentController('belay', 'Belay'), {
      options: { prompt: 'Steer the worker…', placeHolder: 'A note about this finding, for the next turn' },
    });
    const thread = this.controller.createCommentThread(uri, range, commentsOn(finding));
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    this.shown = { ref: targetOf(open, { finding: finding.id }).ref, thread };
    this.fill(open, finding);
  }

  /** The finding that a reply is about. */
  refOf(thread: unknown): Ref | undefined {
    return this.shown && this.shown.thread === thread ? this.shown.ref : undefined;
  }

  private refresh(): void {
    if (!this.shown) return;
    const { ref, thread } = this.shown;
    const open = this.store.find(ref.runId);
    const finding = open?.run.findings.find(({ id }) => id === ref.finding);
    if (!open || !finding) return;
    this.fill(open, finding);
    const spot = this.tracker.spotOf(ref.runId, finding.id);
    if (spot?.uri.toString() === thread.uri.toString() && !thread.range?.isEqual(spot.range)) thread.range = spot.range;
  }

  private fill(open: OpenRun, finding: FindingView): void {
    if (!this.shown) return;
    const { thread } = this.shown;
    const canReply = finding.isOpen && can(open, 'steer') && vscode.workspace.isTrusted;
    if (thread.canReply !== canReply) thread.canReply = canReply;
    // Replacing the comments would take the focus from a reply that is being typed.
    const revision = `${finding.fate} ${finding.history.length} ${finding.requiredAction}`;
    if (this.shown.revision === revision) return;
    this.shown.revision = revision;
    thread.label = headingOf(finding);
    thread.state = finding.isOpen ? vscode.CommentThreadState.Unresolved : vscode.CommentThreadState.Resolved;
    thread.comments = commentsOn(finding);
  }

  private close(): void {
    this.shown?.thread.dispose();
    this.shown = undefined;
  }

  dispose(): void {
    this.close();
    this.listeners.dispose();
    this.controller?.dispose();
  }
}

function commentsOn(finding: FindingView): vscode.Comment[] {
  return exchangeOf(finding).map(({ speaker, markdown, at }) => ({
    author: { name: speaker },
    body: new vscode.MarkdownString(markdown),
    mode: vscode.CommentMode.Preview,
    timestamp: at === undefined ? undefined : new Date(at),
  }));
}
