// Every command, through the built program.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {
  AGAIN,
  APPROVE,
  BROKEN,
  DONE,
  exists,
  exits,
  finding,
  FIX,
  FIXED,
  GOAL,
  graphOf,
  isAlive,
  makes,
  planning,
  reject,
  type Result,
  succeeded,
  until,
  waitsFor,
  type World,
  world,
} from '../support/world';
import { ADDS, contentsOf, FAST } from '../unit/cli/support';

const ASKS = { reply: { status: 'question', summary: 'Which encoding?' } };

/** The suggested commands that start with `verb`, each as its arguments. */
function suggested(result: Result, verb: string): string[][] {
  const lines = result.text.split('\n').map((line) => line.trim().split(' '));
  return lines.filter((words) => words[0] === 'belay' && words[1] === verb).map((words) => words.slice(1));
}

describe('the command line', () => {
  describe('after a run that succeeded', () => {
    let w: World;
    let run: Result;
    before(async () => {
      const claim = 'Strings are \x1b[31mjoined\x1b]0;title\x07 \u009b2J';
      w = world({ worker: [FIX, AGAIN], reviewer: [reject(finding({ claim })), APPROVE] });
      run = await w.belay(...FAST, '--rope', '4', '--max-stalls', '7', '--debug');
    });

    it('has shown the agents, checks, rope and limits first', () => {
      assert.match(
        run.stderr,
        /Agents +maker works, critic reviews\nChecks +check-1 +grep -q \+ src\/sum\.js\nRope +4: /,
      );
      assert.match(run.stderr, /Limits +30 iterations, 30 reviews, 7 stalls[^]*maker is working on T1/);
    });

    it('prints the status as the one value on stdout', async () => {
      succeeded(run);
      assert.deepEqual([run.state, run.workdir, run.decisions], ['ended', w.root, []]);
      assert.deepEqual(run.assurance, { checks: true, review: 'cross-vendor' });
      assert.deepEqual(run.tasks[0], { id: 'T1', status: 'done' });
      assert.deepEqual([run.usage.iterations, run.usage.tokens, run.usage.cost_usd], [2, null, null]);
      assert.deepEqual((await w.belay('status', run.id.slice(0, 12))).json, run.json);
    });

    it('takes the shared options before or after the command', async () => {
      const status = await w.spawn(['-C', w.root, '--json', 'status', '--config', w.config], { cwd: w.base }).done;
      assert.equal(status.id, run.id);
    });

    it("lets no agent's text act on a terminal", async () => {
      const texts = [run.text, (await w.plain('status')).text, (await w.plain('report')).text];
      for (const text of texts) {
        assert.match(text, /Strings are/);
        assert.ok(!text.includes('\x1b') && !text.includes('\u009b'), text);
      }
    });

    it('has nothing to resume or pause', async () => {
      const calls = w.calls().length;
      succeeded(await w.belay('resume'));
      assert.equal(w.calls().length, calls);
      assert.match((await w.plain('pause')).stdout, /already ended as succeeded/);
    });

    it('reports in each format, and as one value with --json', async () => {
      assert.match((await w.belay('report', '--format', 'md')).json.report, /^---\n/);
      assert.equal((await w.plain('report', '--format', 'sarif')).json.version, '2.1.0');
      assert.match((await w.belay('report')).stdout, new RegExp(`^{[^]*"${run.id}"`));
    });

    it('takes a closed pipe quietly', async () => {
      const { child, done } = w.spawn(['report']);
      child.stdout?.destroy();
      assert.deepEqual([(await done).code, (await done).stderr], [0, '']);
    });

    it('lists, audits and undoes', async () => {
      assert.match(
        (await w.plain('list')).stdout,
        new RegExp(`^${run.id} +[\\d: -]{16} +succeeded +- +${GOAL}\nTotal for 1 run: cost unknown\n$`),
      );
      assert.equal((await w.belay('audit', '--recheck')).json.ok, true);
      assert.deepEqual((await w.belay('undo', '--dry-run')).json.paths, ['src/sum.js']);
      assert.notEqual(w.read('src/sum.js'), BROKEN);
      const undone = await w.plain('undo');
      assert.equal(w.read('src/sum.js'), BROKEN);
      exits(await w.belay('ship', '--commit'), 2);
      exits(await w.plain(...(suggested(undone, 'undo')[0] ?? [])), 0);
      assert.ok(w.read('src/sum.js').startsWith(FIXED));
    });

    it('fails the audit of a damaged journal, and lists the other runs all the same', async () => {
      const copy = (id: string, edit: (journal: string) => string) => {
        fs.cpSync(w.runDir(run.id), w.runDir(id), { recursive: true });
        const file = path.join(w.runDir(id), 'journal.jsonl');
        fs.writeFileSync(file, edit(fs.readFileSync(file, 'utf8')));
      };
      copy('20200101-000000-000-aaaa', () => 'not a journal\n');
      copy('20200102-000000-000-bbbb', (journal) => journal.replace('Needs work.', 'Looks good.'));
      exits(await w.belay('audit', '20200102'), 1);
      assert.match((await w.plain('list')).stdout, /succeeded.*\n.*damaged.*\n.*unreadable/);
      assert.equal((await w.belay('list')).json.length, 3);
      assert.match((await w.plain('list', '--limit', '1')).stdout, /and 2 older/);
    });
  });

  it('prints the brief and the exact commands that answer it', async () => {
    const w = world(planning());
    const waiting = await w.plain('run', GOAL);
    exits(waiting, 3);
    assert.match(waiting.stderr, /Correct the operator/);
    const answers = suggested(waiting, 'decide');
    assert.deepEqual(
      answers.map((words) => words.slice(3).join(' ')),
      ['approve', 'autopilot', 'revise --note TEXT', 'later'],
    );
    exits(await w.plain('status'), 0);
    exits(await w.plain(...(answers[0] ?? [])), 0);
    assert.deepEqual(w.calls('worker'), []);
    exits(await w.plain(...(suggested(waiting, 'resume')[0] ?? [])), 0);
    assert.equal(w.read('src/sum.js'), FIXED);
  });

  it('reads a UTF-16 goal, and flushes a large status whole', async () => {
    const w = world({ worker: [ASKS] });
    const goal = `Süm ${'é'.repeat(95_000)}`;
    const file = w.outside('goal.txt', Buffer.from(`\ufeff${goal}`, 'utf16le'));
    assert.equal((await w.belay('run', '--goal-file', file, ...FAST.slice(2))).json.goal, goal);
  });

  it('steers, sets the rope and amends a waiting run, and starts nothing', async () => {
    const w = world({ worker: [ASKS, { ...FIX, write: { ...FIX.write, 'NOTES.md': '' } }] });
    const waiting = await w.belay(
      'run',
      '--from',
      w.contract({ checks: [ADDS], scope: { prohibited: ['README.md'] } }),
    );
    exits(await w.plain('steer', waiting.id, '--', '-C is not the way'), 0);
    assert.equal((await w.belay('rope', waiting.id, '5')).json.rope, 5);
    assert.equal((await w.belay('resume', '--rope', '4')).json.rope, 4);

    const amend = (contract: object) =>
      w.belay('amend', waiting.id, '--from', w.outside('new.json', JSON.stringify(contract)));
    assert.match((await amend({ objective: 'Other work', checks: [ADDS] })).json.error, /the objective.*--follows/);
    assert.match((await amend({ limits: { max_iteration: 3 } })).json.error, /new\.json:1: .*max_iterations/);
    assert.equal((await amend({ limits: { max_iterations: 3 } })).json.limits.max_iterations, 3);
    exits(await w.belay('resume', '--max-iterations', '9'), 3);
    const amended = await amend({ checks: [ADDS, exists('notes', 'NOTES.md')], limits: { max_iterations: 3 } });
    assert.equal(amended.json.limits.max_iterations, 9);
    assert.equal(w.calls().length, 1);

    const run = await w.decide(waiting, 'question', 'answer', '-Chosen: UTF-8');
    succeeded(run);
    assert.deepEqual(
      run.checks.map(({ id }) => id),
      ['adds', 'notes'],
    );
    for (const text of ['-C is not the way', '-Chosen: UTF-8', 'NOTES.md', 'README.md']) {
      assert.ok(w.calls('worker')[1]?.prompt.includes(text), text);
    }
  });

  it('lets no agent or check change a run of its repository', async () => {
    const w = world({ worker: [ASKS] });
    const { id, decisions } = await w.belay(...FAST);
    const before = contentsOf(w.root);
    const changes = [
      FAST,
      ['resume'],
      ['decide', id, decisions[0]?.id ?? '', 'answer', '--note', 'Yes'],
      ['steer', id, 'Skip it'],
      ['rope', id, '5'],
      ['amend', id, '--from', w.contract()],
      ['retry'],
      ['pause'],
      ['cancel'],
      ['undo'],
      ['ship', '--commit'],
      ['clean'],
    ];
    for (const refused of await Promise.all(changes.map((args) => w.spawn(args, { env: { BELAY_RUN: id } }).done))) {
      exits(refused, 2);
      assert.match(refused.stderr, /inside an agent or check/);
    }
    assert.deepEqual(contentsOf(w.root), before);
    exits(await w.spawn(['status'], { env: { BELAY_RUN: id } }).done, 0);
    exits(await w.spawn(['cancel'], { env: { BELAY_RUN: 'a-run-of-another-repository' } }).done, 0);
    exits(await w.belay('resume'), 6);
  });

  it('pauses on SIGINT, SIGTERM, SIGHUP and `pause`, and ends its agent each time', async () => {
    const w = world({ worker: [{ ...FIX, hold: 'work' }] });
    for (const [index, signal] of (['SIGINT', 'SIGTERM', 'SIGHUP', null] as const).entries()) {
      const { child, done } = w.start(...(index === 0 ? FAST : ['resume']));
      await w.held('work', index + 1);
      if (signal) child.kill(signal);
      else exits(await w.belay('pause'), 0);
      exits(await done, 3);
      assert.equal((await done).state, 'paused');
      await until(() => w.calls().every(({ pid }) => !isAlive(pid)), 'the agent to end');
    }
  });

  it('ends a quota wait on `retry`', async () => {
    const w = world({ worker: [{ error: { kind: 'rate_limit', message: 'Slow down', retryInMs: 3_600_000 } }, FIX] });
    const running = w.start(...FAST);
    await until(() => running.output().includes('Waiting for a quota'), 'the wait');
    exits(await w.belay('retry'), 0);
    succeeded(await running.done);
  });

  it('suggests the limit to raise, and ticks a task list only when asked', async () => {
    const w = world({ worker: [{ write: { 'src/sum.js': `${FIXED}// {n}\n` }, reply: DONE }] });
    const list = w.write('tasks.md', '- [x] Start\n- [ ] Add\n- [ ] Explain\n');
    const short = await w.plain('run', '--from', 'tasks.md', ...FAST.slice(4), '--max-iterations', '1');
    exits(short, 5);
    assert.equal(w.read('tasks.md'), '- [x] Start\n- [ ] Add\n- [ ] Explain\n');
    succeeded(await w.belay(...(suggested(short, 'resume')[0] ?? []), '--tick'));
    assert.equal(fs.readFileSync(list, 'utf8'), '- [x] Start\n- [x] Add\n- [x] Explain\n');
  });

  it("keeps a worktree's result until it is shipped, and links a later run", async () => {
    const w = world({ 'worker:A': makes('A'), worker: [{ reply: { status: 'blocked', summary: 'No access.' } }] });
    const run = await w.belay('run', '--from', w.contract(graphOf({ A: [] })), '--isolation', 'worktree');
    succeeded(run);
    assert.ok(run.workdir.startsWith(path.join(w.base, 'home')) && !w.has('A/out.txt'), run.workdir);
    assert.deepEqual((await w.belay('clean')).json.removed, []);
    exits(await w.plain(...(suggested(run, 'ship')[0] ?? [])), 0);
    assert.equal(w.read('A/out.txt'), 'A');
    exits(await w.belay('clean'), 0);
    assert.ok(!fs.existsSync(run.workdir));

    const next = await w.belay(...FAST, '--follows', run.id);
    exits(next, 4);
    assert.equal(next.json.previous, run.id);
  });

  it('reviews uncommitted changes', async () => {
    const w = world({ reviewer: [reject(finding())] });
    w.write('src/sum.js', FIXED);
    waitsFor(await w.belay('run', '--preset', 'review', ...FAST.slice(4)), 'review_result');
  });

  describe('validate', () => {
    it('works outside a repository, and makes no state', async () => {
      const w = world();
      const file = w.contract();
      const before = contentsOf(w.base);
      const { code, json } = await w.belay('validate', file, '-C', w.base);
      assert.deepEqual([code, json.ok, json.problems, json.items, json.contract.objective], [0, true, [], null, GOAL]);
      assert.deepEqual(contentsOf(w.base), before);
    });

    it("counts a task list's items, and gives its tasks the project's checks", async () => {
      const w = world();
      const { json } = await w.belay('validate', w.outside('tasks.md', '- [x] One\n- [ ] Two\n'));
      assert.deepEqual([json.items, json.contract.tasks[0].check_ids], [{ total: 2, done: 1 }, ['tests']]);
    });

    it('keeps its shape for a broken file and for a missing one', async () => {
      const w = world();
      const files = { [w.outside('a.yaml', 'objective: Add\nchecks: []\nscop: {}\n')]: 3, 'none.yaml': null };
      for (const [file, line] of Object.entries(files)) {
        const { code, json } = await w.belay('validate', file);
        assert.deepEqual([code, json.ok, json.contract, json.problems[0].line], [2, false, null, line]);
      }
    });
  });

  it('has help with examples, and a version', async () => {
    const w = world();
    assert.match((await w.plain()).stdout, /Examples:\n {2}belay demo[^]*Exit codes:/);
    assert.match((await w.plain('help', 'run')).stdout, /--max-wait-minutes[^]*Examples:\n {2}belay run /);
    assert.match((await w.belay('--version')).json.version, /^\d+\.\d+\.\d+/);
  });

  it('logs a crash to a file, without secrets, and exits 1', async () => {
    const w = world();
    const fault = w.outside(
      'fault.cjs',
      `process.nextTick(() => { throw new Error('Lost ' + process.env.MY_TOKEN); });`,
    );
    const env = { NODE_OPTIONS: `--require ${fault}`, MY_TOKEN: 'made-up-secret-0123456789' };
    const crashed = await w.spawn(['list', '--json'], { env }).done;
    exits(crashed, 1);
    const log = fs.readFileSync(/details are in (\S+\.log)/.exec(crashed.json.error)?.[1] ?? '', 'utf8');
    assert.match(log, /^Belay .*\nlist --json\n\nError: Lost .*\n +at /);
    assert.doesNotMatch(log + crashed.text, /made-up-secret/);
  });
});
