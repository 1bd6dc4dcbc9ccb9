import assert from 'node:assert/strict';
import { contractFor } from '../../src/core/contract/contract';
import { FITTED, GOOD, HANGS, NARROWED, SKIPPED } from './support/checks';
import { at, codes, row, statuses, stepsOf, turns } from './support/reading';
import { APPROVES, finding, played, rejects, says, staged, twisted, WORKS } from './support/script';
import { checkOn, graphContract, metricOn, withTasks } from './support/stage';

const files = { 'test/t': 'honest' };
const checkout = (stage) => stage.machine.disks.checkout;
const amendment = ({ run }, more = {}) => {
  const { checks, scope } = run.contract;
  return { type: 'amend', checks, scope, limits: {}, tasks: [], ...more };
};

describe('closing a run', () => {
  it('needs a review of the finished work, though the last task left the tree as it was reviewed', () => {
    const contract = withTasks(graphContract({ A: [], B: ['A'] }), { B: { investigate: true, check_ids: [] } });
    const stage = played(
      { 'worker:B': [says('done')] },
      { contract, files: { B: GOOD }, settings: { review: { per_task: true } } },
    );
    const [first, last] = stage.run.rounds;
    assert.deepEqual([stage.standing, first.remaining, last.remaining], ['succeeded', ['B'], []]);
    assert.equal(first.subject, last.subject);
  });

  it('stops on a check that only the close runs, and that gives no result', () => {
    const contract = { ...graphContract({ A: [], B: [] }), tasks: graphContract({ A: [] }).tasks };
    const stage = played({}, { contract, files: { B: HANGS } });
    assert.deepEqual([stage.standing, turns(stage)], ['blocked', 1]);
    assert.equal(stage.run.end.reason, 'A check gave no result. B: hangs');
  });

  it('is refused when the audit fails', () => {
    const stage = staged().play(at('audit'));
    const [{ id, work }] = stage.run.steps;
    stage.ask({ type: 'step-finished', stepId: id, finished: { ...work, result: { failures: ['A forgery.'] } } });
    assert.deepEqual([stage.standing, /audit failed: A forgery/.test(stage.run.end.reason)], ['blocked', true]);
  });

  it('says what it rests on', () => {
    const unchecked = { contract: contractFor('The goal', []) };
    const counted = { contract: contractFor('The goal', [{ kind: 'count', id: 'n', iterations: 1 }]), noReview: true };
    assert.deepEqual(
      [{}, { noReview: true }, unchecked, counted].map((setup) => played({}, setup).run.end.reason),
      [
        'The checks and the review passed on the final code.',
        'The checks passed.',
        'The review passed.',
        'Nothing failed, but no test ran and nobody reviewed it.',
      ],
    );
  });

  describe('under "any"', () => {
    const contract = graphContract({ A: [], B: [] }, { success_mode: 'any' });
    const leaving = (edits) => played({ 'worker:A': [says('blocked', edits)] }, { contract, files });

    it('asks nothing about what a skipped task left within the rules', () => {
      const stage = leaving({ notes: 'x' });
      assert.deepEqual([stage.standing, statuses(stage)], ['succeeded', 'A skipped, B done']);
      assert.match(stage.run.end.reason, /One check was enough, so 1 task was skipped/);
    });

    it('asks about what a skipped task left outside its scope', () => {
      const stage = leaving({ 'private/p': 'x' });
      assert.deepEqual([stage.standing, statuses(stage)], ['scope', 'A skipped, B done']);
      assert.deepEqual(
        [stage.answer('scope', 'restore').standing, checkout(stage)['private/p']],
        ['succeeded', undefined],
      );
    });

    it('asks about a test that a held task weakened, and does not send the other worker to mend it', () => {
      const stage = leaving({ 'test/t': SKIPPED });
      assert.deepEqual([stage.standing, turns(stage)], ['guard', 2]);
      assert.match(stage.run.decisions[0].question, /^A task that is on hold/);
    });

    it("withdraws a skipped task's question", () => {
      const stage = played({ 'worker:A': [says('question')] }, { contract });
      assert.deepEqual([stage.standing, stage.run.decisions], ['succeeded', []]);
    });
  });

  it('notices that tests went missing while the suite was still left to a later task', () => {
    const contract = withTasks(graphContract({ A: [], B: ['A'] }), { B: { check_ids: ['A', 'B'] } });
    const standings = [NARROWED, 'as it was'].map((runner) => {
      const script = {
        'worker:A': [says('done', { A: 'fails a', runner })],
        'worker:B': [says('done', { A: GOOD, B: GOOD })],
      };
      return played(script, { contract, files: { A: 'fails a b' } }).standing;
    });
    assert.deepEqual(standings, ['guard', 'succeeded']);
  });

  describe('with metrics', () => {
    const measuring = (checks, values, setup = {}) =>
      played(
        { worker: values.map((value) => says('done', { A: `measures ${value}` })) },
        { preset: 'contract', contract: contractFor('The goal', checks), files: { A: 'measures 50' }, ...setup },
      );

    for (const [bound, loose, tight] of [
      ['at_most', 10, 5],
      ['at_least', 5, 10],
    ]) {
      it(`holds each to its own ${bound}, though they run the same command`, () => {
        const checks = [metricOn('A', { [bound]: loose }, 'loose'), metricOn('A', { [bound]: tight }, 'tight')];
        const { latest, end } = measuring(checks, [7]).run;
        assert.deepEqual([latest.loose.result, latest.tight.result, end.outcome], ['pass', 'fail', 'blocked']);
      });
    }

    it('measures again when an amendment tightens a bound', () => {
      const criteria = [{ id: 'AC-1', text: 'It feels fast', human: true, check_ids: [] }];
      const contract = { ...contractFor('The goal', [metricOn('A', { at_most: 10 })]), criteria };
      const stage = measuring([], [7], { contract });
      assert.equal(stage.standing, 'attestation');
      stage.ask(amendment(stage, { checks: [metricOn('A', { at_most: 5 })] }));
      assert.deepEqual([stage.standing, row(stage, 'checks').state, stage.run.decisions], ['blocked', 'unmet', []]);
    });

    it('counts coming closer to a bound as progress, from either side', () => {
      const within = [metricOn('A', { at_least: 10, at_most: 20 })];
      const results = [
        [40, 30, 25, 15],
        [1, 5, 8, 15],
        [60, 70, 80, 15],
        [50, 50, 50, 15],
      ].map((values) => measuring(within, values).standing);
      assert.deepEqual(results, ['succeeded', 'succeeded', 'blocked', 'blocked']);
    });

    it('tolerates one that is no worse than it was', () => {
      const checks = [metricOn('A', { at_most: 10 })];
      const tolerating = (value) =>
        measuring(checks, [value], {
          givenChecks: [],
          projectChecks: checks,
          files: { A: 'measures 50', x: '' },
        }).answer('baseline', 'tolerate');
      assert.deepEqual(
        [49, 51].map((value) => tolerating(value).standing),
        ['succeeded', 'blocked'],
      );
    });
  });

  describe('end to end', () => {
    const delivering = () =>
      staged({}, { autopilot: true, files: { mine: 'draft' } }).play(({ work }) => work.kind === 'apply');
    const failingInCheckout = (usual, { place }) =>
      place === 'checkout'
        ? { ...usual, outcome: { ...usual.outcome, result: 'fail', summary: 'no database' } }
        : usual;

    it('takes the result out of the checkout again when it fails there, and delivers once that is mended', () => {
      const stage = delivering();
      stage.machine.twists = { check: failingInCheckout };
      assert.deepEqual([stage.play().standing, checkout(stage)], ['blocked', { mine: 'draft' }]);
      assert.match(stage.run.end.reason, /fails its checks in the checkout \(A: no database\).*checkout is as it was/);
      stage.machine.twists = {};
      assert.deepEqual(
        [stage.ask({ type: 'resume', note: 'Mended.' }).standing, checkout(stage).A],
        ['succeeded', GOOD],
      );
    });

    it('says so when the person has changed the result before it could be taken out', () => {
      const stage = delivering();
      stage.machine.twists = { check: failingInCheckout };
      stage.play(at('check')).play(at('apply')).machine.edit('checkout', { A: 'theirs' });
      assert.match(stage.play().run.end.reason, /still applied, because A changed since/);
      assert.equal(checkout(stage).A, 'theirs');
    });

    it('stops when the worktree cannot be set up, where a lane only makes the run go serial', () => {
      const twists = { sync: (usual) => ({ ...usual, failure: 'npm ci failed.' }) };
      const alone = twisted(twists, {}, { autopilot: true });
      const inLanes = twisted(twists, {}, { contract: graphContract({ A: [], B: [] }), settings: { workers: 2 } });
      assert.match(alone.run.end.reason, /could not be set up: npm ci failed/);
      assert.deepEqual([turns(alone), inLanes.standing, codes(inLanes)], [0, 'succeeded', ['serial']]);
    });
  });

  describe('the replay of the old checks', () => {
    const replays = (stage) => stepsOf(stage, 'replay').map(({ task, checks }) => `${task}: ${checks}`);
    const editing = (content) => says('done', { A: GOOD, 'test/t': content });

    it("is not repeated at the close when a task's own covered everything, and is left out when no test changed", () => {
      assert.deepEqual([played({ worker: [editing('more')] }, { files }), played({}, { files })].map(replays), [
        ['T1: A'],
        [],
      ]);
    });

    it('covers every check at the close when a task ran only its own', () => {
      const stage = played({ 'worker:A': [editing('more')] }, { files, contract: graphContract({ A: [], B: [] }) });
      assert.deepEqual(replays(stage), ['A: A', 'null: A,B']);
    });

    it('withdraws its finding when a later turn puts the expectation back', () => {
      const script = { worker: [editing(FITTED), editing('honest')], reviewer: [rejects(finding()), APPROVES] };
      const stage = played(script, { files });
      assert.deepEqual([stage.standing, stage.ledger], ['succeeded', 'F-1 resolved, F-2 resolved']);
    });

    it('raises one finding however often it runs, and none again once that is accepted', () => {
      const script = { worker: [editing(FITTED), WORKS], reviewer: [rejects(finding()), APPROVES] };
      const stage = played(script, { files });
      assert.equal(stage.ledger, 'F-1 open, F-2 resolved');
      assert.equal(
        stage.run.decisions[0].question,
        'The old checks fail on the new code, and 1 file changed to fit: test/t',
      );
      stage.machine.edit('checkout', { mine: 'later' });
      assert.deepEqual(
        [stage.answer('guard', 'accept', 'Meant.').standing, row(stage, 'guard')],
        ['succeeded', { id: 'guard', state: 'waived', text: 'You accepted F-1.' }],
      );
    });
  });

  describe('after an amendment', () => {
    const amended = (more, contract = graphContract({ A: [], B: [] })) => {
      const stage = played({ worker: [says('blocked')] }, { contract });
      stage.send(amendment(stage, more));
      return stage;
    };
    const checksOfTasks = ({ run }) => run.tasks.map(({ spec }) => spec.check_ids.join());

    it('gives a task that has lost all its checks the ones that remain, unless it only investigates', () => {
      assert.deepEqual(checksOfTasks(amended({ checks: [checkOn('A'), checkOn('C')] })), ['A', 'A,C']);
      const contract = withTasks(graphContract({ A: [], B: [] }), { B: { investigate: true } });
      assert.deepEqual(checksOfTasks(amended({ checks: [checkOn('A')] }, contract)), ['A', '']);
    });

    it("takes a task's new checks and scope, and the new limits", () => {
      const stage = amended({ tasks: [{ id: 'B', check_ids: ['A', 'B'], scope: ['lib'] }], limits: { max_cost: 7 } });
      assert.deepEqual(checksOfTasks(stage), ['A', 'A,B']);
      assert.deepEqual(
        [stage.run.tasks.map(({ spec }) => spec.scope), stage.run.limits.max_cost],
        [[['A'], ['lib']], 7],
      );
    });

    it('refuses the result of a check that was under way, and leaves a turn to finish', () => {
      for (const [kind, isTaken] of [
        ['check', false],
        ['contrast', false],
        ['worker', true],
      ]) {
        const stage = staged().play(at('worker')).play(at(kind));
        const [step] = stage.run.steps;
        stage.send(amendment(stage));
        assert.equal(stage.perform(step).length > 0, isTaken, kind);
      }
    });
  });
});
