// Small questions to the file system, where "not there" is an ordinary answer.
import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';

/** A folder's files, by paths with forward slashes. */
export interface Files {
  read: (file: string) => Promise<string | null>;
  /** The names in a folder. */
  list: (folder: string) => Promise<string[]>;
}

export function filesUnder(root: string): Files {
  return { read: (file) => textOf(path.join(root, file)), list: (folder) => namesIn(path.join(root, folder)) };
}

export async function namesIn(folder: string, recursive = false): Promise<string[]> {
  return readdir(folder, { recursive }).catch(() => []);
}

export async function exists(file: string): Promise<boolean> {
  return (await stat(file).catch(() => null)) !== null;
}

export async function textOf(file: string): Promise<string | null> {
  return readFile(file, 'utf8').catch(() => null);
}

/** The first of `names` that is in `folder`. */
export async function firstIn(folder: string, names: readonly string[]): Promise<string | null> {
  for (const name of names) if (await exists(path.join(folder, name))) return name;
  return null;
}

/** A folder given from the top of the repository, and each one above it. The top is ".". */
export function upFrom(folder: string): string[] {
  const here = path.posix.normalize(folder);
  const parent = path.posix.dirname(here);
  return parent === here ? [here] : [here, ...upFrom(parent)];
}

export function remembering<T>(ask: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const answers = new Map<string, Promise<T>>();
  return (key) => {
    const answer = answers.get(key) ?? ask(key);
    answers.set(key, answer);
    return answer;
  };
}
