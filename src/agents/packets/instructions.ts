import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Role, Setup } from '../../core/model/setup';

/** A line that stands for the passage of that name in prompts/shared/. */
const SHARED_PASSAGE = /^\{\{(authority|code-review|requirements|salience)\}\}\r?$/m;

/** The role's prompt: the project's own if it has one, and otherwise Belay's. */
export async function instructionsFor(role: Role, setup: Setup, installDir: string): Promise<string> {
  const read = (name: string): Promise<string> => readFile(path.join(installDir, 'prompts', `${name}.md`), 'utf8');
  const expand = async (text: string): Promise<string> => {
    // Splitting on a pattern with a group puts each passage's name at an odd index.
    const pieces = text
      .split(SHARED_PASSAGE)
      .map(async (piece, index) => (index % 2 === 0 ? piece : (await expand(await read(`shared/${piece}`))).trim()));
    return (await Promise.all(pieces)).join('');
  };
  return expand(setup.prompts[role] ?? (await read(role)));
}
