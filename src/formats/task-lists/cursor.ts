// A Cursor plan: a Markdown document whose front matter holds its todos.
import { required } from '../../core/base/errors';
import { type Fault, shown } from '../../core/contract/faults';
import {
  deliverableOf,
  exclusionBy,
  frontMatterOf,
  idsIn,
  recordsIn,
  setField,
  statusOf,
  textKeys,
  wordOf,
} from './records';
import { countDone, idsFor, type ListedTask, type TaskList } from './task-list';

/** Null when the text is no such plan, or keeps its tasks in its body. */
export function readCursorPlan(text: string): TaskList | null {
  const front = frontMatterOf(text, /^todos:/m);
  if (!front) return null;
  const { source, fields, body } = front;
  const todos = recordsIn(fields.todos);
  if (source.readable && todos.length === 0) return null;
  const labels = todos.map(({ id }, index) => wordOf(id, ['todos', index, 'id'], source));
  const ids = idsFor(labels);
  const faults: Fault[] = [];

  const tasks = todos.map(({ content, ...todo }, index): ListedTask => {
    const path = ['todos', index];
    const after = idsIn(todo.dependencies).flatMap((label) => {
      const id = ids[labels.indexOf(label)];
      const message = `This todo depends on the unknown todo ${shown(label)}. Use the id of another.`;
      if (id === undefined) faults.push({ path: [...path, 'dependencies'], message });
      return id ?? [];
    });
    const deliverable = deliverableOf({ title: content ?? null, ...todo }, ['status', 'dependencies']);
    if (deliverable === '') faults.push({ path, message: 'This todo says nothing. Give it its content.' });
    return {
      id: required(ids[index], 'an id for each todo'),
      line: source.lineAt(path),
      deliverable,
      done: /^(?:completed|done)$/.test(statusOf(todo)),
      excluded: exclusionBy(statusOf(todo)),
      after,
      group: null,
      ticks: setField(source, path, 'status', 'completed'),
    };
  });
  return {
    objective:
      textKeys(fields, ['name', 'overview'])
        .map((key) => String(fields[key]))
        .join(': ') || 'Complete the plan',
    notes: body === '' ? [] : [`The plan:\n${body}`],
    tasks,
    // Most plans state no dependency at all, and their todos are steps.
    isGraph: todos.some((todo) => 'dependencies' in todo),
    items: countDone(tasks),
    problems: source.problemsWith(faults),
  };
}
