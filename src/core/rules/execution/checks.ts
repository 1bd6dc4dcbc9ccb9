// Getting checks run.
import { listOf } from '../../base/text';
import { isRunnable, type RunnableCheck } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import { contractOf, placeOf, treeOf, stepsIn } from '../../model/lookup';
import type { Install } from '../../model/readings';
import type { Evidence, Run } from '../../model/run';
import type { Finished } from '../../model/steps';
import { definitionOf, keyIn, resultIn, type CheckSet } from '../../proof/evidence';
import { start, WAIT, type Move } from '../common/moves';
import { fresh, taskIn } from './places';

const MOST_CHECKS_AT_ONCE = 8;

/** Satisfied once every check has a settled result on the place's current tree. */
export function verify(run: Run, set: CheckSet, install: Install | false | null = run.install): Move {
  const { place } = set;
  const stale = fresh(run, place);
  if (stale) return stale;
  if (install && placeOf(run, place).installed !== install.fingerprint)
    return start(run, { kind: 'install', place, install });

  const isDue = (check: RunnableCheck): boolean => !resultIn(run, set, check);
  const runnable = set.checks.filter(isRunnable);
  const running = run.steps.flatMap(({ work }) => (work.kind === 'check' ? [work] : []));
  const here = running.filter((work) => work.place === place);
  if (here.length < stepsIn(run, place).length) return here.length > 0 || runnable.some(isDue) ? WAIT : undefined;

  const isParallel = (id: string): boolean =>
    contractOf(run).checks.some((check) => check.id === id && isRunnable(check) && check.parallel);
  const exclusive =
    run.steps.some(({ work }) => work.kind === 'replay') || running.some(({ check }) => !isParallel(check));
  const mayStart = (check: RunnableCheck): boolean =>
    !exclusive &&
    running.length < (check.parallel ? MOST_CHECKS_AT_ONCE : 1) &&
    !running.some(({ key }) => key === keyIn(run, set, check));
  const next = runnable.find((check) => mayStart(check) && isDue(check));
  if (!next) return here.length > 0 || runnable.some(isDue) ? WAIT : undefined;
  return [
    {
      type: 'step-started',
      work: { kind: 'check', place, check: next.id, tree: treeOf(run, place), key: keyIn(run, set, next) },
    },
  ];
}

export function checkFinished(
  run: Run,
  stepId: string,
  { place, check, tree, key, result }: Extract<Finished, { kind: 'check' }>,
): Event[] {
  const { outcome, after } = result;
  const { saved, rewriters } = placeOf(run, place);
  const checks = twinsOf(run, check);
  // A new file that the person saved while the check ran is theirs, and the next snapshot takes it in.
  const artifacts = result.artifacts.filter(
    (path) => !saved.some((file) => file === path || (path.endsWith('/') && file.startsWith(path))),
  );
  const rewritten = after.changed.filter((path) => !saved.includes(path) && !artifacts.includes(path));

  const events = artifactsFound(artifacts);
  if (after.changed.length > 0)
    events.push({ type: 'tree-observed', place, author: { by: 'tool', task: taskIn(run, place) }, ...after });
  if (artifacts.length < result.artifacts.length) events.push({ type: 'snapshot-distrusted', place });

  const unknowns = outcome.result === 'unknown' ? (run.evidence[key]?.unknowns ?? 0) + 1 : 0;
  const evidence: Evidence = { ...outcome, tree, stepId, unknowns };
  // A result says nothing about a tree that changed under it, so the check runs again on the new one.
  if (rewritten.length === 0)
    return after.tree === tree ? [...events, { type: 'check-finished', checks, key, evidence }] : events;
  events.push({ type: 'source-rewritten', place, checks });
  if (!rewriters.includes(check)) return events;
  const summary = `it keeps rewriting ${listOf(rewritten)}; make it stop, or ignore those files`;
  return [
    ...events,
    { type: 'check-finished', checks, key, evidence: { ...evidence, result: 'unknown', summary, unknowns: 2 } },
  ];
}

export function artifactsFound(paths: string[]): Event[] {
  return paths.length > 0 ? [{ type: 'artifacts-found', paths }] : [];
}

function twinsOf(run: Run, id: string): string[] {
  const checks = contractOf(run).checks.filter(isRunnable);
  const check = checks.find((each) => each.id === id);
  if (!check) return [];
  const sameProgram = checks.filter((each) => each.command.at(-1) === check.command.at(-1));
  return sameProgram.filter((each) => definitionOf(each) === definitionOf(check)).map((each) => each.id);
}
