// VS Code's git extension lists every worktree that it comes across as a repository of its own.
import * as vscode from 'vscode';

interface Repository {
  rootUri: vscode.Uri;
}

interface GitExtension {
  enabled: boolean;
  getAPI(version: 1): { repositories: Repository[]; onDidOpenRepository: vscode.Event<Repository> };
}

const RUN_WORKTREE = /\/belay\/worktrees\/[^/]+\/[^/]+$/;

/** A commit made in one would not be the verified result. One that the person has opened as a folder stays. */
export function keepWorktreesOutOfSourceControl(log: vscode.LogOutputChannel): vscode.Disposable {
  let listener: vscode.Disposable | undefined;
  const close = ({ rootUri }: Repository): void => {
    if (!RUN_WORKTREE.test(rootUri.path) || vscode.workspace.getWorkspaceFolder(rootUri)) return;
    void vscode.commands.executeCommand('git.close', rootUri);
  };
  const listen = async (): Promise<void> => {
    const git = await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate();
    if (!git?.enabled || listener) return;
    const { repositories, onDidOpenRepository } = git.getAPI(1);
    listener = onDidOpenRepository(close);
    repositories.forEach(close);
  };
  const start = (): void => void listen().catch((error: unknown) => log.warn('Could not reach Source Control', error));
  start();
  // The git extension comes only with trust.
  return vscode.Disposable.from(vscode.extensions.onDidChange(start), { dispose: () => void listener?.dispose() });
}
