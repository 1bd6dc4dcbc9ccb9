import { duration, plural } from '../../core/base/text';
import type { CallView, CheckpointView, RoundView } from '../../core/views/summary';
import type { CommandId } from '../commands/ids';
import { can, type OpenRun, type Ref, targetOf } from '../runs/open-run';
import { dotted, label, markdownText, paragraphs } from '../safe-text';
import { findingRow } from './finding-rows';
import { ICONS, type Row } from './row';
import { runRowBase, tookOf } from './run-row';
import { assuranceWords, costOf, fateOf } from './wording';

/** A run, or why its journal could not be read. */
export type Entry = OpenRun | { ref: Ref; problem: string };

/** Runs by the day on which they started, from entries that are newest first. */
export function dayRows(entries: readonly Entry[], now: number): Row[] {
  const days = new Map<string, Row[]>();
  const runs = new Map(entries.flatMap((entry) => ('run' in entry ? [[entry.run.id, entry] as const] : [])));
  const continued = new Set([...runs.values()].map(({ run }) => run.continues));
  const chainTo = (open: OpenRun): OpenRun[] => {
    const earlier = runs.get(open.run.continues ?? '');
    return [...(earlier ? chainTo(earlier) : []), open];
  };
  for (const entry of entries.filter((each) => !('run' in each && continued.has(each.run.id)))) {
    const day = dayOf('run' in entry ? entry.run.startedAt : timeIn(entry.ref.runId), now);
    days.set(day, [
      ...(days.get(day) ?? []),
      'run' in entry ? chainRow(entry, chainTo(entry)) : unreadableRow(entry.ref, entry.problem),
    ]);
  }
  return [...days].map(([day, children]) => ({ id: day, label: day, children, unfolded: true }));
}

function timeIn(runId: string): number {
  return Date.parse(runId.replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d).*/, '$1-$2-$3T$4:$5:$6Z'));
}

function dayOf(at: number, now: number): string {
  const [day, today] = [new Date(at), new Date(now)];
  if (day.toDateString() === today.toDateString()) return 'Today';
  today.setDate(today.getDate() - 1);
  return day.toDateString() === today.toDateString() ? 'Yesterday' : day.toDateString();
}

function unreadableRow(ref: Ref, problem: string): Row {
  return {
    id: ref.runId,
    label: label(ref.runId),
    description: label(problem),
    tooltip: markdownText(problem),
    icon: ICONS.unknown,
  };
}

/** A chain goes by its first goal, and stands where its last link does. */
function chainRow(last: OpenRun, links: OpenRun[]): Row {
  const row = runRow(last);
  const [first = last] = links;
  if (first === last) return row;
  return {
    ...row,
    id: `${first.run.id}/chain`,
    label: label(first.run.goal, 60),
    description: dotted(fateOf(last.run), plural(links.length - 1, 'follow-up')),
    children: links.map(runRow),
  };
}

function runRow(open: OpenRun): Row {
  const { run } = open;
  return {
    ...runRowBase(open),
    label: label(run.goal, 60),
    description: dotted(fateOf(run), tookOf(open), costOf(run), ...assuranceWords(run)),
    children: () => partsOf(open),
    revision: run.updatedAt,
  };
}

function partsOf(open: OpenRun): Row[] {
  const { run } = open;
  const { id } = run;
  const page = (name: string, icon: string, click: CommandId): Row => {
    return { id: `${id}/${name}`, label: name, icon: [icon], click, ...targetOf(open) };
  };
  const folder = <T>(name: string, icon: string, items: T[], rowOf: (item: T) => Row): Row[] => {
    const children = (): Row[] => items.map(rowOf);
    return items.length > 0
      ? [{ id: `${id}/${name}`, label: name, description: `${items.length}`, icon: [icon], children }]
      : [];
  };
  return [
    ...(can(open, 'plan') ? [page('Plan', 'checklist', 'belay.openPlan')] : []),
    ...folder('Rounds', 'eye', run.rounds, (round) => roundRow(open, round)),
    ...folder('Transcripts', 'output', run.calls, (call) => transcriptRow(open, call)),
    ...folder('Checkpoints', 'git-commit', run.checkpoints, (checkpoint) => checkpointRow(open, checkpoint)),
    page('Report', 'book', 'belay.openReport'),
  ];
}

function roundRow(open: OpenRun, { number, phase, result }: RoundView): Row {
  const id = `${open.run.id}/round/${number}`;
  const raised = open.run.findings.filter((finding) => result?.raised.includes(finding.id));
  const tally = result && `${raised.length} new, ${result.resolved.length} resolved, ${result.stillOpen.length} open`;
  const said = result?.reviewers.map(({ agent, verdict, summary }) =>
    markdownText(`${agent} (${verdict}): ${summary}`),
  );
  return {
    id,
    label: `Round ${number}`,
    icon: result?.stillOpen.length === 0 ? ICONS.pass : ['comment-discussion'],
    description: dotted(phase === 'plan' && 'plan', tally ?? 'not finished'),
    tooltip: said && paragraphs(...said),
    ...(phase === 'code' && { menus: ['round', 'diff'], click: 'belay.viewChanges' }),
    ...targetOf(open, { round: number }),
    children: raised.map((finding) => ({ ...findingRow(open, finding), id: `${id}/${finding.id}` })),
  };
}

function transcriptRow(open: OpenRun, { stepId, title, agent, activeMs, result }: CallView): Row {
  return {
    id: `${open.run.id}/transcript/${stepId}`,
    label: label(title),
    icon: ['hubot'],
    description: label(dotted(agent, duration(activeMs), result !== 'replied' && (result ?? 'running'))),
    click: 'belay.openLog',
    ...targetOf(open, { log: { kind: 'transcript', stepId } }),
  };
}

function checkpointRow(open: OpenRun, { name, changesSince: later, at }: CheckpointView): Row {
  const time = new Date(at).toLocaleTimeString(undefined, { timeStyle: 'short' });
  return {
    id: `${open.run.id}/checkpoint/${name}`,
    label: label(name),
    icon: ['circle-small-filled'],
    description: dotted(time, later > 0 && `${plural(later, 'change')} since`),
    ...(later > 0 && {
      menus: ['checkpoint', 'diff', ...(can(open, 'undo') ? ['undo'] : [])],
      click: 'belay.viewChanges',
    }),
    ...targetOf(open, { checkpoint: name }),
  };
}
