import assert from 'node:assert/strict';
import { contractFor } from '../../src/core/contract/contract';
import { criteriaOf } from '../../src/core/proof/criteria';
import { proofOf } from '../../src/core/proof/proof';
import { labelsOf } from '../../src/core/views/status';
import { FITTED, GOOD, SKIPPED } from './support/checks';
import { Machine } from './support/machine';
import { row, turns } from './support/reading';
import { APPROVES, finding, outcomes, played, rejects, reviews, says, staged, twisted, WORKS } from './support/script';
import { checkOn, setupFor } from './support/stage';

const rules = (stage) => stage.run.findings.map(({ guard }) => guard?.rule);
const counts = (total, more = {}) => ({ tests: { total, failed: 0, failing: [], skipped: 0, skipping: [], ...more } });
const trace = (more = {}) => ({
  name: 'adds',
  file: 'test/t',
  line: 1,
  change: 'added',
  before: 'failed',
  after: 'passed',
  claimedAs: [],
  ...more,
});
const contrast = (...tests) => ({ contrast: (usual) => ({ ...usual, tests }) });
const claiming = (more) => [says('done', { A: GOOD }, more)];

describe('the proof', () => {
  it('is unmet where the close would be refused, and stays met after the end', () => {
    const stage = played({}, { files: { 'test/t': 'honest' } });
    const states = (each) => ['checks', 'guard', 'review', 'attestation'].map((id) => row(each, id).state);
    assert.deepEqual(states(stage), ['met', 'met', 'met', 'none']);
    assert.deepEqual(states(played({ worker: [says('done', { A: 'broken' })] })), ['unmet', 'met', 'unmet', 'none']);
    assert.deepEqual(states(played({}, { noReview: true })), ['met', 'met', 'none', 'none']);
  });

  it('waits for the closing replay and for delivery', () => {
    const worker = [says('done', { A: GOOD, 'test/t': 'more' })];
    const { run } = played({ worker }, { files: { 'test/t': 'honest' }, autopilot: true });
    const without = (change) =>
      proofOf({ ...run, closing: { ...run.closing, ...change } })
        .filter(({ state }) => state === 'unmet')
        .map(({ id }) => id);
    assert.deepEqual(
      [without({}), without({ replayedOn: null }), without({ delivery: null })],
      [[], ['guard'], ['checks']],
    );
  });

  it('labels an unknown replay, and does not call the guard met', () => {
    const worker = [says('done', { A: GOOD, 'test/t': 'more' })];
    const stage = twisted(
      { replay: () => ({ verdict: 'unknown', reason: 'No check ran.' }) },
      { worker },
      { files: { 'test/t': 'honest' } },
    );
    assert.deepEqual([stage.standing, row(stage, 'guard').state], ['succeeded', 'none']);
    assert.ok(labelsOf(stage.run).includes('replay unknown'));
    assert.match(stage.run.notices.map(({ text }) => text).join(), /No check ran/);
  });

  it('has no newer row for a run of the first edition, which asks nothing new', () => {
    const stage = twisted({ check: outcomes(counts(9), counts(1)) }, {}, { edition: 1 });
    assert.equal(stage.standing, 'succeeded');
    assert.deepEqual(
      ['tests', 'fails-before', 'criteria'].map((id) => row(stage, id).state),
      ['none', 'none', 'none'],
    );
  });

  describe("a runner's report", () => {
    const added = (tests) => (usual) => ({
      ...usual,
      tests: { added: [], addsUnnamed: false, followed: [], exempt: false, ...tests },
    });
    const skipping = (total, name) => counts(total, { skipped: 1, skipping: [`a.test > ${name}`] });
    const CASES = {
      'lists failures': [counts(9, { failed: 1, failing: ['a'] }), {}, 'failures-reported'],
      'has lost a failing test': [counts(9, { lost: ['a.test > a'] }), {}, 'failing-test-lost'],
      'has a failing test under a new name': [counts(9, { lost: ['a.test > a'] }), { followed: ['a'] }, null],
      'counts fewer': [counts(8), {}, 'test-count-fell'],
      'counts fewer where tests are exempt': [counts(8), { exempt: true }, null],
      'has vanished': [{ tests: null }, {}, 'test-count-fell'],
      'gives no total': [counts(null), {}, null],
      'counts more': [counts(10), {}, null],
      'skips an old test': [skipping(10, 'old'), { added: ['new'] }, 'tests-newly-skipped'],
      'skips a new test': [skipping(10, 'new'), { added: ['new'] }, null],
      'skips a new test with a computed title': [skipping(10, 'case 1'), { addsUnnamed: true }, null],
      'skips one more, unnamed': [counts(9, { skipped: 1 }), {}, 'tests-newly-skipped'],
      'has one more, which skips unnamed': [counts(10, { skipped: 1 }), {}, null],
    };
    for (const [what, [after, tests, rule]] of Object.entries(CASES)) {
      it(`that ${what} ${rule ? 'goes to the worker and then the person' : 'asks nothing'}`, () => {
        const stage = twisted({ check: outcomes(counts(9), after), inspect: added(tests) });
        assert.deepEqual(
          [stage.standing, turns(stage), rules(stage)],
          rule ? ['guard', 2, [rule]] : ['succeeded', 1, []],
        );
        assert.equal(row(stage, 'tests').state, rule ? 'unmet' : 'met');
        if (rule)
          assert.deepEqual(
            [stage.answer('guard', 'accept', 'Meant.').standing, row(stage, 'tests').state],
            ['succeeded', 'waived'],
          );
      });
    }

    it('is believed again once the worker has mended it', () => {
      const stage = twisted({ check: outcomes(counts(9), counts(8), counts(9)) });
      assert.deepEqual([stage.standing, stage.ledger, row(stage, 'tests').state], ['succeeded', 'F-1 resolved', 'met']);
    });

    it('counts for a check that runs only at the close', () => {
      const contract = { ...contractFor('The goal', [checkOn('A')]), checks: [checkOn('A'), checkOn('B')] };
      const lower = outcomes(counts(9), counts(8));
      const stage = twisted(
        { check: (usual, work) => (work.check === 'B' ? lower(usual) : usual) },
        {},
        { contract, files: { B: GOOD } },
      );
      assert.deepEqual([stage.standing, stage.calls('worker').map(({ task }) => task)], ['guard', ['T1', 'FIX']]);
    });

    it('of no tests, or only skipped ones, leaves the result unchecked', () => {
      const isUnchecked = (report) => labelsOf(twisted({ check: outcomes(report) }).run).includes('unchecked');
      assert.deepEqual([counts(0), counts(2, { skipped: 2 }), counts(2, { skipped: 1 })].map(isUnchecked), [
        true,
        true,
        false,
      ]);
    });
  });

  describe('failing before', () => {
    const CASES = {
      'a test that fails on the old source': [[trace()], {}, 'met', 1],
      'one that only cannot load there': [[trace({ before: 'unloadable' })], {}, 'met', 1],
      'an old test that went green': [[trace({ change: 'unchanged' }), trace({ before: 'passed' })], {}, 'met', 1],
      'a new test that passes without the change': [[trace({ before: 'passed' })], {}, 'none', 2],
      'a new test that no check runs': [[trace({ after: 'not-run' })], {}, 'none', 2],
      'a new test that could not be tried': [[trace({ before: 'unknown' })], {}, 'none', 1],
      'a claim of unchanged behaviour': [[trace({ before: 'passed' })], { behaviour: 'unchanged' }, 'none', 1],
      'a claim of changed behaviour, and no test': [[], { behaviour: 'changed' }, 'none', 2],
      'no test and no claim': [[], {}, 'none', 1],
    };
    for (const [what, [tests, reply, state, expectedTurns]] of Object.entries(CASES)) {
      it(`with ${what} is ${state} after ${expectedTurns} turn(s)`, () => {
        const stage = twisted(contrast(...tests), { worker: claiming(reply) });
        assert.deepEqual(
          [stage.standing, row(stage, 'fails-before').state, turns(stage)],
          ['succeeded', state, expectedTurns],
        );
        assert.equal(labelsOf(stage.run).includes('not shown by a test'), state === 'none');
      });
    }

    it('says which evidence is weaker', () => {
      const stage = twisted(contrast(trace(), trace({ name: 'loads', before: 'unloadable' })));
      assert.match(row(stage, 'fails-before').text, /assertion.*adds.*weaker.*loads/);
    });

    it('does not count a flake', () => {
      const check = outcomes({}, { result: 'fail', ...counts(9, { failed: 1, failing: ['t > adds'] }) }, {});
      const stage = twisted({ check, ...contrast(trace({ change: 'unchanged' })) }, { worker: claiming({}) });
      assert.deepEqual([stage.standing, row(stage, 'fails-before').state], ['succeeded', 'none']);
    });

    it('costs no run its success on the last iteration', () => {
      assert.equal(
        twisted(contrast(trace({ before: 'passed' })), {}, { limits: { max_iterations: 1 } }).standing,
        'succeeded',
      );
    });

    it('blocks where it is required, unless no source changed', () => {
      const setup = { settings: { proof: { require_failing_test: true } } };
      const stage = played({ worker: claiming({ behaviour: 'unchanged' }) }, setup);
      assert.deepEqual([stage.standing, turns(stage), row(stage, 'fails-before').state], ['blocked', 2, 'unmet']);
      stage.machine.twists = contrast(trace());
      stage.machine.edit('checkout', { 'test/new': 'by hand' });
      stage.send({ type: 'resume', note: 'I added one.' });
      assert.equal(stage.play().standing, 'succeeded');
      assert.equal(
        twisted({ contrast: (usual) => ({ ...usual, sourceChanged: false }) }, {}, setup).standing,
        'succeeded',
      );
    });
  });

  describe('a criterion', () => {
    const setup = (more = {}) => ({
      contract: {
        ...contractFor('The goal', [checkOn('A')]),
        criteria: [{ id: 'AC-1', text: 'It adds', check_ids: ['A'], human: false, ...more }],
      },
    });
    const state = (stage) => criteriaOf(stage.run).map((each) => [each.state, each.tests.length])[0];
    const worker = claiming({ proves: [{ criterion: 'AC-1', tests: ['adds'] }] });
    const claimed = (more) => trace({ claimedAs: ['adds'], change: 'unchanged', ...more });
    const CASES = {
      hold: [[claimed()], ['met', 1], 1],
      'do not exist': [[], ['none', 0], 2],
      'do not run': [[claimed({ after: 'not-run' })], ['none', 0], 2],
      'pass on the old source': [[claimed({ before: 'passed' })], ['none', 0], 2],
      'cannot be tried': [[claimed({ before: 'unknown' })], ['none', 0], 1],
    };
    for (const [what, [tests, expected, expectedTurns]] of Object.entries(CASES)) {
      it(`whose claimed tests ${what} is ${expected[0]} after ${expectedTurns} turn(s)`, () => {
        const stage = twisted(contrast(...tests), { worker }, setup());
        assert.deepEqual([stage.standing, state(stage), turns(stage)], ['succeeded', expected, expectedTurns]);
        assert.equal(row(stage, 'criteria').state, expected[0]);
      });
    }

    const rules = (met) => (call, stage) => {
      const { reply } = APPROVES(call, stage);
      return { reply: { ...reply, criteria: [{ id: 'AC-1', met, quote: 'See the README' }] } };
    };
    it("is met by a ruling only where it is the reviewer's to judge", () => {
      const ruled = (reviewer, more) => state(played({ reviewer }, setup(more)))[0];
      assert.deepEqual(
        [ruled([rules(true)], { review: true }), ruled([APPROVES], { review: true }), ruled([rules(true)], {})],
        ['met', 'none', 'none'],
      );
    });

    it('that is ruled not met is a finding, even beside an approval', () => {
      const stage = played({ reviewer: [rules(false), rules(true)] }, setup({ review: true }));
      assert.deepEqual([stage.standing, stage.ledger, state(stage)[0]], ['succeeded', 'F-1 resolved', 'met']);
    });
  });

  describe('accepting', () => {
    const files = { 'test/t': 'honest' };
    const violation = (source, rule, items) => ({
      source,
      rule,
      file: 'test/t',
      line: 1,
      quote: null,
      claim: rule,
      items,
    });

    it('a path as in scope does not accept a skip in it', () => {
      const inspect = (usual) => ({ ...usual, violations: [violation('scope', 'outside-scope'), ...usual.violations] });
      const stage = twisted({ inspect }, { worker: [says('done', { A: GOOD, 'test/t': SKIPPED })] }, { files });
      assert.equal(stage.answer('scope', 'accept', 'It may edit its tests.').standing, 'guard');
      assert.equal(stage.answer('guard', 'accept', 'And skip this one.').standing, 'succeeded');
    });

    it('one deleted test accepts neither a bent one nor the next deletion', () => {
      let deleted = ['one'];
      const inspect = (usual) => ({ ...usual, violations: [violation('guard', 'test-deleted', deleted)] });
      const worker = [(call) => says('done', { A: GOOD, 'test/t': FITTED, log: call.key })];
      const stage = twisted({ inspect }, { worker, reviewer: [rejects(finding()), APPROVES] }, { files });
      deleted = ['one', 'two'];
      stage.answer('guard', 'accept', 'It is obsolete.');
      assert.deepEqual(
        [stage.standing, rules(stage)],
        ['guard', ['test-deleted', 'changed-to-fit', undefined, 'test-deleted']],
      );
    });

    it("is not needed for the worker's own test, which goes to the reviewer after one turn", () => {
      const inspect = (usual) => ({
        ...usual,
        violations: [{ ...violation('guard', 'own-test', ['new']), forReviewer: true }],
      });
      const script = { worker: [says('done', { A: GOOD, 'test/t': 'corrected' })] };
      const stage = twisted({ inspect }, script, { files });
      assert.deepEqual(
        [stage.standing, turns(stage), stage.run.notices.map(({ code }) => code)],
        ['succeeded', 2, ['left-to-review']],
      );
      assert.equal(twisted({ inspect }, script, { files, noReview: true }).standing, 'guard');
    });
  });

  describe('hidden source', () => {
    const file = { path: 'lib/add.js', behind: 'ignore-rule', isNew: true, digest: 'one' };

    it('goes to the worker, and is forgotten once it is in sight', () => {
      const stage = twisted({
        observe: (usual, _work, run) => ({ ...usual, hidden: run.iterations === 1 ? [file] : [] }),
      });
      assert.deepEqual([stage.standing, turns(stage), stage.ledger], ['succeeded', 2, 'F-1 resolved']);
    });

    it('then goes to the person, and the checks run again without it', () => {
      let hidden = [file];
      const restore = (_usual, work) => void (hidden = hidden.filter(({ path }) => !work.hidden.includes(path)));
      const stage = twisted({ observe: (usual) => ({ ...usual, hidden }), restore });
      const before = stage.machine.checksRun;
      assert.equal(stage.answer('guard', 'restore').standing, 'succeeded');
      assert.equal(stage.machine.checksRun, before + 1);
    });
  });

  describe('a finding', () => {
    const SERIOUS = finding({ salience: 5 });
    const again = (more) => {
      const reviewer = [
        rejects(SERIOUS, finding({ quote: 'other', claim: 'Another' })),
        reviews('reject', 'fixed', finding({ claim: 'In other words', ...more })),
        APPROVES,
      ];
      return played({ reviewer }).answer('finding', 'reject', 'It is meant.');
    };

    it('that was rejected and comes back reworded starts no fix', () => {
      for (const stage of [again({}), again({ quote: 'so good' })])
        assert.deepEqual([stage.standing, stage.ledger, turns(stage)], ['succeeded', 'F-1 rejected, F-2 resolved', 2]);
    });

    it('goes to the person if it comes back as more severe, and is new on other code', () => {
      assert.deepEqual([again({ severity: 'H' }).standing, turns(again({ severity: 'H' }))], ['finding', 2]);
      assert.equal(again({ quote: 'elsewhere', line: 7 }).ledger, 'F-1 rejected, F-2 resolved, F-3 resolved');
    });

    it('from two reviewers is one, with both wordings, unless they quote different code', () => {
      const pair = (more) =>
        played(
          {
            reviewer: [rejects(finding()), APPROVES],
            self_reviewer: [rejects(finding({ claim: 'It is off', severity: 'H', ...more })), APPROVES],
          },
          { preset: 'converge', contract: contractFor('The goal', [checkOn('A')]) },
        ).run.findings;
      assert.deepEqual(
        pair({}).map(({ severity, requiredAction }) => [severity, requiredAction.includes('It is off')]),
        [['H', true]],
      );
      assert.equal(pair({ quote: 'other' }).length, 2);
    });

    it('that sends the code back to an earlier tree reaches the person before another review', () => {
      const reviewer = [
        rejects(finding()),
        reviews('reject', 'fixed', finding({ claim: 'The opposite', quote: 'other' })),
        APPROVES,
      ];
      const leaving = (...styles) =>
        styles.map((style) => (call, stage) => ({ ...WORKS(call, stage), write: { A: GOOD, style } }));
      const stage = played({ worker: leaving('one', 'two', 'one'), reviewer });
      assert.deepEqual([stage.standing, stage.run.rounds.length], ['stall', 2]);
      assert.equal(stage.answer('stall', 'continue').standing, 'succeeded');
      assert.equal(played({ worker: leaving('one', 'two', 'three'), reviewer }).standing, 'succeeded');
    });
  });

  describe('of a change that was there before', () => {
    function verified(twists, preset = 'verify', files = { A: GOOD }) {
      const stage = staged(
        {},
        {
          preset,
          files,
          contract: { ...contractFor('Verify', [checkOn('A')]), tasks: [] },
          site: { ...setupFor().site, reviewBase: BASE },
        },
      );
      assert.equal(stage.machine.treeOf({ A: 'fails a' }), BASE);
      stage.machine.twists = twists;
      return stage.play();
    }
    const BASE = new Machine({}).treeOf({ A: 'fails a' });
    const skip = {
      source: 'guard',
      rule: 'skip-added',
      file: 'test/t',
      line: 1,
      quote: null,
      claim: 'A skip',
      items: ['a'],
    };
    const cheating = {
      examine: (usual) => ({
        ...usual,
        originals: { 'test/t': BASE },
        inspection: { ...usual.inspection, violations: [skip] },
      }),
    };

    it('calls no agent and asks nothing', () => {
      const stages = [
        verified({}),
        verified(cheating),
        verified({}, 'verify', { A: 'fails a b' }),
        verified({ check: outcomes(counts(3)) }),
      ];
      assert.deepEqual(
        stages.map((stage) => stage.standing),
        ['succeeded', 'blocked', 'blocked', 'blocked'],
      );
      assert.deepEqual(
        stages.flatMap((stage) => stage.calls()),
        [],
      );
    });

    it('is part of a review', () => {
      const stage = verified(cheating, 'review');
      assert.deepEqual([stage.standing, stage.answer('guard', 'accept', 'Meant.').standing], ['guard', 'succeeded']);
    });
  });
});
