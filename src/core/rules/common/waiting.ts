// What becomes of a call whose agent cannot be reached for now: it waits, or goes to a fallback.
import { required } from '../../base/errors';
import { duration, oneLine } from '../../base/text';
import type { Event } from '../../events/evolve';
import { vendorOf } from '../../model/lookup';
import type { CallState, Run } from '../../model/run';
import type { AgentFault, Call } from '../../model/steps';
import { inform } from './moves';
import { sideOf, takeOver, workerVendors } from './sides';

const FIRST_BACKOFF_MS = 5000;
const LONGEST_BACKOFF_MS = { outage: 5 * 60_000, rate_limit: 15 * 60_000 };
/** Beyond this much waiting for one agent, a fallback takes over. */
const PATIENCE_MS = 5 * 60_000;
/** How long an agent that named no time is left alone, so that two in the same outage do not swap back and forth. */
const REST_MS = 60 * 60_000;
const NEVER = Number.MAX_SAFE_INTEGER;

type Delay = keyof typeof LONGEST_BACKOFF_MS;

export function isDelay(kind: AgentFault['kind'] | undefined): kind is Delay {
  return kind === 'rate_limit' || kind === 'outage';
}

const stateOf = (run: Run, call: Call): CallState => required(run.calls[call.key], 'a call that faulted');

/** The events that let the call go on, or else why it cannot. */
export function waitOut(run: Run, call: Call, fault: AgentFault, kind: Delay, at: number): Event[] | string {
  const { faults, waitedMs, waitedForOthersMs = 0 } = stateOf(run, call);
  const times = faults.filter((each) => each.kind === kind).length;
  const stated = fault.retryAt !== null && fault.retryAt > at ? fault.retryAt : null;
  const until = stated ?? at + Math.min(FIRST_BACKOFF_MS * 2 ** (times - 1), LONGEST_BACKOFF_MS[kind]);
  const mayWait = isWithinLimit(run, call, until - at);
  if (!mayWait || waitedMs - waitedForOthersMs + until - at > PATIENCE_MS) {
    const handedOver = standDown(run, call, fault, { at, back: stated ?? at + REST_MS, by: until });
    if (handedOver) return handedOver;
  }
  if (mayWait) return [{ type: 'call-deferred', key: call.key, until }];
  return `${fault.message}\nThe wait would come to ${duration(waitedMs + until - at)}, which is past max_wait_minutes.`;
}

/** A fallback that is logged out or missing must not stop a run that could have waited for its own agent. */
export function replaceStandIn(run: Run, call: Call, fault: AgentFault, at: number): Event[] | undefined {
  const [usual, ...fallbacks] = rosterFor(run, call);
  const isStandIn = call.agent !== usual && fallbacks.includes(call.agent) && run.away.length > 0;
  return isStandIn ? standDown(run, call, fault, { at, back: NEVER, by: NEVER }) : undefined;
}

function isWithinLimit(run: Run, call: Call, waitMs: number): boolean {
  return stateOf(run, call).waitedMs + waitMs <= run.limits.max_wait_minutes * 60_000;
}

/** The agent that the run began with on this side, and then its fallbacks. */
function rosterFor({ setup: { settings } }: Run, { role }: Call): string[] {
  const fallbacks = settings.fallbacks?.[sideOf(role)] ?? [];
  return fallbacks.length > 0 ? [settings.roles[role], ...fallbacks] : [];
}

/** The call goes to the agent that can take it first, if that is before `by`. Its own is expected `back` later. */
function standDown(
  run: Run,
  call: Call,
  fault: AgentFault,
  { at, back, by }: { at: number; back: number; by: number },
): Event[] | undefined {
  const [next] = rosterFor(run, call)
    .filter((agent) => agent !== call.agent && keepsVendorsApart(run, call, agent))
    .map((agent) => ({ agent, from: Math.max(at, run.away.find((each) => each.agent === agent)?.until ?? 0) }))
    .toSorted((a, b) => a.from - b.from);
  if (!next || next.from >= by || !isWithinLimit(run, call, next.from - at)) return undefined;
  const { key, role, agent } = call;
  return [
    { type: 'agent-stood-down', key, agent, until: back },
    takeOver(run, role, agent, next.agent),
    inform('agent-switched', `${next.agent} took over from ${agent} as ${sideOf(role)}: ${oneLine(fault.message)}`),
    ...(next.from > at ? [{ type: 'call-deferred', key, until: next.from } as const] : []),
  ];
}

/** Under `require_cross_vendor`, a switch that puts one vendor on both sides would only stop the run at its review. */
function keepsVendorsApart(run: Run, { role }: Call, agent: string): boolean {
  if (!run.setup.settings.review.require_cross_vendor || run.policy.review === 'never') return true;
  const others = sideOf(role) === 'reviewer' ? workerVendors(run) : new Set([vendorOf(run, run.roles.reviewer)]);
  return !others.has(vendorOf(run, agent));
}
