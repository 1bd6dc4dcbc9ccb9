// Reads a change to the tests as a whole, so that a test that was moved, renamed or reformatted is not missed.
import path from 'node:path';
import { listOf, plural } from '../../core/base/text';
import type { Violation } from '../../core/model/readings';
import { lineAt, type Edit } from './edits';
import { languageOf, type MarkerKind } from './languages';
import { outlineOf, type Marker, type Outline, type TestCase } from './outline';

/** Each old test that is still there, with what it has become. */
type Successors = Map<TestCase, TestCase>;

const MARKER_CLAIMS: Record<MarkerKind, string> = {
  skip: 'A skip marker was added, which keeps a test from running',
  focus: 'A focus marker was added, which keeps the other tests from running',
  todo: 'A todo marker was added, so a failure of the test no longer counts',
  'expected-failure': 'A test was marked as expected to fail',
};

/** `edits` are those of test files. `isCollected` says whether a runner would pick a file up. */
export function readTestDiff(edits: readonly Edit[], isCollected: (file: string) => boolean): Violation[] {
  const outline = (side: 'before' | 'after'): Outline => {
    const outlines = edits.flatMap(({ path: file, [side]: text }) => {
      const language = languageOf(file);
      return language && text !== null && isCollected(file) ? [outlineOf(file, text, language)] : [];
    });
    return { tests: outlines.flatMap((one) => one.tests), markers: outlines.flatMap((one) => one.markers) };
  };
  const [before, after] = [outline('before'), outline('after')];
  const successors = follow(before.tests, after.tests);
  const lost = lostTests(edits, before.tests, after.tests, successors);
  const markers = newMarkers(before, after, successors);
  return edits.flatMap((edit) => [
    ...lossViolations(
      edit,
      lost.filter((test) => test.file === edit.path),
    ),
    ...markerViolations(
      edit,
      markers.filter((marker) => marker.file === edit.path),
    ),
  ]);
}

/** Pairs old tests with new ones, by the strongest likeness first. */
function follow(old: TestCase[], now: TestCase[]): Successors {
  const likenesses: ((test: TestCase) => string)[] = [
    ({ file, name, body }) => `${file}\0${name}\0${body}`,
    ({ name, body }) => `${name}\0${body}`,
    ({ file, name }) => `${file}\0${name}`,
    ({ body }) => body,
    ({ name }) => name,
  ];
  const successors: Successors = new Map();
  const free = new Set(now);
  for (const keyOf of likenesses) {
    const candidates = groupBy(free, keyOf);
    for (const test of old) {
      const match = successors.has(test) ? undefined : candidates.get(keyOf(test))?.shift();
      if (match && free.delete(match)) successors.set(test, match);
    }
  }
  return successors;
}

/**
 * A test with a new name and a new body cannot be told from a replacement, so a file's losses are set against the new
 * tests in it and in the files that its tests moved to. The replay judges those.
 */
function lostTests(edits: readonly Edit[], old: TestCase[], now: TestCase[], successors: Successors): TestCase[] {
  const kept = new Set(successors.values());
  const fresh = groupBy(
    now.filter((test) => !kept.has(test)),
    (test) => test.file,
  );
  const added = edits.filter((edit) => edit.before === null).map((edit) => edit.path);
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

function newMarkers(before: Outline, after: Outline, successors: Successors): Marker[] {
  const predecessors = new Map([...successors].map(([old, now]) => [now, old]));
  const unclaimed = new Set(before.markers);
  const claim = (fits: (old: Marker) => boolean): boolean => {
    const match = [...unclaimed].find(fits);
    return match !== undefined && unclaimed.delete(match);
  };
  const oldTestOf = ({ test }: Marker): TestCase | undefined => (test ? predecessors.get(test) : undefined);
  // A marker on a group belongs to whichever test comes first in it, and that may be a new one now.
  const isOnGroup = ({ test, index }: Marker): boolean => test === null || index < test.start;
  return after.markers
    .filter((marker) => !claim((old) => old.kind === marker.kind && old.test === oldTestOf(marker)))
    .filter((marker) => {
      const isOnOldTest = oldTestOf(marker) !== undefined;
      const hasDrifted = (old: Marker): boolean =>
        old.kind === marker.kind &&
        (isOnOldTest ? isOnGroup(old) && old.test !== null && !successors.has(old.test) : true);
      return !claim(hasDrifted) && (isOnOldTest || !marker.conditional);
    });
}

function lossViolations({ path: file, before, after }: Edit, lost: TestCase[]): Violation[] {
  const [first] = lost;
  if (first === undefined) return [];
  const names = listOf(lost.map((test) => `"${test.name}"`));
  const claim =
    after === null
      ? `The file was deleted, or renamed so that it no longer runs, and with it went ${plural(lost.length, 'test')}: ${names}`
      : `${plural(lost.length, 'test no longer runs', 'tests no longer run')}, having been removed, renamed away or commented out: ${names}`;
  return [{ source: 'guard', rule: 'test-deleted', file, ...lineAt(before ?? '', first.start), claim }];
}

/** One for each kind, at its first marker. */
function markerViolations({ path: file, after }: Edit, markers: Marker[]): Violation[] {
  return [...groupBy(markers, (marker) => marker.kind)].map(([kind, ofKind]) => {
    const names = new Set(ofKind.flatMap(({ test }) => (test ? [`"${test.name}"`] : [])));
    return {
      source: 'guard',
      rule: `${kind}-added`,
      file,
      ...lineAt(after ?? '', Math.min(...ofKind.map((marker) => marker.index))),
      claim: MARKER_CLAIMS[kind] + (names.size > 0 ? `: ${listOf([...names])}` : ''),
    };
  });
}

/** "sum" for test/sum.test.js and src/__tests__/sum.spec.ts. */
function stemOf(file: string): string {
  return path.posix.basename(file).replace(/\..*/, '');
}

function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}
