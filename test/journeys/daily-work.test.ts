// The installed extension, as a person uses it. The journeys share one window and one repository.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { installAgents, type RealAgents, startRealAgents } from '../agents/real-agents';
import type { Workbench } from '../support/workbench';
import * as sample from '../support/world';
import { AGAIN, APPROVE, DONE, finding, FIX, FIXED, GOAL, isAlive, QUICK, reject, until } from '../support/world';
import { openDesk } from './desk';
import {
  openFile,
  panelButton,
  panelHeading,
  picture,
  press,
  pressInNotifications,
  showPanel,
  startLoop,
  status,
} from './journey';
import { claudeAsExtension, scriptMainJob } from './main-job';

describe('daily work in the editor', function () {
  this.timeout(240_000);
  let agents: RealAgents;
  const wb = openDesk(async ({ base }) => {
    installAgents();
    agents = await startRealAgents(base);
    return { env: agents.env, extensions: claudeAsExtension(base) };
  });
  const { w, script } = wb;
  let ui: Workbench['ui'];
  before(() => ({ ui } = wb));
  after(() => agents?.close());

  it('takes a goal from the palette to History, through Claude Code in its extension and Codex', async () => {
    fs.rmSync(w.config);
    scriptMainJob(agents, w.root);

    await ui.showActivity('Belay');
    await ui.pane('Tasks').getByRole('button', { name: 'Try the Demo' }).waitFor();
    await picture(wb, 'main-0-welcome');
    await ui.palette('Belay: Start Loop');
    await ui.enter('What is the goal?', ' ');
    await ui.quickInput.getByText('The goal is empty').waitFor();
    await picture(wb, 'main-1-goal');
    await ui.enter('Start Loop', GOAL);
    for (const term of ['claude works, codex reviews', 'npm test', 'Rope 3', 'Up to 10 iterations']) {
      await ui.quickInput.getByText(term).first().waitFor();
    }
    await picture(wb, 'main-2-ways');
    await wb.page.keyboard.press('Enter');

    const approve = ui.plan.getByRole('button', { name: 'Approve and run' });
    await approve.waitFor();
    await status(wb, 'Plan ready');
    assert.equal(await ui.toast(/./).count(), 0);
    await picture(wb, 'main-3-brief');
    await approve.click();

    await ui.toast('Serious finding F-1').waitFor();
    await ui.row(/^Decide on a finding/).waitFor();
    const tasks = await ui
      .pane('Tasks')
      .getByRole('treeitem', { name: /^T\d: .* done/ })
      .allInnerTexts();
    assert.deepEqual(
      tasks.map((text) => text.trim().slice(0, 2)),
      ['T1', 'T2'],
    );
    await ui
      .pane('Findings')
      .getByRole('treeitem', { name: /F-1 sum\.js:2.*Strings are joined/ })
      .click();
    await ui.lens('F-1 High: Strings are joined').waitFor();
    await ui.statusBar.getByText(/Ln 2, Col \d+ \(5 selected\)/).waitFor();
    await picture(wb, 'main-4-finding');
    await pressInNotifications(wb, 'Serious finding F-1', 'Decide');
    await ui.quickInput.getByText('Convert both operands').waitFor();
    await picture(wb, 'main-5-decision');
    await ui.pick('the reviewer confirms');

    await ui.toast('Succeeded (not shown by a test · checked · cross-vendor review)').waitFor();
    await ui.row(/F-1 .* fixed/).waitFor();
    await ui.lens('F-1').waitFor({ state: 'detached' });
    await ui.plan.getByRole('heading', { name: 'Succeeded' }).waitFor();
    await picture(wb, 'main-6-succeeded');
    const { tree } = await w.belay('status');
    w.git('add', '-A');
    assert.equal(tree, w.git('write-tree').trim());

    await pressInNotifications(wb, 'Succeeded', 'View Changes');
    await ui.tab(`Changes: ${GOAL} (2 files)`).waitFor();
    await ui.showActivity('Explorer');
    const history = await ui.expand('Belay History');
    await ui.pane('my repo').locator('.pane-header .title').click();
    await history
      .getByRole('treeitem', { name: new RegExp(`${GOAL} · Succeeded`) })
      .locator('.monaco-tl-twistie')
      .click();
    await history.getByRole('treeitem', { name: 'Rounds' }).click();
    await history.getByRole('treeitem', { name: /^Round \d.*1 new/ }).waitFor();
    await history.getByRole('treeitem', { name: 'Transcripts' }).click();
    await history.getByRole('treeitem', { name: /Worker T1/ }).click();
    await wb.page.locator('.view-lines', { hasText: 'src/sum.js' }).waitFor();
    await picture(wb, 'main-7-history');
  });

  it('steers from a thread, and settles a dispute in the quick pick', async () => {
    const objection = {
      id: 'F-1',
      response: 'disputed',
      note: 'Every caller passes numbers, which the form has parsed.',
    };
    const stands = { id: 'F-1', state: 'open', evidence: 'The import reads them from CSV, and passes strings.' };
    script({
      worker: [FIX, { hold: 'thread', reply: { ...DONE, responses: [objection] } }],
      reviewer: [reject(finding()), { reply: { verdict: 'reject', prior: [stands] } }, APPROVE],
    });
    await startLoop(wb, GOAL, 'Quick loop');
    await w.held('thread');
    await ui.plan.getByRole('heading', { name: 'Working' }).waitFor();
    await ui.row(/^F-1 /).click();
    await ui.lens('F-1 Medium').click();
    const thread = wb.page.locator('.review-widget');
    await thread.locator('.comment-form').click();
    await thread.locator('.monaco-editor.focused').waitFor();
    await wb.page.keyboard.type('Look at the import too');
    await picture(wb, 'dispute-1-thread');
    await thread.getByText('Send to Worker').click();
    await thread.locator('.comment-body', { hasText: 'Look at the import too' }).waitFor();
    w.release('thread');

    await press(ui.toast('disputes F-1'), 'Decide');
    for (const text of [objection.note, stands.evidence, 'a + b']) await ui.quickInput.getByText(text).waitFor();
    await picture(wb, 'dispute-2-pick');
    await wb.page.keyboard.press('Escape');
    await status(wb, '1 decision');
    await ui.palette('Belay: Show Pending Decisions');
    await ui.pick('Reject…');
    await ui.enter('Why?', 'Strings never get here');
    await ui.toast('Succeeded').waitFor();
    await ui.tooltip(ui.row(/F-1 .* rejected/), 'Strings never get here');
    await picture(wb, 'dispute-3-tooltip');
  });

  it('shows a task file running in parallel', async () => {
    const held = (id: string) => sample.makes(id, { print: `Edit ${id}/out.txt`, hold: 'parallel' });
    script({ 'worker:A': held('A'), 'worker:B': held('B'), 'worker:C': sample.makes('C') });
    w.write(
      'work.json',
      JSON.stringify({ objective: 'Make three things', ...sample.graphOf({ A: [], B: [], C: ['A', 'B'] }) }),
    );
    await ui.showActivity('Explorer');
    await ui.expand('my repo');
    await ui.row('work.json').click();
    await ui.lens('Run with Belay').click();
    await ui.quickInput.getByText('Rope 3').waitFor();
    await press(ui.quickInput, 'Change Options');
    await ui.quickInput.getByText('Options for this run').waitFor();
    await picture(wb, 'parallel-1-options');
    await wb.page.keyboard.type('Workers');
    await ui.pick('Workers');
    await ui.pick('Two at once');
    await ui.quickInput.getByText('2 workers').waitFor();
    await ui.pick('The tasks as they are written');

    for (const id of ['A', 'B']) await ui.row(new RegExp(`^maker .*Edit ${id}/out.txt`)).waitFor();
    await ui.row(/^C: Make C .*waits for A, B/).waitFor();
    await status(wb, 'Working · 0/3');
    await picture(wb, 'parallel-2-live');
    w.release('parallel');
    await status(wb, 'Succeeded · 3/3');
  });

  it('resumes by itself after a reload in mid-turn, and undoes the result', async () => {
    script({ worker: [{ hold: 'never' }, { hold: 'never' }, FIX] });
    const older = w.start('run', 'An older goal', '--preset', 'quick');
    await w.held('never');
    older.child.kill('SIGKILL');
    await status(wb, 'Interrupted');
    await startLoop(wb, GOAL, 'Quick loop');
    await w.held('never', 2);
    const pid = w.calls('worker')[1]?.pid ?? 0;
    await wb.reload();
    await ui.toast('interrupted: An older goal').getByRole('button', { name: 'Resume' }).waitFor();
    await status(wb, 'Succeeded · 1/1');
    await ui.row(/^Interrupted .*An older goal/).waitFor();
    await picture(wb, 'two-runs');
    await pressInNotifications(wb, 'An older goal', 'Cancel Run');
    await press(ui.dialog('End this run for good?'), 'End the Run');
    await ui
      .row(/An older goal/)
      .first()
      .waitFor({ state: 'detached' });
    await until(() => !isAlive(pid), 'the first worker to end');
    assert.equal(w.read('src/sum.js'), FIXED);

    w.write('README.md', '# Mine\n');
    await ui.palette('Belay: Undo');
    await ui.dialog('src/sum.js').waitFor();
    await picture(wb, 'undo');
    await press(ui.dialog('Put 1 file back to before the run?'), 'Undo');
    await ui.plan.getByRole('heading', { name: 'Undone' }).waitFor();
    assert.deepEqual([w.read('src/sum.js'), w.read('README.md')], [sample.BROKEN, '# Mine\n']);
    await pressInNotifications(wb, 'Put back src/sum.js', 'Redo');
    await press(ui.dialog('Put 1 file back to before the undo?'), 'Redo');
    await until(() => w.read('src/sum.js') === FIXED, 'the work to come back');
  });

  it('shows a plan that was only drafted, and runs it as it was edited', async () => {
    script(sample.planning());
    await startLoop(wb, GOAL, 'Plan only');
    await ui.plan.getByRole('button', { name: 'Edit Plan' }).click();
    await ui.tab('plan.md').waitFor();
    await picture(wb, 'plan-only');
    const { plan } = (await w.belay('status')).json;
    fs.writeFileSync(plan, fs.readFileSync(plan, 'utf8').replaceAll('Correct the operator', 'Mend the operator'));
    await ui.plan.getByRole('button', { name: 'Run Plan' }).click();
    await ui.pick('The tasks as they are written');
    await status(wb, 'Succeeded · 1/1');
    assert.match(w.calls('worker')[0]?.prompt ?? '', /Mend the operator/);
  });

  it("follows a terminal's run, answers it, and takes it over", async () => {
    script({
      worker: [
        { hold: 'terminal', print: 'Read src/sum.js', reply: { status: 'question', summary: 'Integers only?' } },
        FIX,
      ],
    });
    const terminal = w.start(...QUICK);
    await ui.showActivity('Belay');
    await ui.row(/^maker .*Read src\/sum\.js/).waitFor();
    w.release('terminal');
    sample.waitsFor(await terminal.done, 'question');
    await press(ui.toast('Integers only?'), 'Decide');
    await ui.quickInput.getByText('Answer…').waitFor();
    await ui.row(/^Waiting for you/).waitFor();
    await picture(wb, 'question');
    await wb.page.keyboard.type('Any number');
    await wb.page.keyboard.press('Enter');
    await ui.toast('Succeeded').waitFor();
    assert.match(w.calls('worker').at(-1)?.prompt ?? '', /Any number/);
  });

  it('pauses a run that waits with nobody driving it, and asks again once it is resumed', async () => {
    script({ worker: [{ reply: { status: 'question', summary: 'Floats too?' } }, FIX] });
    sample.waitsFor(await w.belay(...QUICK), 'question');
    await showPanel(wb);
    await panelHeading(wb, 'Waiting for you');
    await panelButton(wb, 'Pause').click();
    await panelHeading(wb, 'Paused');
    await picture(wb, 'paused');
    await panelButton(wb, 'Resume').click();
    await panelHeading(wb, 'Waiting for you');
    await ui.plan.getByRole('textbox', { name: 'Your answer' }).fill('Yes');
    await panelButton(wb, 'Answer').click();
    await panelHeading(wb, 'Succeeded');
  });

  it('goes on when a terminal steers and answers its run, and compares the result with another', async () => {
    const asks = (summary: string) => ({ reply: { status: 'question', summary } });
    script({ worker: [asks('Which base?'), AGAIN], 'worker:OTHER': [{ ...FIX, ...asks('Which key?') }] });
    await startLoop(wb, 'Add in any base', 'Quick loop');
    await status(wb, '1 decision');
    await ui.plan.getByRole('button', { name: 'Pause' }).waitFor();
    const { id, decisions } = await w.belay('status');

    await ui.toast('“Add in any base”: The worker on T1 asks').waitFor();
    const contract = w.contract({ objective: 'Another goal', ...sample.graphOf({ OTHER: [] }) });
    const other = await w.belay('run', '--from', contract, '--isolation', 'worktree');
    await ui.toast('“Another goal”: The worker on OTHER asks').waitFor();
    await w.belay('cancel', other.id);

    sample.exits(await w.belay('steer', id, 'Keep it short'), 0);
    sample.exits(await w.belay('decide', id, decisions[0].id, 'answer', '--note', 'Base ten'), 0);
    await status(wb, 'Succeeded');
    assert.match(w.calls('worker').at(-1)?.prompt ?? '', /Base ten[^]*Keep it short/);

    await ui.palette('Belay: Compare');
    await ui.pick('Another goal');
    await wb.page.locator('.multiDiffEntry', { hasText: 'sum.js' }).waitFor();
  });

  it('runs a checklist from the Explorer, and ticks its boxes when asked', async () => {
    script({ worker: [FIX] });
    w.write('todo.md', '- [x] Write the test\n- [ ] Make sum add\n');
    await ui.showActivity('Explorer');
    await ui.row('todo.md').click({ button: 'right' });
    const item = wb.page.getByRole('menuitem', { name: 'Run Task File' });
    // A menu ignores a click that comes just after it opens.
    await item.hover();
    await wb.page.keyboard.press('Enter');
    await ui.quickInput.getByText('tasks: 1').waitFor();
    await picture(wb, 'listing');
    await ui.pick('The tasks as they are written');
    await ui.toast('Succeeded').waitFor();
    assert.match(w.read('todo.md'), /\[ \] Make sum add/);
    await openFile(wb, 'todo.md');
    await wb.page.keyboard.press('ControlOrMeta+End');
    await wb.page.keyboard.type('Mine');
    await ui.palette('Belay: Tick Finished Tasks');
    await press(ui.dialog('Not saved: todo.md'), 'Save and Tick');
    await until(() => w.read('todo.md').endsWith('[x] Make sum add\nMine'), 'the box to be ticked');
  });

  it('reviews the uncommitted changes from Source Control, and fixes the findings that are chosen', async () => {
    script({
      worker: [AGAIN],
      reviewer: [
        reject(
          finding(),
          finding({
            severity: 'L',
            claim: 'The export is anonymous',
            quote: 'exports.sum',
            required_action: 'Name it',
          }),
        ),
        APPROVE,
      ],
    });
    w.write('src/sum.js', FIXED);
    await ui.showActivity('Source Control');
    const sideBar = wb.page.locator('.part.sidebar');
    const changed = sideBar.getByRole('treeitem', { name: 'sum.js' }).first();
    await changed.waitFor();
    // The icon's tooltip lies over that row. It can open by itself, so here it always does.
    await ui.tooltip(ui.activity('Source Control'), 'Source Control');
    await changed.hover();
    await sideBar.getByRole('button', { name: 'Review Changes' }).first().click();
    await ui.pick('Uncommitted changes');
    await ui.row(/^Fix the findings\?/).click();
    await ui.quickInput.getByText('A worker edits your files').waitFor();
    await picture(wb, 'review');
    assert.equal(w.read('src/sum.js'), FIXED);
    await ui.pick('Fix some');
    await ui.pick('The export is anonymous');
    await press(ui.quickInput, 'OK');
    await ui.enter('Reject F-2', 'It is meant to be');
    await ui.row(/^F-2 .* rejected/).waitFor();
    await ui.row(/^F-1 .* fixed/).hover();
    await press(ui.pane('Findings'), 'Show the Fix');
    await ui.tab('The fix for F-1').waitFor();
    await status(wb, 'Succeeded');
  });

  it('offers to save first, and shows HTML, links and escape codes as text', async () => {
    const markup = '[go](command:belay.showLog) $(trash) <img src=x> ![p](https://example.invalid/p.png)';
    script({
      worker: [AGAIN],
      reviewer: [reject(finding({ salience: 5, claim: `\x1b[31m${markup}`, required_action: markup })), APPROVE],
    });
    await openFile(wb, 'README.md');
    await wb.page.keyboard.type('Unsaved');
    await startLoop(wb, markup, 'Quick loop');
    await press(ui.dialog('README.md'), 'Save and Start');

    const staysText = async (selector: string): Promise<void> => {
      const surface = wb.page.locator(selector, { hasText: 'command:belay.showLog' }).first();
      await surface.waitFor();
      assert.doesNotMatch(await surface.innerText(), /\[31m/);
      const live = 'a[href*="showLog"], a[data-href], img[src="x"], img[src*="example"], .codicon-trash';
      assert.equal(await surface.locator(live).count(), 0, selector);
    };
    await staysText('.notification-toast');
    assert.match(w.read('README.md'), /Unsaved/);
    await staysText('.pane:has([aria-label^="Tasks"])');
    await ui.tooltip(ui.row(/^F-1 /), 'command:belay.showLog');
    await staysText('.monaco-hover');
    await ui.row(/^F-1 /).click();
    await staysText('.codelens-decoration');
    await ui.lens('F-1').click();
    await staysText('.review-widget');
    await ui.lens('Decide').click();
    await ui.quickInput.getByText('Decide on a finding').waitFor();
    await staysText('.quick-input-widget');
    await picture(wb, 'markup');
    await ui.pick('Cancel the run');
    await staysText('.monaco-dialog-box');
    await press(ui.dialog('End this run for good?'), 'End the Run');
    await status(wb, 'Cancelled');
  });
});
