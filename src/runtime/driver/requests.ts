// Changing a run from outside its driver.
import { note } from '../../core/inputs/decide';
import type { Report, Request } from '../../core/model/inputs';
import type { Run } from '../../core/model/run';
import { type Summary, summaryOf } from '../../core/views/summary';
import { acquire, type Line, type Lock } from '../store/lock';
import { runDir, type Project } from '../store/project';
import { readSummary } from '../store/summaries';
import { driverName } from './checkout-claim';
import { deliver, personAt } from './control';
import { driveWith, RunBusy } from './driver';
import { writeReport } from './publish';
import { takeOver } from './take-over';

/** Resolves to the run as it then is. */
export type Recorder = (input: Report | Request) => Promise<Run>;
type Use<T> = (run: Run, record: Recorder) => Promise<T>;

/** Through the driver if there is one. Otherwise the request is recorded, and no agent or check is started. */
export async function send(project: Project, id: string, request: Request): Promise<Summary> {
  while (!(await trySending(project, id, request)));
  return readSummary(project, id);
}

/** False when a driver came or went at that very moment. */
async function trySending(project: Project, id: string, request: Request): Promise<boolean> {
  const isStop = request.type === 'pause' || request.type === 'cancel';
  const taken = await takeBriefly(project, id);
  if (!('release' in taken)) {
    try {
      const isDelivered = await deliver(taken, runDir(project, id), request, personAt(project.host));
      // Whoever stops a run expects its agents to be gone when the command returns.
      if (isDelivered && isStop) await taken.closed;
      return isDelivered;
    } finally {
      taken.close();
    }
  }
  if (!isStop) return holding(project, id, taken, (_run, record) => record(request)).then(() => true);

  // Stopping takes one last snapshot of what a worker left, which needs a driver.
  await taken.release();
  try {
    await (
      await driveWith(project, id, request)
    ).finished;
    return true;
  } catch (error) {
    if (error instanceof RunBusy) return false;
    throw error;
  }
}

/** Holds the run's lock while `use` works on it. */
export async function withRun<T>(project: Project, id: string, use: Use<T>): Promise<T> {
  const taken = await takeBriefly(project, id);
  if ('release' in taken) return holding(project, id, taken, use);
  taken.close();
  throw new RunBusy(id, taken);
}

/** Ends whatever a dead driver has left running. */
export async function clearUpAfter(project: Project, { id, state, damage }: Summary): Promise<void> {
  if (state !== 'interrupted' || damage !== null) return;
  await withRun(project, id, () => Promise.resolve()).catch((error: unknown) => {
    if (!(error instanceof RunBusy)) throw error;
  });
}

function takeBriefly(project: Project, id: string): Promise<Lock | Line> {
  return acquire(runDir(project, id), { name: driverName(project.host), drives: false });
}

async function holding<T>(project: Project, id: string, lock: Lock, use: Use<T>): Promise<T> {
  const dir = runDir(project, id);
  try {
    const store = await takeOver(project, dir);
    const record: Recorder = async (input) => {
      await store.record(note(store.run, { ...input, at: Date.now(), by: personAt(project.host) }));
      // The report is a convenience that any later command can write again.
      await writeReport(project, summaryOf({ run: store.run, driven: false, dir, damage: null })).catch(
        () => undefined,
      );
      return store.run;
    };
    return await use(store.run, record).finally(() => store.close());
  } finally {
    await lock.release();
  }
}
