// Old tests look for source where it used to be. A link at the old path lets them test the new code unchanged.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { TreeId } from '../../core/model/steps';
import { linkOrCopy } from '../copies/clone';
import type { Dir } from '../git/git';
import { changedFiles } from '../git/trees';
import { exists } from '../toolchain/disk';

export interface MovedFile {
  from: string;
  to: string;
}

/**
 * The source files that moved between any of `references` and `tree`. A wrong guess excuses nothing, since the old
 * tests still have to pass against what it points to, and that is never a test's own double. `newTests` is the text
 * of the changed tests, which tells where they look now.
 */
export async function movedSource(
  dir: Dir,
  references: readonly TreeId[],
  tree: TreeId,
  isSource: (file: string) => boolean,
  newTests: string,
): Promise<MovedFile[]> {
  const moves = new Map<string, string>();
  for (const reference of new Set(references)) {
    const changes = (await changedFiles(dir, reference, tree)).filter((change) => isSource(change.path));
    const pathsOf = (status: string): string[] => changes.filter((one) => one.status === status).map((one) => one.path);
    const [deleted, added] = [pathsOf('deleted'), pathsOf('added')];
    for (const { oldPath, path: to } of changes) if (oldPath !== null && isSource(oldPath)) moves.set(oldPath, to);
    for (const from of deleted) {
      const to = likeliest(from, added, newTests);
      if (to !== undefined) moves.set(from, to);
    }
  }
  return [...moves].map(([from, to]) => ({ from, to }));
}

/** For a file that changed too much for git to follow: its namesake, or else a new file that the tests now name. */
function likeliest(from: string, added: string[], newTests: string): string | undefined {
  const ofType = added.filter((file) => path.posix.extname(file) === path.posix.extname(from));
  const isNamesake = (file: string): boolean => moduleNameOf(file) === moduleNameOf(from);
  const words = new Set(newTests.split(/[^\w-]+/));
  return ofType.find(isNamesake) ?? added.find(isNamesake) ?? ofType.find((file) => words.has(moduleNameOf(file)));
}

function moduleNameOf(file: string): string {
  const { dir, name } = path.posix.parse(file);
  return ['index', '__init__', 'mod'].includes(name) ? path.posix.basename(dir) : name;
}

export async function linkMoves(copy: Dir, moves: readonly MovedFile[]): Promise<void> {
  for (const move of moves.filter(needsLink)) {
    const [from, to] = [path.join(copy.path, move.from), path.join(copy.path, move.to)];
    // The old path may lie under what is now a file, and then the old tests are left to fail.
    const hasFolder = await mkdir(path.dirname(from), { recursive: true }).then(
      () => true,
      () => false,
    );
    if (!hasFolder || (await exists(from))) continue;
    await linkOrCopy(path.relative(path.dirname(from), to), from, to);
  }
}

/** Removing it first keeps the write from following a link out of the copy. */
export async function replaceFile(copy: Dir, file: string, text: string): Promise<void> {
  const target = path.join(copy.path, file);
  await rm(target, { force: true });
  await mkdir(path.dirname(target), { recursive: true });
  await writeFile(target, text);
}

/** Go names a package by its folder, and Rust a module by its declaration. */
function needsLink({ from, to }: MovedFile): boolean {
  return from.endsWith('.go') ? path.posix.dirname(from) !== path.posix.dirname(to) : !from.endsWith('.rs');
}

/** No link can stand for a Rust module, so the paths in the old tests follow it instead. */
export function withMovedModules(file: string, text: string, moves: readonly MovedFile[]): string {
  if (!file.endsWith('.rs')) return text;
  const moduleOf = (source: string): string | undefined =>
    /(?:^|\/)src\/([\w/]+?)(?:\/mod)?\.rs$/.exec(source)?.[1]?.replaceAll('/', '::');
  return moves.reduce((rest, move) => {
    const [from, to] = [moduleOf(move.from), moduleOf(move.to)];
    return from && to ? rest.replace(new RegExp(`(?<=::)${from}(?=::)`, 'g'), to) : rest;
  }, text);
}
