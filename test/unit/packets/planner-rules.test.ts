// A refused draft costs a call, so the planner hears of each rule first: from its schema, its prompt or its packet.
import assert from 'node:assert/strict';
import { Ajv } from 'ajv';
import * as z from 'zod';
import { composePrompt } from '../../../src/agents/packets/compose';
import { DRAFT_CONTRACT_SCHEMA } from '../../../src/core/contract/schema';
import { blocker, drafts, iterates, played, routes } from '../../core/support/script';
import { PROJECT_ROOT } from '../../support/scratch';
import { REFUSED, UNIT } from '../contract/refusals';
import { holds } from './sample';

/** The words that tell of each refusal which the schema cannot express. */
const TOLD: Record<string, string[]> = {
  'No text is blank': ['a blank objective'],
  'the program and then each argument as an item of its own': ['a command line in one word', 'an empty command'],
  '`required_passes` is at most `runs`, which is 1': ['more passes than runs', 'passes without runs'],
  'Only a `metric` has': ['a bound on a plain check'],
  'a bound that some value can meet': ['a metric with no bound', 'crossed bounds'],
  'a JavaScript regular expression with a group': ['no pattern', 'a broken pattern', 'a pattern with no group'],
  'unique within their list': ['a repeated check', 'a repeated gate'],
  'defined wherever they are named': ['an unknown check', 'an unknown task', 'an unknown gate'],
  'one of these: maker, critic': ['an unknown agent'],
  'makes no cycle': ['a task that needs itself'],
  '`check_ids` names at least one check, unless': ['a task with no check'],
  'Never set both `review` and `human`': ['a criterion with two judges'],
  'stay inside the repository': ['a path outside'],
  '`FIX` and `CLEANUP` are reserved': ['the id FIX', 'the id CLEANUP'],
  'built-in properties': ['the id __proto__'],
  'that one effect and no other': ['a repeated effect'],
  'no check and no side effect': ['an investigation with an effect'],
  '1,000 is the limit': ['1,001 tasks'],
  'Each needs a proof': ['a drafted criterion with no proof'],
  'a task that is no investigation also lists one': ['a drafted criterion with no task'],
};
/** Belay sets the first two itself, and no program takes the third. */
const NOT_THE_PLANNERS = ['"any" of no checks', 'a goal over 200 KB', 'a NUL in a command'];

const REVIEWED = { criteria: [{ id: 'AC-1', text: 'x', review: true }] };
const UNCHECKED = { criteria: [], tasks: [] };
const BLOCKED = { 'plan_reviewer:coverage': [iterates(blocker())] };

/** What the engine says beyond the contract's own rules, the script and setup that draw it, and what was told. */
const DRAFT_REFUSALS: [RegExp, object, object, string][] = [
  [/contract: it is missing/, { planner: [drafts({}, { contract: null })] }, {}, 'Always give the whole plan'],
  [
    /AC-2 .* must be kept/,
    { router: [routes('plan', { criteria: ['a', 'b'] })] },
    {},
    'every criterion of the direction, with its id',
  ],
  [
    /needs at least one check/,
    { planner: [drafts(UNCHECKED)] },
    { noReview: true, givenChecks: [] },
    'needs at least one check',
  ],
  [
    /nobody would rule on AC-1/,
    { planner: [drafts(REVIEWED)] },
    { noReview: true },
    'no criterion may have `review: true`',
  ],
  [/row "scope" has no text/, { planner: [drafts({}, { sections: [] })] }, {}, 'has text for each active row'],
  [
    /fixes: F-1/,
    { ...BLOCKED, planner: [drafts({}, { fixes: [] })] },
    {},
    'the `change` that you made, and the active `row`',
  ],
  [
    /Not found/,
    { planner: [drafts({ checks: [{ id: 'x', command: ['absent'] }] })] },
    {},
    'must exist before any task runs',
  ],
];

/** All that the planner's first call holds, from the run as it was when its first draft came. */
async function toldIn(script: object, setup: object): Promise<{ told: string; refusals: string }> {
  const stage = played(script, { preset: 'plan', ...setup });
  const run = { ...stage.run, planning: { ...stage.run.planning, refusals: [] } };
  const materials = { installDir: PROJECT_ROOT, env: {}, ruleFiles: async () => [] };
  const { instructions, packet } = await composePrompt(run, stage.calls('planner')[0], materials);
  return { told: instructions + packet, refusals: stage.journal.flatMap(({ problems = [] }) => problems).join('\n') };
}

describe('the planner is told', () => {
  it("each of a contract's rules that its schema does not hold it to", async () => {
    const fits = new Ajv().compile(z.toJSONSchema(DRAFT_CONTRACT_SCHEMA, { target: 'draft-7', io: 'input' }));
    const withoutNulls = (value: object): unknown => JSON.parse(JSON.stringify(value, (_, each) => each ?? undefined));
    const allowedBySchema = REFUSED.filter(([, more]) =>
      fits(withoutNulls({ objective: 'x', checks: [UNIT], ...more })),
    );
    const covered = [...Object.values(TOLD).flat(), ...NOT_THE_PLANNERS];
    assert.deepEqual(
      allowedBySchema.filter(([name]) => !covered.includes(name)),
      [],
    );
    holds((await toldIn({}, {})).told, Object.keys(TOLD));
  });

  for (const [refusal, script, setup, words] of DRAFT_REFUSALS) {
    it(`"${words}" before a draft is refused for it`, async () => {
      const { told, refusals } = await toldIn(script, setup);
      assert.match(refusals, refusal);
      holds(told, [words]);
    });
  }
});
