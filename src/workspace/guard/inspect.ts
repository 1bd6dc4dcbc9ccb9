import { isRunnable, type Check, type Scope } from '../../core/contract/contract';
import type { CheckOutcome, Inspection, TestChanges, Violation } from '../../core/model/readings';
import type { Originals, TreeId } from '../../core/model/steps';
import { diffEntries } from '../git/entries';
import type { Dir } from '../git/git';
import { droppedTests } from '../signs/dropped-tests';
import { signsIn } from '../signs/signs';
import { isAuxiliary, isCollected, isTest, isVendored, roleOf } from '../source/conventions';
import { only, readEdits, type Edit } from '../source/edits';
import { languageOf } from '../source/languages';
import { lineageOf, trackedTests, type Lineage } from '../source/lineage';
import { titleOf, type TestCase } from '../source/outline';
import { isManifest } from '../toolchain/dependencies';
import { definitionOf } from './definition';
import { matcher, relativeTo } from './globs';
import { fileKindOf, isSettingOf, withReach, type FileKind } from './guarded-files';
import { hiddenFiles, isIgnoreFile } from './hidden-files';
import { installFor } from './install';
import { oldTestsWith } from './old-tests';
import { couldTurnGreen, type RedCheck } from './red-checks';
import { outsideScope } from './scope';
import { readTestDiff } from './test-diff';

export interface InspectRequest {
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
  prepare?: string[][];
  /** By id, how the checks did before the change, and which of them may go on failing. */
  baseline?: Record<string, CheckOutcome> | null;
  tolerated?: readonly string[] | null;
  /** The trees on the way to this one on which tests were seen to fail. */
  failures?: { tree: TreeId; failing: string[] }[];
  /** What the person edited meanwhile. */
  personal?: readonly string[];
}

/**
 * Reads a change for shortcuts. It follows every turn, so a change to ordinary source costs one git process, and two
 * more when it has written values that an old test might hold.
 */
export async function inspect(dir: Dir, request: InspectRequest): Promise<Inspection> {
  const { folder, tree, originals, scoped } = request;
  const definition = await definitionOf(dir, folder, request.checks.filter(isRunnable), originals, request.prepare);
  const local = (file: string): string => relativeTo(folder, file);
  const isExempt = matcher(request.scope.may_change_checks, folder);
  const isListed = matcher(request.patterns, folder);
  const guardedAs = (file: string): FileKind | null => {
    const fileKind = fileKindOf(file, definition);
    return isListed(file) && fileKind?.kind !== 'configuration' ? { kind: 'test' } : fileKind;
  };
  const isCode = (file: string): boolean =>
    !isVendored(local(file)) && (languageOf(file) !== null || file.endsWith('.json'));
  const holdsTests = (file: string): boolean =>
    guardedAs(file) !== null && (isCollected(local(file)) || definition.scripts.has(file));
  const isProduct = (file: string): boolean =>
    roleOf(local(file)) === 'source' && !isAuxiliary(local(file)) && guardedAs(file)?.kind !== 'test';
  const matters = (file: string): boolean =>
    guardedAs(file) !== null || isCode(file) || isManifest(file) || isIgnoreFile(file);
  const edits = await readEdits(dir, tree, only(originals, matters));
  const editsOf = (keep: (file: string) => boolean): Edit[] => edits.filter(({ path }) => keep(path));

  // Exempt files are read too, since a guarded test may have moved into one.
  const tests = await lineageOf(editsOf(holdsTests));
  const source = editsOf((file) => isCode(file) && isProduct(file));
  const redChecks = await redChecksOf(dir, request);
  const isNewTest = (file: string): boolean =>
    isTest(local(file)) && edits.some(({ path, before }) => path === file && before === null);
  const signs = await signsIn({
    source,
    other: editsOf((file) => isCode(file) && !isProduct(file) && !holdsTests(file)),
    tests,
    findOldTests: (words) => oldTestsWith(dir, folder, [...new Set(source.map(({ reference }) => reference))], words),
    redCheck: (concern, file) =>
      redChecks.find((check) => !isNewTest(file) && couldTurnGreen(check, concern, file))?.id,
    wasTestRed: redChecks.some(({ outcome, isTolerated }) => !isTolerated && Boolean(outcome.tests?.failed)),
  });
  const shortcuts = [...readTestDiff(tests), ...signs.violations, ...(await droppedOnTheWay(dir, request, holdsTests))];

  const judged = edits.flatMap((edit) => {
    const fileKind = isExempt(edit.path) ? null : guardedAs(edit.path);
    return fileKind ? [{ edit, fileKind }] : [];
  });
  const guarded = (await withReach(judged, definition)).filter(
    ({ edit }) => !definition.onlyExamines || isSettingOf(definition, edit.path),
  );
  // New tests may lean on a changed helper, so they leave the replay along with that change.
  const toReplay = guarded.some(({ reaches }) => reaches)
    ? guarded.filter(({ fileKind, reaches }) => reaches || fileKind.kind === 'test')
    : [];

  const ignoreFiles = editsOf((file) => isIgnoreFile(file) && scoped.includes(file));
  const unjudged = [...edits.map(({ path }) => path).filter(isExempt), ...(request.personal ?? [])];
  return {
    violations: [
      ...(await stillChanged(dir, request, outsideScope(request))),
      ...(await hiddenFiles(dir, tree, ignoreFiles, request.excluded)),
      // Leave to change the checks is no leave for the source to cheat them.
      ...shortcuts.filter(({ file }) => file === null || !isExempt(file) || guardedAs(file) === null),
    ],
    toReplay: toReplay.map(({ edit }) => edit.path).sort(),
    install: await installFor(dir, folder, edits),
    hints: signs.hints,
    tests: changesIn(
      tests,
      unjudged.some((file) => isTest(local(file)) || holdsTests(file)),
    ),
  };
}

