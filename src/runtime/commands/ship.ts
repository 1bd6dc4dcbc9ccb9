// Hands over a run's changes, and nothing else. Whatever can refuse does so before anything of the person's is changed.
import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import type { Run } from '../../core/model/run';
import type { TreeId } from '../../core/model/steps';
import { whyNotShip } from '../../core/views/actions';
import { findProgram } from '../../system/programs';
import {
  advanceHead,
  createBranch,
  createCommit,
  requireNewBranchName,
  requireNothingUnfinished,
  withCommittedSubmodules,
} from '../../workspace/delivery/commit';
import { findUpstream, openDraft, pushBranch } from '../../workspace/delivery/pull-request';
import { type Dir, resolveRevision } from '../../workspace/git/git';
import { treeOfCommit } from '../../workspace/git/repository';
import { type Carried, carry } from '../../workspace/snapshots/history';
import { whileClaimed } from '../driver/checkout-claim';
import { withRun } from '../driver/requests';
import { branchNameFor, describeRun } from '../shipping/description';
import { checkoutOf, currentTree, isInCheckout, pathsBetween, workOf, writeFiles } from '../shipping/result';
import { verifyTree } from '../shipping/verify';
import { type Project, runDir } from '../store/project';

export type Way = { kind: 'apply' } | { kind: 'commit' } | { kind: 'branch'; name: string } | { kind: 'pr' };

interface ShipOptions {
  /** Replaces the objective as the commit's subject and the pull request's title. */
  title?: string;
  skipHooks?: boolean;
  /** Stops the checks, if they have to run. */
  signal?: AbortSignal;
}

export interface Shipped {
  /** The checkout's path, the commit's short id, the branch's name or the pull request's address. */
  where: string;
  paths: string[];
  /** Huge files and nested repositories that the run changed. They are not shipped. */
  leftAlone: string[];
}

interface Shipment extends ShipOptions {
  project: Project;
  run: Run;
  checkout: Dir;
}

/** The run's changes on top of `base`. */
type Result = Carried & { base: TreeId; paths: string[] };

const SHORT_ID_CHARS = 12;

export function shipRun(project: Project, id: string, how: Way, options: ShipOptions = {}): Promise<Shipped> {
  return withRun(project, id, async (run, record) => {
    const refusal = whyNotShip(run);
    if (refusal !== null) throw new UserError(refusal);
    const checkout = await checkoutOf(project, run);
    const [where, { paths, leftAlone }] = await ship({ ...options, project, run, checkout }, how);
    await record({ type: 'shipped', how: how.kind, where });
    return { where, paths, leftAlone };
  });
}

function ship(shipment: Shipment, how: Way): Promise<[string, Result]> {
  switch (how.kind) {
    case 'apply':
      return whileClaimed(shipment.project.host, shipment.checkout.path, () => shipFiles(shipment));
    case 'commit':
      return whileClaimed(shipment.project.host, shipment.checkout.path, () => shipCommit(shipment));
    case 'branch':
      return shipBranch(shipment, how.name);
    case 'pr':
      return shipPullRequest(shipment);
  }
}

async function shipFiles(shipment: Shipment): Promise<[string, Result]> {
  const result = await onFiles(shipment);
  if (result.paths.length > 0) await verify(shipment, result.tree);
  await writeFiles(shipment.checkout, result.base, result.tree);
  return [shipment.checkout.path, result];
}

async function shipCommit(shipment: Shipment): Promise<[string, Result]> {
  const { checkout, run } = shipment;
  await requireNothingUnfinished(checkout);
  const head = await resolveRevision(checkout, 'HEAD');
  const result = await onCommit(shipment, head);
  // Without the result in its files, the checkout would show the new commit as reverted.
  const files = isInCheckout(run) ? null : await onFiles(shipment);
  const commit = await commitOf(shipment, result, head);
  if (files) await writeFiles(checkout, files.base, files.tree);
  try {
    await advanceHead(checkout, head, commit);
  } catch (error) {
    if (files) await writeFiles(checkout, files.tree, files.base);
    throw error;
  }
  return [commit.slice(0, SHORT_ID_CHARS), result];
}

async function shipBranch(shipment: Shipment, name: string): Promise<[string, Result]> {
  const { checkout } = shipment;
  await requireNewBranchName(checkout, name);
  const head = await resolveRevision(checkout, 'HEAD');
  const result = await onCommit(shipment, head);
  await createBranch(checkout, name, await commitOf(shipment, result, head));
  return [name, result];
}

async function shipPullRequest(shipment: Shipment): Promise<[string, Result]> {
  const { project, run, checkout } = shipment;
  const gh = await findProgram('gh', checkout.path, checkout.env);
  if (gh === null) {
    throw new UserError(
      'A pull request needs the GitHub CLI. Install it from https://cli.github.com, or ship to a branch.',
    );
  }
  const upstream = await findUpstream(checkout);
  const result = await onCommit(shipment, upstream.commit);
  const { title, body } = await describeRun(project, run, shipment.title);
  const branch = branchNameFor(run, title);
  // An attempt that failed at the push or at `gh` has left its branch ready.
  if ((await resolveRevision(checkout, `refs/heads/${branch}^{tree}`)) !== result.tree) {
    await requireNewBranchName(checkout, branch);
    await createBranch(checkout, branch, await commitOf(shipment, result, upstream.commit));
  }
  await pushBranch(checkout, upstream.remote, branch, shipment.skipHooks ?? false);
  const bodyFile = path.join(runDir(project, run.setup.id), 'pull-request.md');
  await fs.writeFile(bodyFile, body);
  return [await openDraft(checkout, gh, { head: branch, base: upstream.branch, title, bodyFile }), result];
}

async function onFiles(shipment: Shipment): Promise<Result> {
  const { checkout, run } = shipment;
  const base = await currentTree(checkout, run, run.places.checkout?.tree ?? null);
  const result = await onTree(shipment, base, 'later edits in the checkout. Take those out, or ship to a branch');
  await writeFiles(checkout, base, result.tree, { dryRun: true });
  return result;
}

async function onCommit(shipment: Shipment, parent: string | null): Promise<Result> {
  const { checkout } = shipment;
  const base = await treeOfCommit(checkout, parent);
  const overlap = 'work of yours. Commit it (and for a pull request, push it), or commit the files yourself';
  const result = await onTree(shipment, base, overlap);
  if (result.paths.length === 0)
    throw new UserError("There is nothing to ship: the run's changes are already committed.");
  return { ...result, tree: await withCommittedSubmodules(checkout, base, result.tree) };
}

async function onTree({ checkout, run }: Shipment, base: TreeId, overlap: string): Promise<Result> {
  const carried = await carry(checkout, workOf(run), base);
  if (carried.conflicts.length > 0) {
    throw new UserError(
      `Nothing was shipped. The run's changes to ${listOf(carried.conflicts, 20)} overlap ${overlap}.`,
    );
  }
  return { ...carried, base, paths: await pathsBetween(checkout, base, carried.tree) };
}

function verify({ project, run, signal = new AbortController().signal }: Shipment, tree: TreeId): Promise<void> {
  return verifyTree(project, run, tree, signal);
}

async function commitOf(shipment: Shipment, { tree }: Result, parent: string | null): Promise<string> {
  const { project, run, checkout, skipHooks = false } = shipment;
  await verify(shipment, tree);
  const { title, body } = await describeRun(project, run, shipment.title);
  return createCommit(checkout, { tree, parent, message: `${title}\n\n${body}\n`, skipHooks });
}
