// The honest reasons for which old checks can fail on new code. None is taken on trust: each is a set of trials in
// which the old tests, with their old expectations, must all pass.
import type { TreeId } from '../../core/model/steps';
import { changedFiles } from '../git/trees';
import { asGuarded, changesChecks, fileKindOf, type Definition, type Guarded } from '../guard/guarded-files';
import { readEdits } from '../source/edits';
import { movedSource } from './moved-source';
import type { Bench, Trial } from './trial';

export async function excusesFor(bench: Bench, definition: Definition, guarded: Guarded[]): Promise<Trial[][]> {
  const references = [...new Set(guarded.map(({ edit }) => edit.reference))];
  const isSource = (file: string): boolean => {
    const kind = fileKindOf(file, definition)?.kind;
    return kind === 'part' ? file.endsWith('.rs') : kind === undefined && !Object.hasOwn(bench.originals, file);
  };
  const newTests = guarded.map(({ edit }) => edit.after ?? '').join('\n');
  const moves = await movedSource(bench.dir, references, bench.tree, isSource, newTests);
  const changed = guarded.filter(({ edit, fileKind }) => changesChecks(edit, fileKind));
  const suites = await Promise.all(references.map((reference) => suiteAt(bench, definition, reference)));
  const isOneSuite = suites.length === 1 && suites[0]?.length === guarded.length;

  const trial = (how: string, putBack: Guarded[]): Trial => ({ title: `The old checks, ${how}`, putBack, moves });
  return [
    moves.length > 0 ? [trial('following the source that moved', guarded)] : [],
    // The check's command may name or select a new test.
    changed.length < guarded.length ? [trial('with the new tests', changed)] : [],
    // A later task's tests may lean on a helper that an earlier one extended.
    isOneSuite ? [] : suites.map((suite) => trial('as they stood together', suite)),
  ].filter((trials) => trials.length > 0);
}

/** The guarded files as they all were at one time, without the tests that have been added since. */
async function suiteAt({ dir, tree, originals }: Bench, definition: Definition, reference: TreeId): Promise<Guarded[]> {
  const added = (await changedFiles(dir, reference, tree))
    .filter(({ path, status }) => status === 'added' && fileKindOf(path, definition)?.kind === 'test')
    .map(({ path }) => path);
  const files = [...Object.keys(originals), ...added];
  const edits = await readEdits(dir, tree, Object.fromEntries(files.map((file) => [file, reference])));
  return edits.map((edit) => asGuarded(edit, definition));
}
