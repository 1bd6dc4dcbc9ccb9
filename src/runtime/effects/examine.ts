// The guard, for a change that was there before the run.
import { isRunnable } from '../../core/contract/contract';
import { contractOf } from '../../core/model/lookup';
import type { Results, WorkOf } from '../../core/model/steps';
import { diffEntries } from '../../workspace/git/entries';
import { dirOf, type StepContext } from './context';
import { inspectChange, replay } from './guard';

export async function examine(
  context: StepContext,
  { place, tree, base }: WorkOf<'examine'>,
): Promise<Results['examine']> {
  const { run } = context;
  const { checks } = contractOf(run);
  const dir = dirOf(context, place);
  const from = (paths: string[]): Results['examine']['originals'] =>
    Object.fromEntries(paths.map((path) => [path, base]));
  const originals = from((await diffEntries(dir, base, tree)).map(({ path }) => path));
  const inspection = await inspectChange(context, { place, tree, originals, baseline: run.baseline });
  const ids = checks.filter(isRunnable).map(({ id }) => id);
  if (inspection.toReplay.length === 0 || ids.length === 0)
    return { inspection, originals, replay: { verdict: 'holds' } };
  const work = { kind: 'replay', place, task: null, tree, originals: from(inspection.toReplay), checks: ids } as const;
  return { inspection, originals, replay: await replay(context, work) };
}
