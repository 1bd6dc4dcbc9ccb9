// Tells source that someone wrote from source that a build or a generator wrote.
import fs from 'node:fs/promises';
import path from 'node:path';
import { type Dir, git, orNull } from '../git/git';
import { foldersAbove, ifPresent } from '../git/paths';
import { isLeftByTool, MANY_FILES } from './artifacts';
import { isBornSince, textAt, type Written } from './written';

const GENERATED_NAME =
  /(^|\/)(_*generated_*|gen|codegen)\/|(^|\/)(_version\.py|\.pnp\.[^/]+|[^/]+(\.(d\.[cm]?ts|(min|gen|generated|pb|g|freezed)\.\w+)|_pb2?(_grpc)?\.\w+))$/;
const GENERATED_HEADER =
  /@generated|\bauto-?generated\b|\bgenerated (by|from|with|file|code)\b|\bdo not (edit|modify)\b/i;
const HEADER_LENGTH = 600;
const COMPILED = /^\/[/*]# sourceMappingURL=|^Object\.defineProperty\(exports, "__esModule"/m;
const COMPILED_FROM = /^\.([cm]?tsx?|jsx|coffee|res|s[ac]ss|less|pyx|proto|y|l|in)$/;
const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle.*|composer\.json|Gemfile|mix\.exs|.+\.[cf]sproj)$/;
const BUILD_SCRIPT = /"(build|compile|bundle|prepare|prepack)(:[^"]*)?"\s*:/;
const NO_PLACE_FOR_WORK = /^(\..+|te?mp|scratch|logs?|_?site|_build|vendor|deps|Pods|storybook-static)$/;
const RECIPES = [
  ...['*package.json', '*tsconfig*.json', '*.config.*', '*Makefile', '*.toml', '*.yaml', '*.yml', '*.prisma', '*.sh'],
  ...['*scripts/*', '*tools/*', '*build.*', '*gen*.*', '*setup.py'],
];
const WRITES = /out(put|dir|file)?\b|dest|write|\bgen(erate)?|mkdir|copy|\bcp|rimraf|\brm\b|version.file| -[od] | > /i;
const IMPORTS = /\b(import|require|from|include|use)\b/;

/** By its name, or by what its writer put in it. */
export async function isGenerated(root: string, file: string, { byMarkOnly = false } = {}): Promise<boolean> {
  if (!byMarkOnly && GENERATED_NAME.test(file)) return true;
  const text = await textAt(root, file);
  return GENERATED_HEADER.test(text.slice(0, HEADER_LENGTH)) || (!byMarkOnly && COMPILED.test(text));
}

/** Those of `files`, the source written at the ignored path `place` since `sinceMs`, that no tool wrote. */
export async function writtenByHand(dir: Dir, place: string, files: Written[], sinceMs: number): Promise<Written[]> {
  if (files.length >= MANY_FILES) return [];
  const suspects: Written[] = [];
  for (const file of files) {
    if (!(await isGenerated(dir.path, file.path)) && !(await liesBesideItsSource(dir, file.path))) suspects.push(file);
  }
  if (suspects.length === 0 || !(await isToolsPlace(dir, place))) return suspects;

  // A build writes its files together, so here only a few new modules, with nothing else, can be someone's work.
  if (suspects.length < files.length || !files.every(({ stats }) => isBornSince(stats, sinceMs))) return [];
  const strays: Written[] = [];
  for (const file of suspects) if (await isStrayModule(dir, place, file.path, sinceMs)) strays.push(file);
  return strays;
}

async function namesIn(dir: Dir, folder: string): Promise<string[]> {
  return (await ifPresent(fs.readdir(path.join(dir.path, folder)))) ?? [];
}

export async function liesBesideItsSource(dir: Dir, file: string): Promise<boolean> {
  const { dir: folder, name, base } = path.posix.parse(file);
  const isItsSource = (other: string): boolean =>
    other !== base && [name, base].includes(path.parse(other).name) && COMPILED_FROM.test(path.extname(other));
  return (await namesIn(dir, folder)).some(isItsSource);
}

/** A build's folder stands at the top of its package, as `lib/` does and `src/lib/` does not, or a recipe names it. */
async function isToolsPlace(dir: Dir, place: string): Promise<boolean> {
  let home = '';
  for (const folder of foldersAbove(place)) {
    if ((await namesIn(dir, folder)).some((name) => MANIFEST.test(name))) home = folder;
  }
  const inPackage = place.slice(home.length);
  const [top = '', ...rest] = inPackage.split('/');
  if (rest.length > 0 && (isLeftByTool(`${top}/`) || NO_PLACE_FOR_WORK.test(top))) return true;
  if (inPackage === `${top}/` && BUILD_SCRIPT.test(await textAt(dir.path, `${home}package.json`))) return true;
  return (await linesNaming(dir, inPackage.replace(/\/$/, ''), RECIPES)).some(({ text }) => WRITES.test(text));
}

/** Code that the turn wrote imports it, and neither a source nor a recipe has its name. */
async function isStrayModule(dir: Dir, place: string, file: string, sinceMs: number): Promise<boolean> {
  const { name } = path.posix.parse(file);
  const namesakes = ['ls-files', '--cached', '--others', '--exclude-standard', '--', `${name}.*`, `*/${name}.*`];
  if ((await git(dir, namesakes)) !== '' || (await linesNaming(dir, name, RECIPES)).length > 0) return false;
  for (const line of await linesNaming(dir, name, [])) {
    if (!IMPORTS.test(line.text) || !line.text.includes(path.posix.parse(place).name)) continue;
    if (((await ifPresent(fs.stat(path.join(dir.path, line.file))))?.ctimeMs ?? 0) >= sinceMs) return true;
  }
  return false;
}

/** In the files that are not ignored. */
async function linesNaming(dir: Dir, word: string, among: string[]): Promise<{ file: string; text: string }[]> {
  const search = ['grep', '--untracked', '--no-color', '--no-line-number', '--no-column', '-IFwz', '-e', word];
  const found = (await orNull(git(dir, [...search, '--', ...among]))) ?? '';
  return Array.from(found.matchAll(/^(.*?)\0(.*)/gm), ([, file = '', text = '']) => ({ file, text }));
}
