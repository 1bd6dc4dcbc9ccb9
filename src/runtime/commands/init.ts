// Tries the project's commands once, and writes down those that were detected. It calls no model and starts no run.
import path from 'node:path';
import { commandCheck, isRunnable, type RunnableCheck } from '../../core/contract/contract';
import type { CheckOutcome } from '../../core/model/readings';
import { type ConfigLayer, loadConfig, REPOSITORY_FILE } from '../../formats/config';
import { addToConfig } from '../../formats/config/write';
import { runCheck } from '../../workspace/checks/run-check';
import { whyCannotStart } from '../../workspace/checks/startable';
import { withTemporaryFolder } from '../../workspace/git/paths';
import { type Outfit, outfitOf } from '../preflight/outfit';
import type { Project } from '../store/project';
import { startSupervisor } from '../supervisor/client';

export interface InitStep {
  id: string;
  kind: 'prepare' | 'check' | 'extra';
  command: string[];
}

export type Trial = InitStep &
  Pick<CheckOutcome, 'summary' | 'excerpt' | 'durationMs'> & { result: CheckOutcome['result'] | 'cannot-start' };

type Key = 'checks' | 'prepare';

export interface InitResult {
  file: string;
  trials: Trial[];
  /** Empty when the file was not touched. */
  written: Key[];
  /** Configured already, here or in another layer. */
  kept: Key[];
}

interface InitOptions {
  /** Ends the command that is running. Nothing is written then. */
  signal: AbortSignal;
  /** Called with null as a command starts, and with its trial as it ends. */
  onProgress?: (step: InitStep, trial: Trial | null) => void;
  configFile?: string;
  overrides?: ConfigLayer;
}

export async function initProject(project: Project, options: InitOptions): Promise<InitResult> {
  const { root, folder, host } = project;
  const config = await loadConfig({ root, folder, env: host.env, configFile: options.configFile }, options.overrides);
  const outfit = await outfitOf(project, config);
  const trials = await withTemporaryFolder((logs) => tryAll(project, outfit, path.join(logs, 'init.log'), options));

  const detected = {
    prepare: outfit.prepare,
    checks: outfit.all
      .filter(isRunnable)
      .map(({ id, command }) => ({ id, command, ...(outfit.extras.includes(id) && { extra: true }) })),
  };
  const isConfigured = { prepare: config.prepare !== null, checks: config.checks.length > 0 };
  const keys: Key[] = ['prepare', 'checks'];
  const written = keys.filter((key) => !isConfigured[key] && detected[key].length > 0);
  const file = path.join(root, folder, REPOSITORY_FILE);
  options.signal.throwIfAborted();
  if (written.length > 0) await addToConfig(file, Object.fromEntries(written.map((key) => [key, detected[key]])));
  return { file, trials, written, kept: keys.filter((key) => isConfigured[key]) };
}

async function tryAll({ host }: Project, outfit: Outfit, logFile: string, options: InitOptions): Promise<Trial[]> {
  const { signal, onProgress } = options;
  const folder = outfit.survey.here;
  const supervisor = startSupervisor(host, {});
  const trials: Trial[] = [];
  const attempt = async (check: RunnableCheck, kind: InitStep['kind']): Promise<void> => {
    const step = { id: check.id, kind, command: check.command };
    onProgress?.(step, null);
    const why =
      outfit.leftOut.find((one) => one.check === check)?.why ?? (await whyCannotStart(check, folder, host.env));
    const { result, summary, excerpt, durationMs } =
      why === null
        ? await runCheck(check, { folder, env: host.env, launch: supervisor.launch, signal, logFile })
        : { result: 'cannot-start' as const, summary: why, excerpt: '', durationMs: 0 };
    signal.throwIfAborted();
    const trial = { ...step, result, summary, excerpt, durationMs };
    trials.push(trial);
    onProgress?.(step, trial);
  };
  try {
    for (const command of outfit.prepare) await attempt(commandCheck('prepare', command), 'prepare');
    for (const check of outfit.all.filter(isRunnable))
      await attempt(check, outfit.extras.includes(check.id) ? 'extra' : 'check');
    return trials;
  } finally {
    await supervisor.close();
  }
}
