// The state of a run: what replaying its journal gives.
import type { Contract, LimitName, Limits, Task } from '../contract/contract';
import type { Answer, Decision } from './decisions';
import type { Finding, Round } from './finding';
import type { Planning, Profile } from './plan';
import type { CheckOutcome, Inspection, Install } from './readings';
import type { Reply } from './replies';
import type { Policy, Role, Setup } from './setup';
import type { AgentAnswer, AgentFault, Call, Originals, Place, Results, Spend, Step, Thread, TreeId } from './steps';

export type Outcome = 'succeeded' | 'planned' | 'blocked' | 'exhausted' | 'cancelled';

/** The reason for a pause that the person asked for. Any other means that something is in the way. */
export const PAUSED_BY_PERSON = 'Paused. Edits so far are kept.';

export interface Run {
  setup: Setup;
  startedAt: number;
  updatedAt: number;
  end: { outcome: Outcome; reason: string; at: number } | null;
  /** Why it is paused. */
  paused: string | null;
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

  /** Pending only. */
  decisions: Decision[];
  answered: (Decision & Answer & { at: number })[];
  decisionCount: number;
  /** What the person has said: answers, rulings and notes. They bind every later prompt. */
  guidance: (Guidance & { at: number })[];
  /** What the engine wants the person to know, such as a fallback or an unknown replay. */
  notices: { at: number; text: string }[];

  findings: Finding[];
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

  /** Where the run's result is made. */
  home: Place;
  places: Partial<Record<Place, PlaceState>>;
  artifacts: string[];
  /** Results by check and tree. */
  evidence: Record<string, Evidence>;
  /** By check id: its result at the start, at the last checkpoint that ran it, and most recently. */
  baseline: Record<string, Evidence> | null;
  standing: Record<string, Evidence>;
  latest: Record<string, Evidence>;
  /** Checks whose failures at the start may remain. Null until that is settled. */
  tolerated: string[] | null;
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
  checkpoints: Checkpoint[];
  /** After an undo, how many of those changes the files hold. */
  undoneTo: number | null;
  /** Guarded files that the run changed, which are replayed together at the close. */
  guarded: Originals;
  closing: Closing;
  shipped: { at: number; how: 'apply' | 'commit' | 'branch' | 'pr'; where: string }[];
}

export interface Guidance {
  kind: 'ruling' | 'note';
  text: string;
  /** The finding that this ruling rejects. It lapses if new evidence reopens that. */
  rejects?: string;
}

export interface CallState {
  answer: (AgentAnswer & { call: Call; stepId: string }) | null;
  /** Since the call began, or since the person or a fallback gave it a new start. */
  faults: AgentFault[];
  /** The configured fallback, once it has taken over. */
  fallback: string | null;
  waitedMs: number;
  waitUntil: number | null;
}

export interface Attempt {
  stepId: string;
  call: Call;
  startedAt: number;
  endedAt: number | null;
  spend: Spend;
  /** Null while it runs. */
  result: 'replied' | 'interrupted' | AgentFault['kind'] | null;
}

export interface Evidence extends CheckOutcome {
  tree: TreeId;
  /** Names its log. */
  stepId: string;
  /** How many results in a row were unknown. */
  unknowns: number;
}

export interface PlaceState {
  tree: TreeId | null;
  branch: string | null;
  /** The tree that it is to be set to. */
  wanted: TreeId | null;
  /** Who may have changed it since that snapshot. Null means that the snapshot is current. */
  stale: 'person' | 'run' | { task: string } | null;
  /** Paths that the person saved from the editor since that snapshot. */
  saved: string[];
  /** Paths in which the person edited the very lines that a worker had changed. */
  overlaps: string[];
  /** A check's id for each time that it rewrote source since anyone else changed it. */
  rewriters: string[];
  /** The fingerprint of the dependencies that were last installed here. */
  installed: string | null;
  /** Files that the person wants put back. */
  restoring: Originals | null;
}

export interface Turn {
  reply: Reply<'worker'>;
  /** The findings that it was given. */
  findings: string[];
  denials: string[];
  /** The person has accepted that it changed nothing. */
  excused: boolean;
}

export interface TaskState {
  spec: Task;
  status: 'pending' | 'running' | 'done' | 'blocked' | 'skipped';
  place: Place;
  /** The tree that its work is based on. */
  base: TreeId | null;
  startedAt: number | null;
  endedAt: number | null;
  turns: number;
  /** The reply that is being judged. */
  turn: Turn | null;
  /** What the engine has to tell the next turn. */
  feedback: string | null;
  /** The worker's last summary, which for an investigation is its answer. */
  summary: string | null;
  blocked: { reason: string; stalled: boolean } | null;
  stalls: number;
  continues: number;
  seenTrees: TreeId[];
  /** Its worker has changed something. */
  edited: boolean;
  failingAtStart: string[];
  /** By check id, the best result that it has reached. */
  best: Record<string, Evidence>;
  /** How often each failure has been seen. */
  signatures: Record<string, number>;
  recoveryDue: boolean;
  hypothesis: string | null;
  gateOpen: boolean;
  /** The paths that it changed, each with the tree from before it first did. */
  touched: Originals;
  /** Those of them that only a check or an install changed. */
  generated: string[];
  /** Paths that the person changed while it worked in a lane. */
  contested: string[];
  inspection: (Inspection & { tree: TreeId }) | null;
  replayedOn: TreeId | null;
  /** Checks of tasks that were merged into its lane. */
  mergedChecks: string[];
  /** The work in its lane has reached the run's home. */
  landed: boolean;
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
  at: number;
}

export interface Closing {
  /** The person has asked for the findings of a review to be fixed. */
  fixWanted: boolean;
  /** The tree on which the old checks were last replayed. */
  replayedOn: TreeId | null;
  attested: { subject: string; by: string } | null;
  /** The number of rounds at the last audit that passed. Null when one is due. */
  auditedRounds: number | null;
  /** The tree that the last audit before success covered. */
  auditedTree: TreeId | null;
  /** How far the result has got on its way into the checkout. */
  delivery: { stage: 'applied' | 'verified' | 'withdrawing'; tree: TreeId; why: string } | null;
}
