// A run's state together with its journal: reading it, and appending to it under the lock.
import path from 'node:path';
import { messageOf, UserError } from '../../core/base/errors';
import { evolve, rebuild, type RecordedEvent, type RunStarted } from '../../core/events/evolve';
import type { Run } from '../../core/model/run';
import { openJournal, readJournal, type Cursor } from './journal';
import { journalFile } from './project';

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
  const { entries, cursor, damage } = await readJournal(file).catch((error: unknown) => {
    throw new UserError(`${file} cannot be read (${messageOf(error)}). Restore it, or delete the run's folder.`);
  });
  const [started, ...events] = entries;
  if (started?.type !== 'run-started')
    throw new UserError(`${file} cannot be opened. ${damage ?? "It is empty. Delete the run's folder."}`);
  return { started: relocated(started, dir), events: events as RecordedEvent[], cursor, damage };
}

/** A run goes with its repository. Otherwise resuming it in a copy would edit the original. */
function relocated(started: RunStarted, dir: string): RunStarted {
  const { setup } = started;
  const commonDir = path.resolve(dir, '../../..');
  if (commonDir === setup.site.commonDir || path.basename(commonDir) !== '.git') return started;
  return { ...started, setup: { ...setup, site: { ...setup.site, commonDir, root: path.dirname(commonDir) } } };
}

export async function load(dir: string): Promise<Loaded> {
  const { started, events, cursor, damage } = await readHistory(dir);
  return { run: rebuild(started, events), cursor, damage };
}

/** Returns `loaded` itself when nothing has been added. */
export async function catchUp(dir: string, loaded: Loaded): Promise<Loaded> {
  const { entries, cursor, damage } = await readJournal(journalFile(dir), loaded.cursor);
  if (loaded.damage !== null || (entries.length === 0 && damage === null)) return loaded;
  return { run: (entries as RecordedEvent[]).reduce(evolve, loaded.run), cursor, damage };
}

export interface Store {
  readonly run: Run;
  /** The state changes only once the events are on the disk. */
  record(events: readonly RecordedEvent[]): Promise<void>;
  close(): Promise<void>;
}

/** The caller holds the run's lock. */
export async function openStore(dir: string): Promise<Store> {
  const loaded = await load(dir);
  if (loaded.damage !== null) throw new UserError(loaded.damage);
  const journal = await openJournal(journalFile(dir), loaded.cursor);
  let { run } = loaded;
  return {
    get run() {
      return run;
    },
    async record(events) {
      if (events.length === 0) return;
      const next = events.reduce(evolve, run);
      await journal.append(events).catch((error: unknown) => {
        throw new UserError(
          `The journal cannot be written (${messageOf(error)}), so the run has stopped. ${DISK_REMEDY}`,
        );
      });
      run = next;
    },
    close: () => journal.close(),
  };
}

export const DISK_REMEDY = 'If the disk is full, make room; then resume the run.';
