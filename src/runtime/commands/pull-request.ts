// Tends a shipped pull request: what CI and its reviewers object to goes to a follow-up, whose result is pushed.
import fs from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { required, UserError } from '../../core/base/errors';
import { listOf, plural } from '../../core/base/text';
import type { Comment } from '../../core/model/chain';
import type { Run } from '../../core/model/run';
import type { Summary } from '../../core/views/summary';
import { remoteTip } from '../../workspace/delivery/pull-request';
import { resolveRevision } from '../../workspace/git/git';
import { ifPresent } from '../../workspace/git/paths';
import { currentBranch, treeOfCommit } from '../../workspace/git/repository';
import { driverName } from '../driver/checkout-claim';
import { type DriveOptions, type Driver, resumeRun, startRun } from '../driver/driver';
import type { GitHub } from '../github/api';
import { checksOn } from '../github/ci';
import { aboutChecks, aboutThread } from '../github/feedback';
import { addressIn, openThreads, type PullAddress, readPull } from '../github/pulls';
import { linksAfter, linksUpTo } from '../shipping/chain';
import { acquire } from '../store/lock';
import { type Project, runDir } from '../store/project';
import { readRun, resolveRunId, runIds } from '../store/runs';
import { readSummary } from '../store/summaries';
import { continueRun } from './more';
import { shipRun } from './ship';

const MOST_ATTEMPTS = 3;
const FIRST_LOOK_MS = 2000;
const LONGEST_LOOK_MS = 60_000;
/** CI takes a moment to notice a push, and until then a commit has no checks, just as in a repository with no CI. */
const CI_START_MS = 120_000;
const WATCH_PATIENCE_MS = 61 * 60_000;

export interface Tended {
  url: string;
  state: 'clean' | 'pushed' | 'waiting' | 'stopped';
  reason: string;
  attempts: number;
  /** The latest follow-up. */
  run: Summary | null;
}

interface Options {
  watch: boolean;
  /** Drives a follow-up until it stops. */
  drive: (begin: (options: DriveOptions) => Promise<Driver>) => Promise<unknown>;
  onNews: (text: string) => void;
  signal: AbortSignal;
}

/** Each follow-up that was made, with the ids of the review comments that it was given. */
const attemptsSchema = z.array(z.object({ run: z.string(), comments: z.array(z.string()) }));

/** The pull request as Belay's own records have it. */
interface Records {
  url: string;
  branch: string;
  /** What Belay has pushed to it, oldest first, and when it last did. */
  commits: string[];
  pushedAt: number;
  links: Run[];
  attempts: z.infer<typeof attemptsSchema>;
  attemptsFile: string;
}

/** `again` means that something has changed, and is worth a new look at once. */
type Verdict = Pick<Tended, 'state' | 'reason'> & { then?: 'again' | 'later' };

interface Job extends Options, Records {
  project: Project;
  github: GitHub;
  address: PullAddress;
}

/** Without `given`, it is the latest run that has a pull request. */
export async function tendPullRequest(project: Project, given: string | undefined, options: Options): Promise<Tended> {
  const id = given === undefined ? await latestWithPull(project) : await resolveRunId(project, given);
  const { url, links } = await recordsOf(project, id);
  const lock = await acquire(`${project.commonDir} ${url}`, { name: driverName(project.host), drives: true });
  if (!('release' in lock)) {
    lock.close();
    throw new UserError(`${url} is being tended by ${lock.holder.name}. Wait for that, or stop it.`);
  }
  try {
    const { state, reason } = await tend(project, id, options, required(links.at(-1), 'a run').limits.max_wait_minutes);
    const { attempts } = await recordsOf(project, id);
    const last = attempts.at(-1);
    return { url, state, reason, attempts: attempts.length, run: last ? await readSummary(project, last.run) : null };
  } finally {
    await lock.release();
  }
}

