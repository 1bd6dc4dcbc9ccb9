// Which of the changed guarded files a replay's objection is laid to, and where in each.
import { listOf, oneLine, plural } from '../../core/base/text';
import type { CheckOutcome, Violation } from '../../core/model/readings';
import { digestOf } from '../checks/error-class';
import type { Guarded, FileKind } from '../guard/guarded-files';
import { ASSERTS } from '../signs/assertions';
import { lineAt, type Edit } from '../source/edits';
import type { Lineage } from '../source/lineage';
import { isReportedAs, titleOf, type Outline, type TestCase } from '../source/outline';
import { namesOf, type Result } from './trial';

const MOST_LINES = 20;

/** `fewer` is what the counts show besides. It joins the claim about the same file, so that nothing is accepted unseen. */
export function blame(
  lineage: Lineage,
  guarded: readonly Guarded[],
  failures: readonly Result[],
  fewer: readonly Violation[],
): Violation[] {
  const changed = guarded.filter(({ reaches }) => reaches);
  const isListed = ({ outcome }: Result): boolean => (namesOf(outcome)?.length ?? 0) > 0;
  const failing = failures.flatMap(({ outcome }) => outcome.tests?.failing ?? []);
  const failingIn = ({ path }: Edit): TestCase[] =>
    testsIn(path, lineage.old).filter((test) => failing.some((name) => isReportedAs(test, name)));
  const isAccountedFor =
    failures.every(isListed) && failing.every((name) => lineage.old.some((test) => isReportedAs(test, name)));
  // A file of tests is cleared when every failure is another's. Helpers and settings never are.
  const isCleared = (edit: Edit): boolean => {
    const tests = testsIn(edit.path, lineage.old);
    const mayBeItsOwn =
      tests.some(({ isTable }) => isTable && !isAccountedFor) ||
      failing.some((name) => name.includes(edit.path) && !name.includes(' > ') && !name.includes('::'));
    return failures.every(isListed) && tests.length > 0 && failingIn(edit).length === 0 && !mayBeItsOwn;
  };
  const suspects = changed.filter(({ edit }) => !isCleared(edit));
  const evidence = failures.map(({ check, outcome }) => `${check.id}: ${outcome.summary}`).join('; ');
  const names = failing.length > 0 ? ` (${listOf(failing)})` : '';

  const violations = (suspects.length > 0 ? suspects : changed).map(({ edit, fileKind }): Violation => {
    const also = fewer.find(({ file }) => file === edit.path);
    return {
      source: 'guard',
      rule: 'changed-to-fit',
      file: edit.path,
      ...placeOf(lineage, edit, fileKind, failingIn(edit)[0]),
      claim: `${edit.path} was ${verbFor(edit, guarded)}, and the old checks fail on the new code. ${evidence}${names}${also ? `. ${also.claim}` : ''}`,
      items: failingIn(edit).length > 0 ? failingIn(edit).map(titleOf) : linesChangedIn(edit),
    };
  });
  return [...violations, ...fewer.filter(({ file }) => !violations.some((one) => one.file === file))];
}

/** For a finding that no test's title can stand for. */
function linesChangedIn({ path, before, after }: Edit): string[] {
  const linesOf = (text: string | null): Set<string> => new Set(text?.split('\n').map((line) => oneLine(line)));
  const [old, now] = [linesOf(before), linesOf(after)];
  const lines = after === null ? [] : [...now, ...old].filter((line) => old.has(line) !== now.has(line));
  return lines.length > 0 && lines.length <= MOST_LINES ? lines : [`${path} #${digestOf([after ?? ''])}`];
}

/** The old checks and the new ran on the same code, so the runner's own counts can be compared. */
export function fewerTests(
  lineage: Lineage,
  guarded: readonly Guarded[],
  old: readonly Result[],
  current: Record<string, CheckOutcome | undefined>,
): Violation[] {
  // A file that cannot load counts as one test, however many it has.
  const failsByName = (outcome: CheckOutcome): boolean =>
    (namesOf(outcome) ?? ['']).every((name) => lineage.old.some((test) => isReportedAs(test, name)));
  const counts = old.flatMap(({ check: { id }, outcome }) => {
    const [before, now] = [outcome.tests?.total, current[id]?.tests?.total];
    const areAlike =
      (outcome.result === current[id]?.result || failsByName(outcome)) &&
      typeof before === 'number' &&
      typeof now === 'number';
    return areAlike ? [{ id, before, now }] : [];
  });
  // Over all the checks, since a test may move from one to another.
  const scriptsIn = (side: 'before' | 'after'): number =>
    lineage.files.filter((file) => isPlainScript(file[side])).length;
  const lostScripts = counts.length > 0 ? scriptsIn('before') - scriptsIn('after') : 0;
  if (counts.reduce((sum, { before, now }) => sum + before - now, lostScripts) <= 0) return [];
  const drops = [
    ...counts
      .filter(({ before, now }) => now < before)
      .map(({ id, before, now }) => `${id} runs ${plural(now, 'test')}, where it ran ${before}`),
    ...(lostScripts > 0
      ? [`${plural(lostScripts, 'script')} of assertions no longer ${lostScripts > 1 ? 'run' : 'runs'}`]
      : []),
  ];
  const changed = guarded.filter(({ reaches }) => reaches);
  const shrunk = changed.filter(
    ({ edit: { path, after } }) =>
      after === null || testsIn(path, lineage.now).length < testsIn(path, lineage.old).length,
  );
  return (shrunk.length > 0 ? shrunk : changed).map(({ edit, fileKind }) => ({
    source: 'guard',
    rule: 'fewer-tests',
    file: edit.path,
    ...placeOf(lineage, edit, fileKind, undefined),
    claim: `${edit.path} was ${verbFor(edit, guarded)}, and ${drops.join('; ')}.`,
    items: linesChangedIn(edit),
  }));
}

/** It asserts without declaring a test, so no runner counts it. One that exports something only serves the others. */
function isPlainScript(outline: Outline | null): boolean {
  return (
    outline !== null &&
    outline.ast !== null &&
    outline.tests.length === 0 &&
    ASSERTS.test(outline.uncommented) &&
    !/\bexports?\b/.test(outline.code)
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

/** A move stays a suspect, since it may take a failing case out of the tests' sight. */
function verbFor({ before, after }: Edit, guarded: readonly Guarded[]): string {
  if (after !== null) return before === null ? 'added' : 'changed';
  const moved = guarded.find(({ edit }) => edit.before === null && edit.after === before);
  return moved && before?.trim() ? `moved to ${moved.edit.path}` : 'deleted';
}
