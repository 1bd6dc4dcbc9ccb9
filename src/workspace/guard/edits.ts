import type { Originals, TreeId } from '../../core/model/steps';
import type { Dir } from '../git/git';
import { readFileAt } from '../git/trees';

/** A file's text in the reference and now. Null is a file that is not there. */
export interface Edit {
  path: string;
  reference: TreeId;
  before: string | null;
  after: string | null;
}

const READS_AT_ONCE = 8;
/** A longer file is data or generated, and only its start is read. A replay still puts all of it back. */
const LONGEST_TEXT_BYTES = 2 * 1024 * 1024;

export async function readEdits(dir: Dir, tree: TreeId, originals: Originals): Promise<Edit[]> {
  const entries = Object.entries(originals);
  const edits: Edit[] = [];
  for (let start = 0; start < entries.length; start += READS_AT_ONCE) {
    const batch = entries.slice(start, start + READS_AT_ONCE).map(async ([path, original]) => {
      const [before, after] = await Promise.all([readFileAt(dir, original, path), readFileAt(dir, tree, path)]);
      const isSame = before === null || after === null ? before === after : before.equals(after);
      return isSame ? [] : [{ path, reference: original, before: textIn(before), after: textIn(after) }];
    });
    edits.push(...(await Promise.all(batch)).flat());
  }
  return edits;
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
