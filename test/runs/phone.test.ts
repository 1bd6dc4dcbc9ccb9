import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { replies, sendTest } from '../../src/runtime/notify/ntfy';
import { freePort, installNtfy, NTFY_TOKEN, phoneOn, startNtfy } from '../support/ntfy-server';
import { DONE, exits, FIX, succeeded, waitsFor, world } from '../support/world';
import { ADDS, FAST } from '../unit/cli/support';

const QUESTION = { reply: { status: 'question', summary: 'Is hunter2-hunter2 the password?' } };
const verdicts = (w, { id }) =>
  fs
    .readFileSync(path.join(w.runDir(id), 'ntfy.log'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => /^\S+ \S+ (\w+: \S+)/.exec(line)[1]);

describe('a phone', () => {
  let server;
  before(async function () {
    this.timeout(0);
    installNtfy();
    server = await startNtfy();
  });
  after(() => server.close());

  it('answers once, with the secret of that very decision, also while nobody listens', async () => {
    const phone = server.phone('private-night');
    const printsEnv = { ...FIX, run: ['sh', '-c', 'test -z "$PHONE"'] };
    const config = { notify: { ntfy: { ...phone.ntfy, token_env: 'PHONE' } } };
    const w = world({ worker: [QUESTION, { reply: DONE }, printsEnv] }, { config });
    Object.assign(w.env, { PHONE: NTFY_TOKEN, DB_PASSWORD: 'hunter2-hunter2' });
    waitsFor(await w.belay('run', 'Make sum add', '--preset', 'quick', '--check', 'true', '--no-review'), 'question');
    const question = await phone.shown(/Answer a question/);
    assert.match(question.message, /Is \[masked\] the password/);
    const secret = phone.secretIn(question);
    for (const text of [
      'abcdefghjkmnpqrs answer Forged',
      `${secret} answer`,
      `${secret} Use $(plus)`,
      `${secret} Twice`,
    ])
      await phone.type(text);

    waitsFor(await w.belay('resume'), 'no_change');
    assert.match(w.calls('worker')[1].prompt, /Answered: Use \$\(plus\)/);
    const choice = await phone.shown(/Nothing was changed/);
    await phone.type(`${secret} accept`);
    await phone.press(choice, 'Retry');
    const run = await w.belay('resume');
    succeeded(run);
    assert.deepEqual(verdicts(w, run), [
      'ignored: foreign,',
      'refused: "answer"',
      'taken: D-1',
      'ignored: stale',
      'ignored: stale',
      'taken: D-2',
    ]);
    const messages = await phone.messages();
    assert.match(messages.at(-1).message, /ended: succeeded \(not reviewed/);
    assert.equal(messages.length, 4);
    assert.ok(!JSON.stringify(messages).includes(NTFY_TOKEN));
  });

  it('is told of a side effect, and cannot approve it even with its secret', async () => {
    const phone = server.phone();
    const w = world({ worker: [FIX] }, { config: { notify: { ntfy: phone.ntfy } } });
    const side_effects = [{ description: 'Upload', approval_gate: 'g', idempotency_key: 'k' }];
    const tasks = [{ id: 'T1', deliverable: 'Upload', check_ids: ['adds'], side_effects }];
    const run = await w.belay(
      'run',
      '--from',
      w.contract({ checks: [ADDS], tasks, approval_gates: [{ id: 'g', description: 'Uploads' }] }),
    );
    const { actions, message } = await phone.shown(/side effect/);
    assert.equal(actions, undefined);
    assert.match(message, /at your computer/);
    const folder = path.join(w.runDir(run.id), 'ntfy');
    await phone.type(
      `${JSON.parse(fs.readFileSync(path.join(folder, fs.readdirSync(folder)[0]), 'utf8')).secret} approve`,
    );
    waitsFor(await w.belay('resume'), 'side_effect');
    assert.deepEqual([verdicts(w, run), w.calls()], [['ignored: D-1'], []]);
  });

  it('stops nothing while its server is down, and is told once that is back', async () => {
    const port = await freePort();
    const phone = phoneOn(`http://127.0.0.1:${port}`);
    const w = world({ worker: [QUESTION, FIX] }, { config: { notify: { ntfy: phone.ntfy } } });
    exits(await w.belay('queue', 'add', ...FAST.slice(1)), 0);
    const {
      items: [{ run }],
      stderr,
    } = await w.belay('queue', 'run');
    assert.match(stderr, /Q1 {2}Your phone was not told[^]*Q1 waits/);
    assert.match((await w.belay('status', run)).json.notices.join(), /phone was not told.*could not be reached/);

    const { done, child } = w.start('queue', 'run', '--wait');
    const revived = await startNtfy(port);
    try {
      await phone.type(`${phone.secretIn(await phone.shown(/Answer a question/))} answer Plus`);
      exits(await done, 0);
    } finally {
      child.kill();
      await revived.close();
    }
  });

  it('stops listening when it is told to, also after a garbage collection', async () => {
    const phone = server.phone();
    await phone.type('first');
    const stop = new AbortController();
    const heard = replies({ ...phone.ntfy, env: {} }, 0, stop.signal);
    assert.equal((await heard.next()).value.message, 'first');
    setFlagsFromString('--expose-gc');
    await setImmediate();
    runInNewContext('gc')();
    stop.abort();
    await assert.rejects(heard.next(), { name: 'AbortError' });
  });

  it('can be tested the whole way, and the test names what is wrong', async () => {
    const test = (topic, env) => sendTest({ url: server.url, topic, token_env: 'PHONE', env });
    await test('private-test', { PHONE: NTFY_TOKEN });
    await assert.rejects(test('private-test', {}), /PHONE holds no access token/);
    await assert.rejects(test('private-test', { PHONE: 'tk_wrong' }), /answered 401/);
  });
});
