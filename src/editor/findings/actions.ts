// What a person can do with a finding.
import * as vscode from 'vscode';
import { UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import type { FindingView } from '../../core/views/summary';
import { detailsOf } from '../decisions/context';
import { type Pages, showRendered } from '../documents/pages';
import { acknowledge, askText, confirm, notify } from '../messages';
import type { Drivers } from '../runs/drivers';
import type { OpenRun, Ref } from '../runs/open-run';
import { refIn } from '../runs/ref-schema';
import type { RunStore } from '../runs/run-store';
import { paragraphs } from '../safe-text';
import { tooltipOf } from './describe';
import type { Spot } from './locate';
import type { Threads } from './threads';
import type { FindingTracker } from './tracker';

const CLOSINGS = {
  reject: { title: 'Reject', prompt: 'Why? The reason goes on the record.' },
  accept: { title: 'Accept', prompt: 'The change stays as it is. Why is that right? The reason goes on the record.' },
};

export class FindingActions {
  constructor(
    private readonly store: RunStore,
    private readonly drivers: Drivers,
    private readonly tracker: FindingTracker,
    private readonly threads: Threads,
    private readonly pages: Pages,
  ) {}

  /** Lands on the evidence, selected. A finding that names no code is shown as a page. */
  async open(open: OpenRun, ref: Ref, { preserveFocus = false } = {}): Promise<Spot | null> {
    const finding = findingIn(open, ref);
    const spot = await this.tracker.locate(open, finding);
    if (!spot) {
      if (!preserveFocus) await showRendered(this.pages.write('Finding.md', tooltipOf(finding)));
      return null;
    }
    const editor = await vscode.window.showTextDocument(spot.uri, { selection: spot.range, preserveFocus });
    // A pick that keeps the focus covers the top of the editor.
    const { InCenter, InCenterIfOutsideViewport } = vscode.TextEditorRevealType;
    editor.revealRange(spot.range, preserveFocus ? InCenter : InCenterIfOutsideViewport);
    if (spot.gone && finding.isOpen && !preserveFocus) {
      void notify(
        'info',
        `The code of ${finding.id} is no longer in your files. This is the version that was reviewed.`,
      );
    }
    return spot;
  }

  async discuss(open: OpenRun, ref: Ref): Promise<void> {
    const spot = await this.open(open, ref);
    if (spot) this.threads.show(open, findingIn(open, ref), spot);
  }

  async reply(argument: unknown): Promise<void> {
    const { thread, text } = argument as vscode.CommentReply;
    const ref = this.threads.refOf(thread);
    if (!ref || text.trim() === '') return;
    await this.drivers.send(await this.store.read(ref), { type: 'steer', text, finding: ref.finding });
    acknowledge('A worker will get your note');
  }

  /** `selection` is every selected row, when the command comes from the tree. Accepting leaves a guarded change in. */
  async close(way: 'reject' | 'accept', open: OpenRun, ref: Ref, selection: unknown): Promise<void> {
    const selected = Array.isArray(selection) ? selection.flatMap((row) => refIn(row) ?? []) : [];
    const named = [ref, ...selected].filter(({ runId }) => runId === ref.runId).map(({ finding }) => finding);
    const findings = open.run.findings
      .filter(({ id, ways }) => ways.includes(way) && named.includes(id))
      .map(({ id }) => id);
    if (findings.length === 0) throw new UserError(`That finding is closed already, or is not one to ${way}.`);
    const { title, prompt } = CLOSINGS[way];
    const reason = await askText(`${title} ${listOf(findings)}`, prompt);
    if (reason !== undefined) await this.drivers.send(open, { type: 'reject-findings', findings, reason });
  }

  /** It answers the finding's decision, which may be about other findings too. */
  async restore(open: OpenRun, ref: Ref): Promise<void> {
    const finding = findingIn(open, ref);
    const decision = open.run.decisions.find(({ id }) => id === finding.decision);
    if (!decision || !finding.ways.includes('restore')) throw new UserError('That finding no longer waits for you.');
    const findings = open.run.findings.filter(({ id }) => decision.findings.includes(id));
    const detail = paragraphs(decision.question, detailsOf(decision, findings));
    if (await confirm(`Restore ${listOf(decision.findings)}?`, detail, 'Restore'))
      await this.drivers.send(open, { type: 'answer', decision: decision.id, option: 'restore' });
  }
}

function findingIn({ run }: OpenRun, ref: Ref): FindingView {
  const finding = run.findings.find(({ id }) => id === ref.finding);
  if (!finding) throw new UserError('Choose a finding in the Findings view first.');
  return finding;
}
