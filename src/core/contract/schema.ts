// A contract as it is written. contract.ts has it as the engine reads it.
import * as z from 'zod';
import type { LimitName } from './contract';
import { amount, command, id, name, needed, optional, text, wholeNumber } from './fields';

const ids = z.array(id);
const globs = z.array(name);
const bound = z.number('Use a finite number, without quotes or a unit.');
const checkIds = { aliases: ['predicate_ids'], mistakes: ['checks', 'check', 'predicates'] };

export const CHECK_SCHEMA = z.strictObject({
  id: needed(id, 'A short name by which tasks and criteria refer to the check.', { mistakes: ['name'] }),
  kind: optional(
    z.enum(['command', 'metric', 'count']),
    'command (the default) passes on exit 0. metric also compares a number in the output with a bound. count holds after a number of iterations.',
    { mistakes: ['type'] },
  ),
  command: optional(command, 'The program and its arguments, such as ["npm", "test"]. No shell is used.', {
    mistakes: ['cmd', 'run', 'argv', 'script'],
  }),
  cwd: optional(name, 'Where it runs, relative to the project folder. The default is ".".', { mistakes: ['dir'] }),
  timeout_seconds: optional(amount, 'How long one run may take. The default is 1800.', { mistakes: ['timeout'] }),
  runs: optional(wholeNumber(1), 'How many times to run it, for a flaky check. The default is 1.'),
  required_passes: optional(wholeNumber(1), 'How many of those runs must pass. The default is all of them.'),
  parallel: optional(z.boolean(), 'Whether it may run at the same time as other checks. The default is false.'),
  pattern: optional(text, 'For a metric: a regular expression whose first group captures the number.'),
  at_most: optional(bound, 'For a metric: the highest value that passes.', { mistakes: ['max'] }),
  at_least: optional(bound, 'For a metric: the lowest value that passes.', { mistakes: ['min'] }),
  iterations: optional(wholeNumber(1), 'For a count: how many iterations it needs.', { aliases: ['count'] }),
});

export const LIMITS_SCHEMA = z.strictObject({
  max_iterations: optional(wholeNumber(1), 'Worker turns in the whole run.'),
  max_reviews: optional(wholeNumber(1), 'Review rounds, however many reviewers each has.'),
  max_stalls: optional(wholeNumber(1), 'Iterations in a row without progress that block a task.'),
  max_recoveries: optional(wholeNumber(0), 'Calls for a hypothesis about a failing check. 0 turns them off.'),
  max_minutes: optional(amount, 'Minutes of agent work. Waiting, sleep and the checks are not charged.'),
  max_cost: optional(amount, 'US dollars, as far as the agents report them.'),
  max_tokens: optional(wholeNumber(1), 'Tokens, as far as the agents report them.'),
  max_wait_minutes: optional(
    z.number('Use a finite number of minutes, 0 or more.').min(0),
    'The longest that one call waits, in all, for quotas and outages, in minutes. 0 never waits.',
  ),
} satisfies Record<LimitName, z.ZodType>);

const criterion = z.strictObject({
  id: needed(id, 'A short name, such as AC-1.'),
  text: needed(text, 'What must be true when the work is done.', { mistakes: ['description'] }),
  check_ids: optional(ids, 'The checks that prove it.', checkIds),
  human: optional(z.boolean(), 'True when no command can judge it. The person signs it at the end.'),
  review: optional(z.boolean(), 'True when reading the change can judge it. The reviewer rules on it.'),
});

const scope = z.strictObject({
  allowed: optional(globs, 'Globs of the files that may change. Empty allows the whole repository.', {
    mistakes: ['include'],
  }),
  prohibited: optional(globs, 'Globs of the files that must not change.', {
    mistakes: ['exclude', 'forbidden', 'denied'],
  }),
  may_change_checks: optional(globs, 'Globs of tests and check definitions that are exempt from the guard.'),
});

