// The state of a run: what replaying its journal gives.
import type { Contract, LimitName, Limits } from '../contract/contract';
import type { CommitWords } from './chain';
import type { Answer, Decision } from './decisions';
import type { Evidence } from './evidence';
import type { Claim, Finding, Round } from './finding';
import type { Notice } from './notices';
import type { Planning, Profile } from './plan';
import type { Contrast, HiddenFile, Waiver, Inspection, Install } from './readings';
import type { Reply } from './replies';
import type { Policy, Role, Setup } from './setup';
import type {
  Loss,
  AgentAnswer,
  AgentFault,
  Call,
  Originals,
  Place,
  Results,
  Spend,
  Step,
  Thread,
  TreeId,
} from './steps';
import type { PlaceState, TaskState } from './work-state';

export type Outcome = 'succeeded' | 'planned' | 'blocked' | 'exhausted' | 'cancelled';

export interface Run {
  setup: Setup;
  startedAt: number;
  updatedAt: number;
  /** An exhausted run names its `limit`, and `reason` is then whatever else stood in its way. */
  end: { outcome: Outcome; reason: string; limit: LimitName | null; at: number } | null;
  paused: { by: 'person' | 'obstacle'; reason: string } | null;
  /** What the person asked for, while the agents' last edits are being recorded. */
  stopping: 'pause' | 'cancel' | null;
  /** The limit that a needed step ran into. */
  limitReached: LimitName | null;
  /** Why the run as a whole cannot go on. */
  halted: string | null;

  policy: Policy;
  rope: number;
  limits: Limits;
  /** The limits that the person set, which outrank all others. */
  chosenLimits: Partial<Limits>;
  roles: Record<Role, string>;
  /** Null while there is a plan to make. */
  contract: Contract | null;
  contractHash: string | null;
  amendments: number;
  profile: Profile;
  /** The result is cleaned up, reviewed criterion by criterion and applied to the checkout. */
  endToEnd: boolean;
  planning: Planning | null;

  /** What is under way. */
  steps: Step[];
  stepCount: number;
  calls: Record<string, CallState>;
  /** Every attempt at a call, oldest first. */
  attempts: Attempt[];
  threads: Record<string, Thread & { agent: string }>;
  /** Agents that a fallback took over from, and when each is worth trying again. */
  away: { agent: string; until: number }[];

  /** Pending only. */
  decisions: Decision[];
  answered: (Decision & Answer & { at: number })[];
  decisionCount: number;
  /** What the person has said: answers, rulings and notes. They bind every later prompt. */
  guidance: (Guidance & { at: number })[];
  /** What the engine wants the person to know, such as a fallback or an unknown replay. */
  notices: (Notice & { at: number })[];

  findings: Finding[];
  /** The person's, left after the end. They wait for the next link. */
  comments: (Claim & { at: number })[];
  waivers: Waiver[];
  rounds: Round[];
  /** Work has been judged that the policy wants reviewed before more is done. */
  reviewDue: boolean;

  /** In dependency order, the critical path first. */
  tasks: TaskState[];
  /** The task that last acted outside a lane. It keeps the folder until it is done or held. */
  activeTask: string | null;
  iterations: number;
  recoveries: number;
  /** The last few turns, oldest first. */
  recentTurns: { task: string; status: string; summary: string }[];
  choices: { task: string; text: string; salience: number }[];

  /** The tests that workers have named as the proof of a criterion, by their latest word on each. */
  proves: Reply<'worker'>['proves'];
  /** The latest commit message that a worker has proposed. */
  commit: CommitWords | null;

  /** Where the run's result is made. */
  home: Place;
  places: Partial<Record<Place, PlaceState>>;
  artifacts: string[];
  hidden: (HiddenFile & { task: string })[];
  /** The results that were gathered in a scratch copy, ahead of the baseline. */
  survey: (Results['survey'] & { stepId: string }) | null;
  /** Results by `evidenceKey`. */
  evidence: Record<string, Evidence>;
  /** By check id: its result at the start, at the last checkpoint that ran it, and most recently. */
  baseline: Record<string, Evidence> | null;
  standing: Record<string, Evidence>;
  latest: Record<string, Evidence>;
  /** Checks whose failures at the start may remain. Null until that is settled. */
  tolerated: string[] | null;
  /** Checks that were failing at the start, and are held to no new failure without anyone being asked. */
  held: string[];
  /** Checks that failed and then passed on one tree, with the tests that did. */
  flakes: { check: string; tests: string[] }[];
  probe: Results['probe'] | null;
  lanes: 'untried' | 'sound' | 'unsound';
  /** The task whose result is being merged. */
  integrating: string | null;
  /** The install command that the person allowed, or false once they refused one. */
  install: Install | false | null;
  /** Agent permissions that the person allowed, and those that they refused. */
  permissions: { allowed: string[]; refused: string[] };

