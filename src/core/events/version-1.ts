// Reads version 1 journals. Nothing here may change, since it says what their events meant.
import { LIMIT_NAMES } from '../contract/contract';
import { isRecord } from '../contract/faults';
import { guardFindingsIn, placeOf, taskOf } from '../model/lookup';
import type { Run } from '../model/run';
import type { Stage, Originals, Place, Sighting, TreeId } from '../model/steps';
import { NO_TOOLCHAIN } from '../model/toolchain';
import type { TaskState } from '../model/work-state';
import { unlessEmpty, without } from './place';

type Stored = Record<string, unknown>;

const fieldsOf = (value: unknown): Stored => (isRecord(value) ? value : {});
/** A key was its basis, and then the check as JSON. */
const basisIn = (key: unknown): string => String(key).replace(/\[.*/s, '');

const UPGRADES: Record<string, (event: Stored) => Stored> = {
  'run-started'(event) {
    const setup = fieldsOf(event.setup);
    const settings = { ...fieldsOf(setup.settings), prepare: [], proof: { require_failing_test: false } };
    return { setup: { ...setup, edition: 1, toolchain: NO_TOOLCHAIN, settings } };
  },
  'step-started'(event) {
    const work = fieldsOf(event.work);
    return work.kind === 'check' ? { work: { ...work, basis: basisIn(work.key) } } : {};
  },
  'check-finished': ({ key }) => ({ basis: basisIn(key) }),
  'evidence-cited'({ keys }) {
    const cited = fieldsOf(keys);
    return { checks: Object.keys(cited), basis: basisIn(Object.values(cited)[0] ?? '') };
  },
  'agent-replied'(event) {
    const answer = fieldsOf(event.answer);
    const reply = fieldsOf(answer.reply);
    const added = 'status' in reply ? { proves: [], behaviour: null } : 'prior' in reply ? { criteria: [] } : {};
    return { answer: { ...answer, reply: { ...added, ...reply } } };
  },
  'turn-taken': ({ reply }) => ({ reply: { ...fieldsOf(reply), proves: [], behaviour: null } }),
  'decision-asked'(event) {
    const decision = fieldsOf(event.decision);
    const { subject } = decision;
    const subjects: Stored = {
      plan_approval: { hash: subject },
      attestation: { signed: subject },
      agent_unavailable: { call: subject },
      permission: { about: subject },
      design_choice: { about: subject === null ? 'choice' : subject === 'size' ? 'size' : 'risk' },
    };
    return { decision: { ...decision, subject: subjects[String(decision.kind)] ?? null } };
  },
  'notice-given': ({ text }) => ({
    code: String(text).startsWith('The replay of the old checks is unknown') ? 'unknown-replay' : 'other',
  }),
  'run-paused': ({ reason }) => ({ by: reason === 'Paused. Edits so far are kept.' ? 'person' : 'obstacle' }),
  'run-ended'({ outcome, reason }) {
    const [, name, rest] = /^(\w+) \(\S+\) is used up\. Resume with a higher \S+ ?(.*)$/s.exec(String(reason)) ?? [];
    const limit = LIMIT_NAMES.find((each) => each === name);
    return outcome === 'exhausted' && limit ? { limit, reason: rest } : {};
  },
};

/** An event as version 2 would have written it. */
export function fromVersion1<Entry extends { type: string }>(event: Entry): Entry {
  return Object.hasOwn(UPGRADES, event.type) ? { ...event, ...UPGRADES[event.type]?.(event) } : event;
}

type Author = { by: 'person' } | { by: 'worker'; task: string } | { by: 'tool'; task: string | null };

type OldSighting = Sighting & Pick<Stage, 'rebased'> & { personal: TreeId | null };

/** Version 1 stored a sighting and not what followed from it, so this one is upgraded against the run as it was. */
export const retiredEvents = {
  'tree-observed'(run: Run, e: { place: Place; author: Author } & OldSighting): void {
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
};

function adopt(run: Run, place: Place, edited: string[], rebased: Stage['rebased'] = {}): void {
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

function blame(task: TaskState, paths: string[], before: TreeId, byWorker: boolean): void {
  const fresh = paths.filter((path) => !Object.hasOwn(task.touched, path));
  const written = new Set(paths);
  task.generated = byWorker ? task.generated.filter((path) => !written.has(path)) : [...task.generated, ...fresh];
  task.touched = { ...task.touched, ...Object.fromEntries(fresh.map((path) => [path, before])) };
  task.edited ||= byWorker;
}
