// The tests that an experiment is about, and the files in which they stand.
import path from 'node:path';
import type { TestTrace } from '../../core/model/readings';
import { isCollected, isTest } from '../source/conventions';
import type { Edit } from '../source/edits';
import { lineageOf, trackedTests } from '../source/lineage';
import { outlineOf, type Outline } from '../source/outline';
import { textOf } from '../toolchain/disk';
import { finderOf, isClaimed, stemOf, wordsOf, type Declared } from './names';
import type { Change } from './old-source';

export interface Subject extends Declared {
  change: TestTrace['change'];
  claimedAs: string[];
  /** It failed at the baseline. */
  wasRed: boolean;
  /** Its source turns it off, on no condition. */
  isOff: boolean;
  /** It stands amid source, and the old source lacks its file or has no place for it. */
  isUntried?: 'absent' | 'misplaced';
}

export interface Subjects {
  /** Every test of the files that matter, so that a runner's name is not taken for a neighbour's. */
  tests: Subject[];
  /** The test files to run. Null where the change does not tell, as when a shared fixture changed. */
  files: ReadonlySet<string> | null;
  /** Claims that no source accounts for, which may yet be a runner's names. */
  looseClaims: string[];
}

interface Survey {
  top: string;
  /** Those of today's files that may hold tests. */
  testFiles: string[];
  change: Change;
  /** The files that the checks execute. */
  scripts: ReadonlySet<string>;
  claimed: string[];
  /** The runners' names for the tests that failed at the baseline and no longer do. */
  red: string[];
}

const SNAPSHOT = /\.snap(?:shot)?$/;

export const PLAIN_SUBJECT: Subject = {
  ...{ file: '', line: null, groups: [], title: null, text: '', isTable: false },
  ...{ change: 'unchanged', claimedAs: [], wasRed: false, isOff: false },
};

export function isOfInterest({ change, claimedAs, wasRed }: Subject): boolean {
  return change !== 'unchanged' || claimedAs.length > 0 || wasRed;
}

export async function subjectsOf(survey: Survey): Promise<Subjects> {
  const { testFiles, change, claimed, red } = survey;
  const edited = await editedTests(survey);
  const tests = [...edited, ...(await soughtTests(survey))];
  for (const test of tests) test.claimedAs = claimed.filter((claim) => isClaimed(claim, test));
  const find = finderOf(tests);
  const wereRed = red.map((name) => find(name, null));
  for (const test of wereRed) if (test) test.wasRed = true;

  const files = new Set([...edited, ...tests.filter(isOfInterest)].map(({ file }) => file));
  const readers = change.testEdits
    .filter(({ path: file, after }) => after !== null && !files.has(file))
    .map((edit) => readersOf(edit, change.testEdits, testFiles));
  for (const file of readers.flatMap((some) => some ?? [])) {
    if (!tests.some((test) => test.file === file)) tests.push(...(await unchangedTests(survey, file)));
    files.add(file);
  }
  const looseClaims = claimed.filter((claim) => !tests.some(({ claimedAs }) => claimedAs.includes(claim)));
  const isKnown = looseClaims.length === 0 && !wereRed.includes(undefined) && !readers.includes(null);
  if (isKnown) return { tests: tests.filter(({ file }) => files.has(file)), files, looseClaims };
  return { tests, files: null, looseClaims };
}

async function editedTests({ change, scripts }: Survey): Promise<Subject[]> {
  const lineage = await lineageOf(change.testEdits.filter((edit) => holdsTests(edit.path)));
  const tracked = trackedTests(lineage);
  const oldTexts = new Set(change.testEdits.map(({ before }) => before));
  const outlined = lineage.files.flatMap(({ edit: { path: file }, after }) => {
    const changes = tracked.filter((test) => test.file === file).map((test) => test.change);
    const old = change.texts.get(file)?.replaceAll('\r\n', '\n');
    return (after ? testsOf(after) : []).map((test, at): Subject => {
      const isUntried = change.undone.includes(file) && !old?.includes(test.text);
      return {
        ...test,
        change: changes[at] ?? 'added',
        ...(isUntried && { isUntried: old === undefined ? 'absent' : 'misplaced' }),
      };
    });
  });
  const whole = change.testEdits
    .filter(({ path: file, after }) => after !== null && !outlined.some((test) => test.file === file))
    .flatMap(({ path: file, before, after }) =>
      asOneTest(file, after, scripts, oldTexts.has(after) ? 'unchanged' : before === null ? 'added' : 'changed'),
    );
  return [...outlined, ...whole];
}

