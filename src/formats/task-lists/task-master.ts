// Task Master's tasks.json: lists of tasks under tags, or one list as its older versions wrote it.
import { required } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import { type Fault, isRecord, type Path, shown } from '../../core/contract/faults';
import type { Source } from '../data/source';
import {
  byPriority,
  deliverableOf,
  DONE_FLAGS,
  exclusionBy,
  type Fields,
  idsIn,
  isDone,
  markDone,
  paragraphsOf,
  recordsIn,
  statusOf,
  wordOf,
} from './records';
import { countDone, idsFor, type ListedTask, type TaskList } from './task-list';

const DEFAULT_TAG = 'master';
const HIDDEN = [
  ...DONE_FLAGS,
  'dependencies',
  'subtasks',
  'parentId',
  'parentTaskId',
  'updatedAt',
  'expansionPrompt',
  'recommendedSubtasks',
];

const isOpen = (task: Fields): boolean => !isDone(task) && !exclusionBy(statusOf(task));

/** A contract has `tasks` too, but beside an objective, and with deliverables in place of titles. */
function holdsTasks(value: unknown): value is Fields & { tasks: unknown[] } {
  if (
    !isRecord(value) ||
    !Array.isArray(value.tasks) ||
    ['objective', 'checks', 'predicates'].some((key) => key in value)
  )
    return false;
  return value.tasks.every(isRecord) && (value.tasks.length === 0 || value.tasks.some((task) => 'title' in task));
}

/** Null when the source is not Task Master's. */
export function readTaskMaster(source: Source, named: string | null): TaskList | null {
  const { value } = source;
  if (!isRecord(value) || 'objective' in value) return null;
  if (holdsTasks(value) && value.tasks.length > 0)
    return named === null || named === DEFAULT_TAG ? listAt([], value, source) : noSuchTag(named, [DEFAULT_TAG]);
  const tags = Object.keys(value).filter((key) => holdsTasks(value[key]));
  if (tags.length === 0) return null;

  const tag = named ?? (tags.length === 1 ? tags[0] : undefined) ?? DEFAULT_TAG;
  const chosen = tags.includes(tag) ? value[tag] : null;
  if (!holdsTasks(chosen) || chosen.tasks.length === 0) return noSuchTag(tag, tags);
  const leftOut = tags.filter((other) => other !== tag).map((other) => `another tag: #${other}`);
  return { ...listAt([tag], chosen, source), leftOut };
}

function noSuchTag(tag: string, tags: string[]): TaskList {
  const message = `The tag ${shown(tag)} has no tasks. The file has ${listOf(tags)}: add #TAG to its name to choose one.`;
  return { objective: '', notes: [], tasks: [], items: countDone([]), problems: [{ message, line: null }] };
}

function listAt(place: Path, list: Fields, source: Source): TaskList {
  const records = recordsIn(list.tasks);
  const labels = records.map(({ id }, index) => wordOf(id, [...place, 'tasks', index, 'id'], source));
  const ids = idsFor(labels);
  const idOf = new Map(labels.map((label, index) => [label, ids[index]]));
  const faults: Fault[] = [];

  const ranked = records.map((record, index) => {
    const path = [...place, 'tasks', index];
    const id = required(ids[index], 'an id for each task');
    const subtasks = recordsIn(record.subtasks);
    // A subtask names a sibling by a number, and another task's subtask as "3.2".
    const ofSubtasks = subtasks.filter(isOpen).flatMap(({ dependencies }) => idsIn(dependencies));
    const after = [...idsIn(record.dependencies), ...ofSubtasks.filter((label) => label.includes('.'))].flatMap(
      (label) => {
        const other = idOf.get(label) ?? idOf.get(label.split('.')[0] ?? '');
        if (other === undefined && isOpen(record)) {
          const message = `Task ${id} depends on the unknown task ${shown(label)}. Run: task-master fix-dependencies`;
          faults.push({ path: [...path, 'dependencies'], message });
        }
        return other === undefined || other === id ? [] : other;
      },
    );
    const task: ListedTask = {
      id,
      line: source.lineAt(path),
      deliverable: [deliverableOf(record, HIDDEN), ...subtasksText(subtasks)].join('\n\n'),
      done: isDone(record),
      excluded: exclusionBy(statusOf(record)),
      after,
      group: null,
      ticks: [
        ...markDone(record, path, source, 'status'),
        ...subtasks.flatMap((subtask, at) =>
          isOpen(subtask) ? markDone(subtask, [...path, 'subtasks', at], source, 'status') : [],
        ),
      ],
    };
    if (task.deliverable === '' && isOpen(record))
      faults.push({ path, message: `Task ${id} says nothing. Give it a title.` });
    return { task, priority: record.priority ?? 'medium' };
  });

  const tasks = byPriority(ranked);
  const { description, projectName } = isRecord(list.metadata) ? list.metadata : isRecord(list.meta) ? list.meta : {};
  const objective = [projectName, description].filter((text) => typeof text === 'string' && text.trim()).join(': ');
  return {
    objective: objective || 'Complete the task list',
    notes: paragraphsOf(list, ['tasks', 'metadata', 'meta', '$schema']),
    tasks,
    isGraph: records.some((record) => 'dependencies' in record),
    items: countDone(tasks),
    problems: source.problemsWith(faults),
  };
}

function subtasksText(subtasks: Fields[]): string[] {
  return subtasks.map((subtask) => {
    if (isOpen(subtask)) return `Subtask: ${deliverableOf(subtask, HIDDEN)}`;
    const title = deliverableOf({ title: subtask.title }, []);
    return isDone(subtask)
      ? `Subtask, already done: ${title}`
      : `Subtask, ${statusOf(subtask)} and not to be done: ${title}`;
  });
}
