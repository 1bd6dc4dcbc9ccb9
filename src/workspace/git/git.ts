// Runs git so that nothing inherited can point it at another repository, and nothing of the person's is triggered.
import { spawn } from 'node:child_process';
import os from 'node:os';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { UserError } from '../../core/base/errors';
import type { Environment } from '../../system/process';
import { decodeRecords } from './paths';
import { MOST_INPUT_BYTES, type Order, runInShell } from './shells';

/** The top of a checkout or worktree. */
export interface Dir {
  path: string;
  env: Environment;
}

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Environment;
  /** Keeps the person's hooks, settings and language, for what they asked Belay to do in their name. */
  asPerson?: boolean;
}

export class GitFailure extends Error {
  override readonly name = 'GitFailure';

  constructor(
    args: readonly string[],
    readonly exitCode: number | null,
    readonly stderr: string,
  ) {
    super(`git ${args.find((arg) => /^[a-z][a-z-]+$/.test(arg)) ?? ''} failed: ${stderr}`);
  }
}

/** What git sets for its hooks and aliases, and what changes the meaning of its arguments or output. */
const MISLEADING =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|NAMESPACE|PREFIX|CONFIG|GRAFT_FILE|SHALLOW_FILE|ATTR_SOURCE|DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS)$/i;

/** No hook runs, and no setting may hide an edit or leave a private index depending on another file. */
const ISOLATED = [
  `core.hooksPath=${os.devNull}`,
  'core.fsmonitor=',
  'core.ignoreStat=false',
  'core.trustCtime=true',
  'core.checkStat=default',
  'core.splitIndex=false',
  'core.untrackedCache=false',
  'core.safecrlf=false',
  'core.quotePath=false',
  'index.sparse=false',
  'sparse.expectFilesOutsideOfPatterns=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting]);

/** `env` without the variables that would point git at another repository. */
export function withoutGitLocation(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !MISLEADING.test(name)));
}

const NO_GIT = 'git was not found. Install it from https://git-scm.com and put it on the PATH.';
const NOT_FOUND_STATUS = 127;

function orderFor(dir: Dir, args: string[], { asPerson, env: more = {} }: GitOptions): Omit<Order, 'input'> {
  const language = asPerson ? {} : { LC_ALL: 'C' };
  const env = { ...withoutGitLocation(dir.env), ...language, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0' };
  return { command: ['git', '-C', dir.path, ...(asPerson ? [] : ISOLATED), ...args], env, more };
}

/** `ended` rejects with a `GitFailure` unless git exits with 0. */
function spawnGit(dir: Dir, args: string[], options: GitOptions): { stdout: Readable; ended: Promise<void> } {
  const { command, env, more } = orderFor(dir, args, options);
  const child = spawn('git', command.slice(1), { env: { ...env, ...more }, windowsHide: true });
  const ended = new Promise<void>((resolve, reject) => {
    const stderr: Buffer[] = [];
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    child.on('error', (error: NodeJS.ErrnoException) =>
      reject(error.code === 'ENOENT' ? new UserError(NO_GIT) : error),
    );
    child.on('close', (code) => {
      if (code === 0) resolve();
      else reject(new GitFailure(args, code, Buffer.concat(stderr).toString().trim()));
    });
  });
  // A git that exits without reading its input gives the reason in its exit status.
  child.stdin.on('error', () => undefined).end(options.input);
  return { stdout: child.stdout, ended };
}

export async function gitBytes(dir: Dir, args: string[], options: GitOptions = {}): Promise<Buffer> {
  const input = Buffer.from(options.input ?? '');
  // What runs as the person may start their hooks and helpers, which must not share a shell's pipes.
  if (process.platform === 'win32' || options.asPerson || input.length > MOST_INPUT_BYTES)
    return buffer(gitStream(dir, args, options));
  const { status, stdout, stderr } = await runInShell({ ...orderFor(dir, args, options), input });
  if (status === 0) return stdout;
  throw status === NOT_FOUND_STATUS ? new UserError(NO_GIT) : new GitFailure(args, status, stderr.toString().trim());
}

/** For output that may be too large to hold. */
export async function* gitStream(dir: Dir, args: string[], options: GitOptions = {}): AsyncGenerator<Buffer> {
  const { stdout, ended } = spawnGit(dir, args, options);
  // A reader that stops early ends git with a broken pipe, which is no failure.
  ended.catch(() => undefined);
  yield* stdout as AsyncIterable<Buffer>;
  await ended;
}

/** Git has no code for it, and Belay runs git in the C locale. */
export function isDiskFull(error: unknown): boolean {
  return error instanceof GitFailure
    ? /No space left|Disk quota exceeded/.test(error.stderr)
    : ['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException).code ?? '');
}

/** The output, exactly as printed. Throws a `GitFailure` unless git exits with 0. */
export async function git(dir: Dir, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(dir, args, options)).toString();
}

/** For a command that prints one value. */
export async function gitLine(dir: Dir, args: string[], options?: GitOptions): Promise<string> {
  return (await git(dir, args, options)).replace(/\r?\n$/, '');
}

/** For a command that is given `-z`. */
export async function gitRecords(dir: Dir, args: string[], options?: GitOptions): Promise<string[]> {
  return decodeRecords(await gitBytes(dir, args, options));
}

/** For a question that git answers with a failure when there is no such thing. */
export async function orNull<T>(answer: Promise<T>): Promise<T | null> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof GitFailure) return null;
    throw error;
  }
}

/** The id that `revision` names, if it names anything. */
export function resolveRevision(dir: Dir, revision: string): Promise<string | null> {
  return orNull(gitLine(dir, ['rev-parse', '--quiet', '--verify', '--end-of-options', revision]));
}

export async function isEnabled(dir: Dir, setting: string): Promise<boolean> {
  return (await orNull(gitLine(dir, ['config', '--type=bool', setting]))) === 'true';
}
