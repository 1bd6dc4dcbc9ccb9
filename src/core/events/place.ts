// Events about the folders that a run works in, and about the evidence gathered there.
import type { Check } from '../contract/contract';
import { guardFindingsIn, placeOf, taskOf } from '../model/lookup';
import type { Install } from '../model/readings';
import type { Evidence, PlaceState, Run, TaskState } from '../model/run';
import type { Originals, Place, Results, Sighting, TreeId } from '../model/steps';

/** Who made a change: the person, a task's worker, or a check or install, perhaps on a task's behalf. */
export type Author = { by: 'person' } | { by: 'worker'; task: string } | { by: 'tool'; task: string | null };

export function newPlace(): PlaceState {
  return {
    tree: null,
    branch: null,
    wanted: null,
    stale: 'person',
    saved: [],
    overlaps: [],
    rewriters: [],
    installed: null,
    restoring: null,
  };
}

/** Time has passed in which the person may have edited. Nobody but its worker edits a lane. */
export function distrustSnapshots(run: Run): void {
  for (const place of [run.places.checkout, run.places.worktree]) if (place) place.stale ??= 'person';
}

export function without(originals: Originals, paths: readonly string[]): Originals {
  const dropped = new Set(paths);
  return Object.fromEntries(Object.entries(originals).filter(([path]) => !dropped.has(path)));
}

/**
 * What the person wrote joins the reference, so that it is neither flagged nor put back, and the worker's changes to the
 * same file still show. Where the two overlap the old reference stays, since an edit nearby accepts nothing.
 */
function adopt(run: Run, place: Place, edited: string[], rebased: Sighting['rebased'] = {}): void {
  if (edited.length === 0) return;
  const isEdited = new Set(edited);
  const overlaps = new Set<string>();
  const follow = (path: string, tree: TreeId): TreeId => {
    const merged = isEdited.has(path) ? rebased[tree] : { tree, conflicts: [] };
    if (merged?.conflicts.every((file) => file !== path)) return merged.tree;
    overlaps.add(path);
    return tree;
  };
  const carry = (originals: Originals): Originals =>
    Object.fromEntries(Object.entries(originals).map(([path, tree]) => [path, follow(path, tree)]));

  if (place === run.home) run.guarded = carry(run.guarded);
  for (const finding of guardFindingsIn(run, place))
    finding.guard &&= { ...finding.guard, originals: carry(finding.guard.originals) };
  for (const task of run.tasks.filter(({ status }) => status === 'running' || status === 'blocked')) {
    if (task.place === place) task.touched = carry(task.touched);
    else if (place === run.home) task.contested = [...new Set([...task.contested, ...edited])];
    task.inspection = null;
  }
  const state = placeOf(run, place);
  const restoring = carry(state.restoring ?? {});
  // The person asked for these to be put back before they were told that it would cost them their own lines.
  state.restoring = unlessEmpty(without(restoring, [...overlaps]));
  state.overlaps = [...new Set([...state.overlaps, ...overlaps])];
}

function unlessEmpty(originals: Originals): Originals | null {
  return Object.keys(originals).length > 0 ? originals : null;
}

function blame(task: TaskState, paths: string[], before: TreeId, byWorker: boolean): void {
  const fresh = paths.filter((path) => !Object.hasOwn(task.touched, path));
  const written = new Set(paths);
  task.generated = byWorker ? task.generated.filter((path) => !written.has(path)) : [...task.generated, ...fresh];
  task.touched = { ...task.touched, ...Object.fromEntries(fresh.map((path) => [path, before])) };
  task.edited ||= byWorker;
}

const cite = (run: Run, keys: Record<string, string>): Record<string, Evidence> =>
  Object.fromEntries(Object.entries(keys).flatMap(([id, key]) => (run.evidence[key] ? [[id, run.evidence[key]]] : [])));

