// A real VS Code with the packaged extension installed in a clean profile, for Playwright to drive.
import fs from 'node:fs';
import path from 'node:path';
import { resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { execa } from 'execa';
import { _electron, type Page } from 'playwright-core';
import { installCodeServer, startCodeServer } from '../../scripts/code-server';
import { createProfile, type EditorProfile, type EditorSettings } from '../../scripts/editor-profile';
import { ensureChromium } from '../../scripts/install-tools.js';
import { launchBrowser, UI_TIMEOUT_MS } from './browser';
import { downloadDesktop, isHeadlessLinux, withDisplay } from './desktop';
import { PROJECT_ROOT, scratchFolder, scrubbedEnvironment } from './scratch';
import { uiOf, type WorkbenchUi } from './workbench-ui';

const SETTINGS: EditorSettings = {
  // It would go to the network for a scratch project's types.
  'typescript.disableAutomaticTypeAcquisition': true,
  'window.dialogStyle': 'custom',
  'workbench.reduceMotion': 'on',
};

const STYLE = `
  /* Without a GPU, one spinning icon takes most of a core. */
  * { animation: none !important }
  /* A tooltip stays until the pointer moves, and Playwright moves the pointer only once nothing covers its target. */
  :is(.context-view, .monaco-resizable-hover):has(.monaco-hover), .monaco-hover, .monaco-hover * {
    pointer-events: none !important
  }`;

export interface WorkbenchOptions {
  /** A folder or a .code-workspace file. */
  folder: string;
  /** The extension host's whole environment, such as a scratch repository's. The default is a new scrubbed one. */
  env?: Record<string, string>;
  settings?: EditorSettings;
  /** A folder of unpacked extensions, to install beside Belay. */
  extensions?: string;
  /** Open the folder as untrusted until the test says otherwise. */
  trustPrompt?: boolean;
  viewport?: { width: number; height: number };
}

export interface Workbench {
  page: Page;
  ui: WorkbenchUi;
  /** What the browser has refused under a Content Security Policy, in any frame. */
  cspViolations: string[];
  /** Reloads the window, which ends the extension host and starts another. */
  reload(): Promise<void>;
  stop(): Promise<void>;
}

type Launch = Required<Omit<WorkbenchOptions, 'settings' | 'extensions'>> & { profile: EditorProfile; vsix: string };

interface Window {
  page: Page;
  stop(): Promise<void>;
}

let packaging: Promise<string> | undefined;

/** The .vsix, built and packed once for all of this process's journeys. */
function packagedExtension(): Promise<string> {
  packaging ??= (async () => {
    const vsix = path.join(scratchFolder(), 'belay.vsix');
    await execa(process.execPath, ['scripts/package.js', vsix], { cwd: PROJECT_ROOT });
    return vsix;
  })();
  return packaging;
}

export async function startWorkbench({ settings, extensions, ...options }: WorkbenchOptions): Promise<Workbench> {
  const base = scratchFolder();
  if (extensions) fs.cpSync(extensions, path.join(base, 'extensions'), { recursive: true });
  const launch: Launch = {
    folder: options.folder,
    env: options.env ?? scrubbedEnvironment(base),
    trustPrompt: options.trustPrompt ?? false,
    viewport: options.viewport ?? { width: 1400, height: 900 },
    profile: createProfile(base, { ...SETTINGS, ...settings }),
    vsix: await packagedExtension(),
  };
  const { page, stop } = await (isHeadlessLinux() ? openInBrowser(launch) : openOnDesktop(launch));
  page.setDefaultTimeout(UI_TIMEOUT_MS);
  const cspViolations: string[] = [];
  page.on('console', (message) => {
    if (/Content.Security.Policy/i.test(message.text())) cspViolations.push(message.text());
  });
  const restyle = (): Promise<unknown> => page.addStyleTag({ content: STYLE });
  await stoppingOnFailure(stop, restyle());
  page.on('load', () => void restyle().catch(() => undefined));
  const ui = uiOf(page);
  const reload = async (): Promise<void> => {
    await Promise.all([page.waitForEvent('load'), ui.palette('Developer: Reload Window')]);
    await ui.activity('Belay').waitFor();
  };
  await stoppingOnFailure(stop, ui.activity('Belay').waitFor());
  return { page, ui, cspViolations, reload, stop };
}

/** For `afterEach`: leaves a picture of the window in .cache/failures/ when the test has failed. */
export async function photographFailure(workbench: Workbench | undefined, test: Mocha.Test | undefined): Promise<void> {
  if (!workbench || test?.state !== 'failed') return;
  const folder = path.join(PROJECT_ROOT, '.cache/failures');
  fs.mkdirSync(folder, { recursive: true });
  await workbench.page.screenshot({ path: path.join(folder, `${test.title.replace(/\W+/g, '-').slice(0, 80)}.png`) });
}

async function openInBrowser({ folder, viewport, ...launch }: Launch): Promise<Window> {
  const [prefix, chromium] = [installCodeServer(), ensureChromium()];
  const server = await startCodeServer({ prefix, ...launch });
  const browser = await stoppingOnFailure(server.stop, launchBrowser(chromium, launch.env));
  const stop = (): Promise<void> => browser.close().finally(server.stop);
  const page = await browser.newPage({ viewport, locale: 'en-US' });
  await stoppingOnFailure(stop, page.goto(server.addressOf(folder), { timeout: UI_TIMEOUT_MS }));
  return { page, stop };
}

async function openOnDesktop({ folder, profile, vsix, trustPrompt, viewport, ...launch }: Launch): Promise<Window> {
  const executablePath = await downloadDesktop();
  const env = withDisplay(launch.env);
  const cli = resolveCliPathFromVSCodeExecutablePath(executablePath);
  await execa(cli, [...profile.args, '--install-extension', vsix], { env, extendEnv: false });
  const flags = ['--no-sandbox', '--skip-welcome', '--skip-release-notes', '--use-inmemory-secretstorage'];
  const trust = trustPrompt ? [] : ['--disable-workspace-trust'];
  const app = await _electron.launch({ executablePath, env, args: [...profile.args, ...flags, ...trust, folder] });
  const page = await app.firstWindow();
  await page.setViewportSize(viewport);
  return { page, stop: () => app.close() };
}

async function stoppingOnFailure<T>(stop: () => Promise<void>, step: Promise<T>): Promise<T> {
  try {
    return await step;
  } catch (error) {
    await stop();
    throw error;
  }
}
