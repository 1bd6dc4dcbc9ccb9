// What a run has spent against its limits.
import { LIMIT_NAMES, type LimitName } from '../contract/contract';
import type { Run } from '../model/run';
import type { Role } from '../model/setup';
import { type Meter, metersOf, type Totals, usageBy } from '../model/usage';
import { roleName } from '../rules/common/calls';

export interface Budget {
  meters: Meter[];
  /** For each limit: what is used of it, where that is counted, and a higher one that lets the run go on. */
  room: Record<LimitName, { used: number | null; suggested: number }>;
  byRole: (Totals & { name: string; title: string })[];
  byTask: (Totals & { name: string; title: string })[];
}

export function budgetView(run: Run): Budget {
  const meters = metersOf(run);
  const room = LIMIT_NAMES.map((name) => {
    const used = meters.find(({ limit }) => limit === name)?.used ?? null;
    // One call can overshoot a limit many times over.
    return [name, { used, suggested: 2 * Math.max(run.limits[name], Math.ceil(used ?? 0)) || 1 }];
  });
  return {
    meters,
    room: Object.fromEntries(room) as Budget['room'],
    byRole: usageBy(run, 'role').map((totals) => ({ ...totals, title: roleName(totals.name as Role) })),
    byTask: usageBy(run, 'task').map((totals) => ({ ...totals, title: totals.name })),
  };
}
