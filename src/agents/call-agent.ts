// The one way in: any agent, any role, and a checked reply or a fault.
import { maskSecrets } from '../core/base/secrets';
import { clip, inert } from '../core/base/text';
import { REPLY_SCHEMAS } from '../core/model/replies';
import { type AgentOutcome, type AgentRequest, failure, type RawAnswer } from './agent';
import { callClaude } from './claude/adapter';
import { callCodex } from './codex/adapter';
import { callCommand } from './command';
import { locateAgent, programOf } from './discovery';

const MOST_ERRORS_SHOWN = 20;
const LONGEST_FAULT_CHARS = 4000;

/** Never throws for an agent's misbehaviour. Timeouts are the caller's, through `request.signal`. */
export async function callAgent(request: AgentRequest): Promise<AgentOutcome> {
  const onActivity = (text: string): void => {
    if (text !== '') request.onActivity(inert(text));
  };
  const raw = await callAdapter({ ...request, onActivity });
  const outcome = 'fault' in raw ? raw : checkReply(request, raw);
  if ('answer' in outcome) return outcome;
  const message = clip(maskSecrets(inert(outcome.fault.message), request.env), LONGEST_FAULT_CHARS);
  return { fault: { ...outcome.fault, message } };
}

async function callAdapter(request: AgentRequest): Promise<RawAnswer> {
  const { config } = request;
  // Starting a program that was not found gives the precise reason.
  const program = (await locateAgent(config, request.cwd, request.env)) ?? programOf(config);
  switch (config.type) {
    case 'claude':
      return callClaude({ ...request, config }, program);
    case 'codex':
      return callCodex({ ...request, config }, program);
    case 'acp':
      // The protocol's library is slow to load, and most runs never need it.
      return (await import('./acp/adapter')).callAcp({ ...request, config }, program);
    case 'command':
      return callCommand({ ...request, config }, program);
  }
}

function checkReply({ call }: AgentRequest, raw: Extract<RawAnswer, { reply: unknown }>): AgentOutcome {
  const parsed = REPLY_SCHEMAS[call.role].safeParse(raw.reply);
  if (parsed.success) return { answer: { ...raw, reply: parsed.data } };
  const errors = parsed.error.issues
    .slice(0, MOST_ERRORS_SHOWN)
    .map(({ path, message }) => `${['reply', ...path].join('.')}: ${message}`);
  return failure('invalid', `The reply does not fit the schema. ${errors.join('; ')}`);
}
