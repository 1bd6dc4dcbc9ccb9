// Steps that run checks, or guard them.
import fs from 'node:fs/promises';
import { required } from '../../core/base/errors';
import { isRunnable, type RunnableCheck } from '../../core/contract/contract';
import { contractOf, findingOf, taskOf } from '../../core/model/lookup';
import type { Run } from '../../core/model/run';
import type { Inspection, Replay, Results, TreeId, Violation, Work } from '../../core/model/steps';
import { evidenceOn } from '../../core/proof/evidence';
import { unverifiedChanges } from '../../core/rules/execution/guard';
import { runCheck } from '../../workspace/checks/run-check';
import { whyCannotStart } from '../../workspace/checks/startable';
import type { Dir } from '../../workspace/git/git';
import { changedFiles, withOriginals } from '../../workspace/git/trees';
import { inspect } from '../../workspace/guard/inspect';
import { replayOldChecks } from '../../workspace/replay/replay';
import { checkLogFile, journalFile, runDir } from '../store/project';
import { runIds } from '../store/runs';
import { load } from '../store/store';
import { dirOf, excludedPaths, folderIn, type StepContext } from './context';
import { observeAfterCheck } from './observe';

type WorkOf<K extends Work['kind']> = Extract<Work, { kind: K }>;

function checkNamed(run: Run, id: string): RunnableCheck {
  return required(
    contractOf(run)
      .checks.filter(isRunnable)
      .find((check) => check.id === id),
    `check ${id}`,
  );
}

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

export async function inspectTask(
  context: StepContext,
  { task: id, place, tree }: WorkOf<'inspect'>,
): Promise<Inspection> {
  const { run } = context;
  const { scope, checks } = contractOf(run);
  const task = taskOf(run, id);
  const dir = dirOf(context, place);
  const generated = new Set(task.generated);
  const scoped = Object.keys(task.touched).filter((file) => !generated.has(file));
  const findings = run.attempts
    .filter(({ call }) => call.task === id)
    .flatMap(({ call }) => call.findings.map((each) => findingOf(run, each)));
  const inspection = await inspect(dir, {
    folder: run.setup.site.folder,
    tree,
    originals: unverifiedChanges(run, task),
    scoped,
    scope: task.spec.investigate ? { ...scope, prohibited: ['**'] } : scope,
    taskScope: task.spec.scope,
    alsoAllowed: findings.flatMap(({ file, guard }) => (file === null || guard ? [] : [file])),
    checks,
    patterns: run.setup.settings.guard,
    excluded: excludedPaths(run),
  });
  const contested = Object.entries(task.touched).filter(([file]) => task.contested.includes(file));
  return { ...inspection, violations: [...inspection.violations, ...(await overwritten(dir, tree, contested))] };
}

/** A parallel worker's result never lands on a file that the person has changed meanwhile, unless they accept that. */
async function overwritten(dir: Dir, tree: TreeId, contested: [string, TreeId][]): Promise<Violation[]> {
  if (contested.length === 0) return [];
  const changes = await changedFiles(dir, await withOriginals(dir, tree, Object.fromEntries(contested)), tree);
  return changes.map(({ path: file }) => {
    const claim = `The person changed ${file} while this task was under way, and the task changes it too.`;
    return { source: 'scope', rule: 'edited-by-person', file, line: null, quote: null, claim };
  });
}

export function replay(context: StepContext, { place, tree, originals, checks }: WorkOf<'replay'>): Promise<Replay> {
  const { run, launch, signal } = context;
  const logFile = checkLogFile(context.dir, context.stepId);
  const request = { folder: run.setup.site.folder, tree, originals, checks: checks.map((id) => checkNamed(run, id)) };
  const current = Object.fromEntries(request.checks.map((each) => [each.id, evidenceOn(run, each, tree)]));
  const hasExemptions = contractOf(run).scope.may_change_checks.length > 0;
  return replayOldChecks(dirOf(context, place), { ...request, current, hasExemptions, launch, logFile, signal });
}
