// Paths as git gives them: from the top of the repository, with forward slashes, and a folder ending in one.
import { isUtf8 } from 'node:buffer';
import type { Stats } from 'node:fs';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';

/** A name that is not UTF-8 keeps each of its high bytes as a lone surrogate, so that it can be given back intact. */
const BYTE_ESCAPE = 0xdc00;

export function decodeRecords(output: Buffer): string[] {
  if (isUtf8(output)) return output.toString().split('\0').slice(0, -1);
  const escape = (byte: string): string => String.fromCharCode(BYTE_ESCAPE + byte.charCodeAt(0));
  const decode = (record: string): string => {
    const bytes = Buffer.from(record, 'latin1');
    return isUtf8(bytes) ? bytes.toString() : record.replace(/[\x80-\xff]/g, escape);
  };
  return output.toString('latin1').split('\0').slice(0, -1).map(decode);
}

function encode(text: string): Buffer {
  if (text.isWellFormed()) return Buffer.from(text);
  const bytesOf = (character: string): Buffer =>
    character.isWellFormed() ? Buffer.from(character) : Buffer.of(character.charCodeAt(0) - BYTE_ESCAPE);
  return Buffer.concat(Array.from(text, bytesOf));
}

export function encodeRecords(records: readonly string[]): Buffer {
  return Buffer.concat(records.map((record) => encode(`${record}\0`)));
}

/** What to give `fs` for a path under `root`. */
export function onDisk(root: string, file: string): Buffer {
  return encode(path.join(root, file));
}

/** For a file operation whose file may not be there. */
export async function ifPresent<T>(operation: Promise<T>): Promise<T | null> {
  return operation.catch(nullIfAbsent);
}

/** For the small files that are read around every step, where a trip through the thread pool costs more than the call. */
export function ifPresentSync<T>(operation: () => T): T | null {
  try {
    return operation();
  } catch (error) {
    return nullIfAbsent(error);
  }
}

function nullIfAbsent(error: unknown): null {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT' || code === 'ENOTDIR' || code === 'ELOOP') return null;
  throw error;
}

export function statAt(root: string, file: string): Promise<Stats | null> {
  return ifPresent(fs.lstat(onDisk(root, file)));
}

/** `a/` and `a/b/` for `a/b/c`. */
export function foldersAbove(file: string): string[] {
  return [...file.matchAll(/\/(?!$)/g)].map((slash) => file.slice(0, slash.index + 1));
}

/** Tells whether a path is one of `paths`, or inside one of them that is a folder. */
export function coveredBy(paths: readonly string[]): (file: string) => boolean {
  const known = new Set(paths);
  return (file) => known.has(file) || known.has(`${file}/`) || foldersAbove(file).some((folder) => known.has(folder));
}

/** Those of `paths` that are inside `folder`, relative to it. */
export function pathsInside(folder: string, paths: readonly string[]): string[] {
  return paths.filter((file) => file.startsWith(`${folder}/`)).map((file) => file.slice(folder.length + 1));
}

export function literalPathspec(file: string): string {
  return `:(top,literal)${file}`;
}

export function removeFolder(folder: string): Promise<void> {
  return fs.rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

export async function withTemporaryFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await fs.realpath(await fs.mkdtemp(path.join(os.tmpdir(), 'belay-')));
  try {
    return await use(folder);
  } finally {
    await removeFolder(folder);
  }
}
