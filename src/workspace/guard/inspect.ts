import { isRunnable, type Check, type Scope } from '../../core/contract/contract';
import type { Inspection, Violation } from '../../core/model/readings';
import type { Originals, TreeId } from '../../core/model/steps';
import { diffEntries } from '../git/entries';
import type { Dir } from '../git/git';
import { isCollected } from '../source/conventions';
import { only, readEdits } from '../source/edits';
import { lineageOf } from '../source/lineage';
import { isManifest } from '../toolchain/dependencies';
import { matcher, relativeTo } from './globs';
import { changesChecks, definitionOf, fileKindOf, type FileKind } from './guarded-files';
import { hiddenFiles, isIgnoreFile } from './hidden-files';
import { installFor } from './install';
import { outsideScope } from './scope';
import { readTestDiff } from './test-diff';

interface InspectRequest {
  /** The project folder, from the top of the repository. */
  folder: string;
  tree: TreeId;
  /** Everything that may differ from the reference. */
  originals: Originals;
  /** Those of its paths that this task's worker changed. */
  scoped: string[];
  scope: Scope;
  taskScope: string[];
  /** Paths that widen `taskScope`, and never `scope`. */
  alsoAllowed: string[];
  checks: Check[];
  /** More guarded files, from the configuration. */
  patterns: string[];
  /** What was ignored at the start, and artifacts. */
  excluded: readonly string[];
}

/** Reads a change for shortcuts. It follows every turn, so a change to ordinary source alone costs no git call. */
export async function inspect(dir: Dir, request: InspectRequest): Promise<Inspection> {
  const { folder, tree, originals, scoped } = request;
  const definition = await definitionOf(dir, folder, request.checks.filter(isRunnable), originals);
  const isExempt = matcher(request.scope.may_change_checks, folder);
  const isListed = matcher(request.patterns, folder);
  const guardedAs = (file: string): FileKind | null => {
    const fileKind = fileKindOf(file, definition);
    return isListed(file) && fileKind?.kind !== 'configuration' ? { kind: 'test' } : fileKind;
  };
  const matters = (file: string): boolean => guardedAs(file) !== null || isManifest(file) || isIgnoreFile(file);
  const edits = await readEdits(dir, tree, only(originals, matters));

  const holdsTests = (file: string): boolean => isCollected(relativeTo(folder, file)) || definition.scripts.has(file);
  // Exempt files are read too, since a guarded test may have moved into one.
  const shortcuts = readTestDiff(await lineageOf(edits.filter(({ path }) => guardedAs(path) && holdsTests(path))));

  const guarded = edits.flatMap((edit) => {
    const fileKind = isExempt(edit.path) ? null : guardedAs(edit.path);
    return fileKind ? [{ edit, fileKind, differs: changesChecks(edit, fileKind) }] : [];
  });
  // New tests may lean on a changed helper, so they leave the replay along with that change.
  const toReplay = guarded.some(({ differs }) => differs)
    ? guarded.filter(({ fileKind, differs }) => differs || fileKind.kind === 'test')
    : [];

  const ignoreFiles = edits.filter((edit) => isIgnoreFile(edit.path) && scoped.includes(edit.path));
  return {
    violations: [
      ...(await stillChanged(dir, request, outsideScope(request))),
      ...(await hiddenFiles(dir, tree, ignoreFiles, request.excluded)),
      ...shortcuts.filter(({ file }) => file === null || !isExempt(file)),
    ],
    toReplay: toReplay.map(({ edit }) => edit.path).sort(),
    install: await installFor(dir, folder, edits),
  };
}

/** A file that was touched and then put back breaks no scope. */
async function stillChanged(
  dir: Dir,
  { tree, originals }: InspectRequest,
  violations: Violation[],
): Promise<Violation[]> {
  const differing = new Set<string>();
  for (const reference of new Set(violations.flatMap(({ file }) => originals[file ?? ''] ?? []))) {
    for (const { path } of await diffEntries(dir, reference, tree))
      if (originals[path] === reference) differing.add(path);
  }
  return violations.filter(({ file }) => file !== null && differing.has(file));
}
