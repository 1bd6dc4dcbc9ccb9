import type { Stats } from 'node:fs';
import fs from 'node:fs/promises';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { messageOf, UserError } from '../core/base/errors';

const KB = 1024;
const MB = 1024 * KB;
export const MAX_FILE_BYTES = 5 * MB;

// eslint-disable-next-line no-control-regex -- text files hold none of these
const BINARY = /[\x00-\x06\x0e-\x19]/;

const ENCODERS = {
  'utf-8': (text: string): Buffer => Buffer.from(text),
  'utf-16le': (text: string): Buffer => Buffer.from(text, 'utf16le'),
  'utf-16be': (text: string): Buffer => Buffer.from(text, 'utf16le').swap16(),
};

interface Saved {
  /** With its byte order mark and line ends as they were. */
  text: string;
  /** Gives the bytes of a changed text, in the same encoding. */
  encode: (text: string) => Buffer;
}

/** The text of a file in UTF-8, or in UTF-16 with its mark. It has no byte order mark, and \n for line ends. */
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

export async function readAsSaved(file: string, maxBytes = MAX_FILE_BYTES): Promise<Saved> {
  const refuse = (error: unknown): never => {
    throw new UserError(`${file} ${whyUnreadable(error)}`, null, { cause: error });
  };
  // Opening a pipe would wait for a writer, so look first.
  const unfit = whyUnfit(await fs.stat(file).catch(refuse), maxBytes);
  if (unfit) throw new UserError(`${file} ${unfit}`);

  const bytes = await fs.readFile(file).catch(refuse);
  const text = legacyHookDecode(bytes);
  if (BINARY.test(text))
    throw new UserError(`${file} is binary, or holds NUL or control characters. Save it as UTF-8 plain text.`);
  const marked = getBOMEncoding(bytes);
  const saved = { text: marked ? `\ufeff${text}` : text, encode: ENCODERS[marked ?? 'utf-8'] };
  // A replacement character that the file itself holds is text like any other.
  if (saved.encode(saved.text).equals(bytes)) return saved;
  const line = plainText(text.slice(0, text.indexOf('\ufffd'))).split('\n').length;
  throw new UserError(
    `${file} has a character on line ${line} in another encoding, or a damaged one. Save it as UTF-8.`,
  );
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
