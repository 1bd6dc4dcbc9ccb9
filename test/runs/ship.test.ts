import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { program } from '../support/person';
import { scratchRepo } from '../support/scratch';
import { DONE, exits, GOAL, type Result, type Step, succeeded, type World, world } from '../support/world';

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';
const FILES = { 'list.txt': LINES, 'needed.txt': '', 'README.md': '# Sample\n' };
const WORK: Step = { write: { 'list.txt': `run\n${LINES}`, 'made.txt': 'made\n' }, reply: DONE };
const WORKTREE = ['--isolation', 'worktree'];
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

function sample(files: Record<string, string> = FILES, commit = true): World {
  return world({ worker: [WORK] }, { files, commit });
}

async function finish(w: World, ...args: string[]): Promise<Result> {
  const check = ['--check', 'cat made.txt needed.txt'];
  const run = await w.belay('run', `${GOAL}\n\nUse ${TOKEN}`, '--preset', 'quick', '--no-review', ...check, ...args);
  succeeded(run);
  return run;
}

const stateOf = (w: World) => [
  w.git('status', '--short'),
  w.git('diff'),
  w.git('diff', '--cached'),
  w.git('branch', '-v'),
];
const filesOf = (w: World, commit: string) => w.git('show', '--name-only', '--format=', commit).trim().split('\n');

async function refuses(w: World, args: string[], why: RegExp): Promise<void> {
  const before = stateOf(w);
  const result = await w.belay('ship', ...args);
  exits(result, 2);
  assert.match(result.text, why);
  assert.deepEqual(stateOf(w), before);
}

