// Hands over a run's changes, and nothing else. Whatever can refuse does so before anything of the person's is changed.
import fs from 'node:fs/promises';
import path from 'node:path';
import { required, UserError } from '../../core/base/errors';
import type { Run, Shipping } from '../../core/model/run';
import type { TreeId } from '../../core/model/steps';
import { whyNotShip } from '../../core/views/actions';
import {
  advanceHead,
  createCommit,
  requireNewBranchName,
  requireNothingUnfinished,
  setBranch,
  withCommittedSubmodules,
} from '../../workspace/delivery/commit';
import { findUpstream, pushBranch } from '../../workspace/delivery/pull-request';
import { resolveRevision } from '../../workspace/git/git';
import { currentBranch, treeOfCommit } from '../../workspace/git/repository';
import { isAncestor } from '../../workspace/history/arrivals';
import { whileClaimed } from '../driver/checkout-claim';
import { type Recorder, withRun } from '../driver/requests';
import { requireGh } from '../github/api';
import { openDraft } from '../github/pulls';
import { type Cargo, cargoForCommit, cargoForFiles, type Order, ShipRefusal } from '../shipping/cargo';
import { type Footing, footingOn, isCommitted, linksAfter, linksSince, linksUpTo } from '../shipping/chain';
import { commitMessage } from '../shipping/commit-message';
import { branchNameFor, pullRequestBody } from '../shipping/description';
import {
  checkoutOf,
  currentTree,
  existingPlace,
  isInCheckout,
  mindingTheDisk,
  pathsBetween,
  writeFiles,
} from '../shipping/result';
import { verifyTree } from '../shipping/verify';
import { type Project, runDir } from '../store/project';
import { readRun } from '../store/runs';

export { ShipRefusal };

export type Way =
  { kind: 'apply' } | { kind: 'commit' } | { kind: 'branch'; name: string } | { kind: 'pr'; branch?: string };

interface ShipOptions extends Pick<Order, 'all' | 'include'> {
  /** Replaces the commit's subject and the pull request's title. */
  title?: string;
  /** The whole message, as the person has edited it. */
  message?: string;
  skipHooks?: boolean;
  /** Stops the checks, if they have to run. */
  signal?: AbortSignal;
  /** Without it, GitHub's rate limit is an error and not a wait. */
  onWait?: (text: string) => void;
}

export interface Shipped extends Pick<Cargo, 'paths' | 'leftAlone' | 'leftOut'> {
  /** The checkout's path, the commit's short id, the branch's name or the pull request's address. */
  where: string;
  /** The ids of the chain's later links, whose work is not in it. */
  later: string[];
}

interface Shipment extends ShipOptions, Order {
  project: Project;
  links: Run[];
  record: Recorder;
}

type Delivered = Omit<Shipped, 'later'> & Omit<Shipping, 'how'>;

const SHORT_ID_CHARS = 12;
const UNANNOUNCED_WAIT_MS = 5000;

export function shipRun(project: Project, id: string, how: Way, options: ShipOptions = {}): Promise<Shipped> {
  const job = async (run: Run, record: Recorder): Promise<Shipped> => {
    const refusal = whyNotShip(run);
    if (refusal !== null) throw new UserError(refusal);
    if (options.message?.trim() === '')
      throw new UserError('Nothing was shipped, because the commit message is empty.');
    const [checkout, links] = await Promise.all([checkoutOf(project, run), linksUpTo(project, run)]);
    const shipment = { ...options, project, run, checkout, links, record };
    const { where, commit, branch, paths, leftAlone, leftOut } =
      (await landedBefore(shipment, how)) ?? (await ship(shipment, how));
    await record({ type: 'shipped', how: how.kind, where, commit, branch });
    return { where, paths, leftAlone, leftOut, later: (await linksAfter(project, run)).map(({ setup }) => setup.id) };
  };
  return mindingTheDisk('ship', () => withRun(project, id, job));
}