export const placeEvents = {
  'place-opened'(run: Run, e: { place: Place; tree: TreeId }): void {
    run.places[e.place] = { ...newPlace(), wanted: e.tree };
  },

  'place-synced'(run: Run, e: { place: Place; tree: TreeId }): void {
    Object.assign(placeOf(run, e.place), { tree: e.tree, wanted: null, stale: null, rewriters: [], installed: null });
  },

  'files-saved'(run: Run, e: { paths: string[] }): void {
    const checkout = placeOf(run, 'checkout');
    checkout.saved = [...new Set([...checkout.saved, ...e.paths])];
  },

  'tree-observed'(run: Run, e: { place: Place; author: Author } & Sighting): void {
    const place = placeOf(run, e.place);
    const before = e.personal ?? place.tree;
    const saved = new Set(place.saved);
    const isPersonal = (path: string): boolean => e.author.by === 'person' || saved.has(path);
    const made = e.changed.filter((path) => !isPersonal(path));
    adopt(run, e.place, e.changed.filter(isPersonal), e.rebased);
    if (before && made.length > 0 && e.author.by !== 'person') {
      if (e.author.task !== null) blame(taskOf(run, e.author.task), made, before, e.author.by === 'worker');
      if (e.place === run.home) {
        run.changes.push({ from: before, to: e.tree, undo: false });
        run.undoneTo = null;
        run.changedPaths = [...new Set([...run.changedPaths, ...made])];
      }
    }
    if (e.changed.length > 0 && e.author.by !== 'tool') place.rewriters = [];
    Object.assign(place, { tree: e.tree, branch: e.branch, stale: null, saved: [] });
  },

  'snapshot-distrusted'(run: Run, e: { place: Place }): void {
    placeOf(run, e.place).stale = 'person';
  },

  'restore-requested'(run: Run, e: { place: Place; originals: Originals }): void {
    const place = placeOf(run, e.place);
    place.restoring = { ...place.restoring, ...e.originals };
  },

  'files-restored'(run: Run, e: { place: Place; paths: string[] }): void {
    const place = placeOf(run, e.place);
    place.restoring = unlessEmpty(without(place.restoring ?? {}, e.paths));
  },

  'content-accepted'(run: Run, e: { place: Place; paths: string[] }): void {
    for (const task of run.tasks.filter(({ place, status }) => place === e.place && status !== 'done')) {
      Object.assign(task, { touched: without(task.touched, e.paths), inspection: null });
    }
    run.guarded = without(run.guarded, e.paths);
  },

  'install-settled'(run: Run, e: { install: Install | false }): void {
    run.install = e.install;
  },

  'dependencies-installed'(run: Run, e: { place: Place; fingerprint: string }): void {
    placeOf(run, e.place).installed = e.fingerprint;
  },

  'permissions-settled'(run: Run, e: { rules: string[]; allowed: boolean }): void {
    run.permissions[e.allowed ? 'allowed' : 'refused'].push(...e.rules);
  },

  'machine-probed'(run: Run, e: { probe: Results['probe'] }): void {
    run.probe = e.probe;
  },

  /** `checks` are all those with this definition, which share one result. */
  'check-finished'(run: Run, e: { checks: Check['id'][]; key: string; evidence: Evidence }): void {
    run.evidence[e.key] = e.evidence;
    for (const id of e.checks) run.latest[id] = e.evidence;
  },

  'artifacts-found'(run: Run, e: { paths: string[] }): void {
    run.artifacts = [...new Set([...run.artifacts, ...e.paths])];
  },

  'source-rewritten'(run: Run, e: { place: Place; checks: string[] }): void {
    placeOf(run, e.place).rewriters.push(...e.checks);
  },

  /** Something outside the tree has changed, such as the installed dependencies. */
  'evidence-expired'(run: Run): void {
    run.evidence = {};
  },

  /** Evidence keys by check id: the results that a verdict rests on. `accepted` ones are what later work is held to. */
  'evidence-cited'(run: Run, e: { keys: Record<string, string>; accepted: boolean }): void {
    Object.assign(run.latest, cite(run, e.keys));
    if (e.accepted) Object.assign(run.standing, cite(run, e.keys));
  },

  'baseline-taken'(run: Run): void {
    run.baseline = { ...run.latest };
    run.standing = { ...run.latest };
  },

  'baseline-settled'(run: Run, e: { tolerated: string[] }): void {
    run.tolerated = e.tolerated;
  },

  'lanes-tried'(run: Run, e: { sound: boolean }): void {
    run.lanes = e.sound ? 'sound' : 'unsound';
  },

  'checkpoint-written'(run: Run, e: { name: string; tree: TreeId; task: string | null }, at: number): void {
    run.checkpoints.push({ name: e.name, tree: e.tree, task: e.task, changes: run.changes.length, at });
  },
};
