// What the journeys of the editor share.
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { PROJECT_ROOT } from '../support/scratch';
import type { Workbench } from '../support/workbench';
import { until } from '../support/world';

export const SETTINGS = {
  'files.autoSave': 'off',
  'window.autoDetectColorScheme': true,
  'comments.openView': 'never',
  // A language server, a minimap and a blinking cursor would each take more of a small machine than Belay does.
  'files.associations': { '*.js': 'plaintext' },
  'editor.minimap.enabled': false,
  'editor.cursorBlinking': 'solid',
};

/** With BELAY_PICTURES set, leaves a dark and a light picture of each step in .cache/pictures/, for whoever changes how it looks. */
export async function picture({ page }: Workbench, name: string): Promise<void> {
  if (!process.env.BELAY_PICTURES) return;
  for (const [colorScheme, theme] of [
    ['dark', 'vs-dark'],
    ['light', 'vs'],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`.monaco-workbench.${theme}`).waitFor();
    await page.screenshot({ path: path.join(PROJECT_ROOT, '.cache/pictures', `${name}-${colorScheme}.png`) });
  }
}

/** Presses the + beside a line of the diff on show, and leaves a draft there. */
export async function commentOnDiff({ page }: Workbench, lineText: string, comment: string): Promise<void> {
  const line = page.locator('.multiDiffEntry .editor.modified .view-line', { hasText: lineText }).first();
  const glyph = page.locator('.editor.modified .comment-range-glyph.line-hover').first();
  // The + follows a move of the mouse, and only once the editor has learnt which lines take comments.
  await until(async () => {
    await page.mouse.move(0, 0);
    await line.hover({ position: { x: 20, y: 8 } });
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    return glyph.isVisible();
  }, 'a + in the gutter');
  const plus = await glyph.boundingBox();
  await page.mouse.click((plus?.x ?? 0) + 2, ((await line.boundingBox())?.y ?? 0) + 8);
  await page.locator('.review-widget .monaco-editor.focused').waitFor();
  await page.keyboard.type(comment);
  await page.locator('.review-widget .monaco-button:not(.disabled):visible', { hasText: 'Add Comment' }).click();
  await page.locator('.review-widget .comment-body', { hasText: comment }).waitFor();
}

export async function startLoop({ ui }: Workbench, goal: string, way: string): Promise<void> {
  await ui.palette('Belay: Start Loop');
  await ui.enter('What is the goal?', goal);
  await ui.pick(way);
}

/** Leaves the focus in its editor. */
export async function openFile({ page, ui }: Workbench, name: string): Promise<void> {
  await ui.statusBar.focus();
  await page.keyboard.press('ControlOrMeta+p');
  await ui.quickInput.locator('.quick-input-box input').fill(name);
  await ui.pick(name);
  await page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
}

export function press(within: Locator, button: string): Promise<void> {
  return within.getByRole('button', { name: button, exact: true }).click();
}

/** For a notification whose toast may have timed out since it appeared. */
export async function pressInNotifications({ page, ui }: Workbench, text: string, button: string): Promise<void> {
  await ui.palette('Notifications: Show Notifications');
  await press(page.locator('.notifications-center .notification-list-item', { hasText: text }), button);
}

/** Neither a terminal's run nor the queue's opens the Plan panel. */
export function showPanel({ ui }: Workbench): Promise<void> {
  return ui.palette('Focus on Plan View');
}

export function panelButton({ ui }: Workbench, name: string | RegExp): Locator {
  return ui.plan.getByRole('button', { name, exact: true });
}

export function panelHeading({ ui }: Workbench, name: string): Promise<void> {
  return ui.plan.getByRole('heading', { name, exact: true }).waitFor();
}

export function panelShows({ ui }: Workbench, text: string | RegExp): Promise<void> {
  return ui.plan.getByText(text).first().waitFor();
}

/** In the page that was last opened as rendered Markdown. */
export function markdownShows({ page }: Workbench, text: string): Promise<void> {
  const preview = page
    .frameLocator('iframe.webview.ready[src*="markdown-language-features"]')
    .frameLocator('#active-frame');
  return preview.getByText(text).first().waitFor();
}

export function status({ ui }: Workbench, text: string | RegExp): Promise<void> {
  return ui.statusBar.locator('.statusbar-item', { hasText: 'Belay' }).filter({ hasText: text }).waitFor();
}

export async function tidy({ page, ui }: Workbench): Promise<void> {
  await page.keyboard.press('Escape');
  await ui.palette('Notifications: Clear All Notifications');
  await ui.palette('View: Close All Editors');
}
