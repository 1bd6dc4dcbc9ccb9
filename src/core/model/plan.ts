import type { Contract } from '../contract/contract';
import type { Isolation } from './setup';

export type Mode = 'light' | 'standard' | 'thorough';

export type Row =
  | 'direction'
  | 'scope'
  | 'evidence'
  | 'handoff'
  | 'simplicity'
  | 'budget'
  | 'tests'
  | 'rollout'
  | 'risk'
  | 'stack'
  | 'validation'
  | 'parallel';

export interface Statement {
  text: string;
  /** By the person. Otherwise an agent inferred it. */
  confirmed: boolean;
}

/** What is to be built. Only the person changes it. */
export interface Direction {
  source: 'request' | 'spec';
  goal: string;
  spec: string | null;
  criteria: (Statement & { id: string })[];
  nonGoals: Statement[];
  constraints: Statement[];
  assumptions: Statement[];
}

/** How a plan is carried out. */
export interface Profile {
  workers: number;
  isolation: Isolation;
  /** `thorough` adds self-review and a review of each task. */
  review_depth: 'standard' | 'thorough';
  cleanup: boolean;
  /** The run comes back to the person once it has changed twice as many. */
  expected_files: number | null;
  task_sizes: { id: string; size: 'S' | 'M' | 'L' }[];
}

export interface Draft {
  version: number;
  hash: string;
  /** The planner's own statement of the objective. The contract keeps the person's words. */
  summary: string;
  contract: Contract;
  sections: { row: Row; text: string }[];
  profile: Profile;
  /** What the planner could not settle, and leaves to the person. */
  openDecisions?: string[];
  /** Which part of this draft mends which finding. */
  fixes: { id: string; change: string; row: string }[];
}

/** What the routing settled, compiled once for the planner and its reviewers. */
export interface Frame {
  direction: Direction;
  mode: Mode;
  reason: string;
  triggers: string[];
  /** The person asked to see the plan before anything runs. */
  showPlan: boolean;
  rows: Row[];
  /** What explorers and analysts found. */
  facts: { topic: string; summary: string }[];
}

/** The person's note on one task, criterion or section of a draft. A section's id is its row. */
export interface PartNote {
  id: string;
  note: string;
}

export interface FollowUp {
  lens: string;
  severity: 'H' | 'M' | 'L';
  claim: string;
  action: string;
}

/** The one paired review of a draft. */
export interface PlanReview {
  verdict: 'approve' | 'iterate' | 'reject' | 'skipped';
  reviewers: { lens: string; agent: string; verdict: string; summary: string }[];
  /** Why it was skipped, or why it fell back to one vendor. */
  note: string | null;
  /** Ids in the ledger. */
  blockers: string[];
  followUps: FollowUp[];
}

/** One pass from routing to approval. A change of direction begins another. */
export interface Planning {
  cycle: number;
  /** How often the router has been sent back with the person's answers. */
  reroutes: number;
  /** Every question that the person has answered, over all cycles. */
  asked: string[];
  interviewed: boolean;
  quickDeclined: boolean;
  /** The spec that the person confirmed. */
  spec: string | null;
  frame: Frame | null;
  /** Independent plans that the first reviewed draft merges. */
  rivals: { own: Draft | null; other: string | null };
  drafts: Draft[];
  /** The last draft of the cycle before. */
  earlier: Draft | null;
  /** How many replies the planner has given to a request for a draft, over all cycles. */
  attempts: number;
  /** Why the latest of them were sent back, oldest first. */
  refusals: string[][];
  review: PlanReview | null;
  /** What the person wants changed in the latest draft. */
  requested: string | null;
  /** The ids of the only parts that may change, where the person's notes were all on parts. */
  opened: string[] | null;
  approval: { hash: string; by: string } | null;
}
