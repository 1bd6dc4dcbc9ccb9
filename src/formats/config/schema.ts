// One layer of the configuration, as it is written. Every key is optional in every layer.
import * as z from 'zod';
import {
  amount,
  command,
  commandOrNone,
  name,
  needed,
  optional,
  text,
  wholeNumber,
  word,
} from '../../core/contract/fields';
import { CHECK_SCHEMA, LIMITS_SCHEMA } from '../../core/contract/schema';
import { PERMISSIONS, TYPE_NAMES } from '../../core/model/agents';
import type { Role } from '../../core/model/setup';

const agent = z.strictObject({
  type: optional(
    z.enum(TYPE_NAMES),
    'How Belay talks to it: as Claude Code, as Codex, over the Agent Client Protocol, or with JSON on stdin and stdout.',
    { mistakes: ['kind'] },
  ),
  vendor: optional(
    name,
    "Who makes its model, for cross-vendor review. The default is anthropic, openai or the agent's name.",
  ),
  review_sandbox: optional(
    z.enum(['read-only', 'workspace-write', 'danger-full-access']),
    'What it may do as a reviewer. Wider than read-only, the default, it may run tools in a scratch copy.',
  ),
  command: optional(command, 'For acp and command: the program and its arguments.', { mistakes: ['cmd'] }),
  path: optional(name, 'For claude and codex: the program, by name or by full path.'),
  model: optional(name, "For claude and codex: the model. The default is the agent's own."),
  effort: optional(
    name,
    "For claude and codex: reasoning effort. The default is xhigh for reviews, else the agent's own.",
  ),
  permissions: optional(
    z.enum(PERMISSIONS),
    'For claude and codex: what it may do as a worker. The default is edits. auto and dontAsk are the Claude Code modes of those names.',
  ),
  allow: optional(z.array(text), 'For claude: more tools that a worker may use, such as "Bash(git log *)".'),
  extra_args: optional(z.array(word), 'For claude and codex: more arguments for every call.', { mistakes: ['args'] }),
});

const likeWorker = (job: string): z.ZodOptional<z.ZodString> =>
  optional(name, `${job} The default is the worker's agent.`);
const likeReviewer = (job: string): z.ZodOptional<z.ZodString> =>
  optional(name, `${job} The default is the reviewer's agent.`);

const roles = z.strictObject({
  worker: optional(name, 'The agent that does the tasks, and the only one that may write.'),
  reviewer: optional(
    name,
    "The agent that reviews the code. The default is an installed one from another vendor than the worker's.",
  ),
  self_reviewer: likeWorker('Reviews beside the reviewer, in converge and thorough runs.'),
  recovery: likeWorker('Gives a hypothesis when a check fails.'),
  router: likeWorker('Decides how a goal is planned.'),
  explorer: likeWorker('Gathers facts for a plan.'),
  analyst: likeWorker('Closes gaps in the requirements.'),
  planner: likeWorker('Drafts the plan.'),
  ideator: likeReviewer('Writes the second, independent plan in a converge run.'),
  plan_reviewer: likeReviewer('Reviews the plan.'),
} satisfies Record<Role, z.ZodType>);

const timeouts = z.strictObject({
  turn_seconds: optional(amount, 'How long one agent turn may take. The default is 3600.'),
  review_seconds: optional(amount, 'How long one review may take. The default is 1200.'),
});

const review = z.strictObject({
  require_cross_vendor: optional(
    z.boolean(),
    "Pause instead of letting the worker's vendor review. The default is false.",
  ),
  fallback: optional(name, 'The agent that reviews when the reviewer cannot.'),
  per_task: optional(z.boolean(), 'Review after each task, as well as at the end. The default is false.'),
  instructions: optional(z.string(), "What reviewers should know about the project's standards."),
});

const proof = z.strictObject({
  require_failing_test: optional(
    z.boolean(),
    'Block a change to source that no test shows, instead of labelling it. The default is false.',
  ),
});

const fallbacks = z.strictObject({
  worker: optional(z.array(name), 'For the worker and the roles that default to its agent, in order.'),
  reviewer: optional(z.array(name), 'For the reviewer, the plan reviewer and the ideator, in order.'),
});

const ntfy = z.strictObject({
  url: needed(
    z.string().refine(isServerAddress, 'Give the address of the server alone, such as https://ntfy.sh.'),
    "The ntfy server's address. There is no default.",
  ),
  topic: needed(
    // ntfy allows 64, and the topic for answers is 8 longer.
    name.regex(/^[\w-]{1,56}$/, 'Use up to 56 letters, digits, "-" and "_".'),
    'Whoever can read it can answer. Without an access token it has to be long and random.',
  ),
  token_env: optional(
    z
      .string()
      .regex(/^(?!tk_)[A-Za-z_]\w*$/, 'Give the name of the variable that holds the token, such as NTFY_TOKEN.'),
    'The name of the environment variable that holds an access token.',
    { mistakes: ['token'] },
  ),
});

function isServerAddress(address: string): boolean {
  return /^https?:\/\/[^\s@?#]+$/.test(address) && URL.canParse(address);
}

const notify = z.strictObject({
  ntfy: optional(ntfy, 'Sends decisions and endings to your phone, and takes answers from it.'),
  command: optional(commandOrNone, 'A program and its arguments. It gets the status JSON on stdin.'),
});

const check = CHECK_SCHEMA.extend({
  extra: optional(
    z.boolean(),
    'For a type check, linter or format check: if it already fails it may only get no worse, and if it cannot start it is left out. You are asked about neither.',
  ),
});

export const CONFIG_SCHEMA = z.strictObject({
  agents: optional(
    z.record(z.string(), agent),
    'Agents by name. claude, codex, copilot, gemini, qwen and opencode are predefined. Not in .belay.yaml.',
  ),
  roles: optional(roles, 'Which agent plays each role.'),
  fallbacks: optional(fallbacks, 'Agents that take over from one that has to be waited for longer than 5 minutes.'),
  escalation: optional(z.array(name), 'Agents that get a stalled task before it blocks, from weaker to stronger.'),
  checks: optional(z.array(check), "The project's checks. Without them, Belay proposes those that it detects."),
  setup: optional(z.array(command), 'Commands that prepare a new worktree, such as [[npm, ci]].'),
  prepare: optional(
    z.array(command),
    'Commands that run before the checks, wherever those run, such as [[npm, run, build]]. Without the key, Belay detects a build that the tests need.',
  ),
  guard: optional(z.array(name), 'Globs of more files that define the checks, such as fixtures.'),
  rope: optional(
    wholeNumber(0, 5),
    'You are asked about findings and choices whose salience is above it. The default is 3.',
  ),
  workers: optional(wholeNumber(1, 3), 'How many tasks may run at once. The default is 1, or what the plan says.'),
  isolation: optional(
    z.enum(['in-place', 'worktree']),
    'Whether the worker edits the checkout (the default, unless the plan says otherwise) or a worktree of its own.',
  ),
  limits: optional(LIMITS_SCHEMA, "When a run stops as exhausted. A contract's limits and flags outrank these."),
  timeouts: optional(timeouts, 'How long an agent call may take.'),
  review: optional(review, 'How code is reviewed.'),
  proof: optional(proof, 'What a run has to show before it succeeds.'),
  notify: optional(notify, 'How you are told that a decision is due or a run has ended. Not in .belay.yaml.'),
});

export type ConfigLayer = z.input<typeof CONFIG_SCHEMA>;
export type WrittenAgent = z.output<typeof agent>;
