// Trees hold text as git would commit it. Where git converts line ends, that loses what was on disk, so the line ends
// of each version that a snapshot sees are noted beside the checkout's index, and put back when that version is.
import fs from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../system/process';
import { type EntryChange, isRegularFile } from '../git/entries';
import { type Dir, gitLine, gitRecords, orNull } from '../git/git';
import { ifPresent, literalPathspec, onDisk } from '../git/paths';
import { gitDirOf } from '../git/repository';

/** A file that mixes both kinds is described by the numbers of its CRLF lines. */
const lineEndsSchema = z.union([z.enum(['lf', 'crlf']), z.array(z.number())]);
type LineEnds = z.infer<typeof lineEndsSchema>;

const LISTED_FILE = /^\d+ (\w+) \d\ti\/\S*\s+w\/(\S*)\s+attr\/([^\t]*)\t(.+)$/s;
const MOST_PATHSPECS = 100;
/** Matches the files that have any attribute which converts line ends. */
const WITH_TEXT_ATTRIBUTES = ':(exclude,attr:!text !eol !crlf)';

function notesFile(dir: Dir): string {
  return path.join(gitDirOf(dir), 'belay', 'line-ends');
}

/** One note a line: a version of a file, a tab, and its line ends. The last note on a version counts. */
async function readNotes(dir: Dir): Promise<Map<string, string>> {
  const text = (await ifPresent(fs.readFile(notesFile(dir), 'utf8'))) ?? '';
  const notes = text.matchAll(/^(.+)\t("\w+"|\[[\d,]*\])$/gm);
  return new Map(Array.from(notes, ([, version = '', ends = '']) => [version, ends]));
}

function versionOf(file: string, id: string): string {
  return `${id} ${JSON.stringify(file)}`;
}

/**
 * Notes the line ends of `files`, or of every file, in the index that `env` names.
 * Returns whether git converts any of them.
 */
export async function noteLineEnds(dir: Dir, env: Environment, files: readonly string[] | null): Promise<boolean> {
  const autocrlf = await orNull(gitLine(dir, ['config', '--type=bool-or-str', 'core.autocrlf']));
  const convertsAll = autocrlf !== null && autocrlf !== 'false';
  const few = files !== null && files.length <= MOST_PATHSPECS;
  const pathspecs = few ? files.map(literalPathspec) : convertsAll ? [] : [WITH_TEXT_ATTRIBUTES];
  const records = await gitRecords(dir, ['ls-files', '--stage', '--eol', '-z', '--', ...pathspecs], { env });
  const known = few ? null : await readNotes(dir);

  let notes = '';
  for (const record of records) {
    const [, id = '', found = '', attributes = '', file = ''] = LISTED_FILE.exec(record) ?? [];
    const isConverted = attributes.trim() === '' ? convertsAll : !attributes.startsWith('-text');
    if (!isConverted || !['lf', 'crlf', 'mixed'].includes(found)) continue;
    const ends = JSON.stringify(found === 'mixed' ? await crlfLines(dir, file) : found);
    if (known?.get(versionOf(file, id)) !== ends) notes += `\n${versionOf(file, id)}\t${ends}`;
  }
  if (notes !== '') {
    const file = notesFile(dir);
    await fs.mkdir(path.dirname(file), { recursive: true });
    await fs.appendFile(file, notes);
  }
  return convertsAll || records.length > 0;
}

async function crlfLines(dir: Dir, file: string): Promise<number[]> {
  const text = (await ifPresent(fs.readFile(onDisk(dir.path, file), 'latin1'))) ?? '';
  return text.split('\n').flatMap((line, index) => (line.endsWith('\r') ? index : []));
}

/** For files that git has just written. A version that was never seen here takes after the one that it replaces. */
export async function restoreLineEnds(dir: Dir, changes: readonly EntryChange[]): Promise<void> {
  const notes = await readNotes(dir);
  for (const { path: file, from, to } of changes) {
    if (!isRegularFile(to)) continue;
    const own = notes.get(versionOf(file, to.id));
    const note = own ?? (from ? notes.get(versionOf(file, from.id)) : undefined);
    if (note === undefined) continue;
    const ends = lineEndsSchema.parse(JSON.parse(note));
    if (own === undefined && Array.isArray(ends)) continue;
    const written = await fs.readFile(onDisk(dir.path, file), 'latin1');
    const wanted = written.includes('\0') ? written : withLineEnds(written, ends);
    if (wanted !== written) await fs.writeFile(onDisk(dir.path, file), wanted, 'latin1');
  }
}

function withLineEnds(text: string, ends: LineEnds): string {
  const crlf = new Set(Array.isArray(ends) ? ends : []);
  let line = 0;
  return text.replace(/\r?\n/g, () => (crlf.has(line++) || ends === 'crlf' ? '\r\n' : '\n'));
}
