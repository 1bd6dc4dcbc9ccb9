// Becoming a run's one driver.
import fs from 'node:fs/promises';
import path from 'node:path';
import { messageOf, UserError } from '../../core/base/errors';
import { rebuild, type RecordedEvent } from '../../core/events/evolve';
import { begin, transition } from '../../core/inputs/decide';
import type { Report, Request } from '../../core/model/inputs';
import type { Setup } from '../../core/model/setup';
import type { Summary } from '../../core/views/summary';
import { BEGINNING, openJournal, type Entry } from '../store/journal';
import { acquire, type Line } from '../store/lock';
import { journalFile, runDir, type Project } from '../store/project';
import { openStore, type Store } from '../store/store';
import { checkoutClaim, driverName } from './checkout-claim';
import { ensureKey, personAt, serve } from './control';
import { Drive, type DriveOptions } from './drive';
import { asNextLink } from './next-link';
import { takeOver } from './take-over';

export type { DriveOptions };

export interface Driver {
  id: string;
  /** Resolves when the run has ended or paused, or without `stay`, when only decisions remain. */
  finished: Promise<Summary>;
  /** Ends its agents and records nothing, so that the run shows as interrupted. */
  abandon(): Promise<void>;
}

export class RunBusy extends UserError {
  constructor(id: string, { holder }: Line) {
    super(`Run ${id} is being driven by ${holder.name}. From here you can watch, answer, steer, pause or cancel it.`);
  }
}

/** Puts a run's first events in the journal, once nothing stands in their way, and returns them. */
type Opening = (
  dir: string,
  claim: (run: Store['run']) => Promise<void>,
) => Promise<{ store: Store; events: RecordedEvent[] }>;

export function startRun(project: Project, setup: Setup, options: DriveOptions = {}): Promise<Driver> {
  return drive(project, setup.id, options, async (dir, claim) => {
    const { started, events } = begin(setup, Date.now());
    await claim(rebuild(started, events));
    const create = (): Promise<void> => createRunFolder(dir, [started, ...events]);
    await (setup.carried && setup.previous !== null ? asNextLink(project, setup.previous, setup, create) : create());
    return { store: await openStore(project, dir), events };
  });
}

export function resumeRun(
  project: Project,
  id: string,
  request: Omit<Extract<Report, { type: 'resume' }>, 'type'>,
  options: DriveOptions = {},
): Promise<Driver> {
  return driveWith(project, id, { type: 'resume', ...request }, options);
}

/** Drives an existing run from `input` on. */
export async function driveWith(
  project: Project,
  id: string,
  input: Request | Report,
  options: DriveOptions = {},
): Promise<Driver> {
  await ensureKey(runDir(project, id));
  return drive(project, id, options, async (dir, claim) => {
    const store = await takeOver(project, dir);
    try {
      const { events, run } = transition(store.run, { ...input, at: Date.now(), by: personAt(project.host) });
      if (input.type === 'resume') await claim(run);
      await store.record(events, run);
      return { store, events };
    } catch (error) {
      await store.close();
      throw error;
    }
  });
}

async function drive(project: Project, id: string, options: DriveOptions, open: Opening): Promise<Driver> {
  const dir = runDir(project, id);
  let announce: (loop: Drive | undefined) => void = () => undefined;
  const ready = new Promise<Drive | undefined>((resolve) => (announce = resolve));
  const answer = async (message: string): Promise<string | undefined> => {
    const loop = await ready;
    return loop && serve(dir, message, (request, by) => loop.submit(request, by));
  };
  const lock = await acquire(dir, { name: driverName(project.host), drives: true }, answer);
  if (!('release' in lock)) {
    lock.close();
    throw new RunBusy(id, lock);
  }

  const checkout = checkoutClaim(project.host);
  const unlock = (): Promise<void> => checkout.release().then(() => lock.release());
  try {
    const { store, events } = await open(dir, async (run) => {
      const obstacle = await checkout.follow(run);
      if (obstacle !== null) throw new UserError(obstacle, 'use-worktree');
    });
    const loop = new Drive(project, { dir, store, checkout, release: () => store.close().then(unlock) }, options);
    loop.begin(events);
    announce(loop);
    return { id, finished: loop.finished, abandon: () => loop.abandon() };
  } catch (error) {
    announce(undefined);
    await unlock();
    throw error;
  }
}

/** Made under another name and then renamed, so that nobody ever sees a run without a journal. */
async function createRunFolder(dir: string, entries: Entry[]): Promise<void> {
  const draft = path.join(path.dirname(dir), `.${path.basename(dir)}`);
  try {
    await fs.mkdir(draft, { recursive: true });
    const journal = await openJournal(journalFile(draft), BEGINNING);
    await journal.append(entries).finally(() => journal.close());
    await ensureKey(draft);
    await fs.rename(draft, dir);
  } catch (error) {
    await fs.rm(draft, { recursive: true, force: true });
    throw new UserError(
      `The run could not be stored in ${path.dirname(dir)} (${messageOf(error)}). Make room there, or make it writable.`,
    );
  }
}
