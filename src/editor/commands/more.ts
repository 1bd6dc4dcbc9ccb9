// Going on from a result: the person's comments on it, and their next request.
import * as vscode from 'vscode';
import { plural } from '../../core/base/text';
import { acknowledge, askText, notify, requireTrust } from '../messages';
import { can, type OpenRun, waitingComments } from '../runs/open-run';
import { offerToSave } from '../runs/unsaved';
import { label } from '../safe-text';
import type { Parts } from './table';

/** `typed` is from the box in the closing report. */
export async function askForMore(parts: Parts, open: OpenRun, typed?: unknown): Promise<void> {
  requireTrust();
  const { project, run } = open;
  const comments = parts.drafts.of(run.id).length + waitingComments(run);
  const text = typeof typed === 'string' ? typed : await askRequest(open, comments);
  if (text === undefined || !(await offerToSave(parts.projects, 'Start', [run.filesAt]))) return;
  await record(parts, open);
  const { continueRun } = await import('../../runtime/commands/more');
  await parts.drivers.start(project, await continueRun(project, run.id, { text }));
}

function askRequest({ run }: OpenRun, comments: number): Thenable<string | undefined> {
  const title = label(`Ask for More: ${run.goal}`, 80);
  if (comments === 0)
    return askText(title, 'What should change next? The same checks and agents go on from this result.');
  const prompt = `The worker gets your ${plural(comments, 'comment')}. Add a request, or just press Enter.`;
  return vscode.window.showInputBox({ title, prompt, ignoreFocusOut: true });
}

/** A run that has ended has no worker left, so its comments start the next one. */
export async function sendComments(parts: Parts, open: OpenRun): Promise<void> {
  requireTrust();
  const count = parts.drafts.of(open.run.id).length;
  if (count === 0) return void notify('info', 'You have no unsent comments on this run.');
  if (can(open, 'more')) return askForMore(parts, open);
  await record(parts, open);
  await parts.drivers.takeOver(open);
  acknowledge(`The worker gets your ${plural(count, 'comment')}`);
}

async function record({ drafts }: Parts, { project, run }: OpenRun): Promise<void> {
  const unsent = drafts.of(run.id);
  if (unsent.length === 0) return;
  const { commentOn } = await import('../../runtime/commands/comment');
  await commentOn(project, run.id, unsent);
  drafts.forget(unsent);
}
