// The step that tries today's tests on the source without the run's change.
import { required } from '../../core/base/errors';
import { checkNamed, examinedBase } from '../../core/model/lookup';
import type { Contrast } from '../../core/model/readings';
import type { Run } from '../../core/model/run';
import type { TreeId, WorkOf } from '../../core/model/steps';
import { evidenceOn } from '../../core/proof/evidence';
import { contrastWithOldSource } from '../../workspace/contrast/contrast';
import type { Dir } from '../../workspace/git/git';
import { backwards, carry } from '../../workspace/snapshots/history';
import { checkLogFile } from '../store/project';
import { dirOf, type StepContext } from './context';

export async function contrast(
  context: StepContext,
  { place, tree, checks: ids, claimed }: WorkOf<'contrast'>,
): Promise<Contrast> {
  const { run, launch, signal } = context;
  const dir = dirOf(context, place);
  const checks = ids.map((id) => checkNamed(run, id));
  return contrastWithOldSource(dir, {
    folder: run.setup.site.folder,
    from: examinedBase(run) ?? (await withoutChanges(dir, run, tree)),
    to: tree,
    checks,
    before: run.baseline ?? {},
    now: Object.fromEntries(checks.map((check) => [check.id, evidenceOn(run, check, tree)])),
    prepare: run.setup.settings.prepare,
    patterns: run.setup.settings.guard,
    claimed,
    launch,
    logFile: checkLogFile(context.dir, context.stepId),
    signal,
  });
}

/** What the person wrote meanwhile stays, so that a fix of theirs is no proof of the run's. */
async function withoutChanges(dir: Dir, run: Run, tree: TreeId): Promise<TreeId> {
  const first = required(run.changes[0], 'a change').from;
  if (run.personalPaths.length === 0) return first;
  const undone = await carry(dir, backwards(run.changes), tree);
  return undone.conflicts.length === 0 ? undone.tree : first;
}
