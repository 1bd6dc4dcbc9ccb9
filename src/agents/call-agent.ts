// The one way in: any agent, any role, and a checked reply or a fault.
import { maskSecrets } from '../core/base/secrets';
import { clip, duration, inert } from '../core/base/text';
import { HIGHEST_EFFORT, programOf } from '../core/model/agents';
import { REPLY_SCHEMAS } from '../core/model/replies';
import { adapterFor } from './adapters';
import { type AgentOutcome, type DriversRequest, failure, type RawAnswer } from './agent';
import { locateAgent } from './discovery';
import { effortFor, NEXT_EFFORT_DOWN } from './roles';
import { LONGEST_SILENCE_MS, watchForSilence } from './silence';

const MOST_ERRORS_SHOWN = 20;
const LONGEST_FAULT_CHARS = 4000;

/** Never throws for an agent's misbehaviour. Timeouts are the caller's, through `request.signal`. */
export async function callAgent(request: DriversRequest): Promise<AgentOutcome> {
  const onActivity = (text: string): void => {
    if (text !== '') request.onActivity(inert(text));
  };
  const raw = await callAtAnEffortItTakes({ ...request, onActivity });
  const outcome = 'fault' in raw ? raw : checkReply(request, raw);
  if ('answer' in outcome) return outcome;
  const message = clip(maskSecrets(inert(outcome.fault.message), request.env), LONGEST_FAULT_CHARS);
  return { fault: { ...outcome.fault, message } };
}

async function callAtAnEffortItTakes(request: DriversRequest): Promise<RawAnswer> {
  const { config, call } = request;
  const first = await callAdapter(request);
  if (!('effort' in config) || effortFor(config.effort, call.role) !== HIGHEST_EFFORT || !refusesEffort(first))
    return first;
  request.onActivity(`The effort ${HIGHEST_EFFORT} was refused. Asking again at ${NEXT_EFFORT_DOWN}.`);
  const second = await callAdapter({ ...request, config: { ...config, effort: NEXT_EFFORT_DOWN } });
  return 'fault' in second ? second : { ...second, refusedEffort: HIGHEST_EFFORT };
}

/** Services and programs word it in many ways, and all of them name the value. */
function refusesEffort(raw: RawAnswer): boolean {
  return 'fault' in raw && ['crash', 'missing'].includes(raw.fault.kind) && raw.fault.message.includes(HIGHEST_EFFORT);
}

async function callAdapter(request: DriversRequest): Promise<RawAnswer> {
  const { config, call } = request;
  const adapter = adapterFor(config);
  // Starting a program that was not found gives the precise reason.
  const program = (await locateAgent(config, request.cwd, request.env)) ?? programOf(config).program;
  const silence = watchForSilence(adapter.streams ? LONGEST_SILENCE_MS : Infinity);
  try {
    const signal = AbortSignal.any([request.signal, silence.signal]);
    const raw = await adapter.call({ ...request, signal, onSignOfLife: silence.heard }, program);
    if (!('fault' in raw) || !silence.signal.aborted) return raw;
    return failure('timeout', `${call.agent} was silent for ${duration(LONGEST_SILENCE_MS)} with no command running.`);
  } finally {
    silence.stop();
  }
}

function checkReply({ call }: DriversRequest, raw: Extract<RawAnswer, { reply: unknown }>): AgentOutcome {
  const parsed = REPLY_SCHEMAS[call.role].safeParse(raw.reply);
  if (parsed.success) return { answer: { ...raw, reply: parsed.data } };
  const errors = parsed.error.issues
    .slice(0, MOST_ERRORS_SHOWN)
    .map(({ path, message }) => `${['reply', ...path].join('.')}: ${message}`);
  return failure('invalid', `The reply does not fit the schema. ${errors.join('; ')}`);
}
