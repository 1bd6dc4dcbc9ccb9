// Events about what changed in a folder, and whose it is.
import { nameOfLoss, findingOf, placeOf, taskOf } from '../model/lookup';
import type { Run, Unclear } from '../model/run';
import type { Loss, Originals, Place, TreeId, TypedEdit } from '../model/steps';
import type { PlaceState, TaskState } from '../model/work-state';
import { union } from './place';

export const changeEvents = {
  'files-edited'(run: Run, e: { edits: TypedEdit[] }): void {
    placeOf(run, 'checkout').typed.push(...e.edits);
  },

  'files-saved'(run: Run, e: { paths: string[] }): void {
    const checkout = placeOf(run, 'checkout');
    checkout.saved = union(checkout.saved, e.paths);
  },

  /** `edited` means that more than a tool has changed it since the last one. */
  'snapshot-taken'(
    run: Run,
    e: { place: Place; tree: TreeId; branch: string | null; edited: boolean; head?: string | null; typed?: number },
  ): void {
    const place = Object.assign(placeOf(run, e.place), { tree: e.tree, branch: e.branch, stale: null, saved: [] });
    Object.assign(place, { head: e.head ?? null, strayed: null, typed: place.typed.slice(e.typed ?? 0) });
    if (e.edited) place.rewriters = [];
  },

  'change-recorded'(run: Run, e: { from: TreeId; to: TreeId; paths: string[] }): void {
    run.changes.push({ from: e.from, to: e.to, undo: false });
    run.undoneTo = null;
    run.changedPaths = union(run.changedPaths, e.paths);
  },

  /** With every reference that their edit has moved, by finding and by task. */
  'person-edited'(
    run: Run,
    e: {
      place: Place;
      paths: string[];
      overlaps: string[];
      guarded: Originals;
      restoring: Originals | null;
      findings: { id: string; originals: Originals }[];
      tasks: ({ id: string } & Pick<TaskState, 'touched' | 'contested'>)[];
    },
  ): void {
    const place = placeOf(run, e.place);
    Object.assign(place, { restoring: e.restoring, overlaps: union(place.overlaps, e.overlaps) });
    run.guarded = e.guarded;
    run.personalPaths = union(run.personalPaths, e.paths);
    for (const { id, originals } of e.findings) {
      const finding = findingOf(run, id);
      finding.guard &&= { ...finding.guard, originals };
    }
    for (const { id, ...moved } of e.tasks) Object.assign(taskOf(run, id), moved, { inspection: null });
  },

  'unclear-changes-listed'(run: Run, e: { unclear: Unclear[] }): void {
    run.unclear = e.unclear;
  },

  'branch-left'(run: Run, e: NonNullable<PlaceState['strayed']>): void {
    placeOf(run, 'checkout').strayed = { tree: e.tree, chosen: e.chosen };
  },

  'work-lost'(run: Run, e: { task: string; losses: Loss[] }): void {
    run.losses.push(...e.losses.map((loss) => ({ ...loss, task: e.task, wanted: false })));
  },

  'recovery-requested'(run: Run, e: { losses: string[] }): void {
    for (const loss of run.losses) loss.wanted ||= e.losses.includes(nameOfLoss(loss));
  },

  /** They have been brought back, or the person has let them go. */
  'losses-settled'(run: Run, e: { losses: string[] }): void {
    run.losses = run.losses.filter((loss) => !e.losses.includes(nameOfLoss(loss)));
  },
};
