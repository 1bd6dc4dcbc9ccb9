// One child, as the supervisor sees it: start it, relay its output, and leave nothing of it behind.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { PassThrough, type Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';
import spawn from 'cross-spawn';
import type { Exit } from '../../system/process';
import { endTree } from './process-tree';
import { type LaunchOrder, neverStarted, type Notice, type Order, type OutputName } from './protocol';
import { resolveOnWindows } from './windows-shim';

/** How much of each output may be on its way to the driver before the child is held back. */
const WINDOW_BYTES = 128 * 1024;
/** No pipe holds more. */
const PIPE_BYTES = 1024 * 1024;
/** How long output stays open for a process that shed every trace of its origin and still holds the pipe. */
const DRAIN_MS = 1000;

export interface SupervisedChild {
  obey(order: Exclude<Order, LaunchOrder>): void;
  exited: Promise<Exit>;
}

interface Relay {
  taken(byteCount: number): void;
  /** Passes on what the pipe still holds. */
  drain(): Promise<void>;
}

export function superviseChild(order: LaunchOrder, notify: (notice: Notice) => void): SupervisedChild {
  const { mark, cwd, env } = order;
  const input = new PassThrough();
  const relays = new Map<OutputName, Relay>();
  let end = (): void => undefined;
  const endOrdered = new Promise<void>((resolve) => (end = resolve));

  async function run(): Promise<Exit> {
    const [name = '', ...args] = order.command;
    const words = process.platform === 'win32' ? await resolveOnWindows(name, cwd, env) : [name];
    if (!words?.[0]) return neverStarted(whyNotStarted(order, { code: 'ENOENT', message: '' }));
    const since = Date.now();
    const subprocess = spawn(words[0], [...words.slice(1), ...args], {
      cwd,
      env,
      windowsHide: true,
      // A session of its own, where there is such a thing. On Windows it would be a console window.
      detached: process.platform !== 'win32',
    }) as ChildProcessWithoutNullStreams;
    const { pid } = subprocess;
    if (pid === undefined) throw ((await once(subprocess, 'error')) as [Error])[0];
    subprocess.on('error', () => undefined);

    notify({ type: 'started', mark, pid });
    input.pipe(subprocess.stdin.on('error', () => input.resume()));
    for (const output of ['stdout', 'stderr'] as const) {
      relays.set(
        output,
        relay(subprocess[output], (bytes) =>
          notify({ type: 'output', mark, output, base64: bytes.toString('base64') }),
        ),
      );
    }
    const exited = new Promise<Exit>((resolve) => {
      subprocess.once('exit', (code, signal) => resolve({ code, signal, startFailure: null }));
    });
    await Promise.race([exited, endOrdered]);
    await endTree({ mark, root: pid, since });
    // The process table may be out of reach, as in a container without /proc.
    subprocess.kill('SIGKILL');
    await Promise.all([...relays.values()].map((each) => each.drain()));
    return exited;
  }

  return {
    exited: run().catch((error: unknown) => neverStarted(whyNotStarted(order, error as NodeJS.ErrnoException))),
    obey(next) {
      if (next.type === 'end') end();
      else if (next.type === 'taken') relays.get(next.output)?.taken(next.byteCount);
      else if (next.base64 === null) input.end();
      else input.write(next.base64, 'base64');
    },
  };
}

function relay(source: Readable, send: (bytes: Buffer) => void): Relay {
  const closed = finished(source).catch(() => undefined);
  let room = WINDOW_BYTES;
  const taken = (byteCount: number): void => {
    room += byteCount;
    if (room > 0) source.resume();
  };
  source.on('data', (bytes: Buffer) => {
    send(bytes);
    room -= bytes.length;
    if (room <= 0) source.pause();
  });
  return {
    taken,
    async drain() {
      // With the writers gone, what is left is sent whether or not the driver is reading.
      taken(Math.max(0, -room) + PIPE_BYTES);
      // The extra turn lets a pipe be read even if this process was starved for the whole delay.
      await Promise.race([closed, delay(DRAIN_MS).then(() => nextTurn())]);
      source.destroy();
    },
  };
}

function whyNotStarted(
  { command: [name = ''], cwd }: LaunchOrder,
  { code, message }: { code?: string; message: string },
): string {
  if (!existsSync(cwd)) return `the folder ${cwd} does not exist`;
  if (code === 'ENOENT') return `${name} was not found`;
  if (code === 'EACCES') return `${name} is not executable`;
  return `${name} could not be started (${message})`;
}
