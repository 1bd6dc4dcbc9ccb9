// Finds the files that were written since some moment, by the times that a program cannot set back.
import { createHash } from 'node:crypto';
import { lstatSync, type Stats } from 'node:fs';
import fs from 'node:fs/promises';
import { onDisk } from '../git/paths';

export interface Written {
  path: string;
  stats: Stats;
}

/** The regular files at or under `entry`, which ends in a slash if it is a folder. No link is followed. */
export async function filesAt(root: string, entry: string, wanted: (path: string) => boolean): Promise<Written[]> {
  const found: Written[] = [];
  const visit = async (file: string): Promise<void> => {
    if (!wanted(file)) return;
    if (file.endsWith('/')) {
      const children = await fs.readdir(onDisk(root, file), { withFileTypes: true }).catch(() => []);
      await Promise.all(children.map((child) => visit(`${file}${child.name}${child.isDirectory() ? '/' : ''}`)));
      return;
    }
    // Over a large dependency folder, a promise for each file costs several times what the call does.
    const stats = lstatSync(onDisk(root, file), { throwIfNoEntry: false });
    if (stats?.isFile()) found.push({ path: file, stats });
  };
  await visit(entry);
  return found.sort((one, other) => (one.path < other.path ? -1 : 1));
}

/** A package store's file gets a new ctime whenever any project links to it. */
export function isWrittenSince({ ctimeMs, mtimeMs, nlink }: Stats, sinceMs: number): boolean {
  return ctimeMs >= sinceMs && (nlink === 1 || mtimeMs >= sinceMs);
}

/** False on a file system that records no births. */
export function isBornSince(stats: Stats | null | undefined, sinceMs: number): boolean {
  return (stats?.birthtimeMs ?? 0) >= sinceMs;
}

/** Empty for a file that is gone or cannot be read. */
export function textAt(root: string, file: string): Promise<string> {
  return fs.readFile(onDisk(root, file), 'utf8').catch(() => '');
}

/** Null for a file that is gone or cannot be read. It is the form that Python's installers record. */
export async function digestAt(root: string, file: string): Promise<string | null> {
  const content = await fs.readFile(onDisk(root, file)).catch(() => null);
  return content && createHash('sha256').update(content).digest('base64url');
}
