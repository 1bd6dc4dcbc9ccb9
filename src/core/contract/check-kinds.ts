// All that differs between the kinds of check, in one table.
import { messageOf, required } from '../base/errors';
import { plural } from '../base/text';
import { type Check, type CommandCheck, DEFAULT_CHECK_TIMEOUT_SECONDS, type RunnableCheck } from './contract';
import { type Refuse, shown } from './faults';
import { withSlashes } from './paths';
import type { WrittenCheck } from './schema';
import type { Salvaged } from './shape';

interface CheckKind<C extends Check> {
  /** The keys that it may not be written with. */
  foreignKeys: (keyof WrittenCheck)[];
  judge(check: Salvaged<WrittenCheck>, refuse: Refuse): void;
  complete(check: WrittenCheck): C;
  /** What it takes to pass, in words, where that is more than one clean exit. */
  terms(check: C): string[];
  /** The same as values, to compare two checks by. */
  standard(check: C): unknown[];
  /** A measurement, or a check that has its own `runs`, would only be cherry-picked by one more try. */
  mayTryAgain(check: C): boolean;
}

export const CHECK_KINDS: { [K in Check['kind']]: CheckKind<Extract<Check, { kind: K }>> } = {
  command: {
    foreignKeys: ['pattern', 'at_most', 'at_least', 'iterations'],
    judge: judgeCommand,
    complete: (check) => ({ kind: 'command', ...runnable(check) }),
    terms: repeats,
    standard: ({ runs, required_passes }) => [runs, required_passes],
    mayTryAgain: ({ runs }) => runs === 1,
  },
  metric: {
    foreignKeys: ['iterations'],
    judge: judgeMetric,
    complete: (check) => ({
      kind: 'metric',
      ...runnable(check),
      pattern: required(check.pattern, 'a pattern'),
      at_most: check.at_most ?? null,
      at_least: check.at_least ?? null,
    }),
    terms: (check) => [
      ...repeats(check),
      ...(check.at_least === null ? [] : [`/${check.pattern}/ at least ${check.at_least}`]),
      ...(check.at_most === null ? [] : [`/${check.pattern}/ at most ${check.at_most}`]),
    ],
    standard: (check) => [check.runs, check.required_passes, check.pattern, check.at_most, check.at_least],
    mayTryAgain: () => false,
  },
  count: {
    foreignKeys: ['command', 'cwd', 'timeout_seconds', 'runs', 'required_passes', 'parallel', 'pattern', 'at_most'],
    judge: judgeCount,
    complete: ({ id, iterations, at_least }) => ({
      kind: 'count',
      id,
      iterations: required(iterations ?? at_least, 'a count'),
    }),
    terms: ({ iterations }) => [`holds after ${plural(iterations, 'iteration')}`],
    standard: ({ iterations }) => [iterations],
    mayTryAgain: () => false,
  },
};

export function kindOfCheck(check: Check): CheckKind<Check> {
  return CHECK_KINDS[check.kind];
}

/** Checks that differ only in name have the same definition, and are run once. */
export function definitionOf(check: RunnableCheck): string {
  return JSON.stringify([check.command, check.cwd, check.timeout_seconds, ...kindOfCheck(check).standard(check)]);
}

function runnable(check: WrittenCheck): Omit<CommandCheck, 'kind'> {
  const { id, runs = 1 } = check;
  return {
    id,
    command: required(check.command, 'a command'),
    cwd: withSlashes(check.cwd ?? '.'),
    timeout_seconds: check.timeout_seconds ?? DEFAULT_CHECK_TIMEOUT_SECONDS,
    runs,
    required_passes: check.required_passes ?? runs,
    parallel: check.parallel ?? false,
  };
}

function repeats({ runs, required_passes }: RunnableCheck): string[] {
  return runs > 1 ? [`must pass ${required_passes} of ${runs} runs`] : [];
}

function judgeCommand(check: Salvaged<WrittenCheck>, refuse: Refuse): void {
  if (!('command' in check)) refuse(['command'], 'is missing. Add the program and its arguments: ["npm", "test"].');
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
  judgeCommand(check, refuse);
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
