// Clones installed dependencies. Any program may start an install or write into a package, so a link would not be safe.
import fs from 'node:fs/promises';
import path from 'node:path';
import { ifPresent, statAt } from '../git/paths';
import { DEPENDENCY_FOLDERS } from '../snapshots/artifacts';
import { clone, type Relocation } from './clone';

const INSTALLED = new Set([...DEPENDENCY_FOLDERS, 'vendor', 'Pods', 'deps', '.yarn', '.yalc', '.pnp.cjs']);
/** What these remember is about the source's files, and could make a build pass over the copy's. */
const CACHES = /^\/\.(cache|vite|vite-temp|vitest|tmp)$/;
/** Where installers record absolute paths. */
const NAMES_PATHS =
  /\/(\.bin|(?<!node_modules\/.*)bin|Scripts)\/[^/]+$|\.(pth|egg-link)$|\/(_+editable_[^/]*\.py|direct_url\.json|pyvenv\.cfg|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$/;

/** `entry` is an ignored path. A virtualenv that ignores itself is listed by what is in it. */
export async function isInstalled(root: string, entry: string): Promise<boolean> {
  if (entry.split('/').some((name) => INSTALLED.has(name))) return true;
  const markers = [`${entry}/pyvenv.cfg`, `${entry}/../pyvenv.cfg`].map((marker) => statAt(root, marker));
  return (await Promise.all(markers)).some(Boolean);
}

/** Clones `folder`, or what it leads to if it is a link, as a dependency folder of the copy that `project` names. */
export async function cloneInstalled(folder: Relocation, project: Relocation): Promise<void> {
  const name = path.basename(folder.from);
  const real = await ifPresent(fs.realpath(folder.from));
  if (real === null || name === '.pnpm-store') return;
  const move = { from: real, to: folder.to };
  await clone(move, {
    moves: [move, project],
    skips: (file) => name === 'node_modules' && CACHES.test(file),
    namesPaths: (file) => NAMES_PATHS.test(`/${name}${file}`),
  });
}
