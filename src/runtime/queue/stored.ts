// The queue on disk. It says what was asked for and which run each item became; the runs' journals say the rest.
import fs from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { messageOf, UserError } from '../../core/base/errors';
import { isRecord } from '../../core/contract/faults';
import { ifPresent } from '../../workspace/git/paths';
import type { RunRequest } from '../preflight/request';
import { acquire } from '../store/lock';
import type { Project } from '../store/project';
import { queueDir, queueFile } from './folder';

const itemSchema = z.object({
  id: z.string(),
  goal: z.string(),
  request: z.custom<RunRequest>(isRecord),
  /** The project folder in which it was added. */
  folder: z.string(),
  /** The file that `request.from` is a copy of. */
  source: z.string().nullable(),
  agents: z.array(z.string()),
  after: z.string().nullable(),
  /** Written before the run is made, and `begun` after, so that a crash in between neither loses nor repeats it. */
  run: z.string().nullable().default(null),
  begun: z.boolean().default(false),
  /** Its result has been handed over, or it had none. */
  delivered: z.boolean().default(false),
  branch: z.string().nullable().default(null),
  /** Why it could not be started or shipped, the last time that was tried. */
  problem: z.string().nullable().default(null),
  /** The limit that the queue's budget gave its run, in place of its own. Null for `ownUsd` is none of its own. */
  cap: z.object({ usd: z.number(), ownUsd: z.number().nullable() }).nullable().default(null),
  /** Its cost belongs to an earlier budget. */
  paid: z.boolean().default(false),
});

const queueSchema = z.object({
  version: z.literal(1),
  /** How many items there have ever been, so that no id is used twice. */
  count: z.number().default(0),
  items: z.array(itemSchema).default([]),
  budgetUsd: z.number().nullable().default(null),
  /** What items that have been removed spent of it. */
  removedUsd: z.number().default(0),
  /** What the driver is asked to do. */
  stop: z.enum(['pause', 'cancel']).nullable().default(null),
});

export type Item = z.output<typeof itemSchema>;
export type Stored = z.output<typeof queueSchema>;

export const newItem = (item: z.input<typeof itemSchema>): Item => itemSchema.parse(item);

export const itemDir = (project: Project, id: string): string => path.join(queueDir(project), id);

export async function readStored(project: Project): Promise<Stored> {
  const file = queueFile(project);
  const text = await ifPresent(fs.readFile(file, 'utf8'));
  try {
    return queueSchema.parse(text === null ? { version: 1 } : JSON.parse(text));
  } catch {
    throw new UserError(
      `The queue in ${file} is damaged, or from a newer Belay. Update Belay, or move the file away to start an empty queue. Its runs are kept.`,
    );
  }
}

/** One change at a time, whole or not at all. */
export async function changeStored<T>(project: Project, change: (queue: Stored) => T | Promise<T>): Promise<T> {
  const file = queueFile(project);
  const lock = await acquire(file, { name: project.host.name, drives: false });
  if (!('release' in lock)) {
    lock.close();
    throw new UserError(`The queue is being changed by ${lock.holder.name}. Try again.`);
  }
  try {
    const queue = await readStored(project);
    const result = await change(queue);
    await save(file, queue);
    return result;
  } finally {
    await lock.release();
  }
}

/** False when the item has been removed. */
export function changeItem(project: Project, id: string, changes: Partial<Item>): Promise<boolean> {
  return changeStored(project, ({ items }) => {
    const item = items.find((each) => each.id === id);
    if (item) Object.assign(item, changes);
    return item !== undefined;
  });
}

async function save(file: string, queue: Stored): Promise<void> {
  try {
    await fs.mkdir(path.dirname(file), { recursive: true });
    await fs.writeFile(`${file}.new`, JSON.stringify(queue, null, 1), { flush: true });
    await fs.rename(`${file}.new`, file);
  } catch (error) {
    throw new UserError(`The queue could not be stored (${messageOf(error)}). Make room there, or make it writable.`);
  }
}
