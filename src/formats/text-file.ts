import type { Stats } from 'node:fs';
import fs from 'node:fs/promises';
import { messageOf, UserError } from '../core/base/errors';
import { decode, type Decoded } from './encoding';

const KB = 1024;
const MB = 1024 * KB;
export const MAX_FILE_BYTES = 5 * MB;

/** The text of a file in any usual encoding, with no byte order mark and with \n for line ends. */
export async function readTextFile(file: string, maxBytes = MAX_FILE_BYTES): Promise<string> {
  return plainText((await readAsSaved(file, maxBytes)).text);
}

export function plainText(text: string): string {
  return text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
}

/** Continues a sentence that starts with the name of a file. */
export function overLimit(maxBytes: number): string {
  const limit = maxBytes >= MB ? `${maxBytes / MB} MB` : `${Math.round(maxBytes / KB)} KB`;
  return `is over the limit of ${limit}. Shorten it, or split it.`;
}

export async function readAsSaved(file: string, maxBytes = MAX_FILE_BYTES): Promise<Decoded> {
  const refuse = (error: unknown): never => {
    throw new UserError(`${file} ${whyUnreadable(error)}`, null, { cause: error });
  };
  // Opening a pipe would wait for a writer, so look first.
  const unfit = whyUnfit(await fs.stat(file).catch(refuse), maxBytes);
  if (unfit) throw new UserError(`${file} ${unfit}`);

  const decoded = decode(await fs.readFile(file).catch(refuse));
  if (decoded === 'binary')
    throw new UserError(`${file} is binary, or holds NUL or control characters. Save it as plain text in UTF-8.`);
  if (decoded === 'unknown-encoding') {
    throw new UserError(`${file} is in a mixed or unknown text encoding. Save it as UTF-8.`);
  }
  return decoded;
}

/** Whether reading failed only because there is no such file. */
export function isMissing(error: unknown): boolean {
  return error instanceof UserError && ['ENOENT', 'ENOTDIR'].includes(codeOf(error.cause));
}

function whyUnfit(stats: Stats, maxBytes: number): string | null {
  if (stats.isDirectory()) return 'is a folder (a directory), not a file. Name a file in it.';
  if (!stats.isFile()) return 'is a pipe or a device, not a regular file. Save its content to a file, and name that.';
  return stats.size > maxBytes ? overLimit(maxBytes) : null;
}

function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

function whyUnreadable(error: unknown): string {
  switch (codeOf(error)) {
    case 'ENOENT':
    case 'ENOTDIR':
      return 'does not exist. Check the path.';
    case 'EACCES':
    case 'EPERM':
      return 'cannot be read: permission denied. Check its owner and permissions.';
    default:
      return `cannot be read (${messageOf(error)}). Check the path and the disk.`;
  }
}
