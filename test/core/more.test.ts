import assert from 'node:assert/strict';
import { contractFor } from '../../src/core/contract/contract';
import { claimOf } from '../../src/core/inputs/comments';
import { GOOD, SKIPPED } from './support/checks';
import { Machine } from './support/machine';
import { at, codes, statuses, summary, turns } from './support/reading';
import { APPROVES, COMMENT, DISPUTES, drafts, finding, played, rejects, says, staged, WORKS } from './support/script';
import { checkOn, graphContract, setupFor } from './support/stage';

const NOTE = { type: 'steer', text: 'Mind the empty list.' };
const comment = (more = {}) => ({ type: 'comment', comments: [{ ...COMMENT, ...more }] });
const signed = {
  contract: {
    ...contractFor('The goal', [checkOn('A')]),
    criteria: [{ id: 'AC-1', text: 'It reads well', human: true, check_ids: [] }],
  },
};
const reviewing = (more = {}) => ({
  preset: 'review',
  contract: { ...graphContract({ A: [] }), tasks: [] },
  files: { A: GOOD },
  ...more,
});

describe('a note', () => {
  it('from before the last turn needs no other', () => {
    const stage = staged().play(at('check')).ask(NOTE);
    assert.deepEqual([stage.standing, turns(stage), codes(stage)], ['succeeded', 1, []]);
  });

  for (const step of ['worker', 'checkpoint', 'reviewer', 'audit']) {
    it(`left during the last ${step} step gets a turn of its own, and its result a review`, () => {
      const stage = staged().play(at('worker')).play(at(step)).ask(NOTE);
      assert.deepEqual([stage.standing, statuses(stage), codes(stage)], ['succeeded', 'T1 done, FIX done', []]);
      assert.equal(stage.run.rounds.at(-1).subject, stage.machine.treeOf(stage.machine.disks.checkout));
    });
  }

  for (const [limit, value] of Object.entries({ max_iterations: 1, max_reviews: 1, max_cost: 1 })) {
    it(`costs no run its success when ${limit} is used up, and the result says that nobody read it`, () => {
      const reviewer = [(...args) => ({ ...APPROVES(...args), costUsd: 1 })];
      const stage = staged({ reviewer }, { limits: { [limit]: value } })
        .play(at('reviewer'))
        .ask(NOTE);
      assert.deepEqual([stage.standing, turns(stage), codes(stage)], ['succeeded', 1, ['unread-note']]);
      assert.match(stage.run.end.reason, /No turn was left for this note, so no worker read it: Mind the empty list/);
    });
  }

  it('starts no worker in a review for which no fix is wanted, or in a run of the first edition', () => {
    const stages = [reviewing(), { edition: 1 }].map((setup) => staged({}, setup).play(at('reviewer')).ask(NOTE));
    assert.deepEqual(stages.map(turns), [0, 1]);
    for (const stage of stages) assert.match(stage.run.end.reason, /No worker had a turn after this note/);
  });

  it('gets its turn before the person is asked to sign again', () => {
    const stage = played({}, signed).ask(NOTE);
    assert.deepEqual([stage.standing, turns(stage)], ['attestation', 2]);
  });
});

describe("the person's comment", () => {
  const commented = (script = {}, setup = {}) => staged(script, setup).play(at('worker')).ask(comment());
  const given = (stage, role) => stage.calls(role).map(({ findings }) => findings.join());

  it('is answered by a worker and confirmed by a reviewer, even where review is off', () => {
    for (const setup of [{}, { noReview: true }]) {
      const stage = commented({}, setup);
      assert.deepEqual(
        [stage.standing, stage.ledger, stage.run.findings[0].source],
        ['succeeded', 'F-1 resolved', 'person'],
      );
      assert.deepEqual([given(stage, 'worker'), given(stage, 'reviewer')], [['', 'F-1'], ['F-1']]);
    }
  });

  it("stays open on the worker's word alone", () => {
    const stage = commented({ reviewer: [rejects()] });
    assert.deepEqual([stage.standing, stage.ledger], ['stall', 'F-1 open']);
  });

  it('comes back to them when the worker disputes it', () => {
    assert.equal(commented({ worker: [WORKS, DISPUTES] }).standing, 'dispute');
  });

  it('is answered by a worker also when it comes during the last review, or instead of a signature', () => {
    const stages = [staged().play(at('reviewer')), played({}, signed)].map((stage) => stage.ask(comment()));
    assert.deepEqual(
      stages.map((stage) => [stage.standing, stage.ledger, turns(stage)]),
      [
        ['succeeded', 'F-1 resolved', 2],
        ['attestation', 'F-1 resolved', 2],
      ],
    );
  });

  it('waits beside the ledger of a run that has closed, and can be withdrawn there', () => {
    const stage = played()
      .ask(comment())
      .ask(comment({ text: 'And this.' }));
    const waiting = () => stage.run.comments.map(({ id, claim }) => `${id} ${claim}`);
    assert.deepEqual(
      [stage.standing, stage.ledger, waiting()],
      ['succeeded', '', ['F-1 Rename this.', 'F-2 And this.']],
    );
    stage.send({ type: 'reject-findings', findings: ['F-1'], reason: 'Never mind.' });
    stage.send(comment({ text: 'A third.' }));
    assert.deepEqual(waiting(), ['F-2 And this.', 'F-3 A third.']);
  });

  it('is refused when it is empty, or no worker would answer it', () => {
    const continued = played().ask({ type: 'continued', next: 'later' });
    assert.throws(() => staged().send(comment({ text: ' ' })), /comment is empty/);
    assert.throws(() => staged({}, { preset: 'plan' }).send(comment()), /no code to comment on yet/);
    assert.throws(() => staged({}, reviewing({ preset: 'verify' })).send(comment()), /no worker to answer/);
    assert.throws(() => continued.send(comment()), /Run later continues this one/);
  });
});

