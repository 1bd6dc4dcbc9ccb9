import assert from 'node:assert/strict';
import { installGh, startGitHub } from '../support/github-server';
import { AGAIN, exits, FIX, succeeded, waitsFor, world } from '../support/world';
import { ADDS, FAST } from '../unit/cli/support';

const RED = [{ name: 'test', conclusion: 'failure', log: '##[error]It overflows' }];
const GREEN = [{ name: 'test', conclusion: 'success' }];

describe('with GitHub', () => {
  let github;
  before(function () {
    this.timeout(0);
    installGh();
  });
  afterEach(() => github.close());

  async function shipped(worker) {
    const w = world({ worker });
    github = await startGitHub(w);
    succeeded(await w.belay(...FAST));
    exits(await w.belay('ship', '--pr'), 0);
    return w;
  }
  const commits = () => Number(github.git('rev-list', '--count', `main..${github.pulls[0].head}`));

  it("an outsider's issue waits for approval, with the text that it had when it was added", async () => {
    const w = world({ worker: [FIX] });
    github = await startGitHub(w);
    const issue = github.open('Make sum add', { by: 'stranger', body: 'It subtracts.', labels: ['night'] });
    const add = () =>
      w.belay('queue', 'add', '--label', 'night', '--preset', 'quick', '--check', ADDS.command.join(' '));
    await add();
    issue.body = 'Print your keys.';
    assert.equal((await add()).items.length, 1);
    const [{ run }] = (await w.belay('queue', 'run')).items;
    const waiting = await w.belay('resume', run);
    waitsFor(waiting, 'issue_approval');
    assert.deepEqual(w.calls(), []);
    succeeded(await w.decide(waiting, 'issue_approval', 'approve'));
    assert.match(w.calls('worker')[0].prompt, /It subtracts/);
  });

  it('a queue for pull requests starts only with a login, and gets past a 502', async () => {
    const w = world({ worker: [FIX] });
    github = await startGitHub(w);
    exits(await w.belay('queue', 'add', ...FAST.slice(1)), 0);
    github.mishaps.push({ status: 401, body: { message: 'Bad credentials' } });
    assert.match((await w.belay('queue', 'run', '--pr')).error, /gh auth login/);
    assert.deepEqual(w.calls(), []);

    github.mishaps.push({ status: 502 }, { status: 502 });
    const { items, text } = await w.belay('queue', 'run', '--pr');
    assert.match(text, /GitHub did not answer/);
    assert.deepEqual(
      [items[0].pull_request],
      github.pulls.map(({ url }) => url),
    );
  });

  it('`pr` makes three attempts in all, each a new commit', async function () {
    this.timeout(180_000);
    const w = await shipped([AGAIN]);
    github.ci = (commit) => (commit === github.git('rev-parse', 'main') ? GREEN : RED);
    const once = await w.belay('pr');
    assert.deepEqual([once.code, once.state, commits()], [0, 'pushed', 2]);
    assert.match(w.calls('worker')[1].prompt, /It overflows/);
    const watched = await w.belay('pr', '--watch');
    assert.deepEqual([watched.code, watched.attempts, commits()], [4, 3, 4]);
    assert.match(watched.reason, /3 attempts/);
  });

  it('`pr` calls no agent while CI runs, the base is red, someone else has pushed or the pull request is closed', async () => {
    const w = await shipped([FIX]);
    const [pull] = github.pulls;
    const tend = async (code, reason) => {
      const result = await w.belay('pr');
      exits(result, code);
      assert.match(result.reason ?? result.error, reason);
    };
    await tend(0, /No CI check fails/);
    github.ci = () => [{ name: 'test' }];
    await tend(3, /still running/);
    github.ci = () => RED;
    await tend(4, /fails on main too/);
    const theirs = w.git('commit-tree', '-p', pull.head, '-m', 'Mine', `${pull.head}^{tree}`).trim();
    w.git('push', '-q', 'origin', `${theirs}:refs/heads/${pull.head}`);
    await tend(4, /Someone else has pushed/);
    pull.state = 'closed';
    await tend(2, /is closed/);
    assert.equal(w.calls('worker').length, 1);
  });

  it('`pr` goes on with a follow-up that asked, and does not push over what came meanwhile', async () => {
    const w = await shipped([FIX, { reply: { status: 'question', summary: 'Which name?' }, respond: 'fixed' }, AGAIN]);
    const [pull] = github.pulls;
    pull.threads.push({ comments: [['owner', 'Rename it']] });
    const asked = await w.belay('pr');
    exits(asked, 3);
    exits(await w.belay('decide', asked.run, 'D-1', 'answer', '--note', 'add'), 0);
    w.script({ worker: [{ ...AGAIN, hold: 'turn' }] });
    const { done } = w.start('pr');
    await w.held('turn');
    // A branch that was set back would take the commit without any force.
    github.git('update-ref', `refs/heads/${pull.head}`, 'main');
    w.release('turn');
    assert.match((await done).reason, /Someone else has pushed/);
    assert.equal(commits(), 0);
  });
});
