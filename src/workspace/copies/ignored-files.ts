// Gives a scratch copy what its checks need and its tree lacks: installed dependencies, and small ignored files.
import fs from 'node:fs/promises';
import path from 'node:path';
import { type Dir, gitRecords } from '../git/git';
import { ifPresent, statAt } from '../git/paths';
import { ignoredPaths } from '../git/repository';
import { cacheFolderOf, DEPENDENCY_FOLDERS } from '../snapshots/artifacts';

const LINKED_FOLDERS = new Set([...DEPENDENCY_FOLDERS, 'vendor', 'Pods', 'deps', '.bundle', '.yarn']);
/** Tools write to these, and what they write about the copy must not reach the source. */
const CACHES_IN_NODE_MODULES = new Set(['.cache', '.vite', '.vite-temp', '.vitest', '.tmp']);
/** The most that is copied for one ignored path. */
const SMALL = { files: 2000, bytes: 20 * 1024 * 1024 };

interface Folders {
  source: string;
  copy: string;
}

/** Returns the copy's folders that stand for Python's editable installs. */
export async function provideIgnored(source: Dir, copy: string): Promise<string[]> {
  const folders = { source: await fs.realpath(source.path), copy };
  const pythonPaths: string[] = [];
  for (const file of await wantedPaths(source)) {
    const stats = await statAt(folders.source, file);
    if (!stats || (await statAt(copy, file))) continue;
    const name = path.basename(file);
    const isVirtualenv = (await statAt(folders.source, `${file}/pyvenv.cfg`)) !== null;
    await fs.mkdir(path.dirname(path.join(copy, file)), { recursive: true });

    if (name === 'node_modules' && stats.isDirectory()) await linkPackages(folders, file);
    else if (isVirtualenv || LINKED_FOLDERS.has(name) || stats.isSymbolicLink()) await link(folders, file);
    else if (cacheFolderOf(`${file}/`) === null) await copyIfSmall(folders, file);
    if (isVirtualenv) pythonPaths.push(...(await editableInstalls(folders, file)));
  }
  return pythonPaths;
}

/** What is ignored, and the dependency folders that snapshots leave out even when it is not. */
async function wantedPaths(source: Dir): Promise<Set<string>> {
  const patterns = DEPENDENCY_FOLDERS.map((name) => `--exclude=${name}`);
  const [ignored, installed] = await Promise.all([
    ignoredPaths(source),
    gitRecords(source, ['ls-files', '--others', '--ignored', '--directory', '-z', ...patterns]),
  ]);
  return new Set([...installed, ...ignored].map((file) => file.replace(/\/$/, '')).sort());
}

/** One link for each package, so that those which are the repository's own can lead to the copy instead. */
async function linkPackages(folders: Folders, folder: string): Promise<void> {
  await fs.mkdir(path.join(folders.copy, folder));
  const children = await fs.readdir(path.join(folders.source, folder), { withFileTypes: true });
  await Promise.all(
    children
      .filter(({ name }) => !CACHES_IN_NODE_MODULES.has(name))
      .map((child) => {
        const holdsLinks = child.isDirectory() && (child.name.startsWith('@') || child.name === '.bin');
        return (holdsLinks ? linkPackages : link)(folders, `${folder}/${child.name}`);
      }),
  );
}

async function link(folders: Folders, file: string): Promise<void> {
  const original = path.join(folders.source, file);
  const isLink = (await fs.lstat(original)).isSymbolicLink();
  const leadsTo = isLink ? path.resolve(path.dirname(original), await fs.readlink(original)) : null;
  const target = (leadsTo === null ? null : inCopy(folders, leadsTo)) ?? original;
  // Windows makes a junction without special rights, but only to a folder. Other systems ignore the type.
  const isFolder = (await ifPresent(fs.stat(original)))?.isDirectory() ?? false;
  await fs.symlink(target, path.join(folders.copy, file), isFolder ? 'junction' : 'file');
}

/** The copy's counterpart of an absolute path. Null for one that is outside the source. */
function inCopy(folders: Folders, absolute: string): string | null {
  const isInside = `${absolute}${path.sep}`.startsWith(`${folders.source}${path.sep}`);
  return isInside ? path.join(folders.copy, path.relative(folders.source, absolute)) : null;
}

/** Times are kept, so that a build tool finds old output older than the copy's sources. */
async function copyIfSmall(folders: Folders, file: string): Promise<void> {
  const room = { ...SMALL };
  const files: string[] = [];
  const fits = async (name: string): Promise<boolean> => {
    const stats = await statAt(folders.source, name);
    if (stats?.isDirectory()) {
      const children = await fs.readdir(path.join(folders.source, name)).catch(() => []);
      for (const child of children) if (!(await fits(`${name}/${child}`))) return false;
    } else if (stats?.isFile() || stats?.isSymbolicLink()) {
      files.push(name);
      room.files -= 1;
      room.bytes -= stats.size;
    }
    return room.files >= 0 && room.bytes >= 0;
  };
  if (!(await fits(file))) return;
  const options = { verbatimSymlinks: true, preserveTimestamps: true };
  // One that cannot be read, or has just gone, is left out as a large one is.
  await Promise.allSettled(
    files.map((name) => fs.cp(path.join(folders.source, name), path.join(folders.copy, name), options)),
  );
}

/** An editable install is a `.pth` file that names a folder, or a generated finder that maps packages to theirs. */
async function editableInstalls(folders: Folders, virtualenv: string): Promise<string[]> {
  const namesIn = async (folder: string): Promise<string[]> => (await ifPresent(fs.readdir(folder))) ?? [];
  const lib = path.join(folders.source, virtualenv, 'lib');
  const versions = (await namesIn(lib)).map((version) => path.join(lib, version));
  const paths: string[] = [];
  for (const packages of [lib, ...versions].map((folder) => path.join(folder, 'site-packages'))) {
    for (const name of (await namesIn(packages)).filter((name) => /\.pth$|^__editable__.*\.py$/.test(name))) {
      const text = await fs.readFile(path.join(packages, name), 'utf8');
      const mapped = /^MAPPING\b.*/m.exec(text)?.[0].matchAll(/': '(.+?)'/g) ?? [];
      paths.push(...text.split(/\r?\n/), ...Array.from(mapped, ([, folder = '']) => path.dirname(folder)));
    }
  }
  return paths.flatMap((folder) => (path.isAbsolute(folder) ? (inCopy(folders, path.resolve(folder)) ?? []) : []));
}
