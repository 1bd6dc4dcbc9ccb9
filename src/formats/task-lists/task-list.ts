// What every format of task list is read into, and the contract that it makes.
import type { Problem } from '../../core/base/errors';
import { plural } from '../../core/base/text';
import { type Check, type Contract, contractFor, plainTask } from '../../core/contract/contract';
import { findCycles } from '../../core/contract/cycles';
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
}

export interface TaskList {
  objective: string;
  /** What the list says outside its tasks. */
  notes: string[];
  tasks: ListedTask[];
  items: { total: number; done: number };
  problems: Problem[];
}

const LEAVE_THE_LIST =
  'The tasks come from a task list. Do not edit or move its file: Belay keeps track of what is done.';

/** The list's own names where they all serve as ids, and otherwise positions. Finished tasks count, so ids are stable. */
export function idsFor(labels: readonly (string | null)[]): string[] {
  const usable = labels.filter((label) => label !== null && isTaskId(label)) as string[];
  return new Set(usable).size === labels.length ? usable : labels.map((_, index) => `T${index + 1}`);
}

export function contractOf(list: TaskList, checks: Check[]): { contract: Contract | null; problems: Problem[] } {
  const open = list.tasks.filter((task) => !task.done);
  const problems = [...list.problems, ...whyNothingRuns(list, open)];
  if (problems.length > 0) return { contract: null, problems };

  // The checks are the project's, and are not the list's to answer for.
  const { faults } = validateContract({ objective: list.objective, checks: [] });
  if (faults.length > 0) return { contract: null, problems: faults.map(({ message }) => ({ message, line: 1 })) };

  const tasks = inSequence(open).map(({ task, depends_on }) => ({
    ...plainTask(task.id, task.deliverable, checks),
    depends_on,
  }));
  return {
    contract: { ...contractFor(list.objective, checks), constraints: [LEAVE_THE_LIST, ...list.notes], tasks },
    problems,
  };
}

function whyNothingRuns(list: TaskList, open: ListedTask[]): Problem[] {
  if (open.length === 0 && list.problems.length === 0) {
    const count = plural(list.tasks.length, 'task');
    return [
      { message: `Everything in this list is already done (${count}). Untick or add a task to run it.`, line: null },
    ];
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

/** Each task waits for the stage before it: one task, or a group of them. */
function inSequence(tasks: ListedTask[]): { task: ListedTask; depends_on: string[] }[] {
  const open = new Set(tasks.map(({ id }) => id));
  let before: ListedTask[] = [];
  let stage: ListedTask[] = [];
  return inOrder(tasks).map((task) => {
    if (task.group === null || task.group !== stage[0]?.group) [before, stage] = [stage, []];
    stage.push(task);
    return {
      task,
      depends_on: [...new Set([...before.map(({ id }) => id), ...task.after.filter((id) => open.has(id))])],
    };
  });
}
