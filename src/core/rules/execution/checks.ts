// Getting checks run.
import { listOf } from '../../base/text';
import { definitionOf } from '../../contract/check-kinds';
import { isRunnable, type RunnableCheck } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import { evidenceKey, type Evidence } from '../../model/evidence';
import { contractOf, placeOf, treeOf, stepsIn } from '../../model/lookup';
import type { Install } from '../../model/readings';
import type { Run } from '../../model/run';
import type { Place, Results, Work, Finished } from '../../model/steps';
import { basisIn, basisOf, resultIn, type CheckSet } from '../../proof/evidence';
import { start, WAIT, type Move } from '../common/moves';
import { bookChanges } from './authorship';
import { flakeIn } from './flakes';
import { fresh, taskIn } from './places';

/** Stands where a check's id would, and can be none, since an id has no control character. */
export const PREPARE = '\tprepare';
const MOST_CHECKS_AT_ONCE = 8;
/** The other steps that run checks, which they do in a scratch copy. */
const TRIES_CHECKS: Work['kind'][] = ['replay', 'survey', 'examine', 'contrast'];

/** Satisfied once every check has a settled result on the place's current tree. */
export function verify(run: Run, set: CheckSet, install: Install | false | null = run.install): Move {
  const { place } = set;
  const stale = fresh(run, place);
  if (stale) return stale;
  if (install && placeOf(run, place).installed !== install.fingerprint)
    return start(run, { kind: 'install', place, install });

  const basis = basisIn(run, set);
  const isDue = (check: RunnableCheck): boolean => !resultIn(run, set, check);
  const runnable = set.checks.filter(isRunnable);
  const running = run.steps.flatMap(({ work }) => (work.kind === 'check' ? [work] : []));
  const here = running.filter((work) => work.place === place);
  if (here.length < stepsIn(run, place).length) return here.length > 0 || runnable.some(isDue) ? WAIT : undefined;

  const isParallel = (id: string): boolean =>
    contractOf(run).checks.some((check) => check.id === id && isRunnable(check) && check.parallel);
  const exclusive =
    run.steps.some(({ work }) => TRIES_CHECKS.includes(work.kind)) || running.some(({ check }) => !isParallel(check));
  const mayStart = (check: RunnableCheck): boolean =>
    !exclusive &&
    running.length < (check.parallel ? MOST_CHECKS_AT_ONCE : 1) &&
    !running.some((work) => work.basis === basis && twinsOf(run, work.check).includes(check.id));
  const next = runnable.find((check) => mayStart(check) && isDue(check));
  if (!next) return here.length > 0 || runnable.some(isDue) ? WAIT : undefined;
  const tree = treeOf(run, place);
  if (run.setup.settings.prepare.length > 0 && placeOf(run, place).prepared !== tree) {
    const checks = runnable.filter(isDue).map(({ id }) => id);
    return start(run, { kind: 'prepare', place, tree, checks, apart: set.apart ?? false });
  }
  return [{ type: 'step-started', work: { kind: 'check', place, check: next.id, tree, basis } }];
}

/** What a tool left in its folder. */
function aftermath(
  run: Run,
  place: Place,
  name: string,
  { after, artifacts }: Omit<Results['check'], 'outcome'>,
): Event[] {
  const isNews =
    after.changed.length > 0 || after.stages !== undefined || run.unclear.some(({ during }) => during?.tool === name);
  const author = { by: 'tool', task: taskIn(run, place), name } as const;
  return [...artifactsFound(artifacts), ...(isNews ? bookChanges(run, place, author, after) : [])];
}

/** The source that a check has changed, as far as is known: its own changes, and those that came in its last run too. */
function rewrittenBy(run: Run, check: string, { after, artifacts }: Results['check']): string[] {
  const cameBefore = (path: string): boolean =>
    run.unclear.some((each) => each.path === path && each.during?.tool === check);
  const suspects = after.stages?.flatMap(({ by, paths }) =>
    by === 'run' ? paths : by === 'unclear' ? paths.filter(cameBefore) : [],
  );
  return after.changed.filter((path) => (suspects?.includes(path) ?? true) && !artifacts.includes(path));
}

/**
 * What a build generates is what the checks are to see, so its result holds for the tree that it leaves. It runs once
 * more if someone else may have written meanwhile.
 */
export function prepareFinished(
  run: Run,
  stepId: string,
  { place, checks, apart, result }: Extract<Finished, { kind: 'prepare' }>,
): Event[] {
  const events = aftermath(run, place, PREPARE, result);
  const { tree, stages = [] } = result.after;
  const isRerun = run.unclear.some(({ during }) => during?.tool === PREPARE);
  if (stages.some(({ by }) => by === 'person' || (by === 'unclear' && !isRerun))) return events;
  if (result.failure === null) return [...events, { type: 'place-prepared', place, tree }];
  const basis = basisOf(run, tree, apart ? place : null);
  return [...events, ...recorded(run, { checks, basis }, { ...result.failure, tree, stepId })];
}

export function checkFinished(
  run: Run,
  stepId: string,
  { place, check, tree, basis, result }: Extract<Finished, { kind: 'check' }>,
): Event[] {
  const checks = twinsOf(run, check);
  const events = aftermath(run, place, check, result);
  const rewritten = rewrittenBy(run, check, result);
  const outcome = { ...result.outcome, tree, stepId };
  // A result says nothing about a tree that changed under it, so the check runs again on the new one.
  if (rewritten.length === 0)
    return result.after.tree === tree ? [...events, ...recorded(run, { checks, basis }, outcome)] : events;
  events.push({ type: 'source-rewritten', place, checks });
  if (!placeOf(run, place).rewriters.includes(check)) return events;
  const summary = `it keeps rewriting ${listOf(rewritten)}; make it stop, or ignore those files`;
  return [
    ...events,
    { type: 'check-finished', checks, basis, evidence: { ...outcome, result: 'unknown', summary, unknowns: 2 } },
  ];
}

function recorded(
  run: Run,
  { checks, basis }: { checks: string[]; basis: string },
  outcome: Omit<Evidence, 'unknowns'>,
): Event[] {
  const tries = checks.flatMap((id) => run.evidence[evidenceKey(basis, id)] ?? []);
  const doubted = tries.find(({ secondTry }) => secondTry);
  const unknowns = outcome.result === 'unknown' ? (tries[0]?.unknowns ?? 0) + 1 : 0;
  const evidence: Evidence = { ...outcome, unknowns, ...(doubted && { secondTry: 'taken' }) };
  return [{ type: 'check-finished', checks, basis, evidence }, ...(doubted ? flakeIn(checks, doubted, evidence) : [])];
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
