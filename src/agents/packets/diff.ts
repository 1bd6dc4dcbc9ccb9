// A diff for a reviewer. Every changed file is listed, and whatever does not fit is attached, so none is dropped.
import { plural } from '../../core/base/text';
import { quote, section, type Section } from './layout';
import type { Changes, Materials } from './materials';

const FILE_LIST_BYTES = 24_000;
const FILE_START = /(?<=\n)(?=diff --git )/;
const LOCK_FILE = /(\.lockb?|\.lockfile|[-.]lock\.(json|yaml)|shrinkwrap\.json|go\.sum)"?$/;
const GENERATED_FILE =
  /\/(dist|build|vendor|generated|__snapshots__)\/|(\.min\.\w+|\.map|\.snap|\.svg|\.pb\.go|_pb2\.py|\.generated\.\w+)"?$/;

export interface DiffRequest {
  title: string;
  changes: Changes;
  /** The name of the attachment, if one is needed. */
  fileName: string;
  maxBytes: number;
}

export async function diffSections(request: DiffRequest, materials: Materials): Promise<Section[]> {
  const { title, changes, fileName, maxBytes } = request;
  if (changes.files.length === 0) return [section(title, ['No file differs.'])];
  const list = changes.files.map(fileLine).join('\n');
  const { shown, rest } = split(changes.patch, maxBytes - Math.min(Buffer.byteLength(list), FILE_LIST_BYTES));
  const parts = [quote(shown.join(''), 'diff')];
  const pointer =
    rest.length > 0 &&
    `The diff is too large for this message, and ${plural(rest.length, 'file')} did not fit. The rest is required reading before you give a verdict, and is in this file: ${await materials.attach(fileName, rest.join(''))}`;
  return [
    section(`${title}: files`, [quote(list)], FILE_LIST_BYTES),
    section(`${title}: diff`, [...parts, pointer], Infinity),
  ];
}

function fileLine({ path, status, added, removed }: Changes['files'][number]): string {
  const size = added === null || removed === null ? 'binary' : `+${added} -${removed}`;
  return `${status} ${path.includes('\n') ? JSON.stringify(path) : path} (${size})`;
}

/** Whole files while they fit, with what people wrote ahead of what tools did. */
function split(patch: string, maxBytes: number): { shown: string[]; rest: string[] } {
  const files = patch.split(FILE_START).map((text) => ({ text, byTool: isWrittenByTool(text) }));
  const shown: string[] = [];
  const rest: string[] = [];
  let bytesLeft = maxBytes;
  for (const { text } of files.sort((a, b) => Number(a.byTool) - Number(b.byTool))) {
    const bytes = Buffer.byteLength(text);
    if (bytes > bytesLeft) {
      rest.push(text);
    } else {
      shown.push(text);
      bytesLeft -= bytes;
    }
  }
  return { shown, rest };
}

function isWrittenByTool(fileDiff: string): boolean {
  const header = fileDiff.slice(0, fileDiff.indexOf('\n'));
  return LOCK_FILE.test(header) || GENERATED_FILE.test(header);
}
