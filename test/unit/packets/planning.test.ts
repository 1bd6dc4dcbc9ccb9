import assert from 'node:assert/strict';
import { commandCheck } from '../../../src/core/contract/contract';
import type { Event } from '../../../src/core/events/evolve';
import type { Draft, Frame, Row } from '../../../src/core/model/plan';
import { profileFor } from '../../../src/core/model/policy';
import { ROWS } from '../../../src/core/model/rows';
import type { Run } from '../../../src/core/model/run';
import type { Preset } from '../../../src/core/model/setup';
import { compose, contractWith, holds, raised, runAfter } from './sample';

const STANDING_ROWS: Row[] = ['direction', 'scope', 'evidence', 'handoff'];
const FRAME: Frame = {
  direction: {
    ...{ source: 'request', goal: 'Make sum add', spec: null, nonGoals: [], constraints: [] },
    criteria: [{ id: 'AC-1', text: 'sum adds', confirmed: true }],
    assumptions: [{ text: 'Inputs are numbers', confirmed: false }],
  },
  ...{ mode: 'light', reason: 'Small.', triggers: [], showPlan: false, rows: STANDING_ROWS },
  facts: [{ topic: 'Who calls sum?', summary: 'Only the tests do' }],
};

function drafted(mark: string, rival = false): Event {
  const draft: Draft = {
    ...{ version: 1, hash: mark, summary: 'Add', fixes: [], profile: profileFor(runAfter().setup.settings, null) },
    contract: contractWith({ tasks: [{ id: 'T1', deliverable: `Task of ${mark}`, check_ids: ['unit'] }] }),
    sections: STANDING_ROWS.map((row) => ({ row, text: `${mark} on ${row}` })),
  };
  return { type: 'draft-accepted', draft, rival };
}

function planned(preset: Preset, ...events: Event[]): Run {
  const checks = {
    givenChecks: [commandCheck('check-1', ['make', 'it'])],
    projectChecks: [commandCheck('lint', ['lint'])],
  };
  return runAfter([{ type: 'plan-framed', frame: FRAME }, ...events], { preset, contract: null, ...checks });
}

const planner = async (run: Run, more = {}): Promise<string> =>
  (await compose(run, 'planner', { step: 'draft', ...more })).packet;

