// Codex, through `codex exec`.
import type { CodexAgent } from '../../core/model/agents';
import { repositoryTop } from '../../system/repository-top';
import { type AgentRequest, type Failure, failure, type RawAnswer } from '../agent';
import { converse, endedWithoutReply, startAgent } from '../agent-process';
import { parseJson } from '../lines';
import { type Attempt, refusalIn, withOptionsItKnows } from '../optional-arguments';
import { replyIn } from '../reply-text';
import { serviceFailure } from '../service-errors';
import { shareOf } from '../usage';
import { codexEffort, EFFORT, INSTRUCTIONS, optionalArguments, requiredArguments, sandboxFor } from './arguments';
import { CODEX_EVENT, type CodexEvent, describeEvent } from './events';
import { ownSettings } from './own-settings';
import { permissiveRulesFile, withoutMcpServers } from './read-only';
import { leavingNoMountPoints, sandboxFailure, sandboxRefusalIn, whySandboxFails } from './sandbox';

const IGNORE_RULES = '--ignore-rules';
const UPDATE = 'npm install -g @openai/codex@latest';
const LOG_IN = 'To log in, run: codex login';

interface Heard {
  threadId: string | null;
  lastMessage: string;
  end: Extract<CodexEvent, { type: 'turn.completed' | 'turn.failed' }> | null;
  /** The ids of the commands and tool calls under way. */
  running: Set<string>;
  ranCommand: boolean;
  /** The line of its log that says that the sandbox let a command not even start. */
  sandboxRefusal: string | null;
}

type Session = Heard & Attempt;

export async function callCodex(request: AgentRequest<CodexAgent>, program: string): Promise<RawAnswer> {
  const sandbox = sandboxFor(request);
  if (sandbox === 'danger-full-access') return takeTurn(request, program);
  const trouble = await whySandboxFails(request, program, request.config.extra_args);
  if (trouble !== null) return failure('missing', trouble);
  const writable = sandbox === 'read-only' ? [] : [request.cwd, await repositoryTop(request.cwd)];
  return leavingNoMountPoints(writable, () => takeTurn(request, program));
}

async function takeTurn(request: AgentRequest<CodexAgent>, program: string): Promise<RawAnswer> {
  const { config, call, instructions, packet } = request;
  const mcpOff = call.readOnly ? await withoutMcpServers(request, program, config.extra_args) : [];
  const escapeRoute = call.readOnly ? await permissiveRulesFile(request.env) : null;
  // Where there is a rule to ignore, a Codex that cannot do so must refuse to start.
  const required = await requiredArguments(request, escapeRoute === null ? mcpOff : [...mcpOff, IGNORE_RULES]);
  const own = await ownSettings(request.env);
  const options = optionalArguments(request, own);
  if (call.readOnly && escapeRoute === null) options[IGNORE_RULES] = [IGNORE_RULES];

  const session = await withOptionsItKnows(options, async (known) => {
    const command = [program, 'exec', ...Object.values(known).flat(), ...required];
    const prompt = INSTRUCTIONS in known ? packet : `${instructions}\n\n${packet}`;
    const effort = EFFORT in known ? codexEffort(request, own) : null;
    return { ...(await listen(request, command, prompt)), effort };
  });
  return session.began ? turnFrom(request, session, session.effort) : neverBegan(request, session, escapeRoute);
}

async function listen(request: AgentRequest, command: string[], prompt: string): Promise<Session> {
  const heard: Heard = {
    threadId: null,
    lastMessage: '',
    end: null,
    running: new Set(),
    ranCommand: false,
    sandboxRefusal: null,
  };
  const onStderr = (log: string): void => void (heard.sandboxRefusal ??= sandboxRefusalIn(log));
  const agent = startAgent(request, command, { onStderr });
  const ending = await converse(agent, prompt, (lines) => {
    for (const line of lines.split('\n')) {
      const event = CODEX_EVENT.safeParse(parseJson(line)).data;
      if (!event) continue;
      hear(heard, event);
      request.onActivity(describeEvent(event, request.cwd));
    }
    request.onSignOfLife(heard.running.size > 0);
    if (isAnotherThread(request, heard)) agent.stop();
    if (heard.end) agent.dismiss();
  });
  return { ...heard, began: heard.threadId !== null, ending };
}

function hear(heard: Heard, event: CodexEvent): void {
  if (event.type === 'thread.started') heard.threadId = event.thread_id;
  else if (event.type === 'turn.completed' || event.type === 'turn.failed') heard.end = event;
  else if (event.type === 'item.completed' && event.item.type === 'agent_message') heard.lastMessage = event.item.text;
  else if ('item' in event && (event.item.type === 'command_execution' || event.item.type === 'mcp_tool_call')) {
    const { item } = event;
    if (event.type === 'item.started') return void heard.running.add(item.id);
    heard.running.delete(item.id);
    if (item.type !== 'command_execution') return;
    const refusal = item.exit_code === 0 ? null : sandboxRefusalIn(item.aggregated_output);
    heard.sandboxRefusal ??= refusal;
    heard.ranCommand ||= refusal === null && item.exit_code !== null;
  }
}

/** Asked for a thread that it does not have, Codex may silently start one that knows nothing of the earlier rounds. */
function isAnotherThread({ thread }: AgentRequest, { threadId }: Heard): boolean {
  return thread !== null && threadId !== null && threadId !== thread.id;
}

function lostThread({ call }: AgentRequest): Failure {
  return failure('lost_thread', `${call.agent} no longer has the conversation that it was to continue.`);
}

function turnFrom(request: AgentRequest, session: Session, effort: string | null): RawAnswer {
  const { end, threadId } = session;
  if (isAnotherThread(request, session)) return lostThread(request);
  if (end === null) return endedWithoutReply(request, session.ending);
  if (end.type === 'turn.failed') return serviceFailure(request, end.error.message, LOG_IN);

  const tokens = end.usage && (end.usage.input_tokens ?? 0) + (end.usage.output_tokens ?? 0);
  request.onUsage({ tokens: shareOf(tokens, request.thread?.tokens), costUsd: null });
  // It can read a file only with a command, and it answers all the same.
  if (session.sandboxRefusal !== null && !session.ranCommand)
    return failure('missing', sandboxFailure(session.sandboxRefusal));
  const answer = replyIn(session.lastMessage);
  if ('fault' in answer) return answer;
  return { ...answer, denials: [], thread: threadId === null ? null : { id: threadId, tokens, costUsd: null }, effort };
}

function neverBegan(request: AgentRequest, { ending }: Session, escapeRoute: string | null): Failure {
  const { agent } = request.call;
  if (request.thread && /thread\/resume|no rollout found/.test(ending.stderr)) return lostThread(request);
  const refusal = refusalIn(ending);
  if (refusal === null) return endedWithoutReply(request, ending);
  if (escapeRoute !== null && refusal.includes(IGNORE_RULES)) {
    const cause = `This version of ${agent} cannot be kept read-only while ${escapeRoute} allows commands.`;
    return failure('missing', `${cause} Update it: ${UPDATE}`);
  }
  const remedy = `Check agents.${agent}.extra_args, or update it: ${UPDATE}`;
  return failure('missing', `${agent} refused its arguments (${refusal}). ${remedy}`);
}
