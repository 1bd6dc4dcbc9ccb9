import * as vscode from 'vscode';
import { UserError } from '../../core/base/errors';
import type { LineComment } from '../../runtime/commands/comment';
import { runOfTreeUri, TREE_SCHEME } from '../documents/addresses';
import { can, type OpenRun, type Ref, targetOf } from '../runs/open-run';
import { relativeWithin } from '../runs/paths';
import type { Projects } from '../runs/projects';
import type { RunStore } from '../runs/run-store';

interface Draft extends LineComment {
  ref: Ref;
  /** The document that it was written in. */
  uri: string;
}

const STORAGE_KEY = 'draftComments';
const LONGEST_QUOTE_CHARS = 500;

/** The person's comments on a run's code, kept as in a pull request review until they are sent together. */
export class Drafts implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly threads = new Map<vscode.CommentThread, Draft>();
  private controller: vscode.CommentController | undefined;
  /** Which runs took comments when VS Code last asked. */
  private takers = '';
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly projects: Projects,
    private readonly store: RunStore,
    private readonly storage: vscode.Memento,
  ) {
    this.listener = store.onDidChange(() => this.followRuns());
  }

  of(runId: string): Draft[] {
    return [...this.threads.values()].filter(({ ref }) => ref.runId === runId);
  }

  /** The run that was commented on last. */
  get latest(): Ref | undefined {
    return [...this.threads.values()].at(-1)?.ref;
  }

  refOf(thread: unknown): Ref | undefined {
    return this.threads.get(thread as vscode.CommentThread)?.ref;
  }

  /** More words on a line that has a draft are added to it. */
  async add({ thread, text }: vscode.CommentReply): Promise<void> {
    const earlier = this.threads.get(thread);
    if (earlier) {
      this.keep(thread, { ...earlier, text: `${earlier.text}\n${text.trim()}` });
      return;
    }
    const subject = this.subjectOf(thread.uri);
    if (!subject) throw new UserError('This file belongs to no run that takes comments.');
    const line = thread.range?.start.line ?? 0;
    const quote = (await vscode.workspace.openTextDocument(thread.uri)).lineAt(line).text.slice(0, LONGEST_QUOTE_CHARS);
    const place = { uri: thread.uri.toString(), file: subject.file, line: line + 1, quote };
    this.keep(thread, { ref: targetOf(subject.open).ref, ...place, text: text.trim() });
  }

  discard(thread: vscode.CommentThread): void {
    thread.dispose();
    this.threads.delete(thread);
    this.save();
  }

  forget(sent: readonly Draft[]): void {
    for (const [thread, draft] of this.threads) if (sent.includes(draft)) this.discard(thread);
  }

  private keep(thread: vscode.CommentThread, draft: Draft): void {
    thread.label = 'Not sent yet';
    thread.contextValue = 'draft';
    thread.comments = [{ author: { name: 'You' }, body: draft.text, mode: vscode.CommentMode.Preview }];
    this.threads.set(thread, draft);
    this.save();
  }

  private save(): void {
    void this.storage.update(STORAGE_KEY, [...this.threads.values()]);
    void vscode.commands.executeCommand('setContext', 'belay.hasComments', this.threads.size > 0);
    this.changed.fire();
  }

  /** A side of a run's diff, or a file where a run that is at hand works. */
  private subjectOf(uri: vscode.Uri): { open: OpenRun; file: string } | undefined {
    if (!vscode.workspace.isTrusted) return undefined;
    if (uri.scheme === TREE_SCHEME) {
      const open = this.lastLinkOf(runOfTreeUri(uri));
      return open && can(open, 'comment') ? { open, file: uri.path.slice(1) } : undefined;
    }
    for (const open of uri.scheme === 'file' ? this.store.atHand : []) {
      const file = relativeWithin(open.run.filesAt, this.projects.realPathOf(uri));
      if (file !== null && !file.startsWith('.git/') && can(open, 'comment')) return { open, file };
    }
    return undefined;
  }

  private lastLinkOf(runId: string | undefined): OpenRun | undefined {
    const open = this.store.find(runId);
    return (open?.run.next ? this.lastLinkOf(open.run.next) : undefined) ?? open;
  }

  private followRuns(): void {
    for (const [thread, draft] of this.threads) {
      const last = this.lastLinkOf(draft.ref.runId);
      if (last && last.run.id !== draft.ref.runId) this.keep(thread, { ...draft, ref: targetOf(last).ref });
    }
    const idsOf = (runs: OpenRun[]): string[] => runs.filter((open) => can(open, 'comment')).map(({ run }) => run.id);
    const followed = idsOf(this.store.followed);
    const takers = JSON.stringify([followed, idsOf(this.store.atHand), vscode.workspace.isTrusted]);
    if (takers === this.takers || (followed.length === 0 && !this.controller)) return;
    this.takers = takers;
    // Setting the provider is what makes VS Code ask it again.
    (this.controller ??= this.open()).commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) =>
        this.subjectOf(uri) ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [],
    };
  }

  /** Not before it is needed, since a controller adds a Comments tab to the panel. */
  private open(): vscode.CommentController {
    const controller = vscode.comments.createCommentController('belay-drafts', 'Belay');
    controller.options = { prompt: 'Add to this comment…', placeHolder: 'What should the worker change here?' };
    for (const draft of this.storage.get<Draft[]>(STORAGE_KEY) ?? []) {
      const range = new vscode.Range(draft.line - 1, 0, draft.line - 1, 0);
      this.keep(controller.createCommentThread(vscode.Uri.parse(draft.uri), range, []), draft);
    }
    return controller;
  }

  dispose(): void {
    this.listener.dispose();
    this.changed.dispose();
    this.controller?.dispose();
  }
}
