// Which tasks work now.
import { CLEANUP, FIX, plainTask } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import { contractOf, isFinished, treeOf, stepsIn } from '../../model/lookup';
import type { Run } from '../../model/run';
import type { TaskState } from '../../model/work-state';
import { checksOf, evidenceOn } from '../../proof/evidence';
import { needsFixing, needsRound } from '../../proof/review';
import { halt, together, WAIT, type Move } from '../common/moves';
import { openRound } from '../review/round';
import { inspect } from './guard';
import { handOnStall } from './hand-on';
import { judgeTurn } from './judge';
import { fitsBeside, freeLane, mayUseLanes } from './lanes';
import { fresh } from './places';
import { spareIteration, takeTurn } from './turn';

/** Satisfied once every task is done or skipped. */
export function work(run: Run): Move {
  const unfinished = run.tasks.filter((task) => !isFinished(task));
  if (unfinished.length === 0) return undefined;
  const stalled = unfinished.filter(({ blocked }) => blocked?.stalled).map(({ spec }) => spec.id);
  if (stalled.length > 1) return [halt(`Tasks ${stalled.join(' and ')} both stalled.`)];

  const free = unfinished.filter((task) => task.status === 'running' && !isHeld(run, task));
  const atHome = free.find(({ spec }) => spec.id === run.activeTask) ?? free.find(({ place }) => place === run.home);
  const acting = free.filter((task) =>
    task.place === run.home ? task === atHome && (task.turn !== null || !run.reviewDue) : hasRoom(run, task, free),
  );
  const rules = [
    () => together(unfinished, (task) => reconsider(run, task)),
    () => together(acting, (task) => advanceTask(run, task)),
    () => (run.reviewDue ? (acting.length > 0 ? WAIT : reviewSoFar(run)) : startNext(run, unfinished, free)),
  ];
  return together(rules, (rule) => rule()) ?? WAIT;
}

function isHeld(run: Run, task: TaskState): boolean {
  return run.decisions.some((decision) => decision.task === task.spec.id);
}

/** Others may have started in a task's place while it waited for the person, and then it waits for them. */
function hasRoom(run: Run, task: TaskState, free: TaskState[]): boolean {
  const isBusy = (each: TaskState): boolean => each.turn !== null || stepsIn(run, each.place).length > 0;
  const busy = free.filter(isBusy);
  return busy.includes(task) || (busy.length < run.profile.workers && fitsBeside(task, busy));
}

export function readyTasks(run: Run): TaskState[] {
  const done = new Set(run.tasks.filter(({ status }) => status === 'done').map(({ spec }) => spec.id));
  return run.tasks.filter(({ status, spec }) => status === 'pending' && spec.depends_on.every((id) => done.has(id)));
}

function advanceTask(run: Run, task: TaskState): Event[] {
  if (task.place === run.home && run.activeTask !== task.spec.id) return [{ type: 'floor-taken', task: task.spec.id }];
  return task.turn ? handOnStall(run, task, judgeTurn(run, task, task.turn)) : takeTurn(run, task);
}

/** The person may put a file back by hand instead of answering. */
function reconsider(run: Run, task: TaskState): Move {
  const asked = run.decisions.some((decision) => decision.task === task.spec.id && decision.findings.length > 0);
  return asked ? (fresh(run, task.place) ?? inspect(run, task)) : undefined;
}

function reviewSoFar(run: Run): Event[] {
  return fresh(run, run.home) ?? (needsRound(run) ? openRound(run) : [{ type: 'review-due', due: false }]);
}

function startNext(run: Run, unfinished: TaskState[], free: TaskState[]): Move {
  const own = unfinished.find(({ spec }) => spec.id === FIX) ?? unfinished.find(({ spec }) => spec.id === CLEANUP);
  // What a review found is mended before anything more is built on it.
  if (run.policy.review !== 'at-end' && free.length === 0 && own?.spec.id !== FIX && needsFixing(run))
    return fresh(run, run.home) ?? [openFix(run, null)];
  const inLanes = !own && mayUseLanes(run);
  if (free.length >= (inLanes ? run.profile.workers : 1)) return undefined;
  const next = readyTasks(run).find((task) => (own ? task === own : !inLanes || fitsBeside(task, free)));
  if (!next) return undefined;
  return spareIteration(run) ?? fresh(run, run.home) ?? [started(run, next, inLanes)];
}

function started(run: Run, task: TaskState, inLane: boolean): Event {
  const base = treeOf(run, run.home);
  const failing = checksOf(run, task).filter(
    (check) => (evidenceOn(run, check, base) ?? run.standing[check.id])?.result === 'fail',
  );
  const place = inLane ? freeLane(run) : run.home;
  return { type: 'task-started', task: task.spec.id, place, base, failing: failing.map(({ id }) => id) };
}

/** FIX has every check, except while tasks remain: then it has those of the tasks that are done. */
export function openFix(run: Run, feedback: string | null): Event {
  const remain = run.tasks.some((task) => !isFinished(task));
  const proved = new Set(run.tasks.filter(({ status }) => status === 'done').flatMap(({ spec }) => spec.check_ids));
  const checks = contractOf(run).checks.filter(({ id }) => !remain || proved.has(id));
  return { type: 'task-opened', spec: plainTask(FIX, 'Fix the open findings and failing checks', checks), feedback };
}

export function openCleanup(run: Run): Event {
  const deliverable =
    'Clean up the change without altering its behaviour: remove dead code, leftovers and repetition that it introduced';
  return { type: 'task-opened', spec: plainTask(CLEANUP, deliverable, contractOf(run).checks), feedback: null };
}
