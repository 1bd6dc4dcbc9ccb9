// Steps that make a worktree hold a tree, and that run the person's setup and install commands.
import fs from 'node:fs/promises';
import path from 'node:path';
import { commandLine, oneLine } from '../../core/base/text';
import { commandCheck } from '../../core/contract/contract';
import type { Place, Results, TreeId } from '../../core/model/steps';
import { runCheck } from '../../workspace/checks/run-check';
import { syncWorktree } from '../../workspace/copies/worktree';
import { ifPresent } from '../../workspace/git/paths';
import { snapshotAfterCheck } from '../../workspace/snapshots/snapshot';
import { cacheDir, checkLogFile } from '../store/project';
import { dirOf, folderIn, snapshotOptions, type StepContext } from './context';

export async function sync(context: StepContext, place: Place, tree: TreeId): Promise<Results['sync']> {
  const { setup } = context.run.setup.settings;
  const dir = dirOf(context, place);
  const options = snapshotOptions(context, place);
  const { created } = await syncWorktree(dirOf(context, 'checkout'), dir.path, tree, options);
  // The mark is written last, so that a setup which failed or was cut short runs again.
  const mark = path.join(cacheDir(context.dir), `${place}.ready`);
  if (setup.length === 0 || (!created && (await ifPresent(fs.stat(mark))))) return { failure: null, artifacts: [] };

  await fs.rm(mark, { force: true });
  for (const command of setup) {
    const failure = await runTool(context, command, folderIn(context, dir));
    if (failure !== null) return { failure: `${commandLine(command)} failed: ${failure}`, artifacts: [] };
  }
  const { after, artifacts } = await snapshotAfterCheck(dir, { ...options, previous: tree });
  if (after.tree !== tree)
    await syncWorktree(dirOf(context, 'checkout'), dir.path, tree, {
      ...options,
      excluded: [...options.excluded, ...artifacts],
    });
  await fs.writeFile(mark, '');
  return { failure: null, artifacts };
}

/** Runs a setup or install command, and says why if it fails. */
export async function runTool(
  { project, dir, stepId, launch, signal }: StepContext,
  command: string[],
  folder: string,
): Promise<string | null> {
  const logFile = checkLogFile(dir, stepId);
  const { result, summary } = await runCheck(commandCheck('tool', command), {
    folder,
    env: project.host.env,
    launch,
    logFile,
    signal,
  });
  return result === 'pass' ? null : `${oneLine(summary)} (its output is in ${logFile}).`;
}
