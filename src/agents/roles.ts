// What a call's role means for the way that its agent is started.
import { HIGHEST_EFFORT, type ReviewSandbox } from '../core/model/agents';
import type { Role } from '../core/model/setup';
import type { AgentRequest } from './agent';

export function givesVerdict(role: Role): boolean {
  return role === 'reviewer' || role === 'self_reviewer' || role === 'plan_reviewer';
}

export const NEXT_EFFORT_DOWN = 'high';

/** Null leaves it to the agent. */
export function effortFor(configured: string | null, role: Role): string | null {
  return configured ?? (givesVerdict(role) ? HIGHEST_EFFORT : null);
}

/** Only a code reviewer is ever given more than reading, and the driver then starts it in a scratch copy. */
export function accessOf({ call, config }: Pick<AgentRequest, 'call' | 'config'>): 'worker' | ReviewSandbox {
  if (!call.readOnly) return 'worker';
  return call.role === 'reviewer' || call.role === 'self_reviewer' ? config.review_sandbox : 'read-only';
}
