// --tick: the one case in which Belay writes to a task list.
import path from 'node:path';
import { messageOf, UserError } from '../../core/base/errors';
import { plural } from '../../core/base/text';
import type { Summary } from '../../core/views/summary';
import { tickTasks } from '../../formats/task-lists/tick';
import type { Line } from '../text/lines';

export function requireTaskList({ isTaskList }: { isTaskList?: boolean }): void {
  if (isTaskList) return;
  throw new UserError('--tick ticks the boxes of a task list given to --from, and this run has none. Leave it out.');
}

/** A list that has moved or changed since must not hide how the run ended. */
export async function tickFinished({ source, contract, actions, toTick }: Summary): Promise<Line[]> {
  if (source === null || !actions.includes('tick')) return [];
  try {
    await tickTasks(source, toTick, contract?.tasks);
    return [`Ticked ${plural(toTick.length, 'task')} in ${path.basename(source)}.`];
  } catch (error) {
    return [`Nothing was ticked: ${messageOf(error)}`];
  }
}
