import fs from 'node:fs/promises';
import { messageOf, UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import type { Task } from '../../core/contract/contract';
import { recognise } from '../recognise';
import { readAsSaved, readTextFile } from '../text-file';
import { fileAndTag, readListFolder } from './place';
import { type Edit, type ListedTask, type TaskList, titleOf } from './task-list';

/**
 * Marks tasks as done in their list, and changes no other byte. Ids that the list does not have, such as FIX, are
 * passed over. With `ran`, the run's tasks, each is found by its title, in case the list has been edited since.
 */
export async function tickTasks(source: string, taskIds: string[], ran?: readonly Task[]): Promise<void> {
  const { file, tag } = await fileAndTag(source);
  const { tasks } = (await readListFolder(source)) ?? (await listIn(file, tag));
  const isNamed = ({ id }: { id: string }): boolean => taskIds.includes(id);
  const wanted = ran ? findAgain(ran.filter(isNamed), tasks, file) : tasks.filter(isNamed);
  const open = [...new Set(wanted)].filter(({ done, excluded }) => !done && !excluded);
  for (const own of new Set(open.map((task) => task.file))) {
    await edit(
      own ?? file,
      open.flatMap((task) => (task.file === own ? task.ticks : [])),
    );
  }
}

async function listIn(file: string, tag: string | null): Promise<TaskList> {
  const content = recognise(await readTextFile(file), tag);
  if (content.kind === 'task-list') return content.list;
  throw new UserError(`${file} is not a task list, so it has no boxes to tick.`);
}

async function edit(file: string, edits: Edit[]): Promise<void> {
  const saved = await readAsSaved(file);
  await fs.writeFile(file, saved.encode(edited(saved.text, edits))).catch((error: unknown) => {
    throw new UserError(`${file} cannot be written (${messageOf(error)}). Check its permissions and the disk.`);
  });
}

function findAgain(ran: Task[], listed: ListedTask[], file: string): ListedTask[] {
  const found = ran.map((task) => {
    const alike = listed.filter((candidate) => titleOf(candidate) === titleOf(task));
    return alike.length === 1 ? alike[0] : alike.find(({ id }) => id === task.id);
  });
  const lost = ran.filter((_, index) => !found[index]).map(({ id }) => id);
  if (lost.length > 0) {
    throw new UserError(
      `${file} has changed since the run, and no longer has ${listOf(lost)}. Tick its boxes by hand.`,
    );
  }
  return found.filter((task) => task !== undefined);
}

/** The edits' offsets are in the plain text, which has no byte order mark and one character for each line end. */
function edited(saved: string, edits: Edit[]): string {
  const lineEnd = /\r\n?|\n/.exec(saved)?.[0] ?? '\n';
  let [savedAt, plainAt] = [saved.startsWith('\ufeff') ? 1 : 0, 0];
  const advanceTo = (offset: number): number => {
    for (; plainAt < offset; plainAt += 1) savedAt += saved.startsWith('\r\n', savedAt) ? 2 : 1;
    return savedAt;
  };
  let [result, copied] = ['', 0];
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start)) {
    result += saved.slice(copied, advanceTo(start)) + text.replaceAll('\n', lineEnd);
    copied = advanceTo(end);
  }
  return result + saved.slice(copied);
}
