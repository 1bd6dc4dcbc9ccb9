// A unified diff, in pieces, since it can be larger than memory.
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { TreeId } from '../../core/model/steps';
import { diffEntries } from './entries';
import { FINGERPRINT_PREFIX } from './fingerprint';
import { type Dir, gitStream } from './git';
import { coveredBy, literalPathspec, removeFolder } from './paths';
import { changeInside } from './submodule';
import { plainDiff } from './trees';

const FINGERPRINT_LINE = new RegExp(`^([-+])Subproject commit ${FINGERPRINT_PREFIX}(\\w{12})\\w+$`, 'gm');
/** Keeps a command line within what Windows allows. */
const MOST_PATHSPEC_CHARS = 24_000;
const LONGEST_PIECE_CHARS = 256 * 1024;

/** For reading. The diffs inside submodules follow. A piece ends with a line, unless that line is enormous. */
export async function* patchText(dir: Dir, from: TreeId, to: TreeId, paths?: string[]): AsyncGenerator<string> {
  if (from === to) return;
  let hasSubmodule = false;
  for (const pathspecs of paths ? inBatches(paths.map(literalPathspec)) : [[]]) {
    for await (const piece of inLines(patchBytes(dir, [from, to, '--', ...pathspecs]))) {
      hasSubmodule ||= piece.includes('+Subproject commit ');
      yield piece;
    }
  }
  const isWanted = paths ? coveredBy(paths.map((file) => file.replace(/\/?$/, '/'))) : () => true;
  for (const change of hasSubmodule ? await diffEntries(dir, from, to) : []) {
    const inside = isWanted(change.path) ? await changeInside(dir, change) : null;
    const prefixes = [`--src-prefix=a/${change.path}/`, `--dst-prefix=b/${change.path}/`];
    if (inside) yield* inLines(patchBytes(inside.submodule, [...prefixes, inside.from.tree, inside.to.tree]));
  }
}

/** Exactly as git prints it. */
export async function* patchBytes(dir: Dir, args: string[]): AsyncGenerator<Buffer> {
  const empty = await fs.mkdtemp(path.join(os.tmpdir(), 'belay-'));
  try {
    yield* gitStream(...plainDiff(dir, empty, ['--patch', ...args]));
  } finally {
    await removeFolder(empty);
  }
}

async function* inLines(bytes: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let held = '';
  for await (const chunk of bytes) {
    held += decoder.decode(chunk, { stream: true });
    const end = held.lastIndexOf('\n') + 1 || (held.length > LONGEST_PIECE_CHARS ? held.length : 0);
    if (end > 0) yield held.slice(0, end).replace(FINGERPRINT_LINE, unstored);
    held = held.slice(end);
  }
}

function unstored(_line: string, sign: string, size: string): string {
  return `${sign}(a file of ${parseInt(size, 16)} bytes, too large or too private to store)`;
}

function inBatches(pathspecs: readonly string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const pathspec of pathspecs) {
    if (pathspec.length >= room) {
      batches.push([]);
      room = MOST_PATHSPEC_CHARS;
    }
    batches.at(-1)?.push(pathspec);
    room -= pathspec.length + 1;
  }
  return batches;
}
