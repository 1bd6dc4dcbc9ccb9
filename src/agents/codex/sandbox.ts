// What Belay has to know about Codex's sandbox, and that Codex's events do not tell.
import { rmdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { oneLine } from '../../core/base/text';
import { ask, type Surroundings } from '../agent-process';
import { refusalIn } from '../optional-arguments';
import { settingsAmong } from './arguments';

const SANDBOX_TROUBLE =
  /bwrap|bubblewrap|landlock|seccomp|namespace|seatbelt|sandbox[-_](?:exec|apply)|windows sandbox/i;
const COMMAND_REFUSED = /^.*(?:rejected: blocked by policy|windows sandbox(?: failed)?:|setup refresh had errors).*$/im;
const SYSTEM_NAMES: Partial<Record<NodeJS.Platform, string>> = { darwin: 'macos', win32: 'windows' };
/** The sandbox mounts over these to protect them, and makes those that are not there. */
const MOUNT_POINTS = ['.agents', '.aws', '.codex'];

/**
 * Where its sandbox cannot start, Codex reports no command at all, answers without having read a file, and exits 0.
 * So a command is tried in the sandbox first. Returns the cause and the remedy, or null if it works.
 */
export async function whySandboxFails(
  where: Surroundings,
  program: string,
  extraArgs: string[],
): Promise<string | null> {
  const nothing = process.platform === 'win32' ? ['cmd.exe', '/d', '/c', 'exit', '0'] : ['/bin/sh', '-c', ':'];
  const probe = (...system: string[]): ReturnType<typeof ask> =>
    ask(where, [program, 'sandbox', ...system, ...settingsAmong(extraArgs), '--', ...nothing]);
  let ending = await probe();
  // Older versions want the system named.
  if (refusalIn(ending) !== null) ending = await probe(SYSTEM_NAMES[process.platform] ?? 'linux');
  const cause = ending.stderr.split('\n').findLast((line) => SANDBOX_TROUBLE.test(line));
  return ending.code === 0 || ending.code === null || cause === undefined ? null : sandboxFailure(cause);
}

/** On Windows the sandbox can pass that trial and still be off in a turn. Only Codex's log then shows it. */
export function sandboxRefusalIn(log: string): string | null {
  return COMMAND_REFUSED.exec(log)?.[0] ?? null;
}

export function sandboxFailure(cause: string, platform = process.platform): string {
  const remedy =
    platform === 'win32'
      ? 'Set sandbox = "unelevated" under [windows] in ~/.codex/config.toml, or use WSL.'
      : 'Allow bubblewrap to make user namespaces (on Ubuntu 24.04: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0).';
  return (
    `Codex's sandbox can run no command here (${oneLine(cause, 400)}). ${platform === 'darwin' ? '' : `${remedy} `}` +
    'In a container that is itself a sandbox, set "permissions: full" and "review_sandbox: danger-full-access".'
  );
}

/** Runs `turn`, and removes the empty folders that a stopped sandbox leaves in the person's project. */
export async function leavingNoMountPoints<T>(folders: string[], turn: () => Promise<T>): Promise<T> {
  const absent: string[] = [];
  for (const point of folders.flatMap((folder) => MOUNT_POINTS.map((name) => path.join(folder, name)))) {
    if (!(await stat(point).catch(() => null))) absent.push(point);
  }
  try {
    return await turn();
  } finally {
    await Promise.allSettled(absent.map((point) => rmdir(point)));
  }
}
