// The command line for one call to Codex. A resumed thread remembers none of it, so every call repeats it all.
import type { CodexAgent, ReviewSandbox } from '../../core/model/agents';
import { repositoryTop } from '../../system/repository-top';
import { type AgentRequest, writeScratchFile } from '../agent';
import { strictReplyJsonSchema } from '../reply-schema';
import { accessOf, effortFor, NEXT_EFFORT_DOWN } from '../roles';
import type { OwnSettings } from './own-settings';

export const EFFORT = 'model_reasoning_effort';
export const INSTRUCTIONS = 'developer_instructions';

/** Windows allows 32,767 characters for a whole command line. Longer instructions go in the prompt. */
const LONGEST_INSTRUCTIONS_CHARS = 20_000;
/** A person may give these to the worker. They would undo the sandbox of any other role. */
const WIDENING_FLAGS = ['--dangerously-bypass-approvals-and-sandbox', '--yolo', '--full-auto', '--approve-for-me'];
const SETTING_FLAGS = ['-c', '--config', '--enable', '--disable'];

export function sandboxFor(request: AgentRequest<CodexAgent>): ReviewSandbox {
  const access = accessOf(request);
  if (access !== 'worker') return access;
  return request.config.permissions === 'full' ? 'danger-full-access' : 'workspace-write';
}

/** Left alone, Codex thinks at `low`, which will do only for sorting a goal and for looking around. */
export function codexEffort({ config, call }: AgentRequest<CodexAgent>, own: OwnSettings): string | null {
  const isLeftAlone = own.model_reasoning_effort !== undefined || call.role === 'router' || call.role === 'explorer';
  return effortFor(config.effort, call.role) ?? (isLeftAlone ? null : NEXT_EFFORT_DOWN);
}

/** On Windows, Codex runs no command until a sandbox is chosen. This one needs no administrator. */
export function windowsSandbox(own: OwnSettings, platform = process.platform): Record<string, string[]> {
  return platform === 'win32' && !own.windows?.sandbox ? { windows: setting('windows.sandbox', 'unelevated') } : {};
}

/** What some versions do not know, by the word with which they would refuse it. */
export function optionalArguments(request: AgentRequest<CodexAgent>, own: OwnSettings): Record<string, string[]> {
  const { call, instructions } = request;
  const effort = codexEffort(request, own);
  return {
    ...windowsSandbox(own),
    // It reads this only in a folder that has no AGENTS.md.
    project_doc_fallback_filenames: ['-c', 'project_doc_fallback_filenames=["CLAUDE.md"]'],
    unbounded_connection_retries: ['--disable', 'unbounded_connection_retries'],
    model_reasoning_summary: setting('model_reasoning_summary', 'detailed'),
    ...(effort !== null && { [EFFORT]: setting(EFFORT, effort) }),
    ...(instructions.length <= LONGEST_INSTRUCTIONS_CHARS && { [INSTRUCTIONS]: setting(INSTRUCTIONS, instructions) }),
    // Hooks and connected apps act outside the sandbox.
    ...(call.readOnly && { 'flag: hooks': ['--disable', 'hooks'], 'flag: apps': ['--disable', 'apps'] }),
  };
}

/** These end the command line. `overrides` outrank the person's arguments. Only the prompt may follow `resume`. */
export async function requiredArguments(request: AgentRequest<CodexAgent>, overrides: string[]): Promise<string[]> {
  const { config, call, cwd, thread } = request;
  const sandbox = sandboxFor(request);
  const top = await repositoryTop(cwd);
  const schema = JSON.stringify(strictReplyJsonSchema(call.role));
  return [
    ...config.extra_args.filter((argument) => !call.readOnly || !WIDENING_FLAGS.includes(argument)),
    ...overrides,
    ...['--json', '-s', sandbox, '-C', cwd],
    // Under any other policy, an automatic reviewer can let a command out of the sandbox.
    ...setting('approval_policy', 'never'),
    ...(sandbox === 'workspace-write' && top !== cwd ? ['--add-dir', top] : []),
    ...(config.model === null ? [] : ['-m', config.model]),
    ...['--output-schema', await writeScratchFile(request, 'schema.json', schema)],
    ...(thread === null ? [] : ['resume', thread.id]),
    '-',
  ];
}

/** Those of the person's arguments that Codex's other subcommands take too. */
export function settingsAmong(args: string[]): string[] {
  return args.flatMap((flag, index) => (SETTING_FLAGS.includes(flag) ? args.slice(index, index + 2) : []));
}

/** A JSON string is a TOML string too, once it has no lone surrogate and no DEL. */
function setting(key: string, value: string): string[] {
  return ['-c', `${key}=${JSON.stringify(value.toWellFormed()).replaceAll('\x7f', '')}`];
}
