// What the panel is told about real runs, which the built command line makes with scripted agents.
import assert from 'node:assert/strict';
import { required } from '../../../src/core/base/errors';
import type { Brief, Summary } from '../../../src/core/views/summary';
import { FROM_PANEL, type PanelRun } from '../../../src/editor/plan-panel/messages';
import { panelRunOf } from '../../../src/editor/plan-panel/panel-run';
import { createPresenter } from '../../../src/editor/plan-panel/presenter';
import { openProject } from '../../../src/runtime/store/project';
import { readSummary } from '../../../src/runtime/store/summaries';
import { PROJECT_ROOT } from '../../support/scratch';
import {
  AGAIN,
  APPROVE,
  BLOCKER,
  DONE,
  finding,
  FIX,
  GOAL,
  ITERATE,
  PLAN_OK,
  planning,
  reject,
  type Result,
  UNIT,
  type World,
  world,
} from '../../support/world';

const NOTHING = { files: [], unsentComments: 0 };

async function viewOf(w: World, { id }: Result): Promise<Summary> {
  return readSummary(await openProject(w.root, { installDir: PROJECT_ROOT, env: w.env, name: 'a test' }), id);
}

describe('the brief of a revised plan', () => {
  const contract = {
    objective: 'Add \x1b]8;;command:quit\x07numbers\u202e',
    criteria: [
      { id: 'AC-1', text: 'sum adds', check_ids: ['unit', 'own'] },
      { id: 'AC-2', text: 'It reads well', human: true },
    ],
    checks: [UNIT, { id: 'own', command: ['sh', '-c', 'true \x1b]; rm x\x07'], runs: 3, required_passes: 2 }],
    tasks: [
      { id: 'T2', deliverable: 'Test it', depends_on: ['T1'], scope: ['test/**'], check_ids: ['own'] },
      { id: 'T1', deliverable: 'Correct the operator', scope: ['src/sum.js'], check_ids: ['unit'] },
    ],
  };
  const revised = {
    ...contract,
    tasks: [{ ...contract.tasks[0], deliverable: 'Test it with negatives' }, contract.tasks[1]],
  };
  const aside = { ...BLOCKER, blocking: false, severity: 'L', claim: 'Floats are not covered' };
  let view: Summary;
  let brief: Brief;

  before(async () => {
    const w = world(
      planning({
        'planner:draft': [
          { reply: { contract } },
          { reply: { contract: revised, fixes: [{ id: 'F-1', change: 'T2 has negatives', row: 'evidence' }] } },
        ],
        'planner:dispose': [{ disposition: 'accepted', reply: {} }],
        'plan_reviewer:coverage': [{ reply: { ...ITERATE.reply, findings: [BLOCKER, aside] } }],
        'plan_reviewer:feasibility': [PLAN_OK],
      }),
    );
    view = await viewOf(w, await w.belay('run', GOAL, '--check', 'node --test', '--max-cost', '3'));
    brief = required(view.brief, 'a brief');
  });

  it('is bound to the hash that the pending approval names', () => {
    assert.deepEqual(
      [brief.version, brief.status, brief.hash],
      [2, 'awaiting approval', view.decisions.find((each) => each.kind === 'plan_approval')?.subject.hash],
    );
    assert.equal(brief.limits.max_cost, 3);
  });

  it('lists tasks after their dependencies, and links only single files', () => {
    assert.deepEqual([brief.tasks.map(({ id }) => id), brief.keyFiles], [['T1', 'T2'], ['src/sum.js']]);
  });

  it('draws attention to a proposed command, the unreviewed revision and a human criterion', () => {
    assert.deepEqual(
      brief.attention.map(({ kind }) => kind),
      ['eyes', 'review', 'human'],
    );
  });

  it('maps each finding to its fix, keeps follow-ups apart, and marks the words that changed', () => {
    assert.deepEqual(
      brief.review?.findings.map(({ id, fix }) => [id, fix?.change]),
      [['F-1', 'T2 has negatives']],
    );
    assert.deepEqual(
      brief.review?.followUps.map(({ claim }) => claim),
      [aside.claim],
    );
    const changed = brief.changes?.parts
      .filter(({ title }) => /^(Task|Check|Criterion) /.test(title))
      .map(({ title, pieces }) => [title, pieces.filter(({ kind }) => kind !== 'same')]);
    assert.deepEqual(changed, [['Task T2', [{ kind: 'added', text: ' with negatives' }]]]);
  });

  it('shows a plan finding that the draft mends as fixed, and not as open too', () => {
    assert.deepEqual(
      view.findings.map(({ fate, isOpen }) => [fate, isOpen]),
      [['fixed', false]],
    );
  });

  it("gives the baseline of the person's check, and of its copy in the plan, and none for the planner's", () => {
    assert.deepEqual(
      brief.checks.map(({ origin, baseline }) => [origin, baseline?.result]),
      [
        ['yours', 'fail'],
        ['planner', undefined],
        ['yours', 'fail'],
      ],
    );
  });

  it('reaches the page once, with no escapes, and with nothing of a command hidden', () => {
    const present = createPresenter(() => ({ more: 'Half typed' }));
    const [first, second] = [present(view, NOTHING, 0), present(view, NOTHING, 0)];
    assert.ok(first.type === 'show' && first.brief !== 'unchanged' && second.type === 'show');
    assert.equal(first.brief?.summary, 'Add numbers');
    const own = first.brief?.checks.find(({ id }) => id === 'own');
    assert.deepEqual([own?.origin, own?.terms], ['planner', ['must pass 2 of 3 runs']]);
    assert.match(own?.command ?? '', /rm x/);
    assert.deepEqual([second.brief, first.kept, second.kept], ['unchanged', { more: 'Half typed' }, undefined]);
  });
});

