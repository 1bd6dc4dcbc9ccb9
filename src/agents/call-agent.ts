// The one way in: any agent, any role, and a checked reply or a fault.
import { maskSecrets } from '../core/base/secrets';
import { clip, inert } from '../core/base/text';
import { programOf } from '../core/model/agents';
import { REPLY_SCHEMAS } from '../core/model/replies';
import { adapterFor } from './adapters';
import { type AgentOutcome, type AgentRequest, failure, type RawAnswer } from './agent';
import { locateAgent } from './discovery';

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
  const program = (await locateAgent(config, request.cwd, request.env)) ?? programOf(config).program;
  return adapterFor(config).call(request, program);
}

function checkReply({ call }: AgentRequest, raw: Extract<RawAnswer, { reply: unknown }>): AgentOutcome {
  const parsed = REPLY_SCHEMAS[call.role].safeParse(raw.reply);
  if (parsed.success) return { answer: { ...raw, reply: parsed.data } };
  const errors = parsed.error.issues
    .slice(0, MOST_ERRORS_SHOWN)
    .map(({ path, message }) => `${['reply', ...path].join('.')}: ${message}`);
  return failure('invalid', `The reply does not fit the schema. ${errors.join('; ')}`);
}
