// What Belay does with each type of agent. AGENT_TYPES has what is known of each without starting it.
import type { AgentConfig, AgentOf, AgentType } from '../core/model/agents';
import type { AgentRequest, RawAnswer } from './agent';
import type { Surroundings } from './agent-process';
import { callClaude } from './claude/adapter';
import { examineClaude } from './claude/examine';
import { callCodex } from './codex/adapter';
import { examineCodex } from './codex/examine';
import { callCommand } from './command';
import { afterVersion, type Examination } from './examination';

interface Adapter<Config extends AgentConfig> {
  /** Whether it reports as it works, so that a long silence means that it is stuck. */
  streams: boolean;
  call(request: AgentRequest<Config>, program: string): Promise<RawAnswer>;
  examine(config: Config, program: string, where: Surroundings): Promise<Partial<Examination>>;
}

const ADAPTERS: { [Type in AgentType]: Adapter<AgentOf<Type>> } = {
  claude: { streams: true, call: callClaude, examine: afterVersion(examineClaude) },
  codex: { streams: true, call: callCodex, examine: afterVersion(examineCodex) },
  // The protocol's library is slow to load, and most runs never need it.
  acp: {
    streams: true,
    call: async (...args) => (await import('./acp/adapter')).callAcp(...args),
    examine: async (...args) => (await import('./acp/examine')).examineAcp(...args),
  },
  // To start it is to call it, so there is nothing to examine.
  command: { streams: false, call: callCommand, examine: () => Promise.resolve({}) },
};

export function adapterFor({ type }: AgentConfig): Adapter<AgentConfig> {
  return ADAPTERS[type];
}