describe('choosing findings', () => {
  const offered = () =>
    played({ reviewer: [rejects(finding(), finding({ claim: 'And this', quote: 'other' })), APPROVES] }, reviewing());

  it('fixes those, and rejects the others with the note as the reason', () => {
    const stage = offered().answer('review_result', 'fix', 'Not now.', { only: ['F-2'] });
    assert.deepEqual([stage.standing, stage.ledger], ['succeeded', 'F-1 rejected, F-2 resolved']);
    assert.deepEqual(
      [stage.run.findings[0].rejection.reason, stage.calls('worker').map(({ findings }) => findings)],
      ['Not now.', [['F-2']]],
    );
    assert.deepEqual(
      stage.run.guidance.map(({ kind }) => kind),
      ['ruling'],
    );
  });

  it('needs a reason only when that rejects one', () => {
    assert.throws(
      () => offered().answer('review_result', 'fix', '', { only: ['F-2'] }),
      /rejects F-1, which needs a reason/,
    );
    assert.equal(
      offered().answer('review_result', 'fix', '', { only: ['F-1', 'F-2'] }).ledger,
      'F-1 resolved, F-2 resolved',
    );
  });

  it('is refused for an unknown finding, and with another option', () => {
    assert.throws(
      () => offered().answer('review_result', 'fix', 'x', { only: ['F-9'] }),
      /not about F-9. Choose from F-1, F-2/,
    );
    assert.throws(() => offered().answer('review_result', 'close', 'x', { only: ['F-1'] }), /only with "fix"/);
  });
});

describe('notes on parts of a plan', () => {
  const task = (id, deliverable) => ({ id, deliverable, check_ids: ['A'] });
  /** The same words in every draft, but for the tasks. */
  const draft =
    (...tasks) =>
    (call, stage) => {
      const sections = stage.run.planning.frame.rows.map((row) => ({ row, text: `On ${row}` }));
      return drafts({ tasks }, { sections })(call, stage);
    };
  const FIRST = draft(task('T1', 'One'), task('T2', 'Two'));
  const WITHIN = draft(task('T1', 'One, smaller'), task('T2', 'Two'), task('T3', 'The rest of one'));
  const BEYOND = draft(task('T1', 'One, smaller'), task('T2', 'Another'));
  const parts = [{ id: 'T1', note: 'Split it.' }];
  const revised = (planner, note = '', more = { parts }) =>
    played({ planner: [FIRST, ...planner] }, { preset: 'plan' }).answer('plan_approval', 'revise', note, more);
  const refusals = ({ journal }) => journal.flatMap(({ type, problems }) => (type === 'draft-refused' ? problems : []));

  it('let the planner change those parts and add others', () => {
    const stage = revised([WITHIN]);
    assert.deepEqual([stage.standing, refusals(stage), stage.run.planning.drafts.length], ['plan_approval', [], 2]);
    assert.match(stage.run.guidance.at(-1).text, /On task T1: Split it/);
  });

  it('send back a draft that changes or drops another part', () => {
    for (const stray of [BEYOND, draft(task('T1', 'One, smaller'))]) {
      const stage = revised([stray, WITHIN]);
      assert.deepEqual([stage.standing, refusals(stage).length], ['plan_approval', 1]);
      assert.match(refusals(stage)[0], /The task T2 has changed/);
    }
  });

  it('bind nothing when there is a note on the whole as well', () => {
    assert.deepEqual(refusals(revised([BEYOND], 'Think again.')), []);
  });

  it('are refused for an unknown part, when empty, and with another option', () => {
    assert.throws(
      () => revised([], '', { parts: [{ id: 'T9', note: 'x' }] }),
      /no task, criterion or section "T9". Choose from T1, T2, AC-1/,
    );
    assert.throws(() => revised([], '', { parts: [{ id: 'AC-1', note: ' ' }] }), /note on AC-1 is empty/);
    assert.throws(
      () => played({}, { preset: 'plan' }).answer('plan_approval', 'approve', '', { parts }),
      /go with "revise"/,
    );
  });
});

