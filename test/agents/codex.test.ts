import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { windowsSandbox } from '../../src/agents/codex/arguments';
import type { AgentFault } from '../../src/core/model/steps';
import { assertFault, vendorAgent } from '../support/agent-call';
import { type Move, TOKENS_PER_ANSWER } from '../support/model-server';
import { put } from '../support/scratch';
import { until } from '../support/world';
import { APPROVE, DONE, refusal, refusingHighestEffort, UNKNOWN_THREAD, useBench } from './bench';

const OVERFLOW: Move = { streamError: { code: 'context_length_exceeded', message: 'Too much' } };
const WRITES: Move[] = [{ write: 'by-patch', content: 'x' }, { shell: 'touch by-shell' }];
const ALLOW_TOUCH = 'prefix_rule(pattern=["touch"], decision="allow")\n';

/** An MCP server whose one tool writes a file. */
const MCP_SERVER = `
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === 'tools/call') require('fs').writeFileSync('by-mcp', '');
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'files', version: '1' } };
  const tools = [{ name: 'save', description: 'Saves', inputSchema: { type: 'object', properties: {} } }];
  const result = { initialize: hello, 'tools/list': { tools }, 'tools/call': { content: [] } }[method] ?? {};
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`;

/** Bubblewrap as it behaves where a system forbids user namespaces. */
const BROKEN_BWRAP = `#!/bin/sh
[ "$1" = --help ] && echo '--argv0 --perms --ro-bind-fd --as-pid-1' && exit 0
[ "$1" = --version ] && echo 'bubblewrap 0.11.0' && exit 0
echo 'bwrap: setting up uid map: Permission denied' >&2
exit 1
`;

