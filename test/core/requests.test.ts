import assert from 'node:assert/strict';
import { GOOD, SKIPPED } from './support/checks';
import { at, codes, turns } from './support/reading';
import { APPROVES, finding, played, rejects, says, staged, WORKS } from './support/script';
import { checkOn, graphContract } from './support/stage';

const asking = () => played({ worker: [says('question'), WORKS] });
const withFinding = () => played({ reviewer: [rejects(finding({ salience: 5 })), APPROVES] });
const planned = () => played({}, { preset: 'plan' });
const answer = (more) => ({ type: 'answer', decision: 'D-1', option: 'answer', note: 'Yes.', ...more });
const amend = (more) => ({ type: 'amend', checks: [checkOn('A')], scope: {}, limits: {}, tasks: [], ...more });
const guidance = ({ run }) => run.guidance.map(({ kind, text }) => `${kind}: ${text}`);

describe('a request', () => {
  const REFUSALS = {
    'an answer to no such decision': [
      asking,
      answer({ decision: 'D-9' }),
      /D-9 is not a pending decision. Pending: D-1\./,
    ],
    'a second answer': [
      () => {
        const stage = asking();
        stage.send(answer());
        return stage;
      },
      answer(),
      /D-1 has been answered already. None is pending/,
    ],
    'no such option': [asking, answer({ option: 'fix' }), /"fix" is not an option for D-1. Choose one of: answer/],
    'a blank note': [asking, answer({ note: ' \n' }), /needs a note/],
    "a plan's hash with another question": [asking, answer({ planHash: 'x' }), /plan has changed/],
    'four workers': [planned, answer({ option: 'approve', profile: { workers: 4 } }), /cannot be 4 workers/],
    'an unknown agent': [
      () => played({ worker: [{ fault: 'auth' }] }),
      answer({ option: 'switch', note: 'nobody' }),
      /no agent named "nobody".*maker, critic, spare/,
    ],
    'an empty note': [asking, { type: 'steer', text: ' ' }, /note is empty/],
    'a note on no such finding': [withFinding, { type: 'steer', text: 'x', finding: 'F-9' }, /no finding F-9/],
    'rejecting no such finding': [
      withFinding,
      { type: 'reject-findings', findings: ['F-1', 'F-9'], reason: 'x' },
      /no finding F-9/,
    ],
    'a rope below 0': [asking, { type: 'set-rope', rope: -1 }, /rope cannot be -1/],
    'a rope above 5': [asking, { type: 'resume', rope: 6 }, /rope cannot be 6/],
    'half a rope': [asking, { type: 'set-rope', rope: 1.5 }, /rope cannot be 1.5/],
    'a limit of zero': [asking, { type: 'set-limits', limits: { max_cost: 0 } }, /a number above zero/],
    'half an iteration': [asking, { type: 'set-limits', limits: { max_iterations: 1.5 } }, /a whole number/],
    'a retry with no wait': [asking, { type: 'retry-now' }, /not waiting for a quota/],
    'an amendment of a plan': [planned, amend(), /no contract to amend yet/],
    'an amendment that leaves no proof': [
      () => staged({}, { noReview: true }),
      amend({ checks: [] }),
      /at least one check/,
    ],
    'a note after success': [played, { type: 'steer', text: 'x' }, /has ended \(succeeded\)/],
    'a resume with a note after cancelling': [
      () => asking().ask({ type: 'cancel' }),
      { type: 'resume', note: 'x' },
      /has ended \(cancelled\)/,
    ],
  };
  for (const [what, [begin, request, message]] of Object.entries(REFUSALS)) {
    it(`is refused with the reason: ${what}`, () => {
      const stage = begin();
      assert.throws(() => stage.send(request), { name: 'UserError', message });
    });
  }

  it('changes nothing where it is moot', () => {
    const blocked = () => played({ worker: [says('blocked')] });
    const paused = () => asking().ask({ type: 'pause' });
    const moot = [
      [played, { type: 'cancel' }],
      [played, { type: 'pause' }],
      [played, { type: 'obstructed', reason: 'The disk is full.' }],
      [blocked, { type: 'pause' }],
      [blocked, { type: 'resume', note: ' ' }],
      [paused, { type: 'pause' }],
      [asking, { type: 'step-failed', stepId: 'S1', message: 'Too late.' }],
      [asking, { type: 'set-limits', limits: {} }],
    ];
    for (const [begin, request] of moot) assert.deepEqual(begin().send(request), [], JSON.stringify(request));
  });

  it('to cancel ends a run that waits, is paused or is blocked, and withdraws its questions', () => {
    for (const stage of [asking(), asking().ask({ type: 'pause' }), played({ worker: [says('blocked')] })])
      assert.deepEqual([stage.ask({ type: 'cancel' }).standing, stage.run.decisions], ['cancelled', []]);
  });

  it('to pause keeps the questions, and one to cancel outranks it', () => {
    assert.equal(asking().ask({ type: 'pause' }).ask({ type: 'resume' }).standing, 'question');
    for (const later of [{ type: 'pause' }, { type: 'obstructed', reason: 'The disk is full.' }]) {
      const stage = staged().play(at('worker'));
      stage.send({ type: 'cancel' });
      assert.equal(stage.ask(later).standing, 'cancelled');
    }
  });

  it('to resume goes on from a step that could not be carried out, with the rope and the note', () => {
    const stage = staged().play(at('check'));
    stage.ask({ type: 'step-failed', stepId: stage.run.steps[0].id, message: 'The disk is full.' });
    assert.deepEqual(stage.run.paused, { by: 'obstacle', reason: 'The disk is full.' });
    stage.ask({ type: 'resume', rope: 5, note: ' There is room. ' });
    assert.deepEqual(
      [stage.standing, stage.run.rope, guidance(stage), codes(stage)],
      ['succeeded', 5, ['note: There is room.'], []],
    );
  });

  it('to lower a limit does not reopen a run', () => {
    const stage = played({ worker: [says('blocked'), WORKS] }).ask({ type: 'set-limits', limits: { max_cost: 1 } });
    assert.deepEqual([stage.standing, stage.run.limits.max_cost], ['blocked', 1]);
  });

  it('passes on what the person said, as a ruling where it binds', () => {
    assert.deepEqual(guidance(asking().answer('question', 'answer', 'Yes.')), [
      'ruling: Asked: It is question.\nAnswered: Yes.',
    ]);
    assert.deepEqual(guidance(withFinding().answer('finding', 'fix', 'Gently.')), ['note: Gently.']);
    assert.deepEqual(guidance(withFinding().answer('finding', 'fix')), []);
    const stage = withFinding().ask({ type: 'steer', finding: 'F-1', text: 'Gently.' });
    assert.deepEqual(
      [guidance(stage), stage.run.findings[0].history.at(-1).by],
      [['note: About F-1 (It is wrong): Gently.'], 'person'],
    );
  });

  it("to reject one of the guard's findings accepts the change", () => {
    const stage = played({ worker: [says('done', { A: GOOD, 'test/t': SKIPPED })] });
    stage.ask({ type: 'reject-findings', findings: ['F-1', 'F-1'], reason: 'Meant.' });
    assert.deepEqual([stage.standing, stage.ledger, guidance(stage).length], ['succeeded', 'F-1 rejected', 1]);
  });

  it('to switch agents changes every role on that side that the agent had', () => {
    const roles = (role) =>
      played({ [role]: [{ fault: 'auth' }, role === 'worker' ? WORKS : APPROVES] }).answer(
        'agent_unavailable',
        'switch',
        'spare',
      ).run.roles;
    const spare = (role) => Object.keys(roles(role)).filter((each) => roles(role)[each] === 'spare');
    assert.deepEqual(spare('reviewer'), ['reviewer', 'ideator', 'plan_reviewer']);
    assert.deepEqual(spare('worker'), [
      'worker',
      'self_reviewer',
      'recovery',
      'router',
      'explorer',
      'analyst',
      'planner',
    ]);
  });

  it('to retry serves every task that waits for that agent', () => {
    const crash = { fault: 'crash' };
    const stage = played(
      { worker: [crash, crash, crash, crash, WORKS] },
      { contract: graphContract({ A: [], B: [], C: [] }) },
    );
    assert.deepEqual([stage.standing, turns(stage)], ['agent_unavailable agent_unavailable', 4]);
    assert.equal(stage.answer('agent_unavailable', 'retry').standing, 'succeeded');
  });
});
