// Copies files as if they had been made in their new place: links and recorded paths lead there, and never back.
import { constants, type Dirent, type Stats } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../core/base/errors';

/** A folder, and what stands for it now. Both are absolute. */
export interface Relocation {
  from: string;
  to: string;
}

interface Cloning {
  moves: readonly Relocation[];
  /** These two are given a path from the top of what is cloned, with forward slashes and a slash before it. */
  skips?: (file: string) => boolean;
  namesPaths: (file: string) => boolean;
}

const LARGEST_TEXT = 2 * 1024 * 1024;
/** The most that every system reads of a `#!` line. */
const LONGEST_SHEBANG = 127;
const BEFORE_A_PATH = /^|[\s"'=:;,!(<>[]|-[A-Z]|:\/{2,3}/;
/** What has just gone, cannot be read, or is already there. */
const PASSED_OVER = new Set(['ENOENT', 'EACCES', 'EEXIST']);

/** Null for a path that is in none of the folders. */
export function moved(moves: readonly Relocation[], absolute: string): string | null {
  const move = moves.find(({ from }) => `${absolute}${path.sep}`.startsWith(`${from}${path.sep}`));
  return move ? path.join(move.to, absolute.slice(move.from.length)) : null;
}

/** Shares the files' blocks where the file system can. Nothing at `to` is overwritten. */
export async function clone({ from, to }: Relocation, cloning: Cloning): Promise<void> {
  const links: Relocation[] = [];
  const visit = async (file: string, kind: Dirent | Stats): Promise<void> => {
    if (cloning.skips?.(file)) return;
    const move = { from: path.join(from, file), to: path.join(to, file) };
    if (kind.isSymbolicLink()) links.push(move);
    else if (kind.isFile()) await cloneFile(move, cloning.namesPaths(file) ? cloning.moves : []);
    else if (kind.isDirectory()) {
      const children = await fs.readdir(move.from, { withFileTypes: true });
      await fs.mkdir(move.to, { recursive: true });
      await allDone(children.map((child) => visit(`${file}/${child.name}`, child)));
    }
  };
  await fs.mkdir(path.dirname(to), { recursive: true });
  await allDone([fs.lstat(from).then((stats) => visit('', stats))]);
  await allDone(links.map((link) => cloneLink(link, cloning.moves)));
}

/** Waits for them all, so that none is still writing when the folder is removed. */
async function allDone(jobs: Promise<void>[]): Promise<void> {
  for (const job of await Promise.allSettled(jobs)) {
    if (job.status === 'fulfilled') continue;
    const { code = '', dest, path: file } = job.reason as NodeJS.ErrnoException & { dest?: string };
    if (code === 'ENOSPC') {
      throw new UserError(
        `The disk is full at ${dest ?? file}, where dependencies were being copied. Free some space.`,
      );
    }
    if (!PASSED_OVER.has(code)) throw job.reason;
  }
}

async function cloneFile({ from, to }: Relocation, moves: readonly Relocation[]): Promise<void> {
  await fs.copyFile(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  // No check goes by the times of a package's files, which are most of what is cloned.
  if (moves.length === 0 && from.includes('node_modules')) return;
  const { size, mode, atime, mtime } = await fs.stat(from);
  if (moves.length > 0 && size <= LARGEST_TEXT) {
    const content = await fs.readFile(from, 'latin1');
    const changed = relocated(content, moves);
    if (changed !== content) {
      await fs.unlink(to);
      await fs.writeFile(to, changed, { encoding: 'latin1', mode });
    }
  }
  // A build must find old output older than the copy's sources, and Python must find its bytecode current.
  await fs.utimes(to, atime, mtime);
}

/** `content` has a character for each byte, so that whatever is not a path stays as it is. */
function relocated(content: string, moves: readonly Relocation[]): string {
  const spellings = (folder: string): string[] =>
    [folder, folder.replaceAll('\\', '\\\\'), folder.replaceAll('\\', '/')].map((each) =>
      Buffer.from(each).toString('latin1'),
    );
  const replacements = new Map(
    moves.flatMap(({ from, to }) => spellings(from).map((old, at) => [old, spellings(to)[at]] as const)),
  );
  const anyOld = [...replacements.keys()].map((old) => old.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  const pattern = new RegExp(`(?<=${BEFORE_A_PATH.source})(?:${anyOld})(?![\\w.-])`, 'g');
  const replace = (text: string): string => text.replace(pattern, (old) => replacements.get(old) ?? old);
  // On Windows, pip's launcher is a program, then the interpreter's path, then an archive.
  if (content.includes('\0')) return content.replace(/#![^\0\n]+\n(?=(?:\r\n)?PK)/, replace);

  const [line = '', python] = /^#!(\/\S+\/(?:python|pypy)[\d.]*)\n/.exec(content) ?? [];
  const now = python === undefined ? '' : replace(python);
  if (!/\s/.test(now) && now.length < LONGEST_SHEBANG) return replace(content);
  return `#!/bin/sh\n'''exec' "${now}" "$0" "$@"\n' '''\n${replace(content.slice(line.length))}`;
}

async function cloneLink({ from, to }: Relocation, moves: readonly Relocation[]): Promise<void> {
  const target = path.resolve(path.dirname(from), await fs.readlink(from));
  const inside = moved(moves, target);
  await linkOrCopy(inside === null ? target : path.relative(path.dirname(to), inside) || '.', to, from);
}

/**
 * A stock Windows account can make a junction to a folder, and no link to a file, which is then copied. `like` is
 * what the link stands for, since the target may not be there yet.
 */
export async function linkOrCopy(target: string, link: string, like: string): Promise<void> {
  const isFile = (await fs.stat(like).catch(() => null))?.isFile() ?? false;
  try {
    await fs.symlink(target, link, isFile ? 'file' : 'junction');
  } catch (error) {
    if (!isFile || (error as NodeJS.ErrnoException).code !== 'EPERM') throw error;
    await fs.copyFile(path.resolve(path.dirname(link), target), link).catch(() => fs.copyFile(like, link));
  }
}
