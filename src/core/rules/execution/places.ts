// Keeping the engine's picture of a folder current.
import { after, type Event } from '../../events/evolve';
import { guardFindingsIn, isFinished, placeOf, taskOf } from '../../model/lookup';
import type { HiddenFile } from '../../model/readings';
import type { Run } from '../../model/run';
import type { Originals, Place, Results, Sighting } from '../../model/steps';
import { checksOf, evidenceOn } from '../../proof/evidence';
import { inform, start, together, type Move } from '../common/moves';
import { type Author, bookChanges } from './authorship';
import { overlapWarnings } from './guard';
import { workLost } from './losses';

/** Satisfied once the place holds what it should, and its snapshot is current. */
export function fresh(run: Run, place: Place): Move {
  const { wanted, stale, restoring, removing } = placeOf(run, place);
  if (wanted) return start(run, { kind: 'sync', place, tree: wanted });
  if (stale) return start(run, { kind: 'observe', place });
  if (restoring || removing.length > 0)
    return start(run, { kind: 'restore', place, originals: restoring ?? {}, hidden: removing });
  return undefined;
}

/** Satisfied once all that the person has asked to have back has been brought back. */
export function recoverLosses(run: Run): Move {
  const losses = run.losses.filter(({ wanted }) => wanted);
  return losses.length === 0
    ? undefined
    : (fresh(run, 'checkout') ?? start(run, { kind: 'restore', place: 'checkout', originals: {}, losses }));
}

/** Before a run stops: records what its agents left, so that later edits are known to be the person's. */
export function recordLeftovers(run: Run): Move {
  return together(Object.keys(run.places) as Place[], (place) => {
    const { stale, wanted } = placeOf(run, place);
    return stale === null || stale === 'person' || wanted ? undefined : start(run, { kind: 'observe', place });
  });
}

/** The task on whose behalf a tool runs in this place. */
export function taskIn(run: Run, place: Place): string | null {
  const judged = run.tasks.find(
    (task) => task.place === place && task.turn && (place !== run.home || task.spec.id === run.activeTask),
  );
  return judged?.spec.id ?? null;
}

export function authorIn(run: Run, place: Place): Author {
  const { stale } = placeOf(run, place);
  if (stale === 'run') return { by: 'tool', task: taskIn(run, place) };
  return stale && stale !== 'person' ? { by: 'worker', task: stale.task } : { by: 'person' };
}

export function observed(run: Run, place: Place, result: Results['observe']): Event[] {
  const { ignoredChanged, hidden, reclaimed = [], losses = [], ...sighting } = result;
  const author = authorIn(run, place);
  const booked = bookChanges(run, place, author, sighting);
  const events = [
    ...booked,
    ...warnOfOverlaps(run, place, booked),
    ...(hidden ? hiddenWork(run, place, author, hidden) : []),
  ];
  if (reclaimed.length > 0) events.push({ type: 'artifacts-reclaimed', paths: reclaimed });
  if (author.by === 'worker') events.push(...workLost(author.task, losses));
  if (!ignoredChanged || author.by !== 'worker') return events;
  // The worker may have installed or built what a failing check lacked, so that result cannot be reused.
  const fails = checksOf(run, taskOf(run, author.task)).some(
    (check) => evidenceOn(run, check, sighting.tree)?.result === 'fail',
  );
  return fails
    ? [...events, { type: 'ignored-files-changed', task: author.task }, { type: 'evidence-expired' }]
    : events;
}

export function hiddenIn(run: Run, place: Place): Run['hidden'] {
  return run.hidden.filter(({ task }) => taskOf(run, task).place === place);
}

/** The checks see hidden source though no tree holds it, so their results last only as long as it stays the same. */
function hiddenWork(run: Run, place: Place, author: Author, found: HiddenFile[]): Event[] {
  const known = hiddenIn(run, place);
  const now = found.flatMap((file) => {
    const same = known.find(({ path, digest }) => path === file.path && digest === file.digest);
    return same ?? (author.by === 'worker' ? { ...file, task: author.task } : []);
  });
  if (now.length === known.length && now.every((file) => known.includes(file))) return [];
  const elsewhere = run.hidden.filter((file) => !known.includes(file));
  return [{ type: 'hidden-files-changed', hidden: [...elsewhere, ...now] }, { type: 'evidence-expired' }];
}

/** The trees that the files in a place are compared with, and would be put back to. */
export function referencesIn(run: Run, place: Place): Originals[] {
  return [
    ...run.tasks.filter((task) => task.place === place && !isFinished(task)).map(({ touched }) => touched),
    ...guardFindingsIn(run, place).map(({ guard }) => guard?.originals ?? {}),
    place === run.home ? run.guarded : {},
  ];
}

/** A decision that is pending was put without this warning. */
function warnOfOverlaps(run: Run, place: Place, booked: Event[]): Event[] {
  const asked = guardFindingsIn(run, place).filter(({ id }) =>
    run.decisions.some(({ findings }) => findings.includes(id)),
  );
  const known = overlapWarnings(run, asked);
  const warnings = asked.length > 0 ? overlapWarnings(after(run, booked), asked) : [];
  return warnings.filter((text) => !known.includes(text)).map((text) => inform('overlap', text));
}

/** Why an in-place run cannot go on, when the checkout has moved to another branch under it. */
export function branchSwitch(run: Run, place: Place, { branch, related }: Sighting): string | undefined {
  const { branch: expected, strayed } = placeOf(run, place);
  const isWorkedIn = place === 'checkout' && run.home === 'checkout' && run.checkpoints.length > 0;
  const isChosen = strayed?.chosen === 'anyway' || (strayed?.chosen === 'if-related' && related);
  if (!isWorkedIn || branch === expected || isChosen) return undefined;
  const name = (value: string | null): string => (value === null ? 'a detached HEAD' : `branch ${value}`);
  const advice = related
    ? 'Resume to go on there, or switch back first.'
    : 'That has other commits. Switch back and resume, or resume with a note to go on there all the same.';
  return `The checkout was switched from ${name(expected)} to ${name(branch)}. ${advice}`;
}
