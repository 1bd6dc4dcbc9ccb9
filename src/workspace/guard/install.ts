// The command that installs dependencies which a turn has declared.
import path from 'node:path';
import type { Install } from '../../core/model/readings';
import { digestOf } from '../checks/error-class';
import type { Dir } from '../git/git';
import { isVendored } from '../source/conventions';
import type { Edit } from '../source/edits';
import { addedTo, type Dependency, MANIFEST_KINDS, manifestKindOf, type ManifestKind } from '../toolchain/dependencies';
import { pipInstall, pythonOf } from '../toolchain/python';
import { packageManagerOf } from '../toolchain/toolchains';
import { relativeTo } from './globs';

const SAMPLES = /(?:^|\/)(?:_*fixtures?_*|testdata|templates?)\//;
/** What builds the manual is seldom installed beside the project, and no test needs it. */
const FOR_THE_MANUAL = /(?:^|[/_.-])docs?[/_.-].*txt$/;

/** Where manifests of several kinds or folders changed, it serves the first, and names those that it covers. */
export async function installFor(dir: Dir, folder: string, edits: readonly Edit[]): Promise<Install | null> {
  const isReal = (file: string): boolean =>
    !isVendored(file) && ![SAMPLES, FOR_THE_MANUAL].some((pattern) => pattern.test(relativeTo(folder, file)));
  for (const kind of MANIFEST_KINDS) {
    const changed = edits
      .filter((edit) => manifestKindOf(edit.path) === kind && isReal(edit.path) && edit.after !== null)
      .flatMap(({ path: file, before, after }) => {
        const added = addedTo(kind, before, after ?? '');
        return added.length === 0 ? [] : [{ file, added }];
      })
      .sort((a, b) => a.file.length - b.file.length || (a.file < b.file ? -1 : 1));
    const manifests = changed.map(({ file }) => file);
    if (manifests.length === 0) continue;
    const dependencies = changed.flatMap(({ added }) => added);
    const { command, cwd } = await commandFor(kind, dir, folder, manifests, dependencies);
    return {
      command,
      cwd,
      manifests,
      packages: [...new Set(dependencies.map(({ name }) => name))],
      fingerprint: digestOf(changed.flatMap(({ file, added }) => [file, ...added.map(({ line }) => line)])),
    };
  }
  return null;
}

async function commandFor(
  kind: ManifestKind,
  dir: Dir,
  folder: string,
  manifests: string[],
  added: Dependency[],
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
      return {
        command: [...(await pipInstall({ root: dir.path, folder, env: dir.env })), ...files],
        cwd: path.posix.normalize(folder),
      };
    }
    case 'pyproject.toml':
      return { command: await pythonProjectInstall(dir, cwd, added), cwd };
    case 'Gemfile':
      return { command: ['bundle', 'install'], cwd };
    case 'go.mod':
      return { command: ['go', 'mod', 'tidy'], cwd };
    case 'Cargo.toml':
      return { command: ['cargo', 'fetch'], cwd };
  }
}

async function pythonProjectInstall({ path: root, env }: Dir, folder: string, added: Dependency[]): Promise<string[]> {
  const { manager } = await pythonOf({ root, folder, env });
  // `poetry install` refuses a lockfile that is behind its manifest.
  if (manager !== null) return [manager, manager === 'uv' ? 'sync' : 'update'];
  // `-e .` brings only what the package itself needs, and no group or extra.
  const besides = added.flatMap(({ name, line }) => {
    if (/^tool\.poetry\.(?:group|dev-)/.test(line)) return [name];
    return (
      /^(?:dependency-groups|project\.optional|tool\.uv\.dev)(?![^=]*include-group)[^=]*="(.*)"$/.exec(
        line.replaceAll('\\"', "'"),
      )?.[1] ?? []
    );
  });
  return [
    ...(await pipInstall({ root, folder, env })),
    '-e',
    '.',
    ...new Set(besides.filter((one) => /^\w/.test(one))),
  ];
}