async function tend(project: Project, id: string, options: Options, waitMinutes: number): Promise<Verdict> {
  const { watch, onNews, signal } = options;
  try {
    for (let waitedMs = 0; ;) {
      const records = await recordsOf(project, id);
      const address = addressIn(records.url);
      const patienceMs = watch ? WATCH_PATIENCE_MS : undefined;
      const github = { dir: project.checkout, hostname: address.hostname, patienceMs, onWait: onNews, signal };
      const verdict = await step({ ...options, ...records, project, github, address });
      if (!watch || !verdict.then || (verdict.then === 'later' && waitedMs >= waitMinutes * 60_000)) return verdict;
      if (waitedMs === 0 || verdict.then === 'again') onNews(verdict.reason);
      const pauseMs = verdict.then === 'again' ? 0 : Math.min(Math.max(waitedMs / 2, FIRST_LOOK_MS), LONGEST_LOOK_MS);
      await sleep(pauseMs, null, { signal });
      waitedMs = verdict.then === 'again' ? 0 : waitedMs + pauseMs;
    }
  } catch (error) {
    if (signal.aborted) return { state: 'waiting', reason: 'Interrupted.' };
    throw error;
  }
}

async function step(job: Job): Promise<Verdict> {
  const { github, address, url, links, attempts } = job;
  const pull = await readPull(github, address);
  if (pull.state !== 'open') {
    if (pull.merged) return { state: 'clean', reason: 'It has been merged.' };
    throw new UserError(`${url} is closed. Reopen it, if it is still wanted.`);
  }
  // GitHub may still show an earlier commit of Belay's, and git knows the latest.
  if (!job.commits.includes(pull.head.sha) || !(await isAsLeft(job))) return OVERTAKEN;

  const last = required(links.at(-1), 'a run');
  const isAttempt = attempts.some(({ run }) => run === last.setup.id);
  const isSettled = last.shipped.some(({ where }) => where === url) || last.end?.outcome === 'cancelled';
  if (isSettled || (last.end?.outcome === 'succeeded' && last.changes.length === 0)) return look(job, pull.base.ref);
  if (!isAttempt)
    throw new UserError(
      `Run ${last.setup.id} goes on from this pull request, and is not in it. Ship it there, or cancel it.`,
    );
  if (!last.end) await job.drive((options) => resumeRun(job.project, last.setup.id, {}, options));
  return handOver(job, last.setup.id);
}

const OVERTAKEN: Verdict = { state: 'stopped', reason: 'Someone else has pushed to it, so Belay leaves it to them.' };

/** The last commit is still on its way where a push was cut short. */
async function isAsLeft({ project, branch, commits, links }: Job): Promise<boolean> {
  const tip = await remoteTip(project.checkout, branch);
  return tip !== null && commits.slice(links.at(-1)?.unfinished ? -2 : -1).includes(tip);
}

async function look(job: Job, base: string): Promise<Verdict> {
  const { project, github, address, attempts, links, watch } = job;
  const commit = required(job.commits.at(-1), 'a commit');
  const checks = await checksOn(github, address.repository, commit);
  const isRunning =
    checks.some(({ state }) => state === 'pending') || (checks.length === 0 && Date.now() < job.pushedAt + CI_START_MS);
  const running: Verdict = {
    state: 'waiting',
    reason: `CI is still ${checks.length > 0 ? 'running' : 'to start'}.`,
    then: 'later',
  };
  // One attempt for all that CI finds is better than one for each job.
  if (watch && checks.some(({ state }) => state === 'pending')) return running;

  const failed = checks.filter(({ state }) => state === 'failed');
  const answered = attempts.flatMap(({ run, comments }) =>
    links.some(({ setup, end }) => setup.id === run && end?.outcome === 'succeeded') ? comments : [],
  );
  const threads = (await openThreads(github, address)).filter(({ comments }) =>
    comments.some(({ id }) => !answered.includes(id)),
  );
  if (failed.length === 0 && threads.length === 0) {
    const ci = checks.length > 0 ? 'No CI check fails' : 'It has no CI';
    return isRunning && (watch || checks.length > 0)
      ? running
      : { state: 'clean', reason: `${ci}, and no review comment is left to answer.` };
  }

  const names = listOf(failed.map(({ name }) => name));
  const what = [
    failed.length > 0 && `CI fails (${names})`,
    threads.length > 0 && `${plural(threads.length, 'review comment is', 'review comments are')} open`,
  ]
    .filter(Boolean)
    .join(', and ');
  if (attempts.length >= MOST_ATTEMPTS)
    return { state: 'stopped', reason: `After ${MOST_ATTEMPTS} attempts, ${what}.` };
  const redBase = (await checksOn(github, address.repository, base)).filter(({ state }) => state === 'failed');
  if (redBase.length > 0)
    return {
      state: 'stopped',
      reason: `CI fails on ${base} too (${listOf(redBase.map(({ name }) => name))}). Mend that first.`,
    };

  job.onNews(`Attempt ${attempts.length + 1} of ${MOST_ATTEMPTS}: ${what}.`);
  const tree = await treeOfCommit(project.checkout, commit);
  const comments = await aboutChecks(github, address.repository, failed);
  for (const thread of threads) comments.push(await aboutThread(github, tree, thread));
  const ids = threads.flatMap((thread) => thread.comments.map(({ id }) => id));
  return handOver(job, await followUp(job, { commit, tree }, comments, ids));
}

