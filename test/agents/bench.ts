// A scratch repository and the real agents, fresh for each test.
import type { AgentConfig } from '../../src/core/model/agents';
import { call, type Called, type CallOptions } from '../support/agent-call';
import type { ModelRequest, Move, Script } from '../support/model-server';
import { type ScratchRepo, scratchRepo } from '../support/scratch';
import { installAgents, type RealAgents, startRealAgents } from './real-agents';

export const DONE: Move = { reply: { status: 'done', summary: 'Finished.' } };
export const APPROVE: Move = { reply: { verdict: 'approve', summary: 'Read it.' } };
export const UNKNOWN_THREAD = { id: '11111111-1111-4111-8111-111111111111', tokens: null, costUsd: null };

export const refusingHighestEffort = ({ text }: ModelRequest): Move =>
  text.includes('"xhigh"')
    ? refusal(400, { type: 'invalid_request_error', message: "The effort 'xhigh' is not supported with this model." })
    : APPROVE;

export interface Bench {
  repo: ScratchRepo;
  agents: RealAgents;
  /** Calls the agent while its model follows `script`. `options.env` is added to the environment. */
  call(config: AgentConfig, script: Script, options?: CallOptions): Promise<Called>;
}

export function refusal(status: number, error: Record<string, unknown>, headers?: Record<string, string>): Move {
  return { status, error, headers };
}

/** Call it inside `describe`. */
export function useBench(): Bench {
  const bench = {
    call(config, script, options = {}) {
      bench.agents['command' in config ? (config.command[0] as 'copilot' | 'opencode') : config.type].play(script);
      const env = { ...bench.agents.env, ...options.env };
      return call(config, options.cwd ?? bench.repo.root, env, { ...options, env });
    },
  } as Bench;
  before(function () {
    this.timeout(0);
    installAgents();
  });
  beforeEach(async () => {
    bench.repo = scratchRepo({ 'README.md': 'AT THE TOP\n', 'app/main.js': 'IN THE APP\n' });
    bench.agents = await startRealAgents(bench.repo.base);
  });
  afterEach(() => bench.agents.close());
  return bench;
}
