import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { commandCheck, type RunnableCheck } from '../../../src/core/contract/contract';
import { runCheck } from '../../../src/workspace/checks/run-check';
import { put, scratchFolder, scrubbedEnvironment } from '../../support/scratch';
import { directLaunch } from './launch';

const sh = (script: string, more?: object): RunnableCheck => ({
  ...commandCheck('unit', ['sh', '-c', script]),
  ...more,
});
const metric = (script: string, more?: object) =>
  sh(script, { id: 'p95', kind: 'metric', pattern: 'p95=([\\d.,]+)', at_most: 120, at_least: 1, ...more });

async function run(
  check: RunnableCheck,
  { files = {}, env = {}, copyEnv = {}, signal = new AbortController().signal } = {},
) {
  const base = scratchFolder();
  const folder = path.join(base, 'project');
  for (const [file, text] of Object.entries<string>({ 'sub/keep': '', ...files })) put(path.join(folder, file), text);
  const full = { ...scrubbedEnvironment(base), ...env };
  const logFile = path.join(base, 'logs/check.log');
  const outcome = await runCheck(check, {
    folder,
    env: { ...full, ...copyEnv },
    launch: directLaunch(full),
    logFile,
    signal,
  });
  return { ...outcome, log: fs.readFileSync(logFile, 'utf8') };
}

