// Everything that is frozen when a run starts. Editing a file afterwards changes none of it.
import type { Check, Contract, Limits } from '../contract/contract';
import type { AgentConfig } from './agents';
import type { Carried, Earlier } from './chain';
import type { Listing } from './listing';
import type { Profile } from './plan';
import type { Toolchain } from './toolchain';

export const ROLES = [
  'worker',
  'reviewer',
  'self_reviewer',
  'recovery',
  'router',
  'explorer',
  'analyst',
  'ideator',
  'planner',
  'plan_reviewer',
] as const;
export type Role = (typeof ROLES)[number];

export type Preset = 'plan' | 'quick' | 'converge' | 'contract' | 'review' | 'verify';
export type Isolation = 'in-place' | 'worktree';
/** The configuration's layers, merged. */
export interface Settings {
  agents: Record<string, AgentConfig>;
  roles: Record<Role, string>;
  setup: string[][];
  /** Run before the checks, wherever those run. Configured, or else detected. */
  prepare: string[][];
  guard: string[];
  rope: number;
  /** Null where the person has not said, which leaves it to the plan. */
  workers: number | null;
  isolation: Isolation | null;
  limits: Partial<Limits>;
  timeouts: { turn_seconds: number; review_seconds: number };
  review: { require_cross_vendor: boolean; fallback: string | null; per_task: boolean; instructions: string };
  proof: { require_failing_test: boolean };
  /** Who takes over from an agent that has to be waited for, and who gets a task that has stalled. In order. */
  fallbacks?: { worker?: string[]; reviewer?: string[] };
  escalation?: string[];
  notify: { command: string[]; ntfy?: Ntfy };
}

export interface Ntfy {
  url: string;
  topic: string;
  /** The name of the variable that holds the access token. */
  token_env?: string;
}

/** What a preset amounts to. The engine reads these values and never the preset's name. */
export interface Policy {
  planning: 'none' | 'paired' | 'converge';
  /** When code is reviewed, besides at the end. */
  review: 'never' | 'at-end' | 'each-task' | 'each-turn';
  selfReview: boolean;
  /** Review what is there first, and work only if the person asks for it. */
  offerFix: boolean;
  /** End with the proof as it stands, and neither ask nor call anyone. */
  verdictOnly?: true;
  attest: boolean;
  defaultLimits: 'standard' | 'quick' | 'converge';
}

export interface Setup {
  id: string;
  /** The rules that the run began with, and closes by. Edition 1 knows the proof's first four rows only. */
  edition: 1 | 2;
  /** The person's own words. */
  goal: string;
  preset: Preset;
  policy: Policy;
  planOnly: boolean;
  autopilot: boolean;
  /** The agents are the demo's scripts, and every surface says so. */
  demo: boolean;
  /** Null while there is a plan to make. */
  contract: Contract | null;
  /** The profile of a saved plan. */
  profile: Profile | null;
  /** From --check or a contract: these simply have to pass. */
  givenChecks: Check[];
  /** Configured or detected: the person is asked about those that already fail. */
  projectChecks: Check[];
  toolchain: Toolchain;
  /** Limits from flags, which outrank the contract's and the configuration's. */
  limits: Partial<Limits>;
  settings: Settings;
  /** Files from .belay/prompts/, by prompt name. */
  prompts: Record<string, string>;
  /** The file given to --from. */
  source: string | null;
  /** The source has boxes that can be ticked. */
  isTaskList?: true;
  /** The run that this one follows. */
  previous: string | null;
  earlier?: Earlier;
  /** Set when it is the next link of that run's chain. */
  carried?: Carried;
  /** What the source's list holds besides the contract's tasks, one line for each. */
  listing?: Listing;
  /** What to know about the agents before the start, such as that a key makes one metered. */
  cautions?: string[];
  /** The GitHub issue that the goal is the text of. It is `trusted` when its author has write access. */
  issue?: { number: number; url: string; author: string; trusted: boolean };
  /** Nobody is expected to be there, so a plan is approved as `autopilot` would approve it. */
  queued?: true;
  site: Site;
}

/** A commit to start from in place of the checkout, which the run then leaves alone. */
export interface Origin {
  commit: string;
  tree: string;
  /** The shipped branch that it is the tip of, and the worktree that has that branch's dependencies. */
  branch: string | null;
  worktree: string | null;
}

/** Where the run happens. */
export interface Site {
  /** The top of the checkout. */
  root: string;
  /** Git's common folder at the start, by which a repository that has been moved or copied is known. */
  commonDir: string;
  /** This is a copy of the repository in which the run began, where it may still be going on. It is never stored. */
  isCopy?: true;
  /** The project folder, relative to `root` with forward slashes; empty at the top. */
  folder: string;
  /** Holds the run's worktrees. */
  worktrees: string;
  /** Paths that existed and were ignored at the start. A folder ends in a slash. */
  ignored: string[];
  /** The tree from before a change that is there already: one under review, or a chain's unshipped work. */
  reviewBase: string | null;
  /** The messages of the commits since then, oldest first. */
  commitMessages?: string[];
  /** The subjects of the project's latest commits, whose style a worker follows. */
  logStyle?: string[];
  /** The files that hold the project's rules for agents, from the top. */
  ruleFiles?: string[];
  origin?: Origin;
}
