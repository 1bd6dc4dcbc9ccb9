import path from 'node:path';
import * as vscode from 'vscode';
import { listOf, plural } from '../../core/base/text';
import { resultSpan } from '../../runtime/commands/diff';
import { filesBetween } from '../../runtime/store/changes';
import type { OpenRun } from './open-run';
import { relativeWithin } from './paths';
import type { Projects } from './projects';

const REASONS = {
  Start: 'Agents and checks see only what is on disk.',
  Ship: 'Only what is on disk is shipped, and saving later could write over the result.',
  Undo: 'Belay changes these files on disk, so saving later would write over that.',
  Tick: 'Belay changes the list on disk, so saving later would write over that.',
};

/** `places` are the files and folders that the action reads or writes. False when the person backs out. */
export async function offerToSave(
  projects: Projects,
  action: keyof typeof REASONS,
  places: string[],
): Promise<boolean> {
  const isTouched = (uri: vscode.Uri): boolean =>
    places.some((place) => [uri.fsPath, projects.realPathOf(uri)].some((file) => relativeWithin(place, file) !== null));
  const unsaved = unsavedDocuments().filter(({ uri }) => isTouched(uri));
  if (unsaved.length === 0) return true;
  const names = listOf(unsaved.map(({ uri }) => path.basename(uri.fsPath)));
  const [save, skip] = [`Save and ${action}`, `${action} Without Saving`];
  const answer = await vscode.window.showWarningMessage(
    `Save ${plural(unsaved.length, 'file')} first?`,
    { modal: true, detail: `${REASONS[action]} Not saved: ${names}.` },
    save,
    skip,
  );
  if (answer !== save) return answer === skip;
  return (await Promise.all(unsaved.map((document) => Promise.resolve(document.save())))).every(Boolean);
}

/** Every file that the run or its chain has changed, in the checkout and in its worktree. */
export async function placesOf({ project, run }: OpenRun): Promise<string[]> {
  const files = new Set<string>();
  if (unsavedDocuments().length === 0) return [];
  const chain = await resultSpan(project, run.id);
  for (const { from, to } of chain ? [chain, ...run.changes] : run.changes) {
    for (const { path: file, oldPath } of await filesBetween(project, from, to)) files.add(file).add(oldPath ?? file);
  }
  return [...files].flatMap((file) => [path.join(run.root, file), path.join(run.workdir, file)]);
}

function unsavedDocuments(): (vscode.TextDocument | vscode.NotebookDocument)[] {
  const { textDocuments, notebookDocuments } = vscode.workspace;
  return [...textDocuments, ...notebookDocuments].filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file');
}
