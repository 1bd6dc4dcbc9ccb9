// Taking a snapshot in memory, and telling whose each part of the change is by the evidence that the runtime has.
import { after } from '../../../src/core/events/evolve';
import type { Run } from '../../../src/core/model/run';
import type { Loss, Place, Sighting, Stage, WorkOf } from '../../../src/core/model/steps';
import { bookStage, type Author } from '../../../src/core/rules/execution/authorship';
import { authorIn, referencesIn, taskIn } from '../../../src/core/rules/execution/places';
import { differing, lineOf, merged, taking, type Files } from './files';
import type { Machine } from './machine';

/** As the person's line: it is back to what was committed, as after `git reset --hard`. */
export const WIPED = 'wiped';

type Look = WorkOf<'observe' | 'check' | 'prepare'>;

export function sight(machine: Machine, run: Run, work: Look): Sighting {
  const { place } = work;
  const { tree: last, typed } = run.places[place];
  const previous = work.kind === 'observe' ? last : work.tree;
  const disk = machine.disks[place];
  const changed = previous === null ? [] : differing(machine.filesOf(previous), disk);
  const branch = place === 'checkout' ? machine.branch : null;
  const seen = { tree: machine.treeOf(disk), changed, branch, typed: typed.length };
  if (changed.length === 0) return seen;

  const author: Author = work.kind === 'observe' ? authorIn(run, place) : { by: 'tool', task: taskIn(run, place) };
  const stages: Stage[] = [];
  let [state, reached] = [run, machine.filesOf(previous)];
  const take = (by: Stage['by'], source: Files, paths: string[]) => {
    if (paths.length === 0) return;
    const next = taking(reached, source, paths);
    const stage = { by, from: machine.treeOf(reached), to: machine.treeOf(next), paths };
    const guarded = paths.filter((path) => path.startsWith('test/'));
    stages.push({ ...stage, ...(by === 'person' ? { rebased: rebased(machine, state, place, stage) } : { guarded }) });
    state = after(state, bookStage(state, place, author, stages.at(-1)));
    reached = next;
  };
  const shareOut = (source: Files) => {
    for (const by of ['person', 'unclear', 'run'] as const) {
      const paths = differing(reached, source).filter((path) => ownerOf(machine, run, work, author, path) === by);
      take(by, source, paths);
    }
  };
  for (const { path, before, after: saved } of author.by === 'person' ? [] : typed) {
    if (reached[path] === saved) continue;
    shareOut(taking(reached, { [path]: before ?? undefined }));
    take('person', { [path]: saved }, [path]);
  }
  shareOut(disk);
  return { ...seen, stages };
}

function ownerOf(machine: Machine, run: Run, work: Look, author: Author, path: string): Stage['by'] {
  if (author.by === 'person') return 'person';
  if (work.place !== 'checkout') return 'run';
  if (author.by === 'worker') return run.places.checkout.saved.includes(path) ? 'unclear' : 'run';
  const step = work.kind === 'observe' ? run.places.checkout.acting.work : work;
  if (step.kind === 'apply')
    return differing(machine.filesOf(step.from), machine.filesOf(step.to)).includes(path) ? 'run' : 'person';
  if (step.kind === 'restore' && !step.losses) return path in step.originals ? 'run' : 'person';
  return run.changedPaths.includes(path) ? 'run' : 'unclear';
}

function rebased(machine: Machine, run: Run, place: Place, { from, to, paths }: Stage): Stage['rebased'] {
  const references = [...referencesIn(run, place), run.places[place].restoring ?? {}];
  const trees = references.flatMap((originals) => paths.flatMap((path) => originals[path] ?? []));
  return Object.fromEntries(
    trees.map((tree) => {
      const { files, conflicts } = merged(machine.filesOf(from), machine.filesOf(tree), machine.filesOf(to));
      return [tree, { tree: machine.treeOf(files), conflicts }];
    }),
  );
}

export function lossesIn(machine: Machine, run: Run, place: Place, { tree, stages = [] }: Sighting): Loss[] {
  if (place !== 'checkout' || authorIn(run, place).by !== 'worker') return [];
  const now = machine.filesOf(tree);
  const isWiped = (id: string, path: string) => lineOf(machine.filesOf(id)[path], 1) === WIPED;
  return stages.flatMap(({ from, to, paths }) =>
    paths
      .filter((path) => !isWiped(from, path) && isWiped(to, path) && isWiped(tree, path))
      .map((path) => ({
        kind: 'file',
        id: machine.treeOf(taking(now, machine.filesOf(from), [path])),
        path,
        left: tree,
      })),
  );
}
