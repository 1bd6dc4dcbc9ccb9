// Steps that run checks.
import fs from 'node:fs/promises';
import { isRunnable } from '../../core/contract/contract';
import { checkNamed, contractOf } from '../../core/model/lookup';
import type { WorkOf, Results } from '../../core/model/steps';
import { type CappedLog, openCappedLog } from '../../system/capped-log';
import { prepareFolder } from '../../workspace/checks/prepare';
import { type CheckContext, runCheckInto } from '../../workspace/checks/run-check';
import { whyCannotStart } from '../../workspace/checks/startable';
import { withScratchCopy } from '../../workspace/copies/scratch-copy';
import type { Dir } from '../../workspace/git/git';
import { snapshotOnce } from '../../workspace/snapshots/snapshot';
import { checkLogFile, journalFile, runDir } from '../store/project';
import { runIds } from '../store/runs';
import { load } from '../store/store';
import { excludedPaths, dirOf, folderIn, type StepContext } from './context';
import { observeAfterTool } from './observe';

function checkContext(context: StepContext, dir: Dir): CheckContext {
  return { folder: folderIn(context, dir), env: dir.env, launch: context.launch, signal: context.signal };
}

async function withLog<T>({ dir, stepId }: StepContext, use: (log: CappedLog) => Promise<T>): Promise<T> {
  const log = openCappedLog(checkLogFile(dir, stepId));
  return use(log).finally(() => log.close());
}

export async function prepare(context: StepContext, work: WorkOf<'prepare'>): Promise<Results['prepare']> {
  const where = checkContext(context, dirOf(context, work.place));
  const failure = await withLog(context, (log) => prepareFolder(log, context.run.setup.settings.prepare, where));
  context.signal.throwIfAborted();
  return { failure, ...(await observeAfterTool(context, work)) };
}

export async function check(context: StepContext, work: WorkOf<'check'>): Promise<Results['check']> {
  const { run } = context;
  // A failing result was accepted without its report being read, so what failed at the baseline is still looked for.
  const standing = run.standing[work.check];
  const before = standing?.result === 'pass' ? standing : (run.baseline?.[work.check] ?? standing);
  const where = { ...checkContext(context, dirOf(context, work.place)), expected: before?.tests?.failing };
  const outcome = await withLog(context, (log) => runCheckInto(log, checkNamed(run, work.check), where));
  context.signal.throwIfAborted();
  return { outcome, ...(await observeAfterTool(context, work)) };
}

export async function survey(context: StepContext, work: WorkOf<'survey'>): Promise<Results['survey']> {
  const checkout = dirOf(context, 'checkout');
  const tree = work.tree ?? (await snapshotOnce(checkout, { previous: null, excluded: excludedPaths(context.run) }));
  const outcomes: Results['survey']['outcomes'] = [];
  await withScratchCopy(checkout, tree, (copy) =>
    withLog(context, async (log) => {
      const where = checkContext(context, copy);
      const failure = await prepareFolder(log, context.run.setup.settings.prepare, where);
      for (const check of work.checks)
        outcomes.push({ check, outcome: failure ?? (await runCheckInto(log, check, where)) });
    }),
  );
  context.signal.throwIfAborted();
  return { tree, outcomes };
}

export async function probe(context: StepContext, { checks }: WorkOf<'probe'>): Promise<Results['probe']> {
  const dir = dirOf(context, 'checkout');
  const faults = (checks ?? contractOf(context.run).checks.filter(isRunnable)).map(async (each) => {
    const why = await whyCannotStart(each, folderIn(context, dir), dir.env, () => true);
    return why === null ? [] : [{ check: each.id, why }];
  });
  return { cannotStart: (await Promise.all(faults)).flat(), usedKeys: await usedKeys(context) };
}

/** For each of this run's idempotency keys, the latest other run in which a worker was let loose on it. */
async function usedKeys({ project, run }: StepContext): Promise<Record<string, string>> {
  const keys = (run.contract?.tasks ?? []).flatMap((task) => task.side_effects.map((effect) => effect.idempotency_key));
  const used = new Map<string, string>();
  for (const id of keys.length > 0 ? await runIds(project) : []) {
    const dir = runDir(project, id);
    const text = id === run.setup.id ? '' : await fs.readFile(journalFile(dir), 'utf8').catch(() => '');
    const other = keys.some((key) => text.includes(JSON.stringify(key)))
      ? await load(dir).catch(() => undefined)
      : undefined;
    const attempted =
      other?.run.tasks.filter(({ spec }) => other.run.attempts.some(({ call }) => call.task === spec.id)) ?? [];
    for (const { idempotency_key: key } of attempted.flatMap(({ spec }) => spec.side_effects))
      if (!used.has(key)) used.set(key, id);
  }
  return Object.fromEntries(used);
}
