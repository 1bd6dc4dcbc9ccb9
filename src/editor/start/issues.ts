import * as vscode from 'vscode';
import { UserError } from '../../core/base/errors';
import { type IssueGoal, listIssues, readIssue } from '../../runtime/github/issues';
import { queuedIssues } from '../../runtime/queue/edit';
import type { Project } from '../../runtime/store/project';
import { withCancellableProgress } from '../messages';
import { dotted, label } from '../safe-text';

type Waiting = Parameters<typeof listIssues>[2];

/** The open issues that the person ticks, each with its text as it is now. */
export async function askIssues(project: Project): Promise<IssueGoal[]> {
  const issues = await asking((waiting) => listIssues(project, undefined, waiting));
  if (!issues) return [];
  if (issues.length === 0) throw new UserError('This repository has no open issue.');
  const queued = await queuedIssues(project);
  const items = issues.map(({ number, title, author, labels, url }) => ({
    label: label(`#${number} ${title}`),
    description: label(dotted(queued.includes(url) && 'in the queue', ...labels, author)),
    number,
  }));
  const ticked = await vscode.window.showQuickPick(items, {
    title: 'Belay: Start from GitHub Issues',
    placeHolder: 'Tick one to start it, or several to queue them',
    canPickMany: true,
    matchOnDescription: true,
  });
  if (!ticked?.length) return [];
  const goals = await asking(async (waiting) => {
    const read: IssueGoal[] = [];
    for (const { number } of ticked) read.push(await readIssue(project, String(number), waiting));
    return read;
  });
  return goals ?? [];
}

/** Undefined when the person stops waiting. */
function asking<T>(ask: (waiting: Waiting) => Promise<T>): Thenable<T | undefined> {
  return withCancellableProgress('Asking GitHub', (signal, onWait) =>
    ask({ signal, onWait }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      return undefined;
    }),
  );
}
