// The queue's one driver. It takes one item at a time, so a run that waits for a quota holds all the others.
import { required, UserError } from '../../core/base/errors';
import { oneLine } from '../../core/base/text';
import { driverName } from '../driver/checkout-claim';
import { type Driver, RunBusy } from '../driver/driver';
import { send } from '../driver/requests';
import { requireLogin } from '../github/api';
import { acquire, dial } from '../store/lock';
import { type Project, runDir } from '../store/project';
import { readRun } from '../store/runs';
import { queueDir, watchStored } from './folder';
import { beginItem, resumeItem, shipItem, type Terms } from './item-run';
import { ParkedRuns } from './parked';
import { changeItem, changeStored, readStored, type Stored } from './stored';
import { costOf, entriesOf, type Entry, isCapped, readQueue, spentOf, watchQueue } from './view';

export interface QueueOptions {
  /** Ship each success as a draft pull request. */
  pr?: boolean;
  /** A new total for the items since the queue last ran dry. */
  maxCost?: number;
  configFile?: string;
  debug?: boolean;
}

interface WorkOptions extends QueueOptions {
  /** Whether to stay while only decisions remain: always, or only while a phone can answer one. */
  wait?: 'always' | 'for-phone';
  /** It holds the lock, and nothing has refused it. */
  onStart?: () => void;
  onNews?: (item: string | null, text: string) => void;
}

export class QueueBusy extends UserError {
  constructor(driver: string) {
    super(`The queue is being driven by ${driver}. Items that you add are picked up there.`);
  }
}

/** Resolves to whether it was paused, or else ran out of things to do. */
export async function workQueue(project: Project, options: WorkOptions = {}): Promise<{ paused: boolean }> {
  if (options.pr) await requireLogin(project.checkout);
  const lock = await acquire(queueDir(project), { name: driverName(project.host), drives: true });
  if (!('release' in lock)) {
    lock.close();
    throw new QueueBusy(lock.holder.name);
  }
  try {
    await changeStored(project, (queue) => {
      queue.stop = null;
      queue.budgetUsd = options.maxCost ?? queue.budgetUsd;
    });
    options.onStart?.();
    return { paused: (await new Shift(project, options).work()) === 'pause' };
  } finally {
    await lock.release();
  }
}

class Shift {
  readonly #project: Project;
  readonly #options: WorkOptions;
  readonly #parked: ParkedRuns;
  /** Aborted with `pause` or `cancel`. */
  readonly #stop = new AbortController();
  /** By item, when its run last changed as this driver left it. It is not taken up again until it has changed. */
  readonly #left = new Map<string, number | undefined>();

  constructor(project: Project, options: WorkOptions) {
    this.#project = project;
    this.#options = options;
    this.#parked = new ParkedRuns(project);
  }

