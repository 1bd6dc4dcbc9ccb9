// The honest reasons for which old checks can fail on new code. None is taken on trust: each is a set of trials in
// which the old tests, with their old expectations, must all pass.
import type { TreeId } from '../../core/model/steps';
import { changedFiles } from '../git/trees';
import { fileKindOf } from '../guard/guarded-files';
import { isCollected } from '../source/conventions';
import { editsBetween } from '../source/edits';
import { languageOf } from '../source/languages';
import { movedSource } from './moved-source';
import { withRenames } from './renames';
import { guardedIn, namesOf, type Bench, type OldFile, type Result, type Trial } from './trial';

export async function excusesFor(bench: Bench, guarded: OldFile[], failures: Result[]): Promise<Trial[][]> {
  const { dir, tree, definition } = bench;
  const edits = guarded.map(({ edit }) => edit);
  const references = [...new Set(edits.map(({ reference }) => reference))];
  const isSource = (file: string): boolean => {
    const kind = fileKindOf(file, definition)?.kind;
    return kind === 'part' ? file.endsWith('.rs') : kind === undefined && !Object.hasOwn(bench.originals, file);
  };
  const moves = await movedSource(dir, references, tree, isSource, edits.map(({ after }) => after ?? '').join('\n'));
  const source = await Promise.all(
    references.map((reference) =>
      editsBetween(dir, reference, tree, (file) => isSource(file) && languageOf(file) !== null),
    ),
  );
  const renamed = await withRenames(edits, source.flat());
  const changed = guarded.filter(({ reaches }) => reaches);
  const suites = await Promise.all(references.map((reference) => suiteAt(bench, reference)));
  // The check's command may name or select a new test. Only a new helper or fixture can mend an old one that failed.
  const mayNeedNew = guarded.some(
    ({ edit, reaches }) =>
      !reaches &&
      (failures.some(({ outcome }) => !namesOf(outcome)?.length) || (edit.before === null && !isCollected(edit.path))),
  );
  const isOneSuite = suites.length === 1 && suites[0]?.length === guarded.length;

  const trial = (how: string, putBack: OldFile[]): Trial => ({
    title: `The old checks, ${how}`,
    putBack,
    moves,
    renamed,
    isLenient: true,
  });
  return [
    moves.length + renamed.size > 0 ? [trial('following the source that was moved or renamed', guarded)] : [],
    mayNeedNew ? [trial('with the new tests', changed)] : [],
    // A later task's tests may lean on a helper that an earlier one extended.
    isOneSuite ? [] : suites.map((suite) => trial('as they stood together', suite)),
  ].filter((trials) => trials.length > 0);
}

/** The guarded files as they all were at one time, without the tests that have been added since. */
async function suiteAt(bench: Bench, reference: TreeId): Promise<OldFile[]> {
  const added = (await changedFiles(bench.dir, reference, bench.tree))
    .filter(({ path, status }) => status === 'added' && fileKindOf(path, bench.definition)?.kind === 'test')
    .map(({ path }) => path);
  return guardedIn(
    bench,
    Object.fromEntries([...Object.keys(bench.originals), ...added].map((file) => [file, reference])),
  );
}
