// The person's work is never lost, and never taken for the run's.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { killedAt, save, slowCheck, withGitAt } from '../support/person';
import {
  DONE,
  exits,
  FIXED,
  isAlive,
  planning,
  QUICK,
  type Step,
  succeeded,
  TEST,
  waitsFor,
  world,
} from '../support/world';

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';
const FILES = { 'list.txt': LINES, 'README.md': '# Sample\n' };
const WORK: Step = { write: { 'list.txt': `run\n${LINES}` }, reply: DONE };
const ASK: Step = { reply: { status: 'question', summary: 'Go on?' } };
const START = ['run', 'Add a line', '--preset', 'quick', '--no-review'];
const RUN = [...START, '--check', 'grep -qi run list.txt'];
const WORKTREE = ['--isolation', 'worktree'];
const sh = (script: string): string[] => ['sh', '-c', script];
const sample = (...worker: Step[]) => world({ worker }, { files: FILES });

describe('whose a change is', () => {
  it('holds the worker to a skip in a file that the person saved, and tells the reviewer of their line', async () => {
    const skipping = {
      write: { 'src/sum.js': FIXED, 'test/sum.test.js': TEST.replace("test('", "test.skip('") },
      reply: DONE,
    };
    const w = world({ worker: [{ ...skipping, hold: 'turn' }, { reply: DONE }] });
    const { done } = w.start(...QUICK);
    await w.held('turn');
    await save(w, 'test/sum.test.js', `// Mine\n${w.read('test/sum.test.js')}`);
    w.release('turn');
    succeeded(await w.decide(await done, 'guard', 'restore'));
    assert.equal(w.read('test/sum.test.js'), `// Mine\n${TEST}`);
    const [, theirs = ''] = w.calls('reviewer')[0]?.prompt.split("## The person's own edits: diff") ?? [];
    assert.deepEqual([theirs.includes('+// Mine'), theirs.includes('a + b')], [true, false]);
  });

  it('names a file that changed during a check, and ships it only with --all', async () => {
    const w = sample(WORK);
    const check = slowCheck(w, 'grep -q run list.txt');
    const { done } = w.start(...START, '--check', check.command);
    await check.reached();
    w.write('README.md', 'Meanwhile\n');
    check.open();
    assert.deepEqual((await done).json.unclear, ['README.md']);
    assert.match((await w.plain('report')).text, /unclear whether the run or you changed these.*README\.md/);
    const { json } = await w.belay('ship', '--branch', 'own');
    assert.deepEqual([json.paths, json.left_out], [['list.txt'], ['README.md']]);
    assert.deepEqual((await w.belay('ship', '--branch', 'all', '--all')).json.paths, ['README.md', 'list.txt']);
  });

  it("ships the worker's lines as the person formatted them, without their other edits", async () => {
    const w = sample({ ...WORK, ...ASK }, { run: ['sed', '-i', 's/RUN/RUN on/', 'list.txt'], reply: DONE });
    const asked = await w.belay(...RUN);
    w.write('list.txt', `RUN\n${LINES}mine\n`);
    succeeded(await w.decide(asked, 'question', 'answer', 'Yes'));
    exits(await w.belay('ship', '--commit'), 0);
    assert.deepEqual(
      [w.git('show', 'HEAD:list.txt'), w.read('list.txt')],
      [`RUN on\n${LINES}`, `RUN on\n${LINES}mine\n`],
    );
  });

  it("offers --all for a change that is built on the person's uncommitted lines, which is no loss", async () => {
    const w = sample({ write: { 'list.txt': `half run\n${LINES}` }, reply: DONE });
    w.write('list.txt', `half\n${LINES}`);
    succeeded(await w.belay(...RUN));
    assert.match((await w.belay('ship', '--commit')).error ?? '', /list\.txt overlap work of yours.*--all/);
    exits(await w.belay('ship', '--commit', '--all'), 0);
    assert.equal(w.git('status', '--short'), '');
  });

  it('follows a file that the person has renamed, in ship and in undo', async () => {
    const w = sample(WORK);
    succeeded(await w.belay(...START, '--check', 'grep -rq run . --include=*.txt', ...WORKTREE));
    w.git('mv', 'list.txt', 'items.txt');
    w.git('commit', '-qm', 'Rename');
    exits(await w.belay('ship', '--apply'), 0);
    assert.deepEqual([w.read('items.txt'), w.has('list.txt')], [`run\n${LINES}`, false]);
    exits(await w.belay('undo'), 0);
    assert.equal(w.git('status', '--short'), '');
  });

  it('goes on where the person resumes it on a new branch, and not on one with other commits', async () => {
    const w = sample(ASK, WORK);
    const asked = await w.belay(...RUN);
    w.git('switch', '-qc', 'other');
    w.git('commit', '-qm', 'Elsewhere', '--allow-empty');
    assert.match((await w.decide(asked, 'question', 'answer', 'Yes')).reason, /branch other\. That has other commits/);
    exits(await w.belay('resume'), 3);
    w.git('switch', '-qc', 'feature', 'main');
    succeeded(await w.belay('resume'));
  });
});

