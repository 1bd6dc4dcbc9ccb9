// A run in a few words, for the rows, the status bar and the tabs. None of it is made safe here.
import type { Outcome, Run } from '../../core/model/run';
import type { Call } from '../../core/model/steps';
import { usageOf } from '../../core/model/usage';
import { roleName } from '../../core/rules/common/calls';
import { phaseOf, type RunPhase } from '../../core/views/progress';
import { assuranceOf, labelsOf, runState, type RunView } from '../../core/views/status';
import type { Ref } from '../runs/open-run';
import { type Icon, ICONS } from './row';

const OUTCOMES: Record<Outcome, [string, Icon]> = {
  succeeded: ['Succeeded', ICONS.pass],
  planned: ['Planned', ['note', ICONS.pass[1]]],
  blocked: ['Blocked', ICONS.fail],
  exhausted: ['Out of budget', ['dashboard', ICONS.paused[1]]],
  cancelled: ['Cancelled', ['circle-slash', 'disabledForeground']],
};

const PHASES: Record<RunPhase, string> = {
  planning: 'Planning',
  approval: 'Plan ready',
  baseline: 'Checking the start',
  working: 'Working',
  reviewing: 'Reviewing',
  closing: 'Closing',
  ended: 'Ended',
};

/** The outcome, or what keeps the run from going on, or else its phase. */
export function standingOf(view: RunView): [words: string, icon: Icon] {
  const { run, damage } = view;
  if (damage !== null) return ['Read-only', ['lock', ICONS.paused[1]]];
  if (run.end) return OUTCOMES[run.end.outcome];
  switch (runState(view)) {
    case 'paused':
      return ['Paused', ICONS.paused];
    case 'interrupted':
      return ['Interrupted', ['debug-disconnect', ICONS.paused[1]]];
    case 'waiting':
      return [phaseOf(run) === 'approval' ? PHASES.approval : 'Waiting for you', ICONS.paused];
    default:
      return [PHASES[phaseOf(run)], ICONS.running];
  }
}

/** "2/5", or null while there are no tasks. */
export function tasksDone({ tasks }: Run): string | null {
  return tasks.length > 0 ? `${tasks.filter(({ status }) => status === 'done').length}/${tasks.length}` : null;
}

/** "$1.20", with a plus where some calls did not say. Null when none did. */
export function costOf(run: Run): string | null {
  const { costUsd, costPartial } = usageOf(run);
  return costUsd === null ? null : `$${costUsd.toFixed(2)}${costPartial ? '+' : ''}`;
}

/** What a success rests on, and whatever else a reader must know before trusting it. */
export function assuranceWords(run: Run): string[] {
  const { checks, review } = assuranceOf(run);
  const proof = [checks && 'checked', review === 'cross-vendor' && 'cross-vendor review'];
  return [...labelsOf(run), ...(run.end?.outcome === 'succeeded' ? proof.filter((word) => word !== false) : [])];
}

/** "Worker T1", "Plan reviewer (coverage)". */
export function callTitle({ role, task, lens }: Call): string {
  const name = roleName(role).replace(/^./, (first) => first.toUpperCase());
  return [name, task, lens && `(${lens})`].filter(Boolean).join(' ');
}

export function logTitle(run: Run, { log }: Ref): string {
  const call = run.attempts.find(({ stepId }) => stepId === log?.stepId)?.call;
  return `${call ? callTitle(call) : 'Check'} ${log?.stepId ?? ''}`;
}
