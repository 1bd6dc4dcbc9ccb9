// Node starts a program by forking itself, which takes as long as most git commands do. A shell forks almost for free,
// so short commands are handed to shells that are kept for a moment between calls.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { Socket } from 'node:net';
import type { Readable, Stream } from 'node:stream';
import type { Environment } from '../../system/process';

/** Input goes into the command's own text, which a shell may read byte by byte. */
export const MOST_INPUT_BYTES = 4096;
const MOST_IDLE = 4;
const IDLE_MS = 2000;
/** A shell prints this after each command, on both streams, with the exit status in three digits. */
const MARK = randomUUID();
const TRAILER_BYTES = MARK.length + 3;

export interface Order {
  command: string[];
  /** What the shell is started with, and what is set for this command alone. */
  env: Environment;
  more: Environment;
  input: Buffer;
}

interface Shell {
  child: ChildProcessWithoutNullStreams;
  /** Its environment, as text. */
  key: string;
  expiry?: NodeJS.Timeout;
}

const idle = new Set<Shell>();

/** A status of 127 means that the program was not found. */
export async function runInShell(order: Order): Promise<{ status: number; stdout: Buffer; stderr: Buffer }> {
  const shell = take(order.env);
  const { child } = shell;
  child.stdin.write(scriptFor(order));
  const [stdout, stderr] = await Promise.all([upToMark(child.stdout), upToMark(child.stderr)]);
  if (!stdout || !stderr)
    throw new Error(`The shell that was to run ${order.command[0] ?? ''} ended, or could not start`);
  keep(shell);
  const [out, err] = [stdout.subarray(0, -TRAILER_BYTES), stderr.subarray(0, -TRAILER_BYTES)];
  return { status: Number(stdout.subarray(-3).toString()), stdout: out, stderr: err };
}

/** Between single quotes a shell gives no character a meaning. */
const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

function scriptFor({ command, more, input }: Order): string {
  if (command.some((word) => word.includes('\0'))) throw new Error('An argument holds a null character');
  const octal = Array.from(input, (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  const variables = Object.entries(more).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${quoted(value)}`,
  );
  const call = [...variables, ...command.map(quoted)].join(' ');
  const trailer = `printf '${MARK}%03d' $status`;
  return `${input.length > 0 ? `printf '${octal}' | ${call}` : `${call} </dev/null`}; status=$?; ${trailer} >&2; ${trailer}\n`;
}

/** Null if the stream ends first. */
function upToMark(stream: Readable): Promise<Buffer | null> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let tail = Buffer.alloc(0);
    const settle = (output: Buffer | null): void => {
      stream.off('data', onData).off('close', onClose);
      resolve(output);
    };
    const onClose = (): void => settle(null);
    const onData = (chunk: Buffer): void => {
      chunks.push(chunk);
      tail = Buffer.concat([tail, chunk.subarray(-TRAILER_BYTES)]).subarray(-TRAILER_BYTES);
      if (tail.length === TRAILER_BYTES && tail.toString('latin1').startsWith(MARK)) settle(Buffer.concat(chunks));
    };
    if (stream.destroyed) onClose();
    else stream.on('data', onData).once('close', onClose);
  });
}

const socketsOf = (...pipes: Stream[]): Socket[] => pipes.filter((pipe) => pipe instanceof Socket);

function take(env: Environment): Shell {
  const key = JSON.stringify(env);
  const shell = [...idle].find((each) => each.key === key) ?? open(env, key);
  idle.delete(shell);
  clearTimeout(shell.expiry);
  for (const pipe of socketsOf(shell.child.stdout, shell.child.stderr)) pipe.ref();
  return shell;
}

/** In a session of its own, an idle shell is not ended by a Ctrl-C just before the snapshot that a pause takes. */
function open(env: Environment, key: string): Shell {
  const child = spawn('/bin/sh', [], { env, cwd: '/', detached: true });
  const shell = { child, key };
  child.stdin.on('error', () => undefined);
  child.on('error', () => [child.stdout, child.stderr].map((stream) => stream.destroy()));
  child.on('exit', () => idle.delete(shell));
  child.unref();
  for (const pipe of socketsOf(child.stdin)) pipe.unref();
  return shell;
}

/** An idle shell keeps no process alive, and ends when its input closes. */
function keep(shell: Shell): void {
  for (const pipe of socketsOf(shell.child.stdout, shell.child.stderr)) pipe.unref();
  shell.expiry = setTimeout(() => dismiss(shell), IDLE_MS).unref();
  idle.add(shell);
  const [oldest] = idle;
  if (oldest && idle.size > MOST_IDLE) dismiss(oldest);
}

function dismiss(shell: Shell): void {
  idle.delete(shell);
  clearTimeout(shell.expiry);
  shell.child.stdin.end();
}
