// What whoever takes a run's lock does first.
import type { Project } from '../store/project';
import { relink } from '../store/relocation';
import { openStore, type Store } from '../store/store';
import { endMarked } from '../supervisor/process-tree';

/** Steps are under way only if a driver died. If its supervisor died with it, their processes are still running. */
export async function takeOver(project: Project, dir: string): Promise<Store> {
  const store = await openStore(project, dir);
  const { steps, setup } = store.run;
  if (steps.length > 0 && !setup.site.isCopy) await endMarked(setup.id);
  await relink(setup.site);
  return store;
}
