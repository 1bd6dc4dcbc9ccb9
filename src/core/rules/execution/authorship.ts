// Whose a change is, and what follows from that.
import type { Event } from '../../events/evolve';
import { unlessEmpty, without } from '../../events/place';
import { guardFindingsIn, placeOf, taskOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import type { Originals, Place, Sighting, TreeId } from '../../model/steps';

/** Who acted since the last snapshot: the person, a task's worker, or a check or install, perhaps on a task's behalf. */
export type Author = { by: 'person' } | { by: 'worker'; task: string } | { by: 'tool'; task: string | null };

export function bookChanges(run: Run, place: Place, author: Author, seen: Sighting): Event[] {
  const { saved, tree: previous } = placeOf(run, place);
  const { tree, branch, changed } = seen;
  const isSaved = new Set(saved);
  const theirs = author.by === 'person' ? changed : changed.filter((path) => isSaved.has(path));
  const made = author.by === 'person' ? [] : changed.filter((path) => !isSaved.has(path));
  const edit = theirs.length > 0 ? [personEdited(run, place, theirs, seen.rebased ?? {})] : [];
  const from = seen.personal ?? previous;
  const work =
    author.by !== 'person' && from && made.length > 0
      ? runEdited(run, place, author, { from, to: tree, paths: made })
      : [];
  return [
    ...edit,
    ...work,
    { type: 'snapshot-taken', place, tree, branch, edited: changed.length > 0 && author.by !== 'tool' },
  ];
}

function runEdited(
  run: Run,
  place: Place,
  { by, task }: Exclude<Author, { by: 'person' }>,
  change: { from: TreeId; to: TreeId; paths: string[] },
): Event[] {
  const events: Event[] = place === run.home ? [{ type: 'change-recorded', ...change }] : [];
  if (task === null) return events;
  const { touched, generated } = taskOf(run, task);
  const written = new Set(change.paths);
  const first = change.paths.filter((path) => !Object.hasOwn(touched, path));
  events.push({
    type: 'task-touched',
    task,
    originals: Object.fromEntries(first.map((path) => [path, change.from])),
    generated: by === 'worker' ? generated.filter((path) => !written.has(path)) : [...generated, ...first],
    byWorker: by === 'worker',
  });
  const accepted = run.waivers.flatMap(({ source, file }) =>
    source === 'scope' && file !== null && written.has(file) ? [file] : [],
  );
  return by === 'worker' && accepted.length > 0
    ? [...events, { type: 'scope-waivers-lapsed', paths: accepted }]
    : events;
}

/**
 * What the person wrote joins the reference, so that it is neither flagged nor put back, and the worker's changes to the
 * same file still show. Where the two overlap the old reference stays, since an edit nearby accepts nothing.
 */
function personEdited(run: Run, place: Place, paths: string[], rebased: NonNullable<Sighting['rebased']>): Event {
  const overlaps = new Set<string>();
  const carried = (originals: Originals): Originals => {
    const moved = { ...originals };
    for (const path of paths.filter((each) => Object.hasOwn(originals, each))) {
      const merged = rebased[originals[path] ?? ''];
      if (merged && !merged.conflicts.includes(path)) moved[path] = merged.tree;
      else overlaps.add(path);
    }
    return moved;
  };
  const isHome = place === run.home;
  const guarded = isHome ? carried(run.guarded) : run.guarded;
  const findings = guardFindingsIn(run, place).map(({ id, guard }) => ({
    id,
    originals: carried(guard?.originals ?? {}),
  }));
  const tasks = run.tasks
    .filter(({ status }) => status === 'running' || status === 'blocked')
    .map(({ spec: { id }, place: own, touched, contested }) => ({
      id,
      touched: own === place ? carried(touched) : touched,
      contested: own !== place && isHome ? [...new Set([...contested, ...paths])] : contested,
    }));
  const asked = carried(placeOf(run, place).restoring ?? {});
  // The person asked for these to be put back before they were told that it would cost them their own lines.
  const restoring = unlessEmpty(without(asked, [...overlaps]));
  return { type: 'person-edited', place, paths, overlaps: [...overlaps], guarded, restoring, findings, tasks };
}