  async work(): Promise<Stored['stop']> {
    const { signal } = this.#stop;
    const heed = async (): Promise<void> => {
      const { stop } = await readStored(this.#project);
      if (stop !== null) this.#stop.abort(stop);
    };
    let wake = (): void => undefined;
    const watchers = [
      watchStored(this.#project, () => void heed().catch(() => undefined)),
      watchQueue(this.#project, () => wake()),
    ];
    try {
      for (let saidWaiting = false; ;) {
        const changed = new Promise<void>((resolve) => (wake = resolve));
        await heed();
        if (signal.aborted) return signal.reason as Stored['stop'];
        const stored = await readStored(this.#project);
        const entries = await entriesOf(this.#project, stored);
        const next = this.#choose(stored, entries);
        const parked = entries.filter((entry) => entry !== next && entry.state === 'waiting' && !entry.run?.driven);
        await this.#parked.listenFor(parked.flatMap(({ run }) => run?.id ?? []));
        if (next) await this.#attend(next, stored, entries);
        else if (!this.#shouldStay(entries)) return await this.#closeBudget(entries).then(() => null);
        else {
          if (!saidWaiting) this.#options.onNews?.(null, 'Waiting for an answer');
          await changed;
        }
        saidWaiting = !next;
      }
    } finally {
      for (const watcher of watchers) watcher.dispose();
      await this.#parked.listenFor([]);
    }
  }

  /** A result is handed over before anything else is begun. */
  #choose(stored: Stored, entries: Entry[]): Entry | undefined {
    const due = entries.filter(({ id, run, held }) => {
      const isAsLeft = this.#left.has(id) && this.#left.get(id) === run?.updatedAt;
      return !held && !isAsLeft && !run?.driven && !run?.damage;
    });
    const mayGoOn = (entry: Entry): boolean => {
      if ((shareOf(entry, stored, entries) ?? Infinity) <= costOf(entry)) return false;
      // Starting the queue resumes what is paused. What the person pauses after that stays paused.
      if (entry.standing === 'open') return !(entry.run?.paused && this.#left.has(entry.id));
      return entry.standing === 'queued' || isCapped(entry);
    };
    return due.find(awaitsShipping) ?? due.find(mayGoOn);
  }

  #shouldStay(entries: Entry[]): boolean {
    const { wait } = this.#options;
    const mayComeBack = ({ state, run }: Entry): boolean => state === 'waiting' || run?.driven === true;
    return entries.some(mayComeBack) && (wait === 'always' || (wait === 'for-phone' && this.#parked.isListening));
  }

  async #attend(entry: Entry, stored: Stored, entries: Entry[]): Promise<void> {
    const { pr = false, configFile, debug, onNews } = this.#options;
    const say = (text: string): void => onNews?.(entry.id, text);
    this.#left.set(entry.id, entry.run?.updatedAt);
    try {
      if (awaitsShipping(entry)) {
        // Whoever else drove the run to its end still holds it for a moment.
        await (
          await dial(runDir(this.#project, required(entry.run, 'a run').id))
        )?.closed;
        const shipped = await shipItem(this.#project, entry, pr, { signal: this.#stop.signal, onWait: say });
        say(shipped ?? 'There is nothing more to ship');
        return;
      }
      say(`${entry.run ? 'Going on with' : 'Starting'}: ${oneLine(entry.goal, 100)}`);
      const terms: Terms = {
        shareUsd: shareOf(entry, stored, entries),
        configFile,
        say,
        options: { debug, onChange: (_, news) => news.forEach(({ text }) => say(text)) },
      };
      const earlier = entries.find(({ id }) => id === entry.after);
      const driver = await (entry.run
        ? resumeItem(this.#project, entry, terms)
        : beginItem(this.#project, entry, earlier, terms));
      if (driver) await this.#follow(entry, driver, say);
    } catch (error) {
      if (this.#stop.signal.aborted || error instanceof RunBusy) return;
      if (!(error instanceof UserError)) throw error;
      say(error.message);
      await changeItem(this.#project, entry.id, { problem: error.message });
      // The attempt may itself have written to the journal, which is no reason for another.
      const { items } = await readQueue(this.#project);
      this.#left.set(entry.id, items.find(({ id }) => id === entry.id)?.run?.updatedAt);
    }
  }

  /** Whoever pauses or cancels the run that is under way means the queue too. */
  async #follow({ id, run }: Entry, driver: Driver, say: Terms['say']): Promise<void> {
    const { signal } = this.#stop;
    let stopping: Promise<unknown> | undefined;
    const stop = (): void => {
      stopping = send(this.#project, driver.id, { type: signal.reason as 'pause' | 'cancel' }).catch(() =>
        driver.abandon(),
      );
    };
    if (signal.aborted) stop();
    else signal.addEventListener('abort', stop);
    try {
      await changeItem(this.#project, id, { begun: true });
      const { end, paused, updatedAt } = await driver.finished;
      // This notice is given as the driver closes, after its last news.
      const { notices } = (await readRun(this.#project, driver.id)).run;
      for (const { code, text } of notices.slice(run?.notices.length)) if (code === 'notify-failed') say(text);
      // A success is still to be shipped.
      this.#left.set(id, end?.outcome === 'succeeded' || end?.outcome === 'planned' ? undefined : updatedAt);
      if (end?.outcome === 'cancelled') this.#stop.abort('cancel');
      else if (paused?.by === 'person') this.#stop.abort('pause');
    } finally {
      signal.removeEventListener('abort', stop);
      await stopping;
      await driver.abandon();
    }
  }

  /** Once nothing is left that more money or an answer would get going, the next items start a new account. */
  async #closeBudget(entries: Entry[]): Promise<void> {
    const isUnderWay = (entry: Entry): boolean =>
      entry.standing === 'open' || isCapped(entry) || (entry.standing === 'queued' && !isStuck(entry, entries));
    if (entries.some(isUnderWay)) return;
    await changeStored(this.#project, (queue) => {
      Object.assign(queue, { budgetUsd: null, removedUsd: 0 });
      for (const item of queue.items) item.paid = item.begun;
    });
  }
}

function awaitsShipping({ run, item }: Entry): boolean {
  const isSuccess = run?.end?.outcome === 'succeeded' || run?.end?.outcome === 'planned';
  return isSuccess && !item.delivered && run.standing !== 'undone';
}

/** It could not be started, or comes after something that failed. */
function isStuck({ item, standing, after }: Entry, entries: Entry[]): boolean {
  const earlier = entries.find(({ id }) => id === after);
  return (
    standing === 'failed' ||
    item.problem !== null ||
    (standing === 'queued' && earlier !== undefined && isStuck(earlier, entries))
  );
}

/** The budget, less what the other items have spent. */
function shareOf(entry: Entry, stored: Stored, entries: Entry[]): number | null {
  const others = entries.filter((each) => each !== entry);
  return stored.budgetUsd === null ? null : Math.round((stored.budgetUsd - spentOf(stored, others)) * 1e8) / 1e8;
}
