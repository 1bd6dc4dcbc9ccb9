// How an agent is configured.

export type ReviewSandbox = 'read-only' | 'workspace-write' | 'danger-full-access';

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
  permissions: 'edits' | 'sandboxed' | 'full';
  allow: string[];
  extra_args: string[];
}

export type ClaudeAgent = VendorAgent & { type: 'claude' };
export type CodexAgent = VendorAgent & { type: 'codex' };
export type AcpAgent = AgentBase & { type: 'acp'; command: string[] };
export type CommandAgent = AgentBase & { type: 'command'; command: string[] };
export type AgentConfig = ClaudeAgent | CodexAgent | AcpAgent | CommandAgent;

export const HIGHEST_EFFORT = 'xhigh';
