// Any agent that speaks the Agent Client Protocol, such as OpenCode or Gemini CLI.
import * as acp from '@agentclientprotocol/sdk';
import { messageOf } from '../../core/base/errors';
import type { AcpAgent } from '../../core/model/agents';
import { traitsOf } from '../../core/model/known-agents';
import { repositoryTop } from '../../system/repository-top';
import { type AgentRequest, type Failure, failure, type RawAnswer } from '../agent';
import { endedWithoutReply, startAgent } from '../agent-process';
import { replyJsonSchema } from '../reply-schema';
import { replyIn } from '../reply-text';
import { accessOf } from '../roles';
import { contextFull, serviceFailure } from '../service-errors';
import { loginRemedy, withConnection } from './connection';
import { Listener } from './listener';
import { readOnlyEnvironment } from './permissions';

const AUTH_REQUIRED = -32000;
/** Some agents end their turn at a denial, and have to be told to go on. */
const MOST_NUDGES = 3;
const NUDGE = 'That action was denied. Go on without it if you can, and end with the JSON object that was asked for.';

interface Conversation {
  request: AgentRequest;
  peer: acp.ClientContext;
  hello: acp.InitializeResponse;
  listener: Listener;
  /** Loading a session replays its history, which is no part of this call. */
  startListening(): void;
}

export async function callAcp(request: AgentRequest<AcpAgent>, program: string): Promise<RawAnswer> {
  const top = await repositoryTop(request.cwd);
  const onlyReads = accessOf(request) === 'read-only';
  const command = [
    ...request.config.command.with(0, program),
    ...(onlyReads ? (traitsOf(request.config).readOnly ?? []) : []),
  ];
  const agent = startAgent(request, command, { env: onlyReads ? readOnlyEnvironment(request.env) : {} });
  const breach = new AbortController();
  const listener = new Listener(request, top, ({ subject, paths }) => {
    breach.abort(paths[0] ?? subject);
    agent.stop();
  });
  let listening = false;
  const startListening = (): void => void (listening = true);
  const client = acp
    .client({ name: 'belay' })
    .onRequest('session/request_permission', ({ params }) => listener.decide(params))
    .onNotification('session/update', ({ params }) => {
      if (listening) listener.hear(params.update);
    });

  const turn = await withConnection(client, agent, (peer, hello) =>
    takeTurn({ request, peer, hello, listener, startListening }).catch((error: unknown) => {
      if (error instanceof acp.RequestError) return refusal(request, hello, error);
      throw error;
    }),
  ).catch(async (error: unknown) => {
    request.onActivity(messageOf(error));
    return endedWithoutReply(request, await agent.ended);
  });
  return breach.signal.aborted ? wroteUnasked(request, String(breach.signal.reason)) : turn;
}

async function takeTurn(conversation: Conversation): Promise<RawAnswer> {
  const { request, hello, listener } = conversation;
  const sessionId = await openSession(conversation);
  if (sessionId === null) return failure('lost_thread', `${request.call.agent} could not reopen its conversation.`);
  conversation.startListening();
  const answer = await askForReply(conversation, sessionId, promptFor(request), MOST_NUDGES);
  if ('fault' in answer) return answer;
  return {
    ...answer,
    denials: request.call.readOnly ? [] : [...new Set(listener.denials)],
    thread: reopenMethod(hello) && { id: sessionId, tokens: null, costUsd: listener.costUsd },
    effort: null,
  };
}

function reopenMethod({ agentCapabilities }: acp.InitializeResponse): 'session/resume' | 'session/load' | null {
  if (agentCapabilities?.sessionCapabilities?.resume) return 'session/resume';
  return agentCapabilities?.loadSession ? 'session/load' : null;
}

/** Null when the thread that was to be continued is gone. */
async function openSession({ request, peer, hello }: Conversation): Promise<string | null> {
  const place = { cwd: request.cwd, mcpServers: [] };
  if (request.thread === null) return (await peer.request<acp.NewSessionResponse>('session/new', place)).sessionId;
  const sessionId = request.thread.id;
  const method = reopenMethod(hello);
  if (method === null) return null;
  try {
    await peer.request(method, { ...place, sessionId });
    return sessionId;
  } catch (error) {
    if (error instanceof acp.RequestError && error.code !== AUTH_REQUIRED) return null;
    throw error;
  }
}

async function askForReply(
  conversation: Conversation,
  sessionId: string,
  text: string,
  nudgesLeft: number,
): Promise<{ reply: unknown } | Failure> {
  const { request, peer, hello, listener } = conversation;
  const denialsBefore = listener.denials.length;
  const response = await peer.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
  const { stopReason } = response;
  listener.hearResponse(response);
  const answer = replyIn(listener.takeMessage());
  if ('fault' in answer && listener.error !== null) return serviceFailure(request, listener.error, loginRemedy(hello));
  if ('fault' in answer && listener.denials.length > denialsBefore && nudgesLeft > 0) {
    return askForReply(conversation, sessionId, NUDGE, nudgesLeft - 1);
  }
  if (stopReason === 'end_turn') return answer;
  const message = `${request.call.agent} stopped before it finished (${stopReason}).`;
  return stopReason === 'max_tokens' ? contextFull(request, message) : failure('crash', message);
}

/** The protocol has no field for a reply's schema. */
function promptFor({ instructions, packet, call }: AgentRequest): string {
  const demand = 'End your last message with one JSON object that fits this JSON Schema, and write nothing after it.';
  return [instructions, packet, demand, JSON.stringify(replyJsonSchema(call.role))].join('\n\n');
}

function refusal(request: AgentRequest, hello: acp.InitializeResponse, error: acp.RequestError): Failure {
  const details = error.data === undefined ? '' : ` ${JSON.stringify(error.data)}`;
  return error.code === AUTH_REQUIRED
    ? failure('auth', `${request.call.agent}: ${error.message}\n${loginRemedy(hello)}`)
    : serviceFailure(request, error.message + details, loginRemedy(hello));
}

function wroteUnasked({ call }: AgentRequest, file: string): Failure {
  const remedy = 'Set it to ask before it edits, or give this role to another agent.';
  return failure('missing', `${call.agent} changed ${file} without asking, in a role that is read-only. ${remedy}`);
}
