// Follows tests through a change, so that one that was moved, renamed or reformatted is still known.
import { isUnparsed } from './code';
import type { Edit } from './edits';
import { outlineOf, titleOf, type Marker, type Outline, type TestCase } from './outline';

export interface OutlinedEdit {
  edit: Edit;
  before: Outline | null;
  after: Outline | null;
}

export interface Lineage {
  files: OutlinedEdit[];
  old: TestCase[];
  now: TestCase[];
  /** Each old test that is still there, with what it has become, and the reverse. */
  successors: Map<TestCase, TestCase>;
  predecessors: Map<TestCase, TestCase>;
}

export interface TrackedTest extends TestCase {
  /** A test that has only moved or been renamed is unchanged. */
  change: 'added' | 'changed' | 'unchanged';
  was: TestCase | null;
}

/** `edits` are those of files that hold tests. */
export async function lineageOf(edits: readonly Edit[]): Promise<Lineage> {
  const files = await Promise.all(edits.map(outlined));
  const old = files.flatMap(({ before }) => before?.tests ?? []);
  const now = files.flatMap(({ after }) => after?.tests ?? []);
  const successors = follow(old, now);
  return { files, old, now, successors, predecessors: new Map([...successors].map(([was, is]) => [is, was])) };
}

/** Every test that the edited files hold now. */
export function trackedTests({ now, predecessors }: Lineage): TrackedTest[] {
  return now.map((test) => {
    const was = predecessors.get(test) ?? null;
    return { ...test, was, change: was === null ? 'added' : was.body === test.body ? 'unchanged' : 'changed' };
  });
}

async function outlined(edit: Edit): Promise<OutlinedEdit> {
  const [before, after] = await Promise.all([outlineOf(edit.path, edit.before), outlineOf(edit.path, edit.after)]);
  if (after === null || !isUnparsed(after)) return { edit, before, after };
  // Nothing is known of its tests, so none counts as lost, and the replay judges them.
  return {
    edit,
    before: before && { ...before, tests: [], markers: [] },
    after: { ...after, markers: markerWords(before, after) },
  };
}

/** In a file that does not parse, any new line with a word that could turn a test off. */
function markerWords(before: Outline | null, { file, text }: Outline): Marker[] {
  const oldLines = new Set(before?.text.split('\n').map((line) => line.trim()));
  return [
    ...text.matchAll(
      /^.*\b(?:skip(?:If)?|runIf|fixme|todo|fails|failing|[xf](?:it|test|describe)|(only))['"\]]*\s*[(.:].*/gm,
    ),
  ]
    .filter(([line]) => !oldLines.has(line.trim()))
    .map(({ index, 1: only }) => ({ file, kind: only ? 'focus' : 'skip', conditional: false, index, tests: [] }));
}

/** Pairs old tests with new ones, by the strongest likeness first. */
function follow(old: TestCase[], now: TestCase[]): Map<TestCase, TestCase> {
  const likenesses: ((test: TestCase) => string)[] = [
    (test) => `${test.file}\0${titleOf(test)}\0${test.body}`,
    ({ file, name, body }) => `${file}\0${name}\0${body}`,
    ({ name, body }) => `${name}\0${body}`,
    (test) => `${test.file}\0${titleOf(test)}`,
    ({ file, name }) => `${file}\0${name}`,
    ({ body }) => body,
    ({ name }) => name,
  ];
  const successors = new Map<TestCase, TestCase>();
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

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}
