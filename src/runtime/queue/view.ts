// The queue as it stands: each item with its run, and what holds it.
import { UserError } from '../../core/base/errors';
import type { Summary } from '../../core/views/summary';
import { dial, type Line } from '../store/lock';
import type { Project } from '../store/project';
import { readSummary, runIds, watchSummary } from '../store/summaries';
import { queueDir, watchStored } from './folder';
import { type Item, readStored, type Stored } from './stored';

/** `done` is a success that has been handed over. A `failed` item is not tried again by itself, and holds its followers. */
type Standing = 'queued' | 'open' | 'done' | 'failed';

export interface QueueItem {
  id: string;
  goal: string;
  after: string | null;
  /** Null until it starts, and once its run has been deleted. */
  run: Summary | null;
  state: 'queued' | Summary['state'];
  outcome: NonNullable<Summary['end']>['outcome'] | null;
  standing: Standing;
  branch: string | null;
  pullRequest: string | null;
  /** Why it has not started, or could not be shipped. */
  note: string | null;
}

export interface Queue {
  items: QueueItem[];
  /** Who is working through it. */
  driver: string | null;
  budget: { maxUsd: number; spentUsd: number } | null;
}

/** For the queue's driver. An item that is `held` cannot start yet. */
export interface Entry extends QueueItem {
  item: Item;
  held: boolean;
}

export async function readQueue(project: Project): Promise<Queue> {
  const [stored, line] = await Promise.all([readStored(project), dial(queueDir(project))]);
  line?.close();
  const items = await entriesOf(project, stored);
  const { budgetUsd: maxUsd } = stored;
  const budget = maxUsd === null ? null : { maxUsd, spentUsd: spentOf(stored, items) };
  return { items, driver: line?.holder.name ?? null, budget };
}

export const costOf = ({ item, run }: Entry): number => (item.paid ? 0 : (run?.usage.costUsd ?? 0));

export function spentOf({ removedUsd }: Stored, entries: Entry[]): number {
  // Rounded as a run's own cost is, so that ten items at 0.1 USD spend a budget of 1.
  return Math.round(entries.reduce((sum, entry) => sum + costOf(entry), removedUsd) * 1e8) / 1e8;
}

export async function entriesOf(project: Project, stored: Stored): Promise<Entry[]> {
  const ids = await runIds(project);
  const read = async (item: Item): Promise<Entry> => {
    try {
      return entryOf(item, item.run !== null && ids.includes(item.run) ? await readSummary(project, item.run) : null);
    } catch (error) {
      // One run that cannot be read must not take the rest of the queue with it.
      if (!(error instanceof UserError)) throw error;
      return entryOf({ ...item, begun: true, problem: error.message }, null);
    }
  };
  const entries = await Promise.all(stored.items.map(read));
  const isSpent = stored.budgetUsd !== null && spentOf(stored, entries) >= stored.budgetUsd;
  for (const entry of entries) {
    const hold = entry.standing === 'queued' ? (whyHeld(entry, entries) ?? (isSpent ? SPENT : null)) : null;
    entry.held = hold !== null || (isSpent && isCapped(entry));
    entry.note = hold ?? entry.item.problem ?? (entry.held ? SPENT : null);
  }
  return entries;
}

const SPENT = "The queue's budget is spent.";

function entryOf(item: Item, run: Summary | null): Entry {
  const { id, goal, after, branch, begun, delivered } = item;
  const outcome = run ? (run.end?.outcome ?? null) : delivered ? 'succeeded' : begun ? 'cancelled' : null;
  const state = run?.state ?? (begun ? 'ended' : 'queued');
  const standing = delivered
    ? 'done'
    : state === 'queued'
      ? 'queued'
      : outcome === null && !run?.damage
        ? 'open'
        : 'failed';
  const pullRequest = run?.shipped.findLast(({ how }) => how === 'pr')?.where ?? null;
  return { id, goal, after, run, state, outcome, standing, branch, pullRequest, note: null, item, held: false };
}

/** The queue's budget ended its run, and a larger one lets it go on. */
export function isCapped({ item, run }: Entry): boolean {
  return run?.end?.limit === 'max_cost' && run.limits.max_cost === item.cap?.usd;
}

function whyHeld({ item }: Entry, entries: Entry[]): string | null {
  const earlier = entries.find(({ id }) => id === item.after);
  if (earlier && earlier.standing !== 'done') {
    const fate = earlier.outcome === 'succeeded' ? 'is not shipped' : earlier.outcome && `ended as ${earlier.outcome}`;
    return `It comes after ${earlier.id}${fate ? `, which ${fate}` : ''}.`;
  }
  for (const { id, run } of entries) {
    const agent = awaitedAgents(run).find((each) => item.agents.includes(each));
    if (agent !== undefined) return `${agent} is out of quota or out of reach. Answer ${id} to go on.`;
  }
  return null;
}

/** One wait covers the whole queue: what a run has given up waiting for, the next would only wait for again. */
function awaitedAgents(run: Summary | null): string[] {
  if (!run || run.end || !run.decisions.some(({ kind }) => kind === 'agent_unavailable')) return [];
  const lastResults = new Map(run.calls.map(({ agent, result }) => [agent, result]));
  return [...lastResults].flatMap(([agent, result]) => (result === 'rate_limit' || result === 'outage' ? agent : []));
}

/** Calls back at once, and then whenever the queue or one of its runs changes, or its driver comes or goes. */
export function watchQueue(project: Project, onChange: () => void): { dispose(): void } {
  const runs = new Map<string, { dispose(): void }>();
  let driver: Line | undefined;
  let isDisposed = false;
  const attach = async (): Promise<void> => {
    const [{ items }, line] = await Promise.all([readStored(project), dial(queueDir(project))]);
    if (isDisposed || driver) line?.close();
    else if (line) {
      driver = line;
      void line.closed.then(() => {
        driver = undefined;
        refresh();
      });
    }
    for (const { run, begun } of isDisposed ? [] : items)
      if (run !== null && begun && !runs.has(run)) runs.set(run, watchSummary(project, run, onChange));
  };
  // A queue that cannot be read says so to whoever reads it.
  const refresh = (): void =>
    void attach()
      .catch(() => undefined)
      .then(() => isDisposed || onChange());
  const stored = watchStored(project, refresh);
  refresh();
  return {
    dispose() {
      isDisposed = true;
      driver?.close();
      for (const watcher of [stored, ...runs.values()]) watcher.dispose();
    },
  };
}
