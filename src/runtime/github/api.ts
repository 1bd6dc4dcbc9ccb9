// GitHub's API through the person's own gh, which holds the login and knows the repository.
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import * as z from 'zod';
import { UserError } from '../../core/base/errors';
import { duration, oneLine } from '../../core/base/text';
import { findProgram } from '../../system/programs';
import { type Dir, withoutGitLocation } from '../../workspace/git/git';

const LOGGED_OUT_EXIT = 4;
const CALL_TIMEOUT_MS = 120_000;
const MOST_TRIES = 4;
/** GitHub asks for a minute where it names no time, and for longer with each refusal. */
const UNSTATED_WAIT_MS = 60_000;
const FIRST_RETRY_MS = 1000;
const MOST_PAGES = 100;
const RAW_FLAG = '--allow-escape-sequences';
const UNREACHED = /error connecting|\bEOF\b|i\/o timeout|handshake timeout|connection re(?:set|fused)/;
const RATE_LIMITED = /rate limit|submitted too quickly/i;
/** Each would change what gh prints. */
const PLAIN_OUTPUT = { GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined, GH_DEBUG: undefined, NO_COLOR: '1' };

export interface GitHub {
  dir: Dir;
  /** Left out, gh chooses. */
  hostname?: string;
  /** The longest wait for a rate limit. A longer one is an error that names its end. */
  patienceMs?: number;
  onWait?: (text: string) => void;
  signal?: AbortSignal;
}

interface Response {
  status: number;
  headers: Map<string, string>;
  body: string;
}

/** GitHub answered, and said no. It says 404 for what the person may not see, too. */
export class Refused extends UserError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

class LoggedOut extends UserError {
  constructor() {
    super('gh is not logged in to GitHub, or its token has expired. Run: gh auth login');
  }
}

/** For work that will need GitHub when the person has gone. Any other trouble may have passed by then. */
export async function requireLogin(dir: Dir): Promise<void> {
  await requireGh(dir);
  await runGh({ dir, patienceMs: 0 }, ['api', '--include', 'repos/{owner}/{repo}']).catch((error: unknown) => {
    if (error instanceof LoggedOut || !(error instanceof UserError)) throw error;
  });
}

export async function requireGh({ path, env }: Dir): Promise<string> {
  const gh = await findProgram('gh', path, env);
  if (gh !== null) return gh;
  throw new UserError('This needs the GitHub CLI. Install it from https://cli.github.com, and run: gh auth login');
}

/** A newer gh refuses to print a log with colours unless it is given a flag, which an older gh does not know. */
export async function getText(github: GitHub, path: string): Promise<string> {
  const response = await request(github, [path]).catch((error: unknown) => {
    if (!(error instanceof Refused && error.message.includes(RAW_FLAG))) throw error;
    return request(github, [path, RAW_FLAG]);
  });
  return response.body;
}

export async function get<T>(github: GitHub, path: string, schema: z.ZodType<T>): Promise<T> {
  return read(await request(github, [path]), schema);
}

/** Every page of a list, by its Link headers. `schema` gives the items of one page. */
export async function getAll<T>(github: GitHub, path: string, schema: z.ZodType<T[]>): Promise<T[]> {
  const items: T[] = [];
  let next: string | undefined = `${path}${path.includes('?') ? '&' : '?'}per_page=100`;
  for (let page = 0; next !== undefined; page++) {
    if (page === MOST_PAGES) throw new UserError(`GitHub has more than ${MOST_PAGES} pages for ${path}. Ask for less.`);
    const response = await request(github, [next]);
    if (response.body.trim() !== '') items.push(...read(response, schema));
    next = /<([^>]+)>;\s*rel="next"/.exec(response.headers.get('link') ?? '')?.[1];
  }
  return items;
}

export async function query<T>(
  github: GitHub,
  text: string,
  variables: Record<string, string | number | null>,
  schema: z.ZodType<T>,
): Promise<T> {
  const response = await request(github, ['graphql', '--input', '-'], JSON.stringify({ query: text, variables }));
  return read(response, z.object({ data: schema })).data;
}

function jsonIn({ body }: Response): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return null;
  }
}