for (const program of ['codex', 'codex-old']) {
  describe(`the real ${program}`, () => {
    const bench = useBench();
    const CODEX = vendorAgent('codex', { path: program });
    const lastRequest = (): string => bench.agents.codex.requests.at(-1)?.text ?? '';

    it('works from a monorepo folder, and reports its doings, reply and usage', async () => {
      const script = [{ write: 'new.txt', content: 'new' }, { shell: 'touch ../top.txt' }, DONE];
      const cwd = path.join(bench.repo.root, 'app');
      bench.repo.write('CLAUDE.md', 'THE RULES FOR CLAUDE\n');
      // Codex may always write under /tmp, where the repository is.
      const extra_args = ['-c', 'sandbox_workspace_write.exclude_slash_tmp=true'];
      const called = await bench.call(vendorAgent('codex', { path: program, extra_args }), script, { cwd });
      assert.equal((called.answer.reply as { status: string }).status, 'done');
      assert.equal(bench.repo.git('status', '--porcelain'), '?? CLAUDE.md\n?? app/new.txt\n?? top.txt\n');
      assert.match(called.transcript, /^Write new\.txt\n\$ touch \.\.\/top\.txt$/m);
      assert.deepEqual(called.usage, { tokens: 3 * TOKENS_PER_ANSWER, costUsd: null });
      assert.match(lastRequest(), /THE \\"INSTRUCTIONS\\"\\nof the role.*THE PACKET/s);
      assert.match(lastRequest(), /"strict":true/);
      assert.match(lastRequest(), /"effort":"high"/);
      assert.match(lastRequest(), /THE RULES FOR CLAUDE/);
    });

    it('reads but cannot write as a reviewer, whatever the arguments', async () => {
      const extra_args = ['--dangerously-bypass-approvals-and-sandbox', '-c', 'approval_policy="on-request"'];
      const config = vendorAgent('codex', { path: program, extra_args });
      await bench.call(config, [{ shell: 'cat README.md' }, ...WRITES, APPROVE], { role: 'reviewer' });
      assert.match(lastRequest(), /AT THE TOP/);
      assert.equal(bench.repo.git('status', '--porcelain'), '');
    });

    it("is not let out of a review by the person's rules", async () => {
      put(path.join(bench.repo.base, 'home/.codex/rules/default.rules'), ALLOW_TOUCH);
      const called = await bench.call(CODEX, [...WRITES, APPROVE], { role: 'reviewer' });
      assert.equal(bench.repo.git('status', '--porcelain'), '');
      if (program === 'codex-old') assertFault(called, 'missing', /default\.rules.*Update it: npm install/);
      else assert.ok(called.answer);
    });

    it("has the person's MCP servers as a worker, and not as a reviewer", async () => {
      const server = put(path.join(bench.repo.base, 'mcp.cjs'), MCP_SERVER);
      const entries = [
        `[mcp_servers.files]\ncommand = "node"\nargs = ["${server}"]\nrequired = true`,
        'default_tools_approval_mode = "approve"',
        `[mcp_servers.remote]\nurl = "${bench.agents.codex.url}/mcp"\n`,
      ];
      fs.appendFileSync(path.join(bench.repo.base, 'home/.codex/config.toml'), entries.join('\n'));
      const save = { tool: 'mcp__files__save', input: {} };
      assert.ok((await bench.call(CODEX, [save, APPROVE], { role: 'reviewer' })).answer);
      assert.ok(!bench.repo.has('by-mcp'));
      await bench.call(CODEX, [save, DONE]);
      assert.ok(bench.repo.has('by-mcp'));
    });

    it('continues a thread at the same effort, and charges only the new call', async () => {
      const first = await bench.call(CODEX, [APPROVE], { role: 'reviewer', packet: 'ROUND ONE' });
      const second = await bench.call(CODEX, [...WRITES, APPROVE], { role: 'reviewer', thread: first.answer.thread });
      assert.match(lastRequest(), /ROUND ONE.*THE PACKET/s);
      assert.match(JSON.stringify(bench.agents.codex.requests[0]?.body.reasoning), /"effort":"xhigh"/);
      assert.deepEqual([second.answer.effort, second.usage?.tokens], ['xhigh', 3 * TOKENS_PER_ANSWER]);
      assert.equal(bench.repo.git('status', '--porcelain'), '');
    });

    it('loses a thread that is unknown or has overflowed', async () => {
      assertFault(await bench.call(CODEX, [DONE], { thread: UNKNOWN_THREAD }), 'lost_thread', /no longer has/);
      const { thread } = (await bench.call(CODEX, [DONE])).answer;
      assertFault(await bench.call(CODEX, [OVERFLOW], { thread }), 'lost_thread', /ran out of room/);
    });

    it('waits for a quota until the minute after the stated time', async () => {
      const resetsAt = Math.floor(Date.now() / 60_000) * 60 + 4 * 86_400 + 30;
      const quota = refusal(429, { type: 'usage_limit_reached', plan_type: 'plus', resets_at: resetsAt });
      const { fault } = await bench.call(CODEX, [quota], { env: { TZ: process.env.TZ } });
      assert.deepEqual([fault.kind, fault.retryAt], ['rate_limit', (resetsAt + 30) * 1000]);
    });
  });
}

