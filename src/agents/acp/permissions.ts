// What an ACP agent may do. The protocol leaves it to the agent when to ask, so this answers when it does.
import path from 'node:path';
import type { ToolKind } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { commandLine } from '../../core/base/text';
import { takesArguments } from '../../core/contract/arguments';
import type { Environment } from '../../system/process';
import type { AgentRequest } from '../agent';
import { parseJson } from '../lines';
import { accessOf } from '../roles';

const SHELL_OPERATOR = /[;&|<>`$\n]/;
const TABLE = z.record(z.string(), z.unknown()).catch({});

/** A tool call, as far as the agent has described it. */
export interface Action {
  kind: ToolKind;
  /** The command, or else the agent's title for the call. */
  subject: string;
  paths: string[];
}

export function changesFiles({ kind }: Action): boolean {
  return kind === 'edit' || kind === 'delete' || kind === 'move';
}

/** The form in which a denial is shown, and in which the person's permission comes back. */
export function ruleFor({ kind, subject, paths }: Action): string {
  return `${kind}(${kind === 'execute' ? subject : (paths[0] ?? subject)})`;
}

/** `top` is the top of the checkout. */
export function isPermitted(action: Action, request: AgentRequest, top: string): boolean {
  const access = accessOf(request);
  const staysIn = (folders: string[]): boolean =>
    action.paths.every((file) => folders.some((folder) => isInside(folder, path.resolve(request.cwd, file))));

  if (access === 'worker' && request.allowedRules.includes(ruleFor(action))) return true;
  if (['read', 'search', 'think'].includes(action.kind)) return staysIn([top, ...request.readableDirs]);
  if (access === 'read-only') return false;
  if (changesFiles(action)) return staysIn([top]) && !action.paths.some((file) => /(^|[\\/])\.git([\\/]|$)/.test(file));
  if (action.kind !== 'execute') return false;
  return access !== 'worker' || request.allowedCommands.some((command) => runs(action.subject, command));
}

function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

function runs(line: string, command: string[]): boolean {
  const granted = commandLine(command);
  if (line.trimEnd() === granted) return true;
  return takesArguments(command) && line.startsWith(`${granted} `) && !SHELL_OPERATOR.test(line.slice(granted.length));
}

/**
 * OpenCode edits and runs commands without asking, and its plan mode keeps the shell. So it is given a mode that has
 * only the reading tools, whose rules outrank the person's. Other agents ignore the variable.
 */
export function readOnlyEnvironment(env: Environment): Environment {
  const own = TABLE.parse(parseJson(env.OPENCODE_CONFIG_CONTENT ?? ''));
  const permission = {
    '*': 'deny',
    read: { '*': 'allow', '*.env': 'deny', '*.env.*': 'deny', '*.env.example': 'allow' },
    grep: 'allow',
    glob: 'allow',
    list: 'allow',
    external_directory: 'ask',
  };
  const agent = { ...TABLE.parse(own.agent), 'belay-read-only': { mode: 'primary', permission } };
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...own, agent, default_agent: 'belay-read-only' }) };
}
