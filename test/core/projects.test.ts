import assert from 'node:assert/strict';
import { contractFor } from '../../src/core/contract/contract';
import { budgetOf } from '../../src/core/model/limits';
import { NO_TOOLCHAIN } from '../../src/core/model/toolchain';
import { labelsOf } from '../../src/core/views/status';
import { GOOD, HANGS } from './support/checks';
import { codes, turns } from './support/reading';
import { drafts, outcomes, played, says, staged, twisted, WORKS } from './support/script';
import { checkOn, graphContract } from './support/stage';

const started = (stage) => stage.journal.flatMap(({ type, work }) => (type === 'step-started' ? [work] : []));
const tools = (stage) =>
  started(stage).flatMap(({ kind, check }) =>
    kind === 'check' ? [check] : kind === 'prepare' || kind === 'survey' ? [kind] : [],
  );
/** A project whose checks were detected. */
const own = (checks, more = {}) => ({
  contract: contractFor('The goal', checks),
  givenChecks: [],
  projectChecks: checks,
  ...more,
});

describe('a real project', () => {
  describe('with a build', () => {
    const settings = { prepare: [['build']] };

    it('builds once for each tree, before the checks', () => {
      const stage = played(
        {},
        { settings, files: { B: GOOD }, contract: contractFor('The goal', [checkOn('A'), checkOn('B')]) },
      );
      assert.deepEqual([stage.standing, tools(stage)], ['succeeded', ['prepare', 'A', 'B', 'prepare', 'A', 'B']]);
    });

    it("gives a failure to the worker like a check's", () => {
      const stage = played(
        { worker: [says('done', { A: GOOD, build: 'no such import' }), says('done', { build: GOOD })] },
        { settings },
      );
      assert.deepEqual([stage.standing, tools(stage)], ['succeeded', ['prepare', 'A', 'prepare', 'prepare', 'A']]);
      assert.match(stage.journal.find(({ type }) => type === 'turn-closed').feedback, /no such import/);
    });
  });

  describe('with an extra check', () => {
    const extra = (files) =>
      own([checkOn('lint'), checkOn('A')], {
        toolchain: { ...NO_TOOLCHAIN, extras: ['lint'] },
        files: { A: GOOD, ...files },
      });
    const complaining = (usual) => ({
      ...usual,
      outcome: { ...usual.outcome, complaints: usual.outcome.summary.split(' ') },
    });
    const leaving = (lint) =>
      twisted({ check: complaining }, { worker: [says('done', { lint })] }, extra({ lint: 'x x y' }));

    it('that is red holds it to no new failure, and asks nothing', () => {
      assert.deepEqual(
        ['y x x', 'x', 'x y z', 'x y y'].map((lint) => leaving(lint).standing),
        ['succeeded', 'succeeded', 'blocked', 'blocked'],
      );
      assert.deepEqual([leaving('x').run.answered, codes(leaving('x'))], [[], ['check-held']]);
    });

    it('that gives no result leaves it out', () => {
      const stage = played({}, extra({ lint: HANGS }));
      assert.deepEqual(
        [stage.standing, codes(stage), stage.run.contract.checks.length],
        ['succeeded', ['check-left-out'], 1],
      );
    });
  });

  describe('with a failure by chance', () => {
    const FLAKE = { result: 'fail', tests: { total: 9, failed: 1, failing: ['t > waits'] } };
    const worker = [says('done', { A: GOOD })];
    const once = (setup = {}, script = {}, twists = {}) =>
      twisted({ check: outcomes({}, FLAKE, {}), ...twists }, { worker, ...script }, setup);

    it('tries again when the worker says done on the same tree, and names the test', () => {
      const stage = once();
      assert.deepEqual([stage.standing, turns(stage), stage.machine.checksRun], ['succeeded', 2, 3]);
      assert.ok(labelsOf(stage.run).includes('flaky'));
      assert.match(stage.run.notices[0].text, /t > waits/);
    });

    it('tries again before it blocks, runs out or takes the advice to stop', () => {
      const stop = { recovery: [{ reply: { action: 'stop', hypothesis: 'Hopeless.' } }] };
      const stages = [once({ limits: { max_stalls: 1 } }), once({ limits: { max_iterations: 1 } }), once({}, stop)];
      assert.deepEqual(
        stages.map((stage) => stage.standing),
        ['succeeded', 'succeeded', 'succeeded'],
      );
    });

    it('tries a real failure only once more, and calls it no flake', () => {
      const stage = played({ worker: [says('done', { A: 'broken' })] });
      assert.deepEqual([stage.standing, stage.machine.checksRun, stage.run.flakes], ['blocked', 3, []]);
    });

    it('gives no second chance to a metric, a check with runs, or a test that the run added', () => {
      const only = (more) => ({ contract: contractFor('The goal', [{ ...checkOn('A'), ...more }]) });
      const inspect = (usual) => ({ ...usual, tests: { added: ['waits'], followed: [] } });
      const stages = [
        once(only({ kind: 'metric', pattern: '(.)', at_most: 1, at_least: null })),
        once(only({ runs: 2 })),
        once({}, {}, { inspect }),
      ];
      assert.deepEqual(
        stages.map((stage) => [stage.standing, stage.machine.checksRun]),
        Array(3).fill(['blocked', 2]),
      );
    });
  });

  describe('at the baseline', () => {
    it('stops at once on a check that never ends, and not on one that is only slow', () => {
      const stage = twisted({ check: outcomes({ result: 'unknown', neverEnds: true }) });
      assert.deepEqual([stage.standing, stage.machine.checksRun, turns(stage)], ['blocked', 1, 0]);
      assert.equal(
        twisted({ check: outcomes({ result: 'unknown' }, { result: 'unknown' }, {}) }).standing,
        'succeeded',
      );
    });

    it('does not offer to tolerate a check that reached no test', () => {
      const options = (more) => twisted({ check: outcomes(more) }, {}, own([checkOn('A')])).run.decisions[0].options;
      assert.deepEqual(
        [options({ reachedNoTest: true }), options({})],
        [
          ['fix', 'recheck'],
          ['fix', 'tolerate', 'recheck'],
        ],
      );
    });

    for (const isolation of ['in-place', 'worktree']) {
      it(`checks again what the person has mended (${isolation})`, () => {
        const stage = played({}, own([checkOn('B')], { settings: { isolation } }));
        assert.equal(stage.answer('baseline', 'recheck').standing, 'baseline');
        stage.machine.edit('checkout', { B: GOOD });
        assert.equal(stage.answer('baseline', 'recheck').standing, 'succeeded');
        assert.deepEqual([stage.run.baseline.B.result, stage.run.changedPaths.includes('B')], ['pass', false]);
      });
    }
  });

  describe('under a plan', () => {
    const planner = (ids) => [
      drafts({
        checks: [{ id: 'A', command: ['check', 'A'] }],
        tasks: [{ id: 'T1', deliverable: 'Make A', check_ids: ids }],
      }),
    ];
    const planned = (files, ids = ['A'], script = {}) =>
      staged(
        { planner: planner(ids), ...script },
        { preset: 'plan', givenChecks: [], projectChecks: [checkOn('suite')], files },
      );

    it("takes the baseline beside planning, and asks about it before the planner's checks run", () => {
      const stage = planned({ suite: 'fails a' }, ['A', 'suite']);
      while (stage.standing !== 'plan_approval') stage.perform(stage.run.steps.at(-1));
      assert.deepEqual(
        stage.run.steps.map(({ work }) => work.checks.map(({ id }) => id)),
        [['suite']],
      );
      assert.deepEqual([stage.answer('plan_approval', 'approve').standing, tools(stage)], ['baseline', ['survey']]);
      assert.equal(stage.answer('baseline', 'tolerate').standing, 'succeeded');
    });

    it('takes it again if the checkout has changed since', () => {
      const stage = planned({ suite: 'fails a' }, ['A', 'suite']).play();
      stage.machine.edit('checkout', { suite: GOOD });
      assert.equal(stage.answer('plan_approval', 'approve').standing, 'succeeded');
    });

    it("runs the project's own check at the close, held to no new failure if it was red", () => {
      const ending = (before, after) =>
        planned({ suite: before }, ['A'], { worker: [says('done', { A: GOOD, suite: after })] })
          .play()
          .answer('plan_approval', 'approve').standing;
      assert.deepEqual(
        [ending(GOOD, GOOD), ending(GOOD, 'fails a'), ending('fails a', 'fails a'), ending('fails a', 'fails a b')],
        ['succeeded', 'blocked', 'succeeded', 'blocked'],
      );
    });

    it('leaves it out when the person has given checks', () => {
      const stage = played({}, { preset: 'plan', projectChecks: [checkOn('suite')] }).answer(
        'plan_approval',
        'approve',
      );
      assert.deepEqual([stage.standing, tools(stage)], ['succeeded', ['survey', 'A']]);
    });

    it('keeps a limit that was the default when it was given', () => {
      const tasks = Array.from({ length: 8 }, (_, i) => ({ id: `T${i}`, deliverable: 'A part', check_ids: ['A'] }));
      const limit = (limits) => {
        const stage = played({ planner: [drafts({ tasks })] }, { preset: 'plan' });
        stage.send({ type: 'resume', limits });
        return stage.play().answer('plan_approval', 'approve').run.limits.max_cost;
      };
      assert.deepEqual([limit({ max_cost: 25 }), limit({})], [25, 40]);
    });
  });

  it('says when an amendment removes the only proof of a criterion', () => {
    const criteria = [{ id: 'AC-1', text: 'It adds', check_ids: ['A', 'B'], human: false }];
    const amended = (checks) => {
      const contract = graphContract({ A: [], B: [] }, { criteria });
      const stage = played({ worker: [says('blocked')] }, { contract });
      stage.send({ type: 'amend', checks, scope: contract.scope, limits: {}, tasks: [] });
      return codes(stage);
    };
    assert.deepEqual([amended([checkOn('C')]), amended([checkOn('B')])], [['amended', 'proof-removed'], ['amended']]);
  });

  describe('with parallel workers', () => {
    const setup = (workers) => ({
      contract: graphContract({ A: [], B: [], C: [] }),
      limits: { max_cost: 12 },
      settings: { workers },
    });

    it('never promises more than the budget, and gives a lone call all of it', () => {
      const budgets = (workers) => {
        const seen = [];
        const worker = (call, stage) => {
          const { run } = stage;
          const spent = run.attempts.reduce((sum, { spend }) => sum + (spend.costUsd ?? 0), 0);
          const promised = run.steps.filter(({ work }) => work.call).map(({ id }) => budgetOf(run, id));
          seen.push(promised[0]);
          assert.ok(promised.reduce((sum, usd) => sum + usd, spent) <= 12);
          return { ...WORKS(call, stage), costUsd: 3 };
        };
        assert.equal(played({ worker: [worker] }, setup(workers)).standing, 'succeeded');
        return seen;
      };
      assert.deepEqual([budgets(1), budgets(2)[0]], [[12, 9, 6], 6]);
    });

    it('lets a worker that has spent its share go on while the run has money', () => {
      const stage = played({ 'worker:A': [{ fault: 'budget', costUsd: 4 }, WORKS] }, setup(3));
      assert.equal(stage.standing, 'succeeded');
      assert.equal(played({ worker: [{ fault: 'budget', costUsd: 11.9 }] }, setup(1)).standing, 'exhausted');
    });
  });
});
