// Refs under refs/belay, which keep a run's objects from git's garbage collection for as long as the run exists.
import { createHash } from 'node:crypto';
import type { TreeId } from '../../core/model/steps';
import { type Dir, git, gitLine } from './git';

export function pin(dir: Dir, runId: string, name: string, object: string): Promise<void> {
  return updateRefs(dir, [`update ${refsOf(runId)}${refName(name)} ${object}`]);
}

export function pinEach(dir: Dir, runId: string, trees: readonly TreeId[]): Promise<void> {
  return updateRefs(
    dir,
    trees.map((tree) => `update ${refsOf(runId)}held-${tree} ${tree}`),
  );
}

/** Replaces the refs of `pinEach` with one, to a tree that holds them all, since every git command pays for each ref. */
export async function foldPins(dir: Dir, runId: string, trees: readonly TreeId[]): Promise<void> {
  const input = trees.map((tree) => `040000 tree ${tree}\t${tree}\n`).join('');
  const all = await gitLine(dir, ['mktree'], { input });
  const singles = trees.map((tree) => `delete ${refsOf(runId)}held-${tree}`);
  await updateRefs(dir, [`update ${refsOf(runId)}held-${all} ${all}`, ...singles]);
}

export async function unpinAll(dir: Dir, runId: string): Promise<void> {
  const refs = await git(dir, ['for-each-ref', '--format=delete %(refname)', refsOf(runId)]);
  await updateRefs(dir, refs.match(/.+/g) ?? []);
}

async function updateRefs(dir: Dir, commands: readonly string[]): Promise<void> {
  await git(dir, ['update-ref', '--stdin'], { input: commands.map((command) => `${command}\n`).join('') });
}

function refsOf(runId: string): string {
  return `refs/belay/${refName(runId)}/`;
}

function refName(name: string): string {
  if (/^[\w-]{1,64}$/.test(name)) return name;
  const digest = createHash('sha256').update(name).digest('hex').slice(0, 12);
  return `${name.replace(/[^\w-]+/g, '-').slice(0, 40)}-${digest}`;
}
