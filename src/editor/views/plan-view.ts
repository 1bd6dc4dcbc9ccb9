// Gives the Plan panel its run, and carries out what is done there.
import * as vscode from 'vscode';
import type { Summary } from '../../core/views/summary';
import type { FileChange } from '../../runtime/store/changes';
import type { CommandId } from '../commands/ids';
import type { Drafts } from '../comments/drafts';
import { pendingDecisions } from '../decisions/announcer';
import { execute, showError } from '../messages';
import { PanelMemory } from '../plan-panel/memory';
import type { PanelAction, PanelCommand } from '../plan-panel/messages';
import { PlanPanel } from '../plan-panel/panel';
import type { Drivers } from '../runs/drivers';
import { type OpenRun, type Ref, targetOf } from '../runs/open-run';
import type { Projects } from '../runs/projects';
import type { RunStore } from '../runs/run-store';

const COMMANDS: Record<PanelCommand, CommandId> = {
  start: 'belay.startLoop',
  demo: 'belay.tryDemo',
  'view-changes': 'belay.viewChanges',
  apply: 'belay.ship',
  ship: 'belay.ship',
  redo: 'belay.undo',
  undo: 'belay.undo',
  resume: 'belay.resume',
  pause: 'belay.pause',
  // It asks for the limit that the run ran into.
  'raise-limits': 'belay.resume',
  'run-plan': 'belay.runPlan',
  'edit-plan': 'belay.openPlan',
  report: 'belay.openReport',
  'send-comments': 'belay.sendComments',
  'earlier-link': 'belay.openRun',
  'later-link': 'belay.openRun',
};

interface Parts {
  projects: Projects;
  store: RunStore;
  drivers: Drivers;
  drafts: Drafts;
  log: vscode.LogOutputChannel;
}

export function registerPlanView(context: vscode.ExtensionContext, parts: Parts): vscode.Disposable {
  const { store, drafts, log } = parts;
  const memory = new PanelMemory(vscode.Uri.joinPath(context.globalStorageUri, 'panel').fsPath);
  const panel = new PlanPanel(context.extensionUri, memory, (action) =>
    carryOut(action, parts).catch((error: unknown) => showError(log, error)),
  );
  const briefs = new Set<string>();
  let files: { of: string; changes: FileChange[] } | undefined;

  const update = (): void => {
    bringNewBriefForward(store, briefs);
    const { current } = store;
    const of = current && listsFiles(current) ? `${current.run.id} ${current.run.changes.length}` : undefined;
    if (current && of && files?.of !== of) {
      const asked = (files = { of, changes: [] as FileChange[] });
      import('../commands/inspect')
        .then(({ resultFiles }) => resultFiles(current))
        .then((changes) => (asked.changes = changes))
        .then(update, (error: unknown) => log.warn('Could not list the changed files', error));
    }
    const unsentComments = current ? drafts.of(current.run.id).length : 0;
    panel.show(current?.run, { files: of && files ? files.changes : [], unsentComments });
  };
  return vscode.Disposable.from(
    panel,
    vscode.window.registerWebviewViewProvider('belay.plan', panel),
    store.onDidChange(update),
    drafts.onDidChange(update),
  );
}

function listsFiles({ run }: OpenRun): boolean {
  return run.end !== null || run.decisions.some(({ kind }) => kind === 'attestation');
}

/** Another run's brief takes the panel once, but never from a brief that is being read. */
function bringNewBriefForward(store: RunStore, seen: Set<string>): void {
  const briefs = pendingDecisions(store).filter(({ decision }) => decision.kind === 'plan_approval');
  const reading = briefs.find(({ open }) => open === store.current);
  const next = reading ?? briefs.find(({ key }) => !seen.has(key));
  if (!next) return;
  if (!seen.has(next.key)) void store.select(next.open.project, next.open.run.id);
  seen.add(next.key);
}

/** What a button's command is about, where that is not simply the run. */
function partFor(command: PanelCommand, { redo, continues, next, id }: Summary): Partial<Ref> {
  if (command === 'redo') return { checkpoint: redo ?? undefined };
  if (command === 'earlier-link') return { runId: continues ?? id };
  return command === 'later-link' ? { runId: next ?? id } : {};
}

async function carryOut(action: PanelAction, { projects, store, drivers }: Parts): Promise<void> {
  const open = store.find(action.runId ?? undefined);
  const run = (command: CommandId, part?: Partial<Ref>, ...more: unknown[]): Promise<void> =>
    execute(command, open && targetOf(open, part), ...more);
  switch (action.type) {
    case 'command':
      if (action.command === 'apply') return run(COMMANDS.apply, {}, 'apply');
      return run(COMMANDS[action.command], open && partFor(action.command, open.run));
    case 'more':
      return run('belay.askForMore', {}, action.text);
    case 'open-finding':
      return run('belay.openFinding', { finding: action.finding });
    case 'open-changes':
      return run('belay.viewChanges', { decision: action.decision });
    case 'open-transcript':
      return run('belay.openLog', { log: { kind: 'transcript', stepId: action.stepId } });
    case 'open-file':
      return open && (await import('../commands/inspect')).openFileOf(projects, open, action.path, action.line);
    case 'request':
      return open && drivers.send(open, action.request);
  }
}
