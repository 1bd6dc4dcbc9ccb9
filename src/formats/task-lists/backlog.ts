// Backlog.md: each task is a Markdown file with its fields in front matter, and a project is a folder of them.
import path from 'node:path';
import { listOf } from '../../core/base/text';
import { isTaskId } from '../../core/contract/validate';
import { readChecklist } from './checklist';
import { readLines } from './lines';
import { byPriority, exclusionBy, frontMatterOf, idsIn, setField, statusOf } from './records';
import { countDone, type ListedTask, type TaskList } from './task-list';
import { isStruck } from './titles';

/** Other documents have an id, a title and a status too, but none of these. */
const OWN_KEYS = ['dependencies', 'assignee', 'created_date'];

export interface BacklogTask {
  task: ListedTask;
  priority: unknown;
  parent: string | null;
  /** The file, as a list of this one task. */
  list: TaskList;
}

/** Null when the text is no such task. Its ids are in either case, so they are all put in capitals. */
export function readBacklogTask(text: string): BacklogTask | null {
  const front = frontMatterOf(text, /^id: *["']?[a-z]+-\d/im);
  if (!front) return null;
  const { source, fields, body } = front;
  const { id, title, dependencies, parent_task_id: parent } = fields;
  const isOwn = OWN_KEYS.some((key) => key in fields) || /^id: *["']?task-|<!-- AC:BEGIN/im.test(text);
  if (!isOwn || typeof id !== 'string' || typeof title !== 'string' || !('status' in fields) || !isTaskId(id))
    return null;

  const open = readLines(text).lines.flatMap(({ box }) => (box && !box.done && !isStruck(box.title) ? box : []));
  const after = idsIn(dependencies).map((other) => other.toUpperCase());
  const task: ListedTask = {
    id: id.toUpperCase(),
    line: source.lineAt(['id']),
    deliverable: `${title}\n\n${body.replace(/^<!-- [A-Z_:]+ -->[ \t]*\n?/gm, '')}`.trim(),
    done: /^(?:done|completed?|closed)$/.test(statusOf(fields)),
    excluded: exclusionBy(statusOf(fields)),
    after,
    group: null,
    ticks: [...setField(source, [], 'status', 'Done'), ...open.map(({ start, end }) => ({ start, end, text: 'x' }))],
  };
  const { criteria, items, problems } = readChecklist(text);
  const list: TaskList = {
    objective: title,
    notes: [],
    tasks: [task],
    criteria,
    leftOut:
      after.length === 0 ? [] : [`needed first, and in other files: ${listOf(after)}. Name the folder to run them too`],
    items: items.total > 0 ? items : countDone([task]),
    problems: [...source.problemsWith([]), ...problems],
  };
  return { task, priority: fields.priority, parent: typeof parent === 'string' ? parent.toUpperCase() : null, list };
}

/**
 * The tasks of a folder, from the text of its Markdown files by their paths. Null when it has none. A dependency that
 * is not among them counts as done, since Backlog.md moves finished tasks to another folder.
 */
export function readBacklog(files: [file: string, text: string][]): TaskList | null {
  const read = files.map(([file, text]) => ({ file, name: path.basename(file), found: readBacklogTask(text) }));
  const entries = read.flatMap(({ found, ...place }) => (found ? { ...found, ...place } : []));
  if (entries.length === 0) return null;
  const ranked = entries.map(({ task, priority, file }) => {
    const subtasks = entries.filter(({ parent }) => parent === task.id).map((child) => child.task.id);
    return { task: { ...task, file, after: [...task.after, ...subtasks] }, priority };
  });
  const tasks = byPriority(ranked);
  const open = entries.filter(({ task }) => !task.done && !task.excluded);
  const repeated = entries.filter(({ task }, index) => entries.findIndex((other) => other.task.id === task.id) < index);
  return {
    objective: 'Complete the backlog',
    notes: [],
    tasks,
    isGraph: true,
    leftOut: read.flatMap(({ name, found }) => (found ? [] : `no task of Backlog.md: ${name}`)),
    items: countDone(tasks),
    problems: [
      ...open.flatMap(({ name, list }) => list.problems.map(({ line, message }) => `${name}:${line ?? 1}: ${message}`)),
      ...repeated.map(
        ({ name, task }) => `${name} has the id ${task.id}, and so has another task. Give it one of its own.`,
      ),
    ].map((message) => ({ message, line: null })),
  };
}
