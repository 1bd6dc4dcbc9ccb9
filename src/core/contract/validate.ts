import { completeCheck } from './check-rules';
import { CLEANUP, type Contract, FIX, plainTask, type Task } from './contract';
import { judgeContract, type Rules } from './contract-rules';
import { type Fault, isRecord } from './faults';
import { id as anyId } from './fields';
import { withSlashes } from './paths';
import { CONTRACT_SCHEMA, type WrittenContract, type WrittenTask } from './schema';
import { readShape, type Written } from './shape';

export type { Fault };

export const MAX_TASKS = 1000;
export const MAX_GOAL_BYTES = 200 * 1024;

export type Validation = { contract: Contract; faults: [] } | { contract: null; faults: Fault[] };

/** Finds every fault at once, or fills in the defaults. A null is an absent value. */
export function validateContract(raw: unknown, options: Rules & { written?: Written } = {}): Validation {
  const refusal = isRecord(raw) ? refuseOutright(raw) : null;
  if (refusal) return { contract: null, faults: [refusal] };
  const given = options.draft && isRecord(raw) ? { ...raw, limits: null } : raw;
  const { value, faults } = readShape(
    CONTRACT_SCHEMA,
    given,
    (salvaged, refuse) => judgeContract(salvaged, options, refuse),
    options.written,
  );
  return value ? { contract: complete(value), faults: [] } : { contract: null, faults };
}

export function isTaskId(name: string): boolean {
  return name !== FIX && name !== CLEANUP && anyId.safeParse(name).success;
}

export function tooManyTasks(count: number): string {
  return `There are ${count} tasks, over the limit of 1,000 tasks. Split the work into several runs.`;
}

/** Faults that make it pointless, or slow, to look for others. */
function refuseOutright({ schema_version: version, tasks, objective }: Record<string, unknown>): Fault | null {
  if (typeof version === 'number' && version > 1) {
    const message = `schema_version is ${version}, which is newer than this Belay reads. Update Belay, or write version 1.`;
    return { path: ['schema_version'], message };
  }
  if (Array.isArray(tasks) && tasks.length > MAX_TASKS) return { path: ['tasks'], message: tooManyTasks(tasks.length) };
  if (typeof objective === 'string' && new TextEncoder().encode(objective).length > MAX_GOAL_BYTES) {
    const message = 'objective is over the limit of 200 KB for a goal. Put the detail in a file, and name that file.';
    return { path: ['objective'], message };
  }
  return null;
}

const distinct = (ids: string[] = []): string[] => [...new Set(ids)];
const globs = (patterns: string[] = []): string[] => patterns.map(withSlashes);

function complete(written: WrittenContract): Contract {
  const { objective, scope, criteria = [], tasks = [] } = written;
  const checks = written.checks.map(completeCheck);
  return {
    schema_version: 1,
    goal_id: written.goal_id ?? null,
    objective,
    criteria: criteria.map(({ id, text, check_ids, human = false, review }) => ({
      id,
      text,
      check_ids: distinct(check_ids),
      human,
      // Absent unless it is set, so that a contract without it keeps its hash.
      ...(review && { review }),
    })),
    non_goals: written.non_goals ?? [],
    constraints: written.constraints ?? [],
    success_mode: written.success_mode ?? 'all',
    scope: {
      allowed: globs(scope?.allowed),
      prohibited: globs(scope?.prohibited),
      may_change_checks: globs(scope?.may_change_checks),
    },
    checks,
    limits: written.limits ?? {},
    approval_gates: written.approval_gates ?? [],
    tasks: tasks.length > 0 ? tasks.map(completeTask) : [plainTask('T1', objective, checks)],
  };
}

function completeTask(task: WrittenTask): Task {
  return {
    id: task.id,
    deliverable: task.deliverable,
    depends_on: distinct(task.depends_on),
    scope: globs(task.scope),
    check_ids: distinct(task.check_ids),
    investigate: task.investigate ?? false,
    agent: task.agent ?? null,
    side_effects: task.side_effects ?? [],
    rollback_plan: task.rollback_plan ?? null,
  };
}
