// The git side of a pull request: what it goes into, and pushing its branch.
import { UserError } from '../../core/base/errors';
import type { Origin } from '../../core/model/setup';
import { type Dir, git, gitLine, orNull } from '../git/git';
import { currentBranch } from '../git/repository';
import { explained } from './commit';

interface Upstream {
  remote: string;
  /** The remote branch to merge into. Null leaves it to `gh`. */
  branch: string | null;
  /** The newest of HEAD's commits that is on that branch, so that none of the person's unpushed ones is published. */
  commit: string | null;
}

/**
 * Goes by the last fetch: the remote's branch of the same name as the current one, or else its default branch. Work that
 * began on a shipped branch is stacked on that branch.
 */
export async function findUpstream(dir: Dir, origin?: Origin): Promise<Upstream> {
  const current = await currentBranch(dir);
  const remote = await remoteFor(dir, current);
  if (origin?.branch) return { remote, branch: origin.branch, commit: origin.commit };
  const start = origin?.commit ?? 'HEAD';
  const prefix = `refs/remotes/${remote}/`;
  const remoteHead = await orNull(gitLine(dir, ['symbolic-ref', '--quiet', `${prefix}HEAD`]));
  for (const branch of [current, remoteHead?.slice(prefix.length)]) {
    const commit = branch ? await orNull(gitLine(dir, ['merge-base', start, prefix + branch])) : null;
    if (branch && commit !== null) return { remote, branch, commit };
  }
  return { remote, branch: null, commit: await orNull(gitLine(dir, ['merge-base', start, 'HEAD'])) };
}

async function remoteFor(dir: Dir, branch: string | null): Promise<string> {
  const remotes = (await git(dir, ['remote'])).split('\n').filter(Boolean);
  const tracked = branch === null ? null : await orNull(gitLine(dir, ['config', `branch.${branch}.remote`]));
  const remote = [tracked, 'origin', ...remotes].find((name) => name !== null && remotes.includes(name));
  if (remote) return remote;
  throw new UserError('This repository has no remote to push to. Add one with "git remote add", or ship to a branch.');
}

/** Asks the remote itself. Null when it has no such branch. */
export async function remoteTip(dir: Dir, branch: string): Promise<string | null> {
  const remote = await remoteFor(dir, await currentBranch(dir));
  const ref = `refs/heads/${branch}`;
  const listed = await explained(
    git(dir, ['ls-remote', '--', remote, ref], { asPerson: true }),
    `git could not reach ${remote}. Mend that, then try again.`,
  );
  const tips = listed.split(/\r?\n/).map((line) => line.split('\t'));
  return tips.find(([, name]) => name === ref)?.[0] ?? null;
}

export async function pushBranch(dir: Dir, remote: string, branch: string, skipHooks: boolean): Promise<void> {
  const push = ['push', '--quiet', '--set-upstream', ...(skipHooks ? ['--no-verify'] : []), '--', remote];
  await explained(
    git(dir, [...push, `refs/heads/${branch}:refs/heads/${branch}`], { asPerson: true }),
    `git could not push ${branch} to ${remote}. Mend that, then ship again.`,
  );
}
