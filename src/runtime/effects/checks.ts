// Steps that run checks.
import fs from 'node:fs/promises';
import { isRunnable } from '../../core/contract/contract';
import { checkNamed, contractOf } from '../../core/model/lookup';
import type { WorkOf, Results } from '../../core/model/steps';
import { runCheck } from '../../workspace/checks/run-check';
import { whyCannotStart } from '../../workspace/checks/startable';
import { checkLogFile, journalFile, runDir } from '../store/project';
import { runIds } from '../store/runs';
import { load } from '../store/store';
import { dirOf, folderIn, type StepContext } from './context';
import { observeAfterCheck } from './observe';

export async function check(context: StepContext, work: WorkOf<'check'>): Promise<Results['check']> {
  const { launch, signal } = context;
  const dir = dirOf(context, work.place);
  const logFile = checkLogFile(context.dir, context.stepId);
  const outcome = await runCheck(checkNamed(context.run, work.check), {
    folder: folderIn(context, dir),
    env: dir.env,
    launch,
    logFile,
    signal,
  });
  signal.throwIfAborted();
  return { outcome, ...(await observeAfterCheck(context, work)) };
}

export async function probe(context: StepContext, { checks }: WorkOf<'probe'>): Promise<Results['probe']> {
  const dir = dirOf(context, 'checkout');
  const cannotStart: Results['probe']['cannotStart'] = [];
  for (const each of checks ?? contractOf(context.run).checks.filter(isRunnable)) {
    const why = await whyCannotStart(each, folderIn(context, dir), dir.env, () => true);
    if (why !== null) cannotStart.push({ check: each.id, why });
  }
  return { cannotStart, usedKeys: await usedKeys(context) };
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