describe('a check', () => {
  const cases: [title: string, check: RunnableCheck, result: string, summary: RegExp][] = [
    [
      'passes on exit 0, in its folder, with its input closed',
      sh('cat && test -f keep', { cwd: 'sub' }),
      'pass',
      /^passed$/,
    ],
    [
      'fails with its first error',
      sh('echo working; echo "Error: no luck" >&2; exit 3'),
      'fail',
      /^exited with 3: Error: no luck$/,
    ],
    [
      'is unknown when it cannot start',
      commandCheck('unit', ['no-such-program']),
      'unknown',
      /^could not start: .*not found on the PATH/,
    ],
    ['is unknown when it is killed', sh('kill -9 $$'), 'unknown', /SIGKILL/],
    ['is unknown when it times out', sh('exec sleep 600', { timeout_seconds: 0.05 }), 'unknown', /^timed out/],
    ['takes the last number as its metric', metric('echo p95=900; echo p95=119.5.'), 'pass', /^p95 is 119.5$/],
    ['counts a bound as met', metric('echo p95=120 >&2'), 'pass', /^p95 is 120$/],
    ['fails above its bound', metric('echo p95=1,400'), 'fail', /^p95 is 1400, above 120$/],
    ['fails below its bound', metric('echo p95=0'), 'fail', /^p95 is 0, below 1$/],
    [
      'finds its metric in the middle of a flood',
      metric('yes | head -c 3000000; echo p95=7; yes | head -c 3000000'),
      'pass',
      /is 7$/,
    ],
    ['is unknown without a number', metric('echo p95=.'), 'unknown', /printed no number/],
    ['fails with a good number and a bad exit', metric('echo p95=5; exit 1'), 'fail', /^exited with 1/],
  ];
  for (const [title, check, result, summary] of cases) {
    it(title, async () => {
      const outcome = await run(check);
      assert.equal(outcome.result, result);
      assert.match(outcome.summary, summary);
      assert.equal(outcome.errorClass === '', result === 'pass');
    });
  }

  // Each letter is what a run does: pass, fail, or get killed.
  const flaky: [runs: string, needed: number, result: string, made: number][] = [
    ['ppf', 2, 'pass', 2],
    ['fpp', 2, 'pass', 3],
    ['ffp', 2, 'fail', 2],
    ['pfp', 3, 'fail', 2],
    ['kpp', 2, 'pass', 3],
    ['kfp', 2, 'unknown', 2],
  ];
  for (const [runs, needed, result, made] of flaky) {
    it(`that needs ${needed} of ${runs} is ${result} after ${made} runs`, async () => {
      const script = `echo >> n; case $(echo ${runs} | cut -c $(($(wc -l < n)))) in f) exit 1;; k) kill -9 $$;; esac`;
      const outcome = await run(sh(script, { runs: runs.length, required_passes: needed }));
      assert.deepEqual([outcome.result, outcome.log.match(/# run \d of/g)?.length], [result, made]);
    });
  }

  it('is unknown once it has been stopped', async () => {
    const outcome = await run(sh('exec sleep 600', { runs: 3 }), { signal: AbortSignal.abort() });
    assert.deepEqual([outcome.result, outcome.log.match(/# run/g)?.length], ['unknown', 1]);
  });

  it('is not fooled by the test runner that started Belay', async () => {
    const files = { 'a.test.js': `require('node:test')('adds', () => { throw new Error('no'); });` };
    const outcome = await run(commandCheck('unit', ['node', '--test']), {
      files,
      env: { NODE_TEST_CONTEXT: 'child-v8' },
    });
    assert.deepEqual(
      [outcome.result, outcome.tests],
      ['fail', { total: 1, failed: 1, failing: ['a.test.js > adds'], skipped: 0 }],
    );
  });

  it('keeps pnpm from installing by itself', async () => {
    assert.equal((await run(sh('test "$pnpm_config_verify_deps_before_run" = false'))).result, 'pass');
  });

  it("has a copy's own variables, and not those of the editor or of another repository", async () => {
    const copyEnv = { PYTHONPATH: 'src', VSCODE_PID: '1', CLAUDECODE: '1', GIT_COMMON_DIR: '/elsewhere' };
    const { excerpt } = await run(sh('echo "$PYTHONPATH,$VSCODE_PID$CLAUDECODE$GIT_COMMON_DIR"; exit 1'), { copyEnv });
    assert.equal(excerpt, 'src,');
  });

  const scripts: [title: string, check: RunnableCheck, text: string, summary: RegExp][] = [
    ['is not executable', commandCheck('unit', ['./t.sh']), '#!/bin/sh\n', /chmod \+x \.\/t\.sh/],
    ['is not executable, behind a shell', sh('./t.sh'), '#!/bin/sh\n', /chmod \+x \.\/t\.sh/],
    ['has CRLF', sh('chmod +x t.sh; ./t.sh'), '#!/usr/bin/env sh\r\n', /LF line ends/],
    ['is refused something', sh('chmod +x t.sh; ./t.sh'), '#!/bin/sh\necho Permission denied; exit 1', /denied$/],
  ];
  for (const [title, check, text, summary] of scripts) {
    it(`fails, and says why, when its script ${title}`, async () => {
      const outcome = await run(check, { files: { 't.sh': text } });
      assert.equal(outcome.result, 'fail');
      for (const said of [outcome.summary, outcome.excerpt]) assert.match(said, summary);
    });
  }

  it('does not start a script that watches for ever, however many runs it has', async () => {
    const files = { 'package.json': JSON.stringify({ scripts: { test: 'node --test --watch' } }) };
    const outcome = await run({ ...commandCheck('unit', ['npm', 'test']), runs: 3, required_passes: 1 }, { files });
    assert.deepEqual([outcome.result, outcome.neverEnds, outcome.log.match(/# run/g)?.length], ['unknown', true, 1]);
    assert.match(outcome.summary, /^never ends: `node --test --watch`/);
  });

  it('fails in the same way in another copy of the repository', async () => {
    const check = commandCheck('unit', ['node', '-e', `require(require('path').resolve('../lib/out.js'))`]);
    const classIn = async (name: string) => {
      const base = scratchFolder();
      for (const file of ['.git', 'app/keep']) put(path.join(base, name, file), '');
      fs.symlinkSync(name, path.join(base, 'link'));
      const env = scrubbedEnvironment(base);
      const means = {
        env,
        launch: directLaunch(env),
        logFile: path.join(base, 'log'),
        signal: new AbortController().signal,
      };
      return (await runCheck(check, { ...means, folder: path.join(base, 'link/app/') })).errorClass;
    };
    const inCheckout = await classIn('my repo');
    assert.match(inCheckout, /^Error: Cannot find module 'lib\/out\.js'/);
    assert.equal(await classIn('lane-1'), inCheckout);
  });

  it('reads a JUnit file that its command names, but not one from an earlier run', async () => {
    const xml = '<testsuite name="s"><testcase name="a"><failure/></testcase><testcase name="b"/></testsuite>';
    const fresh = await run(sh('cp made out.xml; exit 1'), { files: { made: xml, 'out.xml': '' } });
    assert.deepEqual(fresh.tests, { total: 2, failed: 1, failing: ['s > a'], skipped: 0 });
    assert.equal((await run(sh('false --report=out.xml'), { files: { 'out.xml': xml } })).tests, null);
  });

  it('keeps the failure and the end of a long output, without credentials or colours', async () => {
    const script = `seq 5000; printf '\\033[31mError: $KEY refused\\033[0m\\n' | sed "s/.KEY/$API_TOKEN/"; seq 5000; echo the end; exit 1`;
    const { excerpt, summary, errorClass } = await run(sh(script), { env: { API_TOKEN: 'hunter2hunter2' } });
    assert.match(excerpt, /^Error: \[masked\] refused$[^]*^the end$/m);
    assert.ok(excerpt.length <= 4096);
    assert.doesNotMatch(summary + errorClass, /hunter2/);
  });

  it('caps its log, and keeps both ends of it', async () => {
    const { log, excerpt } = await run(
      sh('echo first; head -c 64000000 /dev/zero | tr "\\0" x; echo; echo last; exit 1'),
    );
    assert.ok(log.length < 6 * 1024 * 1024);
    assert.match(log.slice(0, 200) + log.slice(-200), /^first$[^]*^last$/m);
    assert.match(excerpt, /last$/);
  });
});
