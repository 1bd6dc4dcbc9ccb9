// Where a run is to happen, and what has to be in order there before it starts.
import path from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../../core/base/errors';
import { initRepository, NotARepository } from '../../runtime/store/changes';
import type { Project } from '../../runtime/store/project';
import { confirm } from '../messages';
import type { Projects } from '../runs/projects';
import { label } from '../safe-text';
import { choose } from './ask';

/** The workspace's folder. With several, the person chooses, and the one that they are editing in comes first. */
export async function askFolder(): Promise<string | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new UserError('Belay works on a folder in a git repository. Open one first.');
  if (folders.length === 1) return folders[0]?.uri.fsPath;
  const editing = vscode.window.activeTextEditor?.document.uri;
  const active = editing && vscode.workspace.getWorkspaceFolder(editing);
  const choices = folders
    .toSorted((a, b) => Number(b.index === active?.index) - Number(a.index === active?.index))
    .map(({ name, uri }) => ({ label: `$(repo) ${label(name)}`, description: label(uri.fsPath), value: uri.fsPath }));
  return choose('Belay', choices, 'In which repository?');
}

/** The project at `folder`. One without git is offered `git init`, and is undefined if the person declines. */
export async function projectAt(projects: Projects, folder: string): Promise<Project | undefined> {
  try {
    return await projects.adopt(folder);
  } catch (error) {
    if (!(error instanceof NotARepository)) throw error;
  }
  const why = 'Belay keeps its checkpoints and its record in git. This runs "git init" there, and commits nothing.';
  if (!(await confirm(`${path.basename(folder)} is not a git repository.`, why, 'Initialize Repository')))
    return undefined;
  await initRepository(folder, projects.host.env);
  return projects.adopt(folder);
}