describe('a loss', () => {
  it('of uncommitted work, a commit and a stash is named, and restore brings each back', async () => {
    const w = sample({ ...WORK, run: sh('git stash drop; git reset --hard HEAD~; git clean -fd') }, { reply: DONE });
    w.git('commit', '-qm', 'My commit', w.write('README.md', 'Committed\n'));
    w.write('README.md', 'Stashed\n');
    w.git('stash', 'push', '-qm', 'My stash');
    w.write('notes.txt', 'Mine\n');
    const state = () => [w.git('rev-parse', 'HEAD', 'stash'), w.read('README.md'), w.read('notes.txt')];
    const before = state();
    const lost = await w.belay(...RUN);
    waitsFor(lost, 'scope');
    assert.match(lost.json.decisions[0].detail, /My commit.*My stash.*notes\.txt/s);
    succeeded(await w.decide(lost, 'scope', 'restore'));
    assert.deepEqual([state(), w.git('status', '--short')], [before, ' M list.txt\n?? notes.txt\n']);
  });

  it("of lines right beside the worker's is one too, and restore keeps both", async () => {
    const w = sample({ write: { 'list.txt': 'run\n' }, reply: DONE }, { reply: DONE });
    w.git('commit', '-qm', 'One line', w.write('list.txt', 'one\n'));
    w.write('list.txt', 'one\nMine\n');
    succeeded(await w.decide(await w.belay(...RUN), 'scope', 'restore'));
    assert.equal(w.read('list.txt'), 'run\nMine\n');
  });

  it("is not the person's own amend beside a worktree", async () => {
    const w = sample({ ...WORK, hold: 'turn' });
    const { done } = w.start(...RUN, ...WORKTREE);
    await w.held('turn');
    w.git('commit', '-q', '--amend', '-m', 'Reworded', w.write('README.md', 'Amended\n'));
    w.release('turn');
    succeeded(await done);
  });
});

