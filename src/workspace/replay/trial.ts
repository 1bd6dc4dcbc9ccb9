// Runs checks in a scratch copy of the new code, with some of the guarded files put back.
import path from 'node:path';
import type { RunnableCheck } from '../../core/contract/contract';
import type { CheckOutcome, Waiver } from '../../core/model/readings';
import type { Originals, TreeId } from '../../core/model/steps';
import type { CappedLog } from '../../system/capped-log';
import type { Launch } from '../../system/process';
import { areOnlyUnformatted } from '../checks/complaints';
import { prepareFolder } from '../checks/prepare';
import { runCheckInto } from '../checks/run-check';
import { withScratchCopy } from '../copies/scratch-copy';
import type { Dir } from '../git/git';
import { withOriginals } from '../git/trees';
import type { Definition } from '../guard/definition';
import { relativeTo } from '../guard/globs';
import { asGuarded, type Guarded } from '../guard/guarded-files';
import { readEdits } from '../source/edits';
import { sinceAccepted, withoutAccepted } from './accepted';
import { excuseCommand, excuseScripts } from './leniency';
import { linkMoves, replaceFile, withMovedModules, type MovedFile } from './moved-source';

/** What all the trials of one replay share. */
export interface Bench {
  dir: Dir;
  folder: string;
  tree: TreeId;
  originals: Originals;
  definition: Definition;
  prepare: string[][];
  waivers: readonly Waiver[];
  launch: Launch;
  log: CappedLog;
  signal: AbortSignal;
}

export interface Trial {
  title: string;
  putBack: OldFile[];
  moves?: MovedFile[];
  /** By file, old tests that use the source's new names. */
  renamed?: Map<string, string>;
  /** Linters and type checks that a check chains with its tests do not count. */
  isLenient?: boolean;
}

export interface OldFile extends Guarded {
  /** Its old text lacks tests that the person has let go. */
  isCut?: boolean;
}

export interface Result {
  check: RunnableCheck;
  outcome: CheckOutcome;
}

const STOPPED_BY_FORMATTER = { result: 'unknown', summary: 'stopped at its formatter, before any test' } as const;

export async function guardedIn({ dir, tree, definition, waivers }: Bench, originals: Originals): Promise<OldFile[]> {
  const whole = await readEdits(dir, tree, sinceAccepted(originals, waivers));
  const edits = (await Promise.all(whole.map((edit) => withoutAccepted(edit, waivers)))).flatMap((edit) => edit ?? []);
  return (await asGuarded(edits, definition)).map((file) => ({ ...file, isCut: !whole.includes(file.edit) }));
}

/** Each trial has a copy of its own, so that none sees what another left behind. */
export async function runTrial(bench: Bench, trial: Trial, checks: RunnableCheck[]): Promise<Result[]> {
  if (checks.length === 0) return [];
  const { dir, launch, log, signal } = bench;
  const { moves = [], renamed, isLenient } = trial;
  const texts = new Map<string, string>();
  const whole: Originals = {};
  for (const { edit, fileKind, isCut } of trial.putBack) {
    const { path: file, reference, after } = edit;
    const before = edit.before === null ? null : (renamed?.get(file) ?? edit.before);
    const old = fileKind.kind === 'part' && after !== null ? fileKind.part.putBack(before ?? '', after) : before;
    const text = old === null ? null : withMovedModules(file, old, moves);
    if (text === null || (text === edit.before && !isCut)) whole[file] = reference;
    else texts.set(file, text);
  }
  const tree = await withOriginals(dir, bench.tree, whole);
  const rewritten = [...texts.keys()].map((file) => relativeTo(bench.folder, file));

  return withScratchCopy(dir, tree, async (copy) => {
    for (const [file, text] of texts) await replaceFile(copy, file, text);
    await linkMoves(copy, moves);
    if (isLenient) await excuseScripts(copy, bench.definition);
    log.write(`# ${trial.title}\n`);
    const context = { folder: path.join(copy.path, bench.folder), env: copy.env, launch, signal };
    const unprepared = await prepareFolder(log, bench.prepare, context);
    const results: Result[] = [];
    for (const check of checks) {
      const outcome = unprepared ?? (await runCheckInto(log, isLenient ? await excuseCommand(check) : check, context));
      // A formatter that could not be excused may object to Belay's own rewriting, and stop the check before its tests.
      const isOwnDoing = areOnlyUnformatted(outcome.complaints, rewritten);
      results.push({ check, outcome: isOwnDoing ? { ...outcome, ...STOPPED_BY_FORMATTER } : outcome });
    }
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
