// Finds an agent's program, also in an editor that was started from the desktop with a short PATH.
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { type AgentConfig, programOf } from '../core/model/agents';
import type { Environment } from '../system/process';
import { findProgram } from '../system/programs';

/** Where installers and package managers put programs, under the home folder. */
const HOME_FOLDERS = [
  '.local/bin',
  '.claude/local',
  '.opencode/bin',
  '.npm-global/bin',
  '.volta/bin',
  '.bun/bin',
  '.cargo/bin',
  '.asdf/shims',
  '.local/share/mise/shims',
  '.local/share/pnpm',
  '.local/share/fnm/aliases/default/bin',
  'Library/pnpm',
  'AppData/Roaming/npm',
  'bin',
];

export async function locateAgent(config: AgentConfig, cwd: string, env: Environment): Promise<string | null> {
  const { program } = programOf(config);
  const home = env.HOME ?? env.USERPROFILE;
  if (!home) return findProgram(program, cwd, env);
  const found = await findProgram(
    program.replace(/^~(?=[\\/])/, () => home),
    cwd,
    env,
  );
  if (found !== null || program !== path.basename(program)) return found;
  const folders = [...HOME_FOLDERS.map((folder) => path.join(home, folder)), ...(await nvmFolders(home))];
  return findProgram(program, cwd, { PATH: folders.join(path.delimiter), PATHEXT: env.PATHEXT });
}

/** Newest first. */
async function nvmFolders(home: string): Promise<string[]> {
  const root = path.join(home, '.nvm/versions/node');
  const versions = await readdir(root).catch(() => []);
  return versions
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((version) => path.join(root, version, 'bin'));
}
