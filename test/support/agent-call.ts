// One call to one agent, through the real supervisor, as the driver would make it.
import assert from 'node:assert/strict';
import type { DriversRequest, Usage } from '../../src/agents/agent';
import { callAgent } from '../../src/agents/call-agent';
import type { AgentConfig, ClaudeAgent, CodexAgent } from '../../src/core/model/agents';
import type { Role } from '../../src/core/model/setup';
import type { AgentAnswer, AgentFault } from '../../src/core/model/steps';
import { startSupervisor, type Supervisor } from '../../src/runtime/supervisor/client';
import type { Environment, Launch } from '../../src/system/process';
import { PROJECT_ROOT, scratchFolder } from './scratch';

export type CallOptions = Partial<Omit<DriversRequest, 'config' | 'call'>> & { role?: Role };

export interface Called {
  /** Each of these fails the test if the outcome was the other. */
  readonly answer: Omit<AgentAnswer, 'locations'>;
  readonly fault: AgentFault;
  transcript: string;
  usage: Usage | null;
}

export function vendorAgent(type: 'claude' | 'codex', more: Partial<ClaudeAgent | CodexAgent> = {}): AgentConfig {
  const defaults = { model: null, effort: null, permissions: 'edits', review_sandbox: 'read-only' } as const;
  return { type, vendor: type, path: type, allow: [], extra_args: [], ...defaults, ...more };
}

export function programAgent(type: 'command' | 'acp', command: string[]): AgentConfig {
  return { type, command, vendor: 'acme', review_sandbox: 'read-only' };
}

export async function withSupervisor<T>(env: Environment, use: (supervisor: Supervisor) => Promise<T>): Promise<T> {
  const supervisor = startSupervisor({ installDir: PROJECT_ROOT, env, name: 'a test' }, { BELAY_RUN: 'run-1' });
  try {
    return await use(supervisor);
  } finally {
    await supervisor.close();
  }
}

export function call(config: AgentConfig, cwd: string, env: Environment, options: CallOptions): Promise<Called> {
  return withSupervisor(env, ({ launch }) => callWith(launch, config, cwd, env, options));
}

export async function callWith(
  launch: Launch,
  config: AgentConfig,
  cwd: string,
  env: Environment,
  options: CallOptions,
): Promise<Called> {
  const { role = 'worker', ...more } = options;
  const who = { key: 'key', role, agent: 'it', place: 'checkout', readOnly: role !== 'worker' } as const;
  const lines: string[] = [];
  let usage: Usage | null = null;
  const outcome = await callAgent({
    config,
    call: { ...who, task: 'T1', step: null, lens: null, topic: null, findings: ['F-1'], thread: null },
    rows: [],
    instructions: 'THE "INSTRUCTIONS"\nof the role',
    packet: 'THE PACKET',
    cwd,
    scratchDir: scratchFolder(),
    readableDirs: [],
    allowedCommands: [],
    allowedRules: [],
    thread: null,
    budgetUsd: null,
    env,
    launch,
    signal: new AbortController().signal,
    onActivity: (text) => lines.push(text),
    onUsage: (latest) => (usage = latest),
    ...more,
  });
  const transcript = lines.join('\n');
  const surprise = (): never => assert.fail(`The outcome was ${JSON.stringify(outcome)}\n${transcript.slice(-2000)}`);
  return {
    transcript,
    usage,
    get answer() {
      return 'answer' in outcome ? outcome.answer : surprise();
    },
    get fault() {
      return 'fault' in outcome ? outcome.fault : surprise();
    },
  };
}

export function assertFault({ fault }: Called, kind: AgentFault['kind'], message: RegExp): void {
  assert.equal(fault.kind, kind, fault.message);
  assert.match(fault.message, message);
}
