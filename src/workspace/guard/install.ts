// The command that installs dependencies which a turn has declared.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Install } from '../../core/model/readings';
import { digestOf } from '../checks/error-class';
import type { Dir } from '../git/git';
import { declaredIn, MANIFEST_KINDS, manifestKindOf, type ManifestKind } from '../toolchain/dependencies';
import { exists, upFrom } from '../toolchain/disk';
import { packageManagerOf, pythonManagerOf, pythonOf } from '../toolchain/toolchains';
import { isVendored } from './conventions';
import type { Edit } from './edits';
import { relativeTo } from './globs';

const SAMPLES = /(?:^|\/)(?:_*fixtures?_*|testdata|templates?)\//;

/** Where manifests of several kinds or folders changed, it serves the first, and names those that it covers. */
export async function installFor(dir: Dir, folder: string, edits: readonly Edit[]): Promise<Install | null> {
  const isReal = (file: string): boolean => !isVendored(file) && !SAMPLES.test(relativeTo(folder, file));
  for (const kind of MANIFEST_KINDS) {
    const changed = edits
      .filter((edit) => manifestKindOf(edit.path) === kind && isReal(edit.path) && edit.after !== null)
      .flatMap(({ path: file, before, after }) => {
        const declared = declaredIn(kind, after);
        return declared === null || isDeepStrictEqual(declared, declaredIn(kind, before)) ? [] : [{ file, declared }];
      })
      .sort((a, b) => a.file.length - b.file.length || (a.file < b.file ? -1 : 1));
    const manifests = changed.map(({ file }) => file);
    if (manifests.length === 0) continue;
    const { command, cwd } = await commandFor(kind, dir, folder, manifests);
    return {
      command,
      cwd,
      manifests,
      fingerprint: digestOf(changed.flatMap(({ file, declared }) => [file, ...declared])),
    };
  }
  return null;
}

async function commandFor(
  kind: ManifestKind,
  dir: Dir,
  folder: string,
  manifests: string[],
): Promise<Pick<Install, 'command' | 'cwd'>> {
  const cwd = path.posix.dirname(manifests[0] ?? '');
  switch (kind) {
    case 'package.json': {
      const { name, home } = await packageManagerOf(dir.path, cwd);
      // Under CI, pnpm would refuse to update its lockfile.
      return { command: [name, 'install', ...(name === 'pnpm' ? ['--no-frozen-lockfile'] : [])], cwd: home };
    }
    case 'requirements': {
      const files = manifests.flatMap((file) => ['-r', relativeTo(folder, file)]);
      return { command: [...(await pipIn(dir, folder)), ...files], cwd: path.posix.normalize(folder) };
    }
    case 'pyproject.toml':
      return pythonProjectInstall(dir, cwd);
    case 'Gemfile':
      return { command: ['bundle', 'install'], cwd };
    case 'go.mod':
      return { command: ['go', 'mod', 'tidy'], cwd };
    case 'Cargo.toml':
      return { command: ['cargo', 'fetch'], cwd };
  }
}

async function pythonProjectInstall(dir: Dir, cwd: string): Promise<Pick<Install, 'command' | 'cwd'>> {
  for (const home of upFrom(cwd)) {
    if (await exists(path.join(dir.path, home, 'uv.lock'))) return { command: ['uv', 'sync'], cwd };
  }
  // `poetry install` refuses a lockfile that is behind its manifest.
  const isPoetry = (await pythonManagerOf(path.join(dir.path, cwd))) === 'poetry';
  return { command: isPoetry ? ['poetry', 'update'] : [...(await pipIn(dir, cwd)), '-e', '.'], cwd };
}

async function pipIn(dir: Dir, folder: string): Promise<string[]> {
  return [await pythonOf(path.join(dir.path, folder), dir.env), '-m', 'pip', 'install'];
}
