// Classifies a model service's error from its wording, for agents that report nothing else. Only text from an agent's
// error channel may come here: a finding about rate limits is a finding.
import { oneLine } from '../core/base/text';
import { type AgentRequest, type Failure, failure } from './agent';

const NO_CREDIT = /quota exceeded|insufficient_quota|exceeded your current quota|credit balance|out of credits/i;
const LOGGED_OUT =
  /\b401\b|unauthori[sz]ed|authentication|not logged in|(?:log|sign) in again|api[ -]key|refresh token|missing environment variable/i;
const THROTTLED = /usage limit|rate.?limit|\b429\b|too many requests/i;
/** A 5xx is the service's trouble, even where it speaks of authentication. */
const SERVER_ERROR =
  /\b(?:status|code|HTTP|error)\W{1,4}5\d\d\b|\b5\d\d status\b|\b529\b|high demand|at capacity|overloaded|internal server error|server_error|server had an error|bad gateway|(?:service|temporarily) unavailable|gateway time-?out/i;
const OUTAGE =
  /\bE(?:CONN(?:RESET|REFUSED|ABORTED)|TIMEDOUT|NOTFOUND|AI_AGAIN|PIPE|(?:NET|HOST)UNREACH)\b|stream (?:disconnected|closed|ended)|connection (?:was )?(?:dropped|reset|refused|closed|error|failed|lost)|(?:cannot|unable to) connect|socket hang up|error sending request|fetch failed|network error|request timed out|unexpected EOF|failed native model HTTP request|upstream connect error|premature close|other side closed|error\W{1,4}terminated\b/i;
const CONTEXT_FULL = /ran out of room|context (?:window|length)|prompt is too long/i;

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const MINUTE_MS = 60_000;

/** `loginRemedy` is the sentence that tells the person how to log in. */
export function serviceFailure(request: AgentRequest, error: string, loginRemedy: string): Failure {
  const said = `${request.call.agent}: ${oneLine(error, 800)}`;
  const retryAt = statedRetryTime(error, new Date());
  if (retryAt === null && NO_CREDIT.test(error)) return failure('auth', `${said}\nAdd credit. ${loginRemedy}`);
  if (retryAt !== null || THROTTLED.test(error)) return failure('rate_limit', said, retryAt);
  if (CONTEXT_FULL.test(error)) return contextFull(request, said);
  if (SERVER_ERROR.test(error)) return failure('outage', said);
  if (LOGGED_OUT.test(error)) return failure('auth', `${said}\n${loginRemedy}`);
  return failure(OUTAGE.test(error) ? 'outage' : 'crash', said);
}

/** A fresh thread mends a context that has filled up, but not one that was too small from the start. */
export function contextFull({ thread }: AgentRequest, message: string): Failure {
  return failure(thread ? 'lost_thread' : 'crash', message);
}

/** Reads "try again at 11:04 AM", "… at Dec 29th, 2026 2:35 PM" and "… in 2 hours 5 minutes", in local time. */
export function statedRetryTime(error: string, now: Date): number | null {
  const clock = /try again at (?:(\w{3} \d+)\w*, (\d{4}) )?(\d{1,2}:\d\d [AP]M)/i.exec(error);
  if (clock) {
    const [, day, year = '', time = ''] = clock;
    // The seconds were cut off, so the limit lifts at some point during that minute.
    const at = Date.parse(`${day ? `${day} ${year}` : now.toDateString()} ${time}`) + MINUTE_MS;
    return at > now.getTime() ? at : null;
  }
  const span = /(?:try again|retry) in ((?:[\d.]+ ?[a-z]+[ ,]*)+)/i.exec(error)?.[1] ?? '';
  const waitMs = [...span.toLowerCase().matchAll(/([\d.]+) ?(ms|[smhd])/g)]
    .map(([, amount, unit = '']) => Number(amount) * (UNIT_MS[unit] ?? 0))
    .reduce((sum, part) => sum + part, 0);
  return waitMs > 0 ? now.getTime() + Math.ceil(waitMs) : null;
}
