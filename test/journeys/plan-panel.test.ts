// The Plan panel on the installed .vsix. Each test goes on from where the one before it left the run.
import assert from 'node:assert/strict';
import type { Locator } from 'playwright-core';
import { photographFailure, startWorkbench, type Workbench } from '../support/workbench';
import { DONE, exits, FIX, GOAL, planning, type Step, type World, world } from '../support/world';
import { picture, SETTINGS } from './journey';
import { SECTIONS } from './main-job';

const HOSTILE = '<img src=x> [quit](command:workbench.action.quit)';

function draft(deliverable: string): Step {
  const contract = {
    objective: `\x1b[31mAdd the operands ${HOSTILE}`,
    criteria: [
      { id: 'AC-1', text: 'sum adds', check_ids: ['unit'] },
      { id: 'AC-2', text: 'The code reads well', human: true },
    ],
    checks: [{ id: 'unit', command: ['npm', 'test'] }],
    tasks: [{ id: 'T1', deliverable, scope: ['src/sum.js'], check_ids: ['unit'] }],
  };
  return { reply: { contract, sections: SECTIONS } };
}

describe('the Plan panel', function () {
  this.timeout(300_000);
  this.bail(true);
  let w: World;
  let bench: Workbench;
  const button = (name: string | RegExp): Locator => bench.ui.plan.getByRole('button', { name, exact: true });
  const shows = (text: string | RegExp): Promise<void> => bench.ui.plan.getByText(text).first().waitFor();
  const heading = (name: string): Promise<void> => bench.ui.plan.getByRole('heading', { name }).waitFor();

  before(async () => {
    const planner = [draft('Correct the operator'), draft('Correct the operator without coercion')];
    w = world();
    const script = planning({
      planner,
      worker: [
        { write: FIX.write, reply: { ...DONE, proves: [{ criterion: 'AC-1', tests: ['adds'] }] }, hold: 'turn' },
      ],
    });
    w.script({ worker: [{ reply: { status: 'blocked', summary: 'It needs a key' } }] });
    exits(await w.quick(), 4);
    w.outside('stage/calls.jsonl', '');
    w.script(script);
    bench = await startWorkbench({
      folder: w.root,
      settings: SETTINGS,
      env: w.env,
    });
  });
  afterEach(function () {
    return photographFailure(bench, this.currentTest);
  });
  after(() => bench?.stop());

  it('reveals a new brief without taking the focus, and keeps its text as text', async () => {
    await bench.ui.palette('Belay: Start Loop');
    await bench.ui.enter(/goal|done/i, GOAL);
    await bench.ui.pick('Plan first');
    await shows('Plan v1');
    assert.equal(await bench.ui.plan.getByRole('heading', { level: 1 }).innerText(), `Add the operands ${HOSTILE}`);
    assert.equal(await bench.ui.plan.locator('a, img').count(), 0);
    assert.equal(await bench.page.locator('iframe:focus, .auxiliarybar :focus').count(), 0);
  });

  it('shows how the checks did before any work', async () => {
    await shows(/already fails before any work/);
    await picture(bench, 'brief');
  });

  it('opens a key file', async () => {
    await button(/^Files and scope/).click();
    await button('src/sum.js').click();
    await bench.ui.tab('sum.js').waitFor();
  });

  it('sends a note on one task to the planner, and shows what v2 changed', async () => {
    await button('Add a note on T1').click();
    await bench.ui.plan.getByRole('textbox', { name: 'Note on T1' }).fill('Do not coerce strings');
    await button('Request changes').click();
    await shows('only those parts change');
    await picture(bench, 'brief-note');
    await button('Request changes').click();
    await shows('Plan v2');
    assert.match(w.calls('planner').at(-1)?.prompt ?? '', /T1.*Do not coerce strings/);
    await shows('Do not coerce strings');
    assert.equal((await bench.ui.plan.locator('ins').first().innerText()).trim(), 'without coercion');
  });

  it('keeps a plan and its edits through a look at another run and a reload, and runs nothing', async () => {
    await button(/^Profile and limits/).click();
    await bench.ui.plan.getByRole('textbox', { name: 'Cost in USD' }).fill('2.5');
    await bench.ui.showActivity('Explorer');
    const history = await bench.ui.expand('Belay History');
    await history.getByRole('treeitem', { name: /· Blocked/ }).click();
    await heading('Blocked');
    await history.getByRole('treeitem', { name: /· Plan ready/ }).click();
    await button('Leave pending').click();
    await shows('is left pending');
    await bench.page.reload();
    await shows('Plan v2');
    assert.deepEqual(w.calls('worker'), []);
  });

  it('runs with the limits as they were edited', async () => {
    await bench.ui.plan.getByRole('textbox', { name: 'Iterations' }).fill('7');
    await button('Approve and run').click();
    await heading('Checks already fail');
    await picture(bench, 'baseline');
    await button('Fix them').click();
    await button('maker is working on T1').waitFor();
    await shows(/^\d of 7$/);
    await shows('unknown, limit $2.50');
    const { limits } = (await w.belay('status')).json;
    assert.deepEqual([limits.max_iterations, limits.max_cost], [7, 2.5]);
  });

  it('closes only when the person has attested, and then shows the changes', async () => {
    w.release('turn');
    await heading('Ready for you to sign');
    await shows('The code reads well');
    await picture(bench, 'attestation');
    assert.equal((await w.belay('status')).outcome, null);
    await button('Attest').click();
    await heading('Succeeded');
    await shows('Passing on the final code');
    await shows('signed for the final code');
    await button('adds').click();
    await bench.ui.tab('sum.test.js').waitFor();
    await bench.ui.statusBar.getByText('Ln 4, Col 1').waitFor();
    await button('View Changes').click();
    await bench.page.locator('.multiDiffEntry', { hasText: 'sum.js' }).waitFor();
  });

  it('has broken no Content Security Policy', () => {
    assert.deepEqual(bench.cspViolations, []);
  });
});
