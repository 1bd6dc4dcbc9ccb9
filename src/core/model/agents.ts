// How an agent is configured, and what is known of each type.
import { required } from '../base/errors';

export type ReviewSandbox = 'read-only' | 'workspace-write' | 'danger-full-access';

export const PERMISSIONS = ['edits', 'sandboxed', 'full', 'auto', 'dontAsk'] as const;
export type Permissions = (typeof PERMISSIONS)[number];

interface AgentBase {
  vendor: string;
  /** Wider than read-only, a reviewer may run tools, and works in a scratch copy. */
  review_sandbox: ReviewSandbox;
}

interface VendorAgent extends AgentBase {
  path: string;
  model: string | null;
  /** Null is the highest for reviews, and the agent's own default for other roles. */
  effort: string | null;
  permissions: Permissions;
  allow: string[];
  extra_args: string[];
}

export type ClaudeAgent = VendorAgent & { type: 'claude' };
export type CodexAgent = VendorAgent & { type: 'codex' };
export type AcpAgent = AgentBase & { type: 'acp'; command: string[] };
export type CommandAgent = AgentBase & { type: 'command'; command: string[] };
export type AgentConfig = ClaudeAgent | CodexAgent | AcpAgent | CommandAgent;

export type AgentType = AgentConfig['type'];
export type AgentOf<Type extends AgentType> = Extract<AgentConfig, { type: Type }>;
type VendorType = Extract<AgentConfig, VendorAgent>['type'];

/**
 * Which commands a worker can run: those that Belay grants, the same whenever its agent asks, those that its agent
 * judges safe, any inside a sandbox, or any.
 */
export type Reach = 'granted' | 'granted-if-asked' | 'judged' | 'sandboxed' | 'anything';

/** A vendor's program, which is predefined under the name of its type and configured by `path` and options. */
interface VendorTraits {
  vendor: string;
  install: string;
  /** By the levels of permission that it has. */
  reach: Partial<Record<Permissions, Reach>>;
}

/** A protocol, which any program may speak. It is configured by `command`. */
interface ProtocolTraits {
  vendor: null;
  install: null;
  reach: Reach;
}

export const AGENT_TYPES: { [Type in AgentType]: Type extends VendorType ? VendorTraits : ProtocolTraits } = {
  claude: {
    vendor: 'anthropic',
    install: 'npm install -g @anthropic-ai/claude-code',
    reach: { edits: 'granted', sandboxed: 'sandboxed', full: 'anything', auto: 'judged', dontAsk: 'granted' },
  },
  codex: {
    vendor: 'openai',
    install: 'npm install -g @openai/codex',
    reach: { edits: 'sandboxed', sandboxed: 'sandboxed', full: 'anything' },
  },
  acp: { vendor: null, install: null, reach: 'granted-if-asked' },
  command: { vendor: null, install: null, reach: 'anything' },
};

export const TYPE_NAMES = Object.keys(AGENT_TYPES) as AgentType[];

export function isVendorType(type: AgentType): type is VendorType {
  return AGENT_TYPES[type].vendor !== null;
}

function isVendorAgent(config: AgentConfig): config is AgentOf<VendorType> {
  return isVendorType(config.type);
}

/** The program as the configuration names it, and the key that does. */
export function programOf(config: AgentConfig): { program: string; key: 'path' | 'command' } {
  return isVendorAgent(config)
    ? { program: config.path, key: 'path' }
    : { program: config.command[0] ?? '', key: 'command' };
}

export function reachOf(config: AgentConfig): Reach {
  return isVendorAgent(config)
    ? required(AGENT_TYPES[config.type].reach[config.permissions], 'a level of permission that the agent has')
    : AGENT_TYPES[config.type].reach;
}

export const HIGHEST_EFFORT = 'xhigh';
