// Each agent is played from a list of lines, on a clock that the test moves.
import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import { mock } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import '../../../src/agents/acp/adapter';
import type { AgentConfig } from '../../../src/core/model/agents';
import type { Exit, Launch } from '../../../src/system/process';
import { assertFault, callWith, programAgent, vendorAgent } from '../../support/agent-call';
import { scratchFolder } from '../../support/scratch';

const MINUTE_MS = 60_000;
const claude = (type: string, block: object): object => ({ type, message: { content: [block] } });
const codex = (type: string): object => ({ type, item: { type: 'command_execution', id: '1', exit_code: 0 } });
const acp = (update: object): object => ({
  jsonrpc: '2.0',
  method: 'session/update',
  params: { sessionId: 's', update },
});
const RESULTS: Record<string, object> = { initialize: { protocolVersion: 1 }, 'session/new': { sessionId: 's' } };

/** How each says that a command has begun, and that it has ended. */
const AGENTS: [AgentConfig, object, object][] = [
  [
    vendorAgent('claude'),
    claude('assistant', { type: 'tool_use', id: '1', name: 'Bash', input: {} }),
    claude('user', { type: 'tool_result', tool_use_id: '1', content: '' }),
  ],
  [vendorAgent('codex', { permissions: 'full' }), codex('item.started'), codex('item.completed')],
  [
    programAgent('acp', ['it']),
    acp({ sessionUpdate: 'tool_call', toolCallId: '1', title: 'make', kind: 'execute' }),
    acp({ sessionUpdate: 'tool_call_update', toolCallId: '1', status: 'completed' }),
  ],
];

async function start(config: AgentConfig) {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const stop = new AbortController();
  let ended = false;
  let prompted = (): void => undefined;
  const asked = new Promise<void>((resolve) => (prompted = resolve));
  const send = (event: object): boolean => stdout.write(`${JSON.stringify(event)}\n`);
  stdin.on('data', (chunk: Buffer) => {
    const { id, method } = config.type === 'acp' ? JSON.parse(String(chunk)) : { id: 0, method: '' };
    if (method in RESULTS) send({ jsonrpc: '2.0', id, result: RESULTS[method] });
    else prompted();
  });
  const launch: Launch = ({ signal }) => {
    const exited = new Promise<Exit>((resolve) =>
      signal.addEventListener('abort', () => {
        ended = true;
        stdout.end();
        stderr.end();
        resolve({ code: null, signal: 'SIGTERM', startFailure: null });
      }),
    );
    return { stdin, stdout, stderr, exited };
  };
  const called = callWith(launch, config, scratchFolder(), { PATH: '' }, { signal: stop.signal });
  await asked;
  return { called, stop, send, hasEnded: () => ended };
}

describe('a silent agent', () => {
  let now = 0;
  beforeEach(() => {
    mock.timers.enable({ apis: ['setTimeout'] });
    mock.method(performance, 'now', () => now);
  });
  afterEach(() => mock.reset());

  async function pass(minutes: number): Promise<void> {
    for (let turn = 0; turn < 5; turn++) await nextTurn();
    for (const until = now + minutes * MINUTE_MS; now < until; mock.timers.tick(1000)) now += 1000;
  }

  for (const [config, begins, ends] of AGENTS) {
    it(`of the type ${config.type} is ended after 15 minutes, but not while its command runs`, async () => {
      const agent = await start(config);
      await pass(14);
      agent.send(begins);
      await pass(40);
      agent.send(ends);
      await pass(14);
      assert.ok(!agent.hasEnded());
      await pass(1);
      assertFault(await agent.called, 'timeout', /silent for 15m/);
    });
  }

  it('of the type command is left alone', async () => {
    const agent = await start(programAgent('command', ['it']));
    await pass(60);
    assert.ok(!agent.hasEnded());
    agent.stop.abort();
    assertFault(await agent.called, 'timeout', /was stopped/);
  });
});
