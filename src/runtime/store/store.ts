// A run's state together with its journal: reading it, and appending to it under the lock.
import { messageOf, UserError } from '../../core/base/errors';
import { evolve, rebuild, type RecordedEvent, type RunStarted } from '../../core/events/evolve';
import type { Run } from '../../core/model/run';
import { openJournal, readJournal, type Cursor, type Stretch } from './journal';
import { openKeeper } from './keeper';
import { journalFile, type Project } from './project';
import { siteAt } from './relocation';

export interface Loaded {
  run: Run;
  cursor: Cursor;
  damage: string | null;
}

export interface History {
  started: RunStarted;
  events: RecordedEvent[];
  cursor: Cursor;
  damage: string | null;
}

export async function readHistory(dir: string): Promise<History> {
  const file = journalFile(dir);
  const { entries, cursor, damage } = readWhole(file);
  const [started, ...events] = entries;
  if (started?.type !== 'run-started')
    throw new UserError(`${file} cannot be opened. ${damage ?? "It is empty. Delete the run's folder."}`);
  const setup = { ...started.setup, site: await siteAt(dir, started.setup) };
  return { started: { ...started, setup }, events: events as RecordedEvent[], cursor, damage };
}

function readWhole(file: string): Stretch {
  try {
    return readJournal(file);
  } catch (error) {
    throw new UserError(`${file} cannot be read (${messageOf(error)}). Restore it, or delete the run's folder.`);
  }
}

export async function load(dir: string): Promise<Loaded> {
  const { started, events, cursor, damage } = await readHistory(dir);
  return { run: rebuild(started, events), cursor, damage };
}

/** Returns `loaded` itself when nothing has been added. */
export function catchUp(dir: string, loaded: Loaded): Loaded {
  const { entries, cursor, damage } = readJournal(journalFile(dir), loaded.cursor);
  if (loaded.damage !== null || (entries.length === 0 && damage === null)) return loaded;
  return { run: (entries as RecordedEvent[]).reduce(evolve, loaded.run), cursor, damage };
}

export interface Store {
  readonly run: Run;
  /** The state changes only once the events are on the disk. `next` is what they lead to, if the caller knows. */
  record(events: readonly RecordedEvent[], next?: Run): Promise<void>;
  close(): Promise<void>;
}

/** The caller holds the run's lock. */
export async function openStore({ checkout }: Project, dir: string): Promise<Store> {
  const loaded = await load(dir);
  if (loaded.damage !== null) throw new UserError(loaded.damage);
  const journal = await openJournal(journalFile(dir), loaded.cursor);
  let { run } = loaded;
  const keeper = openKeeper(checkout, run.setup.id);
  return {
    get run() {
      return run;
    },
    async record(events, next = events.reduce(evolve, run)) {
      if (events.length === 0) return;
      const pinned = keeper.keep(events);
      // An agent or a check may collect garbage, so it waits for the pins. The guard's reading need not.
      const isHarmless = next.steps.length > 0 && next.steps.every(({ work }) => work.kind === 'inspect');
      if (isHarmless) pinned.catch(() => undefined);
      await Promise.all([isHarmless || pinned, journal.append(events)]).catch((error: unknown) => {
        throw new UserError(
          `The journal cannot be written (${messageOf(error)}), so the run has stopped. ${DISK_REMEDY}`,
          null,
          { cause: error },
        );
      });
      run = next;
    },
    close: () => keeper.close().finally(() => journal.close()),
  };
}

export const DISK_REMEDY = 'If the disk is full, make room; then resume the run.';
