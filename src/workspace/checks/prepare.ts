import { commandLine } from '../../core/base/text';
import { commandCheck } from '../../core/contract/contract';
import type { CheckOutcome } from '../../core/model/readings';
import type { CappedLog } from '../../system/capped-log';
import { type CheckContext, runCheckInto } from './run-check';

/** Runs the `prepare` commands in order. Returns the first failure, which stands for the result of every check. */
export async function prepareFolder(
  log: CappedLog,
  commands: readonly string[][],
  context: CheckContext,
): Promise<CheckOutcome | null> {
  for (const command of commands) {
    const outcome = await runCheckInto(log, commandCheck('prepare', command), context);
    if (outcome.result === 'pass') continue;
    const summary = `${commandLine(command)}, which prepares it, failed: ${outcome.summary}`;
    return { ...outcome, summary, tests: null, reachedNoTest: true };
  }
  return null;
}
