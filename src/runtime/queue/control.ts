// Starting and stopping the queue's driver from another process.
import { spawn } from 'node:child_process';
import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import { send } from '../driver/requests';
import { dial } from '../store/lock';
import type { Project } from '../store/project';
import { readSummary, runIds } from '../store/summaries';
import { queueDir } from './folder';
import { changeStored, readStored } from './stored';
import { readQueue } from './view';
import { QueueBusy, type QueueOptions } from './work';

/** Outside the queue's folder, where each line would count as a change. */
export const queueLogFile = (project: Project): string => `${queueDir(project)}.log`;

/** Starts a driver that outlives this process, its terminal and its window, and stays for answers. Resolves to its id. */
export async function detachQueue(
  project: Project,
  { pr, maxCost, configFile, debug }: QueueOptions = {},
): Promise<number> {
  const { driver } = await readQueue(project);
  if (driver !== null) throw new QueueBusy(driver);
  const { installDir, env } = project.host;
  const flags = [
    ...(pr ? ['--pr'] : []),
    ...(maxCost === undefined ? [] : ['--max-cost', String(maxCost)]),
    ...(configFile === undefined ? [] : ['--config', configFile]),
    ...(debug ? ['--debug'] : []),
  ];
  const file = queueLogFile(project);
  await fs.mkdir(path.dirname(file), { recursive: true });
  const log = await fs.open(file, 'w', 0o600);
  const child = spawn(
    process.execPath,
    [path.join(installDir, 'dist', 'belay.cjs'), 'queue', 'run', '--wait', ...flags],
    {
      cwd: project.root,
      env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
      detached: true,
      windowsHide: true,
      stdio: ['ignore', log.fd, log.fd, 'ipc'],
    },
  );
  const hasStarted = await new Promise<boolean>((resolve, reject) => {
    child
      .once('message', () => resolve(true))
      .once('close', () => resolve(false))
      .once('error', reject);
  }).finally(() => log.close());
  if (!hasStarted || child.pid === undefined)
    throw new UserError(
      (await fs.readFile(file, 'utf8')).replace(/^belay: /, '').trim() || 'The queue could not be started.',
    );
  if (child.connected) child.disconnect();
  child.unref();
  return child.pid;
}

/**
 * Ends the queue's driver, which pauses or cancels the run that it is on. Its agents are gone when this resolves, to the
 * id of that run, if there was one.
 */
export async function stopQueue(project: Project, how: 'pause' | 'cancel'): Promise<string | undefined> {
  const line = await dial(queueDir(project));
  if (!line) return undefined;
  try {
    const { items } = await readQueue(project);
    await changeStored(project, (queue) => void (queue.stop = how));
    await line.closed;
    return items.find(({ state }) => state === 'running')?.run?.id;
  } finally {
    line.close();
  }
}

/** A pause or a cancel that names no run means the queue, unless the latest run is a live one of the person's own. */
export async function stopQueueIfMeant(project: Project, how: 'pause' | 'cancel'): Promise<string | undefined> {
  const line = await dial(queueDir(project));
  if (!line) return undefined;
  line.close();
  const [[latest], { items }] = await Promise.all([runIds(project), readStored(project)]);
  const isTheirs = latest !== undefined && !items.some(({ run }) => run === latest);
  return isTheirs && !(await readSummary(project, latest)).end ? undefined : stopQueue(project, how);
}

/** Ends the driver, and cancels every run that has begun and not ended. Items that have not begun stay queued. */
export async function cancelQueue(project: Project): Promise<void> {
  await stopQueue(project, 'cancel');
  for (const { run } of (await readQueue(project)).items)
    if (run?.actions.includes('cancel')) await send(project, run.id, { type: 'cancel' });
}
