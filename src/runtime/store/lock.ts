// A lock that is a listening local socket: it frees itself when its holder dies, and survives a sleeping machine.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs/promises';
import net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';
import * as z from 'zod';

/** A holder that is suspended accepts connections and never greets them. */
const GREETING_TIMEOUT_MS = 3000;
const LINUX_ADDRESS_BYTES = 108;

const holderSchema = z.object({
  /** "VS Code (process 123)". */
  name: z.string(),
  /** It keeps the lock for as long as a run goes on. Any other holder is worth waiting for. */
  drives: z.boolean(),
});
export type Holder = z.infer<typeof holderSchema>;

export interface Lock {
  release(): Promise<void>;
}

/** A connection to whoever holds a lock. */
export interface Line {
  holder: Holder;
  /** Resolves when the holder lets go or dies. */
  closed: Promise<void>;
  /** The holder's reply, or undefined if it let go first. */
  exchange(message: string): Promise<string | undefined>;
  close(): void;
}

/** Linux and Windows have sockets with no file, which cannot go stale. Elsewhere the file is checked before use. */
function addressOf(subject: string): string {
  const name = `belay-${createHash('sha256').update(subject).digest('hex').slice(0, 32)}`;
  // Node 20 pads such a name to its full length and Node 22 does not, so only a full one is the same to both.
  if (process.platform === 'linux') return `\0${name}`.padEnd(LINUX_ADDRESS_BYTES, '-');
  if (process.platform === 'win32') return `\\\\.\\pipe\\${name}`;
  // Not the temporary folder, which can differ between an editor and a terminal.
  return path.join('/tmp', `${name}.sock`);
}

/** Takes the lock on `subject`, or says who is driving with it. `answer` replies to each message from a `Line`. */
export async function acquire(
  subject: string,
  holder: Holder,
  answer?: (message: string) => Promise<string | undefined>,
): Promise<Lock | Line> {
  const address = addressOf(subject);
  for (;;) {
    const lock = await listen(address, holder, answer);
    if (lock) return lock;
    const line = await dial(subject);
    if (line?.holder.drives) return line;
    if (line) await line.closed;
    else if (path.isAbsolute(address) && process.platform !== 'win32') await fs.rm(address, { force: true });
  }
}

async function listen(
  address: string,
  holder: Holder,
  answer: Parameters<typeof acquire>[2],
): Promise<Lock | undefined> {
  const sockets = new Set<net.Socket>();
  const server = net.createServer((socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
    socket.write(`${JSON.stringify(holder)}\n`);
    linesOf(socket).on('line', (message) => {
      void answer?.(message).then((reply) => reply !== undefined && socket.write(`${reply}\n`));
    });
  });
  try {
    await once(server.listen(address), 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return undefined;
    throw error;
  }
  return {
    async release() {
      server.close();
      for (const socket of sockets) socket.destroySoon();
      await once(server, 'close');
    },
  };
}

/** The other end going away is an ordinary event here, and shows as the socket closing. */
function linesOf(socket: net.Socket): readline.Interface {
  socket.on('error', () => undefined);
  return readline.createInterface({ input: socket }).on('error', () => undefined);
}

/** Undefined when nobody holds the lock. */
export async function dial(subject: string): Promise<Line | undefined> {
  const socket = net.connect(addressOf(subject));
  const lines = linesOf(socket);
  const closed = new Promise<undefined>((resolve) => socket.once('close', () => resolve(undefined)));
  const nextLine = (): Promise<string | undefined> =>
    Promise.race([new Promise<string>((resolve) => lines.once('line', resolve)), closed]);

  const greeted = nextLine();
  const silence = new Promise<null>((resolve) => socket.setTimeout(GREETING_TIMEOUT_MS, () => resolve(null)));
  const greeting = await Promise.race([greeted, silence]);
  socket.setTimeout(0);
  if (greeting === undefined) return undefined;
  return {
    holder:
      greeting === null
        ? { name: 'a process that does not answer', drives: true }
        : holderSchema.parse(JSON.parse(greeting)),
    closed,
    async exchange(message) {
      await greeted;
      socket.write(`${message}\n`);
      return nextLine();
    },
    close: () => socket.destroy(),
  };
}
