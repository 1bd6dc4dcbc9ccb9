// Events about the checks and what they show.
import { required } from '../base/errors';
import { type Evidence, evidenceKey } from '../model/evidence';
import { contractOf } from '../model/lookup';
import type { Contrast, Inspection } from '../model/readings';
import type { Closing, Run } from '../model/run';
import type { Results, TreeId } from '../model/steps';

interface Cited {
  checks: string[];
  basis: string;
}

export function forgetPreparation(run: Run): void {
  for (const place of Object.values(run.places)) if (place) place.prepared = null;
}

export const evidenceEvents = {
  'machine-probed'(run: Run, e: { probe: Results['probe'] }): void {
    run.probe = e.probe;
  },

  'checks-surveyed'(run: Run, e: { survey: NonNullable<Run['survey']> }): void {
    run.survey = e.survey;
  },

  /** `checks` are all those that share this result. */
  'check-finished'(run: Run, e: Cited & { evidence: Evidence }): void {
    for (const id of e.checks) run.evidence[evidenceKey(e.basis, id)] = run.latest[id] = e.evidence;
  },

  'failure-doubted'(run: Run, e: Cited): void {
    for (const key of e.checks.map((id) => evidenceKey(e.basis, id)))
      run.evidence[key] = { ...required(run.evidence[key], 'a failure'), secondTry: 'due' };
  },

  'flake-seen'(run: Run, e: { checks: string[]; tests: string[] }): void {
    run.flakes.push(...e.checks.map((check) => ({ check, tests: e.tests })));
  },

  /** Something outside the tree has changed, such as the installed dependencies. */
  'evidence-expired'(run: Run): void {
    run.evidence = {};
    forgetPreparation(run);
  },

  /** The results that a verdict rests on. `accepted` ones are what later work is held to. */
  'evidence-cited'(run: Run, e: Cited & { accepted: boolean }): void {
    for (const id of e.checks) {
      const evidence = run.evidence[evidenceKey(e.basis, id)];
      if (evidence) run.latest[id] = evidence;
      if (evidence && e.accepted) run.standing[id] = evidence;
    }
  },

  'checks-left-out'(run: Run, e: { checks: string[] }): void {
    const stays = (id: string): boolean => !e.checks.includes(id);
    const unlinked = <T extends { check_ids: string[] }>(owner: T): T => ({
      ...owner,
      check_ids: owner.check_ids.filter(stays),
    });
    const { checks, tasks, criteria, ...rest } = contractOf(run);
    run.contract = {
      ...rest,
      checks: checks.filter(({ id }) => stays(id)),
      tasks: tasks.map(unlinked),
      criteria: criteria.map(unlinked),
    };
    for (const task of run.tasks) task.spec = unlinked(task.spec);
  },

  'baseline-taken'(run: Run, e: { held?: string[] }): void {
    run.baseline = { ...run.latest };
    run.standing = { ...run.latest };
    run.held = e.held ?? [];
  },

  'baseline-settled'(run: Run, e: { tolerated: string[] }): void {
    run.tolerated = e.tolerated;
  },

  /** The run starts over from the checkout as it is now. */
  'baseline-dropped'(run: Run): void {
    Object.assign(run, { baseline: null, survey: null, probe: null, checkpoints: [] });
    // A worktree that was taken over holds a chain's work, and is not made anew.
    if (!run.setup.carried?.tree) run.places = { checkout: run.places.checkout };
  },

  'change-examined'(run: Run, e: { tree: TreeId; inspection: Inspection }): void {
    run.closing.examined = { ...e.inspection, tree: e.tree };
  },

  'old-source-tried'(run: Run, e: { tree: TreeId; claimed: string[]; contrast: Contrast }): void {
    run.closing.contrast = { ...e.contrast, tree: e.tree, claimed: e.claimed };
  },

  'proof-requested'(run: Run, e: { over: Closing['sentBack'] }): void {
    run.closing.sentBack.push(...e.over);
  },

  'tests-claimed'(run: Run, e: { proves: Run['proves'] }): void {
    run.proves = e.proves;
  },
};
