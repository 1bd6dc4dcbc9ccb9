// The command line for one call to Claude Code. A resumed thread remembers none of it, so every call repeats it all.
import type { ClaudeAgent, Permissions } from '../../core/model/agents';
import { repositoryTop } from '../../system/repository-top';
import { type AgentRequest, writeScratchFile } from '../agent';
import { replyJsonSchema } from '../reply-schema';
import { accessOf } from '../roles';
import { rulesToRun, ruleToRead, SHELLS } from './permissions';

const READING_TOOLS = ['Read', 'Grep', 'Glob'];
const SMALLEST_BUDGET_USD = 0.01;
const SANDBOX = { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false };

/** Claude Code's other two are no use to a worker: `plan` cannot edit, and `manual` is `dontAsk` with nobody to ask. */
const WORKER_MODES: Record<Permissions, string> = {
  edits: 'acceptEdits',
  sandboxed: 'acceptEdits',
  full: 'bypassPermissions',
  auto: 'auto',
  dontAsk: 'dontAsk',
};

interface Grant {
  flags: string[];
  allow: string[];
  settings: object;
}

export async function claudeArguments(request: AgentRequest<ClaudeAgent>): Promise<string[]> {
  const { config, call, thread, budgetUsd } = request;
  const { flags, allow, settings } = grantFor(request);
  const permissions = { allow: [...allow, ...request.readableDirs.map(ruleToRead)] };
  const top = await repositoryTop(request.cwd);
  return [
    ...['-p', '--output-format', 'stream-json', '--verbose'],
    ...['--json-schema', JSON.stringify(replyJsonSchema(call.role))],
    ...['--append-system-prompt-file', await writeScratchFile(request, 'instructions.md', request.instructions)],
    ...(config.model === null ? [] : ['--model', config.model]),
    ...(budgetUsd === null ? [] : ['--max-budget-usd', Math.max(budgetUsd, SMALLEST_BUDGET_USD).toFixed(2)]),
    ...(thread === null ? [] : ['--resume', thread.id]),
    ...(top === request.cwd ? [] : ['--add-dir', top]),
    // Of a flag with one value the last wins, so the person's arguments cannot widen what follows them.
    ...(call.readOnly ? withoutTools(config.extra_args) : config.extra_args),
    ...flags,
    // Rules go in a file because --allowedTools splits one that holds brackets.
    ...['--settings', await writeScratchFile(request, 'settings.json', JSON.stringify({ ...settings, permissions }))],
  ];
}

/** Lists of tools add up, so one that was meant for the worker would arm a reviewer too. */
function withoutTools(args: string[]): string[] {
  let flag = '';
  return args.filter((argument) => {
    if (argument.startsWith('-')) flag = argument;
    return !/^--tools(?:=|$)/.test(flag);
  });
}

function grantFor(request: AgentRequest<ClaudeAgent>): Grant {
  const access = accessOf(request);
  if (access === 'worker') return workerGrant(request);
  // A permission mode alone yields to the person's own allow rules, hooks and MCP servers. A missing tool does not.
  // Its sandbox holds Bash alone.
  const shells = { 'read-only': [], 'workspace-write': ['Bash'], 'danger-full-access': SHELLS }[access];
  const tools = [...READING_TOOLS, ...shells].join(',');
  return {
    flags: ['--permission-mode', 'dontAsk', '--tools', tools, '--strict-mcp-config'],
    allow: shells,
    settings: { disableAllHooks: true, ...(access === 'workspace-write' && { sandbox: SANDBOX }) },
  };
}

function workerGrant({ config, allowedCommands, allowedRules }: AgentRequest<ClaudeAgent>): Grant {
  return {
    flags: [
      ...['--permission-mode', WORKER_MODES[config.permissions]],
      // Work done in a worktree of Claude Code's own would be work that no check sees.
      ...['--disallowedTools', 'EnterWorktree'],
    ],
    allow: [...allowedCommands.flatMap(rulesToRun), ...config.allow, ...allowedRules],
    settings: config.permissions === 'sandboxed' ? { sandbox: { ...SANDBOX, autoAllowBashIfSandboxed: true } } : {},
  };
}
