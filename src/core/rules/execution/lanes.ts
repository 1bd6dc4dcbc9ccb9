// Parallel work: each task in a worktree of its own, merged and checked there before it reaches the run's home.
import { listOf } from '../../base/text';
import { areDisjoint } from '../../contract/graph';
import type { Event } from '../../events/evolve';
import type { Evidence } from '../../model/evidence';
import { contractOf, isFinished, placeOf, taskOf, treeOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import type { Finished, Place } from '../../model/steps';
import type { TaskState } from '../../model/work-state';
import { readings } from '../../proof/evidence';
import { inform, start, WAIT, type Move } from '../common/moves';
import { verify } from './checks';
import { fresh } from './places';
import { nextTurn } from './progress';

const FIRST_LANE = 'lane-1';

/** A review after each turn needs the turns in order, and under `any` the first success makes the others moot. */
export function mayUseLanes(run: Run): boolean {
  const contract = contractOf(run);
  const wanted = run.profile.workers > 1 && contract.tasks.length > 1;
  return wanted && run.lanes !== 'unsound' && run.policy.review !== 'each-turn' && contract.success_mode === 'all';
}

/** Before anything relies on a worktree, one has to give the results that the baseline gave. */
export function tryLanes(run: Run): Move {
  if (run.lanes !== 'untried' || !mayUseLanes(run)) return undefined;
  const known = contractOf(run).checks.flatMap((check) => {
    const before = run.baseline?.[check.id];
    return before && before.result !== 'unknown' ? [{ check, before }] : [];
  });
  if (!run.places[FIRST_LANE]) return [{ type: 'place-opened', place: FIRST_LANE, tree: treeOf(run, run.home) }];
  const set = { place: FIRST_LANE, checks: known.map(({ check }) => check), apart: true } as const;
  const running = verify(run, set);
  if (running) return running;
  const differing = readings(run, set).filter(({ evidence }, i) => {
    const before = known[i]?.before;
    return evidence.result !== before?.result || headlineOf(evidence) !== headlineOf(before);
  });
  if (differing.length === 0) return [{ type: 'lanes-tried', sound: true }];
  return goSerial(
    `${listOf(differing.map(({ check }) => check.id))} gave another result there. Add \`setup\` commands or a .worktreeinclude file.`,
  );
}

/** What follows the first error can be laid out differently under a longer path, so the digest of it is left aside. */
const headlineOf = ({ errorClass }: Evidence): string => errorClass.replace(/ #\w+$/, '');

export function goSerial(why: string): Event[] {
  return [
    { type: 'lanes-tried', sound: false },
    inform('serial', `Tasks run one at a time, because a worktree could not reproduce the baseline: ${why}`),
  ];
}

/** A task keeps its lane while it waits for the person, so there can be more lanes than workers. */
export function freeLane(run: Run): Place {
  const leased = new Set(
    run.tasks.filter((task) => task.status !== 'pending' && !isFinished(task)).map(({ place }) => place),
  );
  let number = 1;
  while (leased.has(`lane-${number}`)) number += 1;
  return `lane-${number}`;
}

export function fitsBeside(task: TaskState, others: readonly TaskState[]): boolean {
  return others.every((other) => areDisjoint(task.spec, other.spec));
}

/** Merges in what has reached the run's home since the task began, so that its checks see the combined result. */
export function catchUp(run: Run, { spec, place, base }: TaskState): Move {
  const onto = treeOf(run, run.home);
  if (place === run.home || spec.investigate || base === null || base === onto) return undefined;
  return start(run, { kind: 'merge', place, task: spec.id, base, onto, tree: treeOf(run, place) });
}

/** Results go in one at a time. A merge gives the lane a new tree, which is then judged like any other. */
export function integrate(run: Run, task: TaskState): Move {
  const { id, investigate } = task.spec;
  if (task.place === run.home || investigate) return undefined;
  if (run.integrating !== id) return run.integrating === null ? [{ type: 'integration-started', task: id }] : WAIT;
  const [from, to] = [treeOf(run, run.home), treeOf(run, task.place)];
  return fresh(run, run.home) ?? start(run, { kind: 'apply', place: run.home, task: id, from, to });
}

export function mergeFinished(
  run: Run,
  { task: id, base, onto, tree, result }: Extract<Finished, { kind: 'merge' }>,
): Event[] {
  const task = taskOf(run, id);
  const overtaking = run.tasks.filter(
    ({ landed, endedAt }) => landed && (endedAt ?? Infinity) >= (task.startedAt ?? 0),
  );
  const checks = overtaking.flatMap(({ spec }) => spec.check_ids);
  const merged: Event = { type: 'lane-merged', task: id, onto, tree: result.tree, conflicts: result.conflicts, checks };
  if (result.conflicts.length === 0) return [merged];
  const feedback =
    `While you worked, ${listOf(result.conflicts, 20)} changed in ways that conflict with your edits. Those files now hold the ` +
    `newer content, and the rest of your work is kept. Make your change again on top. \`git diff ${base} ${tree}\` shows what you had.`;
  return [merged, nextTurn(task, feedback)];
}

export function laneApplied(run: Run, id: string, conflicts: string[]): Event[] {
  if (conflicts.length === 0) return [{ type: 'lane-landed', task: id }];
  const { place } = taskOf(run, id);
  const reason = `Its result would overwrite ${listOf(conflicts)}, which it never saw. Move that aside; the work is kept as tree ${placeOf(run, place).tree ?? ''}.`;
  return [
    { type: 'snapshot-distrusted', place: run.home },
    { type: 'task-blocked', task: id, reason, stalled: false },
  ];
}
