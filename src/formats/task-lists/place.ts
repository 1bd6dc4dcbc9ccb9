// What --from may name besides a file: a folder of Backlog.md tasks or GSD plans, or one tag of Task Master's file, as FILE#TAG.
import fs from 'node:fs/promises';
import path from 'node:path';
import { readTextFile } from '../text-file';
import { readBacklog } from './backlog';
import { readGsdPhase } from './gsd-phase';
import type { TaskList } from './task-list';

const exists = async (file: string): Promise<boolean> => (await fs.stat(file).catch(() => null)) !== null;

/** A # is part of the name where there is a file of that name. */
export async function fileAndTag(source: string): Promise<{ file: string; tag: string | null }> {
  const [, file, tag] = /^(.*)#([^#\\/]+)$/s.exec(source) ?? [];
  const isTagged = file !== undefined && tag !== undefined && !(await exists(source)) && (await exists(file));
  return isTagged ? { file, tag } : { file: source, tag: null };
}

/** Null unless it is a folder with such tasks in it. */
export async function readListFolder(folder: string): Promise<TaskList | null> {
  const entries = await fs.readdir(folder, { withFileTypes: true }).catch(() => []);
  const names = entries.filter((entry) => entry.isFile() && entry.name.endsWith('.md')).map(({ name }) => name);
  const files: [string, string][] = [];
  for (const name of names.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))) {
    files.push([path.join(folder, name), await readTextFile(path.join(folder, name))]);
  }
  return readBacklog(files) ?? readGsdPhase(files);
}
