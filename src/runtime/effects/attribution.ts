// Takes a change in the checkout apart by the evidence for whose it is. No guess may excuse a change or delete one.
import { after } from '../../core/events/evolve';
import { placeOf } from '../../core/model/lookup';
import type { Run } from '../../core/model/run';
import type { Observation, Originals, Place, Stage, TreeId, TypedEdit } from '../../core/model/steps';
import { type Author, bookStage } from '../../core/rules/execution/authorship';
import { referencesIn } from '../../core/rules/execution/places';
import { diffEntries, editTree } from '../../workspace/git/entries';
import { type Dir, git, orNull } from '../../workspace/git/git';
import { mergeTrees } from '../../workspace/git/merge';
import { literalPathspec } from '../../workspace/git/paths';
import { withOriginals } from '../../workspace/git/trees';
import type { Span } from '../../workspace/snapshots/history';
import { isTest } from '../../workspace/source/conventions';

export interface Clues {
  /** What git brought in: the person's if it is a commit, and unclear if it is a stash of theirs. */
  arrivals: (Span & { by: Stage['by'] })[];
  typed: TypedEdit[];
  /** Whose a file's change is, when there is nothing more to go by. */
  owner(file: string, span: Span): Promise<Stage['by']> | Stage['by'];
}

export const allFrom = (tree: TreeId, files: readonly string[]): Originals =>
  Object.fromEntries(files.map((file) => [file, tree]));

/** Each stage starts where the one before it ended, and the last ends at what was seen. */
export async function stagesOf(dir: Dir, previous: TreeId, seen: Observation, clues: Clues): Promise<Stage[]> {
  const stages: Stage[] = [];
  const reached = (): TreeId => stages.at(-1)?.to ?? previous;
  const pathsTo = async (to: TreeId): Promise<string[]> =>
    stages.length === 0 && to === seen.tree
      ? seen.changed
      : (await diffEntries(dir, reached(), to)).map((change) => change.path);
  const take = async (by: Stage['by'], source: TreeId, paths: string[], isAll = false): Promise<void> => {
    if (paths.length === 0) return;
    const to = isAll ? source : await withOriginals(dir, reached(), allFrom(source, paths));
    stages.push({ by, from: reached(), to, paths, ...(by === 'unclear' && { guarded: paths.filter(isTest) }) });
  };
  const shareOut = async (to: TreeId): Promise<void> => {
    const paths = await pathsTo(to);
    const span = { from: reached(), to };
    const owners = await Promise.all(paths.map(async (file) => clues.owner(file, span)));
    const hands = (['person', 'unclear', 'run'] as const).filter((by) => owners.includes(by));
    for (const by of hands)
      await take(
        by,
        to,
        paths.filter((_, i) => owners[i] === by),
        by === hands.at(-1),
      );
  };

  const changed = new Set(seen.changed);
  for (const { from, to, by } of clues.arrivals) {
    const merged = await mergeTrees(dir, from, reached(), to);
    await take(
      by,
      merged.tree,
      (await pathsTo(merged.tree)).filter((file) => changed.has(file)),
    );
    const differing = new Set(await pathsTo(seen.tree));
    await take(
      'unclear',
      seen.tree,
      merged.conflicts.filter((file) => differing.has(file)),
    );
  }
  for (const { path: file, before, after: saved } of joined(clues.typed)) {
    const withSave = await withBlob(dir, reached(), seen.tree, file, saved);
    // Its report came late, and a snapshot has taken it in already.
    if (withSave === reached()) continue;
    await shareOut(await withBlob(dir, reached(), seen.tree, file, before));
    await take('person', withSave, await pathsTo(withSave), true);
  }
  await shareOut(seen.tree);
  return stages;
}

/** Saves that follow on from each other are one, however often the editor saves by itself. */
function joined(edits: readonly TypedEdit[]): TypedEdit[] {
  const runs: TypedEdit[] = [];
  for (const edit of edits) {
    const last = runs.findLast((each) => each.path === edit.path);
    if (last?.after === edit.before) last.after = edit.after;
    else runs.push({ ...edit });
  }
  return runs.filter(({ before, after: saved }) => before !== saved);
}

/** The file keeps the mode that it has in `tree`, or else in `latest`. */
async function withBlob(dir: Dir, tree: TreeId, latest: TreeId, file: string, blob: string | null): Promise<TreeId> {
  const modeIn = async (one: TreeId): Promise<string | undefined> =>
    /^\d+/.exec((await orNull(git(dir, ['ls-tree', one, '--', literalPathspec(file)]))) ?? '')?.[0];
  const mode = (await modeIn(tree)) ?? (await modeIn(latest));
  // A file that no snapshot holds, such as an ignored one, stays out of them.
  if (mode?.startsWith('100') !== true) return tree;
  return editTree(dir, tree, [{ path: file, to: blob === null ? null : { mode, id: blob } }]);
}

/** Carries each of the person's edits over to the trees that its files are compared with, as those then stand. */
export async function withReferencesMoved(
  dir: Dir,
  run: Run,
  place: Place,
  author: Author,
  stages: readonly Stage[],
): Promise<Stage[]> {
  const moved: Stage[] = [];
  let state = run;
  for (const stage of stages) {
    const edited = stage.by === 'person' ? stage.paths : [];
    const references = [...referencesIn(state, place), placeOf(state, place).restoring ?? {}].flatMap((each) =>
      edited.flatMap((file) => each[file] ?? []),
    );
    const rebased: NonNullable<Stage['rebased']> = {};
    for (const reference of new Set(references))
      rebased[reference] = await mergeTrees(dir, stage.from, reference, stage.to);
    const complete = references.length > 0 ? { ...stage, rebased } : stage;
    moved.push(complete);
    if (moved.length < stages.length) state = after(state, bookStage(state, place, author, complete));
  }
  return moved;
}
