// One item as an ordinary run: starting it, going on with it, and shipping its result.
import { required, UserError } from '../../core/base/errors';
import { limitsFor } from '../../core/model/limits';
import type { Origin, Setup } from '../../core/model/setup';
import { SHIPPED } from '../../core/views/summary';
import { resolveRevision } from '../../workspace/git/git';
import { treeOfCommit } from '../../workspace/git/repository';
import { shipRun, type Way } from '../commands/ship';
import { prepareRun } from '../commands/start';
import { type DriveOptions, type Driver, resumeRun, startRun } from '../driver/driver';
import { branchNameFor } from '../shipping/description';
import { openProject, type Project } from '../store/project';
import { readRun } from '../store/runs';
import { changeItem, type Item } from './stored';
import type { Entry } from './view';

export interface Terms {
  /** The most that this run may have spent in all, by the queue's budget. */
  shareUsd: number | null;
  /** For an item that was added without one. */
  configFile: string | undefined;
  options: DriveOptions;
  say: (text: string) => void;
}

/** Undefined when the item has been removed meanwhile. */
export async function beginItem(
  queue: Project,
  { item }: Entry,
  earlier: Entry | undefined,
  { shareUsd, configFile, options, say }: Terms,
): Promise<Driver | undefined> {
  const project = await openProject(item.folder, queue.host);
  const origin = await originOf(project, earlier);
  const prepared = await prepareRun(project, { configFile, ...item.request, origin, queued: true });
  const cap = capOf(ownBudgetOf(prepared), shareUsd);
  const limits = { ...prepared.limits, ...(cap && { max_cost: cap.usd }) };
  if (!(await changeItem(queue, item.id, { run: prepared.id, cap, problem: null }))) return undefined;
  for (const caution of prepared.cautions ?? []) say(caution);
  return startRun(project, { ...prepared, limits, source: item.source }, options);
}

export async function resumeItem(project: Project, entry: Entry, { shareUsd, options }: Terms): Promise<Driver> {
  const { id, limits } = required(entry.run, 'a run');
  const { cap: before } = entry.item;
  // A limit that is not the queue's has been set by the person since.
  const ownUsd = before?.usd === limits.max_cost ? before.ownUsd : limits.max_cost;
  const cap = capOf(ownUsd, shareUsd);
  const maxCost = cap?.usd ?? ownUsd ?? limits.max_cost;
  await changeItem(project, entry.id, { cap, problem: null, paid: false });
  return resumeRun(project, id, maxCost === limits.max_cost ? {} : { limits: { max_cost: maxCost } }, options);
}

/** Null where it is left to a plan that is still to be made. */
function ownBudgetOf(setup: Setup): number | null {
  const chosen = setup.limits.max_cost ?? setup.settings.limits.max_cost ?? null;
  return setup.contract ? limitsFor(setup, setup.policy, setup.contract).max_cost : chosen;
}

function capOf(ownUsd: number | null, shareUsd: number | null): Item['cap'] {
  return shareUsd !== null && shareUsd < (ownUsd ?? Infinity) ? { usd: shareUsd, ownUsd } : null;
}

async function originOf(project: Project, earlier: Entry | undefined): Promise<Origin> {
  // An item that changed nothing passes on what it began with.
  const inherited =
    earlier?.branch === null && earlier.run && (await readRun(project, earlier.run.id)).run.setup.site.origin;
  if (inherited) return inherited;
  const branch = earlier?.branch ?? null;
  const commit = await resolveRevision(project.checkout, branch === null ? 'HEAD' : `refs/heads/${branch}`);
  if (commit === null)
    throw new UserError(`It starts from ${branch ?? 'HEAD'}, which is gone. Bring that back, or add the item again.`);
  return {
    commit,
    tree: await treeOfCommit(project.checkout, commit),
    branch,
    worktree: earlier?.run?.workdir ?? null,
  };
}

/** It can be tried again after a failure or a crash at any point, and makes no second branch. Says what it did. */
export async function shipItem(
  project: Project,
  entry: Entry,
  asPullRequest: boolean,
  waiting: { signal: AbortSignal; onWait: (text: string) => void },
): Promise<string | null> {
  const { id, actions, shipped, base, tree } = required(entry.run, 'a run');
  const [title = ''] = entry.goal.trim().split('\n');
  const name =
    shipped.findLast(({ branch }) => branch)?.branch ?? branchNameFor((await readRun(project, id)).run, title);
  const exists = async (): Promise<boolean> => (await resolveRevision(project.checkout, `refs/heads/${name}`)) !== null;
  // A branch that a pull request has left behind is as good as one that was asked for.
  const isThere = asPullRequest
    ? entry.pullRequest !== null
    : entry.branch !== null || shipped.some(({ branch }) => branch);
  const way: Way = asPullRequest ? { kind: 'pr', branch: name } : { kind: 'branch', name };
  let delivered = false;
  try {
    const made =
      actions.includes('ship') && base !== tree && !isThere ? await shipRun(project, id, way, waiting) : null;
    delivered = true;
    return made && `${SHIPPED[way.kind]} ${made.where}`;
  } finally {
    await changeItem(project, entry.id, { delivered, branch: (await exists()) ? name : null, problem: null });
  }
}
