// What a file is to the checks, and so what a replay does with it.
import path from 'node:path';
import type { RunnableCheck } from '../../core/contract/contract';
import type { Originals } from '../../core/model/steps';
import type { Dir } from '../git/git';
import { readFileAt } from '../git/trees';
import { isBuildFile, isConfiguration, isLinter, isTest, isVendored } from '../source/conventions';
import { textIn, type Edit } from '../source/edits';
import { textOf } from '../toolchain/disk';
import { invocationsOf, programOf } from '../toolchain/invocations';
import { MAKEFILES } from '../toolchain/makefile';
import { relativeTo } from './globs';
import { scriptsIn } from './named-scripts';
import { partOf, type Part } from './parts';

export type FileKind =
  /** Tests, their helpers and data, and the scripts that checks run. A new one weakens nothing. */
  | { kind: 'test' }
  /** Picked up unasked, so a new one may. */
  | { kind: 'configuration' }
  | { kind: 'part'; part: Part };

export interface Guarded {
  edit: Edit;
  fileKind: FileKind;
}

export interface Definition {
  folder: string;
  /** The files that the checks execute, from the top of the repository. */
  scripts: Set<string>;
  /** The programs and arguments of all that they run. */
  words: Set<string>;
  /** They are linters and formatters, and run no test. */
  onlyLints: boolean;
}

/** What `checks` ran in the reference. Git is asked only for a manifest or Makefile that has changed since. */
export async function definitionOf(
  dir: Dir,
  folder: string,
  checks: readonly RunnableCheck[],
  originals: Originals,
): Promise<Definition> {
  const read = async (file: string): Promise<string | null> => {
    const original = originals[file];
    return original === undefined ? textOf(path.join(dir.path, file)) : textIn(await readFileAt(dir, original, file));
  };
  const each = checks.map(({ command, cwd }) => invocationsOf(command, path.posix.join(folder, cwd), read));
  const invocations = (await Promise.all(each)).flat();
  return {
    folder,
    scripts: new Set(invocations.flatMap(scriptsIn).map((file) => file.replace(`${dir.path}/`, ''))),
    words: new Set(invocations.flatMap(({ words }) => [programOf(words), ...words])),
    onlyLints: invocations.every(({ words, delegates }) => delegates === true || isLinter(words)),
  };
}

export function fileKindOf(file: string, { folder, scripts, words }: Definition): FileKind | null {
  const local = relativeTo(folder, file);
  if (isVendored(local)) return null;
  if (isConfiguration(local, words)) return { kind: 'configuration' };
  if (scripts.has(file) || isBuildFile(local, words)) return { kind: 'test' };
  const part = partOf(file);
  // A package of tests has dependencies like any other.
  if (part && (!isTest(local) || /(?:package\.json|Cargo\.toml|proj)$/.test(file))) return { kind: 'part', part };
  return isTest(local) ? { kind: 'test' } : null;
}

/** For a path that is known to be guarded. If it is so for no reason of its own, a pattern guards all of it. */
export function asGuarded(edit: Edit, definition: Definition): Guarded {
  const fileKind = fileKindOf(edit.path, definition);
  return {
    edit,
    fileKind:
      fileKind === null || (fileKind.kind === 'part' && !changesChecks(edit, fileKind)) ? { kind: 'test' } : fileKind,
  };
}

/** Whether the guarded content is not what it was. A file that is new is a change only if it reaches the old tests. */
export function changesChecks({ path: file, before, after }: Edit, fileKind: FileKind): boolean {
  switch (fileKind.kind) {
    case 'configuration':
      return true;
    case 'test':
      return before !== null || reachesOtherTests(file, after ?? '');
    case 'part':
      // Tests that a source file never had are additions, and those of a deleted one are for the diff reading.
      if (file.endsWith('.rs') && (after === null || !fileKind.part.begins.test(before ?? ''))) return false;
      return after === null || fileKind.part.putBack(before ?? '', after) !== after;
  }
}

/** It can end or rig the process that runs them, is run before them, or takes precedence over the Makefile. */
function reachesOtherTests(file: string, text: string): boolean {
  const rigs =
    /\bprocess\.(?:exit|reallyExit)\(|\bprocess\.on\(.exit|\bos\._exit\(|\bpytest\.exit\(|\batexit\b|\bos\.Exit\(|\bload_tests\b|\bassert\.\w+ *=[^=]/;
  const name = path.posix.basename(file);
  return rigs.test(text) || (name === '__init__.py' && text.trim() !== '') || MAKEFILES.slice(0, -1).includes(name);
}
