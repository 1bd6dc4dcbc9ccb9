import { duration, plural } from '../../core/base/text';
import type { CommandId } from '../commands/ids';
import { can, type OpenRun } from '../runs/open-run';
import { dotted } from '../safe-text';
import { costOf, STANDING_ICONS, tasksDone } from './wording';

export interface StatusWords {
  text: string;
  command: CommandId | 'belay.tasks.focus';
  needsYou: boolean;
  countsDown: boolean;
}

/** The status bar's one item. What waits for the person comes first, then a countdown, then the current run. */
export function statusWords(current: OpenRun, shown: readonly OpenRun[], now: number): StatusWords {
  const name = current.run.demo ? 'Belay (scripted demo)' : 'Belay';
  const calm = { command: 'belay.tasks.focus', needsYou: false, countsDown: false } as const;
  const decisions = shown.flatMap((open) => (can(open, 'decide') ? open.run.decisions : []));
  if (decisions.length > 0) {
    const onlyPlan = decisions.length === 1 && decisions[0]?.kind === 'plan_approval';
    const text = `$(bell-dot) ${name}: ${onlyPlan ? 'Plan ready' : plural(decisions.length, 'decision')}`;
    return { ...calm, text, command: 'belay.showDecisions', needsYou: true };
  }
  const running = shown.filter(({ run }) => run.state === 'running');
  const [wait] = running
    .flatMap(({ run }) => run.steps.flatMap(({ text, until }) => (until === null ? [] : { text, until })))
    .sort((a, b) => a.until - b.until);
  if (wait) {
    const left = duration(Math.max(0, wait.until - now));
    return { ...calm, text: `$(watch) ${name}: ${wait.text}, ${left} left`, countsDown: true };
  }
  const open = running.includes(current) ? current : (running[0] ?? current);
  const [icon] = STANDING_ICONS[open.run.standing];
  const others = running.length > 1 && `${running.length - 1} more`;
  return {
    ...calm,
    text: `$(${icon}) ${name}: ${dotted(open.run.title, tasksDone(open.run), costOf(open.run), others)}`,
  };
}
