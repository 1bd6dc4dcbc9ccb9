// Runs checks in a scratch copy of the new code, with some of the guarded files put back.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { RunnableCheck } from '../../core/contract/contract';
import type { CheckOutcome } from '../../core/model/readings';
import type { Originals, TreeId } from '../../core/model/steps';
import type { CappedLog } from '../../system/capped-log';
import type { Launch } from '../../system/process';
import { runCheckInto } from '../checks/run-check';
import { withScratchCopy } from '../copies/scratch-copy';
import type { Dir } from '../git/git';
import { withOriginals } from '../git/trees';
import type { Guarded } from '../guard/guarded-files';
import { linkMoves, withMovedModules, type MovedFile } from './moved-source';

/** What all the trials of one replay share. */
export interface Bench {
  dir: Dir;
  folder: string;
  tree: TreeId;
  originals: Originals;
  launch: Launch;
  log: CappedLog;
  signal: AbortSignal;
}

export interface Trial {
  title: string;
  putBack: Guarded[];
  moves: MovedFile[];
}

export interface Result {
  check: RunnableCheck;
  outcome: CheckOutcome;
}

/** Each trial has a copy of its own, so that none sees what another left behind. */
export async function runTrial(bench: Bench, trial: Trial, checks: RunnableCheck[]): Promise<Result[]> {
  if (checks.length === 0) return [];
  const { dir, launch, log, signal } = bench;
  const texts = new Map<string, string>();
  const whole: Originals = {};
  for (const { edit, fileKind } of trial.putBack) {
    const { path: file, reference, before, after } = edit;
    const old = fileKind.kind === 'part' && after !== null ? fileKind.part.putBack(before ?? '', after) : before;
    const text = old === null ? null : withMovedModules(file, old, trial.moves);
    if (text === null || text === before) whole[file] = reference;
    else texts.set(file, text);
  }
  const tree = await withOriginals(dir, bench.tree, whole);

  return withScratchCopy(dir, tree, async (copy) => {
    for (const [file, text] of texts) {
      // Removing it first keeps the write from following a link out of the copy.
      await rm(path.join(copy.path, file), { force: true });
      await mkdir(path.dirname(path.join(copy.path, file)), { recursive: true });
      await writeFile(path.join(copy.path, file), text);
    }
    await linkMoves(copy, trial.moves);
    log.write(`# ${trial.title}\n`);
    const context = { folder: path.join(copy.path, bench.folder), env: copy.env, launch, signal };
    const results: Result[] = [];
    for (const check of checks) results.push({ check, outcome: await runCheckInto(log, check, context) });
    return results;
  });
}

export function failuresAmong(results: Result[]): Result[] {
  return results.filter(({ outcome }) => outcome.result !== 'pass');
}

/** The failing tests, if every one of them has a name. */
export function namesOf({ tests }: CheckOutcome): string[] | null {
  return tests !== null && tests.failing.length === tests.failed ? tests.failing : null;
}
