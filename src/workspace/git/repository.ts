// Finds the person's repository and reads facts about it.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import type { TreeId } from '../../core/model/steps';
import type { Environment } from '../../system/process';
import { type Dir, git, GitFailure, gitLine, gitRecords, orNull, resolveRevision } from './git';
import { ifPresent, ifPresentSync } from './paths';

export class NotARepository extends UserError {}

const MARKS_A_PROJECT =
  /^(\.belay\.yaml|package\.json|deno\.jsonc?|pyproject\.toml|setup\.(py|cfg)|Cargo\.toml|go\.mod|pom\.xml|(build|settings)\.gradle(\.kts)?|Gemfile|composer\.json|mix\.exs|Package\.swift|pubspec\.yaml|.+\.(slnx?|[cf]sproj))$/;

export async function findRepository(
  start: string,
  env: Environment,
): Promise<{ root: string; commonDir: string; folder: string }> {
  const here = await ifPresent(fs.realpath(start));
  if (here === null || !(await fs.stat(here)).isDirectory()) {
    throw new UserError(`${start} is not a folder. Name a folder inside a git repository.`);
  }
  const dir = { path: here, env };
  try {
    const [top, commonDir] = await Promise.all([gitLine(dir, ['rev-parse', '--show-toplevel']), commonDirOf(dir)]);
    const root = await fs.realpath(top);
    return { root, commonDir, folder: await projectFolder(root, here) };
  } catch (error) {
    throw error instanceof GitFailure ? explain(error, start) : error;
  }
}

function explain(failure: GitFailure, start: string): UserError {
  if (failure.stderr.includes('not a git repository')) {
    return new NotARepository(`${start} is not in a git repository, and Belay needs one. Run "git init" there first.`);
  }
  if (failure.stderr.includes('must be run in a work tree')) {
    return new UserError(`${start} is inside git's own storage. Run Belay in a checkout of the repository.`);
  }
  return new UserError(`git cannot open the repository at ${start}. Mend what it reports:\n${failure.stderr}`);
}

async function projectFolder(root: string, start: string): Promise<string> {
  for (let folder = start; folder.length > root.length; folder = path.dirname(folder)) {
    const names = await fs.readdir(folder);
    if (names.some((name) => MARKS_A_PROJECT.test(name))) return path.relative(root, folder).replaceAll(path.sep, '/');
  }
  return '';
}

/** Holds the objects and refs that all of a repository's worktrees share. */
export async function commonDirOf(dir: Dir): Promise<string> {
  return fs.realpath(path.resolve(dir.path, await gitLine(dir, ['rev-parse', '--git-common-dir'])));
}

/** Holds the HEAD and index of the checkout at `top`. Null if there is no checkout there. */
export function findGitDir(top: string): string | null {
  const dotGit = path.join(top, '.git');
  const stats = ifPresentSync(() => statSync(dotGit));
  if (!stats?.isFile()) return stats && dotGit;
  const target = /^gitdir: (.+?)\s*$/s.exec(readFileSync(dotGit, 'utf8'))?.[1];
  return target === undefined ? null : ifPresentSync(() => realpathSync.native(path.resolve(top, target)));
}

export function gitDirOf(dir: Dir): string {
  const gitDir = findGitDir(dir.path);
  if (gitDir === null) throw new UserError(`${dir.path} is no longer a git checkout. Put it back, or start a new run.`);
  return gitDir;
}

/** Null when HEAD is detached. It starts no process, unless the repository keeps its refs in a reftable. */
export async function currentBranch(dir: Dir): Promise<string | null> {
  const head = readFileSync(path.join(gitDirOf(dir), 'HEAD'), 'utf8');
  const branch = /^ref: refs\/heads\/(.+)/.exec(head)?.[1] ?? null;
  return branch === '.invalid' ? (await gitLine(dir, ['branch', '--show-current'])) || null : branch;
}

/** What the person's index lacks. An ignored folder is listed only when a rule names the folder itself. */
export async function unknownPaths(dir: Dir): Promise<{ ignored: string[]; untracked: string[] }> {
  const listing = ['--ignored=matching', '--untracked-files=all', '--ignore-submodules=all', '--no-renames'];
  const records = await gitRecords(dir, ['status', '--porcelain', '-z', ...listing]);
  const marked = (mark: string): string[] => records.flatMap((each) => (each.startsWith(mark) ? each.slice(3) : []));
  return { ignored: marked('!! '), untracked: marked('?? ') };
}

export async function ignoredPaths(dir: Dir): Promise<string[]> {
  return (await unknownPaths(dir)).ignored;
}

/** The empty tree stands for no commit. */
export function treeOfCommit(dir: Dir, commit: string | null): Promise<TreeId> {
  return gitLine(dir, commit === null ? ['mktree'] : ['rev-parse', `${commit}^{tree}`]);
}

export async function headTree(dir: Dir): Promise<TreeId> {
  return treeOfCommit(dir, await resolveRevision(dir, 'HEAD'));
}

/** What a review compares the checkout with: HEAD, or the point at which HEAD left `ref`. */
export async function reviewBase(dir: Dir, ref: string | null): Promise<TreeId> {
  if (ref === null) return headTree(dir);
  const commit = await resolveRevision(dir, `${ref}^{commit}`);
  if (commit === null) throw new UserError(`There is no branch or commit named "${ref}".`, 'other-base');
  const base = await orNull(gitLine(dir, ['merge-base', commit, 'HEAD']));
  if (base === null) {
    throw new UserError(`HEAD shares no history with "${ref}". Name another base, or fetch more of a shallow clone.`);
  }
  return treeOfCommit(dir, base);
}

export async function initRepository(folder: string, env: Environment): Promise<void> {
  await git({ path: folder, env }, ['init', '--quiet']);
}
