// What is known of particular agents' programs without starting them.
import { type AgentConfig, AGENT_TYPES, programOf } from './agents';

export interface Traits {
  install: string | null;
  /** The variable whose key it is billed by. */
  key: string | null;
  /** The most that it can be relied on to say of its usage. */
  reports: 'cost' | 'tokens' | null;
  /** Arguments that keep it to reading, whatever the person has allowed it. */
  readOnly?: string[];
  /** Fits a piece of a message in which the program speaks, and not its model. */
  remarks?: RegExp;
}

/** Predefined agents that speak ACP. One that serves the models of many vendors has no `vendor`. */
export const ACP_AGENTS: Record<string, Traits & { command: string[]; vendor?: string }> = {
  copilot: {
    command: ['copilot', '--acp'],
    install: 'npm install -g @github/copilot',
    key: 'COPILOT_PROVIDER_API_KEY',
    reports: 'tokens',
    readOnly: ['--deny-tool=write', '--deny-tool=shell'],
    remarks: /^(?:Info|Warning|Error): /,
  },
  gemini: {
    command: ['gemini', '--acp'],
    vendor: 'google',
    install: 'npm install -g @google/gemini-cli',
    key: 'GEMINI_API_KEY',
    reports: 'tokens',
  },
  qwen: {
    command: ['qwen', '--acp'],
    vendor: 'alibaba',
    install: 'npm install -g @qwen-code/qwen-code',
    key: null,
    reports: 'tokens',
  },
  // It gives a cost only where it knows the model's price, and the tokens of a turn's last request alone.
  opencode: { command: ['opencode', 'acp'], install: 'npm install -g opencode-ai', key: null, reports: null },
};

const UNKNOWN: Traits = { install: null, key: null, reports: null };

/** An ACP agent is known by its program, whatever the person has named it. */
export function traitsOf(config: AgentConfig): Traits {
  switch (config.type) {
    case 'claude':
      return { install: AGENT_TYPES.claude.install, key: 'ANTHROPIC_API_KEY', reports: 'cost' };
    case 'codex':
      return { install: AGENT_TYPES.codex.install, key: 'CODEX_API_KEY', reports: 'tokens' };
    case 'acp': {
      const name = programOf(config).program.replace(/^.*[\\/]|\.(?:exe|cmd)$/gi, '');
      return Object.values(ACP_AGENTS).find(({ command }) => command[0] === name) ?? UNKNOWN;
    }
    case 'command':
      return UNKNOWN;
  }
}

/** Whether it is a predefined ACP agent of which the configuration says nothing. */
export function isStandby(config: AgentConfig | undefined): boolean {
  return config !== undefined && 'standby' in config;
}
