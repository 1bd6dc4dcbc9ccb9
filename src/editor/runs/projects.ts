import { realpath } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../../core/base/errors';
import { openProject, type Project } from '../../runtime/store/project';
import type { Host } from '../../system/host';
import { relativeWithin } from './paths';

/** The repositories of the workspace's folders, and any that a run of this window lives in, such as the demo's. */
export class Projects implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly listener = vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh());
  private readonly adopted = new Set<string>();
  private opened: Promise<Project[]> | undefined;
  /** Git reports real paths, and a folder may have been opened through a symbolic link. */
  private readonly realFolders = new Map<string, string>();

  constructor(
    readonly host: Host,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** One for each checkout. */
  all(): Promise<Project[]> {
    const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
    this.opened ??= Promise.all([...folders, ...this.adopted].map((folder) => this.tryOpen(folder))).then((found) =>
      distinct(found.flat(), 'root'),
    );
    return this.opened;
  }

  /** One for each folder of runs, which linked worktrees share. */
  async repositories(): Promise<Project[]> {
    return distinct(await this.all(), 'runsDir');
  }

  async at(root: string): Promise<Project> {
    const project = (await this.all()).find((candidate) => candidate.root === root);
    if (!project) throw new UserError(`${root} is not open in this window. Open that folder to see its runs.`);
    return project;
  }

  /** Opens the project at `folder`, and follows its runs from now on. */
  async adopt(folder: string): Promise<Project> {
    const project = await openProject(folder, this.host);
    if (!(await this.all()).some((known) => known.root === project.root)) {
      this.adopted.add(folder);
      this.refresh();
    }
    return project;
  }

  refresh(): void {
    this.opened = undefined;
    this.changed.fire();
  }

  /** The address under which the person's editors know a real path. */
  uriOf(file: string): vscode.Uri {
    for (const [opened, real] of this.realFolders) {
      const inside = relativeWithin(real, file);
      if (inside !== null) return vscode.Uri.file(path.join(opened, inside));
    }
    return vscode.Uri.file(file);
  }

  realPathOf(uri: vscode.Uri): string {
    for (const [opened, real] of this.realFolders) {
      const inside = relativeWithin(opened, uri.fsPath);
      if (inside !== null) return path.join(real, inside);
    }
    return uri.fsPath;
  }

  private async tryOpen(folder: string): Promise<Project[]> {
    try {
      this.realFolders.set(folder, await realpath(folder));
      return [await openProject(folder, this.host)];
    } catch (error) {
      const { NotARepository } = await import('../../runtime/store/changes');
      if (!(error instanceof NotARepository)) this.log.warn(`Could not open ${folder}`, error);
      return [];
    }
  }

  dispose(): void {
    this.listener.dispose();
    this.changed.dispose();
  }
}

function distinct(projects: Project[], key: 'root' | 'runsDir'): Project[] {
  return projects.filter((project) => projects.find((other) => other[key] === project[key]) === project);
}
