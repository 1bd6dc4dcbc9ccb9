// Checks are written in contracts and in the configuration, and mean the same in both.
import { CHECK_KINDS } from './check-kinds';
import type { Check } from './contract';
import type { Refuse } from './faults';
import { distinctIds } from './ids';
import { judgePath } from './paths';
import type { WrittenCheck } from './schema';
import type { Salvaged } from './shape';

function kindOf(check: Salvaged<WrittenCheck>): Check['kind'] {
  if (check.kind) return check.kind;
  if ('iterations' in check && !('command' in check)) return 'count';
  return 'pattern' in check ? 'metric' : 'command';
}

/** Judges a list under the key `checks`, and returns its ids. */
export function judgeChecks(checks: Salvaged<WrittenCheck[]>, folder: string, refuse: Refuse): string[] {
  checks.forEach((check, index) => {
    if (check) judgeCheck(check, folder, (path, complaint) => refuse(['checks', index, ...path], complaint));
  });
  return distinctIds(checks, 'checks', refuse);
}

function judgeCheck(check: Salvaged<WrittenCheck>, folder: string, refuse: Refuse): void {
  judgePath(check.cwd, ['cwd'], folder, refuse);
  const runs = 'runs' in check ? check.runs : 1;
  if (runs !== undefined && check.required_passes !== undefined && check.required_passes > runs) {
    refuse(['required_passes'], `is ${check.required_passes}, but runs is ${runs}. Lower it, or raise runs.`);
  }
  // What else it needs depends on a kind that has been refused.
  if ('kind' in check && check.kind === undefined) return;

  const kind = kindOf(check);
  for (const key of CHECK_KINDS[kind].foreignKeys.filter((foreign) => foreign in check)) {
    refuse([key], `does not apply to a ${kind} check. Remove it, or set another kind.`);
  }
  CHECK_KINDS[kind].judge(check, refuse);
}

/** Fills in the defaults of a check that `judgeChecks` passed. */
export function completeCheck(check: WrittenCheck): Check {
  return CHECK_KINDS[kindOf(check)].complete(check);
}
