// What has been sent to a phone for one run, and what was heard back. It is on disk, since the next driver goes on with it.
import { randomInt } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { hashOf } from '../../core/base/hash';
import type { Decision } from '../../core/model/decisions';
import type { Run } from '../../core/model/run';
import { ifPresent } from '../../workspace/git/paths';

/** No two of these look alike, since the secret may have to be typed. */
const ALPHABET = 'abcdefghjkmnpqrstuvwxyz23456789';
const SECRET_CHARS = 16;
/** Anyone may be able to post, and must not be able to fill the disk. */
const MOST_LOGGED_BYTES = 200_000;

const ticketSchema = z.object({
  key: z.string(),
  secret: z.string(),
  /** By the server's clock, in seconds. Null until the server has taken it. */
  sentAt: z.number().nullable(),
});
export type Ticket = z.infer<typeof ticketSchema>;

const folderOf = (dir: string): string => path.join(dir, 'ntfy');
const logFile = (dir: string): string => path.join(dir, 'ntfy.log');

/** A dispute's id comes back if it is asked again, and the old secret must not answer the new question. */
export function keyOf({ answered }: Run, decision: Decision): string {
  return hashOf([decision.id, decision.question, answered.filter(({ id }) => id === decision.id).length]).slice(0, 24);
}

export function newTicket(key: string): Ticket {
  const secret = Array.from({ length: SECRET_CHARS }, () => ALPHABET.charAt(randomInt(ALPHABET.length))).join('');
  return { key, secret, sentAt: null };
}

export async function readTickets(dir: string): Promise<Ticket[]> {
  const names = ((await ifPresent(fs.readdir(folderOf(dir)))) ?? []).filter((name) => name.endsWith('.json'));
  const read = async (name: string): Promise<Ticket> =>
    ticketSchema.parse(JSON.parse(await fs.readFile(path.join(folderOf(dir), name), 'utf8')));
  // One that a crash has cut short is sent again.
  return (await Promise.allSettled(names.map(read))).flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
}

export async function saveTicket(dir: string, ticket: Ticket): Promise<void> {
  const file = path.join(folderOf(dir), `${ticket.key}.json`);
  await fs.mkdir(folderOf(dir), { recursive: true });
  await fs.writeFile(`${file}.new`, JSON.stringify(ticket), { mode: 0o600 });
  await fs.rename(`${file}.new`, file);
}

/** The ids of the messages that the log already accounts for. */
export async function readHeard(dir: string): Promise<Set<string>> {
  const lines = (await ifPresent(fs.readFile(logFile(dir), 'utf8')))?.split('\n') ?? [];
  return new Set(lines.flatMap((line) => line.split(' ')[1] ?? []));
}

/** The message's own text is left out: it may hold another run's secret. */
export async function logHeard(dir: string, messageId: string, verdict: string): Promise<void> {
  if (((await ifPresent(fs.stat(logFile(dir))))?.size ?? 0) > MOST_LOGGED_BYTES) return;
  await fs.appendFile(logFile(dir), `${new Date().toISOString()} ${messageId} ${verdict}\n`, { mode: 0o600 });
}
