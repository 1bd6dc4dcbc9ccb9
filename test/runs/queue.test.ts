import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { prepareRun } from '../../src/runtime/commands/start';
import { readStored } from '../../src/runtime/queue/stored';
import { openProject } from '../../src/runtime/store/project';
import { DONE, exits, FIX, FIXED, isAlive, planning, until, world } from '../support/world';
import { ADDS } from '../unit/cli/support';

const QUESTION = { reply: { status: 'question', summary: 'Which operator?' } };
const writes = (file, more = {}) => ({ write: { [file]: '{n}' }, reply: DONE, ...more });
const LIGHT = ['--preset', 'quick', '--no-review', '--check', 'true'];
const PLAN = {
  objective: 'Make sum add',
  checks: [ADDS],
  criteria: [{ id: 'AC-1', text: 'sum adds', check_ids: ['adds'] }],
  tasks: [{ id: 'T1', deliverable: 'Correct the operator', check_ids: ['adds'] }],
};

async function queued(script, ...items) {
  const w = world(script);
  for (const item of items) exits(await w.belay('queue', 'add', ...[item].flat(), ...LIGHT), 0);
  return w;
}
const states = ({ items }) => items.map(({ state, outcome }) => outcome ?? state);
const filesOn = (w, branch) => w.git('diff', '--name-only', 'main', branch).trim().split('\n');
const branches = (w) => w.git('branch', '--list', 'belay/*').split('\n').filter(Boolean);

