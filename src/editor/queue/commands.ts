// The queue's commands. Its driver is a process of its own, so the window may close.
import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { UserError } from '../../core/base/errors';
import { listOf, plural } from '../../core/base/text';
import { remedyForLimit } from '../../core/model/limits';
import type { RunRequest } from '../../runtime/commands/start';
import { cancelQueue, detachQueue, stopQueue } from '../../runtime/queue/control';
import { addToQueue, removeFromQueue } from '../../runtime/queue/edit';
import { readQueue } from '../../runtime/queue/view';
import type { Project } from '../../runtime/store/project';
import { type Pages, showRendered } from '../documents/pages';
import { acknowledge, confirm, notify, requireTrust, withProgress } from '../messages';
import type { Projects } from '../runs/projects';
import { label } from '../safe-text';
import { configuredFor } from '../settings';
import { choose } from '../start/ask';
import type { OpenQueue, QueueView } from './queue-view';
import { summaryPage } from './summary';

const ROW = z.object({ item: z.object({ root: z.string(), id: z.string() }) });

const PRESETS = [
  { label: '$(zap) Quick loop', description: 'No plan: work, checks and review until clean', value: 'quick' as const },
  {
    label: '$(checklist) Plan first',
    description: 'A plan that needs your eyes waits for you',
    value: 'plan' as const,
  },
  {
    label: '$(merge) Converge',
    description: 'Two rival plans, and two reviews in every round',
    value: 'converge' as const,
  },
];

/** False when the person backs out. */
export async function enqueue(project: Project, requests: RunRequest[]): Promise<boolean> {
  const title = 'Belay: Add to Queue';
  const preset = requests[0]?.from ? null : await choose(title, PRESETS, 'How should it be done?');
  if (preset === undefined) return false;
  const { items, driver } = await readQueue(project);
  const starts = [
    { label: '$(git-commit) HEAD', description: 'Without your uncommitted changes', value: null },
    ...items
      .filter(({ standing }) => standing !== 'failed')
      .map(({ id, goal }) => ({ label: `After ${id}`, description: label(goal), value: id })),
  ];
  const after = starts.length === 1 ? null : await choose(title, starts, 'What should it start from?');
  if (after === undefined) return false;
  const ids: string[] = [];
  await withProgress('Adding to the queue…', async () => {
    for (const request of requests)
      ids.push(await addToQueue(project, { ...request, preset: preset ?? undefined }, after ?? undefined));
  });
  void notify('info', `Added ${listOf(ids)} to the queue.`, driver === null ? { 'Run Queue': ['belay.runQueue'] } : {});
  await vscode.commands.executeCommand('setContext', 'belay.hasQueue', true);
  await vscode.commands.executeCommand('belay.queue.focus', { preserveFocus: true });
  return true;
}

export async function runQueue(view: QueueView): Promise<void> {
  const open = await chooseQueue(view);
  const deliveries = [
    { label: '$(git-branch) Branches', description: 'Each success is committed on a branch belay/…', value: false },
    {
      label: '$(git-pull-request-draft) Draft pull requests',
      description: 'Also pushes each branch, and uses gh',
      value: true,
    },
  ];
  const pr =
    open &&
    (await choose('Belay: Run Queue', deliveries, 'It goes on when this window closes. Where should results go?'));
  if (!open || pr === undefined) return;
  const { project, queue } = open;
  const kept =
    queue.budget &&
    `keep the budget of $${queue.budget.maxUsd}, of which $${queue.budget.spentUsd.toFixed(2)} is spent`;
  const budget = await vscode.window.showInputBox({
    title: 'Belay: Run Queue',
    prompt: `A budget for the whole queue, in US dollars. Leave it empty to ${kept ?? "go by each run's own limit"}.`,
    validateInput: (typed) => (typed.trim() === '' ? null : remedyForLimit('max_cost', Number(typed))),
  });
  if (budget === undefined) return;
  const { configFile } = configuredFor(project.root);
  const maxCost = budget.trim() === '' ? undefined : Number(budget);
  await withProgress('Starting the queue…', () => detachQueue(project, { pr, maxCost, configFile }));
  await view.refresh();
}

export async function pauseQueue(view: QueueView): Promise<void> {
  const open = await chooseQueue(view);
  if (open) await withProgress('Pausing the queue…', () => stopQueue(open.project, 'pause'));
}

export async function endQueue(view: QueueView): Promise<void> {
  const open = await chooseQueue(view);
  const detail = 'Every item that has begun is cancelled for good, and its edits stay. The others stay queued.';
  if (!open || !(await confirm("End the queue's runs?", detail, 'End the Runs', 'Keep the Runs'))) return;
  await withProgress('Ending the queue…', () => cancelQueue(open.project));
}

/** The item of a row, or else all that are finished. */
export async function remove(projects: Projects, view: QueueView, row: unknown): Promise<void> {
  requireTrust();
  const item = ROW.safeParse(row).data?.item;
  const project = item ? await projects.at(item.root) : (await chooseQueue(view))?.project;
  if (!project) return;
  const ids = await removeFromQueue(project, item ? [item.id] : 'finished');
  acknowledge(`Removed ${plural(ids.length, 'item')}. Runs and branches are kept`);
}

export async function showSummary(view: QueueView, pages: Pages): Promise<void> {
  await showRendered(pages.write('Queue.md', await summaryPage(await queuesIn(view))));
}

async function queuesIn(view: QueueView): Promise<OpenQueue[]> {
  await view.refresh();
  if (view.queues.length === 0)
    throw new UserError('The queue is empty. Run "Belay: Start Loop", and choose "Add to Queue".');
  return view.queues;
}

async function chooseQueue(view: QueueView): Promise<OpenQueue | undefined> {
  requireTrust();
  const queues = await queuesIn(view);
  const choices = queues.map((value) => ({ label: `$(repo) ${label(path.basename(value.project.root))}`, value }));
  return queues.length === 1 ? queues[0] : choose('Belay', choices, 'The queue of which repository?');
}
