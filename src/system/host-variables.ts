import type { Environment } from './process';

/** These would tell a child that it is part of the editor, or of the Claude Code session that started Belay. */
const HOST_VARIABLE = /^(?:ELECTRON_RUN_AS_NODE$|VSCODE_|CLAUDECODE$)/;

export function withoutHostVariables(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !HOST_VARIABLE.test(name)));
}
