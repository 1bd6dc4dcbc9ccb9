// Talking to an ntfy server. Buttons post to a second topic, so that a press does not ring the phone again.
import { randomUUID } from 'node:crypto';
import readline from 'node:readline';
import { Readable } from 'node:stream';
import * as z from 'zod';
import { messageOf, UserError } from '../../core/base/errors';
import { oneLine } from '../../core/base/text';
import type { Ntfy } from '../../core/model/setup';
import type { Environment } from '../../system/process';

const TIMEOUT_MS = 10_000;
/** Marks what Belay itself has published, which it then does not read as an answer. */
const OWN_TAG = 'belay';

export interface Server extends Ntfy {
  env: Environment;
}

export type Button =
  | { action: 'http'; label: string; url: string; method: 'POST'; body: string; clear: true }
  | { action: 'view'; label: string; url: string };

export interface Notification {
  title: string;
  message: string;
  /** From 1 to 5, where 3 is the usual. */
  priority?: number;
  actions?: Button[];
}

const eventSchema = z.object({
  id: z.string().regex(/^[\w-]{1,64}$/),
  time: z.number(),
  event: z.string(),
  message: z.string().default(''),
  tags: z.array(z.string()).default([]),
});
export type Message = z.infer<typeof eventSchema>;

const addressOf = ({ url }: Ntfy, path: string): string => `${url.replace(/\/+$/, '')}/${path}`;
const answersTopic = ({ topic }: Ntfy): string => `${topic}-answers`;

/** It carries no token, since everyone who gets the notification can read it. */
export function answerButton(server: Ntfy, label: string, body: string): Button {
  return { action: 'http', label, url: addressOf(server, answersTopic(server)), method: 'POST', body, clear: true };
}

/** Opens the topic in ntfy's web app, where a message can be typed. */
export function replyButton(server: Ntfy, label: string): Button {
  return { action: 'view', label, url: addressOf(server, server.topic) };
}

/** Resolves to the server's time of the message, in seconds. */
export async function publish(server: Server, notification: Notification): Promise<number> {
  const body = JSON.stringify({ topic: server.topic, tags: [OWN_TAG], ...notification });
  const response = await ask(server, '', { method: 'POST', body, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const published = eventSchema.safeParse(await response.json().catch(() => null));
  if (published.success) return published.data.time;
  throw new UserError(`${new URL(server.url).host} does not answer as an ntfy server. Correct notify.ntfy.url.`);
}

/** What others have posted since that time. With `until`, it goes on listening until that is aborted. */
export async function* replies(server: Server, sinceSeconds: number, until?: AbortSignal): AsyncGenerator<Message> {
  const path = `${server.topic},${answersTopic(server)}/json?since=${sinceSeconds}${until ? '' : '&poll=1'}`;
  const signal = until ?? AbortSignal.timeout(TIMEOUT_MS);
  const { body } = await ask(server, path, { signal });
  if (!body) return;
  // fetch forgets its signal once the request has been garbage collected, so the stream gets it too.
  const input = Readable.fromWeb(body, { signal }).on('error', () => undefined);
  for await (const line of readline.createInterface({ input }).on('error', () => undefined)) {
    const { data } = eventSchema.safeParse(JSON.parse(line || 'null'));
    if (data?.event === 'message' && !data.tags.includes(OWN_TAG)) yield data;
  }
}

/** Goes the whole way of an answer: a notification, a press of its button, and hearing that. Throws UserError. */
export async function sendTest(server: Server): Promise<void> {
  const since = await publish(server, { title: 'Belay', message: 'This is a test from belay doctor.' });
  const body = `test ${randomUUID()}`;
  const press = { method: 'POST', body, signal: AbortSignal.timeout(TIMEOUT_MS) };
  await ask({ ...server, token_env: undefined }, answersTopic(server), press).catch((error: unknown) => {
    throw new UserError(
      `The test was sent, but buttons will not work. Let everyone write to your topic's name followed by "-answers". ${messageOf(error)}`,
    );
  });
  for await (const { message } of replies(server, since)) if (message === body) return;
  throw new UserError(
    'The test was sent, but the server keeps no messages, so answers would be lost. Turn its cache on.',
  );
}

async function ask(
  { token_env: variable, env, ...server }: Server,
  path: string,
  init: RequestInit,
): Promise<Response> {
  const token = variable === undefined ? undefined : env[variable]?.trim();
  if (variable !== undefined && !/^[!-~]+$/.test(token ?? ''))
    throw new UserError(`${variable} holds no access token. Set it where Belay runs, as notify.ntfy.token_env says.`);
  const { host } = new URL(server.url);
  const headers: Record<string, string> = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(addressOf(server, path), { ...init, headers, redirect: 'error' }).catch(
    (error: unknown) => {
      const cause = messageOf((error instanceof Error && error.cause) || error);
      throw new UserError(`The ntfy server at ${host} could not be reached (${oneLine(cause)}).`);
    },
  );
  if (response.ok) return response;
  const said = oneLine(await response.text().catch(() => ''));
  throw new UserError(`The ntfy server at ${host} answered ${response.status}: ${said}`);
}
