// Whether a task is getting anywhere, by what the engine measured.
import { plural } from '../../base/text';
import { isRunnable } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import { treeOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import type { TaskState } from '../../model/work-state';
import { describeFailures, isBetter, readings, type Reading, type CheckSet } from '../../proof/evidence';
import { citation } from './citation';

export function nextTurn(task: TaskState, feedback: string | null): Event {
  return { type: 'turn-closed', task: task.spec.id, feedback };
}

export function reviewAfterTurn(run: Run): Event[] {
  return run.policy.review === 'each-turn' ? [{ type: 'review-due', due: true }] : [];
}

/** A turn that got nowhere. */
export function stalled(run: Run, task: TaskState, feedback: string): Event[] {
  const stalls = task.stalls + 1;
  const measured: Event = { type: 'progress-measured', task: task.spec.id, stalls, improved: [] };
  return [measured, stalls < run.limits.max_stalls ? nextTurn(task, feedback) : noProgress(task, stalls, feedback)];
}

function noProgress(task: TaskState, stalls: number, why: string): Event {
  return {
    type: 'task-blocked',
    task: task.spec.id,
    reason: `No progress in ${plural(stalls, 'iteration')}. ${why}`,
    stalled: true,
  };
}

interface Verdict {
  set: CheckSet;
  failures: Reading[];
  /** The turn is no stall as long as it left a tree not seen before. */
  excused: boolean;
}

/** The checks have run, and the task is not done. */
export function checksFailed(run: Run, task: TaskState, { set, failures, excused }: Verdict): Event[] {
  const { id } = task.spec;
  const cited = citation(run, set, { accepted: false });
  const unknown = failures.filter(({ evidence }) => evidence.result === 'unknown');
  if (unknown.length > 0) {
    return [
      cited,
      {
        type: 'task-blocked',
        task: id,
        reason: `A check gave no result. ${describeFailures(unknown)}`,
        stalled: false,
      },
    ];
  }

  const results = readings(run, set).filter(({ check }) => isRunnable(check));
  const broken = failures.filter(({ check }) => isRunnable(check));
  const better = results.filter((reading) => beatsBest(run, task, reading));
  const progressed = better.length > 0 || (failures.length > 0 && broken.length === 0);
  const isNewTree = !task.seenTrees.includes(treeOf(run, task.place));
  const stalls = progressed ? 0 : task.stalls + (excused && isNewTree ? 0 : 1);
  const improved = [...better, ...broken.filter((reading) => !bestOf(run, task, reading))].map(({ check }) => check.id);
  const events: Event[] = [cited, { type: 'progress-measured', task: id, stalls, improved }];
  const feedback =
    failures.length > 0 ? `After your last turn these checks did not pass: ${describeFailures(failures)}.` : null;

  if (broken.length > 0 && task.turn?.reply.status === 'done') {
    const signature = broken
      .map(({ check, evidence }) => `${check.id} ${evidence.exitCode ?? ''} ${evidence.errorClass}`)
      .join('\n');
    const before = task.signatures[signature] ?? 0;
    const times = progressed ? 1 : before + 1;
    // Work that is getting somewhere does not end for want of a diagnosis.
    const recover = before === 0 && !(progressed && run.recoveries >= run.limits.max_recoveries);
    events.push({ type: 'failure-seen', task: id, signature, times, recover });
    if (!progressed && times >= run.limits.max_stalls) {
      const reason = `${times > 1 ? `The same failure came ${times} times` : 'It failed, and max_stalls is 1'}. ${describeFailures(broken)}`;
      return [...events, { type: 'task-blocked', task: id, reason, stalled: true }];
    }
  }
  return [
    ...events,
    stalls < run.limits.max_stalls ? nextTurn(task, feedback) : noProgress(task, stalls, describeFailures(failures)),
  ];
}

/** A check that the task broke is measured from its first failure, since nothing beats the pass that it had before. */
function bestOf(run: Run, task: TaskState, { check }: Reading): Reading['evidence'] | undefined {
  const standing = run.standing[check.id];
  return Object.hasOwn(task.best, check.id) ? task.best[check.id] : standing?.result === 'pass' ? undefined : standing;
}

/** Against the best so far, so that going back and forth is no progress. */
function beatsBest(run: Run, task: TaskState, reading: Reading): boolean {
  const best = bestOf(run, task, reading);
  return best !== undefined && isBetter(reading.check, reading.evidence, best);
}