describe('the queue', () => {
  it('plans and works from HEAD, chains results, and leaves a dirty checkout as it is', async () => {
    const w = world(planning({ planner: [{ reply: { contract: PLAN } }], worker: [FIX, writes('b.txt')] }));
    exits(await w.belay('queue', 'add', 'Make sum add', '--check', ADDS.command.join(' ')), 0);
    const contract = w.contract({ checks: [ADDS] });
    exits(await w.belay('queue', 'add', '--from', contract, '--after', '1'), 0);
    fs.rmSync(contract);
    w.write('src/sum.js', 'half typed');
    w.write('notes.txt', 'mine');
    const before = w.git('status', '--porcelain');

    const done = await w.belay('queue', 'run');
    exits(done, 0);
    const [first, second] = done.items;
    assert.deepEqual(Object.keys(first), ['id', 'goal', 'run', 'state', 'outcome', 'branch']);
    assert.match(first.branch, /^belay\/make-sum-add-/);
    assert.deepEqual([filesOn(w, first.branch), filesOn(w, second.branch)], [['src/sum.js'], ['b.txt', 'src/sum.js']]);
    assert.equal(w.git('rev-parse', `${second.branch}^`), w.git('rev-parse', first.branch));
    assert.equal(w.git('show', `${second.branch}:src/sum.js`), FIXED);
    assert.deepEqual([w.git('status', '--porcelain'), w.read('src/sum.js')], [before, 'half typed']);
    assert.ok(w.calls().every(({ cwd }) => !cwd.startsWith(w.root)));
    assert.deepEqual((await w.belay('queue', 'remove', '--finished')).items, []);
  });

  it('parks a question, holds only what follows a failure, and brings an answered item back', async () => {
    const worker = [QUESTION, { reply: { status: 'blocked', summary: 'No.' } }, writes('d'), writes('a')];
    const w = await queued({ worker }, 'A', 'B', ['C', '--after', 'Q2'], 'D');
    const first = await w.belay('queue', 'run');
    exits(first, 3);
    assert.deepEqual(states(first), ['waiting', 'blocked', 'queued', 'succeeded']);
    assert.match(first.items[2].note, /after Q2, which ended as blocked/);
    assert.match((await w.belay('queue', 'remove', 'Q2')).error, /Q3 would be left/);

    exits(await w.belay('decide', first.items[0].run, 'D-1', 'answer', '--note', 'Plus'), 0);
    const second = await w.belay('queue', 'run');
    exits(second, 4);
    assert.deepEqual(states(second), ['succeeded', 'blocked', 'queued', 'succeeded']);
    assert.equal(w.calls('worker').length, 4);
  });

  it('tries once to ship what git refuses, goes on with the rest, and ships it the next time', async () => {
    const w = await queued({ worker: [writes('a.txt')] }, 'A', 'B');
    w.git('branch', 'belay');
    const refused = await w.plain('queue', 'run');
    exits(refused, 4);
    assert.equal(refused.text.match(/^Q\d {2}git could not create/gm).length, 2);
    assert.match(refused.text, /To work through it/);
    w.git('branch', '-D', 'belay');
    exits(await w.belay('queue', 'run'), 0);
    assert.deepEqual([branches(w).length, w.calls('worker').length], [2, 2]);
  });

  it('gives its agents the rule files that git does not carry into a worktree', async () => {
    const w = await queued({ worker: [writes('a.txt', { hold: 'reading' })] }, 'A');
    w.write('AGENTS.md', 'Committed.');
    w.git('add', 'AGENTS.md');
    w.git('commit', '-qm', 'Rules');
    w.write('CLAUDE.md', 'Mine alone.');
    const { done } = w.start('queue', 'run');
    await w.held('reading');
    const [{ prompt }] = w.calls('worker');
    assert.match(prompt, /^- AGENTS\.md$/m);
    assert.equal(fs.readFileSync(/^- (\/.*CLAUDE\.md)$/m.exec(prompt)[1], 'utf8'), 'Mine alone.');
    w.release('reading');
    assert.deepEqual(filesOn(w, (await done).items[0].branch), ['a.txt']);
  });

  it('has one driver, and repeats nothing after kill -9', async () => {
    const w = await queued({ worker: [writes('a'), { hold: 'turn' }, writes('b')] }, 'A', 'B');
    const { child, done } = w.start('queue', 'run');
    await w.held('turn');
    const [second, before] = await Promise.all([w.belay('queue', 'run'), w.belay('queue')]);
    assert.match(second.error, /being driven by a terminal/);
    child.kill('SIGKILL');
    await done;
    // As if it had died between making the first branch and noting that.
    const file = path.join(w.root, '.git/belay/queue/queue.json');
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"delivered": true', '"delivered": false'));

    const after = await w.belay('queue', 'run');
    exits(after, 0);
    assert.deepEqual(
      after.items.map(({ run }) => run),
      before.items.map(({ run }) => run),
    );
    assert.deepEqual([w.calls('worker').length, branches(w).length], [3, 2]);
  });

  it('goes on detached, hears an answer, and ends with everything when its run is paused', async () => {
    const w = await queued({ worker: [QUESTION, { hold: 'turn', stray: true }] }, 'A', ['B', '--after', 'Q1']);
    const { code, stdout } = await w.plain('queue', 'run', '--detach');
    const driver = Number(/Process (\d+)/.exec(stdout)[1]);
    try {
      assert.equal(code, 0);
      await until(() => w.read('.git/belay/queue.log').includes('Waiting for an answer'), 'the question');
      assert.match(stdout, /driven by Belay in the background/);
      const [run] = fs.readdirSync(path.join(w.root, '.git/belay/runs'));
      exits(await w.belay('decide', run, 'D-1', 'answer', '--note', 'Plus'), 0);
      await w.held('turn');
      exits(await w.belay('pause', run), 0);
      await until(() => !isAlive(driver), 'the driver to end');
      assert.deepEqual(
        w.log().filter(({ pid }) => isAlive(pid)),
        [],
      );
      assert.deepEqual(states(await w.belay('queue')), ['paused', 'queued']);
    } finally {
      if (isAlive(driver)) process.kill(driver, 'SIGKILL');
    }
  });

  it('ships an item that the person resumes elsewhere while it waits, and goes on with what comes after', async () => {
    const blocked = { reply: { status: 'blocked', summary: 'It needs a key' } };
    const w = await queued({ worker: [QUESTION, blocked, writes('b'), writes('c')] }, 'A', 'B', ['C', '--after', 'Q2']);
    exits(await w.plain('queue', 'run', '--detach'), 0);
    try {
      await until(() => w.read('.git/belay/queue.log').includes('Waiting for an answer'), 'the question');
      const { items } = (await w.belay('queue')).json;
      exits(await w.belay('resume', items[1].run, '--note', 'It is in the vault'), 0);
      await until(() => branches(w).length === 2, 'both branches');
    } finally {
      await w.belay('queue', 'pause');
    }
  });

  it('cancels what has begun, and starts nothing more', async () => {
    const w = await queued({ worker: [QUESTION, { hold: 'turn' }] }, 'A', 'B', 'C');
    const { done } = w.start('queue', 'run');
    await w.held('turn');
    assert.deepEqual(states(await w.belay('queue', 'cancel')), ['cancelled', 'cancelled', 'queued']);
    await done;
    assert.deepEqual(
      w.log().filter(({ pid }) => isAlive(pid)),
      [],
    );
  });

  it('ends with a cancel that names no run, also while it only waits', async () => {
    const w = await queued({ worker: [QUESTION] }, 'A');
    const { done, output } = w.start('queue', 'run', '--wait');
    await until(() => output().includes('Waiting for an answer'), 'the question');
    assert.equal((await w.belay('cancel')).outcome, 'cancelled');
    exits(await done, 3, 4);
  });

  it('shows and freezes a tagged task list, and gives a run the agents and the model that were named', async () => {
    const w = world(
      {},
      {
        config: {
          agents: { claude: { path: process.execPath }, other: { type: 'command', command: ['true'] } },
          roles: {},
        },
      },
    );
    const list = (title) => ({ tasks: [{ id: 1, title, description: title, status: 'pending', dependencies: [] }] });
    const file = w.outside('tasks.json', JSON.stringify({ master: list('Wrong'), night: list('Right') }));
    const flags = ['--check', 'true', '--worker', 'claude', '--model', 'big', '--reviewer', 'other'];
    w.env.ANTHROPIC_API_KEY = 'dummy-value';
    const { text } = await w.plain('queue', 'add', '--from', `${file}#night`, ...flags);
    assert.match(text, /Tasks +1 +Right.*another tag: #master.*claude is metered/s);
    fs.rmSync(file);
    const project = await openProject(w.root, { env: w.env, installDir: '', name: 'a test' });
    const { contract, settings } = await prepareRun(project, (await readStored(project)).items[0].request);
    assert.match(contract.tasks[0].deliverable, /Right/);
    assert.deepEqual(
      [settings.roles.worker, settings.agents.claude.model, settings.roles.reviewer],
      ['claude', 'big', 'other'],
    );
  });

  it('shares one budget, which a larger one takes up where it stopped', async () => {
    const usage = { cost_usd: 1 };
    const halfWay = writes('b', { usage, reply: { status: 'continue' } });
    const w = await queued({ worker: [writes('a', { usage }), halfWay, writes('c', { usage })] }, 'A', 'B', 'C');
    const spent = await w.belay('queue', 'run', '--max-cost', '1.5');
    exits(spent, 4);
    assert.deepEqual(states(spent), ['succeeded', 'exhausted', 'queued']);
    assert.deepEqual(states(await w.belay('queue', 'run')), states(spent));
    exits(await w.belay('queue', 'run', '--max-cost', '10'), 0);
    assert.doesNotMatch((await w.plain('queue')).stdout, /USD spent/);
  });

  it('does not send the next item into a quota that one has given up on', async () => {
    const error = { kind: 'rate_limit', message: 'Used up', retryInMs: 86_400_000 };
    const w = await queued({ worker: [{ error }], 'worker:@critic': [writes('c')] }, 'A', 'B', [
      'C',
      '--worker',
      'critic',
    ]);
    const run = await w.belay('queue', 'run');
    exits(run, 3);
    assert.deepEqual(states(run), ['waiting', 'queued', 'succeeded']);
  });

  it('refuses at once what would touch the checkout or could not run', async () => {
    const w = world();
    const REFUSED = [
      [['A', '--autopilot'], /never touches the checkout/],
      [['A', '--isolation', 'in-place'], /never touches the checkout/],
      [['A', '--tick'], /never touches the checkout/],
      [['--preset', 'review'], /never touches/],
      [['A', '--after', 'Q9'], /no item "Q9"/],
      [['A', '--model', 'big'], /--model applies to Claude Code and Codex/],
      [['A', '--label', 'x'], /--label takes each goal/],
      [['A', '--wroker', 'x'], /belay queue add --help/],
    ];
    for (const [args, message] of REFUSED) {
      const refused = await w.belay('queue', 'add', ...args);
      exits(refused, 2);
      assert.match(refused.error, message);
    }
    assert.equal(w.has('.git/belay/queue/queue.json'), false);
    w.write('.git/belay/queue/queue.json', '{');
    assert.match((await w.belay('queue')).error, /queue\.json is damaged/);
  });
});
