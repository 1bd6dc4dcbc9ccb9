import assert from 'node:assert/strict';
import { NO_TOOLCHAIN } from '../../src/core/model/toolchain';
import {
  APPROVES,
  blocker,
  disposes,
  drafts,
  finding,
  iterates,
  played,
  reviews,
  routes,
  staged,
} from './support/script';

const plan = (script = {}, setup = {}) => played(script, { preset: 'plan', ...setup });
const converge = (script = {}, setup = {}) => played(script, { preset: 'converge', ...setup });
const steps = (stage) =>
  stage
    .calls('planner')
    .map(({ step }) => step)
    .join(' ');
const objecting = (...findings) => ({ 'plan_reviewer:coverage': [iterates(...findings), APPROVES] });
const OWN_CHECK = { checks: [{ id: 'extra', command: ['curl', 'somewhere'] }] };

describe('planning', () => {
  describe('routing', () => {
    it('interviews, has the spec confirmed, and only then plans', () => {
      const router = [
        routes('interview', { questions: ['Which?', 'Why?'] }),
        routes('plan', { spec: 'Spec one' }),
        routes('plan', { spec: 'Spec two', criteria: ['A is good'] }),
      ];
      const stage = plan({ router });
      assert.match(stage.run.decisions[0].detail, /1\. Which\?\n2\. Why\?/);
      stage.answer('question', 'answer', 'That one').answer('spec', 'revise', 'Shorter');
      assert.equal(stage.calls('planner').length, 0);
      const { direction } = stage.answer('spec', 'confirm').run.planning.frame;
      assert.deepEqual(
        [direction.source, direction.criteria],
        ['spec', [{ id: 'AC-1', text: 'A is good', confirmed: true }]],
      );
      assert.equal(stage.standing, 'plan_approval');
    });

    it('never asks the same question twice', () => {
      const stage = plan({ router: [routes('interview', { questions: ['Which?'] })] }).answer(
        'question',
        'answer',
        'That one',
      );
      assert.equal(stage.standing, 'spec');
    });

    for (const [option, standing, planners] of [
      ['accept', 'succeeded', 0],
      ['plan', 'plan_approval', 1],
    ]) {
      it(`recommends the quick loop, and "${option}" leads to ${standing}`, () => {
        const stage = plan({ router: [routes('quick')] }).answer('route', option);
        assert.deepEqual([stage.standing, stage.calls('planner').length], [standing, planners]);
      });
    }

    it('runs at most five explorers side by side, and then the analysts', () => {
      const topics = [...'abcdefg'];
      const stage = plan({
        router: [routes('plan', { explore: topics, gaps: ['gap'] })],
        analyst: [{ reply: { summary: '', questions: ['Keep it?'] } }],
      });
      const started = stage.journal.filter(
        ({ type, work }) => type === 'step-started' && work.call?.role === 'explorer',
      );
      assert.deepEqual([started.length, new Set(started.map(({ at }) => at)).size], [5, 1]);
      assert.equal(stage.answer('question', 'answer', 'Yes').run.planning.frame.facts.length, 6);
    });

    it("keeps the helpers' notes when planning begins again, and asks only about what is new", () => {
      const stage = plan({
        router: [
          routes('plan', { explore: ['old', 'kept'], gaps: ['gap'] }),
          routes('plan', { explore: ['new', 'old'], gaps: ['gap'] }),
        ],
        analyst: [{ reply: { summary: 'Closed.', constraints: ['What the person goes on to overrule'] } }],
        'plan_reviewer:coverage': [reviews('reject', 'open'), APPROVES],
      }).answer('plan_rejected', 'revise', 'Without that constraint');
      const { facts, direction } = stage.run.planning.frame;
      const topics = (list) => list.map(({ topic }) => topic).join(' ');
      assert.deepEqual(
        [topics(stage.calls('explorer')), topics(stage.calls('analyst')), topics(facts), direction.constraints],
        ['old kept new', 'gap', 'old kept gap new', []],
      );
    });

    const ALWAYS = 'direction scope evidence';
    for (const [route, settings, mode, rows] of [
      [{ mode: 'light' }, {}, 'light', `${ALWAYS} handoff`],
      [{}, {}, 'standard', `${ALWAYS} simplicity budget handoff`],
      [{ mode: 'light', triggers: ['migration'] }, {}, 'thorough', `${ALWAYS} simplicity budget rollout risk handoff`],
      [{ mode: 'light', rows: ['tests', 'stack', 'budget', 'nonsense'] }, {}, 'light', `${ALWAYS} tests stack handoff`],
      [{ mode: 'light' }, { workers: 2 }, 'light', `${ALWAYS} parallel handoff`],
      [{ mode: 'light', rows: ['parallel'] }, { workers: 1 }, 'light', `${ALWAYS} handoff`],
    ]) {
      it(`compiles ${JSON.stringify({ ...route, ...settings })} to ${mode}, with the rows ${rows}`, () => {
        const { frame } = plan({ router: [routes('plan', route)] }, { settings }).run.planning;
        assert.deepEqual([frame.mode, frame.rows.join(' ')], [mode, rows]);
      });
    }
  });

  describe('a draft', () => {
    const INVALID = {
      'an unknown dependency': drafts({
        tasks: [{ id: 'T1', deliverable: 'x', check_ids: ['A'], depends_on: ['T9'] }],
      }),
      'a criterion with no proof': drafts({ criteria: [{ id: 'AC-1', text: 'x' }] }),
      'a missing section': drafts({}, { sections: [] }),

      'no contract': drafts({}, { contract: null }),
    };
    for (const [fault, line] of Object.entries(INVALID)) {
      it(`with ${fault} goes back twice at most, and costs no review`, () => {
        assert.equal(plan({ planner: [line, line, drafts()] }).standing, 'plan_approval');
        const stage = plan({ planner: [line] });
        assert.deepEqual(
          [stage.standing, steps(stage), stage.calls('plan_reviewer').length],
          ['plan_rejected', 'draft draft draft', 0],
        );
      });
    }

    it("keeps the person's words, checks and limits whatever the planner says", () => {
      const overreach = {
        objective: 'Something else',
        success_mode: 'any',
        limits: { max_cost: 999 },
        checks: [{ id: 'A', command: ['true'] }],
      };
      const { run } = plan({ planner: [drafts(overreach)] }).answer('plan_approval', 'approve');
      const { objective, success_mode, checks } = run.contract;
      assert.deepEqual(
        [objective, success_mode, checks.map(({ command }) => command), run.limits.max_cost],
        ['The goal', 'all', [['check', 'A']], 25],
      );
    });

    it('with a check that cannot start goes back once, and is then shown with a warning', () => {
      const stage = plan({ planner: [drafts({ checks: [{ id: 'x', command: ['absent'] }] })] }, { autopilot: true });
      assert.deepEqual(
        [stage.standing, steps(stage), stage.run.notices[0].text],
        ['plan_approval', 'draft draft', 'Not found.'],
      );
    });

    it("must keep the direction's criteria", () => {
      const stage = plan({ router: [routes('plan', { criteria: ['One', 'Two'] })] });
      assert.match(stage.run.decisions[0].detail, /AC-2 \(Two\)/);
    });

    it("cannot reword the direction's criteria", () => {
      const { run } = plan({ router: [routes('plan', { criteria: ['A is good, also when large'] })] });
      assert.equal(run.planning.drafts[0].contract.criteria[0].text, 'A is good, also when large');
    });
  });

  describe('the paired review', () => {
    const NOT_BLOCKERS = {
      'is not marked as blocking': { blocking: false },
      'names no requirement': { basis: 'taste' },
      'names an unknown criterion': { basis: 'AC-7' },
      'is about an inactive row': { row: 'rollout' },
      'names no harm': { consequence: '' },
      'offers no remedy': { required_action: '' },
    };
    for (const [lack, more] of Object.entries(NOT_BLOCKERS)) {
      it(`makes a follow-up of a finding that ${lack}`, () => {
        const stage = plan(objecting(blocker(more)));
        assert.deepEqual([steps(stage), stage.ledger, stage.run.planning.review.followUps.length], ['draft', '', 1]);
      });
    }

    it('takes the worse verdict, and a rejection starts a new cycle with a new review', () => {
      const stage = plan({ 'plan_reviewer:feasibility': [reviews('reject', 'open', blocker()), APPROVES] }).answer(
        'plan_rejected',
        'revise',
        'Smaller',
      );
      assert.deepEqual(
        [stage.standing, stage.calls('plan_reviewer').length, stage.calls('router').length, stage.ledger],
        ['plan_approval', 4, 2, 'F-1 resolved'],
      );
    });

    it('waits when a reviewer cannot be had', () => {
      assert.equal(
        plan({ 'plan_reviewer:coverage': [reviews('could_not_review', 'open')] }).standing,
        'agent_unavailable',
      );
    });

    it('takes a thorough pair from two vendors, or records that it could not', () => {
      const router = [routes('plan', { mode: 'thorough' })];
      assert.deepEqual(
        plan({ router })
          .calls('plan_reviewer')
          .map(({ agent }) => agent),
        ['critic', 'maker'],
      );
      const alone = { type: 'command', command: ['x'], vendor: 'one', review_sandbox: 'read-only' };
      assert.match(
        plan({ router }, { settings: { agents: { maker: alone, critic: alone } } }).run.planning.review.note,
        /fell back/,
      );
    });

    it('skips a light plan with a recorded reason, unless nobody would read it', () => {
      const router = [routes('plan', { mode: 'light' })];
      assert.match(plan({ router }).run.planning.review.note, /skipped.*Because/);
      assert.equal(plan({ router }, { autopilot: true }).calls('plan_reviewer').length, 2);
    });

    it("sends a reviewer's change of direction to the person", () => {
      const turning = { reply: { verdict: 'iterate', direction_change: 'Build B instead' } };
      const stage = plan({ 'plan_reviewer:coverage': [turning, APPROVES] }, { autopilot: true });
      assert.deepEqual([stage.standing, steps(stage)], ['disposition', 'draft']);
      assert.equal(stage.answer('disposition', 'redirect', 'Yes, B').standing, 'plan_approval');
    });

    it('lets nobody waive a safety invariant, even if the other reviewer gives a lesser ground', () => {
      const stage = plan({
        'plan_reviewer:feasibility': [iterates(blocker())],
        ...objecting(blocker({ basis: 'safety invariant: no data loss' })),
        'planner:dispose': [disposes('rejected')],
      });
      assert.throws(() => stage.answer('disposition', 'waive', 'Fine'), /not an option/);
      assert.throws(
        () => stage.send({ type: 'reject-findings', findings: ['F-1'], reason: 'Fine' }),
        /cannot be waived/,
      );
    });

    it('sends back a v2 whose map misses a finding', () => {
      const stage = plan({ ...objecting(blocker()), planner: [drafts(), drafts({}, { fixes: [] }), drafts()] });
      assert.deepEqual([steps(stage), stage.run.planning.drafts.length], ['draft dispose draft draft', 2]);
    });
  });

  describe('a revision that comes with the dispositions', () => {
    const sending = (kinds, contract = {}) => ({
      ...objecting(blocker(), blocker({ claim: 'Also wrong' })),
      'planner:dispose': [(call, stage) => drafts(contract, disposes(...kinds)(call).reply)(call, stage)],
    });
    const lastDraft = ({ run }) => run.planning.drafts.at(-1).sections[0].text;

    it('makes five calls before work, where a plan with no blocker takes four', () => {
      const stage = plan(sending([]));
      assert.deepEqual([plan().run.attempts.length, stage.run.attempts.length], [4, 5]);
      assert.deepEqual([stage.standing, lastDraft(stage)], ['plan_approval', 'dispose:1 on direction']);
      assert.equal(stage.answer('plan_approval', 'approve').ledger, 'F-1 resolved, F-2 resolved');
    });

    for (const ruling of ['incorporate', 'waive']) {
      it(`is set aside when the person has to ${ruling} a blocker`, () => {
        const stage = plan(sending(['accepted', 'rejected']));
        assert.deepEqual([stage.standing, stage.run.planning.drafts.length], ['disposition', 1]);
        assert.equal(lastDraft(stage.answer('disposition', ruling, 'Because.')), 'draft:2 on direction');
      });
    }

    it('goes back like any other draft when it is invalid', () => {
      const stage = plan(sending([], { criteria: [{ id: 'AC-1', text: 'x' }] }));
      assert.deepEqual([steps(stage), lastDraft(stage)], ['draft dispose draft', 'draft:3 on direction']);
    });
  });

  describe('every mix of dispositions and rulings on two blockers', () => {
    const paths = [
      ['accepted'],
      ...['rejected', 'deferred', 'direction_change'].flatMap((kind) =>
        ['incorporate', 'waive', 'redirect'].map((ruling) => [kind, ruling]),
      ),
    ];
    for (const mix of paths.flatMap((first) => paths.map((second) => [first, second]))) {
      it(mix.map((path) => path.join(' then ')).join(' with '), () => {
        const stage = plan({
          ...objecting(blocker(), blocker({ claim: 'Also wrong' })),
          'planner:dispose': [disposes(mix[0][0], mix[1][0])],
        });
        const rulings = mix.flatMap(([, ruling]) => ruling ?? []);
        const heard = rulings.slice(0, rulings.indexOf('redirect') + 1 || undefined);
        for (const ruling of heard) {
          assert.equal(stage.run.planning.drafts.length, 1, 'a v2 exists before the person has ruled');
          stage.answer('disposition', ruling, 'Because.');
        }
        const toMend = mix.flatMap(([, ruling], i) => (ruling === 'waive' ? [] : [`F-${i + 1}`]));
        const { cycle, drafts: versions } = stage.run.planning;
        const expected = rulings.includes('redirect') ? [2, 1, [], 4] : [1, toMend.length > 0 ? 2 : 1, toMend, 2];
        assert.deepEqual(
          [cycle, versions.length, versions.at(-1).fixes.map(({ id }) => id), stage.calls('plan_reviewer').length],
          expected,
        );
        assert.equal(stage.answer('plan_approval', 'approve').standing, 'succeeded');
      });
    }
  });

  describe('approval', () => {
    it('runs nothing before it, and stays pending on "later" and across a crash', () => {
      const stage = plan().answer('plan_approval', 'later');
      stage.crash();
      assert.deepEqual(
        [stage.play().standing, stage.machine.checksRun, stage.calls('planner').length],
        ['plan_approval', 0, 1],
      );
    });

    it('binds the hash that was shown', () => {
      const stage = plan();
      const planHash = stage.run.decisions[0].subject.hash;
      stage.answer('plan_approval', 'revise', 'Shorter');
      assert.throws(() => stage.answer('plan_approval', 'approve', undefined, { planHash }), /has changed/);
    });

    it('revises v1 without a review, and plans anew after a v2', () => {
      const stage = plan().answer('plan_approval', 'revise', 'Shorter');
      assert.deepEqual([stage.run.planning.drafts.length, stage.calls('plan_reviewer').length], [2, 2]);
      stage.answer('plan_approval', 'revise', 'Shorter still');
      assert.deepEqual([stage.run.planning.drafts.length, stage.calls('plan_reviewer').length], [1, 4]);
    });

    it("obeys the plan's profile, as the person edited it", () => {
      const profile = { isolation: 'worktree', review_depth: 'thorough', cleanup: true };
      const stage = plan({ planner: [drafts({}, { profile })] }).answer('plan_approval', 'approve', undefined, {
        profile: { cleanup: false },
        limits: { max_cost: 7 },
      });
      const { run } = stage;
      assert.deepEqual(
        [stage.standing, run.home, run.limits.max_cost, run.tasks.length, stage.calls('self_reviewer').length],
        ['succeeded', 'worktree', 7, 1, 1],
      );
    });

    it('comes back to the person when the work outgrows the plan, or meets a new risk', () => {
      const outgrown = plan({ planner: [drafts({}, { profile: { expected_files: 1 } })] }).answer(
        'plan_approval',
        'approve',
      );
      assert.equal(outgrown.answer('design_choice', 'accept').standing, 'succeeded');
      const worker = [{ write: { A: 'good' }, reply: { status: 'done', triggers: ['It deletes data'] } }];
      assert.equal(
        plan({ worker }, { settings: { rope: 5 } }).answer('plan_approval', 'approve').standing,
        'design_choice',
      );
    });

    it('ends as planned with --plan-only', () => {
      assert.deepEqual(
        [plan({}, { planOnly: true }).standing, plan(objecting(blocker()), { planOnly: true }).ledger],
        ['planned', 'F-1 resolved'],
      );
    });
  });

  describe('end to end', () => {
    it('reviews work that was finished on the last iteration, though no turn is left to clean up', () => {
      const stage = plan({}, { autopilot: true, limits: { max_iterations: 1 } });
      assert.deepEqual([stage.standing, stage.calls('reviewer').length], ['exhausted', 1]);
    });

    it('approves a clean plan itself, cleans up, and applies the result', () => {
      const stage = plan({}, { autopilot: true });
      assert.deepEqual(
        [stage.standing, stage.calls('worker').map(({ task, place }) => `${task} ${place}`)],
        ['succeeded', ['T1 worktree', 'CLEANUP worktree']],
      );
      assert.equal(stage.machine.disks.checkout.A, 'good');
    });

    const NEEDS_THE_PERSON = {
      'a v2': objecting(blocker()),
      'a plan that the person asked to see': { router: [routes('plan', { show_plan: true })] },
      'a gate': { planner: [drafts({ approval_gates: [{ id: 'g', description: 'Release' }] })] },
      'exempt paths': { planner: [drafts({ scope: { may_change_checks: ['test/**'] } })] },
      "a looser copy of the person's check": {
        planner: [drafts({ checks: [{ id: 'x', command: ['check', 'A'], runs: 5, required_passes: 1 }] })],
      },
      'a blocker whose requirement is given in words': objecting(blocker({ basis: 'No data is lost' })),
      "a check of the planner's own": { planner: [drafts(OWN_CHECK)] },
    };
    for (const [what, script] of Object.entries(NEEDS_THE_PERSON)) {
      it(`never approves ${what}`, () => {
        const stage = plan(script, { autopilot: true });
        assert.deepEqual([stage.standing, stage.machine.checksRun], ['plan_approval', 0]);
      });
    }

    it("takes the person's check with more arguments as theirs", () => {
      assert.equal(
        plan({ planner: [drafts({ checks: [{ id: 'one', command: ['check', 'A', '--fast'] }] })] }, { autopilot: true })
          .standing,
        'succeeded',
      );
    });

    for (const [check, standing] of [
      [{ command: ['check', 'B', '--fast'] }, 'approves'],
      [{ command: ['make', 'lint'] }, 'approves'],
      [{ command: ['make', 'lint', 'deploy'] }, 'asks about'],
      [{ command: ['check', 'B'], cwd: 'elsewhere' }, 'asks about'],
      [{ command: ['check', 'B'], runs: 5, required_passes: 1 }, 'asks about'],
    ]) {
      it(`${standing} ${JSON.stringify(check)} where the project has such a script`, () => {
        const toolchain = {
          ...NO_TOOLCHAIN,
          scripts: [
            ['check', 'B'],
            ['make', 'lint'],
          ],
        };
        const { run } = plan(
          { planner: [drafts({ checks: [{ id: 'x', ...check }] })] },
          { autopilot: true, toolchain },
        );
        assert.equal(run.planning.approval?.by, standing === 'approves' ? 'Belay' : undefined);
      });
    }

    it('is blocked, with the checkout as it was, when the result conflicts there', () => {
      const reviewer = [(call, stage) => (stage.machine.edit('checkout', { A: 'mine' }), APPROVES(call))];
      const stage = plan({ reviewer }, { autopilot: true });
      assert.deepEqual(
        [stage.standing, stage.machine.disks.checkout, stage.machine.disks.worktree.A],
        ['blocked', { A: 'mine' }, 'good'],
      );
    });
  });

  describe('converge', () => {
    it('reviews the plan in rounds until nothing is open, and counts every finding', () => {
      const stage = converge({ 'plan_reviewer:self': [iterates(finding({ severity: 'L' })), APPROVES] });
      assert.deepEqual(
        [stage.standing, steps(stage), stage.run.rounds.length, stage.ledger],
        ['plan_approval', 'draft draft draft', 2, 'F-1 resolved'],
      );
    });

    it("takes a planner's dispute to the person, and carries the ruling into the work", () => {
      const stage = converge({
        plan_reviewer: [iterates(finding()), iterates(), iterates(), iterates(), APPROVES],
        planner: [drafts({}, {}, 'disputed')],
      });
      stage.answer('dispute', 'reject', 'Out of scope').answer('plan_approval', 'approve');
      assert.deepEqual([stage.standing, stage.ledger], ['attestation', 'F-1 rejected']);
      assert.match(stage.run.guidance[0].text, /Out of scope/);
    });

    for (const [rope, script, standing] of [
      [3, {}, 'plan_approval'],
      [4, {}, 'attestation'],
      [5, {}, 'succeeded'],
      [5, { planner: [drafts(OWN_CHECK)] }, 'plan_approval'],
    ]) {
      it(`first stops for ${standing} at rope ${rope}${script.planner ? ' when the plan needs eyes' : ''}`, () => {
        assert.equal(converge(script, { settings: { rope } }).standing, standing);
      });
    }

    it('asks about a change of direction at any rope', () => {
      const turning = { reply: { verdict: 'iterate', direction_change: 'Build B instead' } };
      const stage = converge({ 'plan_reviewer:external': [turning, APPROVES] }, { settings: { rope: 5 } });
      assert.deepEqual(
        [stage.standing, stage.answer('disposition', 'waive', 'A it is').ledger],
        ['disposition', 'F-1 rejected'],
      );
    });

    it('takes a revision that was under way when the person rejected its finding', () => {
      const stage = staged({ 'plan_reviewer:self': [iterates(finding()), APPROVES] }, { preset: 'converge' });
      stage.play(({ work }) => work.call?.role === 'planner' && work.call.findings.length > 0);
      stage.send({ type: 'reject-findings', findings: ['F-1'], reason: 'No' });
      assert.deepEqual(
        [stage.standing, stage.play().standing, stage.run.planning.drafts.length],
        ['', 'plan_approval', 2],
      );
    });

    it('has a plan-only result attested', () => {
      const stage = converge({}, { planOnly: true }).answer('attestation', 'reopen', 'Add more');
      assert.deepEqual([stage.answer('attestation', 'attest').standing, stage.run.rounds.length], ['planned', 2]);
    });
  });
});
