// Reads and edits trees entry by entry.
import path from 'node:path';
import type { TreeId } from '../../core/model/steps';
import type { Environment } from '../../system/process';
import { type Dir, git, gitLine, type GitOptions, gitRecords } from './git';
import { encodeRecords, withTemporaryFolder } from './paths';

export const EXECUTABLE = '100755';
export const GITLINK = '160000';
const ABSENT = '000000';

export interface Entry {
  mode: string;
  id: string;
}

/** Null is a path that is not there. */
export interface EntryChange {
  path: string;
  from: Entry | null;
  to: Entry | null;
}

export type Edit = Pick<EntryChange, 'path' | 'to'>;

export function sameEntry(a: Entry | null, b: Entry | null): boolean {
  return a?.mode === b?.mode && a?.id === b?.id;
}

export function isRegularFile(entry: Entry | null): entry is Entry {
  return entry?.mode.startsWith('100') ?? false;
}

export const RAW_DIFF = ['--raw', '-z', '--no-renames', '--ignore-submodules=none'];

/** Reads the output of a diff command that was given `RAW_DIFF`. */
export function parseRawDiff(records: readonly string[]): EntryChange[] {
  const entry = (mode = ABSENT, id = ''): Entry | null => (mode === ABSENT ? null : { mode, id });
  const changes: EntryChange[] = [];
  for (let at = 0; at < records.length; at += 2) {
    const [header = '', file = ''] = records.slice(at, at + 2);
    const [fromMode, toMode, fromId, toId] = header.slice(1).split(' ');
    changes.push({ path: file, from: entry(fromMode, fromId), to: entry(toMode, toId) });
  }
  return changes;
}

export async function diffEntries(dir: Dir, from: TreeId, to: TreeId): Promise<EntryChange[]> {
  if (from === to) return [];
  return parseRawDiff(await gitRecords(dir, ['diff-tree', '-r', ...RAW_DIFF, from, to, '--']));
}

/** The same for the tree that the index of `env` would make, without waiting for it to be written. */
export async function diffToIndex(dir: Dir, from: TreeId, env: Environment): Promise<EntryChange[]> {
  const args = ['diff-index', '--cached', '--ita-invisible-in-index', ...RAW_DIFF, from, '--'];
  return parseRawDiff(await gitRecords(dir, args, { env }));
}

/** The entries of the index that `env` names, or of the person's own. */
export async function indexEntries(dir: Dir, env: Environment, pathspecs: string[] = []): Promise<Map<string, Entry>> {
  const records = await gitRecords(dir, ['ls-files', '--stage', '-z', '--', ...pathspecs], { env });
  return new Map(
    records.map((record) => {
      const [mode = '', id = ''] = record.split(' ', 2);
      return [record.slice(record.indexOf('\t') + 1), { mode, id }];
    }),
  );
}

/** Sets entries in the index that `index` leads git to. One that is in the way, as a file is of a folder, is dropped. */
export async function editIndex(dir: Dir, index: GitOptions, edits: readonly Edit[]): Promise<void> {
  const update = async (args: string[], records: string[]): Promise<void> => {
    if (records.length > 0)
      await git(dir, ['update-index', '-z', ...args], { ...index, input: encodeRecords(records) });
  };
  const removals = edits.filter((edit) => !edit.to).map((edit) => edit.path);
  const additions = edits.flatMap(({ path: file, to }) => (to ? `${to.mode} ${to.id}\t${file}` : []));
  await update(['--force-remove', '--stdin'], removals);
  await update(['--index-info'], additions);
}

/** `use` is given the environment that makes git use a new, empty index. */
export function withTemporaryIndex<T>(use: (env: { GIT_INDEX_FILE: string }) => Promise<T>): Promise<T> {
  return withTemporaryFolder((folder) => use({ GIT_INDEX_FILE: path.join(folder, 'index') }));
}

export async function editTree(dir: Dir, tree: TreeId, edits: readonly Edit[]): Promise<TreeId> {
  if (edits.length === 0) return tree;
  return withTemporaryIndex(async (env) => {
    await git(dir, ['read-tree', tree], { env });
    await editIndex(dir, { env }, edits);
    return gitLine(dir, ['write-tree'], { env });
  });
}
