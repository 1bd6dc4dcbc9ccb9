// The parts of Claude Code's event stream that Belay reads. Everything else in it is ignored.
import * as z from 'zod';
import { figure } from '../usage';
import { TOOL_INPUT } from './permissions';

const text = z.string().catch('');
const status = z.number().nullable().catch(null);
const count = figure.transform((value) => value ?? 0);

const BLOCK = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text }),
  z.object({ type: z.literal('thinking'), thinking: text }),
  z.object({ type: z.literal('tool_use'), id: text, name: text, input: TOOL_INPUT }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: text,
    is_error: z.boolean().catch(false),
    content: z
      .union([z.string(), z.array(z.object({ text })).transform((parts) => parts.map((p) => p.text).join(''))])
      .catch(''),
  }),
]);

const blocks = z.array(BLOCK.nullable().catch(null)).catch([]);

const MESSAGE_TOKENS = z
  .object({
    input_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
    output_tokens: count,
  })
  .transform((usage) => sum(Object.values(usage)));

/** Over every model that was used, which takes in subagents too. */
const MODEL_USAGE = z
  .record(
    z.string(),
    z.object({
      inputTokens: count,
      cacheCreationInputTokens: count,
      cacheReadInputTokens: count,
      outputTokens: count,
      costUSD: count,
    }),
  )
  .transform((models) => ({
    tokens: sum(
      Object.values(models).map(
        (used) => used.inputTokens + used.cacheCreationInputTokens + used.cacheReadInputTokens + used.outputTokens,
      ),
    ),
    costUsd: sum(Object.values(models).map((used) => used.costUSD)),
  }));

const RESULT = z.object({
  type: z.literal('result'),
  subtype: text,
  is_error: z.boolean().catch(false),
  session_id: text,
  result: text,
  errors: z.array(z.string()).catch([]),
  structured_output: z.unknown().optional(),
  terminal_reason: text,
  startup_failure_reason: text,
  api_error_status: status,
  permission_denials: z.array(z.object({ tool_name: z.string(), tool_input: TOOL_INPUT })).catch([]),
  /** These two add up over a thread. */
  total_cost_usd: figure,
  modelUsage: MODEL_USAGE.nullable().catch(null),
  model_usage_since_last_result: MODEL_USAGE.nullable().catch(null),
});

export const CLAUDE_EVENT = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('system'),
    subtype: text,
    error: text,
    error_status: status,
    content: text,
    permissionMode: text,
  }),
  z.object({
    type: z.literal('assistant'),
    error: text,
    message: z.object({ id: text, content: blocks, usage: MESSAGE_TOKENS.catch(0) }),
  }),
  z.object({ type: z.literal('user'), message: z.object({ content: blocks }) }),
  z.object({ type: z.literal('rate_limit_event'), rate_limit_info: z.object({ status: text, resetsAt: figure }) }),
  RESULT,
]);

export type ClaudeEvent = z.output<typeof CLAUDE_EVENT>;
export type ClaudeResult = z.output<typeof RESULT>;
export type Block = z.output<typeof BLOCK>;

function sum(figures: number[]): number {
  return figures.reduce((total, each) => total + each, 0);
}
