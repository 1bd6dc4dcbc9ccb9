// Events about the folders that a run works in.
import { placeOf } from '../model/lookup';
import type { Install } from '../model/readings';
import type { Run } from '../model/run';
import type { Originals, Place, TreeId } from '../model/steps';
import type { PlaceState } from '../model/work-state';

export function newPlace(): PlaceState {
  return {
    tree: null,
    branch: null,
    head: null,
    acting: null,
    strayed: null,
    wanted: null,
    stale: 'person',
    typed: [],
    saved: [],
    overlaps: [],
    rewriters: [],
    installed: null,
    prepared: null,
    restoring: null,
    removing: [],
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

export function unlessEmpty(originals: Originals): Originals | null {
  return Object.keys(originals).length > 0 ? originals : null;
}

/** `known` holds nothing twice, and may be long. */
export function union(known: readonly string[], more: readonly string[]): string[] {
  const fresh = new Set(more);
  for (const each of known) fresh.delete(each);
  return known.concat([...fresh]);
}

export function unjudgedWork(run: Run, accepted: string | null = null): Record<string, Originals> {
  const tasks = run.tasks.filter(
    ({ spec, status, place, touched }) =>
      status !== 'done' && place === run.home && spec.id !== accepted && unlessEmpty(touched),
  );
  return Object.fromEntries(tasks.map(({ spec, touched }) => [spec.id, touched]));
}

export const placeEvents = {
  'place-opened'(run: Run, e: { place: Place; tree: TreeId }): void {
    run.places[e.place] = { ...newPlace(), wanted: e.tree };
  },

  'place-synced'(run: Run, e: { place: Place; tree: TreeId }): void {
    Object.assign(placeOf(run, e.place), {
      tree: e.tree,
      wanted: null,
      stale: null,
      rewriters: [],
      installed: null,
      prepared: null,
    });
  },

  'hidden-files-changed'(run: Run, e: { hidden: Run['hidden'] }): void {
    run.hidden = e.hidden;
  },

  'removal-requested'(run: Run, e: { place: Place; paths: string[] }): void {
    const place = placeOf(run, e.place);
    place.removing = union(place.removing, e.paths);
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
    place.removing = place.removing.filter((path) => !e.paths.includes(path));
    run.unclear = run.unclear.filter(({ path }) => !e.paths.includes(path));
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

  'artifacts-found'(run: Run, e: { paths: string[] }): void {
    run.artifacts = union(run.artifacts, e.paths);
  },

  /** A worker has made work of them. */
  'artifacts-reclaimed'(run: Run, e: { paths: string[] }): void {
    run.artifacts = run.artifacts.filter((path) => !e.paths.includes(path));
  },

  'place-prepared'(run: Run, e: { place: Place; tree: TreeId }): void {
    placeOf(run, e.place).prepared = e.tree;
  },

  'source-rewritten'(run: Run, e: { place: Place; checks: string[] }): void {
    placeOf(run, e.place).rewriters.push(...e.checks);
  },

  'lanes-tried'(run: Run, e: { sound: boolean }): void {
    run.lanes = e.sound ? 'sound' : 'unsound';
  },

  'checkpoint-written'(run: Run, e: { name: string; tree: TreeId; task: string | null }, at: number): void {
    const [{ head }, unjudged] = [placeOf(run, 'checkout'), unjudgedWork(run, e.task)];
    run.checkpoints.push({ name: e.name, tree: e.tree, task: e.task, changes: run.changes.length, unjudged, head, at });
  },
};
