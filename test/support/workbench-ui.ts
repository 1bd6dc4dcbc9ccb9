// The parts of the VS Code workbench, found as a person would find them.
import { errors, type FrameLocator, type Locator, type Page } from 'playwright-core';
import { UI_TIMEOUT_MS } from './browser';

const LOOK_MS = 3000;

type Text = string | RegExp;

export interface WorkbenchUi {
  /** Runs a command from the palette. */
  palette(title: string): Promise<void>;
  /** Chooses a row of the open quick pick. */
  pick(text: Text): Promise<void>;
  /** Fills in the input box whose title or prompt has this text, and accepts it. */
  enter(prompt: Text, text: string): Promise<void>;
  /** Opens an activity bar container, unless it is open. */
  showActivity(title: string): Promise<void>;
  /** Unfolds a view of the open side bar, unless it is unfolded. */
  expand(paneTitle: string): Promise<Locator>;
  /** Rests the pointer on something until its tooltip shows this text. */
  tooltip(of: Locator, text: Text): Promise<void>;
  quickInput: Locator;
  statusBar: Locator;
  /** The Plan panel's document. */
  plan: FrameLocator;
  activity(title: string): Locator;
  pane(title: string): Locator;
  row(label: Text): Locator;
  lens(title: Text): Locator;
  tab(title: Text): Locator;
  toast(text: Text): Locator;
  dialog(text: Text): Locator;
}

export function uiOf(page: Page): WorkbenchUi {
  const ui: WorkbenchUi = {
    quickInput: page.locator('.quick-input-widget'),
    statusBar: page.locator('.part.statusbar'),
    plan: page.frameLocator('iframe.webview.ready[src*="extensionId=belay.belay"]').frameLocator('#active-frame'),
    // The item and not its link, which a badge would cover.
    activity: (title) => page.locator(`.activitybar .action-item:has(a.action-label[aria-label^="${title}"])`),
    pane: (title) => page.locator('.pane', { has: page.locator('.pane-header .title', { hasText: title }) }),
    row: (label) => page.getByRole('treeitem', { name: label }),
    lens: (title) => page.locator('.codelens-decoration a', { hasText: title }),
    tab: (title) => page.locator('.part.editor').getByRole('tab', { name: title }),
    toast: (text) => page.locator('.notification-toast', { hasText: text }),
    dialog: (text) => page.locator('.monaco-dialog-box', { hasText: text }),

    // The palette lists what applied when it opened, so a command that applies later needs it opened again.
    palette: (title) =>
      untilItHolds(async (timeout, isRepeat) => {
        if (isRepeat && (await ui.quickInput.isVisible())) await page.keyboard.press('Escape');
        // A webview that has the focus would keep the key.
        await ui.statusBar.focus();
        await page.keyboard.press('F1');
        await ui.quickInput.locator('.quick-input-box input').fill(`>${title}`, { timeout });
        await ui.quickInput.locator('.monaco-list-row', { hasText: title }).first().waitFor({ timeout });
        await ui.pick(title);
      }),
    // A closed pick keeps its rows, and the next one fills them with other words.
    pick: (text) => ui.quickInput.locator('.monaco-list-row:visible', { hasText: text }).first().click(),
    async enter(prompt, text) {
      // A pick that is about to give way to the input box has the same field, and may have the same words.
      const box = ui.quickInput.filter({ hasText: prompt, hasNot: page.locator('.quick-input-list:visible') });
      const input = box.locator('.quick-input-box input');
      await input.fill(text);
      await input.press('Enter');
    },
    async showActivity(title) {
      const item = ui.activity(title);
      if ((await item.getAttribute('aria-expanded')) !== 'true') await item.click();
    },
    async expand(paneTitle) {
      const header = ui.pane(paneTitle).locator('.pane-header');
      if ((await header.getAttribute('aria-expanded')) !== 'true') await header.locator('.title').click();
      return ui.pane(paneTitle);
    },
    // A tooltip opens only as the pointer arrives, and closes when its row is redrawn.
    tooltip: (of, text) =>
      untilItHolds(async (timeout) => {
        await page.mouse.move(0, 0);
        await of.hover();
        await page.locator('.monaco-hover', { hasText: text }).waitFor({ timeout });
      }),
  };
  return ui;
}

/** For what VS Code draws once, from the state of that moment: to wait for a later state is to ask again. */
async function untilItHolds(ask: (timeout: number, isRepeat: boolean) => Promise<void>): Promise<void> {
  for (let asked = 1; ; asked++) {
    try {
      return await ask(LOOK_MS, asked > 1);
    } catch (error) {
      if (!(error instanceof errors.TimeoutError) || asked * LOOK_MS >= UI_TIMEOUT_MS) throw error;
    }
  }
}
