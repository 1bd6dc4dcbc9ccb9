// What each role answers. On reading, a missing list is empty, a missing value is null and an unknown field is ignored.
import * as z from 'zod';
import type { Role } from './setup';

const optional = <T extends z.ZodType>(schema: T): z.ZodDefault<z.ZodNullable<T>> => schema.nullable().default(null);

function or<T extends z.ZodType>(schema: T, fallback: () => z.output<T>): z.ZodType<NonNullable<z.output<T>>> {
  return schema.nullish().transform((value) => (value ?? fallback()) as NonNullable<z.output<T>>);
}

const list = <T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> => or(z.array(item), () => []);
const text = or(z.string(), () => '');
const texts = list(z.string());
const salience = or(z.int().min(1).max(5), () => 2);
const findingId = optional(z.string().trim()).transform((id) => (id === '' ? null : id));
const responses = list(z.object({ id: z.string(), response: z.enum(['fixed', 'disputed']), note: text }));
const prior = list(z.object({ id: z.string(), state: z.enum(['fixed', 'open']), evidence: text }));
const requirements = { criteria: texts, non_goals: texts, constraints: texts, assumptions: texts };

const finding = {
  severity: z.enum(['H', 'M', 'L']),
  claim: z.string().trim().min(1),
  required_action: text,
  salience,
  supersedes: findingId,
  duplicate_of: findingId,
};

const worker = z.object({
  status: z.enum(['done', 'continue', 'blocked', 'question']),
  summary: text,
  responses,
  choices: list(z.object({ text: z.string(), salience })),
  triggers: texts,
  proves: list(z.object({ criterion: z.string(), tests: texts })),
  behaviour: optional(z.enum(['changed', 'unchanged'])),
  commit: optional(z.object({ subject: text, body: text })),
});

const reviewer = z.object({
  verdict: z.enum(['approve', 'reject', 'could_not_review']),
  summary: text,
  findings: list(
    z.object({ ...finding, file: optional(z.string()), line: optional(z.int()), quote: optional(z.string()) }),
  ),
  prior,
  criteria: list(z.object({ id: z.string(), met: z.boolean(), quote: text })),
});

const router = z.object({
  route: z.enum(['plan', 'quick', 'interview']),
  reason: text,
  mode: optional(z.enum(['light', 'standard', 'thorough'])),
  triggers: texts,
  rows: texts,
  questions: texts,
  explore: texts,
  gaps: texts,
  spec: optional(z.string()),
  show_plan: or(z.boolean(), () => false),
  ...requirements,
});

const note = z.object({ summary: z.string(), questions: texts });

const planner = z.object({
  step: z.enum(['draft', 'dispose']),
  // The contract's own validation reads this, so that the planner hears every problem at once.
  contract: optional(z.record(z.string(), z.unknown())),
  sections: list(z.object({ row: z.string(), text })),
  profile: optional(
    z.object({
      workers: optional(z.int().min(1).max(3)),
      isolation: optional(z.enum(['in-place', 'worktree'])),
      review_depth: optional(z.enum(['standard', 'thorough'])),
      cleanup: optional(z.boolean()),
      expected_files: optional(z.int().min(1)),
      task_sizes: list(z.object({ id: z.string(), size: z.enum(['S', 'M', 'L']) })),
    }),
  ),
  open_decisions: texts,
  fixes: list(z.object({ id: z.string(), change: text, row: text })),
  responses,
  dispositions: list(
    z.object({
      id: z.string(),
      disposition: z.enum(['accepted', 'rejected', 'deferred', 'direction_change']),
      reason: text,
    }),
  ),
});

const planReviewer = z.object({
  verdict: z.enum(['approve', 'iterate', 'reject', 'could_not_review']),
  summary: text,
  direction_change: optional(z.union([z.string(), z.boolean()])),
  findings: list(
    z.object({ ...finding, blocking: or(z.boolean(), () => false), basis: text, row: text, consequence: text }),
  ),
  prior,
});

export const REPLY_SCHEMAS = {
  worker,
  reviewer,
  self_reviewer: reviewer,
  recovery: z.object({ action: z.enum(['retry', 'stop']), hypothesis: text }),
  router,
  explorer: note,
  analyst: note.extend(requirements),
  ideator: note,
  planner,
  plan_reviewer: planReviewer,
} satisfies Record<Role, z.ZodType>;

export type Reply<R extends Role = Role> = z.output<(typeof REPLY_SCHEMAS)[R]>;
