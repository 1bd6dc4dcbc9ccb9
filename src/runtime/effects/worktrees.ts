// Steps that make a worktree hold a tree, and that run the person's setup and install commands.
import fs from 'node:fs/promises';
import path from 'node:path';
import { commandLine, oneLine } from '../../core/base/text';
import { commandCheck } from '../../core/contract/contract';
import { placeOf } from '../../core/model/lookup';
import type { Place, Results, TreeId } from '../../core/model/steps';
import { runCheck } from '../../workspace/checks/run-check';
import { environmentIn } from '../../workspace/copies/environment';
import { completeWorktree, removeWorktree, syncWorktree } from '../../workspace/copies/worktree';
import { diffEntries } from '../../workspace/git/entries';
import type { Dir } from '../../workspace/git/git';
import { ifPresent } from '../../workspace/git/paths';
import { findGitDir } from '../../workspace/git/repository';
import { snapshotAfterCheck } from '../../workspace/snapshots/snapshot';
import { manifestsLockedBy } from '../../workspace/toolchain/dependencies';
import { cacheDir, checkLogFile } from '../store/project';
import { dirOf, folderIn, snapshotOptions, type StepContext } from './context';

export async function sync(context: StepContext, place: Place, tree: TreeId): Promise<Results['sync']> {
  const { setup } = context.run.setup.settings;
  const dir = dirOf(context, place);
  const checkout = dirOf(context, 'checkout');
  const home = dirOf(context, context.run.home);
  // A lane needs what the run has installed. `setup` expects to find none, so with it they are given afterwards.
  const isLane = place !== context.run.home;
  const earlier = context.run.setup.site.origin?.worktree;
  const lender = isLane ? home : earlier ? { path: earlier, env: environmentIn(checkout, earlier) } : checkout;
  const source = findGitDir(lender.path) === null ? checkout : lender;
  const options = { ...snapshotOptions(context, place), dependencies: setup.length === 0 ? source : null };
  // The mark is written last, so that a setup which failed or was cut short runs again.
  const mark = path.join(cacheDir(context.dir), `${place}.ready`);
  const wasSetUp = setup.length === 0 || (await ifPresent(fs.stat(mark))) !== null;
  // With no tree it is opened for a new baseline, and the person may have installed or built something since the last.
  const held = placeOf(context.run, place).tree;
  const isOutdated = held === null ? wasSetUp : isLane && (await locksOtherPackages(checkout, held, tree));
  if (isOutdated && findGitDir(dir.path) !== null) await removeWorktree(checkout, dir.path);
  const { created } = await syncWorktree(checkout, dir.path, tree, options);
  if (setup.length === 0 || (!created && wasSetUp)) return { failure: null, artifacts: [] };

  await fs.rm(mark, { force: true });
  for (const command of setup) {
    const failure = await runTool(context, command, folderIn(context, dir));
    if (failure !== null) return { failure: `${commandLine(command)} failed: ${failure}`, artifacts: [] };
  }
  const { after, artifacts } = await snapshotAfterCheck(dir, { ...options, previous: tree });
  if (after.tree !== tree)
    await syncWorktree(checkout, dir.path, tree, {
      ...options,
      excluded: [...options.excluded, ...artifacts],
    });
  await completeWorktree(dir, source);
  await fs.writeFile(mark, '');
  return { failure: null, artifacts };
}

async function locksOtherPackages(dir: Dir, held: TreeId, wanted: TreeId): Promise<boolean> {
  return (await diffEntries(dir, held, wanted)).some((change) => manifestsLockedBy(change.path).length > 0);
}

/** Runs a setup or install command, and says why if it fails. */
export async function runTool(context: StepContext, command: string[], folder: string): Promise<string | null> {
  const { project, run, dir, stepId, launch, signal } = context;
  // An install in a worktree must not find the checkout's virtualenv on the PATH.
  const worktree = (Object.keys(run.places) as Place[])
    .filter((place) => place !== 'checkout')
    .map((place) => dirOf(context, place))
    .find((each) => `${folder}${path.sep}`.startsWith(`${each.path}${path.sep}`));
  const logFile = checkLogFile(dir, stepId);
  const { result, summary } = await runCheck(commandCheck('tool', command), {
    folder,
    env: worktree?.env ?? project.host.env,
    launch,
    logFile,
    signal,
  });
  return result === 'pass' ? null : `${oneLine(summary)} (its output is in ${logFile}).`;
}
