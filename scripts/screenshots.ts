// Takes the manual's pictures: the demo, on the installed .vsix.
import path from 'node:path';
import { createSample } from '../src/runtime/commands/demo';
import { commentOnDiff } from '../test/journeys/journey';
import { PROJECT_ROOT, scratchFolder, scrubbedEnvironment } from '../test/support/scratch';
import { startWorkbench } from '../test/support/workbench';

const VIEWPORT = { width: 1360, height: 920 };

const base = scratchFolder();
const env = { ...scrubbedEnvironment(base), BELAY_DEMO_PACE_MS: '200' };
const folder = await createSample({ installDir: PROJECT_ROOT, env, name: 'screenshots' }, path.join(base, 'expenses'));
const settings = {
  'comments.openView': 'never',
  'editor.lightbulb.enabled': 'off',
  'editor.minimap.enabled': false,
  'editor.wordWrap': 'on',
  'git.blame.statusBarItem.enabled': false,
  'workbench.colorTheme': 'Dark Modern',
};
const workbench = await startWorkbench({ folder, env, settings, viewport: VIEWPORT });
const { page, ui, stop } = workbench;

async function photograph(name: string): Promise<void> {
  await ui.palette('Notifications: Clear All Notifications');
  await ui.quickInput.waitFor({ state: 'hidden' });
  await ui.statusBar
    .getByText(/Analyzing|Activating/)
    .first()
    .waitFor({ state: 'hidden' });
  await page.mouse.move(VIEWPORT.width / 2, VIEWPORT.height - 100);
  await page.evaluate('document.activeElement.blur()');
  await page.screenshot({ path: path.join(PROJECT_ROOT, 'docs/images', `${name}.png`), animations: 'disabled' });
  console.log(`docs/images/${name}.png`);
}

async function resizePanel(width: number): Promise<void> {
  const box = await page.locator('.part.auxiliarybar').boundingBox();
  await page.mouse.move(box?.x ?? 0, VIEWPORT.height / 2);
  await page.mouse.down();
  await page.mouse.move(VIEWPORT.width - width, VIEWPORT.height / 2, { steps: 5 });
  await page.mouse.up();
}

try {
  await ui.palette('Belay: Try the Demo');
  await ui.plan.getByRole('button', { name: 'Approve and run' }).waitFor();
  await resizePanel(600);
  await ui.showActivity('Explorer');
  await ui.row('README.md').click();
  await ui.tab('README.md').waitFor();
  await photograph('brief');

  await ui.plan.getByRole('button', { name: 'Approve and run' }).click();
  await resizePanel(400);
  await ui.showActivity('Belay');
  await ui.plan.getByRole('button', { name: 'Fix', exact: true }).waitFor();
  await ui.pane('Findings').getByRole('treeitem', { name: 'F-1' }).click();
  await ui.lens('F-1').waitFor();
  await ui.pane('Tasks').getByRole('treeitem', { name: 'F-1' }).waitFor();
  await photograph('finding');

  await ui.plan.getByRole('button', { name: 'Fix', exact: true }).click();
  await ui.plan.getByRole('heading', { name: 'Succeeded' }).waitFor();
  await ui.plan.getByRole('button', { name: 'View Changes' }).click();
  await ui.activity('Belay').click();
  await resizePanel(580);
  await page.locator('.multiDiffEntry .line-insert').first().waitFor();
  await commentOnDiff(workbench, 'export', 'Let the caller choose the separator');
  await photograph('report');
} finally {
  await stop();
}
