import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {
  DONE,
  exists,
  exits,
  GOAL,
  graphOf,
  makes,
  planning,
  type Step,
  succeeded,
  waitsFor,
  world,
} from '../support/world';

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';
const FILES = { 'list.txt': LINES, 'old.txt': 'old\n', 'README.md': '# Sample\n' };
const WORK: Step = {
  write: { 'list.txt': `run\n${LINES}`, 'new/made.txt': 'made\n' },
  remove: ['old.txt'],
  reply: DONE,
};
const RUN = ['run', GOAL, '--preset', 'quick', '--check', 'test -e new/made.txt', '--no-review'];
const PATHS = ['list.txt', 'new/made.txt', 'old.txt'];

describe('undo', () => {
  it("takes out the run's changes, keeps later edits in the same file, and can be taken back", async () => {
    const w = world({ worker: [WORK] }, { files: FILES });
    w.write('README.md', 'uncommitted\n');
    succeeded(await w.belay(...RUN));
    w.write('list.txt', `run\n${LINES}mine\n`);
    w.git('commit', '-qm', 'Mine', 'list.txt');
    w.git('gc', '-q', '--prune=now');
    const files = () => [w.read('list.txt'), w.has('new'), w.has('old.txt'), w.read('README.md')];
    const git = () => [w.git('rev-parse', 'HEAD'), w.git('ls-files', '--stage')];
    const [after, state] = [files(), git()];

    assert.deepEqual((await w.belay('undo', '--dry-run')).json.paths, PATHS);
    assert.deepEqual(files(), after);
    const undone = await w.belay('undo');
    assert.deepEqual([undone.code, undone.json.paths, undone.json.redo], [0, PATHS, 'before-undo-1']);
    assert.deepEqual([files(), git()], [[`${LINES}mine\n`, false, true, 'uncommitted\n'], state]);

    w.git('gc', '-q', '--prune=now');
    exits(await w.belay('undo'), 0);
    assert.deepEqual([files(), git()], [after, state]);
    exits(await w.belay('audit'), 0);
  });

  it('refuses as a whole when a later edit overlaps, and names the path', async () => {
    const w = world({ worker: [WORK] }, { files: FILES });
    succeeded(await w.belay(...RUN));
    w.write('new/made.txt', 'mine\n');
    const refused = await w.belay('undo');
    exits(refused, 2);
    assert.match(refused.text, /later edits to new\/made\.txt overlap/);
    assert.deepEqual([w.read('list.txt'), w.has('old.txt')], [`run\n${LINES}`, false]);
  });

  it('goes back and forth between checkpoints', async () => {
    const w = world({ 'worker:A': makes('A'), 'worker:B': makes('B') });
    const run = await w.belay('run', '--from', w.contract(graphOf({ A: [], B: ['A'] })), '--no-review');
    succeeded(run);
    for (const [checkpoint, present] of Object.entries({ A: [true, false], start: [false, false], B: [true, true] })) {
      exits(await w.belay('undo', run.id, '--to', checkpoint), 0);
      assert.deepEqual([w.has('A'), w.has('B')], present, checkpoint);
    }
    const unknown = await w.belay('undo', '--to', 'C');
    exits(unknown, 2);
    assert.match(unknown.text, /Choose from start, A, B, before-undo-1/);
  });

  it("keeps what the person did between the run's turns", async () => {
    const asks = { write: { 'list.txt': `first\n${LINES}` }, reply: { status: 'question', summary: 'Go on?' } };
    const finishes = { run: ['sed', '-i', 's/first/second/', 'list.txt'], write: { 'new/made.txt': '' }, reply: DONE };
    const w = world({ worker: [asks, finishes] }, { files: FILES });
    const waiting = await w.belay(...RUN);
    waitsFor(waiting, 'question');
    w.write('list.txt', `first\n${LINES}mine\n`);
    w.write('notes.txt', 'mine\n');
    succeeded(await w.decide(waiting, 'question', 'answer', 'Yes'));
    w.git('gc', '-q', '--prune=now');
    assert.doesNotMatch((await w.plain('report')).stdout, /notes\.txt/);
    exits(await w.belay('undo'), 0);
    assert.deepEqual([w.read('list.txt'), w.has('notes.txt'), w.has('new')], [`${LINES}mine\n`, true, false]);
  });

  it('goes back to any checkpoint though the checks collect garbage', async () => {
    const versions = (task) => [{ write: { 'list.txt': `${task}\n` }, reply: DONE }];
    const w = world({ 'worker:A': versions('A'), 'worker:B': versions('B') }, { files: FILES });
    w.write('list.txt', 'uncommitted\n');
    const contract = w.contract({
      checks: [{ id: 'gc', command: ['git', 'gc', '-q', '--prune=now'] }],
      tasks: ['A', 'B'].map((id) => ({ id, deliverable: id, check_ids: ['gc'] })),
    });
    succeeded(await w.belay('run', '--from', contract, '--no-review'));
    for (const [to, text] of Object.entries({ A: 'A\n', start: 'uncommitted\n' })) {
      exits(await w.belay('undo', '--to', to), 0);
      assert.equal(w.read('list.txt'), text);
    }
  });

  it('refuses while the run is driven, and after a crash takes out what the turn left', async () => {
    const w = world({ worker: [{ ...WORK, hold: 'turn' }] }, { files: FILES });
    const { child, done } = w.start(...RUN);
    await w.held('turn');
    exits(await w.belay('undo'), 2);
    child.kill('SIGKILL');
    await done;
    assert.deepEqual((await w.belay('undo')).json.paths, PATHS);
    assert.equal(w.git('status', '--short'), '');
    w.release('turn');
    succeeded(await w.belay('resume'));
    assert.deepEqual((await w.belay('undo')).json.paths, PATHS);
  });

  it('refuses while another run is working in the checkout', async () => {
    const w = world({ worker: [WORK, { hold: 'turn', reply: DONE }] }, { files: FILES });
    const first = await w.belay(...RUN);
    const second = w.belay(...RUN);
    await w.held('turn');
    assert.match((await w.belay('undo', first.id)).text, /is working in this checkout/);
    w.release('turn');
    await second;
    assert.equal(w.has('new'), true);
  });

  it('leaves the original alone when it is run in a copy of the repository', async () => {
    const w = world({ worker: [WORK] }, { files: FILES });
    succeeded(await w.belay(...RUN));
    const copy = path.join(w.base, 'copy');
    fs.cpSync(w.root, copy, { recursive: true });
    exits(await w.spawn(['undo'], { cwd: copy }).done, 0);
    assert.deepEqual([w.has('new'), fs.existsSync(path.join(copy, 'new'))], [true, false]);
  });

  it("takes an end-to-end run's result out of the checkout", async () => {
    const w = world(planning());
    w.write('notes.txt', 'mine\n');
    succeeded(await w.belay('run', GOAL, '--autopilot', '--check', 'node --test'));
    exits(await w.belay('clean'), 0);
    assert.deepEqual((await w.belay('undo')).json.paths, ['src/sum.js']);
    assert.equal(w.git('status', '--short'), '?? notes.txt\n');
  });

  it("works in a run's worktree, and in the checkout once the result is there", async () => {
    const w = world({ worker: [WORK] }, { files: FILES });
    const run = await w.belay(...RUN, '--isolation', 'worktree');
    const made = () => [fs.existsSync(path.join(run.workdir, 'new')), w.has('new')];
    for (const [command, expected] of [
      [['undo'], [false, false]],
      [['undo'], [true, false]],
      [
        ['ship', '--apply'],
        [true, true],
      ],
      [['undo'], [true, false]],
    ] as const) {
      exits(await w.belay(...command), 0);
      assert.deepEqual(made(), expected);
    }
    assert.equal(w.git('status', '--short'), '');
  });

  it('leaves alone what was ignored at the start, artifacts, and a huge file that it has no copy of', async () => {
    const write = { '.gitignore': '', '.env': 'KEY=2', 'made.txt': '' };
    const script = { worker: [{ run: ['truncate', '-s', '30M', 'data.bin'], write, reply: DONE }] };
    const w = world(script, { files: { '.gitignore': '.env\n', '.env': 'KEY=1' } });
    const checks = [exists('made', 'made.txt'), { id: 'litters', command: ['touch', 'junit.xml'] }];
    succeeded(await w.belay('run', '--from', w.contract({ checks }), '--no-review'));
    const { json } = await w.belay('undo');
    assert.deepEqual([json.paths, json.left_alone], [['.gitignore', 'made.txt'], ['data.bin']]);
    assert.deepEqual([w.read('.env'), w.has('junit.xml'), w.has('data.bin')], ['KEY=2', true, true]);
  });
});