function read<T>(response: Response, schema: z.ZodType<T>): T {
  const { data, error } = schema.safeParse(jsonIn(response));
  if (!error) return data;
  throw new UserError(`GitHub's reply could not be read. Try again. ${oneLine(z.prettifyError(error))}`);
}

async function request(github: GitHub, args: string[], input = ''): Promise<Response> {
  const host = github.hostname ? ['--hostname', github.hostname] : [];
  const response = responseIn(await runGh(github, ['api', '--include', ...host, ...args], input));
  if (response) return response;
  throw new UserError("gh printed no reply of GitHub's. Try again.");
}

/** What gh printed, once it has got past any rate limit or outage. So the command has to be safe to repeat. */
export async function runGh(github: GitHub, args: string[], input = ''): Promise<string> {
  const { dir, patienceMs = 2 * UNSTATED_WAIT_MS, onWait, signal } = github;
  const gh = await requireGh(dir);
  for (let tries = 1; ; tries++) {
    const { exitCode, stdout, stderr, timedOut } = await execa(gh, args, {
      cwd: dir.path,
      env: { ...withoutGitLocation(dir.env), ...PLAIN_OUTPUT, GH_PROMPT_DISABLED: '1' },
      extendEnv: false,
      input,
      reject: false,
      timeout: CALL_TIMEOUT_MS,
      cancelSignal: signal,
    });
    signal?.throwIfAborted();
    if (exitCode === 0) return stdout;

    const said = oneLine(stderr.replace(/^gh: /, ''), 800) || 'gh gave no reason';
    // Only `gh api` prints the response. Its other commands name the status.
    const { status, headers } = responseIn(stdout) ?? {
      status: Number(/\bHTTP (\d{3})\b/.exec(said)?.[1] ?? 0),
      headers: new Map<string, string>(),
    };
    if (exitCode === LOGGED_OUT_EXIT || status === 401) throw new LoggedOut();
    const limitMs = rateLimitWait(status, headers, said, tries);
    const isTransient = status === 0 ? timedOut || UNREACHED.test(said) : status >= 500;
    if (limitMs === null && !isTransient) throw new Refused(status, `gh failed: ${said}`);

    const waitMs = limitMs ?? FIRST_RETRY_MS * 2 ** (tries - 1);
    const trouble = limitMs === null ? `GitHub did not answer (${said})` : "GitHub's rate limit is used up";
    if (tries === MOST_TRIES || waitMs > patienceMs)
      throw new UserError(`${trouble}. Try again ${limitMs === null ? 'later' : `in ${duration(limitMs)}`}.`);
    onWait?.(`${trouble}; trying again in ${duration(waitMs)}`);
    await sleep(waitMs, null, { signal });
  }
}

/** Null when gh printed no response, as when it could not connect. */
function responseIn(output: string): Response | null {
  const [head, status, lines = ''] = /^HTTP\/[\d.]+ (\d+)[^\n]*\n((?:[^\r\n]+\r?\n)*)\r?\n?/.exec(`${output}\n`) ?? [];
  if (head === undefined) return null;
  const headers = [...lines.matchAll(/^([^:\r\n]+): *(.*)/gm)].map(
    ([, name = '', value = '']) => [name.toLowerCase(), value] as const,
  );
  return { status: Number(status), headers: new Map(headers), body: output.slice(head.length) };
}

/** Null for another kind of failure. GraphQL reports its limit with the status 200. */
function rateLimitWait(status: number, headers: Response['headers'], said: string, tries: number): number | null {
  const isSpent = headers.get('x-ratelimit-remaining') === '0';
  const retryAfter = Number(headers.get('retry-after') ?? NaN);
  const isLimited = status === 429 || RATE_LIMITED.test(said) || (status === 403 && (isSpent || retryAfter >= 0));
  if (!isLimited) return null;
  if (retryAfter >= 0) return retryAfter * 1000;
  const resetMs = Number(headers.get('x-ratelimit-reset') ?? NaN) * 1000;
  return isSpent && resetMs > 0 ? Math.max(FIRST_RETRY_MS, resetMs - Date.now()) : UNSTATED_WAIT_MS * 2 ** (tries - 1);
}