/** The tests of those unchanged files that may hold a claimed or a red test, or that name changed data. */
async function soughtTests(survey: Survey): Promise<Subject[]> {
  const data = survey.change.testEdits.filter((edit) => !holdsTests(edit.path)).map((edit) => stemOf(edit.path));
  const words = [...survey.claimed, ...survey.red, ...data].flatMap((name) => wordsOf(name).split(' ').slice(-2));
  const edited = new Set(survey.change.testEdits.map((edit) => edit.path));
  const tests: Subject[] = [];
  for (const file of words.length > 0 ? survey.testFiles.filter((one) => !edited.has(one)) : [])
    tests.push(...(await unchangedTests(survey, file, (text) => words.some((word) => text.includes(word)))));
  return tests;
}

async function unchangedTests(
  { top, scripts }: Survey,
  file: string,
  isWanted: (lowerCaseText: string) => boolean = () => true,
): Promise<Subject[]> {
  if (!holdsTests(file) && asOneTest(file, '', scripts, 'unchanged').length === 0) return [];
  const text = await textOf(path.join(top, file));
  if (!isWanted(`${file} ${text ?? ''}`.toLowerCase())) return [];
  const tests = await testsIn(file, text);
  return tests.length > 0 ? tests : asOneTest(file, text, scripts, 'unchanged');
}

export async function testsIn(file: string, text: string | null): Promise<Subject[]> {
  const outline = holdsTests(file) ? await outlineOf(file, text) : null;
  return outline ? testsOf(outline) : [];
}

/** A file under a name that no runner collects may hold tests too, and then it matters that they never run. */
function holdsTests(file: string): boolean {
  return isCollected(file) || (file.endsWith('.py') && !/(?:^|\/)(?:_*fixtures?_*|data)\/|conftest\.py$/.test(file));
}

function testsOf({ file, text, tests, markers }: Outline): Subject[] {
  const off = markers.filter(({ kind, conditional }) => !conditional && kind !== 'focus').flatMap((one) => one.tests);
  return tests.map((test) => ({
    ...PLAIN_SUBJECT,
    file,
    line: test.line,
    groups: test.groups,
    title: test.name,
    text: text.slice(test.start, test.end),
    isTable: test.isTable || test.isUnnamed,
    isOff: off.includes(test),
  }));
}

/** A script of bare assertions, or a file of tests in a language that has no outline. */
function asOneTest(
  file: string,
  text: string | null,
  scripts: ReadonlySet<string>,
  change: Subject['change'],
): Subject[] {
  const isOne = (isTest(path.posix.basename(file)) || (scripts.has(file) && isTest(file))) && !SNAPSHOT.test(file);
  return isOne ? [{ ...PLAIN_SUBJECT, file, line: 1, text: text ?? '', change }] : [];
}

/** The test files, besides the edited ones, that a helper, fixture or snapshot bears on. Null when it may be any. */
function readersOf({ path: file, before }: Edit, edits: Edit[], testFiles: string[]): string[] | null {
  if (SNAPSHOT.test(file)) {
    const owners = testFiles.filter((one) => path.posix.basename(one) === stemOf(file));
    return owners.length > 0 ? owners : null;
  }
  const isNamed = edits.some((edit) => edit.path !== file && edit.after?.includes(stemOf(file)));
  return (before === null && isNamed) || file.endsWith('.rs') || stemOf(file) === '__init__' ? [] : null;
}
