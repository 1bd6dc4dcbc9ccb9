// Three issues overnight, through the real gh, the real ntfy server and the real Claude Code.
import assert from 'node:assert/strict';
import { installGh, startGitHub, WEB } from '../support/github-server';
import { installNtfy, startNtfy } from '../support/ntfy-server';
import { APPROVE, DONE, exits, FIXED, isAlive, PROJECT, until, world } from '../support/world';
import { installAgents, startRealAgents } from './real-agents';

const moduleWithTest = (name, body, example) => ({
  shell:
    `echo "exports.${name} = ${body};" > src/${name}.js && ` +
    `echo "require('node:test')('${name}', () => require('node:assert').ok(require('../src/${name}.js').${example}));" > test/${name}.test.js`,
});
const DROPPED = { stream: 'cut' };
const fixed = (...ids) => ({
  reply: { ...DONE, responses: ids.map((id) => ({ id, response: 'fixed', note: 'Done.' })) },
});

describe('a night', function () {
  this.timeout(600_000);
  const running = [];
  before(function () {
    this.timeout(0);
    installAgents();
    installGh();
    installNtfy();
  });
  after(() => Promise.all(running.map((each) => each.close())));

  it('takes three issues past an outage, a question, a red CI run and a review comment to verified branches', async () => {
    const w = world({ reviewer: [APPROVE] }, { files: { ...PROJECT, 'src/sum.js': FIXED } });
    const [agents, ntfy] = await Promise.all([startRealAgents(w.base), startNtfy()]);
    Object.assign(w.env, agents.env, { CLAUDE_CODE_MAX_RETRIES: '0' });
    const github = await startGitHub(w);
    running.push(agents, ntfy, github);
    const phone = ntfy.phone();
    w.configure({
      agents: { claude: { allow: ['Bash(echo *)'] }, critic: w.agent('critic') },
      roles: { worker: 'claude', reviewer: 'critic' },
      notify: { ntfy: phone.ntfy },
    });

    for (const title of ['Add a way to round', 'Add double', 'Add negate']) github.open(title, { labels: ['night'] });
    exits(await w.belay('queue', 'add', '--label', 'night', '--preset', 'quick'), 0);

    // The model goes by what it is asked, since the order depends on when the answer comes.
    let hasWaited = () => false;
    const model = (request) => {
      const told = (text) => request.text.includes(text);
      const does = (work, reply = { reply: DONE }) => (told('"tool_result"') ? reply : work);
      if (told('README lacks double')) return does({ shell: 'echo "Has double." >> README.md' }, fixed('F-1'));
      if (told('Say what it is for'))
        return does({ shell: 'echo "// Flips the sign." >> src/negate.js' }, fixed('F-1'));
      if (told('Add negate')) return does(moduleWithTest('negate', '(a) => -a', 'negate(2) === -2'));
      if (told('Add double'))
        return hasWaited() ? does(moduleWithTest('double', '(a) => a * 2', 'double(2) === 4')) : DROPPED;
      if (told('Answered: Always down')) return does(moduleWithTest('round', 'Math.floor', 'round(2.9) === 2'));
      return { reply: { status: 'question', summary: 'Round up or down?' } };
    };
    agents.claude.play([model]);
    const log = () => (w.has('.git/belay/queue.log') ? w.read('.git/belay/queue.log') : '');
    hasWaited = () => log().includes('Waiting out an outage');

    const driver = Number(/Process (\d+)/.exec((await w.plain('queue', 'run', '--detach', '--pr')).stdout)[1]);
    running.push({ close: () => isAlive(driver) && process.kill(driver, 'SIGKILL') });
    const question = await phone.shown(/Answer a question/);
    assert.match(question.message, /Round up or down/);
    await until(() => log().includes('Waiting for an answer') || !isAlive(driver), 'the other two', 300_000);
    await phone.type(`${phone.secretIn(question)} answer Always down`);
    await until(() => !isAlive(driver), 'the morning', 150_000);

    const { items } = await w.belay('queue');
    assert.deepEqual(
      items.map(({ outcome }) => outcome),
      Array(3).fill('succeeded'),
      log(),
    );
    assert.ok(hasWaited());
    assert.equal((await w.belay('status', items[1].run)).usage.iterations, 1);
    const pulls = items.map(({ branch }) => github.pulls.find(({ head }) => head === branch));
    pulls.forEach(({ body }, at) => assert.ok(body.includes(`Closes ${WEB}/issues/${at + 1}`)));

    const [, red, reviewed] = pulls;
    const redCommit = github.git('rev-parse', red.head);
    github.ci = (commit) => [
      { name: 'docs', conclusion: commit === redCommit ? 'failure' : 'success', log: '##[error]README lacks double' },
    ];
    reviewed.threads.push({ path: 'src/negate.js', comments: [['colleague', 'Say what it is for']] });
    const runs = [];
    for (const { run } of items) {
      const tended = await w.belay('pr', run, '--watch');
      exits(tended, 0);
      assert.equal(tended.state, 'clean');
      runs.push(await w.belay('status', tended.run ?? run));
    }

    assert.deepEqual(
      pulls.map(({ head }) => github.git('rev-list', '--count', `main..${head}`)),
      ['1', '2', '2'],
    );
    assert.match(github.git('show', `${red.head}:README.md`), /Has double/);
    assert.match(github.git('show', `${reviewed.head}:src/negate.js`), /Flips the sign/);
    for (const { head } of pulls) {
      const proved = runs.find(({ tree }) => tree === github.git('rev-parse', `${head}^{tree}`));
      assert.deepEqual([proved.outcome, proved.assurance], ['succeeded', { checks: true, review: 'cross-vendor' }]);
    }
    assert.deepEqual([w.git('status', '--porcelain'), github.git('rev-list', '--count', 'main')], ['', '1']);
  });
});
