// A run has one next link at most, so that a chain never forks.
import { UserError } from '../../core/base/errors';
import { note } from '../../core/inputs/decide';
import type { Setup } from '../../core/model/setup';
import { runIds } from '../store/listing';
import { acquire } from '../store/lock';
import { type Project, runDir } from '../store/project';
import { openStore } from '../store/store';
import { driverName } from './checkout-claim';

/** Calls `create` while the earlier run is held, if that has neither gone on nor had a comment since `setup` was made. */
export async function asNextLink(
  project: Project,
  earlier: string,
  setup: Setup,
  create: () => Promise<void>,
): Promise<void> {
  const dir = runDir(project, earlier);
  const changed = new UserError(`Run ${earlier} has changed in the meantime. Look at it, and ask again.`);
  const lock = await acquire(dir, { name: driverName(project.host), drives: false });
  if (!('release' in lock)) {
    lock.close();
    throw changed;
  }
  const store = await openStore(project, dir).catch(async (error: unknown) => {
    await lock.release();
    throw error;
  });
  try {
    const { end, next, comments } = store.run;
    const isTaken = comments.every(({ id }) => setup.carried?.findings.some((finding) => finding.id === id));
    if (end === null || !isTaken || (next !== null && (await runIds(project)).includes(next))) throw changed;
    await create();
    await store.record(note(store.run, { type: 'continued', next: setup.id, at: Date.now(), by: 'Belay' }));
  } finally {
    await store.close().finally(() => lock.release());
  }
}
