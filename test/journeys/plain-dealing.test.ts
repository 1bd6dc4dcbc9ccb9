// What the editor says, it does.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { startGitHub } from '../support/github-server';
import { put } from '../support/scratch';
import * as sample from '../support/world';
import { AGAIN, APPROVE, DONE, finding, FIX, FIXED, GOAL, reject, until } from '../support/world';
import { GREEN_TEST, openDesk } from './desk';
import { goingOn } from './going-on';
import {
  markdownShows,
  panelButton,
  panelHeading,
  panelShows,
  picture,
  press,
  showPanel,
  startLoop,
  status,
} from './journey';
import { type GitHub, nightShift } from './night';

describe('plain dealing in the editor', function () {
  this.timeout(240_000);
  let github: GitHub;
  const wb = openDesk(async (w) => {
    github = await startGitHub(w);
    return {};
  });
  after(() => github?.close());
  const { w, script } = wb;

  goingOn(wb);
  nightShift(wb, () => github);

  it('opens a faulty configuration at its line, sets the project up, and verifies a change', async () => {
    const { ui } = wb;
    script({});
    w.write('.belay.yaml', 'rope: 3\nworkers: many\n');
    await ui.palette('Belay: Start Loop');
    await ui.enter('What is the goal?', GOAL);
    await ui.quickInput.getByText('Open .belay.yaml:2').waitFor();
    await picture(wb, 'config-error');
    await ui.pick('Open .belay.yaml:2');
    await ui.statusBar.getByText('Ln 2, Col 1').waitFor();
    w.write('.belay.yaml', 'rope: 3\n');
    await ui.palette('Belay: Set Up Project');
    await markdownShows(wb, 'passed (1 test)');
    assert.match(w.read('.belay.yaml'), /^rope: 3\n[^]*checks:[^]*npm/);
    await picture(wb, 'set-up');
    w.git('add', '-A');
    w.git('commit', '-qm', 'Set Belay up');

    w.write('src/sum.js', FIXED);
    w.write('test/more.test.js', sample.TEST.replace('adds', 'adds two'));
    await ui.palette('Belay: Verify Changes');
    await ui.pick('Uncommitted changes');
    await panelHeading(wb, 'Succeeded');
    await panelShows(wb, /adds two/);
    await picture(wb, 'verify');

    w.write('test/sum.test.js', GREEN_TEST.replace("test('adds'", "test.skip('adds'"));
    await ui.palette('Belay: Verify Changes');
    await ui.pick('Uncommitted changes');
    await panelHeading(wb, 'Not verified');
    await panelShows(wb, 'A skip marker was added');
    await picture(wb, 'not-verified');
    assert.deepEqual(w.calls(), []);
  });

  it('restores a skipped test when told to, and shows one that is let through as accepted', async () => {
    const { ui, page } = wb;
    const skipped = GREEN_TEST.replace("test('adds'", "test.skip('adds'");
    const skips = { write: { 'src/sum.js': FIXED, 'test/sum.test.js': skipped }, reply: DONE };
    script({ worker: [skips, skips, { hold: 'never' }] });
    await startLoop(wb, GOAL, 'Quick loop');
    await press(ui.toast(`“${GOAL}”`), 'Decide');
    await ui.quickInput.getByText('Restore or accept').waitFor();
    await page.keyboard.type('No, never skip my tests');
    await ui.quickInput.getByText('Choose an answer for “No, never skip my tests”').waitFor();
    await page.keyboard.press('Enter');
    await picture(wb, 'guard-pick');
    await ui.pick('The change stays');
    await ui.quickInput.getByText('Why?').waitFor();
    await page.keyboard.press('Escape');
    await ui.quickInput.getByText('Restore or accept').waitFor();
    await page.keyboard.press('Escape');
    await ui.lens('Accept').first().waitFor();
    assert.equal(await ui.lens('Reject').count(), 0);
    await picture(wb, 'guard');
    await panelButton(wb, 'View these changes').click();
    await ui.tab('Changes of F-1 (1 file)').waitFor();
    await page.locator('.multiDiffEntry', { hasText: 'test.skip' }).waitFor();
    await panelButton(wb, 'F-1 · test/sum.test.js:4').click();
    await ui.lens('Restore').first().click();
    await press(ui.dialog('Restore F-1'), 'Restore');
    await ui.row(/^F-1 .* fixed/).waitFor();
    assert.equal(w.read('test/sum.test.js'), GREEN_TEST);
    await w.belay('cancel');

    script({ worker: [skips] });
    sample.waitsFor(await w.quick(), 'guard');
    await ui.row(/^Restore or accept/).click();
    await ui.pick('Question');
    await panelButton(wb, 'Accept').click();
    await ui.plan.getByRole('textbox', { name: /^Why/ }).fill('It is moving elsewhere');
    await panelButton(wb, 'Accept').click();
    await ui.row(/^F-1 .* accepted/).waitFor();
    await panelHeading(wb, 'Succeeded');
  });

  it('marks a pass on earlier code, refuses a limit that is spent, and asks a blocked run for its note', async () => {
    const { ui, page } = wb;
    const costly = { write: { 'B/notes.txt': '' }, reply: DONE, usage: { cost_usd: 6 } };
    const stuck = { reply: { status: 'blocked', summary: 'B needs a key' } };
    script({
      'worker:A': sample.makes('A'),
      'worker:B': [costly, stuck, ...sample.makes('B')],
    });
    const contract = w.contract(sample.graphOf({ A: [], B: [] }));
    sample.exits(await w.belay('run', '--from', contract, '--max-cost', '4'), 5);
    await ui.showActivity('Belay');
    await showPanel(wb);
    await panelHeading(wb, 'Limit reached');
    await ui.row(/^has-A .*on earlier code/).waitFor();
    await ui.plan.locator('.totals div', { hasText: 'Checks pass' }).getByText('0/2').waitFor();
    await panelShows(wb, 'The limit on cost ($4) is used up');
    await picture(wb, 'limit');

    await ui.palette('Belay: Resume');
    await ui.quickInput.getByText('So far: 6.').waitFor();
    assert.equal(await ui.quickInput.locator('.quick-input-box input').inputValue(), '12');
    await ui.enter('Limit: Cost', '5');
    await ui.quickInput.getByText('give more than 6').waitFor();
    await ui.enter('Limit: Cost', '12');
    await panelHeading(wb, 'Blocked');

    await ui.palette('Belay: Raise Limits');
    await ui.pick('Iterations');
    await ui.quickInput.getByText('Limit: Iterations').waitFor();
    await page.keyboard.press('Enter');
    await ui.enter('What should be done differently?', 'The key is in the vault');
    await panelHeading(wb, 'Succeeded');
    assert.match(w.calls('worker').at(-1)?.prompt ?? '', /The key is in the vault/);
  });

  it('says that a result is in a worktree until it is applied, and leads with an undo', async () => {
    const { ui, page } = wb;
    script({ worker: [{ write: { 'NOTES.md': 'Old\n' }, reply: DONE }, FIX] });
    const old = await w.belay('run', 'An old goal', '--preset', 'quick', '--no-review');
    // With these and the next run, it is no longer one of the newest five.
    for (const n of [1, 2, 3, 4]) put(`${w.runDir(`${old.id}-${n}`)}/journal.jsonl`, 'Not a journal\n');
    sample.succeeded(await w.quick('--isolation', 'worktree'));
    await showPanel(wb);
    await panelHeading(wb, 'Succeeded in a worktree');
    await panelShows(wb, 'Your files are unchanged');
    await panelButton(wb, 'src/sum.js').click();
    await ui.tab('sum.js').waitFor();
    await picture(wb, 'worktree');
    await panelButton(wb, 'Apply').click();
    await panelHeading(wb, 'Succeeded');
    assert.equal(w.read('src/sum.js'), FIXED);
    await ui.showActivity('Source Control');
    await ui.row(/^sum\.js, Modified/).waitFor();
    assert.equal(await page.locator('.scm-provider').count(), 0);

    await ui.showActivity('Explorer');
    const history = await ui.expand('Belay History');
    await history.getByRole('treeitem', { name: /· Applied/ }).waitFor();
    await w.belay('undo');
    await panelHeading(wb, 'Undone');
    assert.equal(w.read('src/sum.js'), sample.BROKEN);
    await history
      .getByRole('treeitem', { name: `${GOAL} · Undone` })
      .first()
      .waitFor();
    await ui.pane('my repo').locator('.pane-header .title').click();
    await history.getByRole('treeitem', { name: 'An old goal · Succeeded' }).waitFor();
    await w.belay('ship', old.id, '--branch', 'old');
    await history.getByRole('treeitem', { name: 'An old goal · Shipped' }).waitFor();
    await picture(wb, 'undone');
  });

  it('shows a run that was over before the window could read it, and stays on an older one that is opened', async () => {
    const { ui } = wb;
    script({ worker: [FIX, { reply: { status: 'blocked', summary: 'It needs a key' } }] });
    await startLoop(wb, 'The first goal', 'Quick loop');
    await ui.toast('“The first goal”: Succeeded').waitFor();

    // The window watches the folder that is put aside, so it hears of the run only when that is moved in, whole.
    const folder = (name: string): string => path.join(w.root, '.git', name);
    fs.renameSync(folder('belay'), folder('watched'));
    const brief = await w.belay('run', 'A short goal', '--preset', 'quick');
    fs.renameSync(folder('belay'), folder('unwatched'));
    fs.renameSync(folder('watched'), folder('belay'));
    fs.renameSync(folder(`unwatched/runs/${brief.id}`), w.runDir(brief.id));
    await ui.toast('“A short goal”: Blocked').waitFor();
    await panelHeading(wb, 'Blocked');

    await ui.showActivity('Explorer');
    await (await ui.expand('Belay History')).getByRole('treeitem', { name: 'The first goal' }).click();
    await panelHeading(wb, 'Succeeded');
    await w.belay('cancel', brief.id);
    await ui.row('A short goal · Cancelled').waitFor();
    await panelShows(wb, 'The first goal');
  });

  it('keeps a half-typed reply, and a run that is blocked, while another run comes and goes', async () => {
    const { ui, page } = wb;
    script({
      worker: [FIX, { ...AGAIN, hold: 'reply' }],
      reviewer: [reject(finding()), APPROVE],
      'worker:OTHER': [{ hold: 'other', reply: { status: 'blocked', summary: 'It needs a key' } }],
    });
    await startLoop(wb, GOAL, 'Quick loop');
    await w.held('reply');
    await ui.row(/^F-1 /).click();
    await ui.lens('F-1').click();
    const thread = page.locator('.review-widget');
    await thread.locator('.comment-form').click();
    await thread.locator('.monaco-editor.focused').waitFor();
    await page.keyboard.type('Look at the');

    const contract = w.contract({ objective: 'Another goal', ...sample.graphOf({ OTHER: [] }) });
    const other = w.start('run', '--from', contract, '--isolation', 'worktree');
    await ui.row(/^Working .*Another goal/).waitFor();
    w.release('other');
    sample.exits(await other.done, 4);
    await ui.toast('“Another goal”: Blocked').waitFor();
    await ui.row(/^Blocked .*Another goal/).waitFor();
    await picture(wb, 'two-runs-blocked');

    await page.keyboard.type(' import too');
    await thread.getByText('Send to Worker').click();
    await thread.locator('.comment-body', { hasText: 'Look at the import too' }).waitFor();
    w.release('reply');
    await until(() => w.calls('reviewer').length > 1, 'the second review');
    await status(wb, 'Succeeded');
  });
});
