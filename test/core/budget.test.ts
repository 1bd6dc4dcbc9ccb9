import assert from 'node:assert/strict';
import { budgetOf } from '../../src/core/model/limits';
import { audit } from '../../src/core/rules/audit';
import { GOOD } from './support/checks';
import { at, turns } from './support/reading';
import { APPROVES, finding, played, rejects, says, staged, WORKS } from './support/script';
import { graphContract } from './support/stage';

const ending = ({ run }) => [run.end?.outcome, run.end?.limit];
const breaches = (started, events) => audit(started, events).flatMap(({ ok, detail }) => (ok ? [] : [detail]));

describe('the budget', () => {
  for (const [limit, figure] of Object.entries({ max_cost: 'costUsd', max_tokens: 'tokens', max_minutes: 'minutes' })) {
    describe(limit, () => {
      const spending = (amount) =>
        played({ worker: [{ ...says('done', { A: GOOD }), [figure]: amount }] }, { limits: { [limit]: 5 } });

      it('stops the next call once it is reached, and not before', () => {
        assert.deepEqual([ending(spending(5)), spending(5).calls().length], [['exhausted', limit], 1]);
        assert.equal(spending(4).standing, 'succeeded');
      });

      it('lets the run go on from there when it is raised', () => {
        const stage = spending(5).ask({ type: 'set-limits', limits: { [limit]: 6 } });
        assert.deepEqual([stage.standing, turns(stage)], ['succeeded', 1]);
      });

      it('cuts a call short when that reports as much, and keeps its edits', () => {
        const stage = staged({}, { limits: { [limit]: 5 } }).play(at('worker'));
        const [turn] = stage.run.steps;
        stage.tick(turn, { [figure]: 4 });
        assert.deepEqual(stage.run.steps, [turn]);
        stage.perform(turn, { lost: true });
        stage.tick(turn, { [figure]: 5 });
        assert.deepEqual([ending(stage.play()), stage.run.changedPaths.includes('A')], [['exhausted', limit], true]);
      });

      it('counts calls that failed, and asks nobody about an agent that it cannot pay', () => {
        const stage = played({ worker: [{ fault: 'crash', [figure]: 3 }] }, { limits: { [limit]: 5 } });
        assert.deepEqual([ending(stage), turns(stage), stage.run.decisions], [['exhausted', limit], 2, []]);
      });

      it('is checked by the audit', () => {
        const { started, journal } = spending(4);
        const lowered = (event) => (event.limits ? { ...event, limits: { ...event.limits, [limit]: 4 } } : event);
        assert.deepEqual(breaches(started, journal.map(lowered)), [`An agent was called after ${limit} was reached.`]);
      });
    });
  }

  it('ends a run that needs one more review, or one more recovery, than it may have', () => {
    const reviewing = played({ reviewer: [rejects(finding()), APPROVES] }, { limits: { max_reviews: 1 } });
    const recovering = played({ worker: [says('done', { A: 'broken' })] }, { limits: { max_recoveries: 0 } });
    assert.deepEqual([reviewing, recovering].map(ending), [
      ['exhausted', 'max_reviews'],
      ['exhausted', 'max_recoveries'],
    ]);
  });

  it('has defaults that grow with the tasks', () => {
    const limitsOf = (count, setup) => {
      const contract = graphContract(Object.fromEntries([...'ABCDEF'.slice(0, count)].map((id) => [id, []])));
      return Object.values(staged({}, { contract, ...setup }).run.limits).join(' ');
    };
    assert.equal(limitsOf(1, { preset: 'contract' }), '10 10 2 5 150 25 250000000 360');
    assert.equal(limitsOf(6, { preset: 'contract' }), '18 10 2 9 180 30 300000000 360');
    assert.equal(
      limitsOf(6, { preset: 'contract', settings: { review: { per_task: true } } }),
      '18 16 2 9 180 30 300000000 360',
    );
    assert.equal(limitsOf(1, { preset: 'quick' }), '30 30 5 15 150 25 250000000 360');
    assert.equal(limitsOf(1, { preset: 'converge' }), '23 20 2 12 150 25 250000000 360');
  });

  describe('of parallel workers', () => {
    const shares = ({ run }) => run.steps.map(({ id }) => budgetOf(run, id));
    /** Goes on with everything but the turns. */
    const untilTurns = (stage) => {
      for (let step; (step = stage.run.steps.find((each) => !at('worker')(each)));) stage.perform(step);
      return stage;
    };
    const started = (graph, workers, limits = {}, script = {}) =>
      untilTurns(
        staged(script, { contract: graphContract(graph), settings: { workers }, limits: { max_cost: 12, ...limits } }),
      );

    it('is shared evenly among the lanes that can be filled', () => {
      assert.deepEqual(shares(started({ A: [], B: [], C: [] }, 3)), [4, 4, 4]);
      assert.deepEqual(shares(started({ A: [], B: [] }, 3)), [6, 6]);
    });

    it('gives the next turn what the last left over, and nothing that another may still spend', () => {
      const stage = started(
        { A: [], B: [], C: [] },
        2,
        {},
        { worker: [(...args) => ({ ...WORKS(...args), costUsd: 1 })] },
      );
      stage.tick(stage.run.steps[1], { costUsd: 2 });
      stage.perform(stage.run.steps[0]);
      assert.deepEqual(shares(untilTurns(stage)), [6, 5]);
    });

    it('starts no more turns than there are iterations left', () => {
      const stage = started({ A: [], B: [], C: [] }, 3, { max_iterations: 2 });
      assert.equal(stage.run.steps.length, 2);
      assert.deepEqual([ending(stage.play()), turns(stage)], [['exhausted', 'max_iterations'], 2]);
    });
  });
});
