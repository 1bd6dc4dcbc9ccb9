// The effects that the engine asks for, and what comes back from each.
import type { RunnableCheck } from '../contract/contract';
import type { Contrast, HiddenFile, CheckOutcome, Inspection, Install, Replay } from './readings';
import type { Reply } from './replies';
import type { Role } from './setup';

/** A git tree id. */
export type TreeId = string;

/** A folder to work in: the person's checkout, the run's own worktree, or a parallel worker's. */
export type Place = 'checkout' | 'worktree' | `lane-${number}`;

/** For each path from the top of the repository, the tree that holds its content to go back to. */
export type Originals = Record<string, TreeId>;

/** One question to one role. Its key stays the same over retries. */
export interface Call {
  key: string;
  role: Role;
  agent: string;
  place: Place;
  readOnly: boolean;
  task: string | null;
  step: 'draft' | 'dispose' | null;
  lens: string | null;
  /** What an explorer or analyst is to find out. */
  topic: string | null;
  /** The findings that the reply must answer. */
  findings: string[];
  /** Names the conversation that this call continues. Null is a fresh context. */
  thread: string | null;
}

export type Work =
  | { kind: 'agent'; call: Call }
  | { kind: 'wait'; key: string; until: number }
  | { kind: 'observe'; place: Place }
  /** Should it fail, that is the result of `checks`. */
  | { kind: 'prepare'; place: Place; tree: TreeId; checks: string[]; apart: boolean }
  | { kind: 'check'; place: Place; check: string; tree: TreeId; basis: string }
  /** Runs checks in a scratch copy of `tree`, or else of the checkout as it is. */
  | { kind: 'survey'; tree: TreeId | null; checks: RunnableCheck[] }
  /** `checks` are a draft's. Null means the contract's. */
  | { kind: 'probe'; checks: RunnableCheck[] | null }
  | { kind: 'inspect'; place: Place; task: string; tree: TreeId }
  | { kind: 'replay'; place: Place; task: string | null; tree: TreeId; originals: Originals; checks: string[] }
  /** The guard, for a change that was there before the run. */
  | { kind: 'examine'; place: Place; tree: TreeId; base: TreeId }
  | { kind: 'contrast'; place: Place; tree: TreeId; checks: string[]; claimed: string[] }
  | { kind: 'install'; place: Place; install: Install }
  /** Puts files back, sets `hidden` ones aside, and brings `losses` back. */
  | { kind: 'restore'; place: Place; originals: Originals; hidden?: string[]; losses?: Loss[] }
  | { kind: 'sync'; place: Place; tree: TreeId }
  | { kind: 'merge'; place: Place; task: string; base: TreeId; onto: TreeId; tree: TreeId }
  | { kind: 'apply'; place: Place; task: string | null; from: TreeId; to: TreeId }
  | { kind: 'checkpoint'; name: string; task: string | null; tree: TreeId }
  | { kind: 'audit'; tree: TreeId | null };

export type WorkOf<K extends Work['kind']> = Extract<Work, { kind: K }>;

/** Work that has been started. Its id names this attempt, so that a late result can be refused. */
export interface Step {
  id: string;
  work: Work;
  startedAt: number;
}

export interface Results {
  agent: AgentResult;
  wait: null;
  /** `ignoredChanged` is looked for only after a turn that left the tree as it was. */
  observe: Sighting & { ignoredChanged?: boolean; hidden?: HiddenFile[]; reclaimed?: string[]; losses?: Loss[] };
  prepare: { failure: CheckOutcome | null; after: Sighting; artifacts: string[] };
  survey: { tree: TreeId; outcomes: { check: RunnableCheck; outcome: CheckOutcome }[] };
  check: { outcome: CheckOutcome; after: Sighting; artifacts: string[] };
  probe: { cannotStart: { check: string; why: string }[]; usedKeys: Record<string, string> };
  inspect: Inspection;
  replay: Replay;
  examine: { inspection: Inspection; replay: Replay; originals: Originals };
  contrast: Contrast;
  install: { failure: string | null };
  /** What it did that the person has to know, such as making a branch. */
  restore: { notes: string[] } | null;
  sync: { failure: string | null; artifacts: string[] };
  merge: { tree: TreeId; conflicts: string[] };
  apply: { conflicts: string[] };
  checkpoint: null;
  audit: { failures: string[] };
}

/** A piece of work together with its result, as a union that narrows by `kind`. */
export type Finished = { [K in Work['kind']]: Extract<Work, { kind: K }> & { result: Results[K] } }[Work['kind']];

export interface Observation {
  tree: TreeId;
  /** The paths that differ from the place's previous snapshot. */
  changed: string[];
}

export interface Sighting extends Observation {
  branch: string | null;
  /** The commit that the checkout is on. */
  head?: string | null;
  /** Its branch is not the one that it was on, but is at the same commit: a new one, or the old one renamed. */
  related?: boolean;
  /** The way from the previous snapshot to this one, where more than one hand was at work. */
  stages?: Stage[];
  /** How many of the edits that the editor has reported it takes in. */
  typed?: number;
}

/** A part of a change, with whose it is by the evidence. */
export interface Stage {
  by: 'person' | 'run' | 'unclear';
  from: TreeId;
  to: TreeId;
  paths: string[];
  /** Of the person's: for each tree that one of these files is compared with, that tree with their edits carried over. */
  rebased?: Record<TreeId, Results['merge']>;
  /** Of an unclear one: the paths that are tests, or define the checks. */
  guarded?: string[];
}

/** A save in the editor, as git blobs. Null is a file that is not there. */
export interface TypedEdit {
  path: string;
  before: string | null;
  after: string | null;
}

/** Something of the person's that was there before a turn, and is gone after it with nothing in its place. */
export type Loss =
  /** `id` is a tree that has their content back in the file, beside what the turn `left` there. */
  | { kind: 'file'; id: TreeId; path: string; left: TreeId }
  /** `left` is where the turn left the branch. */
  | { kind: 'commit'; id: string; title: string; branch: string | null; left: string | null }
  | { kind: 'stash'; id: string; title: string };

/** A figure that the agent did not report is null, never zero. */
export interface Spend {
  activeMs: number;
  tokens: number | null;
  costUsd: number | null;
}

/** An agent's conversation, with the running totals that it reports when it is resumed. */
export interface Thread {
  id: string;
  tokens: number | null;
  costUsd: number | null;
}

export interface AgentFault {
  kind: 'invalid' | 'crash' | 'timeout' | 'rate_limit' | 'outage' | 'auth' | 'missing' | 'lost_thread' | 'budget';
  /** The cause and, where there is one, the command that mends it. */
  message: string;
  retryAt: number | null;
}

/** Where a finding's quote really is in the reviewed tree. */
export interface Location {
  file: string | null;
  line: number | null;
  confirmed: boolean;
}

export interface AgentAnswer {
  reply: Reply;
  /** One for each of a code reviewer's findings. */
  locations: Location[];
  /** Permission rules that the agent was refused, in the form that would allow them. */
  denials: string[];
  thread: Thread | null;
  effort: string | null;
  /** The effort that the model refused, when `effort` is the next one down. */
  refusedEffort?: string;
}

export type AgentResult = { spend: Spend } & ({ answer: AgentAnswer } | { fault: AgentFault });
