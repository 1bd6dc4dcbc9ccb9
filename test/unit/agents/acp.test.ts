// What the real OpenCode never does, played by a small agent that speaks the protocol by hand.
import assert from 'node:assert/strict';
import path from 'node:path';
import { GRANTED, layOutProject, REFUSED } from '../../agents/project-commands';
import { assertFault, call, type Called, type CallOptions, programAgent } from '../../support/agent-call';
import { put, scratchFolder, scrubbedEnvironment } from '../../support/scratch';

/** Answers each method with the messages that its argument lists. One with no method is the response. */
const AGENT = `
const script = JSON.parse(process.argv[2]);
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  for (const message of script[method] ?? []) {
    if (message === 'exit') process.exit(9);
    console.log(JSON.stringify({ jsonrpc: '2.0', ...(message.method ? {} : { id }), ...message }));
  }
});`;

const update = (content: object): object => ({ method: 'session/update', params: { sessionId: 's', update: content } });
const says = (text: string): object =>
  update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const stops = (stopReason = 'end_turn'): object => ({ result: { stopReason } });
const APPROVES = [says('{"verdict":'), says('"approve"}'), stops()];

function asks(kind: string, file: string, title = kind): object {
  const toolCall = { toolCallId: `${kind} ${file}`, kind, title, locations: [{ path: file }] };
  const options = ['allow_once', 'reject_once'].map((name) => ({ optionId: name, kind: name, name }));
  return {
    id: toolCall.toolCallId,
    method: 'session/request_permission',
    params: { sessionId: 's', toolCall, options },
  };
}

describe('an ACP agent', () => {
  const cwd = scratchFolder();
  const program = put(path.join(cwd, 'agent.cjs'), AGENT);

  function prompt(turn: unknown[], options: CallOptions = {}, more: object = {}): Promise<Called> {
    const script = {
      initialize: [{ result: { protocolVersion: 1 } }],
      'session/new': [{ result: { sessionId: 's' } }],
      'session/prompt': turn,
      ...more,
    };
    const config = programAgent('acp', [process.execPath, program, JSON.stringify(script)]);
    return call(config, cwd, scrubbedEnvironment(cwd), { role: 'reviewer', ...options });
  }

  it('is denied all but reading the project in a read-only role, and has no thread unless it can reopen one', async () => {
    const requests = [
      asks('read', 'a'),
      asks('read', '../b'),
      asks('edit', 'a'),
      asks('execute', 'a'),
      asks('other', 'a'),
    ];
    const called = await prompt([...requests, ...APPROVES]);
    assert.deepEqual(called.transcript.match(/(?<=denied ).*/g), [
      'read(../b)',
      'edit(a)',
      'execute(execute)',
      'other(a)',
    ]);
    assert.equal(called.answer.thread, null);
  });

  it("is kept out of git's own folder as a worker", async () => {
    const turn = [asks('edit', 'src/a'), asks('edit', '.git/config'), says('{"status":"done"}'), stops()];
    assert.deepEqual((await prompt(turn, { role: 'worker' })).answer.denials, ['edit(.git/config)']);
  });

  it("is granted the project's own commands as a worker, and no others", async () => {
    const requests = [...GRANTED, 'make lint', ...REFUSED].map((line) => asks('execute', line, line));
    const options = { role: 'worker' as const, allowedCommands: await layOutProject(cwd) };
    const { answer } = await prompt([...requests, says('{"status":"done"}'), stops()], options);
    assert.deepEqual(
      answer.denials,
      REFUSED.map((line) => `execute(${line})`),
    );
  });

  it('gives no review if it edits without asking', async () => {
    const edit = update({
      sessionUpdate: 'tool_call',
      toolCallId: '1',
      title: 'a.js',
      kind: 'edit',
      status: 'completed',
    });
    assertFault(await prompt([edit, ...APPROVES]), 'missing', /changed a\.js without asking/);
  });

  it('is not taken at a verdict that a loaded session replays, and is charged only the new cost', async () => {
    const loadable = {
      initialize: [{ result: { protocolVersion: 1, agentCapabilities: { loadSession: true } } }],
      'session/load': [says('{"verdict":"approve"}'), { result: {} }],
    };
    const cost = update({ sessionUpdate: 'usage_update', used: 1, size: 9, cost: { amount: 3, currency: 'USD' } });
    const called = await prompt([cost, stops()], { thread: { id: 's', tokens: null, costUsd: 1 } }, loadable);
    assertFault(called, 'invalid', /there was none/);
    assert.deepEqual(called.usage, { tokens: null, costUsd: 2 });
  });

  it('has its tokens counted as Gemini CLI and Qwen Code give them, and once if it gives them twice', async () => {
    const approves = says('{"verdict":"approve"}');
    const ends = (more: object): object => ({ result: { stopReason: 'end_turn', ...more } });
    const quota = { _meta: { quota: { token_count: { input_tokens: 100, output_tokens: 20 } } } };
    const request = update({
      sessionUpdate: 'agent_message_chunk',
      content: { type: 'text', text: '' },
      _meta: { usage: { totalTokens: 60 } },
    });
    const turns = [
      [approves, ends(quota)],
      [request, approves, request, stops()],
      [request, approves, request, ends({ ...quota, usage: { totalTokens: 120 } })],
    ];
    for (const turn of turns) assert.deepEqual((await prompt(turn)).usage, { tokens: 120, costUsd: null });
    assert.equal((await prompt(APPROVES)).usage, null);
  });

  it('is at fault when it dies, refuses, is throttled or is logged out', async () => {
    assertFault(await prompt([says('{"verdict":"approve"}'), 'exit']), 'crash', /code 9/);
    assertFault(await prompt([says('{"verdict":"approve"}'), stops('refusal')]), 'crash', /refusal/);
    assertFault(await prompt([{ error: { code: 429, message: 'Rate limit exceeded.' } }]), 'rate_limit', /exceeded/);
    assertFault(await prompt([{ error: { code: -32000, message: 'Who?' } }]), 'auth', /Log in/);
  });

  it('is stopped when it hangs', async () => {
    const stop = new AbortController();
    const options = { signal: stop.signal, onActivity: () => stop.abort() };
    assertFault(await prompt([says('Thinking\n')], options), 'timeout', /stopped/);
  });
});
