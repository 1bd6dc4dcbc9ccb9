// Opens VS Code with Belay on a scratch copy of the sample project, and leaves the person's own profile alone.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { createSample } from '../src/runtime/commands/demo';
import { installCodeServer, startCodeServer } from './code-server';
import { createProfile } from './editor-profile';
import { findVsCode } from './find-vscode';

export async function openSample(root: string): Promise<void> {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(0));
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'belay-')));
  const sample = await createSample(
    { installDir: root, env: process.env, name: 'npm start' },
    path.join(scratch, 'expenses'),
  );
  const code = await findVsCode(process.env);
  console.log(`Building Belay. The sample project is in ${sample}`);
  await (code ? openOnDesktop(code, root, sample) : serve(root, scratch, sample));
}

/** The window is the person's from here on, so it outlives this process. */
async function openOnDesktop(code: string, root: string, sample: string): Promise<void> {
  await execa(process.execPath, ['scripts/build.js'], { cwd: root, stdio: 'inherit' });
  await execa(code, ['--new-window', `--extensionDevelopmentPath=${root}`, sample], { stdio: 'inherit' });
  console.log('VS Code is opening. Run "Belay: Try the Demo" or "Belay: Start Loop" from its command palette.');
}

async function serve(root: string, scratch: string, sample: string): Promise<void> {
  const vsix = path.join(scratch, 'belay.vsix');
  await execa(process.execPath, ['scripts/package.js', vsix], { cwd: root, stderr: 'inherit' });
  console.log('VS Code was not found, so it will run in your browser, through code-server.');
  const profile = createProfile(path.join(scratch, 'editor'));
  const server = await startCodeServer({ prefix: installCodeServer(), profile, env: process.env, vsix });
  process.once('exit', () => fs.rmSync(profile.folder, { recursive: true, force: true, maxRetries: 5 }));
  console.log(`\n  Open ${server.addressOf(sample)}\n`);
  console.log('Then run "Belay: Try the Demo" or "Belay: Start Loop" from the command palette (F1).');
  console.log('It listens on this machine only, with no password. Ctrl-C ends it.');
  await server.exited;
  throw new Error('code-server ended by itself. Run `npm start` again.');
}