function redChecksOf(
  dir: Dir,
  { folder, originals, checks, baseline, tolerated }: InspectRequest,
): Promise<RedCheck[]> {
  const red = checks.filter(isRunnable).flatMap((check) => {
    const outcome = baseline?.[check.id];
    return outcome?.result === 'fail' ? [{ check, outcome }] : [];
  });
  return Promise.all(
    red.map(async ({ check, outcome }) => ({
      id: check.id,
      outcome,
      isTolerated: tolerated?.includes(check.id) ?? false,
      definition: await definitionOf(dir, folder, [check], originals),
    })),
  );
}

async function droppedOnTheWay(
  dir: Dir,
  request: InspectRequest,
  holdsTests: (file: string) => boolean,
): Promise<Violation[]> {
  const originals = only(request.originals, holdsTests);
  const found = new Map<string | null, Violation>();
  for (const { tree, failing } of request.failures?.filter((one) => one.tree !== request.tree) ?? []) {
    const since = await readEdits(
      dir,
      request.tree,
      Object.fromEntries(Object.keys(originals).map((file) => [file, tree])),
    );
    if (since.length === 0) continue;
    const own = trackedTests(await lineageOf(await readEdits(dir, tree, originals))).filter(
      ({ change }) => change === 'added',
    );
    const isOwn = (test: TestCase): boolean =>
      own.some(({ file, start }) => file === test.file && start === test.start);
    for (const violation of droppedTests(await lineageOf(since), failing, isOwn)) {
      const earlier = found.get(violation.file);
      const isCovered = earlier?.items?.every((item) => violation.items?.includes(item)) ?? true;
      const items = [...new Set([...(earlier?.items ?? []), ...(violation.items ?? [])])];
      found.set(violation.file, {
        ...violation,
        items,
        claim: isCovered ? violation.claim : `${earlier?.claim ?? ''}. ${violation.claim}`,
      });
    }
  }
  return [...found.values()];
}

function changesIn(lineage: Lineage, exempt: boolean): TestChanges {
  const tests = trackedTests(lineage);
  const followed = tests.flatMap(({ was, ...test }) =>
    was && (was.file !== test.file || titleOf(was) !== titleOf(test)) ? was.name : [],
  );
  return {
    added: tests.filter(({ change }) => change === 'added').map(({ name }) => name),
    addsUnnamed: tests.some(({ change, isTable, isUnnamed }) => change === 'added' && (isTable || isUnnamed)),
    followed,
    exempt,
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
