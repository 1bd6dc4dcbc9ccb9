import path from 'node:path';
import { required } from '../../core/base/errors';
import type { Refuse } from '../../core/contract/faults';
import type { Salvaged } from '../../core/contract/shape';
import type { AgentConfig } from '../../core/model/agents';
import type { WrittenAgent } from './schema';

export type Agents = Record<string, WrittenAgent>;

export const PREDEFINED_AGENTS: Readonly<Agents> = { claude: { type: 'claude' }, codex: { type: 'codex' } };

const VENDORS = { claude: 'anthropic', codex: 'openai' };
const VENDOR_KEYS = ['path', 'model', 'effort', 'permissions', 'allow', 'extra_args'] as const;

/** What a layer says is added to what is known of the agent, unless it changes the type. */
export function mergeAgent<Written extends Salvaged<WrittenAgent>>(
  known: Written | undefined,
  written: Written,
): Written {
  return 'type' in written && written.type !== known?.type ? written : { ...known, ...written };
}

export function judgeAgents(agents: Salvaged<Agents>, known: Agents, refuse: Refuse): void {
  for (const [name, written] of Object.entries(agents)) {
    const at = ['agents', name];
    if (name in Object.prototype) refuse(at, 'is a reserved name. Choose another.');
    else if (written)
      judgeAgent(mergeAgent(known[name], written), (rest, complaint) => refuse([...at, ...rest], complaint));
  }
}

function judgeAgent(agent: Salvaged<WrittenAgent>, refuse: Refuse): void {
  const { type } = agent;
  if (!('type' in agent)) refuse(['type'], 'is missing. Add one of claude, codex, acp, command.');
  if (type === 'claude' || type === 'codex') {
    if ('command' in agent) refuse(['command'], `does not apply to a ${type} agent. Use path and extra_args.`);
  } else if (type !== undefined) {
    if (!('command' in agent)) refuse(['command'], 'is missing. Add the program and its arguments, as an array.');
    for (const key of VENDOR_KEYS.filter((foreign) => foreign in agent)) {
      refuse([key], `does not apply to an agent of type ${type}. Remove it, and put any options in its command.`);
    }
  }
}

/** Fills in the defaults of an agent that `judgeAgents` passed. */
export function completeAgent(name: string, agent: WrittenAgent, home: string | undefined): AgentConfig {
  const type = required(agent.type, 'an agent type');
  const review_sandbox = agent.review_sandbox ?? 'read-only';
  // No shell is there to expand it.
  const expand = (word: string): string => (home && /^~[/\\]/.test(word) ? path.join(home, word.slice(2)) : word);
  if (type === 'acp' || type === 'command') {
    const command = required(agent.command, "an agent's command").map(expand);
    return { type, vendor: agent.vendor ?? name, review_sandbox, command };
  }
  return {
    type,
    vendor: agent.vendor ?? VENDORS[type],
    review_sandbox,
    path: expand(agent.path ?? type),
    model: agent.model ?? null,
    effort: agent.effort ?? null,
    permissions: agent.permissions ?? 'edits',
    allow: agent.allow ?? [],
    extra_args: agent.extra_args ?? [],
  };
}
