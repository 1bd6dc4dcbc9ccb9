// Where a run stands, under one name and in one sentence.
import { listOf } from '../base/text';
import { isFinished } from '../model/lookup';
import type { Outcome, Run } from '../model/run';
import { describeWork, endReason } from './narration';
import { runState, type RunState, type RunView } from './state';
import { isInCheckout, isUndone } from './status';

export type RunPhase = 'planning' | 'approval' | 'baseline' | 'working' | 'reviewing' | 'closing' | 'ended';

export function phaseOf(run: Run): RunPhase {
  if (run.end) return 'ended';
  if (!run.contract) return run.decisions.some(({ kind }) => kind === 'plan_approval') ? 'approval' : 'planning';
  if (!run.baseline) return 'baseline';
  if (run.rounds.at(-1)?.result === null) return 'reviewing';
  if (!run.tasks.every(isFinished)) return 'working';
  return run.findings.some(({ state }) => state === 'open' || state === 'disputed') ? 'reviewing' : 'closing';
}

/** A success is `unapplied` while only its worktree holds it, and `undone` once it has been taken back. */
export type Standing = Exclude<RunState, 'ended'> | Outcome | 'unapplied' | 'undone' | 'damaged';

export function standingOf(view: RunView): Standing {
  const { run, damage } = view;
  if (damage !== null) return 'damaged';
  if (!run.end) return runState(view) as Standing;
  if (run.end.outcome !== 'succeeded' || run.changes.length === 0) return run.end.outcome;
  if (isUndone(run)) return 'undone';
  return isInCheckout(run) || run.shipped.length > 0 ? 'succeeded' : 'unapplied';
}

const TITLES: Record<Exclude<Standing, 'running'> | RunPhase, string> = {
  planning: 'Planning',
  approval: 'Plan ready',
  baseline: 'Checking the start',
  working: 'Working',
  reviewing: 'Reviewing',
  closing: 'Closing',
  ended: 'Ended',
  waiting: 'Waiting for you',
  paused: 'Paused',
  interrupted: 'Interrupted',
  succeeded: 'Succeeded',
  unapplied: 'Succeeded in a worktree',
  undone: 'Undone',
  planned: 'Planned',
  blocked: 'Blocked',
  exhausted: 'Limit reached',
  cancelled: 'Cancelled',
  damaged: 'Damaged',
};

export function titleOf(run: Run, standing: Standing): string {
  if (standing === 'undone' && run.undoneTo !== 0) return 'Partly undone';
  if (standing === 'blocked' && run.policy.verdictOnly) return 'Not verified';
  if (standing === 'waiting' && run.decisions.some(({ kind }) => kind === 'attestation'))
    return 'Ready for you to sign';
  if (standing === 'waiting' && phaseOf(run) === 'approval') return TITLES.approval;
  return TITLES[standing === 'running' ? phaseOf(run) : standing];
}

/** What the run is doing, what it waits for, or why it stopped. It names no flag and no command. */
export function headlineOf({ run, damage }: RunView, standing: Standing): string {
  switch (standing) {
    case 'damaged':
      return damage ?? '';
    case 'undone':
      return 'The run succeeded, and was then undone. Its proof is of the result, which the files no longer hold.';
    case 'unapplied':
      return `Your files are unchanged: the result is in the run's worktree until you apply it. ${endReason(run)}`;
    case 'paused':
      return run.paused?.reason ?? 'Ready to resume.';
    case 'interrupted':
      return 'Interrupted. Resume it to go on from the step that had no result.';
    case 'waiting':
      return run.decisions[0]?.question ?? '';
    case 'running':
      return listOf([...new Set(run.steps.map(({ work }) => describeWork(run, work)))], 3);
    default:
      return endReason(run);
  }
}
