// Which agents make the work, and which judge it.
import type { Event } from '../../events/evolve';
import { vendorOf } from '../../model/lookup';
import type { Attempt, Run } from '../../model/run';
import { type Role, ROLES } from '../../model/setup';

const CRITICS: Role[] = ['reviewer', 'plan_reviewer', 'ideator'];
/** An attempt that ends in one of these may never have reached a model. */
const TURNED_AWAY: Attempt['result'][] = ['missing', 'auth', 'rate_limit', 'outage'];

export function sideOf(role: Role): 'worker' | 'reviewer' {
  return CRITICS.includes(role) ? 'reviewer' : 'worker';
}

/** Gives `agent` all that `failed` does on the side of `role`. */
export function takeOver(run: Run, role: Role, failed: string, agent: string): Event {
  const sameSide = ROLES.filter((each) => sideOf(each) === sideOf(role));
  const roles = sameSide.filter((each) => run.roles[each] === failed || (each === role && role === 'reviewer'));
  const tasks = role === 'worker' ? run.tasks.filter(({ spec }) => spec.agent === failed) : [];
  return { type: 'roles-switched', roles, tasks: tasks.map(({ spec }) => spec.id), agent };
}

/** Of the agents that really worked, or before any has, of the one that is to. */
export function workerVendors(run: Run): Set<string> {
  const used = run.attempts
    .filter(({ call, result, edited }) => !call.readOnly && (edited ?? !TURNED_AWAY.includes(result)))
    .map(({ call }) => call.agent);
  return new Set((used.length > 0 ? used : [run.roles.worker]).map((agent) => vendorOf(run, agent)));
}
