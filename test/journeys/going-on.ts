// Journeys in which the person works beside a run, and goes on from its result.
import assert from 'node:assert/strict';
import { BROKEN, DONE, FIXED, GOAL, succeeded, until } from '../support/world';
import { type Desk, GREEN_TEST } from './desk';
import {
  commentOnDiff,
  openFile,
  panelButton,
  panelHeading,
  panelShows,
  picture,
  press,
  showPanel,
  startLoop,
} from './journey';

export function goingOn(wb: Desk): void {
  const { w, script } = wb;
  const onScreen = (text: RegExp): Promise<void> => wb.page.locator('.view-lines', { hasText: text }).first().waitFor();

  it('tells the lines that the person saves from those of the worker, in the guard, the diff, ship and undo', async () => {
    const { ui, page } = wb;
    const [padding, mine] = ['\n'.repeat(6), '// Mine'];
    w.write('src/sum.js', `${BROKEN}${padding}`);
    w.git('commit', '-qam', 'Make room');
    const skipped = GREEN_TEST.replace("test('adds'", "test.skip('adds'");
    const write = { 'src/sum.js': `${FIXED}${padding}`, 'test/sum.test.js': skipped };
    script({
      worker: [
        { write, hold: 'beside', reply: DONE },
        { hold: 'warned', write: { 'test/sum.test.js': GREEN_TEST }, reply: DONE },
      ],
    });
    await startLoop(wb, GOAL, 'Quick loop');
    await w.held('beside');
    await openFile(wb, 'sum.test.js');
    await onScreen(/test\.skip/);
    await page.keyboard.press('ControlOrMeta+s');
    await openFile(wb, 'sum.js');
    await onScreen(/a\s\+\sb/);
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.type(mine);
    await page.keyboard.press('ControlOrMeta+s');
    const { id } = await w.belay('status');
    await until(
      () => w.read(`.git/belay/runs/${id}/journal.jsonl`).includes('"path":"src/sum.js"'),
      'the save to be reported',
    );
    w.release('beside');
    await ui.row(/^F-1 sum\.test\.js:4.*skip marker/).waitFor();
    w.release('warned');
    await panelHeading(wb, 'Succeeded');

    await panelButton(wb, 'View Changes').click();
    const diff = page.locator('.multiDiffEntry', { hasText: 'sum.js' });
    await diff
      .getByText(/a\s\+\sb/)
      .first()
      .waitFor();
    await ui.plan.locator('li', { hasText: 'src/sum.js' }).getByText('+1 −1').waitFor();
    await panelButton(wb, 'Ship').click();
    await ui.pick('New branch');
    await ui.enter('What should the branch be called?', 'beside');
    await ui.pick(GOAL);
    await ui.toast('Committed on the branch beside').waitFor();
    assert.equal(w.git('show', 'beside:src/sum.js'), `${FIXED}${padding}`);

    await openFile(wb, 'sum.js');
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.type(' too');
    await panelButton(wb, 'Undo').click();
    await press(ui.dialog('Not saved: sum.js'), 'Save and Undo');
    await press(ui.dialog('Put 1 file back'), 'Undo');
    await panelHeading(wb, 'Undone');
    assert.equal(w.read('src/sum.js'), `${BROKEN}${padding}${mine} too`);
  });

  it('goes from a finished run through two comments and a request to one commit', async () => {
    const { ui, page } = wb;
    const first = `// Sums.\n${FIXED}exports.zero = 0;\n`;
    const second = `// Adds two numbers.\n${FIXED}`;
    script({
      worker: [
        { write: { 'src/sum.js': first }, reply: DONE },
        {
          write: { 'src/sum.js': second, 'CHANGELOG.md': 'sum adds.\n', '.env': 'KEY=1\n' },
          hold: 'more',
          reply: DONE,
        },
      ],
    });
    const start = w.git('rev-parse', 'HEAD').trim();
    succeeded(await w.quick());
    await showPanel(wb);
    await panelHeading(wb, 'Succeeded');
    await panelButton(wb, 'View Changes').click();
    const comments = { zero: 'Nothing uses this', Sums: 'Say what it adds' };
    for (const [word, text] of Object.entries(comments)) await commentOnDiff(wb, word, text);
    await ui.plan.getByRole('textbox', { name: 'What should change next?' }).fill('Add a changelog');
    await picture(wb, 'more-1-comments');
    await panelButton(wb, 'Ask for More, with 2 comments').click();
    await w.held('more');
    const prompt = w.calls('worker').at(-1)?.prompt ?? '';
    for (const words of [GOAL, 'Add a changelog', 'src/sum.js:3', 'src/sum.js:1', ...Object.values(comments)])
      assert.ok(prompt.includes(words), words);
    await ui.row(/^F-\d .*Say what it adds/).waitFor();
    await picture(wb, 'more-2-working');
    w.release('more');
    await panelHeading(wb, 'Succeeded');
    await panelShows(wb, '0 open, 2 closed');

    await panelButton(wb, 'Ship').click();
    await ui.pick('on the current branch');
    await ui.quickInput.getByText('Edit the message').waitFor();
    await picture(wb, 'more-3-message');
    await ui.pick('Edit the message');
    await onScreen(/Belay-Run/);
    await page.keyboard.press('Shift+End');
    await page.keyboard.type('Add, and say so');
    await page.keyboard.press('ControlOrMeta+s');
    await page.locator('.tab.active:not(.dirty)', { hasText: 'COMMIT_EDITMSG' }).waitFor();
    await ui.palette('View: Close Editor');
    await ui.pick('Add, and say so');
    await press(ui.dialog('Ship .env, which may hold a secret?'), 'Include and Ship');
    await ui.toast('Committed as').waitFor();
    assert.equal(w.git('log', '--format=%s', `${start}..HEAD`), 'Add, and say so\n');
    assert.deepEqual([w.git('show', 'HEAD:src/sum.js'), w.git('status', '--porcelain')], [second, '']);

    await ui.showActivity('Explorer');
    const history = await ui.expand('Belay History');
    await history.getByRole('treeitem', { name: `${GOAL} · Shipped · 1 follow-up` }).waitFor();
    await picture(wb, 'more-4-history');
  });
}
