import { mkdtemp, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import type { Site } from '../../core/model/setup';
import { ignoredPaths, reviewBase } from '../../workspace/git/repository';
import { snapshot } from '../../workspace/snapshots/snapshot';
import type { Project } from '../store/project';
import { stateFolder } from '../store/state-folder';

export async function surveySite(project: Project, id: string, review: { base: string | null } | null): Promise<Site> {
  const { root, folder, checkout } = project;
  const [ignored, base] = await Promise.all([ignoredPaths(checkout), review && reviewBase(checkout, review.base)]);
  return {
    root,
    commonDir: project.commonDir,
    folder,
    worktrees: worktreesFolder(project, id),
    ignored,
    reviewBase: base,
  };
}

/** A repository can hold the state folder itself, as one for dotfiles does. */
function worktreesFolder({ root, host }: Project, id: string): string {
  const state = stateFolder(host.env);
  const outside = state.startsWith(root + path.sep) ? path.join(os.tmpdir(), 'belay') : state;
  return path.join(outside, 'worktrees', id);
}

export async function requireChanges({ checkout }: Project, site: Site, base: string | undefined): Promise<void> {
  const scratch = await mkdtemp(path.join(os.tmpdir(), 'belay-index-'));
  try {
    const indexFile = path.join(scratch, 'index');
    const { tree } = await snapshot(checkout, { indexFile, previous: null, excluded: site.ignored });
    if (tree !== site.reviewBase) return;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  throw base === undefined
    ? new UserError('There is nothing to review: the checkout has no uncommitted changes.', 'give-base')
    : new UserError(`There is nothing to review: nothing has changed since ${base}.`, 'other-base');
}