/** The message that a commit of the run's unshipped work would get. */
export async function commitMessageOf(project: Project, id: string, title?: string): Promise<string> {
  const links = await linksUpTo(project, (await readRun(project, id)).run);
  return commitMessage(linksSince(links, isCommitted), project.host.env, title);
}

/** A ship that was killed after its ref moved lacks only its record. Up to then, each of its writes can be repeated. */
async function landedBefore({ run: { unfinished }, checkout }: Shipment, how: Way): Promise<Delivered | null> {
  if (unfinished?.kind !== 'ship' || unfinished.how !== how.kind || how.kind === 'pr') return null;
  const { commit, branch } = unfinished;
  const ref = how.kind === 'branch' ? `refs/heads/${how.name}` : 'HEAD';
  if (commit === undefined || !(await isAncestor(checkout, commit, ref))) return null;
  const paths = await pathsBetween(
    checkout,
    await treeOfCommit(checkout, await resolveRevision(checkout, `${commit}^`)),
    commit,
  );
  return { where: branch ?? commit.slice(0, SHORT_ID_CHARS), commit, branch, paths, leftAlone: [], leftOut: [] };
}

function ship(shipment: Shipment, how: Way): Promise<Delivered> {
  switch (how.kind) {
    case 'apply':
      return whileClaimed(shipment.project.host, shipment.checkout.path, () => shipFiles(shipment));
    case 'commit':
      return whileClaimed(shipment.project.host, shipment.checkout.path, () => shipCommit(shipment));
    case 'branch':
      return shipBranch(shipment, how.name);
    case 'pr':
      return shipPullRequest(shipment, how.branch);
  }
}

/** Journals what is about to be written. A refusal has put everything back, so it takes the intent back too. */
async function intending({ record }: Shipment, shipping: Shipping, write: () => Promise<void>): Promise<void> {
  await record({ type: 'intended', intent: { kind: 'ship', ...shipping } });
  await write().catch(async (error: unknown) => {
    if (error instanceof UserError) await record({ type: 'intended', intent: null });
    throw error;
  });
}

async function shipFiles(shipment: Shipment): Promise<Delivered> {
  const cargo = await forFiles(shipment);
  if (cargo.paths.length > 0) await verify(shipment, cargo.tree);
  await intending(shipment, { how: 'apply' }, () => writeFiles(shipment.checkout, cargo.base, cargo.tree));
  return { ...cargo, where: shipment.checkout.path };
}

async function shipCommit(shipment: Shipment): Promise<Delivered> {
  const { checkout, run, links } = shipment;
  await requireNothingUnfinished(checkout);
  const footing = await footingOn(checkout, links, await resolveRevision(checkout, 'HEAD'), false);
  const cargo = await forCommit(shipment, footing);
  // Without the result in its files, the checkout would show the new commit as reverted.
  const files = isInCheckout(run) ? null : await forFiles(shipment);
  const commit = await commitOf(shipment, cargo, footing);
  await intending(shipment, { how: 'commit', commit }, async () => {
    if (files) await writeFiles(checkout, files.base, files.tree);
    await advanceHead(checkout, footing.parent, commit).catch(async (error: unknown) => {
      if (files) await writeFiles(checkout, files.tree, files.base);
      throw error;
    });
  });
  return { ...cargo, where: commit.slice(0, SHORT_ID_CHARS), commit };
}

async function shipBranch(shipment: Shipment, branch: string): Promise<Delivered> {
  const { checkout, run, links } = shipment;
  const footing = await footingOn(
    checkout,
    links,
    run.setup.site.origin?.commit ?? (await resolveRevision(checkout, 'HEAD')),
    true,
  );
  const tip = await tipToMove(shipment, footing, branch);
  const cargo = await forCommit(shipment, footing);
  const commit = await commitOf(shipment, cargo, footing);
  await intending(shipment, { how: 'branch', commit, branch }, () => setBranch(checkout, branch, commit, tip));
  return { ...cargo, where: branch, commit, branch };
}