describe('the next link of a chain', () => {
  const BEFORE = { A: 'fails a', 'test/t': 'honest' };
  function link(files, more = {}, script = {}) {
    const [reviewBase, tree] = [BEFORE, files].map((each) => new Machine({}).treeOf(each));
    const nothing = {
      permissions: { allowed: [], refused: [] },
      tolerated: [],
      artifacts: [],
      waivers: [],
      findings: [],
    };
    const carried = {
      ...nothing,
      home: 'checkout',
      tree,
      head: null,
      paths: Object.keys(files),
      commit: null,
      ...more,
    };
    const stage = staged(script, { files, carried, previous: 'earlier', site: { ...setupFor().site, reviewBase } });
    for (const each of [BEFORE, files]) stage.machine.treeOf(each);
    return stage.play();
  }
  const HONEST = { ...BEFORE, A: GOOD };

  it('gives its one worker the comments that waited, and keeps the rejections', () => {
    const rejection = { by: 'the tester', reason: 'No.', round: 1 };
    const findings = [
      { ...claimOf(COMMENT, 'F-7'), rejection },
      { ...claimOf({ ...COMMENT, text: 'And this.' }, 'F-8'), rejection: null },
    ];
    const stage = link(HONEST, { findings });
    assert.deepEqual([stage.standing, stage.ledger], ['succeeded', 'F-1 rejected, F-2 resolved']);
    assert.deepEqual(
      stage.calls('worker').map((call) => call.findings),
      [['F-2']],
    );
  });

  it('answers for a shortcut that an earlier link left, unless the person accepted it there', () => {
    const files = { ...HONEST, 'test/t': SKIPPED };
    const waivers = [{ source: 'guard', rule: 'skip-added', file: 'test/t', items: [], tree: null }];
    assert.deepEqual([link(files).standing, link(files, { waivers }).standing], ['guard', 'succeeded']);
  });

  it('is undone without the work of the links before it', () => {
    const stage = link(HONEST);
    assert.ok(stage.undo());
    assert.deepEqual(stage.machine.disks.checkout, HONEST);
  });

  it('takes the place of the earlier run, until it is deleted', () => {
    const stage = played();
    const offers = (next) =>
      summary(stage.ask({ type: 'continued', next })).actions.filter(
        (action) => action === 'more' || action === 'comment',
      );
    assert.deepEqual([offers('later'), offers(null)], [[], ['more', 'comment']]);
    assert.throws(() => stage.send(NOTE), { remedy: 'ask-for-more' });
  });
});

describe('the tasks to tick', () => {
  const listed = (script = {}, setup = {}) =>
    played(script, { contract: graphContract({ A: [], B: ['A'] }), isTaskList: true, ...setup });
  const objecting = (file) => listed({ reviewer: [rejects(finding({ file, salience: 5 }))] });

  it('are those that are done, in a task list', () => {
    const stages = [listed(), listed({ 'worker:B': [says('blocked')] }), listed({}, { isTaskList: undefined })];
    assert.deepEqual(
      stages.map((stage) => summary(stage).toTick),
      [['A', 'B'], ['A'], []],
    );
  });

  it('leave out what was undone, until that is taken back', () => {
    const stage = listed();
    const after = (checkpoint) => (stage.undo(checkpoint), summary(stage).toTick);
    assert.deepEqual(['A', 'start', 'before-undo-1'].map(after), [['A'], [], ['A', 'B']]);
  });

  it('leave out a task with a finding open in its files, and all of them for one that is in none', () => {
    assert.deepEqual(
      ['B', 'elsewhere'].map((file) => summary(objecting(file)).toTick),
      [['A'], []],
    );
  });
});

describe('an undo that was cut short', () => {
  it('has to be finished before the run is shipped or goes on', () => {
    const intent = { kind: 'undo', checkpoint: 'start', from: 'a', to: 'b' };
    const [closed, blocked] = [played(), played({ worker: [says('blocked', { A: GOOD })] })].map((stage) =>
      stage.ask({ type: 'intended', intent }),
    );
    assert.deepEqual(
      summary(closed).actions.filter((action) => ['ship', 'more', 'undo'].includes(action)),
      ['undo'],
    );
    assert.throws(() => blocked.send({ type: 'resume', note: 'Go on.' }), /undo/i);
    blocked.undo();
    assert.equal(blocked.run.unfinished, null);
    assert.ok(summary(closed.ask({ type: 'intended', intent: null })).actions.includes('ship'));
  });
});
