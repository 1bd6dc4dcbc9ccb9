// Headless Chromium, kept off the network.
import { type Browser, chromium } from 'playwright-core';

/** Long enough for a busy machine: it only decides how soon a failing test says so. */
export const UI_TIMEOUT_MS = Number(process.env.BELAY_UI_TIMEOUT_MS ?? 120_000);

/** A pause after each action, for finding a journey that passes only while it is quicker than the editor. */
const slowMo = Number(process.env.BELAY_UI_PAUSE_MS ?? 0);

const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
];

export async function launchBrowser(executablePath: string, env: Record<string, string>): Promise<Browser> {
  // Left to itself, Playwright would close the browser on these signals and keep the tests running.
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.off(signal, exitAtOnce).once(signal, exitAtOnce);
  return chromium.launch({ executablePath, env, args: OFFLINE, slowMo, handleSIGTERM: false, handleSIGHUP: false });
}

/** Exiting runs the handlers that end the browser and the server. */
function exitAtOnce(): void {
  process.exit(1);
}
