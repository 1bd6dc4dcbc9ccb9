// Issues as goals.
import * as z from 'zod';
import { UserError } from '../../core/base/errors';
import { inert, oneLine } from '../../core/base/text';
import type { Setup } from '../../core/model/setup';
import type { Project } from '../store/project';
import { get, getAll, type GitHub, Refused } from './api';
import { userSchema, writersOf } from './people';

/** gh fills this in from the checkout's remotes. */
const HERE = '{owner}/{repo}';
const ISSUE_URL = /^https?:\/\/([\w.-]+)\/([\w.-]+\/[\w.-]+)\/issues\/([1-9]\d*)\/?(?:[?#].*)?$/;

const issueSchema = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string().nullish(),
  html_url: z
    .string()
    .regex(ISSUE_URL)
    .or(z.string().regex(/^\S+\/pull\/\d+$/)),
  state: z.string().default('open'),
  user: userSchema,
  labels: z.array(z.object({ name: z.string() })).default([]),
  /** GitHub lists pull requests among the issues. */
  pull_request: z.unknown().optional(),
});
const commentsSchema = z.array(z.object({ body: z.string().nullish(), user: userSchema }));

export interface IssueHeading {
  number: number;
  url: string;
  title: string;
  author: string;
  labels: string[];
}

/** To be spread into a `RunRequest`. */
export interface IssueGoal {
  goal: string;
  issue: NonNullable<Setup['issue']>;
}

type Waiting = Pick<GitHub, 'onWait' | 'signal'>;

/** The repository's open issues, oldest first. */
export async function listIssues(project: Project, label?: string, waiting: Waiting = {}): Promise<IssueHeading[]> {
  const filter = label === undefined ? '' : `&labels=${encodeURIComponent(label)}`;
  const path = `repos/${HERE}/issues?state=open${filter}`;
  const listed = await getAll({ ...waiting, dir: project.checkout }, path, z.array(issueSchema));
  // One that is opened between two pages pushes another onto both.
  const issues = new Map(listed.filter(({ pull_request }) => !pull_request).map((issue) => [issue.number, issue]));
  return [...issues.values()].map(headingOf).sort((a, b) => a.number - b.number);
}

function headingOf({ number, html_url: url, title, user, labels }: z.infer<typeof issueSchema>): IssueHeading {
  const line = (text: string): string => oneLine(inert(text), 256);
  const author = line(user?.login ?? 'a deleted account');
  return { number, url, title: line(title), author, labels: labels.map(({ name }) => line(name)) };
}

/** An issue as it is now, by its number or its address, with the comments of those who have write access. */
export async function readIssue(project: Project, reference: string, waiting: Waiting = {}): Promise<IssueGoal> {
  const here = { ...waiting, dir: project.checkout };
  const [, hostname, repository = HERE, number = /^#?([1-9]\d*)$/.exec(reference.trim())?.[1]] =
    ISSUE_URL.exec(reference.trim()) ?? [];
  if (number === undefined)
    throw new UserError(
      `"${oneLine(reference)}" names no issue. Give its number, or its address ending in /issues/NUMBER.`,
    );
  const there = { ...here, hostname };
  const path = `repos/${repository}/issues/${number}`;
  const found = await get(there, path, issueSchema).catch((error: unknown) => {
    if (!(error instanceof Refused && [404, 410].includes(error.status))) throw error;
    throw new UserError(
      `There is no issue ${reference} that gh's account may read. Check the number, and gh auth status.`,
    );
  });
  if (found.pull_request) throw new UserError(`#${number} is a pull request. Give the number of an issue.`);
  if (found.state !== 'open')
    throw new UserError(`Issue #${number} is closed. Reopen it, or give its text as the goal.`);

  // What counts is access to this repository, wherever the issue was filed.
  const mayWrite = writersOf(there, HERE);
  const { url, title, author } = headingOf(found);
  const parts = [title, found.body ?? ''];
  for (const { user, body } of await getAll(there, `${path}/comments`, commentsSchema)) {
    if (body && (await mayWrite(user))) parts.push(`Comment by ${user?.login ?? ''}:\n${body}`);
  }
  const goal = parts
    .map((part) => inert(part).trim())
    .filter(Boolean)
    .join('\n\n');
  return { goal, issue: { number: found.number, url, author, trusted: await mayWrite(found.user) } };
}
