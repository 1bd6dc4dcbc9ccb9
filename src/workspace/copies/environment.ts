// Leads the programs that run in a copy away from the source: by their variables, and by Python's editable installs.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Environment } from '../../system/process';
import { findProgram } from '../../system/programs';
import type { Dir } from '../git/git';
import { moved, type Relocation } from './clone';
import { cloneInstalled } from './dependencies';

/** Each holds a path or a list of them. */
const LEADS_TO_FILES =
  /^(PATH|VIRTUAL_ENV|UV_PROJECT_ENVIRONMENT|PYTHONPATH|NODE_PATH|GEM_HOME|BUNDLE_(GEMFILE|PATH))$/i;
const POETRY_TIMEOUT_MS = 30_000;

export function virtualenvBeside(copy: string): string {
  return `${copy}.venv`;
}

/** A virtualenv that is kept elsewhere and has the source installed in it would run the source's code, not the copy's. */
export async function provideOutsideVirtualenv(source: Dir, copy: string): Promise<void> {
  const project = { from: source.path, to: copy };
  const virtualenv = source.env.VIRTUAL_ENV || (await poetrysVirtualenv(source));
  if (!virtualenv || moved([project], virtualenv) !== null) return;
  if (source.env.VIRTUAL_ENV && editableInstalls(virtualenv, project).length === 0) return;
  await cloneInstalled({ from: virtualenv, to: virtualenvBeside(copy) }, project);
}

/** Poetry finds it by the project's path, so in a copy it would make an empty one. */
async function poetrysVirtualenv({ path: cwd, env }: Dir): Promise<string | null> {
  const has = (name: string): boolean => fs.existsSync(path.join(cwd, name));
  const poetry = has('poetry.lock') && !has('.venv') ? await findProgram('poetry', cwd, env) : null;
  if (poetry === null) return null;
  const asked = promisify(execFile)(poetry, ['env', 'info', '--path'], { cwd, env, timeout: POETRY_TIMEOUT_MS });
  const folder = (await asked.catch(() => null))?.stdout.trim();
  return folder && fs.existsSync(path.join(folder, 'pyvenv.cfg')) ? folder : null;
}

/** The source's environment, for programs that run in its worktree or scratch copy at `copy`. */
export function environmentIn(source: Dir, copy: string): Environment {
  const project = { from: source.path, to: copy };
  const { VIRTUAL_ENV: active, CONDA_PREFIX: conda } = source.env;
  const beside = fs.existsSync(virtualenvBeside(copy)) ? virtualenvBeside(copy) : null;
  const moves = beside && active ? [{ from: active, to: beside }, project] : [project];
  const inCopy = (entry: string): string => {
    const counterpart = moved(moves, entry);
    return counterpart !== null && fs.existsSync(counterpart) ? counterpart : entry;
  };

  const env = { ...source.env };
  for (const [name, value] of Object.entries(env)) {
    if (value && LEADS_TO_FILES.test(name)) env[name] = value.split(path.delimiter).map(inCopy).join(path.delimiter);
  }
  if (beside) env.VIRTUAL_ENV = beside;
  // A conda environment cannot be moved, so the copy's packages are put before its own.
  const first = conda && !env.VIRTUAL_ENV ? editableInstalls(conda, project) : [];
  if (first.length > 0) env.PYTHONPATH = [...first, env.PYTHONPATH].filter(Boolean).join(path.delimiter);
  return env;
}

/**
 * The copy's folders that stand for the editable installs under `prefix`. Each is a `.pth` file that names a folder,
 * or a generated finder that maps packages to theirs.
 */
function editableInstalls(prefix: string, project: Relocation): string[] {
  const inside = (folder: string): string[] =>
    fs.existsSync(folder) ? fs.readdirSync(folder).map((name) => path.join(folder, name)) : [];
  const lib = path.join(prefix, 'lib');
  const paths = [lib, ...inside(lib)]
    .flatMap((folder) => inside(path.join(folder, 'site-packages')))
    .filter((file) => /\.pth$|^__editable__.*\.py$/.test(path.basename(file)))
    .flatMap((file) => {
      const text = fs.readFileSync(file, 'utf8');
      const mapped = /^MAPPING\b.*/m.exec(text)?.[0].matchAll(/': '(.+?)'/g) ?? [];
      return [...text.split(/\r?\n/), ...Array.from(mapped, ([, folder = '']) => path.dirname(folder))];
    });
  return [...new Set(paths.flatMap((folder) => moved([project], path.normalize(folder)) ?? []))];
}
