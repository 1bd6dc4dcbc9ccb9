// Events about the plan.
import { planningOf } from '../model/lookup';
import type { Draft, Frame, Planning, PlanReview } from '../model/plan';
import type { Run } from '../model/run';

export function newPlanning(): Planning {
  return {
    cycle: 1,
    reroutes: 0,
    asked: [],
    interviewed: false,
    quickDeclined: false,
    spec: null,
    frame: null,
    rivals: { own: null, other: null },
    drafts: [],
    earlier: null,
    attempts: 0,
    refusals: [],
    review: null,
    requested: null,
    opened: null,
    approval: null,
  };
}

export const planningEvents = {
  'questions-put'(run: Run, e: { questions: string[]; interview: boolean }): void {
    const planning = planningOf(run);
    planning.asked.push(...e.questions);
    planning.interviewed ||= e.interview;
  },

  'route-reopened'(run: Run): void {
    planningOf(run).reroutes += 1;
  },

  'spec-confirmed'(run: Run, e: { spec: string }): void {
    planningOf(run).spec = e.spec;
  },

  'quick-declined'(run: Run): void {
    planningOf(run).quickDeclined = true;
  },

  'plan-framed'(run: Run, e: { frame: Frame }): void {
    planningOf(run).frame = e.frame;
  },

  'draft-refused'(run: Run, e: { problems: string[] }): void {
    const planning = planningOf(run);
    planning.attempts += 1;
    planning.refusals.push(e.problems);
    run.probe = null;
  },

  /** A `rival` is the planner's independent plan, which is merged before anyone reviews it. */
  'draft-accepted'(run: Run, e: { draft: Draft; rival: boolean }): void {
    const planning = planningOf(run);
    Object.assign(planning, { attempts: planning.attempts + 1, refusals: [], requested: null, opened: null });
    run.probe = null;
    if (e.rival) planning.rivals.own = e.draft;
    else planning.drafts.push(e.draft);
  },

  'rival-proposed'(run: Run, e: { plan: string }): void {
    planningOf(run).rivals.other = e.plan;
  },

  'plan-reviewed'(run: Run, e: { review: PlanReview }): void {
    planningOf(run).review = e.review;
  },

  'revision-requested'(run: Run, e: { note: string; opened?: string[] }): void {
    Object.assign(planningOf(run), { requested: e.note, opened: e.opened ?? null });
  },

  'planning-restarted'(run: Run, e: { keepSpec: boolean }): void {
    const { cycle, asked, attempts, spec, drafts, earlier } = planningOf(run);
    run.planning = {
      ...newPlanning(),
      cycle: cycle + 1,
      asked,
      attempts,
      spec: e.keepSpec ? spec : null,
      quickDeclined: true,
      earlier: drafts.at(-1) ?? earlier,
    };
  },

  'plan-approved'(run: Run, e: { hash: string; by: string }): void {
    planningOf(run).approval = { hash: e.hash, by: e.by };
  },
};
