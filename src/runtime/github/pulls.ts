// Opening a pull request, and reading it and what its reviewers have asked for.
import * as z from 'zod';
import { UserError } from '../../core/base/errors';
import { inert } from '../../core/base/text';
import { get, type GitHub, query, runGh } from './api';
import { userSchema, writersOf } from './people';

export interface PullAddress {
  hostname: string;
  repository: string;
  number: number;
}

export function addressIn(url: string): PullAddress {
  const [, hostname, repository, number] = /^https?:\/\/([\w.-]+)\/([\w.-]+\/[\w.-]+)\/pull\/(\d+)/.exec(url) ?? [];
  if (!hostname || !repository) throw new UserError(`"${url}" is not the address of a pull request on GitHub.`);
  return { hostname, repository, number: Number(number) };
}

interface Draft {
  head: string;
  /** Null leaves it to gh. */
  base: string | null;
  title: string;
  bodyFile: string;
}

/** Resolves to its address. */
export async function openDraft(github: GitHub, { head, base, title, bodyFile }: Draft): Promise<string> {
  const branches = ['--head', head, ...(base === null ? [] : ['--base', base])];
  try {
    const said = await runGh(github, [
      'pr',
      'create',
      '--draft',
      ...branches,
      '--title',
      title,
      '--body-file',
      bodyFile,
    ]);
    return /https?:\/\/\S+/.exec(said)?.[0] ?? head;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // An attempt that was cut short may have got as far as opening it.
    const opened = /already exists:\s+(https?:\/\/\S+)/.exec(error.message)?.[1];
    if (opened) return opened;
    throw new UserError(
      `${head} is pushed, but gh could not open the pull request. Mend that, then ship again.\n${error.message}`,
    );
  }
}

const pullSchema = z.object({
  state: z.string(),
  merged: z.boolean().default(false),
  head: z.object({ sha: z.string() }),
  base: z.object({ ref: z.string() }),
});

export function readPull(github: GitHub, { repository, number }: PullAddress): Promise<z.infer<typeof pullSchema>> {
  return get(github, `repos/${repository}/pulls/${number}`, pullSchema);
}

const PAGE = 'pageInfo { hasNextPage endCursor }';
const COMMENTS = `${PAGE} nodes { id body author { login } }`;
const THREADS = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 50, after: $after) {
    ${PAGE} nodes { id isResolved path line comments(first: 100) { ${COMMENTS} } }
  } } }
}`;
const MORE_COMMENTS = `query($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) { ${COMMENTS} } } }
}`;

interface Page<T> {
  /** The cursor of the next page, if there is one. */
  next: string | null;
  nodes: T[];
}

function pageOf<T>(node: z.ZodType<T>): z.ZodType<Page<T>> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() });
  return z.object({ pageInfo, nodes: z.array(node.nullable()).nullable() }).transform((page) => ({
    next: (page.pageInfo.hasNextPage && page.pageInfo.endCursor) || null,
    nodes: (page.nodes ?? []).filter((each) => each !== null),
  }));
}

async function allNodes<T>(first: Page<T>, after: (cursor: string) => Promise<Page<T>>): Promise<T[]> {
  return first.next === null ? first.nodes : [...first.nodes, ...(await allNodes(await after(first.next), after))];
}

const commentsSchema = pageOf(z.object({ id: z.string(), body: z.string(), author: userSchema }));
const threadsSchema = pageOf(
  z.object({
    id: z.string(),
    isResolved: z.boolean(),
    path: z.string(),
    line: z.number().nullish(),
    comments: commentsSchema,
  }),
);
const pullThreadsSchema = z
  .object({ repository: z.object({ pullRequest: z.object({ reviewThreads: threadsSchema }) }) })
  .transform(({ repository }) => repository.pullRequest.reviewThreads);
const threadCommentsSchema = z
  .object({ node: z.object({ comments: commentsSchema }) })
  .transform(({ node }) => node.comments);

export interface ReviewThread {
  /** From the top of the repository. A thread about code that has changed since has no line. */
  file: string;
  line: number | null;
  comments: { id: string; author: string; text: string }[];
}

/** The unresolved ones, each with only the comments of those who have write access. */
export async function openThreads(github: GitHub, { repository, number }: PullAddress): Promise<ReviewThread[]> {
  const [owner = '', name = ''] = repository.split('/');
  const page = (after: string | null): Promise<z.output<typeof pullThreadsSchema>> =>
    query(github, THREADS, { owner, name, number, after }, pullThreadsSchema);
  const mayWrite = writersOf(github, repository);
  const threads: ReviewThread[] = [];
  for (const { id, isResolved, path, line = null, comments: first } of await allNodes(await page(null), page)) {
    if (isResolved) continue;
    const comments: ReviewThread['comments'] = [];
    for (const comment of await allNodes(first, (after) =>
      query(github, MORE_COMMENTS, { id, after }, threadCommentsSchema),
    )) {
      const text = inert(comment.body).trim();
      if (text !== '' && (await mayWrite(comment.author)))
        comments.push({ id: comment.id, author: comment.author?.login ?? '', text });
    }
    if (comments.length > 0) threads.push({ file: path, line, comments });
  }
  return threads;
}