describe('the packets of planning', () => {
  it('asks the router for a spec only after an interview', async () => {
    holds((await compose(planned('plan'), 'router')).packet, ['Make sum add', 'make it'], ['`spec`']);
    const interviewed = planned(
      'plan',
      { type: 'questions-put', questions: ['Better how?'], interview: true },
      { type: 'guidance-given', kind: 'ruling', text: 'Answered: faster' },
    );
    holds((await compose(interviewed, 'router')).packet, ['write `spec`', 'Better how?', 'Answered: faster']);
  });

  it('gives the router its earlier reply and the notes, once there are any', async () => {
    const run = planned('plan');
    holds((await compose(run, 'router')).packet, [], ['earlier reply', 'other agents found']);
    const replies = {
      router: { reason: 'It touches the parser' },
      analyst: { summary: 'Zero', criteria: ['0 + 0 is 0'] },
    };
    for (const [role, reply] of Object.entries(replies)) {
      run.calls[role] = { faults: [], answer: { call: { role, key: role, topic: 'Edges' }, reply } };
    }
    holds((await compose(run, 'router')).packet, ['It touches the parser', /Edges.*Zero.*0 \+ 0 is 0/]);
  });

  it('tells the planner what runs whatever it plans', async () => {
    const run = planned('plan');
    holds(await planner(run), [], ['at the close whatever', 'before the checks']);
    Object.assign(run.setup, { givenChecks: [], toolchain: { scripts: [['make', 'docs']] } });
    run.setup.settings.prepare = [['npm', 'run', 'build']];
    holds(await planner(run), ['at the close whatever', /before the checks[^#]*npm run build/, 'make docs']);
  });

  it('gives an explorer and an analyst their own topic and the confirmed spec', async () => {
    const run = planned('plan', { type: 'spec-confirmed', spec: 'It adds integers' });
    for (const role of ['explorer', 'analyst'] as const) {
      holds((await compose(run, role, { topic: 'What of overflow?' })).packet, [
        'What of overflow?',
        'It adds integers',
      ]);
    }
  });

  it('gives the planner the direction, the facts and the checks', async () => {
    const present = ['AC-1: sum adds (confirmed)', 'Inputs are numbers (inferred)', 'Only the tests do', 'first draft'];
    holds(await planner(planned('plan')), [...present, '{"id":"check-1","command":["make","it"]}', '"id":"lint"']);
  });

  it('gives planner and reviewers the identical block of rows, and names no inactive one', async () => {
    const run = planned('plan', drafted('v1'));
    const blocks = [];
    for (const role of ['planner', 'plan_reviewer'] as const) {
      const { instructions, packet } = await compose(run, role, { step: 'draft', lens: 'coverage' });
      const inactive = Object.entries(ROWS).filter(([row]) => !STANDING_ROWS.includes(row as Row));
      const traces = inactive.flatMap(([row, { asks }]) => [`\`${row}\``, asks]);
      holds(instructions + packet, [], [...traces, /rollout|stack|simplicity|budget|validation|parallel/i]);
      blocks.push(/## Active rows\n[^#]+/.exec(packet)?.[0] ?? '');
    }
    holds(
      blocks[0] ?? '',
      STANDING_ROWS.map((row) => ROWS[row].asks),
    );
    assert.equal(blocks[0], blocks[1]);
  });

  for (const [preset, one, other] of [
    ['plan', 'feasibility', 'coverage'],
    ['converge', 'self', 'external'],
  ] as const) {
    it(`makes the ${one} and ${other} reviewers' prompts identical but for that word`, async () => {
      const promptFor = async (lens: string): Promise<string> => {
        const { instructions, packet } = await compose(planned(preset, drafted('v1')), 'plan_reviewer', { lens });
        return (instructions + packet).replaceAll(lens, 'LENS');
      };
      assert.equal(await promptFor(one), await promptFor(other));
      holds(await promptFor(one), ['Task of v1', 'v1 on evidence', 'Your lens: LENS']);
    });
  }

  it('keeps the two first plans of a converge run blind, and shows both for the merge', async () => {
    const rival: Event = { type: 'rival-proposed', plan: 'The other way' };
    holds(await planner(planned('converge', rival)), ['AC-1'], ['The other way', 'Only the tests do']);
    holds(
      (await compose(planned('converge', drafted('own', true)), 'ideator')).packet,
      ['AC-1'],
      ['Task of own', 'own on'],
    );
    holds(await planner(planned('converge', rival, drafted('own', true))), ['Merge', 'The other way', 'Task of own']);
  });

  it('has the planner class blockers, mend them, or in a converge run answer them', async () => {
    const plan = { basis: 'AC-1', row: 'evidence', consequence: 'A wrong sign ships', waivable: true };
    const events = [drafted('v1'), raised('F-1', { source: 'plan', file: null, plan })];
    const shown = ['Task of v1', 'Claim of F-1', 'A wrong sign ships'];
    const findings = ['F-1'];
    holds(await planner(planned('plan', ...events), { step: 'dispose', findings }), [...shown, '`dispositions`: F-1']);
    holds(await planner(planned('plan', ...events), { findings }), [...shown, '`fixes`: F-1'], ['`responses`']);
    holds(await planner(planned('converge', ...events), { findings }), [...shown, '`responses`']);
    const review = await compose(planned('converge', ...events), 'plan_reviewer', { lens: 'self', findings });
    holds(review.packet, ['`prior`: F-1', 'Every finding counts']);
  });

  it("shows the planner the person's request, the latest refusal and the plan of an earlier cycle", async () => {
    const refusals = ['an old problem', 'T1 has no check'].map((problem): Event => ({
      type: 'draft-refused',
      problems: [problem],
    }));
    const revising = planned('plan', drafted('v1'), { type: 'revision-requested', note: 'Split it' }, ...refusals);
    holds(await planner(revising), ['Revise your draft', 'Split it', 'T1 has no check'], ['an old problem']);
    const again = planned('plan', drafted('v1'), { type: 'planning-restarted' }, { type: 'plan-framed', frame: FRAME });
    holds(await planner(again), ['## An earlier plan', 'Task of v1', 'first draft']);
  });
});