describe('a write that is cut short', () => {
  it('is finished by the next undo, which can be taken back, and says when the disk is full', async () => {
    const w = sample(WORK);
    succeeded(await w.belay(...RUN));
    await killedAt(w, 'after', 'checkout-index', 'undo');
    assert.match((await w.belay('ship', '--commit')).error ?? '', /cut short\. Undo again/);
    assert.deepEqual([(await w.belay('undo')).json.redo, w.read('list.txt')], ['before-undo-1', LINES]);
    const full = await withGitAt(w, 'checkout-index', 'echo "No space left on device" >&2; exit 128', 'undo');
    assert.deepEqual([full.code, /disk is full.*undo again/.test(full.text)], [2, true]);
    exits(await w.belay('undo'), 0);
    assert.equal(w.read('list.txt'), `run\n${LINES}`);
  });

  it('is finished by the next ship, with one commit', async () => {
    const w = sample(WORK);
    succeeded(await w.belay(...RUN, ...WORKTREE));
    await killedAt(w, 'after', 'checkout-index', 'ship', '--commit');
    await killedAt(w, 'after', 'belay ship', 'ship', '--commit');
    assert.deepEqual((await w.belay('ship', '--commit')).json.paths, ['list.txt']);
    assert.deepEqual([w.git('log', '--format=%s'), w.git('status', '--short')], ['Add a line\nStart\n', '']);
  });

  it('is undone in the checkout, when an end-to-end run is cancelled in its last check', async () => {
    const w = world(planning({ 'worker:CLEANUP': [{ reply: DONE }] }));
    const check = slowCheck(w, `grep -q 'a + b' src/sum.js || exit 1; [ "$PWD" = '${w.root}' ] || exit 0; true`);
    const { done } = w.start('run', 'Make sum add', '--autopilot', '--check', 'node --test', '--check', check.command);
    await check.reached();
    exits(await w.belay('cancel'), 0);
    await done;
    assert.deepEqual([w.read('src/sum.js'), (await w.belay('undo')).json.paths], [FIXED, ['src/sum.js']]);
    assert.equal(w.git('status', '--short'), '');
  });

  it('leaves no worker behind once any command touches the run, and no tree to git gc', async () => {
    const draft = { write: { 'draft.txt': '1' }, reply: { status: 'continue', summary: 'Half way.' } };
    const w = sample(draft, { hold: 'turn', write: { 'draft.txt': '2' } }, WORK);
    const { child, done } = w.start(...RUN);
    await w.held('turn');
    const worker = w.calls('worker')[1]?.pid ?? 0;
    const supervisor = Number(execFileSync('ps', ['-o', 'ppid=', '-p', String(worker)], { encoding: 'utf8' }));
    child.kill('SIGSTOP');
    process.kill(supervisor, 'SIGKILL');
    child.kill('SIGKILL');
    await done;
    w.git('gc', '-q', '--prune=now');
    assert.deepEqual([isAlive(worker), (await w.belay('status')).state, isAlive(worker)], [true, 'interrupted', false]);
    succeeded(await w.belay('resume'));
    exits(await w.belay('undo'), 0);
    assert.equal(w.git('status', '--short'), '');
  });
});

describe('a repository that is copied or moved', () => {
  it('resumes in a worktree of its own, or in the one that it had', async () => {
    const w = sample(ASK, WORK);
    const asked = await w.belay(...RUN, ...WORKTREE);
    exits(await w.belay('decide', 'D-1', 'answer', '--note', 'Yes'), 0);
    const [copy, moved] = [path.join(w.base, 'copy'), path.join(w.base, 'moved')];
    fs.cpSync(w.root, copy, { recursive: true });
    succeeded(await w.belay('resume', '-C', copy));
    assert.equal(fs.readFileSync(path.join(asked.workdir, 'list.txt'), 'utf8'), LINES);

    fs.renameSync(w.root, moved);
    const resumed = await w.spawn(['resume', '--json'], { cwd: moved }).done;
    assert.deepEqual([resumed.outcome, resumed.workdir], ['succeeded', asked.workdir]);
    exits(await w.spawn(['ship', '--apply'], { cwd: moved }).done, 0);
  });
});

describe('a secret', () => {
  it('that is new stops the ship until it is included or ignored, and an example does not', async () => {
    const w = sample({
      write: { ...WORK.write, '.env': 'PASSWORD=made-up\n', '.env.example': 'PASSWORD=\n' },
      reply: DONE,
    });
    succeeded(await w.belay(...RUN));
    assert.match(
      (await w.belay('ship', '--commit')).error ?? '',
      /shipped\. \.env is new and looks like a secret.*--include PATH/,
    );
    assert.ok((await w.belay('ship', '--branch', 'with', '--include', '.env')).json.paths.includes('.env'));
    w.write('.git/info/exclude', '.env\n');
    assert.deepEqual((await w.belay('ship', '--commit')).json.paths, ['.env.example', 'list.txt']);
  });

  it('that was there before is in no object, keeps its mode in a worktree, and is masked on the terminal', async () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const w = sample({ ...WORK, reply: { ...DONE, summary: `Used ${token}` }, print: token });
    fs.chmodSync(w.write('.env', `TOKEN=${token}\n`), 0o600);
    const { code, text } = await w.plain(...RUN, ...WORKTREE);
    const copy = path.join((await w.belay('status')).workdir, '.env');
    assert.deepEqual(
      [code, fs.readFileSync(copy, 'utf8'), fs.statSync(copy).mode & 0o777],
      [0, `TOKEN=${token}\n`, 0o600],
    );
    assert.ok(!w.git('cat-file', '--batch-all-objects', '--batch').includes(token));
    assert.match(text, /Used \[masked\]/);
    assert.match((await w.plain('log')).stdout, /^== Worker T1, maker \(S\d+\)\n\[masked\]\n/);
  });
});
