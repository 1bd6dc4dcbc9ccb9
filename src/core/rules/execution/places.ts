// Keeping the engine's picture of a folder current.
import { after, type Event } from '../../events/evolve';
import type { Author } from '../../events/place';
import { guardFindingsIn, isFinished, placeOf, taskOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import type { Originals, Place, Results, Sighting } from '../../model/steps';
import { checksOf, evidenceOn } from '../../proof/evidence';
import { notice, start, together, type Move } from '../common/moves';
import { overlapWarnings } from './guard';

/** Satisfied once the place holds what it should, and its snapshot is current. */
export function fresh(run: Run, place: Place): Move {
  const { wanted, stale, restoring } = placeOf(run, place);
  if (wanted) return start(run, { kind: 'sync', place, tree: wanted });
  if (stale) return start(run, { kind: 'observe', place });
  if (restoring) return start(run, { kind: 'restore', place, originals: restoring });
  return undefined;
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

export function observed(run: Run, place: Place, { ignoredChanged, ...sighting }: Results['observe']): Event[] {
  const { stale } = placeOf(run, place);
  let author: Author = { by: 'person' };
  if (stale === 'run') author = { by: 'tool', task: taskIn(run, place) };
  else if (stale && stale !== 'person') author = { by: 'worker', task: stale.task };
  const seen: Event = { type: 'tree-observed', place, author, ...sighting };
  if (!ignoredChanged || author.by !== 'worker') return [seen, ...warnOfOverlaps(run, place, seen)];
  // The worker may have installed or built what a failing check lacked, so that result cannot be reused.
  const fails = checksOf(run, taskOf(run, author.task)).some(
    (check) => evidenceOn(run, check, sighting.tree)?.result === 'fail',
  );
  return fails ? [seen, { type: 'ignored-files-changed', task: author.task }, { type: 'evidence-expired' }] : [seen];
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
function warnOfOverlaps(run: Run, place: Place, seen: Event): Event[] {
  const asked = guardFindingsIn(run, place).filter(({ id }) =>
    run.decisions.some(({ findings }) => findings.includes(id)),
  );
  const known = overlapWarnings(run, asked);
  const warnings = asked.length > 0 ? overlapWarnings(after(run, [seen]), asked) : [];
  return warnings.filter((text) => !known.includes(text)).map(notice);
}

/** Why an in-place run cannot go on, when the checkout has moved to another branch under it. */
export function branchSwitch(run: Run, place: Place, { branch }: Sighting): string | undefined {
  const { branch: expected } = placeOf(run, place);
  if (place !== 'checkout' || run.home !== 'checkout' || run.checkpoints.length === 0 || branch === expected)
    return undefined;
  const name = (value: string | null): string => (value === null ? 'a detached HEAD' : `branch ${value}`);
  return `The checkout was switched from ${name(expected)} to ${name(branch)}. Switch back, then resume.`;
}
