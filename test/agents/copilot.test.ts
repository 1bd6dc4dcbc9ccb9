import assert from 'node:assert/strict';
import path from 'node:path';
import { assertFault, programAgent } from '../support/agent-call';
import { TOKENS_PER_ANSWER } from '../support/model-server';
import { APPROVE, DONE, refusal, useBench } from './bench';

const COPILOT = programAgent('acp', ['copilot', '--acp']);

describe('the real Copilot CLI, over ACP', function () {
  this.timeout(180_000);
  const bench = useBench();
  const lastRequest = (): string => bench.agents.copilot.requests.at(-1)?.text ?? '';
  const inRepo = (file: string): string => path.join(bench.repo.root, file);

  it('edits, runs what it is granted, goes on after a denial, and is charged each call once', async () => {
    const script = [
      { shell: 'touch checked' },
      { shell: 'touch other' },
      { write: inRepo('new.txt'), content: 'x' },
      DONE,
    ];
    const first = await bench.call(COPILOT, script, { allowedCommands: [['touch', 'checked']], packet: 'TURN ONE' });
    assert.deepEqual([first.answer.denials, first.usage?.tokens], [['execute(touch other)'], 4 * TOKENS_PER_ANSWER]);
    assert.equal(bench.repo.git('status', '--porcelain'), '?? checked\n?? new.txt\n');

    const second = await bench.call(COPILOT, [DONE], { thread: first.answer.thread });
    assert.equal(second.usage?.tokens, TOKENS_PER_ANSWER);
    assert.match(lastRequest(), /TURN ONE.*THE PACKET/s);
  });

  it('reads but cannot write as a reviewer, even when the person allows it everything', async () => {
    const config = programAgent('acp', ['copilot', '--acp', '--allow-all-tools']);
    const read = { tool: 'view', input: { path: inRepo('README.md') } };
    const script = [read, { write: inRepo('by-tool'), content: 'x' }, { shell: 'touch by-shell' }, APPROVE];
    assert.ok((await bench.call(config, script, { role: 'reviewer' })).answer);
    assert.match(lastRequest(), /AT THE TOP/);
    assert.equal(bench.repo.git('status', '--porcelain'), '');
  });

  it('has its errors, which it reports as a message, told from a reply', async () => {
    const refused = refusal(401, { type: 'authentication_error', message: 'invalid x-api-key' });
    assertFault(await bench.call(COPILOT, [refused]), 'auth', /copilot login/);
    const failing = refusal(500, { type: 'api_error', message: 'Oops' });
    assert.ok((await bench.call(COPILOT, [failing, DONE])).answer);
  });

  it('is waited for when its stream is cut again and again', async () => {
    assertFault(await bench.call(COPILOT, [{ stream: 'cut' }]), 'outage', /unexpected EOF/);
  });
});
