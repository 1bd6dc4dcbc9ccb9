// A diff for a reviewer. Every changed file is listed, and whatever does not fit is attached, so none is dropped.
import { isLockFile } from '../../core/base/file-names';
import { plural } from '../../core/base/text';
import { quote, section, type Section } from './layout';
import type { Changes, Materials } from './materials';

const FILE_LIST_BYTES = 24_000;
const FILE_START = /^(?=diff --git )/m;
const LONGEST_KEY_CHARS = 16_000;
const GENERATED_FILE =
  /\/(dist|build|vendor|generated|__snapshots__)\/|(\.min\.\w+|\.map|\.snap|\.svg|\.pb\.go|_pb2\.py|\.generated\.\w+)$/;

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
  const room = maxBytes - Math.min(Buffer.byteLength(list), FILE_LIST_BYTES);
  const rest = attachment(materials, fileName);
  const { shown, attached } = await split(changes.patch, room, rest.add);
  const parts = [quote(shown, 'diff')];
  const pointer =
    attached > 0 &&
    `The diff is too large for this message, and ${plural(attached, 'file')} did not fit. The rest is required reading before you give a verdict, and is in this file: ${await rest.close()}`;
  return [
    section(`${title}: files`, [quote(list)], FILE_LIST_BYTES),
    section(`${title}: diff`, [...parts, pointer], Infinity),
  ];
}

function fileLine({ path, status, added, removed }: Changes['files'][number]): string {
  const size = added === null || removed === null ? 'binary' : `+${added} -${removed}`;
  return `${status} ${path.includes('\n') ? JSON.stringify(path) : path} (${size})`;
}

/** Whole files while they fit, with what people wrote ahead of what tools did. No more than that is ever held. */
async function split(
  patch: Changes['patch'],
  maxBytes: number,
  attach: (text: string) => Promise<void>,
): Promise<{ shown: string; attached: number }> {
  const people = { files: [] as string[], room: maxBytes };
  const tools = { files: [] as string[], room: maxBytes };
  let attached = 0;
  /** The kind that holds the file being read. Null once that has proved too large. */
  let holder: typeof people | null = null;
  for await (const piece of patch) {
    for (const part of piece.split(FILE_START)) {
      if (part.startsWith('diff --git ')) (holder = isWrittenByTool(part) ? tools : people).files.push('');
      const text = `${holder?.files.pop() ?? ''}${part}`;
      const bytes = Buffer.byteLength(part);
      if (holder && bytes <= holder.room) {
        holder.files.push(text);
        holder.room -= bytes;
        continue;
      }
      if (holder) {
        holder.room += Buffer.byteLength(text) - bytes;
        attached += 1;
      }
      holder = null;
      await attach(text);
    }
  }
  for (const text of tools.files) {
    const bytes = Buffer.byteLength(text);
    if (bytes > people.room) {
      attached += 1;
      await attach(text);
    } else {
      people.files.push(text);
      people.room -= bytes;
    }
  }
  return { shown: people.files.join(''), attached };
}

/** Each piece is masked alone, so the start of a private key waits for its end. */
function attachment(
  materials: Materials,
  name: string,
): { add: (text: string) => Promise<void>; close(): Promise<string> } {
  let held = '';
  return {
    async add(text) {
      const all = held + text;
      const begun = all.lastIndexOf('-----BEGIN ');
      const isOpen = begun >= 0 && all.length - begun < LONGEST_KEY_CHARS && !all.includes('-----END ', begun);
      held = isOpen ? all.slice(begun) : '';
      await materials.attach(name, isOpen ? all.slice(0, begun) : all);
    },
    close: () => materials.attach(name, held),
  };
}

function isWrittenByTool(fileDiff: string): boolean {
  const header = fileDiff.slice(0, fileDiff.indexOf('\n')).replace(/"$/, '');
  return isLockFile(header) || GENERATED_FILE.test(header);
}
