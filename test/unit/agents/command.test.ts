import assert from 'node:assert/strict';
import type { AgentFault } from '../../../src/core/model/steps';
import { assertFault, call, type Called, type CallOptions, programAgent } from '../../support/agent-call';
import { scratchFolder, scrubbedEnvironment } from '../../support/scratch';

const DONE = '{"reply":{"status":"done"}}';
const APPROVE = '{"reply":{"verdict":"approve"}}';

describe('a command agent', () => {
  const cwd = scratchFolder();
  const env = { ...scrubbedEnvironment(cwd), MY_API_KEY: 'hunter2-hunter2-hunter2' };
  const shell = (script: string, options: CallOptions = {}): Promise<Called> =>
    call(programAgent('command', ['sh', '-c', script]), cwd, env, options);

  it('is sent the documented request', async () => {
    const { transcript } = await shell(`cat; echo '${APPROVE}'`, { role: 'plan_reviewer', rows: ['scope'] });
    const { schema, ...request } = JSON.parse(transcript);
    assert.deepEqual(schema.required, ['verdict', 'findings', 'prior']);
    assert.deepEqual(request, {
      role: 'plan_reviewer',
      prompt: 'THE "INSTRUCTIONS"\nof the role\n\nTHE PACKET',
      read_only: true,
      task: 'T1',
      findings: ['F-1'],
      step: null,
      rows: ['scope'],
      lens: null,
    });
  });

  it('has its reply completed, and its earlier lines kept as inert text', async () => {
    const last = '{"reply":{"status":"done","extra":1},"usage":{"tokens":7,"cost_usd":0.5}}';
    const called = await shell(`printf '\\033[2Jhello\\n{"reply":{"status":"blocked"}}\\n${last}\\r\\n \\n'`);
    assert.deepEqual(called.answer.reply, {
      status: 'done',
      summary: '',
      responses: [],
      choices: [],
      triggers: [],
      proves: [],
      behaviour: null,
      commit: null,
    });
    assert.equal(called.transcript, 'hello\n{"reply":{"status":"blocked"}}');
    assert.deepEqual(called.usage, { tokens: 7, costUsd: 0.5 });
  });

  const ANSWERS: [string, string, CallOptions?][] = [
    ['with no final newline', `printf '${DONE}'`],
    ['without reading a long request', `exec 0<&-; echo '${DONE}'`, { packet: 'x'.repeat(5_000_000) }],
    [
      'after binary output and an endless line',
      `head -c 99999 /dev/urandom; yes | tr -d '\\n' | head -c 40000000; echo; echo '${DONE}'`,
    ],
    ['and then fails, as a worker', `echo '${DONE}'; exit 1`],
    ['and leaves a process behind', `sleep 600 & echo '${DONE}'`],
  ];
  for (const [name, script, options] of ANSWERS) {
    it(`is heard when it replies ${name}`, async () => assert.ok((await shell(script, options)).answer));
  }

  it('keeps its reply when it lingers until it is stopped', async () => {
    const stop = new AbortController();
    const options = { role: 'reviewer' as const, signal: stop.signal, onActivity: () => stop.abort() };
    assert.ok((await shell(`echo '${APPROVE}'; echo idle >&2; sleep 600`, options)).answer);
  });

  it('has usage that cannot be true counted as unknown', async () => {
    for (const usage of ['{"tokens":-5,"cost_usd":1e999}', '{"tokens":1e300,"cost_usd":"3"}']) {
      const called = await shell(`echo '{"reply":{"status":"done"},"usage":${usage}}'`);
      assert.deepEqual(called.usage, { tokens: null, costUsd: null });
    }
  });

  const FAULTS: [string, string, AgentFault['kind'], RegExp][] = [
    ['silence', 'true', 'invalid', /no output/],
    ['prose after a reply', `echo '${APPROVE}'; echo APPROVED`, 'invalid', /it was: APPROVED/],
    ['a bare reply', `echo '{"verdict":"approve"}'`, 'invalid', /"reply"/],
    ['a null reply', `echo '{"reply":null}'`, 'invalid', /expected object/],
    ['a wrong shape', `echo '{"reply":{"findings":[{}]}}'`, 'invalid', /reply\.verdict.*reply\.findings\.0\.claim/],
    ['a crash, without its secrets', 'echo "bad $MY_API_KEY" >&2; exit 7', 'crash', /code 7.*bad (?!hunter)/],
    ['a signal', 'kill -9 $$', 'crash', /SIGKILL/],
    ['a crash after a verdict', `echo '${APPROVE}'; exit 1`, 'crash', /does not count/],
    ['a logout', `echo '{"error":{"kind":"auth","message":"Run acme login"}}'; exit 1`, 'auth', /Run acme login/],
    ['an error beside a reply', `echo '{"reply":{"verdict":"approve"},"error":"rate limit"}'`, 'crash', /rate limit/],
    ['an error of no known shape', `echo '{"reply":{"verdict":"approve"},"error":true}'`, 'invalid', /last line/],
  ];
  for (const [name, script, kind, message] of FAULTS) {
    it(`is at fault for ${name}`, async () => assertFault(await shell(script, { role: 'reviewer' }), kind, message));
  }

  it('says when to retry, if it can be read', async () => {
    const retryAt = async (time: string): Promise<number | null> =>
      (await shell(`echo '{"error":{"kind":"rate_limit","retry_at":"${time}"}}'`)).fault.retryAt;
    assert.deepEqual([await retryAt('2030-01-01T00:00:00Z'), await retryAt('soon')], [Date.UTC(2030, 0), null]);
  });

  it('is reported missing with the remedy', async () => {
    const called = await call(programAgent('command', ['absent']), cwd, env, {});
    assertFault(called, 'missing', /absent was not found\. Install it/);
  });
});
