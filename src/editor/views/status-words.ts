import { duration, plural } from '../../core/base/text';
import { runState } from '../../core/views/status';
import { can, type OpenRun } from '../runs/open-run';
import { dotted } from '../safe-text';
import { costOf, standingOf, tasksDone } from './wording';

export interface StatusWords {
  text: string;
  command: string;
  needsYou: boolean;
  countsDown: boolean;
}

/** The status bar's one item. What waits for the person comes first, then a countdown, then the current run. */
export function statusWords(current: OpenRun, shown: readonly OpenRun[], now: number): StatusWords {
  const name = current.run.setup.demo ? 'Belay (scripted demo)' : 'Belay';
  const calm = { command: 'belay.tasks.focus', needsYou: false, countsDown: false };
  const decisions = shown.flatMap((open) => (can(open, 'decide') ? open.run.decisions : []));
  if (decisions.length > 0) {
    const onlyPlan = decisions.length === 1 && decisions[0]?.kind === 'plan_approval';
    const text = `$(bell-dot) ${name}: ${onlyPlan ? 'Plan ready' : plural(decisions.length, 'decision')}`;
    return { ...calm, text, command: 'belay.showDecisions', needsYou: true };
  }
  const running = shown.filter((open) => runState(open) === 'running');
  const waits = running.flatMap(({ run }) => run.steps.flatMap(({ work }) => (work.kind === 'wait' ? work.until : [])));
  if (waits.length > 0) {
    const left = duration(Math.max(0, Math.min(...waits) - now));
    return { ...calm, text: `$(watch) ${name}: Quota, retrying in ${left}`, countsDown: true };
  }
  const open = running.includes(current) ? current : (running[0] ?? current);
  const [standing, [icon]] = standingOf(open);
  const others = running.length > 1 && `${running.length - 1} more`;
  return { ...calm, text: `$(${icon}) ${name}: ${dotted(standing, tasksDone(open.run), costOf(open.run), others)}` };
}
