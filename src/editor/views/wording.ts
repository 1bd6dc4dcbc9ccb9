// A run in a few words, for the rows, the status bar and the tabs. None of it is made safe here.
import { oneLine } from '../../core/base/text';
import type { Standing, Summary } from '../../core/views/summary';
import type { Ref } from '../runs/open-run';
import { type Icon, ICONS } from './row';

export const STANDING_ICONS: Record<Standing, Icon> = {
  running: ICONS.running,
  waiting: ICONS.paused,
  paused: ICONS.paused,
  interrupted: ['debug-disconnect', ICONS.paused[1]],
  succeeded: ICONS.pass,
  unapplied: ['git-branch', ICONS.pass[1]],
  undone: ['discard', 'disabledForeground'],
  planned: ['note', ICONS.pass[1]],
  blocked: ICONS.fail,
  exhausted: ['dashboard', ICONS.paused[1]],
  cancelled: ['circle-slash', 'disabledForeground'],
  damaged: ['lock', ICONS.paused[1]],
};

export function isShipped({ standing, shipped }: Summary): boolean {
  return standing === 'succeeded' && shipped.length > 0;
}

/** What has become of the run, in a word that a narrow row still has room for. */
export function fateOf(run: Summary): string {
  if (!isShipped(run)) return run.title;
  return run.shipped.every(({ how }) => how === 'apply') ? 'Applied' : 'Shipped';
}

/** "2/5", or null while there are no tasks. */
export function tasksDone({ tasks }: Summary): string | null {
  return tasks.length > 0 ? `${tasks.filter(({ status }) => status === 'done').length}/${tasks.length}` : null;
}

/** "$1.20", with a plus where some calls did not say. Null when none did. */
export function costOf(run: Summary): string | null {
  const { costUsd, costPartial } = run.usage;
  return costUsd === null ? null : `$${costUsd.toFixed(2)}${costPartial ? '+' : ''}`;
}

/** What a success rests on, and whatever else a reader must know before trusting it. */
export function assuranceWords(run: Summary): string[] {
  const { checks, review } = run.assurance;
  const proof = [checks && 'checked', review === 'cross-vendor' && 'cross-vendor review'];
  return [
    ...run.labels,
    ...(run.actions.includes('ship') || run.standing === 'succeeded' ? proof.filter((word) => word !== false) : []),
  ];
}

/** A notification's text, which says of which run it speaks. */
export function about({ goal }: Summary, text: string): string {
  return `“${oneLine(goal, 60)}”: ${text}`;
}

export function logTitle({ calls }: Summary, { log }: Ref): string {
  return `${calls.find(({ stepId }) => stepId === log?.stepId)?.title ?? 'Check'} ${log?.stepId ?? ''}`;
}
