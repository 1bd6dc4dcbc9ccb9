// Whose a change is, and what follows from that.
import { after, type Event } from '../../events/evolve';
import { unlessEmpty, without } from '../../events/place';
import { guardFindingsIn, placeOf, taskOf } from '../../model/lookup';
import type { Unclear, Run } from '../../model/run';
import type { Stage, Originals, Place, Sighting } from '../../model/steps';

/** Who acted since the last snapshot: the person, a task's worker, or a check or install, perhaps on a task's behalf. */
export type Author =
  { by: 'person' } | { by: 'worker'; task: string } | { by: 'tool'; task: string | null; name?: string };

/** Without stages, all of it is the author's. */
export function bookChanges(run: Run, place: Place, author: Author, seen: Sighting): Event[] {
  const { tree, branch, head, typed, changed } = seen;
  const from = placeOf(run, place).tree;
  const whole: Stage[] =
    from && changed.length > 0
      ? [{ by: author.by === 'person' ? 'person' : 'run', from, to: tree, paths: changed }]
      : [];
  const stages = seen.stages ?? whole;
  const events: Event[] = [];
  let state = run;
  for (const [index, stage] of stages.entries()) {
    const booked = bookStage(state, place, author, stage);
    events.push(...booked);
    if (index < stages.length - 1) state = after(state, booked);
  }
  const edited = stages.some(({ by }) => by === 'person' || author.by === 'worker');
  return [
    ...events,
    ...(place === run.home ? listUnclear(run, author, stages) : []),
    { type: 'snapshot-taken', place, tree, branch, head, typed, edited },
  ];
}

export function bookStage(run: Run, place: Place, author: Author, stage: Stage): Event[] {
  const { by, from, to, paths, rebased = {}, guarded = [] } = stage;
  if (by === 'person') return [personEdited(run, place, paths, rebased)];
  const task = author.by === 'person' ? null : author.task;
  const judged = task === null ? [] : taskTouched(run, task, author.by, stage);
  if (by === 'run') return place === run.home ? [{ type: 'change-recorded', from, to, paths }, ...judged] : judged;
  // With no task to answer for it, the closing replay does.
  const unjudged =
    task === null && run.baseline && place === run.home
      ? guarded.filter((path) => !Object.hasOwn(run.guarded, path))
      : [];
  if (unjudged.length === 0) return judged;
  return [{ type: 'guarded-files-changed', originals: Object.fromEntries(unjudged.map((path) => [path, from])) }];
}

/** A file stops being unclear only when it proves to be the tool's, which has one more run to show that. */
function listUnclear(run: Run, author: Author, stages: readonly Stage[]): Event[] {
  const tool = author.by === 'tool' ? author.name : undefined;
  const isProved = ({ path, during }: Unclear): boolean =>
    tool !== undefined && during?.tool === tool && stages.some(({ by, paths }) => by === 'run' && paths.includes(path));
  const known = new Map(run.unclear.filter((each) => !isProved(each)).map((each) => [each.path, each]));
  for (const each of known.values())
    if (tool !== undefined && each.during?.tool === tool) known.set(each.path, { ...each, during: null });
  for (const { from, paths } of stages.filter(({ by }) => by === 'unclear')) {
    for (const path of paths) {
      const during = tool === undefined ? null : { tool, isFirstRun: !run.baseline && !known.has(path) };
      known.set(path, { path, from: known.get(path)?.from ?? from, during });
    }
  }
  const unclear = [...known.values()];
  const isSame = unclear.length === run.unclear.length && unclear.every((each, i) => each === run.unclear[i]);
  return isSame ? [] : [{ type: 'unclear-changes-listed', unclear }];
}

function taskTouched(run: Run, task: string, by: Author['by'], change: Stage): Event[] {
  const { touched, generated } = taskOf(run, task);
  const written = new Set(change.paths);
  const first = change.paths.filter((path) => !Object.hasOwn(touched, path));
  const touch: Event = {
    type: 'task-touched',
    task,
    originals: Object.fromEntries(first.map((path) => [path, change.from])),
    generated: by === 'worker' ? generated.filter((path) => !written.has(path)) : [...generated, ...first],
    byWorker: by === 'worker',
  };
  const accepted = run.waivers.flatMap(({ source, file }) =>
    source === 'scope' && file !== null && written.has(file) ? [file] : [],
  );
  return by === 'worker' && accepted.length > 0 ? [touch, { type: 'scope-waivers-lapsed', paths: accepted }] : [touch];
}

/**
 * What the person wrote joins the reference, so that it is neither flagged nor put back, and the worker's changes to the
 * same file still show. Where the two overlap the old reference stays, since an edit nearby accepts nothing.
 */
function personEdited(run: Run, place: Place, paths: string[], rebased: NonNullable<Stage['rebased']>): Event {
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
