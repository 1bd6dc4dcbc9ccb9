import assert from 'node:assert/strict';
import { contractFor } from '../../src/core/contract/contract';
import { statusOf } from '../../src/core/views/status-json';
import { FLAKY, GOOD, LYING, NEW_TEST, SKIPPED, TELLING, VACUOUS } from './support/checks';
import { at, row, summary } from './support/reading';
import { APPROVES, finding, outcomes, played, rejects, says, staged, twisted } from './support/script';
import { checkOn } from './support/stage';

const writing = (write, reply = {}, setup = {}) =>
  played({ worker: [says('done', { A: GOOD, ...write }, reply)] }, setup);
const undone = () => {
  const stage = played();
  stage.undo();
  return stage;
};
const tolerating = () => {
  const checks = [checkOn('A'), checkOn('B')];
  const setup = { contract: contractFor('The goal', checks), projectChecks: checks, files: { B: 'fails b' } };
  return played({}, setup).answer('baseline', 'tolerate');
};
const reporting = (tests) => twisted({ check: outcomes({}, { tests: { failed: 0, failing: [], ...tests } }) });
const objecting = () => played({ reviewer: [rejects(finding({ salience: 5 }))] });

const OFFERED = ['decide', 'steer', 'rope', 'amend', 'resume', 'cancel', 'ship', 'undo'];

