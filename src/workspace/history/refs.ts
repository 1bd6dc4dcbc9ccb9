// Where HEAD, a branch and the stash stand. They are read around every turn, so from git's files where those have them.
import fs from 'node:fs/promises';
import path from 'node:path';
import { type Dir, gitRecords, resolveRevision } from '../git/git';
import { ifPresent, statAt } from '../git/paths';
import { currentBranch } from '../git/repository';

export interface Refs {
  branch: string | null;
  head: string | null;
  /** The newest first. */
  stashes: { id: string; title: string }[];
}

/** A loose ref outranks a packed one, so git is asked only when there is none. */
export async function tipOf(dir: Dir, commonDir: string, branch: string | null): Promise<string | null> {
  const loose =
    branch === null
      ? null
      : await ifPresent(fs.readFile(path.join(commonDir, 'refs', 'heads', branch), 'utf8').catch(noFolder));
  return (
    /^[0-9a-f]{40,64}$/m.exec(loose ?? '')?.[0] ??
    resolveRevision(dir, branch === null ? 'HEAD' : `refs/heads/${branch}`)
  );
}

function noFolder(error: unknown): null {
  if ((error as NodeJS.ErrnoException).code === 'EISDIR') return null;
  throw error;
}

export async function refsOf(dir: Dir, commonDir: string): Promise<Refs> {
  const branch = await currentBranch(dir);
  const mayHaveStash = (await Promise.all(['logs/refs/stash', 'reftable'].map((name) => statAt(commonDir, name)))).some(
    Boolean,
  );
  const [head, records] = await Promise.all([
    tipOf(dir, commonDir, branch),
    mayHaveStash ? gitRecords(dir, ['stash', 'list', '-z', '--format=%H %gs']) : [],
  ]);
  const stashes = records.map((record) => ({
    id: record.slice(0, record.indexOf(' ')),
    title: record.slice(record.indexOf(' ') + 1),
  }));
  return { branch, head, stashes };
}
