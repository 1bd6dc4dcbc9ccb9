// The person's requests, carried from any window or terminal to the driver over the run's lock.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { messageOf, UserError } from '../../core/base/errors';
import type { Request } from '../../core/model/inputs';
import type { Host } from '../../system/host';
import { statAt } from '../../workspace/git/paths';
import type { Line } from '../store/lock';
import { REQUEST_SCHEMA } from './request-schema';

/** Any local user can reach a socket that has no file, so a request must show that it can read the run's folder. */
const keyFile = (dir: string): string => path.join(dir, 'control.key');

const messageSchema = z.object({ key: z.string(), by: z.string(), request: z.unknown() });
const replySchema = z.object({ refusal: z.string().nullable() });

export function personAt({ env }: Host): string {
  try {
    return os.userInfo().username;
  } catch {
    // A container's user may have no entry in the password file.
    return env.USER ?? 'the person';
  }
}

/** Before the lock is served, and never replacing one, since a sender may have read it already. */
export async function ensureKey(dir: string): Promise<void> {
  if (await statAt(dir, 'control.key')) return;
  await fs.writeFile(keyFile(dir), randomBytes(24).toString('hex'), { mode: 0o600 });
}

/** `handle` returns false when the driver is about to let go, and the sender then records the request itself. */
export async function serve(
  dir: string,
  text: string,
  handle: (request: Request, by: string) => Promise<boolean>,
): Promise<string | undefined> {
  try {
    const { key, by, request } = messageSchema.parse(JSON.parse(text));
    if (key !== (await fs.readFile(keyFile(dir), 'utf8')))
      throw new UserError('The request did not come from the owner of this run.');
    const asked = REQUEST_SCHEMA.safeParse(request);
    if (!asked.success)
      throw new UserError(
        `The run's driver cannot read this request. If Belay has been updated, pause the run and resume it. ${z.prettifyError(asked.error)}`,
      );
    return (await handle(asked.data, by)) ? JSON.stringify({ refusal: null }) : undefined;
  } catch (error) {
    return JSON.stringify({ refusal: messageOf(error) });
  }
}

/** False when the driver let go before it took the request. */
export async function deliver(line: Line, dir: string, request: Request, by: string): Promise<boolean> {
  const reply = await line.exchange(JSON.stringify({ key: await fs.readFile(keyFile(dir), 'utf8'), by, request }));
  if (reply === undefined) return false;
  const { refusal } = replySchema.parse(JSON.parse(reply));
  if (refusal !== null) throw new UserError(refusal);
  return true;
}
