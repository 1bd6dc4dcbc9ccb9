// A contract after validation, with every default filled in. Its keys are the file's, so it can be saved and read again.

export interface Contract {
  schema_version: 1;
  goal_id: string | null;
  objective: string;
  criteria: Criterion[];
  non_goals: string[];
  constraints: string[];
  success_mode: 'all' | 'any';
  scope: Scope;
  checks: Check[];
  limits: Partial<Limits>;
  approval_gates: Gate[];
  tasks: Task[];
}

export interface Criterion {
  id: string;
  text: string;
  check_ids: string[];
  human: boolean;
  /** The reviewer rules on it. */
  review?: true;
}

/** Globs, relative to the project folder. An empty `allowed` is the whole repository. */
export interface Scope {
  allowed: string[];
  prohibited: string[];
  may_change_checks: string[];
}

interface Runnable {
  id: string;
  command: string[];
  /** Relative to the project folder. */
  cwd: string;
  timeout_seconds: number;
  runs: number;
  required_passes: number;
  parallel: boolean;
}

export type CommandCheck = Runnable & { kind: 'command' };
export type MetricCheck = Runnable & {
  kind: 'metric';
  pattern: string;
  at_most: number | null;
  at_least: number | null;
};
export type RunnableCheck = CommandCheck | MetricCheck;
export type Check = RunnableCheck | { kind: 'count'; id: string; iterations: number };

export interface Gate {
  id: string;
  description: string;
}

export interface SideEffect {
  description: string;
  approval_gate: string;
  idempotency_key: string;
}

export interface Task {
  id: string;
  deliverable: string;
  depends_on: string[];
  /** Globs that narrow the contract's scope. Empty leaves it as it is. */
  scope: string[];
  check_ids: string[];
  investigate: boolean;
  agent: string | null;
  side_effects: SideEffect[];
  rollback_plan: string | null;
}

export const LIMIT_NAMES = [
  'max_iterations',
  'max_reviews',
  'max_stalls',
  'max_recoveries',
  'max_minutes',
  'max_cost',
  'max_tokens',
  'max_wait_minutes',
] as const;
export type LimitName = (typeof LIMIT_NAMES)[number];
export type Limits = Record<LimitName, number>;

/** Tasks that the engine adds. A contract may not use their ids. */
export const FIX = 'FIX';
export const CLEANUP = 'CLEANUP';

export const DEFAULT_CHECK_TIMEOUT_SECONDS = 1800;

export function isRunnable(check: Check): check is RunnableCheck {
  return check.kind !== 'count';
}

/** The same command as one of `known`, more arguments aside. */
export function isAmong(check: RunnableCheck, known: readonly Check[]): boolean {
  return known
    .filter(isRunnable)
    .some(({ command, cwd }) => cwd === check.cwd && command.every((word, i) => word === check.command[i]));
}

export function commandCheck(id: string, command: string[], cwd = '.'): CommandCheck {
  const once = { runs: 1, required_passes: 1, parallel: false };
  return { kind: 'command', id, command, cwd, timeout_seconds: DEFAULT_CHECK_TIMEOUT_SECONDS, ...once };
}

export function plainTask(id: string, deliverable: string, checks: readonly Check[]): Task {
  return {
    id,
    deliverable,
    depends_on: [],
    scope: [],
    check_ids: checks.map((check) => check.id),
    investigate: false,
    agent: null,
    side_effects: [],
    rollback_plan: null,
  };
}

/** The smallest contract: the objective is its one task, and has every check. */
export function contractFor(objective: string, checks: Check[]): Contract {
  return {
    schema_version: 1,
    goal_id: null,
    objective,
    criteria: [],
    non_goals: [],
    constraints: [],
    success_mode: 'all',
    scope: { allowed: [], prohibited: [], may_change_checks: [] },
    checks,
    limits: {},
    approval_gates: [],
    tasks: [plainTask('T1', objective, checks)],
  };
}
