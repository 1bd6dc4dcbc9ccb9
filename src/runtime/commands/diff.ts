// What a run would ship, for reading.
import { resultTree } from '../../core/views/status';
import { patchBytes } from '../../workspace/git/patch';
import { netChange, type Span } from '../../workspace/snapshots/history';
import { isCommitted, linksSince, linksUpTo } from '../shipping/chain';
import type { Project } from '../store/project';
import { readRun } from '../store/runs';

/** The work of a run and of its chain's unshipped links. For a review that changed nothing, the change under review. */
export async function resultSpan(project: Project, id: string): Promise<Span | null> {
  const { run } = await readRun(project, id);
  const links = linksSince(await linksUpTo(project, run), isCommitted);
  const changes = links.flatMap((link) => link.changes);
  const [{ reviewBase }, tree] = [run.setup.site, resultTree(run)];
  if (changes.length === 0) return reviewBase !== null && tree !== null ? { from: reviewBase, to: tree } : null;
  return netChange(project.checkout, changes, (run.changes.at(-1)?.undo ? null : tree) ?? undefined);
}

/** One that `git apply` takes. */
export function patchOf(project: Project, { from, to }: Span): AsyncIterable<Buffer> {
  return patchBytes(project.checkout, ['--binary', from, to]);
}