  /** Every change that the run made to its home, without the person's own. */
  changes: Change[];
  /** The paths of those changes. */
  changedPaths: string[];
  /** The paths that the person has changed while it ran. */
  personalPaths: string[];
  unclear: Unclear[];
  /** `wanted` once the person has asked for it back. */
  losses: (Loss & { task: string; wanted: boolean })[];
  checkpoints: Checkpoint[];
  /** After an undo, how many of those changes the files hold. */
  undoneTo: number | null;
  /** Guarded files that the run changed, which are replayed together at the close. */
  guarded: Originals;
  closing: Closing;
  shipped: (Shipping & { at: number; where: string })[];
  /** An undo or a ship that has begun to write, and was cut short if nobody holds the run. */
  unfinished: Intent | null;
  /** The run that continues this one. */
  next: string | null;
}

export interface Shipping {
  how: 'apply' | 'commit' | 'branch' | 'pr';
  commit?: string;
  branch?: string;
}

export type Intent = { kind: 'undo'; checkpoint: string; from: TreeId; to: TreeId } | ({ kind: 'ship' } & Shipping);

export interface Guidance {
  kind: 'ruling' | 'note';
  text: string;
  /** The finding that this ruling rejects. It lapses if new evidence reopens that. */
  rejects?: string;
  /** A note that no worker has been given yet. */
  unread?: boolean;
}

export interface CallState {
  answer: (AgentAnswer & { call: Call; stepId: string }) | null;
  /** Since the call began, or since the person or a fallback gave it a new start. */
  faults: AgentFault[];
  /** The configured fallback, once it has taken over. */
  fallback: string | null;
  waitedMs: number;
  /** The part of that which was spent on agents that have stood down. */
  waitedForOthersMs?: number;
  waitUntil: number | null;
}

export interface Attempt {
  stepId: string;
  call: Call;
  startedAt: number;
  endedAt: number | null;
  /** Its last sign of life. */
  aliveAt: number;
  spend: Spend;
  /** Its share of the budget, where calls run side by side. */
  shareUsd?: number;
  /** A worker's attempt that left changes. */
  edited?: true;
  /** Null while it runs. */
  result: 'replied' | 'interrupted' | AgentFault['kind'] | null;
}

/** A change that may be the run's or the person's. The guard judges it, and neither undo nor ship touches it. */
export interface Unclear {
  path: string;
  /** The tree from before it. */
  from: TreeId;
  /** The check, or `prepare`, during whose latest run it came, and whether that was its first. */
  during: { tool: string; isFirstRun: boolean } | null;
}

export interface Change {
  from: TreeId;
  to: TreeId;
  /** Set when the change is an undo. */
  undo: boolean;
}

export interface Checkpoint {
  /** `start`, a task's id (with a number when it repeats), or `before-undo-N`. */
  name: string;
  tree: TreeId;
  task: string | null;
  /** How many of the run's changes came before it. */
  changes: number;
  /** For the point before an undo, how many of them the files held there. */
  holds?: number;
  /** The commit that the checkout was on. */
  head?: string | null;
  /** By task, what its files hold that the guard has not passed. */
  unjudged: Record<string, Originals>;
  at: number;
}

export interface Closing {
  /** The person has asked for the findings of a review to be fixed. */
  fixWanted: boolean;
  /** The tree on which the old checks were last replayed. */
  replayedOn: TreeId | null;
  /** That replay could not tell. */
  replayUnknown: boolean;
  /** For a change that was there before the run: what the guard read in it. */
  examined: (Inspection & { tree: TreeId }) | null;
  /** `claimed` are the names that it was asked to look for. */
  contrast: (Contrast & { tree: TreeId; claimed: string[] }) | null;
  /** What the worker has been sent back for, which happens once for each. */
  sentBack: ('no-failing-test' | 'wrong-claim')[];
  attested: { subject: string; by: string } | null;
  /** The number of rounds at the last audit that passed. Null when one is due. */
  auditedRounds: number | null;
  /** The tree that the last audit before success covered. */
  auditedTree: TreeId | null;
  /** How far the result has got on its way into the checkout, and the tree that it was last known to hold. */
  delivery: { stage: 'applying' | 'applied' | 'verified' | 'withdrawing'; tree: TreeId; why: string } | null;
}
