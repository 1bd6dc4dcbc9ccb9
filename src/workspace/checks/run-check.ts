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
import { filesUnder } from '../toolchain/disk';
import { invocationsOf } from '../toolchain/invocations';
import { checkEnvironment } from './environment';
import { execute } from './execute';
import { watcherAmong } from './never-ends';
import { outcomeOf, outcomeOfWatcher } from './outcome';
import { watchReportFiles } from './report-files';
import { whyCannotStart, whyScriptIsBroken } from './startable';

/** How shells, `env` and make say that they could not execute a script. */
const NOT_EXECUTED = /Permission denied|not found|No such file|bad interpreter/;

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
    log.close();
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
    if (passes >= check.required_passes || !canStillPass || latest.neverEnds || context.signal.aborted)
      return verdictOf(check, runs, latest);
  }
}

async function runOnce(log: CappedLog, check: RunnableCheck, context: CheckContext): Promise<CheckOutcome> {
  const { folder, env, launch, signal } = context;
  const cwd = path.resolve(folder, check.cwd);
  const { read, list } = filesUnder(cwd);
  const invocations = await invocationsOf(check.command, '.', read, list);
  const watcher = watcherAmong(invocations);
  if (watcher !== null) return outcomeOfWatcher(watcher, env);

  const freshReports = await watchReportFiles(invocations, cwd);
  const spec = { cwd, env: checkEnvironment(invocations, env), signal };
  const [execution, folders] = await Promise.all([execute(check, spec, invocations, launch, log), namesOf(folder)]);
  const report = readTests(execution, await freshReports(), invocations);
  context.onReport?.(report);
  const { exit, stdout, stderr } = execution;
  const wasRefused = exit.startFailure !== null || (exit.code !== 0 && NOT_EXECUTED.test(stdout + stderr));
  return outcomeOf(check, execution, {
    folders,
    env,
    remedy: exit.startFailure === null ? null : await whyCannotStart(check, folder, env),
    brokenScript: wasRefused && report === null ? await whyScriptIsBroken(invocations, cwd, env) : null,
    report,
    invocations,
    expected: context.expected ?? [],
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
