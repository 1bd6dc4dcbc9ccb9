import assert from 'node:assert/strict';
import { REPLY_SCHEMAS } from '../../src/core/model/replies';
import { summaryOf } from '../../src/core/views/summary';
import { GOOD } from './support/checks';
import { Machine } from './support/machine';
import { APPROVES, blocker, drafts, iterates, played, routes, says, staged, WORKS } from './support/script';
import { graphContract, setupFor } from './support/stage';

const OUTAGE = { fault: 'outage' };
const quota = (minutes, more = {}) => ({ fault: 'rate_limit', retryInMs: minutes * 60_000, ...more });
const times = (count, line) => Array(count).fill(line);
const agentsOf = (stage, role = 'worker') => stage.calls(role).map(({ agent }) => agent);
const summary = ({ run }) => summaryOf({ run, driven: false, dir: '', damage: null });
const waitsIn = ({ journal }) =>
  journal.flatMap(({ type, until, at }) => (type === 'call-deferred' ? Math.round((until - at) / 1000) : []));
const switches = ({ run }) => run.notices.filter(({ code }) => code === 'agent-switched').map(({ text }) => text);

const agent = (vendor) => ({ type: 'command', command: [vendor], vendor, review_sandbox: 'read-only' });
const AGENTS = { ...setupFor().settings.agents, other: agent('other'), twin: agent('critic') };
const having = (settings, more = {}) => ({ settings: { agents: AGENTS, ...settings }, ...more });
const SPARE = having({ fallbacks: { worker: ['spare'] } });

describe('an outage', () => {
  it('is waited out, from 5 seconds doubling to 5 minutes, at no cost in iterations', () => {
    const stage = played({ worker: [...times(8, OUTAGE), WORKS] });
    assert.deepEqual(waitsIn(stage), [5, 10, 20, 40, 80, 160, 300, 300]);
    assert.deepEqual([stage.standing, stage.run.iterations], ['succeeded', 1]);
  });

  it('is named while it lasts, and outlives the driver', () => {
    const stage = staged({ worker: [OUTAGE, WORKS] }).play(({ work }) => work.kind === 'wait');
    assert.equal(summary(stage).steps[0].text, 'Waiting out an outage');
    stage.crash();
    assert.equal(stage.play().standing, 'succeeded');
  });

  it('goes to the person past max_wait_minutes', () => {
    const stage = played({ reviewer: [OUTAGE] }, { limits: { max_wait_minutes: 1 } });
    assert.deepEqual([stage.standing, waitsIn(stage)], ['agent_unavailable', [5, 10, 20]]);
  });
});

