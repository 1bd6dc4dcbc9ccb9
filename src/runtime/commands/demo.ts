// The demo: a scratch copy of a sample project, and scripted agents that take the real engine through a run on it.
import { access, cp, mkdtemp, realpath, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import which from 'which';
import type { Host } from '../../system/host';
import { git } from '../../workspace/git/git';
import { initRepository } from '../../workspace/git/repository';
import type { Project } from '../store/project';
import type { RunRequest } from './start';

/** In the git folder, where it is no file of the project and no clone inherits it. */
const MARKER = 'belay-sample';

/** Returns the top of the new repository: `into`, or a new temporary folder. */
export async function createSample(host: Host, into?: string): Promise<string> {
  const folder = into ?? path.join(await mkdtemp(path.join(os.tmpdir(), 'belay-demo-')), 'expenses');
  await cp(demoFile(host, 'project'), folder, { recursive: true });
  await initRepository(folder, host.env);
  const sample = { path: await realpath(folder), env: host.env };
  // The person's own hooks and signing have no business here, also when they ship the result.
  const settings = {
    'user.name': 'Belay demo',
    'user.email': 'demo@example.invalid',
    'commit.gpgSign': 'false',
    'core.hooksPath': '.git/no-hooks',
  };
  for (const setting of Object.entries(settings)) await git(sample, ['config', ...setting]);
  await git(sample, ['add', '--all', '--force']);
  await git(sample, ['commit', '--quiet', '--message', 'Print the expense report']);
  await writeFile(path.join(sample.path, '.git', MARKER), '');
  return sample.path;
}

export function isSample(project: Project): Promise<boolean> {
  return access(path.join(project.commonDir, MARKER)).then(
    () => true,
    () => false,
  );
}

export function demoRequest(host: Host): RunRequest {
  const hasNode = which.sync('node', { path: host.env.PATH ?? '.', nothrow: true }) !== null;
  const tests = [...(hasNode ? ['node'] : ownNode(host)), '--test'];
  const agent = { type: 'command' as const, command: [...ownNode(host), demoFile(host, 'agent.mjs'), ...tests] };
  return {
    goal: 'Export the expense report as CSV',
    demo: true,
    configFile: demoFile(host, 'config.yaml'),
    overrides: {
      agents: { 'scripted-worker': agent, 'scripted-reviewer': agent },
      roles: { worker: 'scripted-worker', reviewer: 'scripted-reviewer' },
      checks: [{ id: 'tests', command: tests }],
    },
  };
}

/** Desktop VS Code acts as Node only with a variable that the supervisor strips, so the command itself sets it. */
function ownNode(host: Host): string[] {
  if (!process.versions.electron) return [process.execPath];
  if (process.platform === 'win32') return [demoFile(host, 'as-node.cmd'), process.execPath];
  return ['/usr/bin/env', 'ELECTRON_RUN_AS_NODE=1', process.execPath];
}

function demoFile(host: Host, name: string): string {
  return path.join(host.installDir, 'media', 'demo', name);
}
