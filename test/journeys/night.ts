// The journeys that involve GitHub: the queue from the evening to the morning, and a pull request.
import assert from 'node:assert/strict';
import type { startGitHub } from '../support/github-server';
import { BROKEN, FIX, FIXED, GOAL, succeeded } from '../support/world';
import type { Desk } from './desk';
import { markdownShows, openFile, panelButton, panelHeading, picture, press, showPanel } from './journey';

export type GitHub = Awaited<ReturnType<typeof startGitHub>>;

export function nightShift(wb: Desk, github: () => GitHub): void {
  const { w, script } = wb;

  it('queues an issue, works through the queue, takes an answer, and sums up', async () => {
    const { ui, page } = wb;
    script({
      worker: [{ reply: { status: 'question', summary: 'Integers only?' } }, { ...FIX, usage: { cost_usd: 0.5 } }],
    });
    github().open('Something else');
    github().open(GOAL, { labels: ['night'] });
    await ui.palette('Belay: Start from GitHub Issues');
    await ui.pick(`#2 ${GOAL}`);
    await picture(wb, 'queue-0-issues');
    await press(ui.quickInput, 'OK');
    await ui.pick('Add to Queue');
    await page.getByPlaceholder('How should it be done?').waitFor();
    await ui.pick('Quick loop');
    await ui.row(/^Q1 .* Queued/).waitFor();
    await ui.palette('Belay: Run Queue');
    await ui.pick('Branches');
    try {
      await ui.enter('A budget for the whole queue', '5');
      await ui
        .pane('Queue')
        .getByRole('treeitem', { name: /Integers only\?/ })
        .waitFor();
      await showPanel(wb);
      await picture(wb, 'queue-1-question');
      await ui.plan.getByRole('textbox', { name: 'Your answer' }).fill('Any number');
      await panelButton(wb, 'Answer').click();
      await press(ui.toast('The queue has stopped: 1 shipped'), 'Summary');
      assert.equal(await ui.toast('until you apply it').count(), 0);
      await markdownShows(wb, 'src/sum.js +1 −1');
      await ui
        .row(/^Q1 .* Shipped · \$0\.50/)
        .locator('.monaco-tl-twistie')
        .click();
      await ui.row(/^Review · met/).waitFor();
      await picture(wb, 'queue-2-summary');
      const { items } = (await w.belay('queue')).json;
      assert.deepEqual([w.git('show', `${items[0].branch}:src/sum.js`), w.git('status', '--porcelain')], [FIXED, '']);
    } finally {
      await w.belay('queue', 'pause');
    }
    await ui.palette('Belay: Remove Finished Items');
    await ui.pane('Queue').waitFor({ state: 'detached' });
  });

  it('saves what the person has typed, and opens a draft pull request without it', async () => {
    const { ui, page } = wb;
    const padding = '\n'.repeat(6);
    w.write('src/sum.js', `${BROKEN}${padding}`);
    w.git('commit', '-qam', 'Make room');
    w.git('push', '-q', 'origin', 'main');
    script({ worker: [{ ...FIX, write: { 'src/sum.js': `${FIXED}${padding}` } }] });
    succeeded(await w.quick());
    await showPanel(wb);
    await panelHeading(wb, 'Succeeded');
    await openFile(wb, 'sum.js');
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.type('// Mine');
    await panelButton(wb, 'Ship').click();
    await ui.quickInput.getByText('Draft pull request').waitFor();
    await picture(wb, 'ship-ways');
    await ui.pick('Draft pull request');
    await press(ui.dialog('Not saved: sum.js'), 'Save and Ship');
    await ui.pick(GOAL);
    await ui.toast('/pull/').getByRole('button', { name: 'Open on GitHub' }).waitFor();
    await picture(wb, 'pull-request');
    const [{ head, draft }] = github().pulls;
    assert.deepEqual([github().git('show', `${head}:src/sum.js`), draft], [FIXED.trim(), true]);
    assert.equal(w.read('src/sum.js'), `${FIXED}${padding}// Mine`);
  });
}
