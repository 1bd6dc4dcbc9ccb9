// Reading and following a run. Nothing here needs a lock.
import type { RunView } from '../../core/views/state';
import { type Disposable, watchIfThere } from './listing';
import { dial, type Line } from './lock';
import { journalFile, runDir, type Project } from './project';
import { catchUp, load, type Loaded } from './store';

export { resolveRunId, runIds } from './listing';

/** Without a driver the journal stands still, so reading it again tells a run that has just stopped from a dead one. */
async function look(dir: string, first: Loaded): Promise<{ loaded: Loaded; line: Line | undefined }> {
  for (let loaded = first; ;) {
    const line = loaded.run.end ? undefined : await dial(dir);
    if (line?.holder.drives) return { loaded, line };
    line?.close();
    const latest = loaded.run.end ? loaded : catchUp(dir, loaded);
    if (latest === loaded) return { loaded, line: undefined };
    loaded = latest;
  }
}

export async function readRun(project: Project, id: string): Promise<RunView> {
  const dir = runDir(project, id);
  const { loaded, line } = await look(dir, await load(dir));
  line?.close();
  return { run: loaded.run, driven: line !== undefined, dir, damage: loaded.damage };
}

/** Reports at once, then whenever the journal grows or its driver comes or goes. A run that cannot be read is silent. */
export function watchRun(project: Project, id: string, onChange: (view: RunView) => void): Disposable {
  const dir = runDir(project, id);
  let loaded: Loaded | undefined;
  let line: Line | undefined;
  let disposed = false;

  const refresh = coalesced(async () => {
    loaded = loaded ? catchUp(dir, loaded) : await load(dir);
    if (!line) {
      ({ loaded, line } = await look(dir, loaded));
      void line?.closed.then(() => {
        line = undefined;
        if (!disposed) refresh();
      });
    }
    if (disposed) line?.close();
    else onChange({ run: loaded.run, driven: line !== undefined, dir, damage: loaded.damage });
  });
  const watcher = watchIfThere(journalFile(dir), refresh);
  refresh();
  return {
    dispose() {
      disposed = true;
      watcher?.close();
      line?.close();
    },
  };
}

/** Runs `job` one at a time. Calls made meanwhile come to one more run. */
function coalesced(job: () => Promise<void>): () => void {
  let last = Promise.resolve();
  let isQueued = false;
  return () => {
    if (isQueued) return;
    isQueued = true;
    last = last.then(() => {
      isQueued = false;
      return job().catch(() => undefined);
    });
  };
}