const gate = z.strictObject({
  id: needed(id, 'A short name by which side effects refer to the gate.'),
  description: needed(text, 'What the person is asked to approve.'),
});

const sideEffect = z.strictObject({
  description: needed(text, 'What the task does that cannot be taken back.'),
  approval_gate: needed(id, 'The id of the gate, in approval_gates, that the person must open first.', {
    mistakes: ['gate'],
  }),
  idempotency_key: needed(name, 'A name for this one effect, so that no later run repeats it unasked.', {
    mistakes: ['key'],
  }),
});

const task = z.strictObject({
  id: needed(id, 'A short name, such as T1. FIX and CLEANUP are reserved.'),
  deliverable: needed(text, 'What exists when the task is done. It should fit one agent turn.', {
    mistakes: ['title', 'description', 'name', 'text'],
  }),
  depends_on: optional(ids, 'The tasks that must be done first.', {
    mistakes: ['dependencies', 'depends', 'deps', 'needs', 'after'],
  }),
  scope: optional(globs, "Globs that narrow the contract's scope. Tasks with disjoint scopes may run in parallel."),
  check_ids: optional(
    ids,
    'The checks that prove the task. An investigation needs none, nor does a task whose scope is documentation.',
    checkIds,
  ),
  investigate: optional(z.boolean(), 'True for a read-only task, whose answer goes to the tasks that depend on it.'),
  agent: optional(name, 'A configured agent to use instead of the usual worker.'),
  side_effects: optional(z.array(sideEffect), 'What it does that cannot be taken back. It waits for their gates.'),
  rollback_plan: optional(text, 'Shown to the person if the task is blocked. It is never run.'),
});

const CHECKS = 'The commands that prove the work. An empty list leaves the run to rest on review alone.';

export const CONTRACT_SCHEMA = z.strictObject({
  schema_version: optional(z.literal(1, 'Use 1, without quotes.'), 'The version of this format: 1.', {
    mistakes: ['version'],
  }),
  goal_id: optional(name, 'A short name for the goal.'),
  objective: needed(text, 'What the run is to achieve.', { mistakes: ['goal'] }),
  criteria: optional(z.array(criterion), 'Acceptance criteria, each proved by checks, or marked review or human.', {
    mistakes: ['acceptance_criteria'],
  }),
  non_goals: optional(z.array(text), 'What is not to be done.'),
  constraints: optional(z.array(text), 'Rules that every task must keep.'),
  success_mode: optional(
    z.enum(['all', 'any']),
    'all (the default) needs every task and check. any needs one check gone from failing to passing.',
  ),
  scope: optional(scope, 'Which files may change, relative to the project folder.'),
  checks: needed(z.array(CHECK_SCHEMA), CHECKS, { aliases: ['predicates'] }),
  limits: optional(LIMITS_SCHEMA, 'When the run stops as exhausted. Defaults depend on the number of tasks.'),
  approval_gates: optional(z.array(gate), 'Approvals that side effects wait for.', { mistakes: ['gates'] }),
  tasks: optional(z.array(task), 'An acyclic graph. Without it, the objective is the one task and has every check.'),
});

const draftCheck = CHECK_SCHEMA.omit({ iterations: true }).extend({
  kind: optional(z.enum(['command', 'metric']), 'command passes on exit 0. metric also needs a pattern and a bound.'),
  command: CHECK_SCHEMA.shape.command.unwrap().describe('The program and its arguments. No shell is used.'),
});

/** What a planner is asked for. Limits are the person's to set, and a count proves nothing. */
export const DRAFT_CONTRACT_SCHEMA: z.ZodType = CONTRACT_SCHEMA.omit({
  schema_version: true,
  goal_id: true,
  limits: true,
}).extend({ checks: needed(z.array(draftCheck), CHECKS) });

export type WrittenCheck = z.output<typeof CHECK_SCHEMA>;
export type WrittenTask = z.output<typeof task>;
export type WrittenContract = z.output<typeof CONTRACT_SCHEMA>;
