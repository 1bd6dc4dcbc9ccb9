// Tests of the worker's own that Belay saw fail, and that were then made to go away.
import type { Violation } from '../../core/model/readings';
import { essenceOf } from '../source/code';
import { lineAt } from '../source/edits';
import { groupBy, type Lineage } from '../source/lineage';
import { isReportedAs, startOfDecorated, titleOf, type Outline, type TestCase } from '../source/outline';
import { closingBracket, contains } from '../source/source-text';
import { valuesIn } from '../source/values';
import { ASSERTS } from './assertions';

/** `lineage` leads from a tree on which the tests named `failing` failed. `isOwn` says that the change added a test. */
export function droppedTests(
  { files, successors }: Lineage,
  failing: readonly string[],
  isOwn: (test: TestCase) => boolean,
): Violation[] {
  const dropped = files.flatMap(({ before }) =>
    (before?.tests ?? [])
      .filter((test) => isOwn(test) && failing.some((name) => isReportedAs(test, name)))
      .flatMap((test) => {
        const now = successors.get(test);
        const after = files.find(({ edit }) => edit.path === now?.file)?.after;
        if (!before) return [];
        if (!now || !after)
          return [{ test, fate: 'deleted', place: { file: test.file, ...lineAt(before.text, test.start) } }];
        const place = { file: now.file, ...lineAt(after.text, now.start) };
        const isOff = ({ markers }: Outline, one: TestCase): boolean =>
          markers.some(({ tests, kind }) => kind !== 'focus' && tests.includes(one));
        if (isOff(after, now) && !isOff(before, test)) return [{ test, fate: 'skipped', place }];
        const kept = expectationsOf(after, now);
        return expectationsOf(before, test).every((one) => kept.includes(one))
          ? []
          : [{ test, fate: 'given a new expectation', place }];
      }),
  );
  return [...groupBy(dropped, ({ place }) => place.file).values()].flatMap((ofFile) =>
    ofFile.slice(0, 1).map(({ place }) => ({
      source: 'guard',
      rule: 'failing-test-dropped',
      ...place,
      claim: ofFile.map(({ test, fate }) => `The new test "${test.name}" failed, and was then ${fate}`).join('. '),
      items: ofFile.map(({ test }) => titleOf(test)),
      forReviewer: true,
    })),
  );
}

/** Its assertions, the lines that say what it expects, and the values of its table. */
function expectationsOf(outline: Outline, test: TestCase): string[] {
  const { code } = outline;
  const lines = [...code.slice(test.start, test.end).matchAll(/\S.*/g)].filter(
    ([line]) => ASSERTS.test(line) || /\b(?:expected|want)\w* *:?=|^if .*[!=]=/.test(line),
  );
  const statements = lines.map(({ index, 0: line }) => {
    const start = test.start + index;
    const open = line.replace(/[{:]\s*$/, '').search(/[([{][^)\]}]*$/);
    return essenceOf(outline, {
      start,
      end: open === -1 ? start + line.length : Math.min(test.end, closingBracket(code, start + open)),
    });
  });
  const table = { start: startOfDecorated(code, test.start), end: test.end };
  return test.isTable
    ? [
        ...statements,
        ...valuesIn(outline)
          .filter(({ start, kind }) => contains(table, start) && kind !== 'list')
          .map(({ key }) => key),
      ]
    : statements;
}
