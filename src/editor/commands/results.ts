// Commands that take a run's result somewhere, or take it back.
import path from 'node:path';
import * as vscode from 'vscode';
import { required, UserError } from '../../core/base/errors';
import { listOf, oneLine, plural } from '../../core/base/text';
import type { CheckpointView } from '../../core/views/summary';
import type { Way } from '../../runtime/commands/ship';
import { filesBetween } from '../../runtime/store/changes';
import {
  acknowledge,
  askText,
  confirm,
  notify,
  requireTrust,
  withCancellableProgress,
  withProgress,
} from '../messages';
import { can, type OpenRun, type Ref, targetOf } from '../runs/open-run';
import type { Projects } from '../runs/projects';
import { offerToSave } from '../runs/unsaved';
import { dotted, label } from '../safe-text';
import { type Choice, choose } from '../start/ask';

const WAYS_TO_SHIP: Choice<Way['kind']>[] = [
  { label: '$(desktop-download) Apply', description: 'Bring the changes into your files, uncommitted', value: 'apply' },
  { label: '$(git-commit) Commit', description: "The run's changes alone, on the current branch", value: 'commit' },
  {
    label: '$(git-branch) New branch…',
    description: 'A commit there, and your checkout stays as it is',
    value: 'branch',
  },
  { label: '$(git-pull-request-draft) Draft pull request', description: 'Pushes a branch, and uses gh', value: 'pr' },
];

/** `chosen` is "apply" from a button that says so. */
export async function ship(projects: Projects, open: OpenRun, chosen?: unknown): Promise<void> {
  requireTrust();
  const ways = WAYS_TO_SHIP.filter(({ value }) => value !== 'apply' || can(open, 'apply'));
  const kind = chosen === 'apply' ? chosen : await choose('Belay: Ship', ways, 'Where should the changes go?');
  if (kind === undefined || !(await offerToSave(projects, 'Ship', await placesOf(open)))) return;
  const name = kind === 'branch' ? await askText('New branch', 'What should the branch be called?') : '';
  if (name === undefined) return;
  const way = kind === 'branch' ? { kind, name } : { kind };
  try {
    await shipBy(open, way, false);
  } catch (error) {
    if (!(error instanceof UserError && error.remedy === 'skip-hooks')) throw error;
    if (await confirm('A git hook refused it.', error.message, 'Ship Without Hooks')) await shipBy(open, way, true);
  }
}

async function shipBy({ project, run }: OpenRun, way: Way, skipHooks: boolean): Promise<void> {
  const { shipRun } = await import('../../runtime/commands/ship');
  const { where, paths, leftAlone } = await withCancellableProgress('Shipping…', (signal) =>
    shipRun(project, run.id, way, { skipHooks, signal }),
  );
  void notify('info', `Shipped ${plural(paths.length, 'file')}: ${where}${exceptFor(leftAlone)}`);
}

export async function undo(projects: Projects, open: OpenRun, ref: Ref): Promise<void> {
  requireTrust();
  const { project, run } = open;
  const target = run.checkpoints.find(({ name }) => name === ref.checkpoint) ?? (await chooseCheckpoint(open));
  if (!target || !(await offerToSave(projects, 'Undo', await placesOf(open)))) return;
  const { undoRun } = await import('../../runtime/commands/undo');
  const { paths } = await undoRun(project, run.id, { to: target.name, dryRun: true });
  const { moment } = target;
  if (paths.length === 0) return void notify('info', `There is nothing to undo: the files are as they were ${moment}.`);
  const [action, reverse] = target.isRedo ? (['Redo', 'Undo'] as const) : (['Undo', 'Redo'] as const);
  const question = `Put ${plural(paths.length, 'file')} back to ${moment}?`;
  if (!(await confirm(question, `${listOf(paths, 12)}\n\nYour own edits stay, and this can be undone.`, action)))
    return;
  const { redo, leftAlone } = await undoRun(project, run.id, { to: target.name });
  void notify('info', `Put back ${listOf(paths)}${exceptFor(leftAlone)}`, {
    [reverse]: ['belay.undo', targetOf(open, { checkpoint: redo })],
  });
}

/** Every file that the run has changed, in the checkout and in its worktree. */
async function placesOf({ project, run }: OpenRun): Promise<string[]> {
  const places: string[] = [];
  for (const { from, to } of run.changes) {
    const files = (await filesBetween(project, from, to)).flatMap(({ path: file, oldPath }) => [file, oldPath ?? file]);
    places.push(...files.flatMap((file) => [path.join(run.root, file), path.join(run.workdir, file)]));
  }
  return places;
}

function exceptFor(leftAlone: string[]): string {
  return leftAlone.length > 0 ? `. Belay has no copy of ${listOf(leftAlone)}, and left it alone.` : '';
}

async function chooseCheckpoint({ run }: OpenRun): Promise<CheckpointView | undefined> {
  const earlier = run.checkpoints.filter(({ changesSince }) => changesSince > 0);
  if (earlier.length <= 1) return run.checkpoints[0];
  const deliverables = new Map<string | null, string>(run.tasks.map(({ id, deliverable }) => [id, deliverable]));
  const choices = earlier.map((checkpoint) => ({
    label: label(checkpoint.name),
    description: label(dotted(checkpoint.moment, deliverables.get(checkpoint.task))),
    value: checkpoint,
  }));
  return choose('Belay: Undo', choices, 'Back to which checkpoint?');
}

export async function tickFinishedTasks(projects: Projects, { run }: OpenRun): Promise<void> {
  requireTrust();
  const source = required(run.source, 'a task list');
  if (!(await offerToSave(projects, 'Tick', [source]))) return;
  await (await import('../../formats/task-lists/tick')).tickTasks(source, run.toTick, run.contract?.tasks);
  acknowledge(`Ticked the finished tasks in ${path.basename(source)}`);
}

export async function deleteRun({ project, run }: OpenRun): Promise<void> {
  requireTrust();
  const lost = 'Its record, transcripts, checkpoints and worktree are deleted for good. Your files stay as they are.';
  if (!(await confirm('Delete this run?', `${oneLine(run.goal)}\n\n${lost}`, 'Delete'))) return;
  await (await import('../../runtime/commands/clean')).deleteRun(project, run.id);
}

export async function clean(projects: Projects, log: vscode.LogOutputChannel): Promise<void> {
  requireTrust();
  const { clean: cleanProject } = await import('../../runtime/commands/clean');
  const results = await withProgress('Belay is cleaning up…', async () =>
    Promise.all((await projects.repositories()).map(cleanProject)),
  );
  const removed = results.flatMap((result) => result.removed);
  const kept = results.flatMap((result) => result.kept);
  for (const folder of removed) log.info(`Removed ${folder}`);
  for (const { path: folder, why } of kept) log.info(`Kept ${folder}: ${why}`);
  if (removed.length + kept.length === 0) return void notify('info', 'There was nothing to clean up.');
  const text = `Removed ${plural(removed.length, 'worktree')}, and kept ${kept.length} in use or with unshipped work.`;
  void notify('info', text, { 'Show Log': ['belay.showLog'] });
}
