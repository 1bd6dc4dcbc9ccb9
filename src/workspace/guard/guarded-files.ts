// What a file is to the checks, and so what a replay does with it.
import path from 'node:path';
import { isBuildFile, isConfiguration, isTest, isVendored } from '../source/conventions';
import type { Edit } from '../source/edits';
import { MAKEFILES } from '../toolchain/makefile';
import { onlyAdds, reachesOtherFiles } from './additions';
import type { Definition } from './definition';
import { relativeTo } from './globs';
import { partOf, type Part } from './parts';

export type { Definition } from './definition';

export type FileKind =
  /** Tests, their helpers and data, and the scripts that checks run. A new one weakens nothing. */
  | { kind: 'test' }
  /** Picked up unasked, so a new one may. */
  | { kind: 'configuration' }
  | { kind: 'part'; part: Part };

export interface Guarded {
  edit: Edit;
  fileKind: FileKind;
  /** The old tests may do something else because of it. */
  reaches: boolean;
}

export function fileKindOf(file: string, { folder, scripts, tools, builds }: Definition): FileKind | null {
  const local = relativeTo(folder, file);
  if (isVendored(local)) return null;
  if (isConfiguration(local, tools)) return { kind: 'configuration' };
  if (scripts.has(file) || isBuildFile(local, tools)) return { kind: 'test' };
  const part = partOf(file, builds.get(file));
  // A package of tests has dependencies like any other.
  if (part && (!isTest(local) || /(?:package\.json|Cargo\.toml|proj)$/.test(file))) return { kind: 'part', part };
  return isTest(local) ? { kind: 'test' } : null;
}

/**
 * Whether a file tells the linters and type checks of `definition` what to do. To them a test, or the settings of its
 * runner, is source like any other, and tidying it is the work. A test of types is the exception.
 */
export function isSettingOf(definition: Definition, file: string): boolean {
  const local = relativeTo(definition.folder, file);
  if (/\.test-d\.|(?:^|\/)(?:\.npmrc|tox\.ini)$/.test(file) || isBuildFile(local, definition.tools)) return true;
  if (isConfiguration(local, definition.tools)) return !isConfiguration(local, []);
  return !isTest(local) && !file.endsWith('.rs') && fileKindOf(file, definition) !== null;
}

/** For paths that are known to be guarded. If one is so for no reason of its own, a pattern guards all of it. */
export function asGuarded(edits: readonly Edit[], definition: Definition): Promise<Guarded[]> {
  const kindOf = (edit: Edit): FileKind => {
    const fileKind = fileKindOf(edit.path, definition);
    return fileKind === null ||
      (fileKind.kind === 'part' && !changesPart(edit, fileKind.part) && !edit.path.endsWith('.rs'))
      ? { kind: 'test' }
      : fileKind;
  };
  return withReach(
    edits.map((edit) => ({ edit, fileKind: kindOf(edit) })),
    definition,
  );
}

export async function withReach(
  files: readonly Omit<Guarded, 'reaches'>[],
  definition: Definition,
): Promise<Guarded[]> {
  const added = files.filter(({ edit }) => edit.before === null).map(({ edit }) => edit);
  const reaches = async (edit: Edit, fileKind: FileKind): Promise<boolean> => {
    if (fileKind.kind === 'configuration') return true;
    if (fileKind.kind === 'part')
      return changesPart(edit, fileKind.part) && !(await onlyAddsToPart(edit, fileKind.part));
    if (edit.before !== null) return !(await onlyAdds(edit, added));
    // A check's own new script has its process to itself, and a new GNUmakefile takes precedence over the Makefile.
    if (definition.scripts.has(edit.path) && !isTest(relativeTo(definition.folder, edit.path))) return false;
    return MAKEFILES.slice(0, -1).includes(path.posix.basename(edit.path)) || reachesOtherFiles(edit, definition);
  };
  return Promise.all(files.map(async (file) => ({ ...file, reaches: await reaches(file.edit, file.fileKind) })));
}

function changesPart({ path: file, before, after }: Edit, part: Part): boolean {
  // Tests that a source file never had are additions, and those of a deleted one are for the diff reading.
  if (file.endsWith('.rs') && (after === null || !part.begins.test(before ?? ''))) return false;
  return after === null || part.putBack(before ?? '', after) !== after;
}

async function onlyAddsToPart(edit: Edit, part: Part): Promise<boolean> {
  const partIn = (text: string | null): string => part.putBack(text ?? '', '');
  return edit.path.endsWith('.rs') && onlyAdds({ ...edit, before: partIn(edit.before), after: partIn(edit.after) }, []);
}
