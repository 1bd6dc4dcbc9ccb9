import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { startSupervisor, type Supervisor } from '../../../src/runtime/supervisor/client';
import { endMarked } from '../../../src/runtime/supervisor/process-tree';
import type { Child, ProcessSpec } from '../../../src/system/process';
import { PROJECT_ROOT, put, scratchFolder, scrubbedEnvironment } from '../../support/scratch';
import { isAlive, until } from '../../support/world';

const STAY = 'setTimeout(() => {}, 120000)';
const STUBBORN = `process.on('SIGTERM', () => {}); console.log(process.pid); ${STAY}`;

/** Starts a stubborn grandchild in a session of its own, and prints [supervisor, child, grandchild]. */
function family(then: string, spawnOptions = ''): string[] {
  const script = `
    const stray = require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(STUBBORN)}], { detached: true, ${spawnOptions} });
    stray.stdout.once('data', () => { console.log(JSON.stringify([process.ppid, process.pid, stray.pid])); ${then} });`;
  return [process.execPath, '-e', script];
}

async function firstJson<T>(stream: NodeJS.ReadableStream): Promise<T> {
  return JSON.parse(String((await once(stream, 'data'))[0]));
}

describe('the supervisor', () => {
  const cwd = scratchFolder();
  const hostOnly = { VSCODE_PID: '1', CLAUDECODE: '1', ELECTRON_RUN_AS_NODE: '1', GIT_INDEX_FILE: 'index' };
  const host = { installDir: PROJECT_ROOT, env: { ...scrubbedEnvironment(cwd), ...hostOnly }, name: 'a test' };
  let supervisor: Supervisor;
  beforeEach(() => (supervisor = startSupervisor(host, { BELAY_RUN: 'run-1' })));
  afterEach(() => supervisor.close());

  const launch = (command: string[], more: Partial<ProcessSpec> = {}): Child =>
    supervisor.launch({ command, cwd, signal: new AbortController().signal, ...more });

  it('carries input, both outputs and the exit code', async () => {
    const child = launch(['sh', '-c', 'cat; echo oops >&2; exit 3']);
    const input = 'é'.repeat(3_000_000);
    child.stdin.end(input);
    const [stdout, stderr, exit] = await Promise.all([text(child.stdout), text(child.stderr), child.exited]);
    assert.ok(stdout === input);
    assert.deepEqual([stderr, exit], ['oops\n', { code: 3, signal: null, startFailure: null }]);
  });

  it("gives a child the run's environment without that of the editor or git hook that started Belay", async () => {
    const child = launch([process.execPath, '-p', 'JSON.stringify(process.env)'], { env: { A: 'b', LANG: undefined } });
    const env = JSON.parse(await text(child.stdout));
    assert.deepEqual([env.BELAY_RUN, env.A, env.PWD], ['run-1', 'b', cwd]);
    for (const name of ['LANG', 'NODE_CHANNEL_FD', ...Object.keys(hostOnly)]) assert.equal(env[name], undefined);
  });

  it('says why a program never started', async () => {
    const plain = put(path.join(cwd, 'plain'), '');
    const cases: [Child, RegExp][] = [
      [launch(['absent']), /absent was not found/],
      [launch([plain]), /is not executable/],
      [launch(['true'], { cwd: path.join(cwd, 'gone') }), /folder .* does not exist/],
      [launch(['true', 'a\0b']), /null bytes/],
      [launch(['true'], { signal: AbortSignal.abort() }), /before it started/],
    ];
    for (const [child, reason] of cases) assert.match((await child.exited).startFailure ?? '', reason);
  });

  it("ends one child's tree when it is aborted, and nothing else", async () => {
    const stranger = spawn(process.execPath, ['-e', STAY], { stdio: 'ignore' });
    const sibling = launch([process.execPath, '-e', `console.log(process.pid); ${STAY}`]);
    const siblingPid = await firstJson<number>(sibling.stdout);
    const stop = new AbortController();
    // With no environment it has no mark, and is known only by its parent.
    const child = launch(family(STAY, 'env: {}'), { signal: stop.signal });
    const [, ...tree] = await firstJson<number[]>(child.stdout);
    stop.abort();
    assert.equal((await child.exited).signal, 'SIGTERM');
    const alive = [...tree, siblingPid, stranger.pid ?? 0].map(isAlive);
    stranger.kill();
    assert.deepEqual(alive, [false, false, true, true]);
  });

  it('ends a stubborn grandchild whose parent has already exited', async () => {
    const child = launch(family('process.exit(0)'));
    const [, ...tree] = await firstJson<number[]>(child.stdout);
    assert.equal((await child.exited).code, 0);
    assert.deepEqual(tree.filter(isAlive), []);
  });

  if (process.platform === 'linux') {
    it('catches a daemon in the act of leaving', async () => {
      for (let round = 0; round < 40; round++) {
        const child = launch(['sh', '-c', 'setsid env env sleep 30 >/dev/null 2>&1 & echo $!']);
        const [pid] = await Promise.all([text(child.stdout), child.exited]);
        assert.ok(!isAlive(Number(pid)));
      }
    });
  }

  it('is not held up by a process that it cannot trace and that keeps the pipe open', async () => {
    const script = `const stray = require('child_process').spawn(process.execPath, ['-e', '${STAY}'], { detached: true, env: {}, stdio: 'inherit' });
      stray.unref(); console.log(stray.pid)`;
    const child = launch([process.execPath, '-e', script]);
    const [pid, exit] = await Promise.all([text(child.stdout), child.exited]);
    process.kill(Number(pid));
    assert.equal(exit.code, 0);
  });

  it('clears up after its own death, and starts again', async () => {
    const child = launch(family(STAY));
    const [own = 0, ...tree] = await firstJson<number[]>(child.stdout);
    process.kill(own, 'SIGKILL');
    assert.equal((await child.exited).signal, 'SIGKILL');
    assert.deepEqual(tree.filter(isAlive), []);
    assert.equal(await text(launch(['echo', 'again']).stdout), 'again\n');
  });

  it('leaves nothing when it is closed, and then starts nothing', async () => {
    const pids = await firstJson<number[]>(launch(family(STAY)).stdout);
    await supervisor.close();
    assert.deepEqual(pids.filter(isAlive), []);
    assert.ok((await launch(['true']).exited).startFailure);
  });

  for (const signal of ['SIGKILL', 'SIGINT'] as const) {
    it(`leaves nothing after ${signal} to its driver's whole process group`, async () => {
      const script = `
        import { startSupervisor } from './src/runtime/supervisor/client.ts';
        const spec = { command: ${JSON.stringify(family(STAY))}, cwd: '/', signal: new AbortController().signal };
        startSupervisor(${JSON.stringify(host)}, {}).launch(spec).stdout.pipe(process.stdout);`;
      const args = ['--import', 'tsx', '--input-type=module', '-e', script];
      const driver = spawn(process.execPath, args, { cwd: PROJECT_ROOT, detached: true });
      const pids = await firstJson<number[]>(driver.stdout);
      assert.ok(driver.pid && pids.every(isAlive));
      process.kill(-driver.pid, signal);
      await until(() => !pids.some(isAlive), 'the supervisor and its children to end');
    });
  }

  it('holds back a child whose output is not being read, and loses none of it', async () => {
    const script = `
      const block = Buffer.alloc(1 << 16);
      let written = 0;
      const next = () => written++ < 1024 && process.stdout.write(block, () => { console.error(written); next(); });
      next();`;
    const child = launch([process.execPath, '-e', script]);
    let progress = '';
    await once(
      child.stderr.on('data', (chunk) => (progress += chunk)),
      'data',
    );
    // Other children come and go meanwhile, which gives a flood every chance to show.
    for (let round = 0; round < 10; round++) await launch(['true']).exited;
    assert.ok(progress.trim().split('\n').length <= 32, progress);
    let byteCount = 0;
    for await (const chunk of child.stdout) byteCount += chunk.length;
    assert.equal(byteCount, 64 << 20);
  });
});

describe('what a dead supervisor left', () => {
  it("is ended by its run's mark, with its unmarked children, and another run's is left alone", async () => {
    const id = randomUUID();
    const [program = '', ...args] = family(STAY, 'env: {}');
    const other = spawn(program, ['-e', STAY], { env: { BELAY_RUN: `${id}-2` }, stdio: 'ignore' });
    const [, ...tree] = await firstJson<number[]>(spawn(program, args, { env: { BELAY_RUN: id } }).stdout);
    const ended = await endMarked(id);
    const alive = [...tree, other.pid ?? 0].map(isAlive);
    other.kill();
    assert.deepEqual([ended, alive], [2, [false, false, true]]);
  });
});
