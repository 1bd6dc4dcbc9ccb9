// Commands that take a run's result back, mark it as done or clear it away.
import path from 'node:path';
import * as vscode from 'vscode';
import { required } from '../../core/base/errors';
import { listOf, oneLine, plural, size } from '../../core/base/text';
import type { CheckpointView } from '../../core/views/summary';
import { acknowledge, confirm, notify, requireTrust, withProgress } from '../messages';
import { type OpenRun, type Ref, targetOf } from '../runs/open-run';
import type { Projects } from '../runs/projects';
import { offerToSave, placesOf } from '../runs/unsaved';
import { label } from '../safe-text';
import { choose } from '../start/ask';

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
  if (!(await confirm(question, `${listOf(paths, 12)}\n\nYour own edits stay, and you can take this back.`, action)))
    return;
  const { redo, leftAlone } = await undoRun(project, run.id, { to: target.name });
  void notify('info', `Put back ${listOf(paths)}${exceptFor(leftAlone)}`, {
    [reverse]: ['belay.undo', targetOf(open, { checkpoint: redo })],
  });
}

function exceptFor(leftAlone: string[]): string {
  return leftAlone.length > 0 ? `. Belay has no copy of ${listOf(leftAlone)}, and left it alone.` : '';
}

async function chooseCheckpoint({ run }: OpenRun): Promise<CheckpointView | undefined> {
  const earlier = run.checkpoints.filter(({ changesSince }) => changesSince > 0);
  if (earlier.length <= 1) return run.checkpoints[0];
  const deliverables = new Map<string | null, string>(run.tasks.map(({ id, deliverable }) => [id, deliverable]));
  const choices = earlier.map((checkpoint) => ({
    label: label(`To ${checkpoint.moment}`),
    description: label(deliverables.get(checkpoint.task) ?? checkpoint.name),
    value: checkpoint,
  }));
  return choose('Belay: Undo', choices, 'Back to which checkpoint?');
}

export async function tickFinishedTasks(projects: Projects, { run }: OpenRun): Promise<void> {
  requireTrust();
  const source = required(run.source, 'a task list');
  const { file } = await (await import('../../formats/task-lists/place')).fileAndTag(source);
  if (!(await offerToSave(projects, 'Tick', [file]))) return;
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
  const freed = results.reduce((sum, { freedBytes }) => sum + freedBytes, 0);
  for (const folder of removed) log.info(`Removed ${folder}`);
  for (const { path: folder, why } of kept) log.info(`Kept ${folder}: ${why}`);
  if (removed.length + kept.length === 0) return void notify('info', 'There was nothing to clean up.');
  const text = `Removed ${plural(removed.length, 'worktree')}, and kept ${kept.length} in use or with unshipped work. That freed ${size(freed)}.`;
  void notify('info', text, { 'Show Log': ['belay.showLog'] });
}
