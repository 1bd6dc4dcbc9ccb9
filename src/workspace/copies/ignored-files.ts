// Gives a copy what its checks need and its tree lacks: installed dependencies, and small ignored files.
import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { type Dir, gitRecords } from '../git/git';
import { foldersAbove, statAt } from '../git/paths';
import { ignoredPaths } from '../git/repository';
import { DEPENDENCY_FOLDERS, isCache, isSource } from '../snapshots/artifacts';
import { isGenerated, liesBesideItsSource } from '../snapshots/generated';
import { textAt } from '../snapshots/written';
import { clone, type Relocation } from './clone';
import { cloneInstalled, isInstalled } from './dependencies';

/** The most that is copied for one ignored path that is not a dependency folder. */
const SMALL = { files: 2000, bytes: 20 * 1024 * 1024 };
const BUILT =
  /(^|\/)(dist|build|_build|out|lib|esm?|cjs|umd|types|_*generated_*|gen|\.nuxt|\.svelte-kit|[^/]+\.egg-info)\/|\.(so|pyd|dylib|node|wasm|mo)$/;
/** Caches to snapshots, but type checks and imports read them. */
const NEEDED_CACHE = /(^|\/)(\.nuxt|\.svelte-kit|[^/]+\.egg-info)\//;
const BUILD_STATE = /(^|\/)\.(cache|nx|wireit|rollup\.cache|angular)\/|\.tsbuildinfo$/;
const SECRET = /(^|\/)(\.env[^/]*|\.npmrc|[^/]*(secret|credential)s?\.(json|ya?ml))$|\.(env|pem|key|p12|pfx)$/i;

/**
 * A scratch copy lasts for a check and gets `all` small ignored files. A worktree stays on disk and is an agent's, so
 * it gets only those that are `built`. What the copy already has is left as it is.
 */
export async function provideIgnored(source: Dir, copy: string, small: 'all' | 'built'): Promise<void> {
  const project = { from: await fs.realpath(source.path), to: await fs.realpath(copy) };
  const at = (file: string): Relocation => ({ from: path.join(project.from, file), to: path.join(project.to, file) });
  const files: string[] = [];
  for (const entry of await wantedPaths(source)) {
    if ((await statAt(copy, entry)) || (small === 'built' && SECRET.test(entry))) continue;
    if (await isInstalled(project.from, entry)) await cloneInstalled(at(entry), project);
    else files.push(...(await filesIfSmall(project.from, entry)));
  }
  if (files.length === 0) return;

  const isOrphan = await orphanTest(source, copy);
  for (const file of files) {
    const isWanted = (await isBuilt(source, file)) ? !isOrphan(file) : small === 'all';
    // A build that remembers the source's folder would write there. In code, `/app` is as likely to be a route.
    const namesPaths = (): boolean => !isSource(file) && !/\.(html|json|map)$/.test(file);
    if (isWanted) await clone(at(file), { moves: [project], namesPaths });
  }
}

/** What is ignored, and the dependency folders that snapshots leave out even when it is not. */
async function wantedPaths(source: Dir): Promise<string[]> {
  const patterns = DEPENDENCY_FOLDERS.map((name) => `--exclude=${name}`);
  const [ignored, installed] = await Promise.all([
    ignoredPaths(source),
    gitRecords(source, ['ls-files', '--others', '--ignored', '--directory', '-z', ...patterns]),
  ]);
  const paths = [...installed, ...ignored].map((file) => file.replace(/\/$/, ''));
  return [...new Set(paths)].sort();
}

/** None if there are too many. Caches are left out, or a build could take the source's output for the copy's. */
async function filesIfSmall(root: string, entry: string): Promise<string[]> {
  const room = { ...SMALL };
  const files: string[] = [];
  const fits = async (name: string): Promise<boolean> => {
    const stats = await statAt(root, name);
    const shown = stats?.isDirectory() ? `${name}/` : name;
    if (BUILD_STATE.test(shown) || (isCache(shown, []) && !NEEDED_CACHE.test(shown))) return true;
    if (stats?.isDirectory()) {
      const children = await fs.readdir(path.join(root, name)).catch(() => []);
      for (const child of children) if (!(await fits(`${name}/${child}`))) return false;
    } else if (stats?.isFile() || stats?.isSymbolicLink()) {
      files.push(name);
      room.files -= 1;
      room.bytes -= stats.size;
    }
    return room.files >= 0 && room.bytes >= 0;
  };
  return (await fits(entry)) ? files : [];
}

async function isBuilt(source: Dir, file: string): Promise<boolean> {
  // Bundler keeps the place of its gems beside any logins, whose keys have a host's dots as double underscores.
  if (file.endsWith('.bundle/config')) return !(await textAt(source.path, file)).includes('__');
  if (SECRET.test(file)) return false;
  if (BUILT.test(file)) return true;
  return isSource(file) && ((await isGenerated(source.path, file)) || liesBesideItsSource(source, file));
}

/** Few builds delete the output of a module that is gone, and that output would stand in for a module the copy lacks. */
async function orphanTest(source: Dir, copy: string): Promise<(output: string) => boolean> {
  const sources = new Map<string, string[]>();
  for (const file of await gitRecords(source, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])) {
    if (isSource(file)) sources.set(moduleName(file), [...(sources.get(moduleName(file)) ?? []), file]);
  }
  return (output) => {
    const namesakes = sources.get(moduleName(output)) ?? [];
    const nearest = ['', ...foldersAbove(output)]
      .map((folder) => namesakes.filter((file) => file.startsWith(folder)))
      .findLast((files) => files.length > 0);
    return nearest?.every((file) => !existsSync(path.join(copy, file))) ?? false;
  };
}

/** `a` for `src/a.ts`, `dist/a.d.ts` and `dist/a/index.js`. */
function moduleName(file: string): string {
  const module = file.replace(/(\.d)?\.\w+(\.map)?$/, '').replace(/\/index$/, '');
  return path.posix.basename(module);
}
