import path from 'node:path';
import { required } from '../../core/base/errors';
import type { Refuse } from '../../core/contract/faults';
import type { Salvaged } from '../../core/contract/shape';
import { AGENT_TYPES, type AgentConfig, isVendorType, TYPE_NAMES } from '../../core/model/agents';
import { ACP_AGENTS } from '../../core/model/known-agents';
import type { WrittenAgent } from './schema';

export type Agents = Record<string, WrittenAgent>;

export const PREDEFINED_AGENTS: Readonly<Agents> = Object.fromEntries([
  ...TYPE_NAMES.filter(isVendorType).map((type): [string, WrittenAgent] => [type, { type }]),
  ...Object.entries(ACP_AGENTS).map(([name, { command, vendor }]): [string, WrittenAgent] => [
    name,
    { type: 'acp', command, vendor },
  ]),
]);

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
  const { type, permissions } = agent;
  if (!('type' in agent)) refuse(['type'], `is missing. Add one of ${TYPE_NAMES.join(', ')}.`);
  if (type === undefined) return;
  if (isVendorType(type)) {
    if ('command' in agent) refuse(['command'], `does not apply to a ${type} agent. Use path and extra_args.`);
    const levels = Object.keys(AGENT_TYPES[type].reach);
    if (permissions !== undefined && !levels.includes(permissions)) {
      refuse(
        ['permissions'],
        `is "${permissions}", which a ${type} agent does not have. Use one of ${levels.join(', ')}.`,
      );
    }
  } else {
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
  if (!isVendorType(type)) {
    const command = required(agent.command, "an agent's command").map(expand);
    const standby = agent === PREDEFINED_AGENTS[name] && { standby: true };
    return { type, vendor: agent.vendor ?? name, review_sandbox, command, ...standby };
  }
  return {
    type,
    vendor: agent.vendor ?? AGENT_TYPES[type].vendor,
    review_sandbox,
    path: expand(agent.path ?? type),
    model: agent.model ?? null,
    effort: agent.effort ?? null,
    permissions: agent.permissions ?? 'edits',
    allow: agent.allow ?? [],
    extra_args: agent.extra_args ?? [],
  };
}
