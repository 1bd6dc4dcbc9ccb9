// Which Python a project uses, and how its tools are started.
import path from 'node:path';
import type { Environment } from '../../system/process';
import { findProgram } from '../../system/programs';
import { exists, firstIn, textOf, upFrom } from './disk';

export const PYTHON_MANIFESTS = /^(?:pyproject\.toml|setup\.cfg|tox\.ini|Pipfile|.*requirements.*\.txt)$/;
const VIRTUAL_PYTHONS = ['.venv', 'venv'].flatMap((venv) => [`${venv}/bin/python`, `${venv}/Scripts/python.exe`]);

interface Place {
  root: string;
  folder: string;
  env: Environment;
}

export interface Python {
  /** Null where pip does the work, which it does too when the project's manager is missing and its environment is not. */
  manager: 'uv' | 'poetry' | null;
  /** The text of the manager's lockfile. */
  lock: string;
  /** The Python of the project's virtual environment, from the project folder. */
  virtual: string | null;
  system: string;
}

export async function pythonOf({ root, folder, env }: Place): Promise<Python> {
  const here = path.join(root, folder);
  const ups = upFrom(folder).map((_, depth) => '../'.repeat(depth));
  // The members of a uv workspace share the lockfile and the environment at its top.
  const uvLock = await firstIn(
    here,
    ups.map((up) => `${up}uv.lock`),
  );
  const project = (await textOf(path.join(here, 'pyproject.toml'))) ?? '';
  const isPoetry = project.includes('[tool.poetry') || (await exists(path.join(here, 'poetry.lock')));
  const named = uvLock !== null ? 'uv' : isPoetry ? 'poetry' : null;
  const homes = ['.', path.posix.dirname(uvLock ?? '.')];
  const virtual = await firstIn(
    here,
    homes.flatMap((home) => VIRTUAL_PYTHONS.map((file) => path.posix.join(home, file))),
  );
  const isReplaced = named !== null && virtual !== null && (await findProgram(named, here, env)) === null;
  return {
    manager: isReplaced ? null : named,
    lock: (await textOf(path.join(here, uvLock ?? 'poetry.lock'))) ?? '',
    virtual,
    // On Windows, python3 is a link to the store.
    system: process.platform !== 'win32' && (await findProgram('python3', here, env)) ? 'python3' : 'python',
  };
}

export function isLocked({ lock }: Python, name: string): boolean {
  return lock.includes(`\nname = "${name}"`);
}

/** The script that a package has put into the virtual environment, from the project folder. */
export function besideVirtual({ virtual }: Python, tool: string): string | null {
  return virtual && path.posix.join(path.posix.dirname(virtual), tool);
}

/** A tool of the project's own environment goes by its Python, since a copied script would still name the original's. */
export async function pythonCommand(words: string[], place: Place): Promise<string[]> {
  const python = await pythonOf(place);
  const [tool = ''] = words;
  if (python.manager !== null && isLocked(python, tool)) return [python.manager, 'run', ...words];
  const own = await findProgram(besideVirtual(python, tool) ?? '', path.join(place.root, place.folder), place.env);
  return python.virtual !== null && own !== null ? [python.virtual, '-m', ...words] : words;
}

/** An environment that uv made has no pip of its own. */
export async function pipInstall(place: Place): Promise<string[]> {
  const python = await pythonOf(place);
  const { virtual, system } = python;
  const here = path.join(place.root, place.folder);
  const madeBy = virtual && (await textOf(path.join(here, virtual, '../../pyvenv.cfg')));
  const lacksPip =
    /^uv =/m.test(madeBy ?? '') && !(await findProgram(besideVirtual(python, 'pip') ?? '', here, place.env));
  return virtual !== null && lacksPip
    ? [system, '-m', 'pip', '--python', virtual, 'install']
    : [virtual ?? system, '-m', 'pip', 'install'];
}