describe('the report in the panel', () => {
  async function reportAfter(w: World, ...args: string[]): Promise<PanelRun> {
    return panelRunOf(await viewOf(w, await w.quick(...args)), NOTHING, 0);
  }
  const proofOf = (run: PanelRun): unknown[] =>
    ['checks', 'review'].map((row) => run.report?.proof.find(({ id }) => id === row)?.state);

  it('counts open findings by round, and says that a partial cost is a floor', async () => {
    const run = await reportAfter(
      world({ worker: [{ ...AGAIN, usage: { cost_usd: 0.25 } }], reviewer: [reject(finding()), APPROVE] }),
    );
    assert.deepEqual([run.title, run.commands], ['Succeeded', ['view-changes', 'ship', 'undo']]);
    assert.deepEqual(
      run.rounds.map(({ open }) => open),
      [1, 0],
    );
    assert.equal(run.cost, '$0.50+');
    assert.deepEqual(
      run.meters.filter(({ share }) => share === null).map(({ text }) => text),
      ['unknown, limit 250M'],
    );
    assert.deepEqual(proofOf(run), ['met', 'met']);
  });

  it('says that a run without review was not reviewed', async () => {
    const run = await reportAfter(world({ worker: [FIX] }), '--no-review');
    assert.deepEqual([run.labels, run.cost, proofOf(run)[1]], [['not reviewed'], 'unknown', 'none']);
  });

  it('leads with Apply while only a worktree has the result, and with the undo after one', async () => {
    const w = world({ worker: [FIX] });
    const result = await w.quick('--isolation', 'worktree');
    const lead = async (): Promise<unknown[]> => {
      const { title, commands } = panelRunOf(await viewOf(w, result), NOTHING, 0);
      return [title, commands];
    };
    assert.deepEqual(await lead(), ['Succeeded in a worktree', ['apply', 'view-changes', 'ship', 'undo']]);
    await w.belay('ship', '--apply');
    assert.deepEqual(await lead(), ['Succeeded', ['view-changes', 'ship', 'undo']]);
    await w.belay('undo');
    assert.deepEqual(await lead(), ['Undone', ['redo', 'view-changes']]);
  });

  it('claims no proof for a run that ran out, and offers to raise its limits', async () => {
    const run = await reportAfter(
      world({ worker: [{ write: { 'src/other.js': '' }, reply: DONE }] }),
      '--max-iterations',
      '1',
    );
    assert.deepEqual([run.title, run.commands[0]], ['Limit reached', 'raise-limits']);
    assert.match(run.detail, /^The limit on iterations \(1\) is used up/);
    assert.deepEqual(proofOf(run), ['unmet', 'unmet']);
  });
});

describe('messages from the panel', () => {
  const answer = { type: 'answer', decision: 'D1', option: 'approve' };
  const REFUSED = {
    'any other command': { type: 'command', runId: null, command: 'workbench.action.quit' },
    'a request that it has no button for': { type: 'request', runId: 'r', request: { type: 'set-rope', rope: 5 } },
    'a limit that is not finite': {
      type: 'request',
      runId: 'r',
      request: { ...answer, limits: { max_cost: Infinity } },
    },
    'a path for a run': { type: 'keep', runId: '../settings.json', values: {} },
    'too many workers': { type: 'request', runId: 'r', request: { ...answer, profile: { workers: 9 } } },
  };
  for (const [name, message] of Object.entries(REFUSED)) {
    it(`refuses ${name}`, () => assert.equal(FROM_PANEL.safeParse(message).success, false));
  }
});

describe('a run that only planned', () => {
  it('offers to run or edit its plan', async () => {
    const w = world(planning());
    const run = panelRunOf(await viewOf(w, await w.belay('run', GOAL, '--plan-only')), NOTHING, 0);
    assert.deepEqual([run.title, run.commands], ['Planned', ['run-plan', 'edit-plan']]);
  });
});
