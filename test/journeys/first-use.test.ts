// A window with no trust, no agent and a folder without git. Its journeys go in order, as they would for a newcomer.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { photographFailure, startWorkbench, type Workbench } from '../support/workbench';
import { finding, FIX, GOAL, reject, waitsFor, world } from '../support/world';
import { panelHeading, panelShows, picture, press, SETTINGS, status, tidy } from './journey';

describe('first use', function () {
  this.timeout(240_000);
  const w = world({ worker: [FIX], reviewer: [reject(finding({ salience: 5 }))] });
  const plain = path.dirname(w.outside('notes/todo.txt', 'Nothing yet\n'));
  let wb: Workbench;
  let ui: Workbench['ui'];

  before(async function () {
    this.timeout(0);
    waitsFor(await w.quick(), 'finding');
    fs.rmSync(w.config);
    const folder = w.outside('both.code-workspace', JSON.stringify({ folders: [{ path: w.root }, { path: plain }] }));
    wb = await startWorkbench({
      folder,
      env: { ...w.env, TMPDIR: w.base, BELAY_DEMO_PACE_MS: '0' },
      settings: SETTINGS,
      trustPrompt: true,
    });
    ({ ui } = wb);
  });
  after(() => wb?.stop());
  afterEach(async function () {
    await photographFailure(wb, this.currentTest);
    await tidy(wb);
  });

  it('reads history and runs nothing until the workspace is trusted', async () => {
    await ui
      .dialog('Do you trust')
      .getByRole('button', { name: /^No, I don't/ })
      .click();
    const history = await ui.expand('Belay History');
    await history.getByRole('treeitem', { name: new RegExp(`${GOAL} · Waiting for you`) }).waitFor();
    await ui.showActivity('Belay');
    await ui.row(/^F-1 /).click();
    await ui.lens('F-1').waitFor();
    assert.equal(await ui.lens('Decide').count(), 0);
    await ui.pane('Tasks').getByText('until you trust this workspace').waitFor();
    await picture(wb, 'untrusted');
    await ui.statusBar.getByText('1 decision').click();
    await wb.page.keyboard.press('F1');
    await wb.page.keyboard.type('Belay: ');
    await ui.quickInput.getByText('Belay: Open Report').waitFor();
    assert.doesNotMatch(await ui.quickInput.innerText(), /Start Loop|Resume|Demo|Steer/);
    assert.equal(w.calls().length, 2);

    await ui.palette('Workspaces: Manage Workspace Trust');
    await wb.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await ui.toast('Serious finding F-1').waitFor();
    await w.belay('cancel');
    await status(wb, 'Cancelled');
  });

  it('asks which folder, offers git, and with no agent leads to the demo', async () => {
    await ui.palette('Belay: Start Loop');
    await ui.pick(plain);
    await press(ui.dialog('notes is not a git repository'), 'Initialize Repository');
    await ui.enter('What is the goal?', 'Sort my notes');
    assert.ok(fs.existsSync(path.join(plain, '.git')));
    await press(ui.dialog('No coding agent was found'), 'Check Setup');
    await ui.pick(plain);
    await ui.tab('Belay Setup').waitFor();
    await ui.palette('Belay: Try the Demo');

    await status(wb, 'Belay (scripted demo): Plan ready');
    await panelShows(wb, 'Scripted demo');
    await ui.plan.getByRole('button', { name: 'Approve and run' }).click();
    await press(ui.toast('Scripted demo:'), 'Decide');
    await ui.quickInput.getByText('scripted demo').waitFor();
    await picture(wb, 'demo');
    await wb.page.keyboard.press('Enter');
    await ui.toast('Succeeded (scripted demo').waitFor();
    await panelHeading(wb, 'Succeeded');
    await panelShows(wb, 'Scripted demo');
    await ui.plan.getByRole('button', { name: 'Criteria 3 met' }).waitFor();
    await picture(wb, 'demo-report');
    assert.deepEqual(fs.readdirSync(plain), ['.git', 'todo.txt']);
  });
});
