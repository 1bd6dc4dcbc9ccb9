// Any program as an agent: one JSON request on stdin, and the answer on the last line of stdout.
import * as z from 'zod';
import { oneLine } from '../core/base/text';
import type { CommandAgent } from '../core/model/agents';
import { type AgentRequest, type Failure, failure, type RawAnswer } from './agent';
import { converse, endedWithoutReply, type Ending, howItEnded, startAgent } from './agent-process';
import { parseJson } from './lines';
import { replyJsonSchema } from './reply-schema';
import { givesVerdict } from './roles';
import { figure } from './usage';

const REPORTED_ERROR = z.object({
  kind: z.enum(['rate_limit', 'outage', 'auth', 'other']).catch('other'),
  message: z.string().catch('It gave no reason.'),
  retry_at: z.string().nullable().catch(null),
});

const LAST_LINE = z.object({
  reply: z.unknown().optional(),
  error: z.preprocess((error) => (typeof error === 'string' ? { message: error } : error), REPORTED_ERROR.nullish()),
  usage: z.object({ tokens: figure, cost_usd: figure }).nullable().catch(null),
});

export async function callCommand(request: AgentRequest<CommandAgent>, program: string): Promise<RawAnswer> {
  const command = request.config.command.with(0, program);
  const agent = startAgent(request, command, { onStderr: (text) => request.onActivity(text) });
  let lastLine = '';
  const ending = await converse(agent, `${JSON.stringify(requestFor(request))}\n`, (lines) => {
    const text = lines.trimEnd();
    if (text === '') return;
    if (mayBeAnswer(lastLine)) request.onActivity(lastLine);
    const lastBreak = text.lastIndexOf('\n');
    lastLine = text.slice(lastBreak + 1).trim();
    request.onActivity(mayBeAnswer(lastLine) ? text.slice(0, Math.max(0, lastBreak)) : text);
  });
  return turnFrom(request, lastLine, ending);
}

/** Such a line joins the transcript only once another has followed it. */
function mayBeAnswer(line: string): boolean {
  return line.startsWith('{');
}

function requestFor({ call, instructions, packet, rows }: AgentRequest): object {
  return {
    role: call.role,
    prompt: `${instructions}\n\n${packet}`,
    schema: replyJsonSchema(call.role),
    read_only: call.readOnly,
    task: call.task,
    findings: call.findings,
    step: call.step,
    rows,
    lens: call.lens,
  };
}

function turnFrom(request: AgentRequest, lastLine: string, ending: Ending): RawAnswer {
  const { call, signal } = request;
  const { reply, error, usage } = LAST_LINE.safeParse(parseJson(lastLine)).data ?? {};
  if (usage) request.onUsage({ tokens: usage.tokens && Math.round(usage.tokens), costUsd: usage.cost_usd });
  if (error) return reportedFailure(call.agent, error);
  if (reply === undefined) {
    if (mayBeAnswer(lastLine)) request.onActivity(lastLine);
    if (ending.code !== 0 || signal.aborted) return endedWithoutReply(request, ending);
    const found = lastLine === '' ? 'there was no output' : `it was: ${oneLine(lastLine)}`;
    return failure('invalid', `The last line of output must be one JSON object, {"reply": {…}}, but ${found}`);
  }
  // A verdict is evidence, and a reviewer that crashed gives none. Any other reply is put to the proof later.
  if (givesVerdict(call.role) && ending.code !== 0 && !signal.aborted) {
    return failure('crash', `${call.agent} ${howItEnded(ending)} after its reply, so the review does not count.`);
  }
  return { reply, denials: [], thread: null, effort: null };
}

function reportedFailure(agent: string, error: z.output<typeof REPORTED_ERROR>): Failure {
  const message = `${agent}: ${oneLine(error.message, 800)}`;
  if (error.kind !== 'rate_limit') return failure(error.kind === 'other' ? 'crash' : error.kind, message);
  const retryAt = Date.parse(error.retry_at ?? '');
  return failure('rate_limit', message, Number.isNaN(retryAt) ? null : retryAt);
}
