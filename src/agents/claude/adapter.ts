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
import { isProtected, rulesToAllow } from './permissions';

/** Claude Code would run a prompt that began with a slash as a command. */
const OPENING = 'This request comes from Belay.\n\n';

/** A subagent reports as it works, so its silence counts. */
const DELEGATING_TOOLS = ['Agent', 'Task'];

interface Heard extends Warnings {
  began: boolean;
  keyRefused: boolean;
  /** It was asked for the mode `auto` and began in another, in which it could edit nothing. */
  lacksAuto: boolean;
  result: ClaudeResult | null;
  /** Each block of a message repeats the message's count. */
  lastMessage: string;
  tokens: number;
  /** The ids of the tool calls that have no result yet. */
  running: Set<string>;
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
    running: new Set(),
  };
  const ending = await converse(agent, OPENING + request.packet, (lines) => {
    for (const line of lines.split('\n')) {
      const event = CLAUDE_EVENT.safeParse(parseJson(line)).data;
      if (!event) continue;
      hear(request, heard, event);
      for (const text of describe(event, request.cwd)) request.onActivity(text);
    }
    request.onSignOfLife(heard.running.size > 0);
    // Left alone, it tries a refused key again and again.
    if (heard.keyRefused || heard.lacksAuto) agent.stop();
    if (heard.result) agent.dismiss();
  });
  return { ...heard, ending };
}

function hear(request: AgentRequest<ClaudeAgent>, heard: Heard, event: ClaudeEvent): void {
  heard.began = true;
  for (const block of 'message' in event ? event.message.content : []) {
    if (block?.type === 'tool_use' && !DELEGATING_TOOLS.includes(block.name)) heard.running.add(block.id);
    if (block?.type === 'tool_result') heard.running.delete(block.tool_use_id);
  }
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
  return {
    ...answer,
    denials: request.call.readOnly ? [] : rulesToOffer(request, result),
    thread: result.session_id === '' ? null : { id: result.session_id, ...totals },
    effort: session.effort,
  };
}

/** A rule is not offered where it would change nothing, nor again once it has been given and refused all the same. */
function rulesToOffer(request: AgentRequest, { permission_denials }: ClaudeResult): string[] {
  const rules = permission_denials.flatMap(({ tool_name, tool_input }) => {
    if (!isProtected(tool_name, tool_input, request.cwd)) return rulesToAllow(tool_name, tool_input);
    const subject = tool_input.command ?? tool_input.file_path ?? '';
    request.onActivity(
      toolLine('Claude Code protects this from any rule, so it is left to you:', subject, request.cwd),
    );
    return [];
  });
  return [...new Set(rules)].filter((rule) => !request.allowedRules.includes(rule));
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
