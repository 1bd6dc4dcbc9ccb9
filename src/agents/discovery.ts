// Finds an agent's program, also in an editor that was started from the desktop with a short PATH.
import path from 'node:path';
import { type AgentConfig, programOf } from '../core/model/agents';
import { extensionProgramFolders, foldersIn } from '../system/extensions';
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
  const found = await findProgram(home ? program.replace(/^~(?=[\\/])/, () => home) : program, cwd, env);
  if (found !== null || program !== path.basename(program)) return found;
  const folders = [...(home ? await installersFolders(home) : []), ...(await extensionProgramFolders(env, home))];
  if (folders.length === 0) return null;
  return findProgram(program, cwd, { PATH: folders.join(path.delimiter), PATHEXT: env.PATHEXT });
}

async function installersFolders(home: string): Promise<string[]> {
  const nodes = await foldersIn([path.join(home, '.nvm/versions/node')]);
  return [...HOME_FOLDERS.map((folder) => path.join(home, folder)), ...nodes.map((node) => path.join(node, 'bin'))];
}
