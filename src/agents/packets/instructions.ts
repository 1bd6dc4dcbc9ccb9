import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Role, Setup } from '../../core/model/setup';

/** A line that stands for the passage of that name in prompts/shared/. */
const SHARED_PASSAGE = /^\{\{(authority|code-review|requirements|salience)\}\}\r?$/m;

/** The role's prompt: the project's own if it has one, and otherwise Belay's. */
export function instructionsFor(role: Role, setup: Setup, installDir: string): string {
  const read = (name: string): string => readFileSync(path.join(installDir, 'prompts', `${name}.md`), 'utf8');
  // Splitting on a pattern with a group puts each passage's name at an odd index.
  const expand = (text: string): string =>
    text
      .split(SHARED_PASSAGE)
      .map((piece, index) => (index % 2 === 0 ? piece : expand(read(`shared/${piece}`)).trim()))
      .join('');
  return expand(setup.prompts[role] ?? read(role));
}
