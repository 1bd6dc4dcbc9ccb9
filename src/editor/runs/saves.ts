import * as vscode from 'vscode';
import type { Drivers } from './drivers';
import { relativeWithin } from './paths';
import type { Projects } from './projects';
import type { RunStore } from './run-store';

/** Tells a run in place which changes are the person's, so that they are not held against its worker. */
export function reportSaves(
  projects: Projects,
  store: RunStore,
  drivers: Drivers,
  log: vscode.LogOutputChannel,
): vscode.Disposable {
  const report = (uris: readonly vscode.Uri[]): void => {
    if (!vscode.workspace.isTrusted) return;
    const files = uris.filter((uri) => uri.scheme === 'file').map((uri) => projects.realPathOf(uri));
    // While no step is under way, every change is the person's anyway.
    for (const open of store.shown.filter(({ run }) => run.steps.length > 0 && run.isInPlace && run.damage === null)) {
      const paths = files.flatMap((file) => relativeWithin(open.run.root, file) ?? []);
      if (paths.length === 0) continue;
      drivers
        .send(open, { type: 'files-saved', paths })
        .catch((error: unknown) => log.warn('A save went unreported', error));
    }
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidSaveTextDocument(({ uri }) => report([uri])),
    vscode.workspace.onDidSaveNotebookDocument(({ uri }) => report([uri])),
    vscode.workspace.onDidCreateFiles(({ files }) => report(files)),
    vscode.workspace.onDidDeleteFiles(({ files }) => report(files)),
    vscode.workspace.onDidRenameFiles(({ files }) => report(files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]))),
  );
}
