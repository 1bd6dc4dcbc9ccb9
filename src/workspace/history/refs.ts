// Where HEAD, a branch and the stash stand. They are read around every turn, so from git's files where those have them.
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { type Dir, gitRecords, resolveRevision } from '../git/git';
import { ifPresentSync } from '../git/paths';
import { currentBranch } from '../git/repository';

export interface Refs {
  branch: string | null;
  head: string | null;
  /** The newest first. */
  stashes: { id: string; title: string }[];
}

/** A loose ref outranks a packed one, so git is asked only when there is none. */
export async function tipOf(dir: Dir, commonDir: string, branch: string | null): Promise<string | null> {
  const file = branch === null ? null : path.join(commonDir, 'refs', 'heads', branch);
  const loose = file && ifPresentSync(() => (statSync(file).isFile() ? readFileSync(file, 'utf8') : null));
  return (
    /^[0-9a-f]{40,64}$/m.exec(loose ?? '')?.[0] ??
    resolveRevision(dir, branch === null ? 'HEAD' : `refs/heads/${branch}`)
  );
}

export async function refsOf(dir: Dir, commonDir: string): Promise<Refs> {
  const branch = await currentBranch(dir);
  const mayHaveStash = ['logs/refs/stash', 'reftable'].some((name) => existsSync(path.join(commonDir, name)));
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
