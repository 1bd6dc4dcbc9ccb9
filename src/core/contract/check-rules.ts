// Checks are written in contracts and in the configuration, and mean the same in both.
import { messageOf, required } from '../base/errors';
import { type Check, DEFAULT_CHECK_TIMEOUT_SECONDS } from './contract';
import { type Refuse, shown } from './faults';
import { distinctIds } from './ids';
import { judgePath, withSlashes } from './paths';
import type { WrittenCheck } from './schema';
import type { Salvaged } from './shape';

const FOREIGN_KEYS: Record<Check['kind'], (keyof WrittenCheck)[]> = {
  command: ['pattern', 'at_most', 'at_least', 'iterations'],
  metric: ['iterations'],
  count: ['command', 'cwd', 'timeout_seconds', 'runs', 'required_passes', 'parallel', 'pattern', 'at_most'],
};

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
  for (const key of FOREIGN_KEYS[kind].filter((foreign) => foreign in check)) {
    refuse([key], `does not apply to a ${kind} check. Remove it, or set another kind.`);
  }
  if (kind === 'count') judgeCount(check, refuse);
  else if (!('command' in check))
    refuse(['command'], 'is missing. Add the program and its arguments: ["npm", "test"].');
  if (kind === 'metric') judgeMetric(check, refuse);
}

function judgeCount(check: Salvaged<WrittenCheck>, refuse: Refuse): void {
  if (!('at_least' in check)) {
    if (!('iterations' in check)) refuse(['iterations'], 'is missing. Add how many iterations the count needs.');
  } else if ('iterations' in check) refuse(['at_least'], 'is another spelling of iterations. Keep only one of them.');
  else if (check.at_least !== undefined && !(Number.isSafeInteger(check.at_least) && check.at_least > 0)) {
    refuse(['at_least'], `is ${check.at_least}. Use a whole number of iterations, 1 or more.`);
  }
}

function judgeMetric(check: Salvaged<WrittenCheck>, refuse: Refuse): void {
  const { pattern, at_least: least, at_most: most } = check;
  if (!('at_most' in check || 'at_least' in check)) refuse([], 'is a metric with no bound. Add at_most or at_least.');
  if (least !== undefined && most !== undefined && least > most) {
    refuse(['at_least'], `is ${least}, above at_most (${most}), so no value can pass. Correct one of the bounds.`);
  }
  const complaint = pattern === undefined ? null : patternComplaint(pattern);
  if (complaint) refuse(['pattern'], `is ${shown(pattern)}, ${complaint}`);
  if (!('pattern' in check)) refuse(['pattern'], "is missing. Add one that captures the number: 'p95=([0-9.]+)'.");
}

function patternComplaint(pattern: string): string | null {
  try {
    // With an empty alternative it matches anything, and the match has a slot for each group.
    const slots = new RegExp(`${new RegExp(pattern).source}|`).exec('')?.length;
    return slots === 1 ? "which has no group. Put parentheses around the number: 'p95=([0-9.]+)'." : null;
  } catch (error) {
    const cause = messageOf(error).replace(/^.*: /s, '');
    return `which is not a valid regular expression (${cause}). Correct it, in JavaScript's syntax.`;
  }
}

/** Fills in the defaults of a check that `judgeChecks` passed. */
export function completeCheck(check: WrittenCheck): Check {
  const { id, runs = 1 } = check;
  const kind = kindOf(check);
  if (kind === 'count') return { kind, id, iterations: required(check.iterations ?? check.at_least, 'a count') };
  const runnable = {
    id,
    command: required(check.command, 'a command'),
    cwd: withSlashes(check.cwd ?? '.'),
    timeout_seconds: check.timeout_seconds ?? DEFAULT_CHECK_TIMEOUT_SECONDS,
    runs,
    required_passes: check.required_passes ?? runs,
    parallel: check.parallel ?? false,
  };
  if (kind === 'command') return { kind, ...runnable };
  const bounds = { at_most: check.at_most ?? null, at_least: check.at_least ?? null };
  return { kind, ...runnable, pattern: required(check.pattern, 'a pattern'), ...bounds };
}
