// Where a run's result is, and how to bring it, or its reverse, into a folder.
import { UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import type { Change, Run } from '../../core/model/run';
import type { Place, TreeId } from '../../core/model/steps';
import { diffEntries } from '../../workspace/git/entries';
import { type Dir, isDiskFull, orNull } from '../../workspace/git/git';
import { commonDirOf, findGitDir } from '../../workspace/git/repository';
import { applyChange, conflictsOnDisk } from '../../workspace/snapshots/apply';
import { snapshotOnce } from '../../workspace/snapshots/snapshot';
import { placeDir, type Project } from '../store/project';

export { isInCheckout } from '../../core/views/status';

/** The run's changes up to the last that is not an undo. */
export function workOf(run: Run): Change[] {
  return run.changes.slice(0, run.changes.findLastIndex((change) => !change.undo) + 1);
}

/** Null when the folder is gone or is another repository's, as it is once this one has been moved or copied. */
export async function existingPlace(project: Project, run: Run, place: Place): Promise<Dir | null> {
  const dir = placeDir(project, run, place);
  const isOurs =
    dir.path === project.root ||
    (findGitDir(dir.path) !== null && (await orNull(commonDirOf(dir))) === project.commonDir);
  return isOurs ? dir : null;
}

/** The checkout that the run started in, or failing that, this one. */
export async function checkoutOf(project: Project, run: Run): Promise<Dir> {
  return (await existingPlace(project, run, 'checkout')) ?? project.checkout;
}

export function currentTree(dir: Dir, run: Run, previous: TreeId | null): Promise<TreeId> {
  return snapshotOnce(dir, { previous, excluded: [...run.setup.site.ignored, ...run.artifacts] });
}

export async function pathsBetween(dir: Dir, from: TreeId, to: TreeId): Promise<string[]> {
  return (await diffEntries(dir, from, to)).map((change) => change.path);
}

/** Belay puts back what it had written, as far as a full disk lets it, and the journal knows what was under way. */
export async function mindingTheDisk<T>(action: string, use: () => Promise<T>): Promise<T> {
  try {
    return await use();
  } catch (error) {
    if (!isDiskFull(error) && !(error instanceof Error && isDiskFull(error.cause ?? {}))) throw error;
    throw new UserError(
      `The disk is full, so the ${action} did not finish. Nothing is lost. Make room, then ${action} again.`,
    );
  }
}

/** With `dryRun`, only makes sure that the files could be written. */
export async function writeFiles(dir: Dir, from: TreeId, to: TreeId, { dryRun = false } = {}): Promise<void> {
  const conflicts = dryRun ? await conflictsOnDisk(dir, from, to) : (await applyChange(dir, from, to)).conflicts;
  if (conflicts.length === 0) return;
  throw new UserError(
    `Nothing was changed, because something else is in the way of ${listOf(conflicts, 20)}. ` +
      'It may be an ignored file, or a path outside a sparse checkout. Make room, then try again.',
  );
}
