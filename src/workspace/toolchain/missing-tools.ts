// Whether the tools behind a script are installed. The package manager that starts it says nothing about those.
import path from 'node:path';
import { findProgram } from '../../system/programs';
import { conductOf } from './conduct';
import { exists, upFrom } from './disk';
import { type Invocation, programOf } from './invocations';
import { besideVirtual, isLocked, pythonOf } from './python';
import type { Survey } from './survey';
import { plainWords, toolOf } from './tools';

const SHELL_WORDS = /^(?:for|case|esac|source|\.|command|type|hash)$|[$<>*]/;

/** The first program that `command` needs and would not find. */
export async function missingToolOf(command: readonly string[], cwd: string, survey: Survey): Promise<string | null> {
  const { steps, leaves } = await conductOf(command, survey, cwd);
  const isManaged = steps.some(({ words }) => /^(?:uv|poetry) run$/.test(words.slice(0, 2).join(' ')));
  const launchers = steps.filter(({ delegates, words }) => delegates && !/=|^(?:exec|time)$/.test(words[0] ?? ''));
  for (const step of [...launchers, ...leaves]) {
    for (const program of programsOf(step)) {
      if (!SHELL_WORDS.test(program) && !(await isInstalled(program, step.cwd, isManaged, survey))) return program;
    }
  }
  return null;
}

function programsOf({ words }: Invocation): string[] {
  const [program = '', subcommand = ''] = words;
  if (programOf(words) === 'cargo' && /^(?:fmt|clippy)$/.test(subcommand)) return [program, `cargo-${subcommand}`];
  const isModuleOfVirtual =
    subcommand === '-m' && program.includes('/') && toolOf(words)?.kind !== 'test' && toolOf(words);
  return isModuleOfVirtual ? [program, path.posix.join(program, '..', plainWords(words)[0] ?? '')] : [program];
}

async function isInstalled(program: string, cwd: string, isManaged: boolean, survey: Survey): Promise<boolean> {
  const { root, env } = survey;
  const finds = async (name: string | null, folder: string): Promise<boolean> =>
    (await findProgram(name ?? '', path.join(root, folder), env)) !== null;
  if (await finds(program, cwd)) return true;
  for (const folder of upFrom(cwd)) {
    // Under Yarn's Plug'n'Play, tools are in archives.
    if ((await finds(`node_modules/.bin/${program}`, folder)) || (await exists(path.join(root, folder, '.pnp.cjs'))))
      return true;
  }
  if (!isManaged) return false;
  const python = await pythonOf({ root, folder: cwd, env });
  return program === 'python' || isLocked(python, program) || finds(besideVirtual(python, program), cwd);
}
