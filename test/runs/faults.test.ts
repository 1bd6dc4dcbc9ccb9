import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import {
  APPROVE,
  BELAY,
  DONE,
  exits,
  FIX,
  graphOf,
  isAlive,
  makes,
  planning,
  QUICK,
  succeeded,
  until,
  waitsFor,
  world,
  type World,
} from '../support/world';

function journalOf(w: World): string {
  const [id] = fs.existsSync(w.runDir('')) ? fs.readdirSync(w.runDir('')).filter((name) => !name.startsWith('.')) : [];
  return id ? fs.readFileSync(path.join(w.runDir(id), 'journal.jsonl'), 'utf8') : '';
}

const lineCount = (w: World) => journalOf(w).split('\n').length - 1;

/** Every agent and check of a world has that world's folder among its arguments. */
const hasProcesses = (w: World) => execFileSync('ps', ['-eo', 'args='], { encoding: 'utf8' }).includes(w.base);

describe('faults', () => {
  it('kill -9 at 50 seeded points leaves no process, and repeats no verified task', async function () {
    this.timeout(600_000);
    const points = fc.sample(fc.noBias(fc.record({ lines: fc.integer({ min: 1, max: 5 }), ms: fc.nat(25) })), {
      seed: 9,
      numRuns: 50,
    });
    const graph = { A: [], B: [], C: ['A'], D: ['B', 'C'], E: [] };
    const ways = [[], ['--workers', '3'], ['--isolation', 'worktree']];
    for (let round = 0; points.length > 0; round++) {
      const w = world(Object.fromEntries(Object.keys(graph).map((id) => [`worker:${id}`, makes(id)])));
      const { tasks, checks } = graphOf(graph);
      const marked = checks.map(({ id, command }) => ({ id, command: ['sh', '-c', command.join(' '), w.base] }));
      let args = ['run', '--from', w.contract({ tasks, checks: marked }), ...ways[round % ways.length]];
      while (points.length > 0 && !journalOf(w).includes('"run-ended"')) {
        const [{ lines, ms }] = points;
        // A resume writes two lines of its own, and may be killed during those too.
        const target = lineCount(w) + lines;
        const { child, done } = w.start(...args);
        await until(() => lineCount(w) >= target || child.exitCode !== null, 'the journal to grow');
        await delay(ms);
        if (child.kill('SIGKILL')) points.shift();
        await done;
        await until(() => !hasProcesses(w), 'every agent and check to end');
        args = ['resume'];
      }
      const run = await w.belay('resume');
      succeeded(run);
      assert.equal(run.usage.iterations, 5);
      for (const id of Object.keys(graph)) {
        const afterwards = journalOf(w).split(`"type":"task-done","task":"${id}"`)[1];
        assert.ok(!afterwards.includes(`"key":"turn:${id}:`), `${id} was repeated`);
        assert.equal(fs.readFileSync(path.join(run.workdir, id, 'out.txt'), 'utf8'), id);
      }
      exits(await w.belay('audit'), 0);
    }
  });

  it('kill -9 ends a grandchild that ignores SIGTERM', async () => {
    const w = world({ worker: [{ stray: true, hold: 'turn' }] });
    const { child } = w.start(...QUICK);
    await w.held('turn');
    child.kill('SIGKILL');
    await until(() => w.log().every(({ pid }) => !isAlive(pid)), 'every process to end');
    assert.equal((await w.belay('status')).state, 'interrupted');
  });

  it('a journal that cannot be written stops the run before its next effect, and it resumes once there is room', async () => {
    const w = world(planning());
    const run = await w.belay('run', 'Make sum add', '--check', 'node --test');
    exits(await w.belay('decide', run.id, 'D-1', 'approve'), 0);
    // A limit on the size of files fails a write half way, as a full disk does.
    const blocks = Math.ceil(journalOf(w).length / 512) + 1;
    const limited = ['-c', `ulimit -f ${blocks} && exec "$@"`, 'sh', process.execPath, BELAY, 'resume'];
    const { status, stderr } = spawnSync('sh', limited, { cwd: w.root, env: w.env, encoding: 'utf8' });
    assert.deepEqual([status, w.calls('worker').length], [2, 0]);
    assert.match(stderr, /make room/);
    succeeded(await w.belay('resume'));
  });

  it('a clock that jumps eight hours times nothing out and charges nothing', async () => {
    const w = world({ worker: [{ ...FIX, hold: 'turn' }] });
    const [flag, noticed] = ['asleep', 'noticed'].map((name) => path.join(w.base, name));
    const sleeper = w.outside(
      'sleep.cjs',
      `const fs = require('node:fs');
       const jump = () => (fs.existsSync(${JSON.stringify(flag)}) ? 8 * 3600_000 : 0);
       const [wall, steady] = [Date.now, performance.now.bind(performance)];
       if (process.argv.includes('run')) {
         Date.now = () => wall() + jump();
         performance.now = () => (jump() && fs.writeFileSync(${JSON.stringify(noticed)}, ''), steady() + jump());
       }`,
    );
    const { done } = w.spawn([...QUICK, '--json'], { env: { NODE_OPTIONS: `--require ${JSON.stringify(sleeper)}` } });
    await w.held('turn');
    fs.writeFileSync(flag, '');
    await until(() => fs.existsSync(noticed), 'the driver to look at its clock');
    w.release('turn');
    const run = await done;
    succeeded(run);
    assert.equal(w.calls('worker').length, 1);
    assert.ok(run.json.usage.minutes < 60);
  });

  it('a silent agent times out, is tried once more, and is then put to the person', async () => {
    const w = world({ worker: [FIX], reviewer: [{ hold: 'never' }] }, { config: { timeouts: { review_seconds: 1 } } });
    const run = await w.quick();
    waitsFor(run, 'agent_unavailable');
    assert.match(run.decisions[0].question, /timed out/);
    assert.equal(journalOf(w).split('"kind":"timeout"').length - 1, 2);
  });

  it('a failed check is run again after a turn that changed only ignored files, and only once after those that changed nothing', async () => {
    const w = world({ worker: [{ reply: DONE }, { reply: DONE }, { write: { 'built.log': 'x' }, reply: DONE }] });
    const tally = w.outside('tally', '');
    succeeded(
      await w.belay(
        'run',
        '--from',
        w.contract({
          checks: [{ id: 'built', command: ['sh', '-c', 'echo >> "$0"; test -e built.log', tally] }],
          limits: { max_stalls: 3 },
        }),
      ),
    );
    // The baseline, the second try that any failure gets, and the run after the build.
    assert.equal(fs.readFileSync(tally, 'utf8'), '\n\n\n');
  });

  it('max_minutes cuts a turn short', async () => {
    const run = await world({ worker: [{ hold: 'never' }] }).quick('--max-minutes', '0.01');
    exits(run, 5);
    assert.match(run.reason, /--max-minutes/);
  });

  it('a second driver is refused by name, and may still steer, pause and cancel', async () => {
    const w = world({
      worker: [
        { write: { 'half.txt': 'done' }, hold: 'first' },
        { hold: 'second', reply: DONE },
      ],
    });
    const first = w.start(...QUICK);
    await w.held('first');
    const refused = await w.belay('resume');
    exits(refused, 2);
    assert.match(refused.error, new RegExp(`process ${first.child.pid}`));

    exits(await w.belay('steer', (await w.belay('status')).id, 'Mind the sign'), 0);
    exits(await w.belay('pause'), 0);
    assert.deepEqual([isAlive(w.calls()[0].pid), (await first.done).state, w.has('half.txt')], [false, 'paused', true]);

    const second = w.start('resume');
    await w.held('second');
    assert.match(w.calls('worker')[1].prompt, /Mind the sign/);
    await w.belay('cancel');
    exits(await second.done, 6);
  });

  it('of several resumes at once, one drives', async () => {
    const w = world({ worker: [{ error: { kind: 'auth', message: 'Log in' } }, { ...FIX, hold: 'turn' }] });
    exits(await w.belay('decide', (await w.quick()).id, 'D-1', 'retry'), 0);
    const rivals = [1, 2, 3].map(() => w.start('resume'));
    await until(() => rivals.filter(({ child }) => child.exitCode === 2).length === 2, 'two to be refused');
    w.release('turn');
    assert.deepEqual((await Promise.all(rivals.map(({ done }) => done))).map(({ code }) => code).sort(), [0, 2, 2]);
  });

  it('a notify command that fails is reported', async () => {
    const run = await world({ worker: [FIX] }, { config: { notify: { command: ['false'] } } }).quick();
    succeeded(run);
    assert.match(run.json.notices[0], /notify command failed: exit 1/);
  });

  it('notify gets the status when a decision is due and when the run ends', async () => {
    const w = world({ worker: [FIX], reviewer: [{ error: { kind: 'auth', message: 'Log in' } }, APPROVE] });
    const heard = path.join(w.base, 'heard');
    w.configure({ notify: { command: ['sh', '-c', 'cat >> "$0"', heard] } });
    succeeded(await w.decide(await w.quick(), 'agent_unavailable', 'retry'));
    const statuses = fs
      .readFileSync(heard, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.deepEqual(
      statuses.map(({ state, outcome }) => [state, outcome]),
      [
        ['waiting', null],
        ['ended', 'succeeded'],
      ],
    );
  });
});
