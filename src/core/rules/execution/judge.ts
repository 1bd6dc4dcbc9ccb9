// From a worker's reply to a task that is done, or to its next turn.
import { commandLine, listOf, oneLine } from '../../base/text';
import { CLEANUP, FIX, type Check } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import { contractOf, isFinished, taskOf, treeOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import type { TaskState, Turn } from '../../model/work-state';
import { meetsAny, readings, shortfalls, checkSetOf } from '../../proof/evidence';
import { needsRound } from '../../proof/review';
import { ask, start, type Move } from '../common/moves';
import { verify } from './checks';
import { citation } from './citation';
import { tryAgain } from './flakes';
import { holdLosses, holdViolations, inspect } from './guard';
import { catchUp, integrate } from './lanes';
import { fresh } from './places';
import { checksFailed, nextTurn, reviewAfterTurn, stalled } from './progress';
import { replayForTask } from './replay';

const CHECKED_CONTINUE = 3;

export function judgeTurn(run: Run, task: TaskState, turn: Turn): Event[] {
  if (task.landed) return fresh(run, run.home) ?? checkpoint(run, task);
  return (
    fresh(run, task.place) ??
    holdLosses(run, task) ??
    heedWorker(run, task, turn) ??
    inspect(run, task) ??
    holdViolations(run, task, 'scope') ??
    keepToPlan(run, task) ??
    letContinue(run, task, turn) ??
    catchUp(run, task) ??
    passChecks(run, task, turn) ??
    holdViolations(run, task, 'guard') ??
    requireChange(run, task, turn) ??
    replayForTask(run, task) ??
    integrate(run, task) ??
    checkpoint(run, task)
  );
}

/** A worker that is blocked or asks triggers neither checks nor a review. */
function heedWorker(run: Run, task: TaskState, turn: Turn): Move {
  const { id } = task.spec;
  const { status, summary } = turn.reply;
  if (status === 'question') {
    return [
      nextTurn(task, null),
      ask('question', `The worker on ${id} asks: ${oneLine(summary, 300)}`, { task: id, detail: summary }),
    ];
  }
  if (status !== 'blocked') return undefined;
  const denied = undecidedDenials(run, turn);
  if (denied.length === 0)
    return [{ type: 'task-blocked', task: id, reason: summary || 'The worker gave no reason.', stalled: false }];
  const question = `Task ${id} is blocked without ${oneLine(listOf(denied))}. Allow it for this run?`;
  return [
    ask('permission', question, {
      task: id,
      detail: `${denied.join('\n')}\n\nThe worker says: ${summary}`,
      subject: { about: 'denials' },
    }),
  ];
}

export function undecidedDenials({ permissions }: Run, turn: Turn): string[] {
  return turn.denials.filter((rule) => !permissions.allowed.includes(rule) && !permissions.refused.includes(rule));
}

function keepToPlan(run: Run, task: TaskState): Move {
  const expected = run.profile.expected_files;
  if (
    expected === null ||
    [...run.answered, ...run.decisions].some(
      ({ kind, subject }) => kind === 'design_choice' && subject.about === 'size',
    )
  )
    return undefined;
  const changed = [...new Set([...run.changedPaths, ...Object.keys(task.touched)])];
  if (changed.length < 2 * expected) return undefined;
  const question = `The work has outgrown the plan: ${changed.length} files changed, where it expected ${expected}.`;
  return [
    ask('design_choice', question, { task: task.spec.id, detail: listOf(changed, 30), subject: { about: 'size' } }),
  ];
}

function letContinue(run: Run, task: TaskState, turn: Turn): Move {
  if (turn.reply.status !== 'continue') return undefined;
  const isChecked = task.continues % CHECKED_CONTINUE === 0;
  if (task.spec.investigate)
    return isChecked ? stalled(run, task, 'The investigation has given no answer yet.') : [nextTurn(task, null)];
  if (isChecked || run.policy.review === 'each-turn') return undefined;
  const isNewTree = !task.seenTrees.includes(treeOf(run, task.place));
  return isNewTree ? [nextTurn(task, null)] : stalled(run, task, 'Your last turn said continue and left nothing new.');
}

function passChecks(run: Run, task: TaskState, turn: Turn): Move {
  if (task.spec.investigate) return undefined;
  const set = checkSetOf(run, task);
  const install = task.inspection?.install ?? null;
  if (install && run.install !== false && commandLine(run.install?.command ?? []) !== commandLine(install.command)) {
    const packages = install.packages?.length ? ` (${oneLine(listOf(install.packages))})` : '';
    const question = `Task ${task.spec.id} changed the dependencies in ${listOf(install.manifests)}${packages}. Run ${commandLine(install.command)}?`;
    return [
      ask('permission', question, {
        task: task.spec.id,
        detail: [...(install.packages ?? []), 'It runs with your authority, before the checks.'].join('\n'),
        subject: { about: 'install' },
      }),
    ];
  }
  const running = verify(run, set, run.install && (install ?? run.install));
  if (running) return running;
  const failures = shortfalls(run, set, task);
  if (failures.length === 0 && turn.reply.status === 'done') return undefined;
  const excused = turn.reply.status === 'continue' ? task.continues % CHECKED_CONTINUE !== 0 : turn.findings.length > 0;
  const verdict = checksFailed(run, task, { set, failures, excused });
  const insists = turn.reply.status === 'done' && task.seenTrees.includes(treeOf(run, task.place));
  const isLastWord = verdict.some(({ type }) => type === 'task-blocked') || run.iterations >= run.limits.max_iterations;
  return (insists || isLastWord ? tryAgain(run, set, failures) : undefined) ?? [...verdict, ...reviewAfterTurn(run)];
}

function requireChange(run: Run, task: TaskState, turn: Turn): Move {
  const { id, investigate } = task.spec;
  if (id === FIX) {
    const dodged = turn.findings.some((finding) =>
      run.findings.some((each) => each.id === finding && !each.guard && each.state === 'open'),
    );
    return dodged && !needsRound(run)
      ? stalled(run, task, 'Nothing has changed since the review, and its findings still stand.')
      : undefined;
  }
  if (id === CLEANUP || investigate || turn.excused || run.integrating === id) return undefined;
  const hasMoved = treeOf(run, task.place) !== task.base;
  if (task.edited && hasMoved) return undefined;
  // On the very tree that the task started from, only a count, a side effect or an ignored file can have changed a result.
  const couldChange = (check: Check): boolean =>
    hasMoved || task.edited || check.kind === 'count' || task.spec.side_effects.length > 0;
  const turnedGreen = readings(run, checkSetOf(run, task)).some(
    ({ check, evidence }) => evidence.result === 'pass' && task.failingAtStart.includes(check.id) && couldChange(check),
  );
  if (turnedGreen) return undefined;
  const turnBegan = run.attempts.findLast(({ call }) => call.task === id && call.role === 'worker')?.startedAt ?? 0;
  if (run.answered.some(({ task: about, option, at }) => about === id && option === 'restore' && at >= turnBegan))
    return [nextTurn(task, 'All that you changed was put back, so the task is still to do. Find another way.')];
  const detail = `No check went from failing to passing, so nothing shows that it was done.\n\nThe worker says: ${turn.reply.summary}`;
  return [ask('no_change', `The worker calls ${id} done without having changed anything.`, { task: id, detail })];
}

function checkpoint(run: Run, { spec: { id } }: TaskState): Event[] {
  const earlier = run.checkpoints.filter(({ task }) => task === id).length;
  const name = earlier > 0 || run.checkpoints.some((each) => each.name === id) ? `${id}-${earlier + 1}` : id;
  return start(run, { kind: 'checkpoint', name, task: id, tree: treeOf(run, run.home) });
}

/** With its checkpoint written, the task is done. */
export function taskAccepted(run: Run, id: string): Event[] {
  const task = taskOf(run, id);
  if (task.spec.investigate) return [{ type: 'task-done', task: id }];
  const set = checkSetOf(run, task);
  const { install = null, toReplay = [] } = task.inspection ?? {};
  const unseen = Object.entries(task.touched).filter(
    ([path]) => toReplay.includes(path) && !Object.hasOwn(run.guarded, path),
  );
  const results = readings(run, set);
  const events: Event[] = [citation(run, set, { accepted: true }), { type: 'task-done', task: id }];
  if (unseen.length > 0) events.push({ type: 'guarded-files-changed', originals: Object.fromEntries(unseen) });
  if (install && run.install) events.push({ type: 'install-settled', install });
  if (run.policy.review === 'each-task' || run.policy.review === 'each-turn')
    events.push({ type: 'review-due', due: true });
  return results.length === contractOf(run).checks.length && meetsAny(run, results)
    ? [...events, ...skipOthers(run, task)]
    : events;
}

function skipOthers(run: Run, winner: TaskState): Event[] {
  const others = run.tasks.filter((task) => task !== winner && !isFinished(task)).map(({ spec }) => spec.id);
  const moot = run.decisions.filter(
    ({ task, findings }) => task !== null && others.includes(task) && findings.length === 0,
  );
  return [
    ...moot.map(({ id }): Event => ({ type: 'decision-withdrawn', decision: id })),
    ...others.map((task): Event => ({ type: 'task-skipped', task })),
  ];
}
