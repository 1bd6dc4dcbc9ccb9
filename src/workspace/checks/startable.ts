import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import type { RunnableCheck } from '../../core/contract/contract';
import type { Environment } from '../../system/process';
import { findProgram } from '../../system/programs';
import { repositoryTop } from '../../system/repository-top';
import { exists } from '../toolchain/disk';
import type { Invocation } from '../toolchain/invocations';

const SHELL_BUILTINS = ['cd', 'source', '.', 'export', 'set', 'exit'];
const SHEBANG_BYTES = 512;
const NO_SHELL = 'Checks do not run through a shell: put the command in a script, and name that.';

/** Whether a task may yet write this. The path is relative to the project folder, and a folder's ends in a slash. */
export type MayBeWritten = (file: string) => boolean;

/** Why the check's program cannot be started in `folder`, with the remedy. Null when it can, or is still to be written. */
export async function whyCannotStart(
  check: RunnableCheck,
  folder: string,
  env: Environment,
  mayBeWritten: MayBeWritten = () => false,
): Promise<string | null> {
  const [program = ''] = check.command;
  const cwd = path.resolve(folder, check.cwd);
  if (check.command.includes('&&'))
    return `"&&" would reach ${program} as an argument. Give each command as a check of its own.`;
  const local = (file: string): string => path.relative(folder, file).replaceAll(path.sep, '/');
  if (!mayBeWritten(`${local(cwd)}/`) && !(await stat(cwd).catch(() => null))?.isDirectory()) {
    return `Its folder "${check.cwd}" does not exist. Correct the check's cwd, or if a task is to make it, name it in the scope.`;
  }

  const found = await findProgram(program, cwd, env);
  if (found !== null) return whyInterpreterIsMissing(program, found);
  if (/^\w+=/.test(program)) return `"${program}" is not a program. To set a variable, begin the command with "env".`;
  if (SHELL_BUILTINS.includes(program)) return `"${program}" is part of a shell. ${NO_SHELL}`;
  if (!/[/\\]/.test(program)) return whyNotOnPath(program, cwd);

  const file = path.resolve(cwd, program);
  const entry = await stat(file).catch(() => null);
  if (entry?.isDirectory()) return `"${program}" is a folder. Name the program that runs it.`;
  if (entry) return notExecutable(program);
  if (isInstalledProgram(program)) return `"${program}" does not exist. Install the project's dependencies first.`;
  const isInRepository = file.startsWith((await repositoryTop(folder)) + path.sep);
  return isInRepository && mayBeWritten(local(file))
    ? null
    : `"${program}" does not exist. Correct the check's command.`;
}

/** How to mend a script of the repository's that a check calls and that cannot be executed. Its author can do that. */
export async function whyScriptIsBroken(
  invocations: readonly Invocation[],
  cwd: string,
  env: Environment,
): Promise<string | null> {
  const top = await repositoryTop(cwd);
  for (const { words, cwd: within } of invocations) {
    const [program = ''] = words;
    const file = path.resolve(cwd, within, program);
    if (!/[/\\]/.test(program) || isInstalledProgram(program) || !file.startsWith(top + path.sep)) continue;
    if (!(await stat(file).catch(() => null))?.isFile()) continue;
    const name = within === '.' ? program : path.posix.join(within, program);
    if ((await findProgram(file, cwd, env)) === null) return notExecutable(name);
    if ((await shebangOf(file)).endsWith('\r')) return windowsLineEnds(name);
  }
  return null;
}

function notExecutable(program: string): string {
  return `"${program}" is not executable. Run: chmod +x ${program}`;
}

function windowsLineEnds(program: string): string {
  return `"${program}" has Windows line ends, which break its #! line. Save it with LF line ends.`;
}

function isInstalledProgram(program: string): boolean {
  return /(?:^|[/\\])(?:node_modules|\.?venv)[/\\]/.test(program);
}

async function whyNotOnPath(program: string, cwd: string): Promise<string> {
  const cause = `"${program}" was not found on the PATH.`;
  if (/\s/.test(program)) return `${cause} Give the program and each of its arguments as separate words.`;
  if (await exists(path.join(cwd, 'node_modules/.bin', program)))
    return `${cause} Use the project's own: npx ${program}`;
  if (await exists(path.join(cwd, program))) return `${cause} For the file of that name, write ./${program}`;
  return `${cause} Install it, or correct the check's command.`;
}

/** The system reports a missing interpreter as if the script itself were missing. */
async function whyInterpreterIsMissing(program: string, file: string): Promise<string | null> {
  const shebang = await shebangOf(file);
  if (shebang.endsWith('\r')) return windowsLineEnds(program);
  const [, interpreter] = /^#! *(\/\S+)/.exec(shebang) ?? [];
  if (interpreter === undefined || (await exists(interpreter))) return null;
  return `"${program}" needs ${interpreter}, which does not exist. Install it, or correct the #! line.`;
}

/** Empty where there is none, or the system does not read it. */
async function shebangOf(file: string): Promise<string> {
  if (process.platform === 'win32') return '';
  const start = await text(createReadStream(file, { end: SHEBANG_BYTES })).catch(() => '');
  return /^#![^\n]*/.exec(start)?.[0] ?? '';
}
