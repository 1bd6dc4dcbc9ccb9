// What every format of task list is read into, and the contract that it makes.
import type { Problem } from '../../core/base/errors';
import { plural } from '../../core/base/text';
import { type Check, type Contract, contractFor, type Criterion, plainTask } from '../../core/contract/contract';
import { findCycles } from '../../core/contract/cycles';
import type { Listing } from '../../core/model/listing';
import { isTaskId, MAX_TASKS, tooManyTasks, validateContract } from '../../core/contract/validate';

/** A change to the list's text. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

export interface ListedTask {
  id: string;
  line: number;
  /** Its whole text. The first line is its title, which ticking does not change. */
  deliverable: string;
  done: boolean;
  /** The tasks that the list says must come first. */
  after: string[];
  /** Neighbours with the same group need not wait for each other. */
  group: string | null;
  /** What marks it as done. */
  ticks: Edit[];
  /** Why it is not to be run. What depends on it is left out too if it `holdsBack`, as a deferred task does. */
  excluded?: { why: string; holdsBack: boolean };
  /** Its own file, where the list is a folder. */
  file?: string;
}

export interface TaskList {
  objective: string;
  /** What the list says outside its tasks. */
  notes: string[];
  tasks: ListedTask[];
  items: { total: number; done: number };
  problems: Problem[];
  /** The list's dependencies are all the order that there is, so a task need not wait for the one above it. */
  isGraph?: boolean;
  /** What must hold at the end. The reviewer rules on it, unless it is for a `human`. */
  criteria?: { text: string; human: boolean }[];
  /** What the list says is out of scope. */
  nonGoals?: string[];
  /** Whatever else is not acted on, each with the reason. */
  leftOut?: string[];
}

export function titleOf({ deliverable }: { deliverable: string }): string {
  return deliverable.split('\n', 1)[0] ?? '';
}

export function countDone(tasks: { done: boolean }[]): TaskList['items'] {
  return { total: tasks.length, done: tasks.filter(({ done }) => done).length };
}

const LEAVE_THE_LIST =
  'The tasks come from a task list. Do not edit or move its file: Belay keeps track of what is done.';

/** The list's own names where they all serve as ids, and otherwise positions. Finished tasks count, so ids are stable. */
export function idsFor(labels: readonly (string | null)[]): string[] {
  const usable = labels.filter((label) => label !== null && isTaskId(label)) as string[];
  return new Set(usable).size === labels.length ? usable : labels.map((_, index) => `T${index + 1}`);
}

export function contractOf(
  list: TaskList,
  checks: Check[],
): { contract: Contract | null; problems: Problem[]; listing: Listing } {
  const reasons = reasonsToLeaveOut(list.tasks);
  const open = list.tasks.filter((task) => !reasons.has(task));
  const criteria = (list.criteria ?? []).map(({ text, human }, index): Criterion => ({
    id: `AC-${index + 1}`,
    text,
    check_ids: [],
    human,
    ...(!human && { review: true }),
  }));
  // What is done comes last, since it surprises nobody.
  const unrun = (done: boolean): string[] =>
    [...reasons].flatMap(([task, why]) => (task.done === done ? `${why}: ${titleOf(task)}` : []));
  const listing = {
    criteria: criteria.map(({ text }) => text),
    leftOut: [...unrun(false), ...(list.leftOut ?? []), ...unrun(true)],
  };
  const problems = [...list.problems, ...whyNothingRuns(list, open)];
  if (problems.length > 0) return { contract: null, problems, listing };

  // The checks are the project's, and are not the list's to answer for.
  const { faults } = validateContract({ objective: list.objective, checks: [] });
  if (faults.length > 0)
    return { contract: null, problems: faults.map(({ message }) => ({ message, line: 1 })), listing };

  const tasks = inSequence(open, list.isGraph ?? false).map(({ task, depends_on }) => ({
    ...plainTask(task.id, task.deliverable, checks),
    depends_on,
  }));
  const rules = { constraints: [LEAVE_THE_LIST, ...list.notes], non_goals: list.nonGoals ?? [] };
  return { contract: { ...contractFor(list.objective, checks), ...rules, criteria, tasks }, problems, listing };
}

function reasonsToLeaveOut(tasks: ListedTask[]): Map<ListedTask, string> {
  const reasons = new Map<ListedTask, string>();
  const dependents = new Map(tasks.map(({ id }): [string, ListedTask[]] => [id, []]));
  for (const task of tasks) {
    if (task.done || task.excluded) reasons.set(task, task.excluded?.why ?? 'done');
    for (const id of task.after) dependents.get(id)?.push(task);
  }
  const held = tasks.filter(({ excluded }) => excluded?.holdsBack);
  for (const { id } of held) {
    for (const task of dependents.get(id) ?? []) {
      if (reasons.has(task)) continue;
      reasons.set(task, `waits for ${id}`);
      held.push(task);
    }
  }
  return reasons;
}

function whyNothingRuns(list: TaskList, open: ListedTask[]): Problem[] {
  if (open.length === 0 && list.problems.length === 0) {
    const { total, done } = countDone(list.tasks);
    const message =
      done === total
        ? `Everything in this list is already done (${plural(total, 'task')}). Untick or add a task to run it.`
        : `Nothing in this list is left to run: ${done} done, and ${total - done} left out. Reopen or add a task to run it.`;
    return [{ message, line: null }];
  }
  if (open.length > MAX_TASKS) return [{ message: tooManyTasks(open.length), line: open[MAX_TASKS]?.line ?? null }];
  return findCycles(new Map(open.map(({ id, after }) => [id, after]))).map((cycle) => ({
    message: `The list's dependencies make a cycle: ${cycle.join(' -> ')}. Remove one of them.`,
    line: open.find(({ id }) => id === cycle[0])?.line ?? null,
  }));
}

/** The list's order, except that what a task says it needs is brought before it. */
function inOrder(tasks: ListedTask[]): ListedTask[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const placed = new Set<ListedTask>();
  const place = (task: ListedTask | undefined): void => {
    if (!task || placed.has(task)) return;
    for (const id of task.after) place(byId.get(id));
    placed.add(task);
  };
  tasks.forEach(place);
  return [...placed];
}

/** Unless the list is a graph, each task also waits for the stage before it: one task, or a group of them. */
function inSequence(tasks: ListedTask[], isGraph: boolean): { task: ListedTask; depends_on: string[] }[] {
  const open = new Set(tasks.map(({ id }) => id));
  let before: ListedTask[] = [];
  let stage: ListedTask[] = [];
  return inOrder(tasks).map((task) => {
    if (task.group === null || task.group !== stage[0]?.group) [before, stage] = [stage, []];
    if (!isGraph) stage.push(task);
    return {
      task,
      depends_on: [...new Set([...before.map(({ id }) => id), ...task.after.filter((id) => open.has(id))])],
    };
  });
}
