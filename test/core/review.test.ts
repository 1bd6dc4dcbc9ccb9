import assert from 'node:assert/strict';
import { audit } from '../../src/core/rules/audit';
import { assuranceOf } from '../../src/core/views/status';
import { GOOD } from './support/checks';
import { APPROVES, DISPUTES, finding, played, rejects, reviews, says, WORKS } from './support/script';
import { graphContract } from './support/stage';

const RAISES = rejects(finding());
const other = (more = {}) => finding({ claim: 'Something else', ...more });
const polish = (claim: string) => reviews('reject', 'fixed', finding({ severity: 'L', claim }));

describe('review', () => {
  describe('the ledger', () => {
    const CASES = {
      'a finding beside an approval still counts': [
        [reviews('approve', 'open', finding()), APPROVES],
        'F-1 resolved',
        2,
      ],
      'a rejection that names nothing becomes a finding': [[rejects(), APPROVES], 'F-1 resolved', 2],
      'the same file, quote and claim is the same finding': [[RAISES, RAISES, APPROVES], 'F-1 resolved', 3],
      'a finding called fixed and raised again stays open': [
        [RAISES, reviews('reject', 'fixed', finding()), APPROVES],
        'F-1 resolved',
        3,
      ],
      'a rewording supersedes': [
        [RAISES, rejects(other({ supersedes: 'F-1' })), APPROVES],
        'F-1 resolved, F-2 resolved',
        3,
      ],
      'a duplicate of an open finding is linked to it': [
        [RAISES, rejects(other({ duplicate_of: 'F-1' })), APPROVES],
        'F-1 resolved, F-2 resolved',
        3,
      ],
      'a blank reference is none': [[RAISES, rejects(finding({ supersedes: '' })), APPROVES], 'F-1 resolved', 3],
      'a finding that is split keeps both halves': [
        [RAISES, rejects(other({ supersedes: 'F-1' }), other({ claim: 'And this', supersedes: 'F-1' })), APPROVES],
        'F-1 resolved, F-2 resolved, F-3 resolved',
        3,
      ],
      'a fixed finding that `prior` calls open is reopened': [
        [
          RAISES,
          reviews('reject', 'fixed', other()),
          {
            reply: {
              verdict: 'approve',
              prior: [
                { id: 'F-1', state: 'open', evidence: 'It came back.' },
                { id: 'F-2', state: 'fixed', evidence: 'Read it.' },
              ],
            },
          },
          APPROVES,
        ],
        'F-1 resolved, F-2 resolved',
        4,
      ],
      'an unknown reference is a new finding': [[rejects(finding({ supersedes: 'F-9' })), APPROVES], 'F-1 resolved', 2],
    };
    for (const [rule, [reviewer, ledger, rounds]] of Object.entries(CASES)) {
      it(rule, () => {
        const stage = played({ reviewer });
        assert.deepEqual([stage.standing, stage.ledger, stage.run.rounds.length], ['succeeded', ledger, rounds]);
      });
    }

    it('reopens a resolved finding for its duplicate', () => {
      const reviewer = [
        RAISES,
        reviews('reject', 'fixed', other()),
        reviews('reject', 'fixed', finding({ claim: 'Back', duplicate_of: 'F-1' })),
        APPROVES,
      ];
      const { run } = played({ reviewer });
      assert.deepEqual(
        run.rounds.map(({ result }) => result.stillOpen),
        [['F-1'], ['F-2'], ['F-1'], []],
      );
    });

    for (const [quote, ledger] of [
      ['good', 'F-1 rejected, F-2 resolved'],
      [' good\n', 'F-1 rejected, F-2 resolved'],
      ['goo', 'F-1 rejected, F-2 resolved'],
      ['new evidence', 'F-1 open, F-2 resolved'],
    ]) {
      it(`ends with ${ledger} when a rejected finding is repeated with the quote ${JSON.stringify(quote)}`, () => {
        const reviewer = [
          rejects(finding({ salience: 4 }), other()),
          reviews('reject', 'fixed', finding({ quote, duplicate_of: 'F-1' })),
          APPROVES,
        ];
        const stage = played({ reviewer }).answer('finding', 'reject', 'It is meant');
        assert.deepEqual([stage.standing, stage.ledger], [ledger.includes('open') ? 'finding' : 'succeeded', ledger]);
      });
    }

    const GRAVE = { severity: 'H', salience: 5 };
    for (const [what, reviewer] of Object.entries({
      repeat: [RAISES, rejects(finding(GRAVE))],
      duplicate: [RAISES, rejects(other({ ...GRAVE, duplicate_of: 'F-1' }))],
      relapse: [RAISES, reviews('reject', 'fixed', other()), reviews('reject', 'fixed', finding(GRAVE))],
    })) {
      it(`takes the weight of a graver ${what}, and asks about it`, () => {
        const { run, standing } = played({ reviewer });
        assert.deepEqual([standing, run.findings[0].severity, run.findings[0].salience], ['finding', 'H', 5]);
      });
    }

    it('shows the person how a disputed finding was reworded', () => {
      const reviewer = [RAISES, rejects(other({ supersedes: 'F-1' }))];
      const stage = played({ worker: [WORKS, DISPUTES], reviewer });
      assert.equal(stage.ledger, 'F-1 disputed');
      assert.match(stage.run.decisions[0].detail, /The reviewer says: .*Something else/);
    });

    it("keeps the person's action when a finding that they modified comes back", () => {
      const reviewer = [RAISES, rejects(), reviews('reject', 'fixed', other()), reviews('reject', 'fixed', finding())];
      const stage = played({ worker: [WORKS, DISPUTES, WORKS], reviewer }).answer('dispute', 'modify', 'Document it');
      assert.deepEqual([stage.ledger, stage.run.findings[0].requiredAction], ['F-1 open, F-2 resolved', 'Document it']);
    });

    it('drops the ruling on a finding that new evidence reopens, which can then be disputed anew', () => {
      const worker = [WORKS, says('done', {}, { responses: [{ id: 'F-1', response: 'disputed' }] }), WORKS, DISPUTES];
      const reopens = reviews('reject', 'fixed', finding({ quote: 'new evidence', duplicate_of: 'F-1' }));
      const stage = played({ worker, reviewer: [rejects(finding(), other()), rejects(), reopens, rejects()] });
      stage.answer('dispute', 'reject', 'It is meant').answer('stall', 'continue');
      assert.deepEqual([stage.standing, stage.ledger], ['dispute', 'F-1 disputed, F-2 resolved']);
      assert.deepEqual(stage.run.guidance, []);
    });

    it("is not closed by the worker's word, or by a reviewer's silence", () => {
      const stage = played({ reviewer: [RAISES, { reply: { verdict: 'approve' } }] });
      assert.deepEqual(
        [stage.standing, stage.ledger, stage.calls('worker').length, stage.run.rounds[1].result],
        ['agent_unavailable', 'F-1 open', 2, null],
      );
    });

    it('does not review an unchanged tree again, and counts "fixed" with no change as a stall', () => {
      const stage = played({ worker: [WORKS, says('done')], reviewer: [RAISES] }, { preset: 'contract' });
      assert.deepEqual(
        [stage.standing, stage.calls('reviewer').length, stage.calls('worker').length],
        ['blocked', 1, 3],
      );
    });

    it('keeps the findings and drops the approval when the tree changes during review', () => {
      const edits = (call, stage) => (stage.machine.edit('checkout', { mine: 'edited' }), APPROVES(call));
      const { run, machine } = played({ reviewer: [edits, APPROVES] });
      assert.deepEqual([run.end.outcome, run.rounds.length, machine.checksRun], ['succeeded', 2, 3]);
    });

    it('needs a reason for a rejection, and records who gave it and when', () => {
      const stage = played({ reviewer: [rejects(finding({ salience: 5 }))] });
      assert.throws(() => stage.answer('finding', 'reject', '  '), /needs a note/);
      stage.send({ type: 'reject-findings', findings: ['F-1'], reason: 'It is meant' });
      assert.deepEqual(
        [stage.play().standing, stage.run.findings[0].rejection],
        ['succeeded', { by: 'the tester', reason: 'It is meant', round: 1 }],
      );
    });
  });

  describe('a dispute', () => {
    const disputed = (heard = rejects()) =>
      played({ worker: [WORKS, DISPUTES, WORKS], reviewer: [RAISES, heard, APPROVES] }, { settings: { rope: 5 } });

    for (const [option, ledger, action] of [
      ['uphold', 'F-1 resolved', 'Mend it'],
      ['modify', 'F-1 resolved', 'The note'],
      ['reject', 'F-1 rejected', 'Mend it'],
    ]) {
      it(`ends with ${ledger} on "${option}"`, () => {
        const stage = disputed();
        assert.equal(stage.run.decisions[0].id, 'D-F-1');
        assert.match(stage.run.decisions[0].detail, /worker says: See the change[^]*reviewer says: Still open/);
        stage.answer('dispute', option, 'The note');
        assert.deepEqual(
          [stage.standing, stage.ledger, stage.run.findings[0].requiredAction],
          ['succeeded', ledger, action],
        );
      });
    }

    it('goes to the person even when the reviewer gives way, or rewords it', () => {
      assert.equal(disputed(APPROVES).standing, 'dispute');
      assert.equal(disputed(rejects(other({ supersedes: 'F-1' }))).standing, 'dispute');
    });

    it('is asked even when no round is left, or the worker stops over it', () => {
      const script = { worker: [WORKS, DISPUTES], reviewer: [RAISES, rejects()] };
      assert.equal(
        played(script, { limits: { max_reviews: 1 } }).answer('dispute', 'reject', 'No').standing,
        'succeeded',
      );
      const stops = says('blocked', {}, { responses: [{ id: 'F-1', response: 'disputed' }] });
      assert.equal(
        played({ ...script, worker: [WORKS, stops] }).answer('dispute', 'reject', 'No').standing,
        'succeeded',
      );
    });

    it('cannot be opened again after a ruling', () => {
      const stage = played({ worker: [WORKS, DISPUTES], reviewer: [RAISES, rejects()] }).answer('dispute', 'uphold');
      assert.deepEqual([stage.standing, stage.calls('reviewer').length], ['blocked', 2]);
    });
  });

  describe('the rope', () => {
    for (const rope of [1, 2, 3, 4, 5]) {
      it(`at ${rope} asks about findings and choices above it`, () => {
        for (const salience of [1, 2, 3, 4, 5]) {
          const found = played({ reviewer: [rejects(finding({ salience })), APPROVES] }, { settings: { rope } });
          const chosen = played(
            { worker: [says('done', { A: GOOD }, { choices: [{ text: 'A table', salience }] })] },
            { settings: { rope } },
          );
          assert.deepEqual(
            [found.standing, chosen.standing],
            salience > rope ? ['finding', 'design_choice'] : ['succeeded', 'succeeded'],
          );
        }
      });
    }

    it('at 0 asks after every round', () => {
      assert.equal(played({}, { settings: { rope: 0 } }).answer('round', 'continue').standing, 'succeeded');
    });

    it('can be changed during a run', () => {
      const stage = played({
        reviewer: [rejects(finding({ salience: 4 })), reviews('reject', 'fixed', other({ salience: 5 })), APPROVES],
      });
      stage.send({ type: 'set-rope', rope: 5 });
      assert.equal(stage.answer('finding', 'fix').standing, 'succeeded');
    });

    it('gives a redirected choice another turn', () => {
      const stage = played({
        worker: [says('done', { A: GOOD }, { choices: [{ text: 'A table', salience: 4 }] }), WORKS],
      });
      assert.deepEqual(
        [stage.answer('design_choice', 'redirect', 'A list').standing, stage.calls('worker').length],
        ['succeeded', 2],
      );
    });

    const ALWAYS = {
      'a finding open in its third round': [[RAISES, rejects()], {}, 'stall', 3],
      'a finding reworded in every round': [
        [RAISES, rejects(other({ supersedes: 'F-1' })), rejects(finding({ claim: 'Third', supersedes: 'F-2' }))],
        {},
        'stall',
        3,
      ],
      'two rounds left': [[RAISES, reviews('reject', 'fixed', other())], { max_reviews: 4 }, 'round_limit', 2],
      'a second round of polish': [[polish('One'), polish('Two')], {}, 'round_limit', 2],
    };
    for (const [what, [reviewer, limits, kind, rounds]] of Object.entries(ALWAYS)) {
      it(`at 5 still asks about ${what}`, () => {
        const stage = played({ reviewer }, { limits, settings: { rope: 5 } });
        assert.deepEqual([stage.standing, stage.run.rounds.length], [kind, rounds]);
        assert.equal(stage.answer(kind, kind === 'stall' ? 'reject' : 'defer', 'Later').standing, 'succeeded');
      });
    }
  });

  describe('reviewers', () => {
    const CRASHES = { fault: 'crash' };

    it('are retried once, then replaced by the fallback, at no cost in rounds or turns', () => {
      const stage = played({ reviewer: [CRASHES, CRASHES, APPROVES] }, { settings: { review: { fallback: 'spare' } } });
      const [{ agent, fallbackFor }] = stage.run.rounds[0].result.reviewers;
      assert.deepEqual(
        [stage.standing, agent, fallbackFor, stage.run.rounds.length, stage.run.iterations],
        ['succeeded', 'spare', 'critic', 1, 1],
      );
    });

    it('can be switched by the person', () => {
      const stage = played({ reviewer: [{ fault: 'auth' }, RAISES, APPROVES] });
      assert.throws(() => stage.answer('agent_unavailable', 'switch', 'nobody'), /maker, critic, spare/);
      assert.deepEqual(
        stage
          .answer('agent_unavailable', 'switch', 'spare')
          .calls('reviewer')
          .map(({ agent }) => agent),
        ['critic', 'spare', 'spare'],
      );
    });

    it("from the worker's vendor are labelled so, or refused on request", () => {
      const alone = { type: 'command', command: ['x'], vendor: 'one', review_sandbox: 'read-only' };
      const agents = { maker: alone, critic: alone, spare: { ...alone, vendor: 'two' } };
      assert.equal(assuranceOf(played({}, { settings: { agents } }).run).review, 'same-vendor');
      const strict = played({}, { settings: { agents, review: { require_cross_vendor: true } } });
      assert.equal(strict.calls('reviewer').length, 0);
      assert.equal(assuranceOf(strict.answer('agent_unavailable', 'switch', 'spare').run).review, 'cross-vendor');
    });

    it('read each task on request, and findings are mended before the next task', () => {
      const stage = played(
        { reviewer: [RAISES, APPROVES] },
        { contract: graphContract({ A: [], B: ['A'] }), settings: { review: { per_task: true } } },
      );
      assert.deepEqual(
        stage.calls().map(({ role, task }) => task ?? role),
        ['A', 'reviewer', 'FIX', 'reviewer', 'B', 'reviewer'],
      );
      assert.deepEqual(
        stage.run.rounds.map(({ remaining }) => remaining),
        [['B'], ['B'], []],
      );
    });
  });

  describe('converge', () => {
    const converge = (script, settings = {}) =>
      played(script, { preset: 'converge', contract: graphContract({ A: [] }), settings });

    it('reviews twice after every turn, and gives the findings to the next', () => {
      const stage = converge({ worker: [says('continue', { A: 'half' }), WORKS], self_reviewer: [RAISES, APPROVES] });
      assert.deepEqual(
        stage.calls('worker').map(({ task, findings }) => [task, ...findings]),
        [['A'], ['A', 'F-1']],
      );
      assert.deepEqual(
        [stage.calls('reviewer').length, stage.calls('self_reviewer').length, stage.run.findings[0].source],
        [2, 2, 'self'],
      );
    });

    it('keeps a finding open that only one reviewer calls fixed', () => {
      const { run } = converge({ reviewer: [RAISES, APPROVES], self_reviewer: [APPROVES, rejects(), APPROVES] });
      assert.equal(run.findings[0].closedRound, 3);
    });

    it('is exempt from attestation only at rope 5, with no dispute and no rejection', () => {
      assert.deepEqual(
        [converge({}, { rope: 5 }).standing, converge({}, { rope: 4 }).standing],
        ['succeeded', 'attestation'],
      );
      const disputed = converge({ worker: [WORKS, DISPUTES], reviewer: [RAISES, rejects()] }, { rope: 5 });
      assert.equal(disputed.answer('dispute', 'reject', 'No').standing, 'attestation');
    });

    it('goes back to work when attestation is reopened', () => {
      const stage = converge({}).answer('attestation', 'reopen', 'Not yet').answer('attestation', 'attest');
      assert.deepEqual([stage.standing, stage.run.rounds.length], ['succeeded', 2]);
    });
  });

  describe('of existing changes', () => {
    const review = (reviewer, A = GOOD) =>
      played({ reviewer }, { preset: 'review', files: { A }, contract: { ...graphContract({ A: [] }), tasks: [] } });

    it('succeeds without a worker when it is clean', () => {
      assert.deepEqual(
        review([APPROVES])
          .calls()
          .map(({ role }) => role),
        ['reviewer'],
      );
    });

    it('offers to fix findings and failing checks, and edits nothing otherwise', () => {
      assert.equal(review([APPROVES], 'broken').answer('review_result', 'fix').standing, 'succeeded');
      assert.equal(review([RAISES, APPROVES]).answer('review_result', 'fix').ledger, 'F-1 resolved');
      const closed = review([rejects(finding({ salience: 5 }))]).answer('review_result', 'close');
      assert.deepEqual([closed.standing, closed.calls('worker').length], ['blocked', 0]);
    });
  });

  describe('the audit', () => {
    const FORGERIES = {
      closing: (event) =>
        event.type === 'check-finished' ? { ...event, evidence: { ...event.evidence, result: 'fail' } } : event,
      ledger: (event) => (event.type === 'finding-resolved' ? { ...event, by: 'worker' } : event),
      rounds: (event) =>
        event.type === 'round-closed' ? { ...event, result: { ...event.result, reviewers: [] } } : event,
      limits: (event) =>
        event.type === 'contract-adopted' ? { ...event, limits: { ...event.limits, max_iterations: 1 } } : event,
      reviewers: (event) =>
        event.type === 'round-closed'
          ? { ...event, result: { ...event.result, reviewers: [{ ...event.result.reviewers[0], agent: 'maker' }] } }
          : event,
    };
    for (const [topic, forge] of Object.entries(FORGERIES)) {
      it(`finds a forgery under ${topic}`, () => {
        const { started, journal } = played({ reviewer: [RAISES, APPROVES] });
        const failures = (events) => audit(started, events).flatMap(({ name, ok }) => (ok ? [] : [name]));
        assert.deepEqual([failures(journal), failures(journal.map(forge))], [[], [topic]]);
      });
    }

    it('runs every fifth round and before success', () => {
      const reviewer = [
        ...[1, 2, 3, 4, 5].map((n) => reviews('reject', 'fixed', finding({ claim: `Fault ${n}` }))),
        APPROVES,
      ];
      const audits = played({ reviewer }).journal.filter(({ type }) => type === 'audit-passed');
      assert.deepEqual(
        audits.map(({ rounds }) => rounds),
        [5, 6],
      );
    });
  });
});
