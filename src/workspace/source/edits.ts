import type { Originals, TreeId } from '../../core/model/steps';
import { diffEntries } from '../git/entries';
import { gitBytes, type Dir } from '../git/git';
import { encodeRecords } from '../git/paths';
import { readFileAt } from '../git/trees';

/** A file's text in the reference and now. Null is a file that is not there. */
export interface Edit {
  path: string;
  reference: TreeId;
  before: string | null;
  after: string | null;
}

/** A longer file is data or generated, and only its start is read. A replay still puts all of it back. */
const LONGEST_TEXT_BYTES = 2 * 1024 * 1024;

/** Those of `originals` that differ in `tree`, read by one git process. */
export async function readEdits(dir: Dir, tree: TreeId, originals: Originals): Promise<Edit[]> {
  const entries = Object.entries(originals);
  const contents = await readFiles(
    dir,
    entries.flatMap(([path, original]): FileAt[] => [
      [original, path],
      [tree, path],
    ]),
  );
  return entries.flatMap(([path, reference], index) => {
    const [before = null, after = null] = contents.slice(2 * index, 2 * index + 2);
    const isSame = before === null || after === null ? before === after : before.equals(after);
    return isSame ? [] : [{ path, reference, before: textIn(before), after: textIn(after) }];
  });
}

export async function editsBetween(
  dir: Dir,
  from: TreeId,
  to: TreeId,
  keep: (path: string) => boolean,
): Promise<Edit[]> {
  const paths = (await diffEntries(dir, from, to)).map(({ path }) => path).filter(keep);
  return readEdits(dir, to, Object.fromEntries(paths.map((path) => [path, from])));
}

export type FileAt = [tree: TreeId, path: string];

/** Null for whatever is not a file or a link. */
export async function readFiles(dir: Dir, files: readonly FileAt[]): Promise<(Buffer | null)[]> {
  if (files.length === 0) return [];
  // A batch is given by lines, and git takes some beginnings of a path for relative ones.
  const fitsBatch = ([, path]: FileAt): boolean => !/[\n\r\0]|^\.{0,2}(?:\/|$)/.test(path);
  const trees = [...new Set(files.map(([tree]) => tree))];
  const names = [...trees, ...files.filter(fitsBatch).map((file) => file.join(':'))];
  const input = encodeRecords(names).map((byte) => byte || 0x0a);
  const output = await gitBytes(dir, ['cat-file', '--batch'], { input });

  let at = 0;
  const next = (): { type?: string; content: Buffer } => {
    const start = output.indexOf('\n', at) + 1;
    const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(output.toString('latin1', at, start)) ?? [];
    at = size === undefined ? start : start + Number(size) + 1;
    return { type, content: output.subarray(start, at - 1) };
  };
  // A tree that is gone must not pass for one without these files.
  for (const tree of trees) if (next().type === undefined) throw new Error(`git cannot read the tree ${tree}.`);
  return Promise.all(
    files.map(async (file) => {
      if (!fitsBatch(file)) return readFileAt(dir, ...file);
      const { type, content } = next();
      return type === 'blob' ? content : null;
    }),
  );
}

export function textIn(content: Buffer | null): string | null {
  return content?.toString('utf8', 0, LONGEST_TEXT_BYTES) ?? null;
}

export function only(originals: Originals, keep: (path: string) => boolean): Originals {
  return Object.fromEntries(Object.entries(originals).filter(([path]) => keep(path)));
}

export function lineAt(text: string, index: number): { line: number; quote: string } {
  const start = index === 0 ? 0 : text.lastIndexOf('\n', index - 1) + 1;
  const end = text.indexOf('\n', index);
  return {
    line: text.slice(0, start).split('\n').length,
    quote: text
      .slice(start, end === -1 ? undefined : end)
      .trim()
      .slice(0, 200),
  };
}
