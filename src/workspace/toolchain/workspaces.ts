// The member packages of a JavaScript workspace.
import path from 'node:path';
import picomatch from 'picomatch';
import { type Files, remembering, upFrom } from './disk';
import { type Format, JSON_FORMAT, parseTable, valueAt, YAML_FORMAT } from './tables';
import { type Package, parsePackage } from './toolchains';

export interface Member {
  folder: string;
  manifest: Package;
}

export interface Workspace {
  home: string;
  members: Member[];
}

/** The first of these that names members is believed. */
const DECLARATIONS: [file: string, format: Format, key: string][] = [
  ['pnpm-workspace.yaml', YAML_FORMAT, 'packages'],
  ['package.json', JSON_FORMAT, 'workspaces'],
  ['package.json', JSON_FORMAT, 'workspaces.packages'],
  ['lerna.json', JSON_FORMAT, 'packages'],
];
/** How far below its start a `**` is followed. */
const DEEPEST = 4;

/** A large workspace is asked for once by each of its scripts. */
const KNOWN = new WeakMap<Files, (folder: string) => Promise<Workspace | null>>();

/** The workspace that `folder` is the top of, or lies in. The same `files` always give the same answer. */
export function workspaceOf(folder: string, files: Files): Promise<Workspace | null> {
  const find = KNOWN.get(files) ?? remembering((start) => findWorkspace(start, files));
  KNOWN.set(files, find);
  return find(folder);
}

async function findWorkspace(folder: string, files: Files): Promise<Workspace | null> {
  for (const home of upFrom(folder)) {
    const globs = await globsIn(home, files);
    if (globs.length > 0) return { home, members: await membersOf(home, globs, files) };
  }
  return null;
}

export async function packageIn(folder: string, { read }: Files): Promise<Member> {
  return { folder, manifest: parsePackage(await read(path.posix.join(folder, 'package.json'))) };
}

/**
 * The members that `selectors` name, by package name or by folder. No selector means all, and so does one that depends
 * on history or on the graph of dependencies: to list too many is the safer mistake.
 */
export function selectMembers({ home, members }: Workspace, selectors: readonly string[]): Member[] {
  const names = (selector: string, { folder, manifest }: Member): boolean => {
    const glob = path.posix.normalize(selector.replace(/^\{([^,]*)\}$/, '$1')).replace(/\/$/, '');
    const ways = [manifest.name, manifest.name.replace(/^@.*\//, ''), path.posix.relative(home, folder)];
    return ways.some((way) => way !== '' && picomatch.isMatch(way, [glob, `${glob}/**`]));
  };
  const isPlain = (selector: string): boolean => !/\.\.\.|\[|^tag:/.test(selector);
  const wanted = selectors.filter((selector) => !selector.startsWith('!'));
  const unwanted = selectors.filter((selector) => selector.startsWith('!') && isPlain(selector));
  return members.filter(
    (member) =>
      (wanted.length === 0 || wanted.some((selector) => !isPlain(selector) || names(selector, member))) &&
      !unwanted.some((selector) => names(selector.slice(1), member)),
  );
}

async function globsIn(home: string, { read }: Files): Promise<string[]> {
  for (const [file, format, key] of DECLARATIONS) {
    const value = valueAt(parseTable(format, (await read(path.posix.join(home, file))) ?? '') ?? {}, key);
    if (Array.isArray(value)) return value.filter((glob) => typeof glob === 'string');
  }
  return [];
}

async function membersOf(home: string, globs: string[], files: Files): Promise<Member[]> {
  const unwanted = globs.filter((glob) => glob.startsWith('!')).map((glob) => path.posix.join(home, glob.slice(1)));
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const found = await Promise.all(wanted.map((glob) => expand(home, glob.split('/').filter(Boolean), files)));
  const folders = [...new Set(found.flat())].filter((folder) => !picomatch.isMatch(folder, unwanted)).sort();
  const members = folders.map(async (folder) => {
    const text = await files.read(path.posix.join(folder, 'package.json'));
    return text === null ? [] : [{ folder, manifest: parsePackage(text) }];
  });
  return (await Promise.all(members)).flat();
}

async function expand(folder: string, [segment, ...rest]: string[], files: Files): Promise<string[]> {
  if (segment === undefined) return [folder];
  if (segment === '**') {
    const depths = Array.from({ length: DEEPEST + 1 }, (_, depth) => [...Array<string>(depth).fill('*'), ...rest]);
    return (await Promise.all(depths.map((segments) => expand(folder, segments, files)))).flat();
  }
  const names = picomatch.scan(segment).isGlob
    ? (await files.list(folder)).filter((name) => name !== 'node_modules' && picomatch.isMatch(name, segment))
    : [segment];
  return (await Promise.all(names.map((name) => expand(path.posix.join(folder, name), rest, files)))).flat();
}
