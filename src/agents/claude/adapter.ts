// Claude Code, in print mode.
import type { ClaudeAgent } from '../../core/model/agents';
import { outputLines, ranLine, toolLine } from '../activity';
import { type AgentRequest, failure, type RawAnswer } from '../agent';
import { converse, endedWithoutReply, startAgent } from '../agent-process';
import { parseJson } from '../lines';
import { type Attempt, refusalIn, withOptionsItKnows } from '../optional-arguments';
import { replyIn } from '../reply-text';
import { effortFor } from '../roles';
import { shareOf } from '../usage';
import { claudeArguments } from './arguments';
import { type Block, CLAUDE_EVENT, type ClaudeEvent, type ClaudeResult } from './events';
import { autoUnavailable, claudeFailure, loggedOut, type Warnings } from './faults';
import { rulesToAllow } from './permissions';

/** Claude Code would run a prompt that began with a slash as a command. */
const OPENING = 'This request comes from Belay.\n\n';

interface Heard extends Warnings {
  began: boolean;
  keyRefused: boolean;
  /** It was asked for the mode `auto` and began in another, in which it could edit nothing. */
  lacksAuto: boolean;
  result: ClaudeResult | null;
  /** Each block of a message repeats the message's count. */
  lastMessage: string;
  tokens: number;
}

type Session = Heard & Attempt & { effort: string | null };

export async function callClaude(request: AgentRequest<ClaudeAgent>, program: string): Promise<RawAnswer> {
  const args = await claudeArguments(request);
  const effort = effortFor(request.config.effort, request.call.role);
  const options = {
    '--permission-prompts': ['--permission-prompts', 'none'],
    ...(effort !== null && { '--effort': ['--effort', effort] }),
  };
  const session = await withOptionsItKnows(options, async (known) => ({
    ...(await listen(request, [program, ...Object.values(known).flat(), ...args])),
    effort: '--effort' in known ? effort : null,
  }));
  if (session.lacksAuto) return autoUnavailable(request);
  return session.result ? turnFrom(request, session.result, session) : withoutResult(request, session);
}

async function listen(request: AgentRequest<ClaudeAgent>, command: string[]): Promise<Heard & Attempt> {
  const env = {
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
    CLAUDE_CODE_MAX_RETRIES: request.env.CLAUDE_CODE_MAX_RETRIES ?? '3',
  };
  const agent = startAgent(request, command, { env });
  const heard: Heard = {
    began: false,
    keyRefused: false,
    lacksAuto: false,
    result: null,
    apiError: '',
    quotaResetsAt: null,
    lastMessage: '',
    tokens: 0,
  };
  const ending = await converse(agent, OPENING + request.packet, (lines) => {
    for (const line of lines.split('\n')) {
      const event = CLAUDE_EVENT.safeParse(parseJson(line)).data;
      if (!event) continue;
      hear(request, heard, event);
      for (const text of describe(event, request.cwd)) request.onActivity(text);
    }
    // Left alone, it tries a refused key again and again.
    if (heard.keyRefused || heard.lacksAuto) agent.stop();
    if (heard.result) agent.dismiss();
  });
  return { ...heard, ending };
}

function hear(request: AgentRequest<ClaudeAgent>, heard: Heard, event: ClaudeEvent): void {
  heard.began = true;
  if (event.type === 'system' && event.subtype === 'api_retry') {
    heard.keyRefused ||= event.error_status === 401;
  } else if (event.type === 'system' && event.subtype === 'init') {
    heard.lacksAuto =
      !request.call.readOnly && request.config.permissions === 'auto' && event.permissionMode !== 'auto';
  } else if (event.type === 'assistant') {
    heard.apiError = event.error;
    if (event.message.id === heard.lastMessage || event.message.usage === 0) return;
    heard.lastMessage = event.message.id;
    heard.tokens += event.message.usage;
    request.onUsage({ tokens: heard.tokens, costUsd: null });
  } else if (event.type === 'rate_limit_event') {
    const { status, resetsAt } = event.rate_limit_info;
    heard.quotaResetsAt = status === 'rejected' && resetsAt !== null ? resetsAt * 1000 : null;
  } else if (event.type === 'result') {
    heard.result = event;
  }
}

function describe(event: ClaudeEvent, cwd: string): string[] {
  if (event.type === 'assistant') return event.message.content.map((block) => describeBlock(block, cwd));
  if (event.type === 'user') {
    return event.message.content.map((block) => (block?.type === 'tool_result' ? describeBlock(block, cwd) : ''));
  }
  if (event.type !== 'system') return [];
  if (event.subtype === 'api_retry') return [`The request failed (${event.error_status ?? event.error}).`];
  return event.subtype === 'model_fallback' ? [event.content] : [];
}

function describeBlock(block: Block | null, cwd: string): string {
  switch (block?.type) {
    case 'text':
      return block.text;
    case 'thinking':
      return block.thinking;
    case 'tool_use': {
      const { command, file_path, pattern, url, description } = block.input;
      if (block.name === 'StructuredOutput') return '';
      return command ? ranLine(command) : toolLine(block.name, file_path ?? pattern ?? url ?? description ?? '', cwd);
    }
    case 'tool_result':
      return block.is_error ? outputLines(block.content) : '';
    case undefined:
      return '';
  }
}

function turnFrom(request: AgentRequest, result: ClaudeResult, session: Session): RawAnswer {
  const totals = { tokens: result.modelUsage?.tokens ?? null, costUsd: result.total_cost_usd };
  request.onUsage(
    result.model_usage_since_last_result ?? {
      tokens: shareOf(totals.tokens, request.thread?.tokens),
      costUsd: shareOf(totals.costUsd, request.thread?.costUsd),
    },
  );
  const structured = result.structured_output ?? null;
  if (structured === null && (result.is_error || result.subtype !== 'success')) {
    return session.keyRefused || request.signal.aborted
      ? withoutResult(request, session)
      : claudeFailure(request, result, session);
  }
  const answer = structured === null ? replyIn(result.result) : { reply: structured };
  if ('fault' in answer) return answer;
  const denials = result.permission_denials.flatMap((denied) => rulesToAllow(denied.tool_name, denied.tool_input));
  return {
    ...answer,
    denials: request.call.readOnly ? [] : [...new Set(denials)],
    thread: result.session_id === '' ? null : { id: result.session_id, ...totals },
    effort: session.effort,
  };
}

function withoutResult(request: AgentRequest, { began, keyRefused, ending }: Session): RawAnswer {
  const { agent } = request.call;
  if (keyRefused) return loggedOut(request, 'the service refused its credentials (401).');
  if (ending.stderr.includes('cannot be used with root')) {
    const remedy = `Run Belay as another user, or set agents.${agent}.permissions to edits.`;
    return failure('missing', `${agent} refuses "permissions: full" as root. ${remedy}`);
  }
  const refusal = began ? null : refusalIn(ending);
  if (refusal === null) return endedWithoutReply(request, ending);
  const remedy = `Check agents.${agent}.extra_args, or run: claude update`;
  return failure('missing', `${agent} refused its arguments (${refusal}). ${remedy}`);
}
