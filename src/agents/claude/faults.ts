// Why a call to Claude Code failed, from the fields that it sets on a failure and never from what the model wrote.
import { oneLine } from '../../core/base/text';
import { type AgentRequest, type Failure, failure } from '../agent';
import { contextFull } from '../service-errors';
import type { ClaudeResult } from './events';

/** What came before the result. */
export interface Warnings {
  /** The class of the service's last error, such as `billing_error`. */
  apiError: string;
  quotaResetsAt: number | null;
}

export function loggedOut({ call, env }: AgentRequest, said: string): Failure {
  const remedy = env.ANTHROPIC_API_KEY
    ? 'Correct ANTHROPIC_API_KEY, or unset it and run: claude auth login'
    : 'Run: claude auth login';
  return failure('auth', `${call.agent}: ${said}\n${remedy}`);
}

export function autoUnavailable({ call: { agent } }: AgentRequest): Failure {
  const cause = 'its model, account or settings do not allow that mode';
  return failure(
    'missing',
    `${agent} cannot use "permissions: auto": ${cause}. Set agents.${agent}.permissions to edits.`,
  );
}

export function claudeFailure(request: AgentRequest, result: ClaudeResult, warnings: Warnings): Failure {
  const { agent } = request.call;
  const { apiError, quotaResetsAt } = warnings;
  const reason = oneLine([result.result, ...result.errors].join(' '), 800) || result.subtype;
  const said = `${agent}: ${reason}`;
  const status = result.api_error_status;

  if (result.subtype === 'error_max_budget_usd') return failure('budget', said);
  if (result.subtype === 'error_max_structured_output_retries') return failure('invalid', reason);
  if (result.errors.some((error) => error.startsWith('No conversation found'))) return failure('lost_thread', said);
  if (result.terminal_reason === 'prompt_too_long') return contextFull(request, said);
  if (result.startup_failure_reason === 'sandbox_required_unavailable') {
    const remedy = `Install bubblewrap and socat, or change permissions and review_sandbox under agents.${agent}.`;
    return failure('missing', `${agent} cannot start its sandbox. ${remedy}`);
  }
  if (apiError === 'authentication_failed' || status === 401) return loggedOut(request, reason);
  if (apiError === 'billing_error') {
    return failure('auth', `${said}\nAdd credit, or change account with: claude auth login`);
  }
  if (apiError === 'model_not_found') return failure('missing', `${said}\nCorrect agents.${agent}.model.`);
  if (status === 429 || (apiError === 'rate_limit' && status !== 529))
    return failure('rate_limit', said, quotaResetsAt);
  // With no status, the connection was refused, dropped or cut.
  const isOutage =
    status === null ? result.terminal_reason === 'api_error' && apiError !== 'invalid_request' : status >= 500;
  return failure(isOutage || apiError === 'server_error' ? 'outage' : 'crash', said);
}
