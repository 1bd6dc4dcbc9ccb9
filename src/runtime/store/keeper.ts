// Every tree that the journal names is pinned as it is written there, since git may collect garbage at any moment.
import type { RecordedEvent } from '../../core/events/evolve';
import type { TreeId } from '../../core/model/steps';
import { type Dir, orNull } from '../../workspace/git/git';
import { foldPins, pinEach } from '../../workspace/git/pins';

/** In any event, the fields that hold a tree, and those that hold one for each path. */
const TREES = new Set(['tree', 'from', 'to', 'base', 'onto']);
const TREES_BY_PATH = new Set(['originals', 'touched', 'guarded', 'restoring']);
const OBJECT_ID = /^[0-9a-f]{40}(?:[0-9a-f]{24})?$/;

export interface Keeper {
  /** Resolves when their trees are pinned, and those of all earlier events. */
  keep(events: readonly RecordedEvent[]): Promise<void>;
  close(): Promise<void>;
}

/** A tree that is gone already cannot be helped here. The step that needs it will say so. */
export function openKeeper(repository: Dir, runId: string): Keeper {
  const tried = new Set<TreeId>();
  const held: TreeId[] = [];
  const hold = async (trees: TreeId[]): Promise<void> => {
    if ((await orNull(pinEach(repository, runId, trees))) !== null) held.push(...trees);
    else if (trees.length > 1) for (const tree of trees) await hold([tree]);
  };
  let pinned = Promise.resolve();
  return {
    keep(events) {
      const trees = [...new Set(treesIn(events))].filter((tree) => !tried.has(tree));
      for (const tree of trees) tried.add(tree);
      if (trees.length > 0) pinned = pinned.then(() => hold(trees));
      return pinned;
    },
    async close() {
      await pinned.catch(() => undefined);
      if (held.length > 1) await orNull(foldPins(repository, runId, held));
    },
  };
}

function treesIn(value: unknown, isTree = false): TreeId[] {
  if (typeof value === 'string') return isTree && OBJECT_ID.test(value) ? [value] : [];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    treesIn(inner, isTree || TREES_BY_PATH.has(key) || (TREES.has(key) && typeof inner === 'string')),
  );
}