/** A branch is new, unless it is the chain's own and nobody has moved it or checked it out since. */
async function tipToMove({ checkout }: Shipment, { stackedOn }: Footing, branch: string): Promise<string | undefined> {
  const tip = stackedOn?.branch === branch ? await resolveRevision(checkout, `refs/heads/${branch}`) : null;
  if (tip === stackedOn?.commit && (await currentBranch(checkout)) !== branch) return tip;
  await requireNewBranchName(checkout, branch);
  return undefined;
}

async function shipPullRequest(shipment: Shipment, wanted: string | undefined): Promise<Delivered> {
  const { project, run, checkout, links, onWait, signal } = shipment;
  await requireGh(checkout);
  const upstream = await findUpstream(checkout, run.setup.site.origin);
  const footing = await footingOn(checkout, links, upstream.commit, true);
  const cargo = await forCommit(shipment, footing);
  const [title = ''] = messageFor(shipment, footing).split('\n');
  const { stackedOn } = footing;
  const branch = wanted ?? stackedOn?.branch ?? branchNameFor(run, title);
  // An attempt that failed at the push or at `gh` has left its branch ready.
  if ((await resolveRevision(checkout, `refs/heads/${branch}^{tree}`)) !== cargo.tree) {
    const tip = await tipToMove(shipment, footing, branch);
    await setBranch(checkout, branch, await commitOf(shipment, cargo, footing), tip);
  }
  const commit = required(await resolveRevision(checkout, `refs/heads/${branch}`), 'the branch');
  await shipment.record({ type: 'intended', intent: { kind: 'ship', how: 'pr', commit, branch } });
  await pushBranch(checkout, upstream.remote, branch, shipment.skipHooks ?? false);
  if (stackedOn?.how === 'pr' && stackedOn.branch === branch)
    return { ...cargo, where: stackedOn.where, commit, branch };

  const bodyFile = path.join(runDir(project, run.setup.id), 'pull-request.md');
  await fs.writeFile(bodyFile, await pullRequestBody(project, stackedOn ? links : footing.links, title));
  const github = { dir: checkout, onWait, signal, ...(!onWait && { patienceMs: UNANNOUNCED_WAIT_MS }) };
  const where = await openDraft(github, { head: branch, base: upstream.branch, title, bodyFile });
  return { ...cargo, where, commit, branch };
}

async function forFiles(shipment: Shipment): Promise<Cargo> {
  const { checkout, run, links } = shipment;
  const base = await currentTree(checkout, run, run.places.checkout?.tree ?? null);
  const cargo = await cargoForFiles(shipment, linksSince(links, isInCheckout), base);
  await writeFiles(checkout, base, cargo.tree, { dryRun: true });
  return cargo;
}

async function forCommit(shipment: Shipment, footing: Footing): Promise<Cargo> {
  const { project, checkout, run } = shipment;
  const folder = isInCheckout(run) ? checkout : await existingPlace(project, run, run.home);
  const cargo = await cargoForCommit(shipment, footing, folder);
  if (cargo.paths.length === 0)
    throw new UserError("There is nothing to ship: the run's changes are already committed.");
  return { ...cargo, tree: await withCommittedSubmodules(checkout, cargo.base, cargo.tree) };
}

function verify({ project, run, all, signal = new AbortController().signal }: Shipment, tree: TreeId): Promise<void> {
  return verifyTree(project, run, { tree, signal, mayShipAll: !all });
}

function messageFor({ message, project, title }: Shipment, { links }: Footing): string {
  return message === undefined ? commitMessage(links, project.host.env, title) : `${message.trim()}\n`;
}

async function commitOf(shipment: Shipment, { tree }: Cargo, footing: Footing): Promise<string> {
  const { checkout, skipHooks = false } = shipment;
  await verify(shipment, tree);
  return createCommit(checkout, { tree, parent: footing.parent, message: messageFor(shipment, footing), skipHooks });
}
