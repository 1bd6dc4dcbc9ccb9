// A run goes with its repository, when that is moved or copied.
import fs from 'node:fs/promises';
import path from 'node:path';
import { hashOf } from '../../core/base/hash';
import type { Setup, Site } from '../../core/model/setup';
import { ifPresent, statAt } from '../../workspace/git/paths';

/** `dir` is the run's folder. A copy gets worktrees of its own, or resuming it would edit the original's. */
export async function siteAt(dir: string, { id, site }: Setup): Promise<Site> {
  const commonDir = path.resolve(dir, '../../..');
  if (commonDir === site.commonDir || path.basename(commonDir) !== '.git') return site;
  const own = `${site.worktrees}-${hashOf(commonDir).slice(0, 8)}`;
  const isCopy = (await statAt(site.commonDir, `belay/runs/${id}`)) !== null || (await statAt(own, '.')) !== null;
  return { ...site, commonDir, root: path.dirname(commonDir), ...(isCopy && { worktrees: own, isCopy }) };
}

/** After a move, the run's worktrees still point at where the repository was. `git worktree repair` would take others too. */
export async function relink({ commonDir, worktrees }: Site): Promise<void> {
  for (const place of (await ifPresent(fs.readdir(worktrees))) ?? []) {
    const link = path.join(worktrees, place, '.git');
    const target = /^gitdir: (.+)$/m.exec((await fs.readFile(link, 'utf8').catch(() => null)) ?? '')?.[1];
    if (target === undefined || (await statAt(path.resolve(worktrees, place, target), '.'))) continue;
    const record = path.join(commonDir, 'worktrees', path.basename(target));
    if (await statAt(record, '.')) await fs.writeFile(link, `gitdir: ${record}\n`);
  }
}
