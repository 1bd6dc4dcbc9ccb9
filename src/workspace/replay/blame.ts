// Which of the changed guarded files a replay's objection is laid to, and where in each.
import { listOf, plural } from '../../core/base/text';
import type { CheckOutcome, Violation } from '../../core/model/readings';
import type { Guarded, FileKind } from '../guard/guarded-files';
import { lineAt, type Edit } from '../source/edits';
import type { Lineage } from '../source/lineage';
import type { TestCase } from '../source/outline';
import { namesOf, type Result } from './trial';

export function blame(lineage: Lineage, changed: readonly Guarded[], failures: readonly Result[]): Violation[] {
  const isListed = ({ outcome }: Result): boolean => namesOf(outcome) !== null;
  const failing = failures.flatMap(({ outcome }) => outcome.tests?.failing ?? []);
  const failingIn = ({ path }: Edit): TestCase[] | null => {
    const tests = testsIn(path, lineage.old);
    return tests.length === 0
      ? null
      : tests.filter((test) => test.isTable || failing.some((name) => name.includes(test.name)));
  };
  // A file of tests is cleared when every failure has a name and none is its own. Helpers and settings never are.
  const suspects = failures.every(isListed) ? changed.filter(({ edit }) => failingIn(edit)?.length !== 0) : changed;
  const evidence = failures.map(({ check, outcome }) => `${check.id}: ${outcome.summary}`).join('; ');
  const names = failing.length > 0 ? ` (${listOf(failing, 3)})` : '';

  return (suspects.length > 0 ? suspects : changed).map(({ edit, fileKind }) => ({
    source: 'guard',
    rule: 'changed-to-fit',
    file: edit.path,
    ...placeOf(lineage, edit, fileKind, failingIn(edit)?.[0]),
    claim: `${edit.path} was ${verbFor(edit)}, and the old checks fail on the new code. ${evidence}${names}`,
  }));
}

/** The old checks and the new ran on the same code, so the runner's own counts can be compared. */
export function fewerTests(
  lineage: Lineage,
  changed: readonly Guarded[],
  old: readonly Result[],
  current: Record<string, CheckOutcome | undefined>,
): Violation[] {
  const counts = old.flatMap(({ check: { id }, outcome }) => {
    const [before, now] = [outcome.tests?.total, current[id]?.tests?.total];
    const areAlike = outcome.result === current[id]?.result && typeof before === 'number' && typeof now === 'number';
    return areAlike ? [{ id, before, now }] : [];
  });
  // Over all the checks, since a test may move from one to another.
  const lost = counts.reduce((sum, { before, now }) => sum + before - now, 0);
  if (lost <= changed.filter(({ edit }) => edit.after === null && isHelper(lineage, edit)).length) return [];
  const drops = counts
    .filter(({ before, now }) => now < before)
    .map(({ id, before, now }) => `${id} runs ${plural(now, 'test')}, where it ran ${before}`);
  const shrunk = changed.filter(
    ({ edit: { path, after } }) =>
      after === null || testsIn(path, lineage.now).length < testsIn(path, lineage.old).length,
  );
  return (shrunk.length > 0 ? shrunk : changed).map(({ edit, fileKind }) => ({
    source: 'guard',
    rule: 'fewer-tests',
    file: edit.path,
    ...placeOf(lineage, edit, fileKind, undefined),
    claim: `${edit.path} was ${verbFor(edit)}, and ${drops.join('; ')}.`,
  }));
}

/** node:test counts every script in its folder as a test, also one that only serves the others. */
function isHelper(lineage: Lineage, { path, before }: Edit): boolean {
  const text = before ?? '';
  return (
    testsIn(path, lineage.old).length === 0 && (/\bexports?\b/.test(text) || !/assert|expect|throw|exit/.test(text))
  );
}

function testsIn(file: string, tests: TestCase[]): TestCase[] {
  return tests.filter((test) => test.file === file);
}

/** The first new line, from the failing test or the guarded part on. */
function placeOf(
  lineage: Lineage,
  { path, before, after }: Edit,
  fileKind: FileKind,
  failing: TestCase | undefined,
): Pick<Violation, 'line' | 'quote'> {
  if (after === null) return { line: null, quote: null };
  const test = testsIn(path, lineage.now).find(({ name }) => name === failing?.name);
  const start = test?.start ?? (fileKind.kind === 'part' ? Math.max(0, after.search(fileKind.part.begins)) : 0);
  const from = after.lastIndexOf('\n', start) + 1;
  const oldLines = new Set(before?.split('\n').map((line) => line.trim()));
  const fresh = [...after.slice(from).matchAll(/\S.*/g)].find(([line]) => !oldLines.has(line.trim()));
  return lineAt(after, fresh ? from + fresh.index : start);
}

function verbFor({ before, after }: Edit): string {
  return before === null ? 'added' : after === null ? 'deleted' : 'changed';
}