describe('a fallback', () => {
  it('takes over from a stated wait of more than 5 minutes, and keeps the role', () => {
    const stage = played({ worker: [quota(6), says('continue', { draft: '1' }), WORKS] }, SPARE);
    assert.deepEqual([stage.standing, agentsOf(stage), waitsIn(stage)], ['succeeded', ['maker', 'spare', 'spare'], []]);
    assert.deepEqual(switches(stage), ['spare took over from maker as worker: rate_limit']);
  });

  it('leaves a wait of 5 minutes alone, and a crash or a logout to the person', () => {
    assert.deepEqual(agentsOf(played({ worker: [quota(5), WORKS] }, SPARE)), ['maker', 'maker']);
    for (const fault of ['crash', 'auth'])
      assert.equal(played({ worker: [{ fault }] }, SPARE).standing, 'agent_unavailable');
  });

  it('takes over once the waits add up, and starts its own from 5 seconds', () => {
    const stage = played({ worker: [...times(7, OUTAGE), WORKS] }, SPARE);
    assert.deepEqual(waitsIn(stage), [5, 10, 20, 40, 80, 5]);
    assert.deepEqual(agentsOf(stage), [...times(6, 'maker'), 'spare', 'spare']);
  });

  it('takes over from a wait that max_wait_minutes forbids', () => {
    const stage = played({ worker: [OUTAGE, WORKS] }, { ...SPARE, limits: { max_wait_minutes: 0 } });
    assert.deepEqual(agentsOf(stage), ['maker', 'spare']);
  });

  it('is followed by the next, and when all are out, by the one that is back first', () => {
    const two = having({ fallbacks: { worker: ['spare', 'other'] } });
    const stage = played({ worker: [quota(120), quota(60), quota(9000), WORKS] }, two);
    assert.deepEqual([agentsOf(stage), waitsIn(stage)], [['maker', 'spare', 'other', 'spare'], [3600]]);
  });

  it('gives the role back when it is logged out itself', () => {
    const stage = played({ worker: [quota(60), { fault: 'auth' }, WORKS] }, SPARE);
    assert.deepEqual([stage.standing, agentsOf(stage)], ['succeeded', ['maker', 'spare', 'maker']]);
  });

  it('does not make a shared outage last for ever, nor swap at every try', () => {
    const stage = played({ worker: [OUTAGE] }, SPARE);
    assert.equal(stage.standing, 'agent_unavailable');
    assert.ok(waitsIn(stage).reduce((sum, wait) => sum + wait) <= 360 * 60);
    assert.ok(switches(stage).length <= 13, `${switches(stage).length} switches`);
  });

  it('serves the roles of its own side only', () => {
    const both = having({ fallbacks: { worker: ['spare'], reviewer: ['other'] } }, { preset: 'plan' });
    const stage = played({ router: [quota(60), routes('plan')], reviewer: [quota(60), APPROVES] }, both);
    stage.answer('plan_approval', 'approve');
    assert.deepEqual(
      [stage.standing, agentsOf(stage), agentsOf(stage, 'reviewer')],
      ['succeeded', ['spare'], ['critic', 'other']],
    );
  });

  it('is labelled by who really worked', () => {
    const review = (script, fallbacks) => summary(played(script, having({ fallbacks }))).assurance.review;
    const reviewer = [quota(60), APPROVES];
    const swap = { worker: ['spare'], reviewer: ['maker'] };
    assert.equal(review({ worker: [quota(60), WORKS] }, { worker: ['twin'] }), 'same-vendor');
    assert.equal(review({ worker: [quota(60), WORKS], reviewer }, swap), 'cross-vendor');
    assert.equal(review({ worker: [quota(60, { write: { half: 'done' } }), WORKS], reviewer }, swap), 'same-vendor');
  });

  it('is passed over where it would break require_cross_vendor', () => {
    const strict = having({ fallbacks: { worker: ['twin', 'spare'] }, review: { require_cross_vendor: true } });
    const stage = played({ worker: [quota(60), WORKS] }, strict);
    assert.deepEqual([stage.standing, agentsOf(stage)], ['succeeded', ['maker', 'spare']]);
  });
});

describe('escalation', () => {
  const FAILS = says('done', { A: 'bad' }, { summary: 'Flipped the sign.' });
  const ladder = (escalation, more = {}) => having({ escalation }, { limits: { max_stalls: 2 }, ...more });

  it('gives a stalled task to the next agent, with what was tried', () => {
    let told;
    const strong = (call, stage) => {
      told = stage.run.tasks[0].feedback;
      return WORKS(call, stage);
    };
    const stage = played({ worker: [FAILS, FAILS, strong] }, ladder(['spare']));
    assert.deepEqual([stage.standing, agentsOf(stage)], ['succeeded', ['maker', 'maker', 'spare']]);
    assert.match(told, /over from maker.*Flipped the sign.*Look again/s);
    assert.match(switches(stage).join(), /^spare took over task \w+ from maker, which stalled/);
  });

  it('blocks once the last has stalled, and never goes down the list', () => {
    const stage = played({ worker: [FAILS] }, ladder(['twin', 'maker', 'spare', 'other']));
    assert.deepEqual([stage.standing, [...new Set(agentsOf(stage))]], ['blocked', ['maker', 'spare', 'other']]);
    assert.equal(stage.run.iterations, 6);
  });

  it('leaves the other tasks with the usual worker', () => {
    const contract = graphContract({ A: [], B: ['A'] });
    const stage = played({ 'worker:A': [FAILS, FAILS, WORKS] }, ladder(['spare'], { preset: 'contract', contract }));
    assert.deepEqual(agentsOf(stage), ['maker', 'maker', 'spare', 'maker']);
  });

  it('does not overrule a worker that says it is blocked', () => {
    const stage = played({ worker: [says('blocked')] }, ladder(['spare']));
    assert.deepEqual([stage.standing, agentsOf(stage)], ['blocked', ['maker']]);
  });
});

