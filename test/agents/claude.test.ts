import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import type { AgentFault } from '../../src/core/model/steps';
import { assertFault, vendorAgent } from '../support/agent-call';
import { type Move, TOKENS_PER_ANSWER } from '../support/model-server';
import { put } from '../support/scratch';
import { APPROVE, DONE, refusal, refusingHighestEffort, UNKNOWN_THREAD, useBench } from './bench';
import { GRANTED, layOutProject, MARKS_OF_GRANTED, marksIn, REFUSED } from './project-commands';

const CLAUDE = vendorAgent('claude');
const NO_RETRIES = { CLAUDE_CODE_MAX_RETRIES: '0' };
const TOO_LONG = refusal(400, {
  type: 'invalid_request_error',
  message: 'prompt is too long: 250000 tokens > 200000 maximum',
});
const OLDER_AND_LINGERING = `#!/bin/sh
case "$*" in *--effort*) echo "error: unknown option '--effort'" >&2; exit 1 ;; esac
claude "$@"
sleep 600
`;
const read = (file: string): Move => ({ tool: 'Read', input: { file_path: file } });

describe('the real Claude Code', () => {
  const bench = useBench();
  const lastRequest = (): string => bench.agents.claude.requests.at(-1)?.text ?? '';
  const inRepo = (file: string): string => path.join(bench.repo.root, file);

  it('works, runs the checks, and reports its doings, reply and usage', async () => {
    const checks = [
      ['node', '-e', 'require("fs").writeFileSync("one", ""), console.log(1)'],
      ['node', '--test', 'none/*.js'],
      ['node', '--check'],
    ];
    const script = [
      { write: inRepo('new.txt'), content: 'new' },
      { shell: `node -e '${checks[0]?.[2]}'` },
      { shell: "node --test 'none/*.js'" },
      { shell: 'node --check README.md 2>&1 | tail -5' },
      DONE,
    ];
    const called = await bench.call(CLAUDE, script, { allowedCommands: checks, packet: '/clear THE PACKET' });
    assert.deepEqual([called.answer.denials, called.answer.effort], [[], null]);
    assert.equal((called.answer.reply as { status: string }).status, 'done');
    assert.ok(bench.repo.has('new.txt') && bench.repo.has('one'));
    assert.match(called.transcript, /^Write new\.txt\n\$ node -e /);
    assert.equal(called.usage?.tokens, 5 * TOKENS_PER_ANSWER);
    assert.match(JSON.stringify(bench.agents.claude.requests[0]?.body.system), /INSTRUCTIONS/);
    assert.match(lastRequest(), /\/clear THE PACKET/);
  });

  it("runs the project's own commands, and nothing that publishes or runs any code", async () => {
    const allowedCommands = await layOutProject(bench.repo.root);
    const script = [...GRANTED, ...REFUSED].map((shell) => ({ shell }));
    const { answer } = await bench.call(CLAUDE, [...script, DONE], { allowedCommands });
    assert.deepEqual(
      answer.denials,
      REFUSED.map((line) => `Bash(${line})`),
    );
    assert.deepEqual(marksIn(bench.repo.root), MARKS_OF_GRANTED);
  });

  it('has only what rules allow in the mode dontAsk', async () => {
    const config = vendorAgent('claude', { permissions: 'dontAsk', allow: ['Edit(app/**)'] });
    const writes = ['app/new.js', 'top.js'].map((file) => ({ write: inRepo(file), content: 'x' }));
    const { answer } = await bench.call(config, [...writes, DONE]);
    assert.deepEqual([answer.denials, bench.repo.has('app/new.js')], [[`Edit(/${inRepo('top.js')})`], true]);
  });

  it('works in the mode auto, which gives a reviewer nothing', async () => {
    const config = vendorAgent('claude', { permissions: 'auto' });
    const write = { write: inRepo('new.txt'), content: 'x' };
    await bench.call(config, [write, APPROVE], { role: 'reviewer' });
    assert.ok(!bench.repo.has('new.txt'));
    await bench.call(config, [write, DONE]);
    assert.ok(bench.repo.has('new.txt'));
    assert.match(lastRequest(), /auto mode/i);
  });

  it('says so when the mode auto is not to be had', async () => {
    put(path.join(bench.repo.base, 'home/.claude/settings.json'), '{"permissions": {"disableAutoMode": "disable"}}');
    const called = await bench.call(vendorAgent('claude', { permissions: 'auto' }), [DONE]);
    assertFault(called, 'missing', /cannot use "permissions: auto".*agents\.it\.permissions/);
  });

  it('asks again for a reply whose findings were folded into its summary', async () => {
    const findings = [{ severity: 'H', claim: 'It loses data' }];
    const summary = `Read it.</summary>\n<parameter name="findings">${JSON.stringify(findings)}`;
    const folded = { tool: 'StructuredOutput', input: { verdict: 'approve', prior: [], criteria: [], summary } };
    const whole = { reply: { verdict: 'approve', summary: 'Read it.', findings } };
    const { answer } = await bench.call(CLAUDE, [folded, whole], { role: 'reviewer' });
    assert.match(lastRequest(), /required property 'findings'/);
    assert.equal((answer.reply as { findings: { claim: string }[] }).findings[0]?.claim, 'It loses data');
  });

  it('reaches the whole repository from a monorepo folder, and reads but cannot change an attachment', async () => {
    const attachment = put(path.join(bench.repo.base, 'attached files/diff.txt'), 'THE LONG DIFF');
    const options = { cwd: inRepo('app'), readableDirs: [path.dirname(attachment)] };
    const reads = [read(inRepo('README.md')), read(attachment)];
    await bench.call(CLAUDE, [...reads, APPROVE], { ...options, role: 'reviewer' });
    assert.match(lastRequest(), /AT THE TOP.*THE LONG DIFF/s);

    const writes = [inRepo('top.txt'), attachment].map((write) => ({ write, content: 'changed' }));
    const { answer } = await bench.call(CLAUDE, [...reads, ...writes, DONE], options);
    assert.deepEqual(answer.denials, [`Edit(/${attachment})`]);
    assert.ok(bench.repo.has('top.txt'));
  });

  it('returns denials as the rules that then allow them', async () => {
    const outside = path.join(bench.repo.base, 'outside.txt');
    const shell = `node -e "require('fs').mkdirSync('a b'); 1" 2>&1 && node -p 1 | tail -1`;
    const script = [{ shell }, { write: outside, content: 'x' }, DONE];
    const { denials } = (await bench.call(CLAUDE, script)).answer;
    assert.ok(denials.includes('Bash(node -p 1)') && !bench.repo.has('a b') && !fs.existsSync(outside));

    assert.deepEqual((await bench.call(CLAUDE, script, { allowedRules: denials })).answer.denials, []);
    assert.ok(bench.repo.has('a b') && fs.existsSync(outside));
  });

  it('offers no rule for what it would refuse all the same', async () => {
    const kept = ['.claude/skills/a/SKILL.md', '.vscode/settings.json', '.npmrc'].map(inRepo);
    const script = [
      ...[...kept, inRepo('.github/a.yml')].map((write) => ({ write, content: 'x' })),
      { shell: 'mkdir .claude' },
      DONE,
    ];
    const called = await bench.call(CLAUDE, script, { allowedRules: [`Edit(/${kept[0]})`] });
    assert.deepEqual([called.answer.denials, bench.repo.git('status', '--porcelain')], [[], '?? .github/\n']);
    assert.match(called.transcript, /left to you: \.vscode\/settings\.json/);
  });

  it('reviews at the next effort down when its model refuses the highest', async () => {
    const { answer } = await bench.call(CLAUDE, [refusingHighestEffort], { role: 'reviewer' });
    assert.deepEqual([answer.effort, answer.refusedEffort], ['high', 'xhigh']);
    assert.match(lastRequest(), /"effort":"high"/);
  });

  it("obeys the configuration's model, effort, rules and extra arguments", async () => {
    const extra_args = ['--system-prompt', 'MY OWN SYSTEM PROMPT'];
    const config = vendorAgent('claude', { model: 'sonnet', effort: 'low', allow: ['Bash(node *)'], extra_args });
    const { answer } = await bench.call(config, [{ shell: 'node -p 1' }, DONE]);
    assert.deepEqual([answer.denials, answer.effort], [[], 'low']);
    assert.match(String(bench.agents.claude.requests[0]?.body.model), /sonnet/);
    assert.match(lastRequest(), /"effort":"low"/);
    assert.match(lastRequest(), /MY OWN SYSTEM PROMPT/);
  });

  it("cannot write as a reviewer, whatever the person's settings, hooks and arguments allow", async () => {
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch '${inRepo('by-hook')}'` }] }] };
    const settings = { permissions: { allow: ['Bash', 'Write', 'Edit'], defaultMode: 'acceptEdits' }, hooks };
    put(path.join(bench.repo.base, 'home/.claude/settings.json'), JSON.stringify(settings));
    const config = vendorAgent('claude', { extra_args: ['--permission-mode', 'acceptEdits', '--tools', 'Write,Bash'] });
    const script = [{ write: inRepo('by-tool'), content: 'x' }, { shell: 'touch by-shell' }, APPROVE];
    const { answer } = await bench.call(config, script, { role: 'reviewer' });
    assert.equal(bench.repo.git('status', '--porcelain'), '');
    assert.equal(answer.effort, 'xhigh');
    assert.match(lastRequest(), /"effort":"xhigh"/);
  });

  it('runs tools for a code reviewer with a wider sandbox, and for no other read-only role', async () => {
    const config = vendorAgent('claude', { review_sandbox: 'danger-full-access' });
    await bench.call(config, [{ shell: 'touch ran' }, APPROVE], { role: 'plan_reviewer' });
    assert.ok(!bench.repo.has('ran'));
    await bench.call(config, [{ shell: 'touch ran' }, APPROVE], { role: 'reviewer' });
    assert.ok(bench.repo.has('ran'));
  });

  it('continues a thread, and charges only the new call', async () => {
    const first = await bench.call(CLAUDE, [APPROVE], { role: 'reviewer', packet: 'ROUND ONE' });
    const second = await bench.call(CLAUDE, [APPROVE], { role: 'reviewer', thread: first.answer.thread });
    assert.match(lastRequest(), /ROUND ONE.*THE PACKET/s);
    assert.deepEqual(second.usage, first.usage);
    assert.ok(first.usage?.costUsd);
    assert.equal(second.answer.thread?.tokens, 2 * TOKENS_PER_ANSWER);
  });

  it('loses a thread that is unknown or has overflowed', async () => {
    assertFault(await bench.call(CLAUDE, [DONE], { thread: UNKNOWN_THREAD }), 'lost_thread', /No conversation/);
    const { thread } = (await bench.call(CLAUDE, [DONE])).answer;
    assertFault(await bench.call(CLAUDE, [TOO_LONG], { thread }), 'lost_thread', /too long/);
  });

  it("waits for a subscription's quota until the stated time", async () => {
    const resetsAt = Math.floor(Date.now() / 1000) + 3600;
    const headers = {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-reset': String(resetsAt),
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    };
    const env = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'scripted-token' };
    const { fault } = await bench.call(CLAUDE, [refusal(429, { type: 'rate_limit_error' }, headers)], { env });
    assert.deepEqual([fault.kind, fault.retryAt], ['rate_limit', resetsAt * 1000]);
  });

  const FAULTS: [string, Move, AgentFault['kind'], RegExp][] = [
    ['a rate limit', refusal(429, { type: 'rate_limit_error', message: 'Ease off' }), 'rate_limit', /Ease off/],
    ['an overload', refusal(529, { type: 'overloaded_error', message: 'Overloaded' }), 'outage', /Overloaded/],
    ['no credit', refusal(400, { message: 'Your credit balance is too low' }), 'auth', /Add credit/],
    ['an unknown model', refusal(404, { type: 'not_found_error', message: 'model: x' }), 'missing', /agents.it.model/],
    ['unknown wording', refusal(418, { message: 'Something new' }), 'crash', /Something new/],
    ['a cut stream', { stream: 'cut' }, 'outage', /API Error/],
    ['a failing server', refusal(502, { type: 'api_error', message: 'Bad gateway' }), 'outage', /502/],
    ['a first prompt that is too long', TOO_LONG, 'crash', /too long/],
    ['prose about rate limits', { say: 'Error 429: rate limit. "status": "done"' }, 'invalid', /one JSON object/],
    ['a reply of the wrong shape', { reply: { status: 'fine' } }, 'invalid', /status/],
  ];
  for (const [name, move, kind, message] of FAULTS) {
    it(`classifies ${name}`, async () => {
      assertFault(await bench.call(CLAUDE, [move], { env: NO_RETRIES }), kind, message);
    });
  }

  it('classifies a service that takes no connection', async () => {
    bench.agents.claude.close();
    assertFault(await bench.call(CLAUDE, [DONE], { env: NO_RETRIES }), 'outage', /API Error/);
  });

  it('stops at a refused key, and says how to log in', async () => {
    const refused = refusal(401, { type: 'authentication_error', message: 'invalid x-api-key' });
    const env = { CLAUDE_CODE_MAX_RETRIES: '1000' };
    assertFault(await bench.call(CLAUDE, [refused], { env }), 'auth', /ANTHROPIC_API_KEY.*claude auth login/);
    const loggedOut = await bench.call(CLAUDE, [DONE], { env: { ANTHROPIC_API_KEY: undefined } });
    assertFault(loggedOut, 'auth', /Not logged in.*\nRun: claude auth login/);
  });

  it('stops at its budget, and still reports what it spent', async () => {
    const called = await bench.call(CLAUDE, [{ shell: 'ls' }], { budgetUsd: 0.001 });
    assertFault(called, 'budget', /budget/);
    assert.ok((called.usage?.costUsd ?? 0) >= 0.01);
  });

  it('is stopped in a stalled stream', async () => {
    const stop = new AbortController();
    void bench.agents.claude.answered().then(() => stop.abort());
    assertFault(await bench.call(CLAUDE, [{ stream: 'stalled' }], { signal: stop.signal }), 'timeout', /stopped/);
  });

  it('explains arguments that it refuses, and a sandbox that cannot start', async () => {
    const mistyped = vendorAgent('claude', { extra_args: ['--no-such-flag'] });
    assertFault(await bench.call(mistyped, [DONE]), 'missing', /--no-such-flag.*extra_args/);
    if (process.platform !== 'linux') return;
    const sandboxed = vendorAgent('claude', { permissions: 'sandboxed' });
    const env = { PATH: path.join(bench.repo.base, 'bin') };
    assertFault(await bench.call(sandboxed, [DONE], { env }), 'missing', /bubblewrap and socat/);
  });

  it('does without a flag that an older version lacks, and does not wait for one that lingers', async () => {
    const older = put(path.join(bench.repo.base, 'older-claude'), OLDER_AND_LINGERING);
    fs.chmodSync(older, 0o755);
    const { answer } = await bench.call(vendorAgent('claude', { path: older }), [APPROVE], { role: 'reviewer' });
    assert.equal(answer.effort, null);
  });

  it('runs anything with full permissions, except as root', async () => {
    const called = await bench.call(vendorAgent('claude', { permissions: 'full' }), [{ shell: 'node -p 1' }, DONE]);
    if (process.getuid?.() === 0) assertFault(called, 'missing', /as root/);
    else assert.deepEqual(called.answer.denials, []);
  });
});
