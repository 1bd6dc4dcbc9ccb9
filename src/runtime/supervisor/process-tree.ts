// Finds and ends everything that one child started. Agents put their shells in sessions of their own, and a daemon
// outlives its parent, so a child also hands down a mark in its environment.
import { setTimeout as delay } from 'node:timers/promises';
import { type ProcessRow, type Processes, processesOf } from './process-table';

/** Holds one mark for each Belay above a process, so that a run inside a run belongs to both. */
export const MARKS_VARIABLE = 'BELAY_MARKS';

/** Both fit in the 5 seconds that an editor gives a closing extension. */
const SIGTERM_GRACE_MS = 1500;
const GIVE_UP_MS = 4500;
const LONGEST_PAUSE_MS = 100;
const LONGEST_DOUBT_MS = 500;

export interface Tree {
  mark: string;
  /** Null if the supervisor died before it could tell. */
  root: number | null;
  /** Epoch milliseconds from just before the root started. */
  since: number;
}

export interface Census {
  members: ProcessRow[];
  /** Whether a process that may be a member could not be read just now. */
  inDoubt: boolean;
}

/** The births of earlier members, which may have been orphaned since. */
type Known = ReadonlyMap<number, number>;

/** `until` is the last moment at which the root's id is known to have been its own. */
export function censusOf(tree: Tree & { until: number }, table: ProcessRow[], known: Known): Census {
  // Nothing older than this process can carry one of its marks, which spares reading most environments.
  const ownBirth = table.find((row) => row.pid === process.pid)?.birth ?? 0;
  return gather(table, known, (row) => {
    if (isFromRoot(tree, row)) return true;
    return row.birth >= ownBirth && (row.environment()?.includes(tree.mark) ?? null);
  });
}

/** Those that belong, with their descendants. `belongs` is null for a process that cannot be read just now. */
function gather(table: ProcessRow[], known: Known, belongs: (row: ProcessRow) => boolean | null): Census {
  const members = new Set<ProcessRow>();
  let inDoubt = false;
  for (const row of table) {
    const verdict = known.get(row.pid) === row.birth || belongs(row);
    inDoubt ||= verdict === null;
    if (verdict) members.add(row);
  }
  for (const member of members) {
    for (const row of table) if (row.parent === member.pid && row.birth >= member.birth) members.add(row);
  }
  return { members: [...members], inDoubt };
}

function isFromRoot({ root, since, until }: Tree & { until: number }, row: ProcessRow): boolean {
  if (row.group !== null) return row.group === root;
  // Windows keeps a dead parent's id and reuses ids freely, so only age tells a child from a stranger.
  return (row.pid === root || row.parent === root) && row.birth >= since && row.birth <= until;
}

/** Resolves when the tree is gone. Call it while the root lives, or as soon as it has exited. */
export async function endTree(tree: Tree, system: Processes = processesOf(process.platform)): Promise<void> {
  let until = Date.now();
  const livingRoot = (): number | null => (tree.root !== null && system.signal(tree.root, 0) ? tree.root : null);
  const hadRoot = livingRoot() !== null;
  await endAll(system, async (known) => {
    const table = await system.list();
    const root = table.length === 0 && hadRoot ? livingRoot() : null;
    if (root !== null) await system.endUnlisted(root);
    const census = censusOf({ ...tree, until }, table, known);
    if (census.members.some(({ pid }) => pid === tree.root)) until = Date.now();
    return census;
  });
}

/**
 * Ends what a run left behind when its driver and its supervisor died together, and counts it. Only the variable in a
 * live process's environment is believed, never a stored id. Windows shows no environments, and there the system ends
 * a supervisor's children with it.
 */
export function endMarked(runId: string, system: Processes = processesOf(process.platform)): Promise<number> {
  const mark = `BELAY_RUN=${runId}`;
  return endAll(system, async (known) => {
    // The caller may itself have been started by what was left behind.
    const others = (await system.list()).filter(({ pid }) => pid !== process.pid);
    return gather(others, known, (row) => row.environment()?.split(/[\0 ]/).includes(mark) ?? null);
  });
}

/** No event tells of the end of another's child, so this looks again and again. Returns how many it found. */
async function endAll(system: Processes, look: (known: Known) => Promise<Census>): Promise<number> {
  const known = new Map<number, number>();
  const began = performance.now();
  for (let pauseMs = 1; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    const { members, inDoubt } = await look(known);
    const elapsedMs = performance.now() - began;
    if (members.length === 0 && (!inDoubt || elapsedMs >= LONGEST_DOUBT_MS)) return known.size;
    for (const { pid, birth } of members) {
      if (elapsedMs >= SIGTERM_GRACE_MS) system.signal(pid, 'SIGKILL');
      else if (known.get(pid) !== birth) system.signal(pid, 'SIGTERM');
      known.set(pid, birth);
    }
    if (elapsedMs >= GIVE_UP_MS) return known.size;
    await delay(pauseMs);
  }
}
