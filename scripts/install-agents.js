// Installs the real agents that the tests drive, at the versions in test/agents/package.json. Safe to run again.
import { createHash } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';

const folder = path.join(import.meta.dirname, '../test/agents');
const stampFile = path.join(folder, 'node_modules/.belay-installed');

const lock = await readFile(path.join(folder, 'package-lock.json'));
const stamp = `${process.platform} ${process.arch} ${createHash('sha256').update(lock).digest('hex')}`;

if ((await readFile(stampFile, 'utf8').catch(() => '')) !== stamp) {
  console.error('Installing Claude Code, Codex, Copilot CLI and OpenCode for the tests (about 1.4 GB)');
  await rm(stampFile, { force: true });
  // Not `npm ci`, which refuses a lock file that lacks this platform's optional binaries. Two of the agents put
  // their binary in place with an install script, which package.json approves.
  await execa('npm', ['install', '--no-save', '--no-audit', '--no-fund', '--ignore-scripts=false'], {
    cwd: folder,
    stdio: ['ignore', process.stderr, process.stderr],
  });
  await writeFile(stampFile, stamp);
}
