// The extension's wiring. Every surface is drawn from the store, and every action goes through the command table.
// What reads a journal, parses or acts is imported on first use, so a workspace without runs loads none of it.
import * as vscode from 'vscode';
import { registerChatTools } from './editor/chat-tools';
import { registerCommands } from './editor/commands/register';
import { Drafts } from './editor/comments/drafts';
import { Announcer } from './editor/decisions/announcer';
import { LOG_SCHEME, TEXT_SCHEME, TREE_SCHEME } from './editor/documents/addresses';
import { Logs } from './editor/documents/logs';
import { Pages } from './editor/documents/pages';
import { loadFileSupportOnDemand } from './editor/file-support';
import { registerLenses } from './editor/findings/lenses';
import { registerProblems } from './editor/findings/problems';
import { Threads } from './editor/findings/threads';
import { FindingTracker } from './editor/findings/tracker';
import { showError } from './editor/messages';
import { QueueView } from './editor/queue/queue-view';
import { pickUpAfterReload } from './editor/runs/after-reload';
import { Drivers } from './editor/runs/drivers';
import { Projects } from './editor/runs/projects';
import { ReloadMarks } from './editor/runs/reload-marks';
import { RunStore } from './editor/runs/run-store';
import { reportSaves } from './editor/runs/saves';
import { offerDemoInSample } from './editor/start/sample';
import { registerContextKeys } from './editor/views/context-keys';
import { registerFindingsView } from './editor/views/findings-view';
import { HistoryView } from './editor/views/history-view';
import { announceOutcomes } from './editor/views/outcomes';
import { registerPlanView } from './editor/views/plan-view';
import { keepWorktreesOutOfSourceControl } from './editor/views/source-control';
import { registerStatusBar } from './editor/views/status-bar';
import { registerTasksView } from './editor/views/tasks-view';
import { withAgentExtensions } from './system/extensions';

/** VS Code gives `deactivate` no argument, and waits for nothing else. */
let stop: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Belay', { log: true });
  const env = withAgentExtensions(process.env, (id) => vscode.extensions.getExtension(id)?.extensionPath);
  const projects = new Projects({ installDir: context.extensionPath, env, name: 'VS Code' }, log);
  const store = new RunStore(projects, log);
  const marks = new ReloadMarks(context.globalStorageUri);
  const drivers = new Drivers(store, marks, log);
  const pages = new Pages(store, log);
  const logs = new Logs(projects, log);
  const tracker = new FindingTracker(projects, store, log);
  const threads = new Threads(store, tracker);
  const drafts = new Drafts(projects, store, context.workspaceState);
  const announcer = new Announcer(store, context.workspaceState);
  const history = new HistoryView(projects, store, log);
  const queue = new QueueView(projects, store, log);

  context.subscriptions.push(
    ...[projects, store, pages, logs, tracker, threads, drafts, announcer, history, queue],
    registerCommands(context.extension, {
      projects,
      store,
      drivers,
      announcer,
      tracker,
      threads,
      drafts,
      pages,
      history,
      queue,
      log,
    }),
    registerTasksView(store),
    registerFindingsView(store, tracker),
    registerPlanView(context, { projects, store, drivers, drafts, log }),
    registerStatusBar(store),
    registerContextKeys(store),
    announceOutcomes(store, queue),
    registerLenses(tracker),
    registerProblems(tracker),
    keepWorktreesOutOfSourceControl(log),
    reportSaves(projects, store, log),
    vscode.workspace.registerTextDocumentContentProvider(TREE_SCHEME, {
      provideTextDocumentContent: async (uri) =>
        (await import('./editor/documents/tree-files')).treeFileText(projects, uri),
    }),
    vscode.workspace.registerTextDocumentContentProvider(LOG_SCHEME, logs),
    vscode.workspace.registerTextDocumentContentProvider(TEXT_SCHEME, pages),
    vscode.workspace.onDidGrantWorkspaceTrust(() => projects.refresh()),
    loadFileSupportOnDemand(log),
    registerChatTools((id) => store.lookUp(id), process.env),
    log,
  );
  stop = () => drivers.abandon();
  for (const opening of [pickUpAfterReload(marks, projects, store, drivers), offerDemoInSample(projects)]) {
    opening.catch((error: unknown) => showError(log, error));
  }
}

export async function deactivate(): Promise<void> {
  await stop?.();
}
