// A request as it arrives from another process. The engine judges its values, and this its shape.
import * as z from 'zod';
import { LIMIT_NAMES } from '../../core/contract/contract';
import type { Request } from '../../core/model/inputs';

const [text, texts, number] = [z.string(), z.array(z.string()), z.number()];
const objectId = text.regex(/^[0-9a-f]{40,64}$/).nullable();
const limits = z.partialRecord(z.enum(LIMIT_NAMES), number);
const runnable = {
  id: text,
  command: texts,
  cwd: text,
  timeout_seconds: number,
  runs: number,
  required_passes: number,
  parallel: z.boolean(),
};

const check = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('command'), ...runnable }),
  z.object({
    kind: z.literal('metric'),
    ...runnable,
    pattern: text,
    at_most: number.nullable(),
    at_least: number.nullable(),
  }),
  z.object({ kind: z.literal('count'), id: text, iterations: number }),
]);

const profile = z.object({
  workers: number,
  isolation: z.enum(['in-place', 'worktree']),
  review_depth: z.enum(['standard', 'thorough']),
  cleanup: z.boolean(),
  expected_files: number.nullable(),
  task_sizes: z.array(z.object({ id: text, size: z.enum(['S', 'M', 'L']) })),
});

const request = <Type extends Request['type'], Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<Shape & { type: z.ZodLiteral<Type> }> => z.object({ ...shape, type: z.literal(type) });

const REQUESTS = {
  answer: request('answer', {
    decision: text,
    option: text,
    note: text.optional(),
    planHash: text.optional(),
    profile: profile.partial().optional(),
    limits: limits.optional(),
    parts: z.array(z.object({ id: text, note: text })).optional(),
    only: texts.optional(),
  }),
  comment: request('comment', {
    comments: z.array(
      z.object({
        text,
        file: text.nullable(),
        line: number.nullable(),
        quote: text.nullable(),
        confirmed: z.boolean(),
        tree: objectId,
      }),
    ),
  }),
  'reject-findings': request('reject-findings', { findings: texts, reason: text }),
  steer: request('steer', { text, finding: text.optional() }),
  'set-rope': request('set-rope', { rope: number }),
  'set-limits': request('set-limits', { limits }),
  amend: request('amend', {
    checks: z.array(check),
    scope: z.object({ allowed: texts, prohibited: texts, may_change_checks: texts }),
    limits,
    tasks: z.array(z.object({ id: text, check_ids: texts, scope: texts })),
  }),
  'retry-now': request('retry-now', {}),
  'files-saved': request('files-saved', { paths: texts }),
  'files-edited': request('files-edited', {
    edits: z.array(z.object({ path: text, before: objectId, after: objectId })),
  }),
  pause: request('pause', {}),
  cancel: request('cancel', {}),
} satisfies { [Type in Request['type']]: z.ZodType<Extract<Request, { type: Type }>> };

export const REQUEST_SCHEMA: z.ZodType<Request> = z.union(Object.values(REQUESTS));