describe('an effort that a model refused', () => {
  it('is one notice, however often it happens', () => {
    const stage = staged();
    for (let turn = 0; turn < 2; turn++) {
      const [{ id, work }] = stage.play(({ work }) => work.kind === 'agent').run.steps;
      const reply = REPLY_SCHEMAS.worker.parse({ status: 'continue' });
      const answer = { reply, locations: [], denials: [], thread: null, effort: 'high', refusedEffort: 'xhigh' };
      const result = { spend: { activeMs: 1, tokens: null, costUsd: null }, answer };
      stage.send({ type: 'step-finished', stepId: id, finished: { ...work, result } });
    }
    const told = ({ run }) => run.notices.filter(({ code }) => code === 'effort-lowered').map(({ text }) => text);
    assert.deepEqual(
      [told(stage), told(played())],
      [["maker's model refused the effort xhigh, so it ran at high."], []],
    );
  });
});

describe('a queued run', () => {
  const COMMITTED = { A: 'bad', base: 'committed' };
  const DIRTY = { A: GOOD, base: 'edited' };

  function queued(script = {}, more = {}) {
    const origin = { commit: 'c', tree: new Machine({}).treeOf(COMMITTED), branch: null, worktree: null };
    const stage = staged(script, { files: DIRTY, queued: true, site: { ...setupFor().site, origin }, ...more });
    stage.machine.treeOf(COMMITTED);
    return stage.play();
  }

  for (const preset of ['quick', 'plan']) {
    it(`works from its commit and leaves the checkout alone, under ${preset}`, () => {
      const stage = queued({ router: [routes('quick')] }, { preset });
      assert.equal(stage.standing, 'succeeded');
      assert.deepEqual([...new Set(stage.calls().map(({ place }) => place))], ['worktree']);
      assert.deepEqual([stage.machine.disks.checkout, stage.machine.disks.worktree.base], [DIRTY, 'committed']);
    });
  }

  it('waits for the person where autopilot would, and does not offer to write to the checkout', () => {
    const gated = { planner: [drafts({ approval_gates: [{ id: 'g', description: 'Deploys' }] })] };
    for (const script of [gated, { plan_reviewer: [iterates(blocker())] }]) {
      const [{ kind, options }] = queued(script, { preset: 'plan' }).run.decisions;
      assert.deepEqual([kind, options], ['plan_approval', ['approve', 'revise', 'later']]);
    }
  });
});

describe('an issue', () => {
  const issue = (trusted) => ({ number: 7, url: 'https://github.com/o/r/issues/7', author: 'someone', trusted });

  for (const preset of ['quick', 'plan', 'converge']) {
    it(`from outside reaches no agent before it is approved, under ${preset}`, () => {
      const stage = played({}, { preset, autopilot: true, issue: issue(false) });
      assert.deepEqual([stage.standing, stage.calls()], ['issue_approval', []]);
      assert.ok(stage.answer('issue_approval', 'approve').calls('worker').length > 0);
    });
  }

  it('that was denied is asked about again when the run is reopened', () => {
    const stage = played({}, { issue: issue(false) }).answer('issue_approval', 'deny');
    assert.equal(stage.standing, 'blocked');
    stage.send({ type: 'resume', note: 'Go on' });
    assert.deepEqual([stage.play().standing, stage.calls()], ['issue_approval', []]);
  });

  it('by someone with write access needs no approval', () => {
    assert.equal(played({}, { issue: issue(true) }).standing, 'succeeded');
  });
});
