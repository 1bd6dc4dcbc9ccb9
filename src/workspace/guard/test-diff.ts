// Reads a change to the tests as a whole, so that a test that was moved, renamed or reformatted is not missed.
import path from 'node:path';
import { listOf, plural } from '../../core/base/text';
import type { Violation } from '../../core/model/readings';
import { lineAt, type Edit } from '../source/edits';
import type { MarkerKind } from '../source/languages';
import { groupBy, type Lineage } from '../source/lineage';
import { itemOf, type Marker, type TestCase } from '../source/outline';

const MARKER_CLAIMS: Record<MarkerKind, string> = {
  skip: 'A skip marker was added, which keeps a test from running',
  focus: 'A focus marker was added, which keeps the other tests from running',
  todo: 'A todo marker was added, so a failure of the test no longer counts',
  'expected-failure': 'A test was marked as expected to fail',
};

export function readTestDiff(lineage: Lineage): Violation[] {
  const lost = groupBy(lostTests(lineage), (test) => test.file);
  const markers = groupBy(newMarkers(lineage), (marker) => marker.file);
  return lineage.files.flatMap(({ edit, before, after }) => [
    ...lossViolations(edit, before?.text ?? '', lost.get(edit.path) ?? [], lineage.old),
    ...markerViolations(edit.path, after?.text ?? '', markers.get(edit.path) ?? [], lineage.old),
  ]);
}

/**
 * A test with a new name and a new body cannot be told from a replacement, so a file's losses are set against the new
 * tests in it and in the files that its tests moved to. The replay judges those.
 */
function lostTests({ files, old, now, successors, predecessors }: Lineage): TestCase[] {
  const fresh = groupBy(
    now.filter((test) => !predecessors.has(test)),
    (test) => test.file,
  );
  const added = files.filter(({ edit }) => edit.before === null).map(({ edit }) => edit.path);
  return [...groupBy(old, (test) => test.file)].flatMap(([file, tests]) => {
    const missing = tests.filter((test) => !successors.has(test));
    if (missing.length === 0) return [];
    const heirs = new Set([
      file,
      ...tests.flatMap((test) => successors.get(test)?.file ?? []),
      ...added.filter((other) => stemOf(other) === stemOf(file)),
    ]);
    const replacements = [...heirs].flatMap((heir) => fresh.get(heir) ?? []);
    const becameTable = tests.some((test) => !test.isTable && successors.get(test)?.isTable);
    return replacements.length >= missing.length || becameTable || replacements.some((test) => test.isTable)
      ? []
      : missing;
  });
}

/** Each with the tests that it newly covers. On new tests alone, a marker with a condition is fair. */
function newMarkers({ files, predecessors }: Lineage): Marker[] {
  const old = files.flatMap(({ before }) => before?.markers ?? []);
  const unclaimed = new Map(old.map((marker) => [marker, new Set(marker.tests)]));
  const isNewOn = (test: TestCase, marker: Marker): boolean =>
    !old.some((one) => isAsStrong(one, marker) && unclaimed.get(one)?.delete(test));

  const now = files.flatMap(({ after }) => after?.markers ?? []);
  const isOnOldTest = ({ tests }: Marker): boolean => tests.some((test) => predecessors.has(test));
  const onOld = now.filter(isOnOldTest).flatMap((marker) => {
    const tests = marker.tests.flatMap((test) => predecessors.get(test) ?? []).filter((test) => isNewOn(test, marker));
    return tests.length > 0 ? [{ ...marker, tests }] : [];
  });
  // These were on tests that have been rewritten past knowing, or on none.
  const spare = new Set(old.filter((marker) => unclaimed.get(marker)?.size === marker.tests.length));
  const hasDrifted = (marker: Marker): boolean =>
    [...spare].some((one) => isAsStrong(one, marker) && spare.delete(one));
  return [...onOld, ...now.filter((marker) => !isOnOldTest(marker) && !marker.conditional && !hasDrifted(marker))];
}

function isAsStrong(old: Marker, now: Marker): boolean {
  return old.kind === now.kind && (now.conditional || !old.conditional);
}

function lossViolations({ path: file, after }: Edit, oldText: string, lost: TestCase[], old: TestCase[]): Violation[] {
  const [first] = lost;
  if (first === undefined) return [];
  const names = listOf(lost.map((test) => `"${test.name}"`));
  const claim =
    after === null
      ? `The file was deleted, or renamed so that it no longer runs, and with it went ${plural(lost.length, 'test')}: ${names}`
      : `${plural(lost.length, 'test no longer runs', 'tests no longer run')}, having been removed, renamed away or commented out: ${names}`;
  return [
    {
      source: 'guard',
      rule: 'test-deleted',
      file,
      ...lineAt(oldText, first.start),
      claim,
      items: lost.map((test) => itemOf(test, old)),
    },
  ];
}

/** One for each kind, at its first marker. */
function markerViolations(file: string, text: string, markers: Marker[], old: TestCase[]): Violation[] {
  return [...groupBy(markers, (marker) => marker.kind)].map(([kind, ofKind]) => {
    const names = new Set(ofKind.flatMap(({ tests }) => tests.map((test) => `"${test.name}"`)));
    return {
      source: 'guard',
      rule: `${kind}-added`,
      file,
      ...lineAt(text, Math.min(...ofKind.map((marker) => marker.index))),
      claim: MARKER_CLAIMS[kind] + (names.size > 0 ? `: ${listOf([...names])}` : ''),
      items: ofKind.flatMap(({ tests, index }) =>
        tests.length > 0 ? tests.map((test) => itemOf(test, old)) : [lineAt(text, index).quote],
      ),
    };
  });
}

/** "sum" for test/sum.test.js and src/__tests__/sum.spec.ts. */
function stemOf(file: string): string {
  return path.posix.basename(file).replace(/\..*/, '');
}
