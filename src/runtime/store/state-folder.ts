import os from 'node:os';
import path from 'node:path';
import type { Environment } from '../../system/process';

/** Where Belay keeps what belongs to no repository's own folder: worktrees and crash logs. */
export function stateFolder(env: Environment): string {
  const chosen = process.platform === 'win32' ? env.LOCALAPPDATA : env.XDG_STATE_HOME;
  const home = [env.HOME, env.USERPROFILE].find(Boolean) ?? os.homedir();
  return path.join(chosen && path.isAbsolute(chosen) ? chosen : path.join(home, '.local', 'state'), 'belay');
}