async function followUp(
  job: Job,
  start: { commit: string; tree: string },
  comments: Comment[],
  ids: string[],
): Promise<string> {
  const { project, branch, attempts, attemptsFile } = job;
  if ((await currentBranch(project.checkout)) === branch)
    throw new UserError(`Belay would have to move ${branch}, which is checked out. Switch to another branch first.`);
  const local = await resolveRevision(project.checkout, `refs/heads/${branch}`);
  if (local !== null && local !== start.commit)
    throw new UserError(
      `Your ${branch} is not the commit that Belay pushed. Rename that branch, or mend the pull request yourself.`,
    );

  const last = await readSummary(project, required(job.links.at(-1), 'a run').setup.id);
  // A follow-up that was cancelled passes its open findings on by itself.
  const fresh = comments.filter(
    ({ text }) => !last.findings.some(({ isOpen, claim }) => isOpen && claim === text.trim()),
  );
  const origin = { ...start, branch: null, worktree: last.isInPlace ? null : last.workdir };
  const setup = await continueRun(project, last.id, { comments: fresh, origin });
  await fs.writeFile(`${attemptsFile}.new`, JSON.stringify([...attempts, { run: setup.id, comments: ids }]), {
    flush: true,
  });
  await fs.rename(`${attemptsFile}.new`, attemptsFile);
  await job.drive((options) => startRun(project, setup, options));
  return setup.id;
}

async function handOver(job: Job, id: string): Promise<Verdict> {
  const { project, branch, signal } = job;
  const { end, headline, changes } = await readSummary(project, id);
  if (!end) return { state: 'waiting', reason: `The follow-up waits: ${headline}` };
  if (end.outcome !== 'succeeded')
    return { state: 'stopped', reason: `The follow-up ended as ${end.outcome}. ${headline}` };
  if (changes.length === 0)
    return { state: 'stopped', reason: 'The follow-up found nothing to change, so nothing was pushed.' };
  if (!(await isAsLeft(job))) return OVERTAKEN;
  await shipRun(project, id, { kind: 'pr', branch }, { signal });
  return { state: 'pushed', reason: `Pushed a verified commit to ${branch}.`, then: 'again' };
}

async function latestWithPull(project: Project): Promise<string> {
  for (const id of await runIds(project)) {
    const view = await readRun(project, id).catch(() => null);
    if (view?.run.shipped.some(({ how }) => how === 'pr')) return id;
  }
  throw new UserError('No run has been shipped as a pull request. Do that first, with: belay ship --pr');
}

async function recordsOf(project: Project, id: string): Promise<Records> {
  const { run } = await readRun(project, id);
  const links = [...(await linksUpTo(project, run)), ...(await linksAfter(project, run))];
  const pulls = links.flatMap(({ setup, shipped }) =>
    shipped.filter(({ how }) => how === 'pr').map((each) => ({ ...each, by: setup.id })),
  );
  const latest = pulls.at(-1);
  if (!latest) throw new UserError(`Run ${id} has no pull request. Open one first, with: belay ship --pr`);
  const { where: url, branch, at: pushedAt } = latest;
  if (branch === undefined)
    throw new UserError(
      `${url} was opened by an older Belay, which did not note its commit. Ask for changes with: belay more`,
    );

  const pushes = pulls.filter(({ where }) => where === url);
  const cutShort = links.at(-1)?.unfinished;
  const commits = [...pushes, ...(cutShort?.kind === 'ship' ? [cutShort] : [])].flatMap(({ commit }) => commit ?? []);
  const attemptsFile = path.join(runDir(project, required(pushes[0], 'a push').by), 'pull-request.json');
  const noted = attemptsSchema.parse(JSON.parse((await ifPresent(fs.readFile(attemptsFile, 'utf8'))) ?? '[]'));
  // One that was noted and never began does not count.
  const attempts = noted.filter((attempt) => links.some(({ setup }) => setup.id === attempt.run));
  return { url, branch, commits, pushedAt, links, attempts, attemptsFile };
}
