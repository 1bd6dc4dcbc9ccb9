// Running the old checks on the new code, and what follows when they fail.
import { listOf, plural } from '../../base/text';
import { FIX } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import { contractOf, examinedBase, taskOf, treeOf } from '../../model/lookup';
import type { Replay, Violation } from '../../model/readings';
import type { Run } from '../../model/run';
import type { Finished, Originals } from '../../model/steps';
import type { TaskState } from '../../model/work-state';
import { type CheckSet, checkSetOf, readings } from '../../proof/evidence';
import { inform, type Move, start, WAIT } from '../common/moves';
import { replayFindings, allBreak, decide, isAbout, originalsOf, raise, resolveGone, unverifiedChanges } from './guard';

function startReplay(run: Run, task: string | null, set: CheckSet, originals: Originals): Move {
  const checks = readings(run, set).flatMap(({ check, evidence }) =>
    check.kind !== 'count' && evidence.result !== 'unknown' ? [check.id] : [],
  );
  if (examinedBase(run) !== null || checks.length === 0 || Object.keys(originals).length === 0) return undefined;
  if (run.steps.some(({ work }) => work.kind === 'check' || work.kind === 'replay')) return WAIT;
  return start(run, { kind: 'replay', place: set.place, task, tree: treeOf(run, set.place), originals, checks });
}

export function replayForTask(run: Run, task: TaskState): Move {
  if (task.replayedOn === treeOf(run, task.place)) return undefined;
  const toReplay = task.inspection?.toReplay ?? [];
  const originals = Object.entries(unverifiedChanges(run, task)).filter(([path]) => toReplay.includes(path));
  return startReplay(run, task.spec.id, checkSetOf(run, task), Object.fromEntries(originals));
}

/** One task can weaken what only another's check runs, so at the close every check is replayed against every change. */
export function replayAtClose(run: Run): Move {
  if (run.closing.replayedOn === treeOf(run, run.home)) return undefined;
  return startReplay(run, null, { place: run.home, checks: contractOf(run).checks }, closingOriginals(run));
}

function closingOriginals(run: Run): Originals {
  return { ...run.guarded, ...originalsOf(replayFindings(run)) };
}

export function replayFinished(
  run: Run,
  { task, tree, originals, checks, result }: Extract<Finished, { kind: 'replay' }>,
): Event[] {
  const coversFiles = Object.entries(closingOriginals(run)).every(([path, original]) => originals[path] === original);
  const whole =
    task === null ||
    (coversFiles && checks.length === contractOf(run).checks.length && taskOf(run, task).place === run.home);
  const replayed: Event = { type: 'checks-replayed', task, tree, whole, unknown: result.verdict === 'unknown' };
  if (result.verdict === 'unknown') return [replayed, ...unknownReplay(run, originals, result.reason)];

  const violations = violationsIn(run, result);
  const open = replayFindings(run);
  // Only a whole replay can tell that a finding no longer holds as it was put.
  const isRaised = (violation: Violation): boolean =>
    open.some((finding) => (whole ? isAbout(finding, violation) : finding.file === violation.file));
  return [
    replayed,
    ...((whole && resolveGone(open, violations, tree)) || []),
    ...raise(
      run,
      violations.filter((each) => !isRaised(each)),
      { task: task ?? FIX, replayed: true, originals, tree },
    ),
  ];
}

/** A lower count that the runner's own report has brought to the person is not brought again. */
export function violationsIn(run: Run, replay: Replay): Violation[] {
  const isKnown = run.findings.some(({ guard, state }) => guard?.rule === 'test-count-fell' && state !== 'resolved');
  return replay.verdict === 'changed-to-fit'
    ? replay.violations.filter(({ rule }) => rule !== 'fewer-tests' || !isKnown)
    : [];
}

export function unknownReplay(run: Run, originals: Originals, reason: string): Event[] {
  const text = `The replay of the old checks is unknown, so the changes to ${listOf(Object.keys(originals))} rest on review: ${reason}`;
  return run.notices.some((each) => each.text === text) ? [] : [inform('unknown-replay', text)];
}

/** Honest work changes expectations too, so these hold up no task. The person decides them together, once. */
export function decideReplayFindings(run: Run): Move {
  const open = replayFindings(run);
  if (open.length === 0) return undefined;
  let what = 'The change may take a shortcut past the checks';
  if (allBreak(open, 'fewer-tests')) what = 'The checks run fewer tests than they did';
  else if (examinedBase(run) === null || allBreak(open, 'changed-to-fit'))
    what = `The old checks fail on the new code, and ${plural(open.length, 'file')} changed to fit`;
  return decide(run, open, null, what);
}