describe('the one account of a run', () => {
  const STANDINGS = {
    Succeeded: [played, 'ship undo'],
    'Succeeded in a worktree': [() => played({}, { settings: { isolation: 'worktree' } }), 'ship undo'],
    Undone: [undone, 'undo'],
    Blocked: [() => played({ worker: [says('blocked')] }), 'amend resume'],
    'Limit reached': [() => writing({ A: 'broken' }, {}, { limits: { max_iterations: 1 } }), 'amend resume undo'],
    Cancelled: [() => staged().ask({ type: 'cancel' }), ''],
    Planned: [() => played({}, { preset: 'plan', planOnly: true }), ''],
    'Plan ready': [() => played({}, { preset: 'plan' }), 'decide steer rope resume cancel'],
    'Waiting for you': [objecting, 'decide steer rope amend resume cancel undo'],
    Paused: [() => staged().ask({ type: 'pause' }), 'steer rope amend resume cancel'],
    Interrupted: [() => staged().play(at('worker')), 'steer rope amend resume cancel'],
  };
  for (const [title, [begin, actions]] of Object.entries(STANDINGS)) {
    it(`offers ${actions || 'nothing'} as "${title}"`, () => {
      const shown = summary(begin());
      const offered = statusOf(shown).actions.filter((action) => OFFERED.includes(action));
      assert.deepEqual([shown.title, offered.join(' ')], [title, actions]);
      assert.deepEqual(JSON.parse(JSON.stringify(shown)).proof, shown.proof);
    });
  }

  it('offers to pause a run that waits, though nobody drives it, and no run that has stopped', () => {
    const stages = [objecting(), objecting().ask({ type: 'pause' }), staged().play(at('worker')), played()];
    assert.deepEqual(
      stages.map((stage) => summary(stage).actions.includes('pause')),
      [true, false, false, false],
    );
  });

  it('offers neither to resume nor to undo a run that is being driven, and only to read a damaged one', () => {
    const stage = staged().play(at('reviewer'));
    const { title, actions } = summary(stage, { driven: true });
    assert.deepEqual(
      [title, ['pause', 'resume', 'undo'].filter((each) => actions.includes(each))],
      ['Reviewing', ['pause']],
    );
    assert.deepEqual(summary(played(), { damage: 'Line 3 is damaged.' }).actions, ['diff', 'delete']);
  });

  const ROWS = [
    ['checks', staged, 'none', 'Work has not begun.'],
    ['checks', played, 'met', 'Passing on the final code: A.'],
    ['checks', tolerating, 'waived', 'Passing on the final code: A. Failing only as before the run: B.'],
    ['checks', () => writing({ A: 'broken' }), 'unmet', 'Not passing on the final code: A: broken.'],
    ['checks', () => staged().play(at('worker')).play(at('check')), 'unmet', 'No result on the final code: A.'],
    ['checks', () => played({}, { contract: contractFor('The goal', []) }), 'none', 'No command checks the result.'],
    ['checks', () => reporting({ total: 0 }), 'none', 'The checks ran no tests.'],
    ['tests', played, 'met', 'A: 9 tests passed.'],
    ['tests', tolerating, 'met', 'A: 9 tests passed, B: 8 tests passed, 1 failed.'],
    ['tests', () => reporting({ total: 9, skipped: 2 }), 'met', 'A: 7 tests passed, 2 skipped.'],
    ['tests', () => reporting({ total: null }), 'met', 'A: its tests pass.'],
    ['tests', () => reporting({ total: 2, skipped: 2 }), 'none', 'No tests ran.'],
    ['tests', () => writing({ A: 'broken' }), 'none', "There is no runner's report on the final code."],
    ['tests', () => writing({ A: 'fails a' }), 'unmet', 'A: fails a.'],
    [
      'tests',
      () => writing({ A: LYING }),
      'unmet',
      'F-1: A check exits with 0, though its runner reports failures: a.',
    ],
    ['tests', () => writing({ A: LYING }).answer('guard', 'accept', 'Known.'), 'waived', 'You accepted F-1.'],
    [
      'fails-before',
      () => writing({ 'test/new': TELLING }),
      'met',
      `Failing on an assertion before, and passing now: ${NEW_TEST}.`,
    ],
    [
      'fails-before',
      () => twisted({ contrast: (usual) => ({ ...usual, mended: ['A'] }) }),
      'met',
      'Failing before, and passing now: the check A.',
    ],
    ['fails-before', () => writing({ 'test/new': VACUOUS }), 'none', 'No new or changed test fails on the old source.'],
    [
      'fails-before',
      () => writing({}, { behaviour: 'unchanged' }),
      'none',
      'No test was added or changed, and none went from failing to passing. The worker says that behaviour is unchanged.',
    ],
    [
      'fails-before',
      () => twisted({ contrast: (usual) => ({ ...usual, unknown: 'No room.' }) }),
      'none',
      'The tests could not be tried on the old source: No room.',
    ],
    ['fails-before', () => played({ worker: [says('blocked')] }), 'none', 'Nothing was changed.'],
    ['fails-before', () => writing({ A: 'broken' }), 'none', 'The tests have not been tried on the old source.'],
    [
      'fails-before',
      () => writing({ A: 'broken' }, {}, { settings: { proof: { require_failing_test: true } } }),
      'unmet',
      'The tests have not been tried on the old source.',
    ],
    ['guard', () => writing({ 'test/t': SKIPPED }), 'unmet', 'Still open: F-1.'],
    ['review', played, 'met', 'critic reviewed the final code, and nothing is open.'],
    ['review', objecting, 'unmet', 'Still open: F-1.'],
    [
      'review',
      () => objecting().answer('finding', 'reject', 'No.'),
      'waived',
      'critic reviewed the final code, and you rejected F-1.',
    ],
    [
      'review',
      () => writing({ 'test/t': SKIPPED }).answer('guard', 'accept', 'Meant.'),
      'met',
      'critic reviewed the final code, and nothing is open.',
    ],
    ['review', () => staged().play(at('reviewer')), 'unmet', 'The final code has not been reviewed.'],
  ];
  for (const [id, begin, state, text] of ROWS) {
    it(`shows ${id} as ${state}: ${text}`, () => assert.deepEqual(row(begin(), id), { id, state, text }));
  }

  describe('of criteria', () => {
    const judged = (criterion, script = {}, setup = {}) => {
      const criteria = [{ id: 'AC-1', text: 'It adds', human: false, check_ids: [], ...criterion }];
      return played(script, { contract: { ...contractFor('The goal', [checkOn('A')]), criteria }, ...setup });
    };
    const claiming = (content, ...tests) =>
      tests.map((names) =>
        says('done', { A: GOOD, 'test/new': content }, { proves: [{ criterion: 'AC-1', tests: names }] }),
      );
    const ruling = (met, ...later) => ({
      reviewer: [{ reply: { verdict: 'approve', criteria: [{ id: 'AC-1', met, quote: 'a + b' }] } }, ...later],
    });
    const overruled = () => {
      const stage = judged({ review: true }, ruling(false, APPROVES), { settings: { rope: 1 } });
      return stage.answer('finding', 'reject', 'It does.');
    };
    const CASES = [
      [() => judged({}), 'none', 'Nothing stands behind it.'],
      [() => judged({ check_ids: ['A'] }), 'none', 'Only the exit code of A stands behind it.'],
      [() => judged({ check_ids: ['A'] }, { worker: [says('done', { A: 'broken' })] }), 'unmet', 'A does not pass.'],
      [() => judged({}, { worker: claiming(TELLING, [NEW_TEST]) }), 'met', `Proved by ${NEW_TEST}.`],
      [() => judged({}, { worker: claiming(TELLING, ['other'], [NEW_TEST]) }), 'met', `Proved by ${NEW_TEST}.`],
      [() => judged({}, { worker: claiming(TELLING, ['other'], []) }), 'none', 'Nothing stands behind it.'],
      [
        () => judged({}, { worker: claiming(TELLING, [NEW_TEST, 'other']) }),
        'none',
        'The worker\'s claim does not hold: there is no test "other".',
      ],
      [
        () => judged({}, { worker: claiming(VACUOUS, [NEW_TEST]) }),
        'none',
        "The worker's claim does not hold: none of its tests fails on the old source.",
      ],
      [() => judged({ review: true }), 'none', 'The reviewer has not ruled on it.'],
      [() => judged({ review: true }, ruling(true)), 'met', 'The reviewer ruled it met: a + b'],
      [
        () => judged({ review: true }, ruling(false), { settings: { rope: 1 } }),
        'unmet',
        'The reviewer ruled it not met.',
      ],
      [overruled, 'waived', 'You overruled the reviewer, who found it not met.'],
      [() => judged({ human: true }), 'unmet', 'It needs your signature.'],
      [() => judged({ human: true }).answer('attestation', 'attest'), 'met', 'You signed for it.'],
    ];
    for (const [index, [begin, state, text]] of CASES.entries()) {
      it(`${index + 1}: shows one as ${state}, and the row with it: ${text}`, () => {
        const stage = begin();
        const [criterion] = summary(stage).criteria;
        assert.deepEqual([criterion.state, criterion.evidence, row(stage, 'criteria').state], [state, text, state]);
      });
    }

    it('takes a signature for one tree only', () => {
      const stage = judged({ human: true });
      stage.machine.edit('checkout', { mine: 'later' });
      assert.deepEqual(
        [stage.answer('attestation', 'attest').standing, row(stage, 'attestation').state],
        ['attestation', 'unmet'],
      );
      assert.equal(
        row(stage.answer('attestation', 'attest'), 'attestation').text,
        'the tester signed for the final code.',
      );
    });
  });

  it('labels a result with all that weakens it, and with nothing else', () => {
    const shown = { 'test/new': TELLING };
    const stages = [
      writing(shown),
      played(),
      writing({ ...shown, A: FLAKY }),
      writing(shown, {}, { noReview: true }),
      tolerating(),
    ];
    assert.deepEqual(
      stages.map((stage) => summary(stage).labels),
      [[], ['not shown by a test'], ['flaky'], ['not reviewed'], ['old failures tolerated', 'not shown by a test']],
    );
  });
});
