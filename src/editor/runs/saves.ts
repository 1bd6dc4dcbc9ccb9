// Tells a run in place what the person changes from the editor, so that it is neither held against the worker nor undone.
import { lstat, readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import type { OpenRun } from './open-run';
import { relativeWithin } from './paths';
import type { Projects } from './projects';
import type { RunStore } from './run-store';

/** By real path. A file that is not there has no entry. */
type Contents = Map<string, Uint8Array>;

const NOT_THE_PROJECTS = ['.git', 'node_modules'];

/** Each write is reported as the disk before and after it, so a save with nothing typed claims no line. */
export function reportSaves(projects: Projects, store: RunStore, log: vscode.LogOutputChannel): vscode.Disposable {
  const earlier = new Map<string, Promise<Contents>>();
  let reporting = Promise.resolve();

  // While no step is under way, every change is the person's anyway.
  const runsAt = (place: string): OpenRun[] =>
    store.shown.filter(
      ({ run }) =>
        run.steps.length > 0 && run.isInPlace && run.damage === null && relativeWithin(run.root, place) !== null,
    );
  const placesOf = (uris: readonly vscode.Uri[]): string[] =>
    uris.filter(({ scheme }) => scheme === 'file' && vscode.workspace.isTrusted).map((uri) => projects.realPathOf(uri));

  const before = async (uris: readonly vscode.Uri[]): Promise<undefined> => {
    const places = placesOf(uris).filter((place) => runsAt(place).length > 0);
    for (const place of places) earlier.set(place, contentsOf(place));
    await Promise.all(places.map(async (place) => earlier.get(place)));
  };
  const after = (uris: readonly vscode.Uri[]): void => {
    for (const place of placesOf(uris)) {
      const [was, runs] = [earlier.get(place), runsAt(place)];
      earlier.delete(place);
      if (!was || runs.length === 0) continue;
      const is = contentsOf(place);
      reporting = reporting
        .then(async () => report(runs, await was, await is))
        .catch((error: unknown) => log.warn('A save went unreported', error));
    }
  };
  const bothEnds = ({ files }: Pick<vscode.FileRenameEvent, 'files'>): vscode.Uri[] =>
    files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]);

  const { workspace } = vscode;
  return vscode.Disposable.from(
    // "Save without Formatting" gives no warning, so the disk is also read when typing begins.
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document.isDirty && contentChanges.length === 0) void before([document.uri]);
    }),
    workspace.onWillSaveTextDocument((event) => event.waitUntil(before([event.document.uri]))),
    workspace.onDidSaveTextDocument(({ uri }) => after([uri])),
    workspace.onWillSaveNotebookDocument((event) => event.waitUntil(before([event.notebook.uri]))),
    workspace.onDidSaveNotebookDocument(({ uri }) => after([uri])),
    workspace.onWillCreateFiles((event) => event.waitUntil(before(event.files))),
    workspace.onDidCreateFiles(({ files }) => after(files)),
    workspace.onWillDeleteFiles((event) => event.waitUntil(before(event.files))),
    workspace.onDidDeleteFiles(({ files }) => after(files)),
    workspace.onWillRenameFiles((event) => event.waitUntil(before(bothEnds(event)))),
    workspace.onDidRenameFiles((event) => after(bothEnds(event))),
  );
}

async function report(runs: OpenRun[], before: Contents, after: Contents): Promise<void> {
  const { reportEdits } = await import('../../runtime/commands/edits');
  for (const { project, run } of runs) {
    const saves = [...new Set([...before.keys(), ...after.keys()])].map((file) => ({
      path: relativeWithin(run.root, file) ?? '',
      before: before.get(file) ?? null,
      after: after.get(file) ?? null,
    }));
    await reportEdits(project, run.id, saves);
  }
}

/** Of a file, or of every file in a folder. */
async function contentsOf(place: string, found: Contents = new Map()): Promise<Contents> {
  if (NOT_THE_PROJECTS.includes(path.basename(place))) return found;
  try {
    const stats = await lstat(place);
    if (stats.isFile()) found.set(place, await readFile(place));
    if (stats.isDirectory()) for (const name of await readdir(place)) await contentsOf(path.join(place, name), found);
  } catch {
    // It is not there yet, or no longer.
  }
  return found;
}
