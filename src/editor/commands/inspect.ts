// Commands that only show something.
import { stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../../core/base/errors';
import { resultSpan } from '../../runtime/commands/diff';
import { type FileChange, filesBetween } from '../../runtime/store/changes';
import { planFile } from '../../runtime/store/project';
import { readSummary, runIds } from '../../runtime/store/summaries';
import { logUri, pageUri, treeUri } from '../documents/addresses';
import { type Comparison, comparisonOf, guardedChanges } from '../documents/comparisons';
import { PLAN_PAGE } from '../documents/pages';
import { acknowledge, notify } from '../messages';
import { can, type OpenRun, type Ref } from '../runs/open-run';
import { relativeWithin } from '../runs/paths';
import type { Projects } from '../runs/projects';
import { label } from '../safe-text';
import { choose } from '../start/ask';
import { logTitle } from '../views/wording';
import { runChoice } from './target';

const MAX_RUNS_TO_COMPARE = 30;

/** Of the whole run, or of the task, round, checkpoint, finding or decision that `ref` names. */
export async function viewChanges(open: OpenRun, ref: Ref): Promise<void> {
  if (ref.decision !== undefined) return showComparison(open, ...guardedChanges(open.run, ref.decision));
  const whole = (ref.task ?? ref.round ?? ref.checkpoint ?? ref.finding) === undefined;
  await showComparison(open, {
    ...comparisonOf(open.run, ref),
    ...(whole && (await resultSpan(open.project, open.run.id))),
  });
}

/** What a ship would deliver, which takes in the unshipped work of a chain's earlier links. */
export async function resultFiles({ project, run }: OpenRun): Promise<FileChange[]> {
  const span = await resultSpan(project, run.id);
  return span ? filesBetween(project, span.from, span.to) : [];
}

export async function compareRuns(open: OpenRun): Promise<void> {
  const { project, run } = open;
  const ids = (await runIds(project)).filter((id) => id !== run.id).slice(0, MAX_RUNS_TO_COMPARE);
  const read = await Promise.allSettled(ids.map(async (id) => ({ run: await readSummary(project, id), project })));
  const others = read.flatMap((result) =>
    result.status === 'fulfilled' && can(result.value, 'diff') ? result.value : [],
  );
  if (others.length === 0) throw new UserError('No other run has a result to compare with.');
  const other = await choose('Belay: Compare Results', others.map(runChoice), 'With which run?');
  const [from, to] = [other?.run.tree, run.tree];
  if (from && to) await showComparison(open, { title: 'The results of two runs', from, to });
}

async function showComparison(open: OpenRun, ...parts: Comparison[]): Promise<void> {
  const resources = (await Promise.all(parts.map((part) => resourcesOf(open, part)))).flat();
  if (!parts[0] || resources.length === 0) return void notify('info', 'No file differs.');
  await vscode.commands.executeCommand('vscode.changes', label(parts[0].title, 60), resources);
}

async function resourcesOf(open: OpenRun, { from, to, only }: Comparison): Promise<(vscode.Uri | undefined)[][]> {
  const wanted = only && new Set(only);
  return (await filesBetween(open.project, from, to))
    .filter(({ path: file, oldPath }) => !wanted || wanted.has(file) || wanted.has(oldPath ?? file))
    .map(({ path: file, oldPath, status }) => [
      vscode.Uri.file(path.join(open.project.root, file)),
      status === 'added' ? undefined : treeUri(open, from, oldPath ?? file),
      status === 'deleted' ? undefined : treeUri(open, to, file),
    ]);
}

/** As source, since it is the planner's own Markdown. A plan that is there to be run is a file, so it can be edited. */
export async function openPlan(open: OpenRun, ref: Ref): Promise<void> {
  const uri = can(open, 'launch') ? vscode.Uri.file(planFile(open.run.dir)) : pageUri(PLAN_PAGE, ref);
  await vscode.window.showTextDocument(uri);
}

export async function openLog({ run }: OpenRun, ref: Ref): Promise<void> {
  const editor = await vscode.window.showTextDocument(logUri(ref, logTitle(run, ref)), { preview: true });
  editor.revealRange(editor.document.lineAt(editor.document.lineCount - 1).range);
}

/** `file` comes from a plan or a runner, so it may be outside the repository, a folder, or still to be written. */
export async function openFileOf(projects: Projects, { run }: OpenRun, file: string, line?: number): Promise<void> {
  const folder = run.filesAt;
  const target = path.resolve(folder, file);
  if (relativeWithin(folder, target) === null) throw new UserError(`${file} is outside the repository.`);
  const uri = projects.uriOf(target);
  const stats = await stat(target).catch(() => null);
  if (!stats) return void notify('info', `${file} does not exist${run.end ? '' : ' yet'}.`);
  const selection = line === undefined ? undefined : new vscode.Range(line - 1, 0, line - 1, 0);
  if (stats.isDirectory()) await vscode.commands.executeCommand('revealInExplorer', uri);
  else await vscode.commands.executeCommand('vscode.open', uri, { selection });
}

export async function exportReport(open: OpenRun): Promise<void> {
  const format = await choose('Belay: Export Report', [
    { label: 'Markdown', value: 'md' as const },
    { label: 'JSON', value: 'json' as const },
    { label: 'SARIF', description: 'The findings, for code scanning', value: 'sarif' as const },
  ]);
  if (format === undefined) return;
  const defaultUri = vscode.Uri.file(path.join(open.project.root, `belay-report.${format}`));
  const uri = await vscode.window.showSaveDialog({ title: 'Export Report', defaultUri });
  if (!uri) return;
  await writeFile(
    uri.fsPath,
    await (await import('../../runtime/store/report')).reportOf(open.project, open.run, format),
  );
  acknowledge(`Exported ${path.basename(uri.fsPath)}`);
}
