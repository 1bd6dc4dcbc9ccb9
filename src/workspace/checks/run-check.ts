import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { commandLine } from '../../core/base/text';
import type { RunnableCheck } from '../../core/contract/contract';
import type { CheckOutcome } from '../../core/model/readings';
import { openCappedLog, type CappedLog } from '../../system/capped-log';
import type { Environment, Launch } from '../../system/process';
import { repositoryTop } from '../../system/repository-top';
import { readTests } from '../runners/read-tests';
import type { TestReport } from '../runners/report';
import { textOf } from '../toolchain/disk';
import { invocationsOf } from '../toolchain/invocations';
import { checkEnvironment } from './environment';
import { execute } from './execute';
import { outcomeOf } from './outcome';
import { watchReportFiles } from './report-files';
import { whyCannotStart } from './startable';

export interface CheckContext {
  /** The project folder, as an absolute path. */
  folder: string;
  env: Environment;
  launch: Launch;
  signal: AbortSignal;
  /** Tests to look out for, by the names under which they failed earlier. */
  expected?: readonly string[];
  /** Hears what the runner reported, once for each execution. It says more than an outcome, which is journalled. */
  onReport?: (report: TestReport | null) => void;
}

/** Runs a check as often as it takes to decide it. One that cannot start, times out or is killed is `unknown`. */
export async function runCheck(
  check: RunnableCheck,
  context: CheckContext & { logFile: string },
): Promise<CheckOutcome> {
  const log = openCappedLog(context.logFile);
  try {
    return await runCheckInto(log, check, context);
  } finally {
    await log.close();
  }
}

export async function runCheckInto(log: CappedLog, check: RunnableCheck, context: CheckContext): Promise<CheckOutcome> {
  const runs: CheckOutcome[] = [];
  for (;;) {
    log.write(
      `$ ${commandLine(check.command)}${check.runs > 1 ? `  # run ${runs.length + 1} of ${check.runs}` : ''}\n`,
    );
    const latest = await runOnce(log, check, context);
    log.write(`\n[${latest.result}: ${latest.summary}]\n`);
    runs.push(latest);

    const passes = runs.filter((run) => run.result === 'pass').length;
    const canStillPass = passes + check.runs - runs.length >= check.required_passes;
    if (passes >= check.required_passes || !canStillPass || context.signal.aborted)
      return verdictOf(check, runs, latest);
  }
}

async function runOnce(log: CappedLog, check: RunnableCheck, context: CheckContext): Promise<CheckOutcome> {
  const { folder, env, launch, signal } = context;
  const cwd = path.resolve(folder, check.cwd);
  const invocations = await invocationsOf(check.command, '.', (file) => textOf(path.join(cwd, file)));
  const freshReports = await watchReportFiles(invocations, cwd);
  const execution = await execute(check, { cwd, env: checkEnvironment(invocations), signal }, launch, log);
  const remedy = execution.exit.startFailure === null ? null : await whyCannotStart(check, folder, env);
  const report = readTests(execution, await freshReports());
  context.onReport?.(report);
  return outcomeOf(check, execution, {
    folders: await namesOf(folder),
    env,
    remedy,
    report,
  });
}

async function namesOf(folder: string): Promise<string[]> {
  const given = [path.resolve(folder), await repositoryTop(path.resolve(folder))];
  return [...given, ...(await Promise.all(given.map((one) => realpath(one).catch(() => one))))];
}

/** A run that gave no evidence counts neither way, so a check fails only on enough real failures. */
function verdictOf(check: RunnableCheck, runs: CheckOutcome[], latest: CheckOutcome): CheckOutcome {
  const count = (result: CheckOutcome['result']): number => runs.filter((run) => run.result === result).length;
  const hasFailed = count('fail') > check.runs - check.required_passes;
  const result = count('pass') >= check.required_passes ? 'pass' : hasFailed ? 'fail' : 'unknown';
  const telling = runs.findLast((run) => run.result === result) ?? {
    ...latest,
    result,
    summary: 'was stopped',
    tests: null,
  };
  const tally =
    check.runs > 1 ? ` (${count('pass')} of ${runs.length} runs passed, ${check.required_passes} needed)` : '';
  return {
    ...telling,
    summary: telling.summary + tally,
    durationMs: runs.reduce((sum, run) => sum + run.durationMs, 0),
  };
}
