import path from 'node:path';
import type { ProofView } from '../../core/views/summary';
import type { Queue, QueueItem } from '../../runtime/queue/view';
import type { Project } from '../../runtime/store/project';
import { can, type OpenRun, targetOf } from '../runs/open-run';
import { dotted, label, markdownText, paragraphs } from '../safe-text';
import { type Icon, ICONS, type Row } from '../views/row';
import { runRowBase } from '../views/run-row';
import { decisionRow } from '../views/task-rows';
import { costOf } from '../views/wording';
import type { OpenQueue } from './queue-view';

const PROOF_ICONS: Record<ProofView['state'], Icon> = {
  met: ICONS.pass,
  unmet: ICONS.fail,
  waived: ['circle-slash', 'list.warningForeground'],
  none: ['dash', 'disabledForeground'],
};

/** Grouped by repository only when several have a queue. */
export function queueRows(queues: readonly OpenQueue[]): Row[] {
  const groups = queues.map(({ queue, project }) => ({
    id: project.root,
    label: label(path.basename(project.root)),
    unfolded: true,
    children: queue.items.map((item) => itemRow(project, item)),
  }));
  return groups.length > 1 ? groups : groups.flatMap(({ children }) => children);
}

function itemRow(project: Project, item: QueueItem): Row {
  const { id, goal, run, note, after, branch } = item;
  const open = run && { run, project };
  const base = open && runRowBase(open);
  const asks = open !== null && can(open, 'decide');
  return {
    ...base,
    // VS Code keeps a row folded for as long as its id stays the same.
    id: `${project.root}/${id}/${asks ? 'asks' : ''}`,
    label: label(`${id} ${goal}`, 32),
    description: label(dotted(standingOf(item), run && costOf(run), note ?? (!run && after && `after ${after}`))),
    tooltip: paragraphs(base?.tooltip ?? markdownText(goal.slice(0, 600)), markdownText(dotted(branch, note))),
    icon: asks ? ICONS.needsYou : (base?.icon ?? (item.standing === 'done' ? ICONS.pass : ICONS.pending)),
    menus: ['queued', ...(open && can(open, 'diff') ? ['diff'] : [])],
    item: { root: project.root, id },
    children: open ? partsOf(open, item) : [],
    unfolded: asks,
  };
}

function partsOf(open: OpenRun, { branch, pullRequest }: QueueItem): Row[] {
  const { run } = open;
  const changes: Row = {
    id: `${run.id}/changes`,
    label: 'Changes',
    description: label(pullRequest ?? branch ?? ''),
    icon: ['diff-multiple'],
    click: 'belay.viewChanges',
    ...targetOf(open),
  };
  const proof = run.end && run.hasProof ? run.proof : [];
  return [
    ...(can(open, 'decide') ? run.decisions.map((decision) => decisionRow(open, decision)) : []),
    ...(can(open, 'diff') ? [changes] : []),
    ...proof.map(({ id, title, state, text }) => ({
      id: `${run.id}/proof/${id}`,
      label: title,
      description: label(text),
      tooltip: markdownText(text),
      icon: PROOF_ICONS[state],
      status: state,
    })),
  ];
}

export function standingOf({ run, standing, branch, outcome }: QueueItem): string {
  if (standing === 'done') return branch === null ? 'Succeeded' : 'Shipped';
  return run?.title ?? (outcome === null ? 'Queued' : 'Deleted');
}

/** Its driver is on an item, or is about to be. One that only waits for answers is not busy. */
export function isBusy({ driver, items }: Queue): boolean {
  const isNext = ({ state, note, outcome, standing }: QueueItem): boolean =>
    note === null && (state === 'queued' || state === 'paused' || (outcome === 'succeeded' && standing !== 'done'));
  return driver !== null && items.some((item) => item.state === 'running' || isNext(item));
}

/** "2 shipped, 1 waiting for you". */
export function tallyOf(queues: readonly OpenQueue[]): string {
  const counts = new Map<string, number>();
  for (const item of queues.flatMap(({ queue }) => queue.items)) {
    const name = standingOf(item).toLowerCase();
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts].map(([name, count]) => `${count} ${name}`).join(', ');
}
