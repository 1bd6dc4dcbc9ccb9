// The journal on disk: one line for each decision, each sealed with a hash that the next line repeats.
import { createHash } from 'node:crypto';
import { appendFileSync, closeSync, fstatSync, openSync, readSync } from 'node:fs';
import fs from 'node:fs/promises';
import * as z from 'zod';
import { isKnownEvent, type RecordedEvent, type RunStarted } from '../../core/events/evolve';
import { fromVersion1 } from '../../core/events/version-1';

export const FORMAT_VERSION = 2;

const NEWLINE = 0x0a;
const SEAL = /,"hash":"([0-9a-f]{64})"\}$/;
const SEAL_CHARS = ',"hash":""}'.length + 64;

const lineSchema = z.object({
  v: z.int(),
  seq: z.int(),
  prev: z.string().nullable(),
  events: z.array(z.object({ type: z.string(), at: z.number() })),
});

type Line = z.infer<typeof lineSchema>;

/** The schema covers the envelope. What it would give back is not used, since that has lost the events' own fields. */
const isLine = (json: unknown): json is Line => lineSchema.safeParse(json).success;

const versionSchema = z.object({ v: z.number() });

export type Entry = RunStarted | RecordedEvent;

/** The end of the sound part of a journal. */
export interface Cursor {
  offsetBytes: number;
  seq: number;
  hash: string | null;
}

export const BEGINNING: Cursor = { offsetBytes: 0, seq: 0, hash: null };

export interface Stretch {
  entries: Entry[];
  cursor: Cursor;
  /** Why reading stopped early. A torn last line is no damage: its effect had not been started. */
  damage: string | null;
}

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

const sealOf = (line: string): string | null => SEAL.exec(line.slice(-SEAL_CHARS))?.[1] ?? null;

/** Reads what has been appended since `from`. Four trips through the thread pool would cost more than the reading. */
export function readJournal(file: string, from: Cursor = BEGINNING): Stretch {
  const fd = openSync(file, 'r');
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(fd).size - from.offsetBytes));
    return parseJournal(bytes.subarray(0, readSync(fd, bytes, { position: from.offsetBytes })), from);
  } finally {
    closeSync(fd);
  }
}

function parseJournal(bytes: Buffer, from: Cursor): Stretch {
  const entries: Entry[] = [];
  let cursor = from;
  for (let start = 0, end; start < bytes.length; start = end) {
    end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    const text = bytes.toString('utf8', start, end).trim();
    if (text === '') continue;
    const json = parseJson(text);
    if (json === undefined && bytes.toString('utf8', end).trim() === '') break;

    const line = isLine(json) ? json : undefined;
    const damage = damageIn(text, json, line, cursor);
    // The first line says what the run was, which is worth showing even when it cannot be trusted.
    if (line && (damage === null || cursor.seq === 0))
      entries.push(...upgraded(line).slice(0, damage === null ? undefined : 1));
    if (damage !== null) return { entries, cursor, damage: `Line ${cursor.seq + 1} of the journal ${damage}` };
    cursor = { offsetBytes: from.offsetBytes + end, seq: cursor.seq + 1, hash: sealOf(text) };
  }
  return { entries, cursor, damage: null };
}

function upgraded({ v, events }: Line): Entry[] {
  return (v === 1 ? events.map(fromVersion1) : events) as Entry[];
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function damageIn(text: string, json: unknown, line: Line | undefined, before: Cursor): string | null {
  const newer = 'was written by a newer Belay, so the run is read-only. Update Belay to go on with it.';
  const damaged = (how: string): string =>
    `is damaged (${how}), so the run is read-only from there. Restore the file, or start a new run.`;
  if (((line ?? versionSchema.safeParse(json).data)?.v ?? 0) > FORMAT_VERSION) return newer;
  if (!line) return damaged('it cannot be read');
  if (sealOf(text) !== sha256(`${text.slice(0, -SEAL_CHARS)}}`)) return damaged('its hash does not match');
  if (line.seq !== before.seq + 1 || line.prev !== before.hash) return damaged('it does not follow the line before');
  return line.events.every(({ type }, i) => isKnownEvent(type) || (type === 'run-started' && line.seq === 1 && i === 0))
    ? null
    : newer;
}

export interface JournalWriter {
  /** Resolves once the line is on the disk. Appends must not overlap. */
  append(entries: readonly Entry[]): Promise<void>;
  close(): Promise<void>;
}

/** Only the holder of the run's lock may call this. It cuts off a torn line beyond `from`. */
export async function openJournal(file: string, from: Cursor): Promise<JournalWriter> {
  const handle = await fs.open(file, 'a+', 0o600);
  let { seq, hash } = from;
  let separator = '';
  if (from.offsetBytes > 0) {
    const { buffer } = await handle.read(Buffer.alloc(1), 0, 1, from.offsetBytes - 1);
    if (buffer[0] !== NEWLINE) separator = '\n';
  }
  if ((await handle.stat()).size > from.offsetBytes) await fs.truncate(file, from.offsetBytes);

  return {
    async append(events) {
      const body = JSON.stringify({ v: FORMAT_VERSION, seq: seq + 1, prev: hash, events });
      const seal = sha256(body);
      appendFileSync(handle.fd, `${separator}${body.slice(0, -1)},"hash":"${seal}"}\n`);
      await handle.datasync();
      [seq, hash, separator] = [seq + 1, seal, ''];
    },
    close: () => handle.close(),
  };
}
