// What has happened in a run: its calls, its rounds, its checkpoints and where its result went.
import type { Round } from '../model/finding';
import type { Attempt, Run } from '../model/run';
import type { Call, TreeId } from '../model/steps';
import { roleName } from '../rules/common/calls';

export interface CallView extends Pick<Attempt, 'stepId' | 'startedAt' | 'endedAt' | 'result'> {
  title: string;
  role: string;
  agent: string;
  /** Its task or its lens. */
  subject: string | null;
  activeMs: number;
}

export function callViews({ attempts }: Run): CallView[] {
  return attempts.map(({ stepId, call, startedAt, endedAt, result, spend: { activeMs } }) => {
    const who = { title: callTitle(call), role: roleName(call.role), agent: call.agent };
    return { stepId, ...who, subject: call.task ?? call.lens, startedAt, endedAt, result, activeMs };
  });
}

/** "Worker T1", "Plan reviewer (coverage)". */
export function callTitle({ role, task, lens }: Call): string {
  const name = roleName(role).replace(/^./, (first) => first.toUpperCase());
  return [name, task, lens && `(${lens})`].filter(Boolean).join(' ');
}

export interface RoundView extends Pick<Round, 'number' | 'phase' | 'subject' | 'result'> {
  /** For a round on code, the tree that the round before it saw, or else the one from before the change. */
  since: TreeId | null;
  /** What each reviewer examined. */
  accounts: { reviewer: string; summary: string }[];
}

export function roundViews(run: Run): RoundView[] {
  const onCode = run.rounds.filter(({ phase }) => phase === 'code');
  const start = run.setup.site.reviewBase ?? run.checkpoints[0]?.tree ?? null;
  return run.rounds.map((round) => {
    const { number, phase, subject, result } = round;
    const since = phase === 'code' ? (onCode[onCode.indexOf(round) - 1]?.subject ?? start) : null;
    const accounts = (result?.reviewers ?? []).map(({ role, agent, summary }) => ({
      reviewer: `${roleName(role)} (${agent})`,
      summary,
    }));
    return { number, phase, subject, result, since, accounts };
  });
}

export interface CheckpointView {
  name: string;
  tree: TreeId;
  at: number;
  task: string | null;
  /** "after T1", "before the run" or "before the undo". */
  moment: string;
  changesSince: number;
  /** It holds more of the run's changes than the files do now. */
  isRedo: boolean;
}

export function checkpointViews({ checkpoints, changes: all, undoneTo }: Run): CheckpointView[] {
  return checkpoints.map(({ name, tree, at, task, changes, holds }) => ({
    name,
    tree,
    at,
    task,
    moment: task === null ? `before the ${holds === undefined ? 'run' : 'undo'}` : `after ${task}`,
    changesSince: all.length - changes,
    isRedo: undoneTo !== null && (holds ?? changes) > undoneTo,
  }));
}

export type Shipment = Run['shipped'][number] & { text: string };

export const SHIPPED: Record<Shipment['how'], string> = {
  apply: 'Applied to',
  commit: 'Committed as',
  branch: 'Committed on the branch',
  pr: 'Opened the draft pull request',
};

export function shipments({ shipped }: Run): Shipment[] {
  return shipped.map((each) => ({ ...each, text: `${SHIPPED[each.how]} ${each.where}` }));
}