describe('ship', () => {
  it("commits the run's changes alone, and leaves staged and unstaged work as it was", async () => {
    const w = sample();
    w.git('add', w.write('list.txt', `${LINES}staged\n`), w.write('staged.txt', ''));
    w.write('README.md', 'unstaged\n');
    w.script({ worker: [{ ...WORK, write: { ...WORK.write, 'list.txt': `run\n${LINES}staged\n` } }] });
    await finish(w);
    exits(await w.belay('ship', '--commit'), 0);

    assert.deepEqual([filesOf(w, 'HEAD'), w.git('show', 'HEAD:list.txt')], [['list.txt', 'made.txt'], `run\n${LINES}`]);
    assert.equal(w.git('status', '--short'), ' M README.md\nM  list.txt\nA  staged.txt\n');
    assert.equal(w.git('log', '-1', '--format=%an: %s'), `Belay: ${GOAL}\n`);
    const message = w.git('log', '-1', '--format=%b');
    assert.match(message, /^Proof: checks.*\(not reviewed\)\n\nBelay-Run: \S+\n/);
    assert.ok(!message.includes(TOKEN));
    await refuses(w, ['--commit'], /already committed/);
  });

  it('makes a branch without moving HEAD, and refuses a bad or taken name and an undone run', async () => {
    const w = sample();
    await finish(w);
    await refuses(w, ['--branch', 'main'], /already exists/);
    await refuses(w, ['--branch', 'a b'], /cannot be the name/);
    exits(await w.belay('undo'), 0);
    await refuses(w, ['--branch', 'result'], /was undone/);
    exits(await w.belay('undo'), 0);

    const [status, head] = [w.git('status', '--short', '--branch'), w.git('rev-parse', 'HEAD')];
    exits(await w.belay('ship', '--branch', 'result'), 0);
    assert.deepEqual(filesOf(w, 'result'), ['list.txt', 'made.txt']);
    assert.deepEqual([w.git('status', '--short', '--branch'), w.git('rev-parse', 'result^')], [status, head]);
  });

  it('refuses a run that did not succeed', async () => {
    const w = world({ worker: [{ ...WORK, reply: { status: 'blocked', summary: 'Stuck.' } }] });
    exits(await w.quick(), 4);
    await refuses(w, ['--commit'], /ended as blocked/);
  });

  it('checks a tree that the run did not verify', async () => {
    const w = sample({ 'list.txt': LINES });
    w.write('needed.txt', '');
    await finish(w);
    await refuses(w, ['--commit'], /check-1 does not pass/);
    w.git('add', 'needed.txt');
    w.git('commit', '-qm', 'Mine');
    exits(await w.belay('ship', '--commit'), 0);
    assert.equal(w.git('status', '--short'), '');
  });

  it("applies a worktree's result around the person's edits, and never over them", async () => {
    const w = sample();
    await finish(w, ...WORKTREE);
    w.write('list.txt', `mine\n${LINES}`);
    await refuses(w, ['--apply'], /list\.txt overlap/);
    w.write('list.txt', `${LINES}mine\n`);
    fs.rmSync(path.join(w.root, 'needed.txt'));
    await refuses(w, ['--apply'], /check-1 does not pass/);
    w.write('needed.txt', '');
    exits(await w.belay('ship', '--apply'), 0);
    assert.equal(w.read('list.txt'), `run\n${LINES}mine\n`);
    assert.equal(w.git('status', '--short'), ' M list.txt\n?? made.txt\n');
  });

  it("commits a worktree's result with its files, or changes nothing", async () => {
    const w = sample();
    await finish(w, ...WORKTREE);
    for (const [file, why] of Object.entries({ 'index.lock': /index/, 'HEAD.lock': /HEAD/, MERGE_HEAD: /A merge/ })) {
      const obstacle = w.write(`.git/${file}`, '');
      await refuses(w, ['--commit'], why);
      fs.rmSync(obstacle);
    }
    exits(await w.belay('ship', '--commit'), 0);
    assert.deepEqual([filesOf(w, 'HEAD'), w.git('status', '--short')], [['list.txt', 'made.txt'], '']);
  });

  it('commits a change inside a submodule only once the person has committed it there', async () => {
    const w = world({ worker: [{ ...WORK, run: ['touch', 'lib/new.txt'] }] }, { files: FILES });
    w.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', scratchRepo(FILES).root, 'lib');
    w.git('commit', '-qm', 'Add a submodule');
    await finish(w);
    await refuses(w, ['--commit'], /inside the submodule lib/);
    w.git('-C', 'lib', 'add', 'new.txt');
    w.git('-C', 'lib', 'commit', '-qm', 'Inside');
    exits(await w.belay('ship', '--commit'), 0);
    assert.deepEqual([filesOf(w, 'HEAD'), w.git('status', '--short')], [['lib', 'list.txt', 'made.txt'], '']);
  });

  it('makes the first commit of a repository', async () => {
    const w = world(
      { worker: [{ write: { 'made.txt': '', 'needed.txt': '' }, reply: DONE }] },
      { files: {}, commit: false },
    );
    await finish(w);
    exits(await w.belay('ship', '--commit'), 0);
    assert.deepEqual([filesOf(w, 'main'), w.git('status', '--short')], [['made.txt', 'needed.txt'], '']);
  });

  it("obeys the person's hooks, signing and identity", async () => {
    const w = sample();
    await finish(w);
    program(w, 'hooks/pre-commit', 'git diff --cached --name-only; exit 1');
    program(w, 'hooks/commit-msg', 'echo "Change-Id: 1" >> "$1"');
    program(w, 'gpg', `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo SIGNATURE`);
    const settings = { 'core.hooksPath': '../hooks', 'user.name': 'Pat', 'user.email': 'pat@example.invalid' };
    for (const setting of Object.entries({ ...settings, 'commit.gpgSign': 'true', 'gpg.program': 'false' })) {
      w.git('config', ...setting);
    }
    await refuses(w, ['--commit'], /pre-commit hook refused.*made\.txt/s);
    await refuses(w, ['--commit', '--no-verify'], /could not sign/);
    program(w, 'hooks/pre-commit', 'echo formatted >> made.txt; git add made.txt');
    await refuses(w, ['--commit'], /rewrites made\.txt/);

    program(w, 'hooks/pre-commit', 'true');
    w.git('config', 'gpg.program', path.join(w.base, 'gpg'));
    exits(await w.belay('ship', '--commit', '--title', 'fix: add'), 0);
    assert.match(w.git('cat-file', 'commit', 'HEAD'), /author Pat .*gpgsig SIGNATURE\n\nfix: add\n.*Change-Id: 1\n$/s);
  });

  it("opens a draft pull request without the person's unpushed commits, and goes on after a failure", async () => {
    const w = sample();
    const remote = path.join(w.base, 'remote.git');
    w.git('init', '-q', '--bare', remote);
    await finish(w);
    program(w, 'bin/gh', 'echo "not logged in" >&2; exit 1');
    await refuses(w, ['--pr'], /no remote/);
    w.git('remote', 'add', 'origin', remote);
    w.git('push', '-q', 'origin', 'main');
    w.git('commit', '-qm', 'Unpushed', w.write('README.md', 'private\n'));
    assert.match((await w.belay('ship', '--pr')).text, /is pushed, but gh could not.*not logged in/s);

    program(w, 'bin/gh', `printf '%s\\n' "$@" > ../gh-args; echo https://example.invalid/pull/1`);
    assert.equal((await w.belay('ship', '--pr')).json.where, 'https://example.invalid/pull/1');
    const args = fs.readFileSync(path.join(w.base, 'gh-args'), 'utf8').trim().split('\n');
    const [branch = '', bodyFile = ''] = [args[4], args.at(-1)];
    assert.equal(
      args.join(' '),
      `pr create --draft --head ${branch} --base main --title ${GOAL} --body-file ${bodyFile}`,
    );
    assert.equal(w.git('-C', remote, 'log', '--format=%s', branch), `${GOAL}\nStart\n`);
    const body = fs.readFileSync(bodyFile, 'utf8');
    assert.deepEqual([body.includes('made.txt'), body.includes(TOKEN), body.startsWith('---')], [true, false, false]);
  });
});

