// The webview's real page and bundle in plain Chromium, with what VS Code would give it.
import assert from 'node:assert/strict';
import path from 'node:path';
import axe from 'axe-core';
import { execa } from 'execa';
import type { Browser, Page } from 'playwright-core';
import { ensureChromium } from '../../../scripts/install-tools.js';
import { panelDocument } from '../../../src/editor/plan-panel/document';
import {
  type Brief,
  FROM_PANEL,
  type FromPanel,
  type PanelRun,
  type ToPanel,
} from '../../../src/editor/plan-panel/messages';
import { launchBrowser, UI_TIMEOUT_MS } from '../../support/browser';
import { PROJECT_ROOT, scratchFolder, scrubbedEnvironment } from '../../support/scratch';
// The colours that the panel uses, as VS Code 1.114 gives them.
import THEMES from './themes.json';

export type ThemeName = keyof typeof THEMES;
export const THEME_NAMES = Object.keys(THEMES) as ThemeName[];

/** Playwright answers every request itself, so nothing listens here. */
const ORIGIN = 'http://localhost';
const FONTS = { 'font-family': 'system-ui, sans-serif', 'font-size': '13px', 'editor-font-family': 'monospace' };

export interface Shown {
  run: PanelRun | null;
  brief: Brief | null;
}

export interface PanelPage {
  page: Page;
  /** Script errors, refusals under the Content Security Policy, and requests for anything but the panel's own files. */
  faults: string[];
  send(message: ToPanel): Promise<void>;
  show(shown: Shown): Promise<void>;
  /** What the page has posted since the last call, parsed as the extension parses it. */
  posted(): Promise<FromPanel[]>;
  /** As when the panel is hidden and shown again. */
  reload(): Promise<void>;
  setTheme(name: ThemeName): Promise<void>;
  unfoldAll(): Promise<void>;
  /** axe-core's serious and critical violations. */
  violations(): Promise<string[]>;
}

export async function startPanelBrowser(): Promise<Browser> {
  await execa(process.execPath, ['scripts/build.js', 'webview'], { cwd: PROJECT_ROOT });
  return launchBrowser(ensureChromium(), scrubbedEnvironment(scratchFolder()));
}

const VSCODE_API = `
  window.posted = [];
  window.acquireVsCodeApi = () => ({
    postMessage(message) {
      if (message.type === 'keep') sessionStorage[message.runId] = JSON.stringify(message.values);
      else posted.push(JSON.parse(JSON.stringify(message)));
    },
  });`;

export async function openPanel(browser: Browser, width = 300): Promise<PanelPage> {
  const page = await browser.newPage({ viewport: { width, height: 800 }, reducedMotion: 'reduce' });
  page.setDefaultTimeout(UI_TIMEOUT_MS);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  await page.addInitScript(VSCODE_API);
  await page.route('**', (route) => {
    const url = route.request().url();
    if (url === `${ORIGIN}/`)
      return route.fulfill({ contentType: 'text/html', body: panelDocument(`${ORIGIN}/dist`, ORIGIN) });
    if (url.startsWith(`${ORIGIN}/dist/`))
      return route.fulfill({ path: path.join(PROJECT_ROOT, new URL(url).pathname) });
    faults.push(`Requested ${url}`);
    return route.abort();
  });

  const panel: PanelPage = {
    page,
    faults,
    async send(data) {
      await page.evaluate(`dispatchEvent(new MessageEvent('message', { data: ${JSON.stringify(data)} }))`);
      await painted(page);
    },
    async show(shown) {
      const kept = JSON.parse(await page.evaluate(`sessionStorage.getItem('${shown.run?.id}') ?? '{}'`));
      await panel.send({ type: 'show', ...shown, kept });
    },
    posted: async () => FROM_PANEL.array().parse(await page.evaluate('posted.splice(0)')),
    async reload() {
      await page.goto(`${ORIGIN}/`);
      assert.deepEqual(await panel.posted(), [{ type: 'ready' }]);
      await panel.setTheme('Dark Modern');
    },
    async setTheme(name) {
      const { kind, colors } = THEMES[name];
      const variables = Object.entries({ ...colors, ...FONTS }).map(([key, value]) => `--vscode-${key}: ${value};`);
      await page.evaluate(`
        document.documentElement.style.cssText = '${variables.join('')} background: var(--vscode-sideBar-background)';
        document.body.dataset.vscodeThemeKind = '${kind}';
        document.body.className = '${kind} vscode-reduce-motion';`);
      await painted(page);
    },
    async unfoldAll() {
      await page.evaluate(`document.querySelectorAll('h2 > [aria-expanded=false]').forEach((fold) => fold.click())`);
      await painted(page);
    },
    async violations() {
      await page.evaluate(`if (!window.axe) { ${axe.source} }`);
      const { violations } = await page.evaluate<axe.AxeResults>(
        `axe.run({ resultTypes: ['violations'], preload: false })`,
      );
      return violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
    },
  };
  await panel.reload();
  return panel;
}

/** Effects, and the toolkit's own updates, run in the frame after a change. */
async function painted(page: Page): Promise<void> {
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
}