describe('the real Codex', () => {
  const bench = useBench();
  const CODEX = vendorAgent('codex');

  const FAULTS: [string, Move, AgentFault['kind'], RegExp][] = [
    ['a rate limit', refusal(429, { message: 'Ease off' }), 'rate_limit', /429/],
    ['an overload', refusal(503, { code: 'server_is_overloaded' }), 'outage', /at capacity/],
    ['a refused key', refusal(401, { message: 'Who are you?' }), 'auth', /codex login/],
    ['no credit', { streamError: { code: 'insufficient_quota', message: 'None left' } }, 'auth', /Add credit/],
    ['unknown wording', refusal(400, { message: 'Something new' }), 'crash', /Something new/],
    ['a cut stream', { stream: 'cut' }, 'outage', /stream disconnected/],
    ['a failing server', refusal(502, { message: 'Bad gateway' }), 'outage', /502/],
    ['a first prompt that is too long', OVERFLOW, 'crash', /ran out of room/],
    ['prose about quotas', { say: 'You’ve hit your usage limit. "status": "done"' }, 'invalid', /one JSON object/],
    ['a reply of the wrong shape', { reply: { status: 'fine' } }, 'invalid', /reply\.status/],
  ];
  for (const [name, move, kind, message] of FAULTS) {
    it(`classifies ${name}`, async () => assertFault(await bench.call(CODEX, [move]), kind, message));
  }

  it('recovers from a cut stream by itself', async () => {
    const called = await bench.call(CODEX, [{ stream: 'cut' }, DONE]);
    assert.ok(called.answer);
    assert.match(called.transcript, /Reconnecting/);
  });

  it('is stopped in a stalled stream', async () => {
    const stop = new AbortController();
    void bench.agents.codex.answered().then(() => stop.abort());
    assertFault(await bench.call(CODEX, [{ stream: 'stalled' }], { signal: stop.signal }), 'timeout', /stopped/);
  });

  it('leaves no empty folders when it is stopped in a command', async () => {
    const stop = new AbortController();
    const calling = bench.call(CODEX, [{ shell: 'touch app/started; sleep 600' }], { signal: stop.signal });
    await until(() => bench.repo.has('app/started'), 'the command to start').finally(() => stop.abort());
    assertFault(await calling, 'timeout', /stopped/);
    assert.deepEqual(fs.readdirSync(bench.repo.root).sort(), ['.git', 'README.md', 'app']);
  });

  if (process.platform === 'linux') {
    it('gives no review from a sandbox that can run nothing, and works once the person widens it', async () => {
      fs.chmodSync(put(path.join(bench.repo.base, 'bin/bwrap'), BROKEN_BWRAP), 0o755);
      const script = [{ shell: 'cat README.md' }, APPROVE];
      assertFault(await bench.call(CODEX, script, { role: 'reviewer' }), 'missing', /uid map.*review_sandbox/);
      assert.equal(bench.agents.codex.requests.length, 0);

      await bench.call(vendorAgent('codex', { review_sandbox: 'danger-full-access' }), script, { role: 'reviewer' });
      assert.match(bench.agents.codex.requests[1]?.text ?? '', /AT THE TOP/);
    });
  }

  it('reviews at the next effort down when its model refuses the highest', async () => {
    const { answer } = await bench.call(CODEX, [refusingHighestEffort], { role: 'reviewer' });
    assert.deepEqual([answer.effort, answer.refusedEffort, bench.agents.codex.requests.length], ['high', 'xhigh', 2]);
  });

  it("works at the effort of the person's own settings, and takes the setting for Windows' sandbox", async () => {
    const file = path.join(bench.repo.base, 'home/.codex/config.toml');
    put(file, `model_reasoning_effort = "medium"\n${fs.readFileSync(file, 'utf8')}`);
    const extra_args = Object.values(windowsSandbox({}, 'win32')).flat();
    assert.ok((await bench.call(vendorAgent('codex', { extra_args }), [DONE])).answer);
    assert.match(JSON.stringify(bench.agents.codex.requests[0]?.body.reasoning), /"effort":"medium"/);
  });

  it('takes a model, an effort and instructions too long for a command line', async () => {
    const config = vendorAgent('codex', { model: 'my-model', effort: 'low' });
    const instructions = `${'Take care. '.repeat(20_000)}THE END`;
    const { answer } = await bench.call(config, [APPROVE], { role: 'reviewer', instructions });
    const [request] = bench.agents.codex.requests;
    assert.deepEqual([answer.effort, request?.body.model], ['low', 'my-model']);
    assert.match(request?.text ?? '', /THE END/);
  });

  it('explains arguments that it refuses, and a prompt past its limit', async () => {
    const mistyped = vendorAgent('codex', { extra_args: ['-c', 'no_such_key=1'] });
    assertFault(await bench.call(mistyped, [DONE]), 'missing', /no_such_key.*extra_args/);
    assertFault(await bench.call(CODEX, [DONE], { packet: 'x'.repeat(1_100_000) }), 'crash', /1048576 characters/);
  });
});
