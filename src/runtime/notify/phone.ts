// Keeps a phone told of one run's decisions and its ending, and takes answers from it. Nothing here can stop the run.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../core/base/errors';
import { oneLine } from '../../core/base/text';
import type { Request } from '../../core/model/inputs';
import type { Run } from '../../core/model/run';
import { summaryOf } from '../../core/views/summary';
import type { Host } from '../../system/host';
import { type Message, type Notification, publish, replies, type Server } from './ntfy';
import { keyOf, logHeard, newTicket, readHeard, readTickets, saveTicket, type Ticket } from './tickets';
import { aboutDecision, aboutEnding, masked, phoneOptions } from './wording';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 60_000;

/** Resolves to false when the answer came too late for this driver. Throws UserError when the engine refuses it. */
type Submit = (answer: Request) => Promise<boolean>;

interface Surroundings {
  host: Host;
  /** The run's folder. */
  dir: string;
  latest: () => Run | Promise<Run>;
  submit: Submit;
}

/** Undefined when the run has no phone to tell. A verification is over before anyone could look. */
export function phoneFor({ setup }: Run, surroundings: Surroundings): Phone | undefined {
  const { ntfy } = setup.settings.notify;
  if (!ntfy || setup.policy.verdictOnly) return undefined;
  return new Phone({ ...ntfy, env: surroundings.host.env }, surroundings);
}

export class Phone {
  readonly #server: Server;
  readonly #surroundings: Surroundings;
  readonly #closing = new AbortController();
  #sending = Promise.resolve();
  #isDue = false;
  #retry: NodeJS.Timeout | undefined;
  #failures = 0;
  /** Why something that should have been sent has not been. */
  #failure: string | null = null;
  #listening: Promise<void> | undefined;
  #heard: Set<string> | undefined;

  constructor(server: Server, surroundings: Surroundings) {
    this.#server = server;
    this.#surroundings = surroundings;
  }

  /** Sends whatever is new. It goes by the state, so what one driver could not send, the next does. */
  update(): void {
    if (this.#isDue || this.#retry || this.#closing.signal.aborted) return;
    this.#isDue = true;
    this.#sending = this.#sending.then(async () => {
      this.#isDue = false;
      await this.#trySending();
      if (this.#failure === null) return;
      this.#retry ??= setTimeout(() => {
        this.#retry = undefined;
        this.update();
      }, retryMs(this.#failures++));
    });
  }

  /** Takes the answers that were given while nobody was listening. */
  async catchUp(submit: Submit): Promise<void> {
    if ((await this.#surroundings.latest()).decisions.length > 0) await this.#read(submit).catch(() => undefined);
  }

  /** Says why, if something could not be sent. */
  async close(): Promise<string | null> {
    const wasResting = this.#retry !== undefined;
    this.#closing.abort();
    await this.#sending;
    clearTimeout(this.#retry);
    if (wasResting) await this.#trySending();
    await this.#listening;
    return this.#failure && `Your phone was not told. ${this.#failure}`;
  }

  async #trySending(): Promise<void> {
    try {
      await this.#send();
      [this.#failure, this.#failures] = [null, 0];
    } catch (error) {
      this.#failure = masked(this.#server, messageOf(error));
    }
  }

  async #send(): Promise<void> {
    const { dir, latest } = this.#surroundings;
    const run = await latest();
    if (!run.end && run.decisions.length === 0) return;
    const summary = summaryOf({ run, driven: true, dir, damage: null });
    const tickets = await readTickets(dir);
    const once = async (key: string, word: (ticket: Ticket) => Notification): Promise<void> => {
      const ticket = tickets.find((each) => each.key === key) ?? newTicket(key);
      if (ticket.sentAt !== null) return;
      await saveTicket(dir, ticket);
      await saveTicket(dir, { ...ticket, sentAt: await publish(this.#server, word(ticket)) });
    };
    if (run.end) return once(`end-${run.end.at}`, () => aboutEnding(this.#server, summary));
    for (const decision of summary.decisions) {
      const options = phoneOptions(run, decision);
      await once(keyOf(run, decision), ({ secret }) =>
        aboutDecision(this.#server, summary, decision, { options, secret }),
      );
      this.#listening ??= this.#listen();
    }
  }

  async #listen(): Promise<void> {
    const { signal } = this.#closing;
    for (let failures = 0; !signal.aborted; failures++) {
      const began = Date.now();
      await this.#read(this.#surroundings.submit, signal).catch(() => undefined);
      if (Date.now() - began > LONGEST_RETRY_MS) failures = 0;
      await sleep(retryMs(failures), null, { signal }).catch(() => undefined);
    }
  }

  async #read(submit: Submit, until?: AbortSignal): Promise<void> {
    const { dir } = this.#surroundings;
    const times = (await readTickets(dir)).flatMap(({ sentAt }) => sentAt ?? []);
    if (times.length === 0) return;
    const heard = (this.#heard ??= await readHeard(dir));
    for await (const message of replies(this.#server, Math.min(...times), until)) {
      if (heard.has(message.id)) continue;
      const verdict = await this.#judge(message, submit);
      if (verdict === null) return;
      heard.add(message.id);
      await logHeard(dir, message.id, verdict);
    }
  }

  /** What became of a message, which is "SECRET OPTION NOTE". Null leaves it for the next driver. */
  async #judge({ message }: Message, submit: Submit): Promise<string | null> {
    const { dir, latest } = this.#surroundings;
    const [secret, rest] = firstWord(message);
    const ticket = (await readTickets(dir)).find((each) => each.secret === secret);
    if (!ticket) return 'ignored: foreign, with no secret of this run';
    const run = await latest();
    const decision = run.decisions.find((each) => keyOf(run, each) === ticket.key);
    if (!decision || run.end) return 'ignored: stale or repeated, since its decision is no longer pending';
    const options = phoneOptions(run, decision);
    if (options.length === 0) return `ignored: ${decision.id} cannot be answered from a phone`;

    const [word, afterWord] = firstWord(rest);
    const named = options.find(({ id }) => id === word);
    const option = named ?? (decision.kind === 'question' ? options[0] : undefined);
    try {
      if (!option) throw new UserError(`After the secret, name one of: ${options.map(({ id }) => id).join(', ')}.`);
      const planHash = decision.kind === 'plan_approval' ? decision.subject.hash : undefined;
      const note = named ? afterWord : rest;
      const isTaken = await submit({ type: 'answer', decision: decision.id, option: option.id, note, planHash });
      return isTaken ? `taken: ${decision.id} ${option.id}` : null;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const why = oneLine(masked(this.#server, error.message), 300);
      await publish(this.#server, { title: 'That answer was not taken', message: why }).catch(() => undefined);
      return `refused: ${why}`;
    }
  }
}

function retryMs(failures: number): number {
  return Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS);
}

/** In lower case, since a phone's keyboard may begin with a capital. */
function firstWord(text: string): [word: string, rest: string] {
  const [, word = '', rest = ''] = /^(\S*)\s*(.*)$/s.exec(text.trim()) ?? [];
  return [word.toLowerCase(), rest];
}