describe('clean', () => {
  it('keeps a worktree until its result is shipped and it holds nothing else', async () => {
    const w = sample();
    const { workdir } = await finish(w, ...WORKTREE);
    const kept = async () => (await w.belay('clean')).json.kept;
    assert.deepEqual(await kept(), [{ path: workdir, why: 'its result has not been shipped' }]);
    exits(await w.belay('ship', '--apply'), 0);
    fs.writeFileSync(path.join(workdir, 'mine.txt'), '');
    assert.deepEqual(await kept(), [{ path: workdir, why: 'it has been edited since the run ended' }]);
    fs.rmSync(path.join(workdir, 'mine.txt'));

    const { freed_bytes: freed, ...cleaned } = (await w.belay('clean')).json;
    assert.deepEqual(cleaned, { removed: [workdir], kept: [] });
    assert.ok(freed >= `run\n${LINES}`.length);
    assert.deepEqual(
      [fs.existsSync(path.dirname(workdir)), w.git('worktree', 'list').includes(workdir)],
      [false, false],
    );
    exits(await w.belay('undo'), 0);
    assert.equal(w.git('status', '--short'), '');
  });

  it("takes an undone run's worktree", async () => {
    const w = sample();
    const { workdir } = await finish(w, ...WORKTREE);
    exits(await w.belay('undo'), 0);
    assert.match((await w.plain('clean')).text, /Removed .*\nFreed [\d.]+ (bytes|kB)\./);
    assert.equal(fs.existsSync(workdir), false);
  });

  it('keeps what a driven or resumable run needs', async () => {
    const w = world({ worker: [{ hold: 'turn', reply: { status: 'blocked', summary: 'Stuck.' } }] });
    const running = w.quick(...WORKTREE);
    await w.held('turn');
    const { json } = await w.belay('clean');
    assert.deepEqual([json.removed, json.kept.length], [[], 1]);
    w.release('turn');
    const { workdir } = await running;
    assert.deepEqual((await w.belay('clean')).json.kept, [{ path: workdir, why: 'its run can be resumed' }]);
  });

  it("deletes a run's folder, refs and worktree, even when its journal is damaged", async () => {
    const w = sample();
    const { id, workdir } = await finish(w, ...WORKTREE);
    fs.appendFileSync(path.join(w.runDir(id), 'journal.jsonl'), 'damage\nmore damage\n');
    exits(await w.belay('delete', id.slice(-4)), 0);
    assert.deepEqual([w.runDir(id), path.dirname(workdir)].filter(fs.existsSync), []);
    assert.deepEqual([w.git('for-each-ref', 'refs/belay'), w.git('worktree', 'list').includes(workdir)], ['', false]);
  });
});
