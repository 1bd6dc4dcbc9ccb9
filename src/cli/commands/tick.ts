// --tick: the one case in which Belay writes to a task list.
import path from 'node:path';
import { messageOf, UserError } from '../../core/base/errors';
import { plural } from '../../core/base/text';
import type { Run } from '../../core/model/run';
import type { Setup } from '../../core/model/setup';
import { tickTasks } from '../../formats/task-lists/tick';
import { readWorkFile } from '../../formats/work-file';
import type { Line } from '../text/lines';

export async function requireTaskList({ source, contract }: Setup): Promise<void> {
  if (source !== null && (await readWorkFile(source, { checks: contract?.checks ?? [] })).kind === 'task-list') return;
  throw new UserError('--tick ticks the boxes of a task list given to --from, and this run has none. Leave it out.');
}

/** A list that has moved or changed since must not hide how the run ended. */
export async function tickFinished({ setup: { source, contract }, tasks }: Run): Promise<Line[]> {
  const listed = new Set(contract?.tasks.map((task) => task.id));
  const done = tasks.filter((task) => task.status === 'done' && listed.has(task.spec.id)).map((task) => task.spec.id);
  if (source === null || done.length === 0) return [];
  try {
    await tickTasks(source, done, contract?.tasks);
    return [`Ticked ${plural(done.length, 'task')} in ${path.basename(source)}.`];
  } catch (error) {
    return [`Nothing was ticked: ${messageOf(error)}`];
  }
}
