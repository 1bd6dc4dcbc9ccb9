// Every command of the manifest, and what it does.
import * as vscode from 'vscode';
import type { Drafts } from '../comments/drafts';
import type { Announcer } from '../decisions/announcer';
import { Decider } from '../decisions/decider';
import { pageUri } from '../documents/addresses';
import { type Pages, REPORT_PAGE, showRendered } from '../documents/pages';
import { FindingActions } from '../findings/actions';
import type { Threads } from '../findings/threads';
import type { FindingTracker } from '../findings/tracker';
import { requireTrust } from '../messages';
import type { QueueView } from '../queue/queue-view';
import type { Drivers } from '../runs/drivers';
import { targetOf } from '../runs/open-run';
import type { Projects } from '../runs/projects';
import { refIn } from '../runs/ref-schema';
import type { RunStore } from '../runs/run-store';
import type { Starter } from '../start/starter';
import type { HistoryView } from '../views/history-view';
import { amend, cancel, raiseLimits, resume, setRope, steer } from './control';
import { audit, checkSetup, setUpProject } from './examine';
import type { CommandId } from './ids';
import { compareRuns, exportReport, openLog, openPlan, viewChanges } from './inspect';
import { askForMore, sendComments } from './more';
import { clean, deleteRun, tickFinishedTasks, undo } from './results';
import { type Handler, onRun } from './target';

export interface Parts {
  projects: Projects;
  store: RunStore;
  drivers: Drivers;
  announcer: Announcer;
  tracker: FindingTracker;
  threads: Threads;
  drafts: Drafts;
  pages: Pages;
  history: HistoryView;
  queue: QueueView;
  log: vscode.LogOutputChannel;
}

export function tableOf(parts: Parts): Record<CommandId, Handler> {
  const { projects, store, drivers, announcer, tracker, threads, drafts, pages, history, queue, log } = parts;
  const findings = new FindingActions(store, drivers, tracker, threads, pages);
  const decider = new Decider(store, drivers, announcer, findings);
  let loaded: Starter | undefined;
  const starter = async (): Promise<Starter> => {
    requireTrust();
    const { Starter } = await import('../start/starter');
    return (loaded ??= new Starter(projects, drivers));
  };
  return {
    'belay.startLoop': async () => (await starter()).fromGoal(),
    'belay.startFromIssues': async () => (await starter()).fromIssues(),
    'belay.runFile': async (file) => (await starter()).fromFile(uriIn(file)),
    'belay.runPlan': onRun(store, 'launch', async (open) => (await starter()).fromPlan(open)),
    'belay.reviewChanges': async (scm) => (await starter()).review(rootIn(scm)),
    'belay.verifyChanges': async (scm) => (await starter()).verify(rootIn(scm)),
    'belay.tryDemo': async () => (await starter()).demo(),
    'belay.setUpProject': () => setUpProject(projects, pages),
    'belay.checkSetup': () => checkSetup(projects.host, pages),

    'belay.runQueue': async () => (await import('../queue/commands')).runQueue(queue),
    'belay.pauseQueue': async () => (await import('../queue/commands')).pauseQueue(queue),
    'belay.cancelQueue': async () => (await import('../queue/commands')).endQueue(queue),
    'belay.removeFromQueue': async (row) => (await import('../queue/commands')).remove(projects, queue, row),
    'belay.removeFinished': async () => (await import('../queue/commands')).remove(projects, queue, null),
    'belay.showQueueSummary': async () => (await import('../queue/commands')).showSummary(queue, pages),

    'belay.showDecisions': () => decider.showPending(),
    'belay.decide': onRun(store, 'decide', (open, ref) => decider.decide(open, ref)),
    'belay.pause': onRun(store, 'pause', (open) => drivers.send(open, { type: 'pause' })),
    'belay.resume': onRun(store, 'resume', (open) => resume(drivers, open)),
    'belay.cancel': onRun(store, 'cancel', (open) => cancel(drivers, open)),
    'belay.steer': onRun(store, 'steer', (open) => steer(drivers, open)),
    'belay.setRope': onRun(store, 'rope', (open) => setRope(drivers, open)),
    'belay.amend': onRun(store, 'amend', amend),
    'belay.raiseLimits': onRun(store, 'raise', (open) => raiseLimits(drivers, open)),
    'belay.retryNow': onRun(store, 'retry', (open) => drivers.send(open, { type: 'retry-now' })),
    'belay.rejectFindings': onRun(store, 'reject', (open, ref, selection) =>
      findings.close('reject', open, ref, selection),
    ),
    'belay.acceptFindings': onRun(store, 'reject', (open, ref, selection) =>
      findings.close('accept', open, ref, selection),
    ),
    'belay.restoreFindings': onRun(store, 'decide', (open, ref) => findings.restore(open, ref)),
    'belay.replyToFinding': (reply) => findings.reply(reply),
    'belay.addComment': (reply) => drafts.add(reply as vscode.CommentReply),
    'belay.discardComment': (thread) => drafts.discard(thread as vscode.CommentThread),
    'belay.sendComments': (argument) => {
      const ref = refIn(argument) ?? drafts.refOf(argument) ?? drafts.latest;
      return onRun(store, 'comment', (open) => sendComments(parts, open))({ ref });
    },
    'belay.askForMore': onRun(store, 'more', (open, _ref, typed) => askForMore(parts, open, typed)),
    'belay.ship': onRun(store, 'ship', async (open, _ref, way) => (await import('./ship')).ship(projects, open, way)),
    'belay.undo': onRun(store, 'undo', (open, ref) => undo(projects, open, ref)),
    'belay.tickTasks': onRun(store, 'tick', (open) => tickFinishedTasks(projects, open)),
    'belay.deleteRun': onRun(store, 'delete', deleteRun),
    'belay.clean': () => clean(projects, log),

    'belay.openRun': onRun(store, null, async ({ project }, { runId, decision }) => {
      await store.select(project, runId);
      await vscode.commands.executeCommand('belay.plan.focus', { preserveFocus: decision === undefined });
    }),
    'belay.viewChanges': onRun(store, 'diff', viewChanges),
    'belay.compareRuns': onRun(store, 'diff', compareRuns),
    'belay.openReport': onRun(store, null, (open) => showRendered(pageUri(REPORT_PAGE, targetOf(open).ref))),
    'belay.openPlan': onRun(store, 'plan', openPlan),
    'belay.exportReport': onRun(store, null, exportReport),
    'belay.openLog': onRun(store, null, openLog),
    'belay.audit': onRun(store, null, (open) => audit(open, pages)),
    'belay.openFinding': onRun(store, null, (open, ref) => findings.open(open, ref)),
    'belay.discussFinding': onRun(store, null, (open, ref) => findings.discuss(open, ref)),
    'belay.showFix': onRun(store, null, viewChanges),
    'belay.refreshHistory': () => history.refresh(),
    'belay.showOlderRuns': () => history.showOlder(),
    'belay.showLog': () => log.show(),
  };
}

function rootIn(scm: unknown): vscode.Uri | undefined {
  return uriIn((scm as vscode.SourceControl | undefined)?.rootUri);
}

function uriIn(argument: unknown): vscode.Uri | undefined {
  return argument instanceof vscode.Uri ? argument : undefined;
}
