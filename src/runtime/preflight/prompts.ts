import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import { ROLES } from '../../core/model/setup';
import { readTextFile } from '../../formats/text-file';
import type { Where } from './roles';

const OVERRIDES = '.belay/prompts';
const KNOWN = ROLES.map((role) => `${role}.md`);

/** The repository's own prompts, by name. The project folder's outrank those at the top. */
export async function readPromptOverrides({ root, folder }: Where): Promise<Record<string, string>> {
  const prompts: Record<string, string> = {};
  for (const base of new Set(['', folder])) {
    for (const file of await filesIn(path.join(root, base, OVERRIDES))) {
      const shown = path.posix.join(base, OVERRIDES, file);
      if (!KNOWN.includes(file))
        throw new UserError(`${shown} replaces no prompt. Remove it, or name it one of ${KNOWN.join(', ')}.`);
      const text = await readTextFile(path.join(root, shown));
      if (text.trim() === '') throw new UserError(`${shown} is empty. Write the prompt, or remove the file.`);
      prompts[path.basename(file, '.md')] = text;
    }
  }
  return prompts;
}

/** Without what editors and file managers leave behind. */
async function filesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => !name.startsWith('.') && !name.endsWith('~')).sort();
}
