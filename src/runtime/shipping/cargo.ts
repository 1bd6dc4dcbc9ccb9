// The tree that a ship delivers: a chain's work, on top of what is there already.
import { type Remedy, required, UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import type { Run } from '../../core/model/run';
import type { TreeId } from '../../core/model/steps';
import { resultTree } from '../../core/views/status';
import { ignoredAmong, newSecrets } from '../../workspace/delivery/secrets';
import { editTree } from '../../workspace/git/entries';
import { type Dir, gitLine, orNull } from '../../workspace/git/git';
import { statAt } from '../../workspace/git/paths';
import { treeOfCommit } from '../../workspace/git/repository';
import { carry, netChange, type Span } from '../../workspace/snapshots/history';
import { type Footing, workIn } from './chain';
import { pathsBetween } from './result';

/** It names files, so that a front end can offer a way on for them. */
export class ShipRefusal extends UserError {
  constructor(
    message: string,
    remedy: Remedy | null,
    readonly paths: string[],
  ) {
    super(message, remedy);
  }
}

export interface Cargo {
  base: TreeId;
  tree: TreeId;
  paths: string[];
  /** Huge files, secrets and nested repositories that the run changed. Belay has no copy of them. */
  leftAlone: string[];
  /** Files with changes that may be the person's, and secrets that they have since taken out. */
  leftOut: string[];
}

export interface Order {
  checkout: Dir;
  run: Run;
  /** The verified tree as it is, with the person's edits. */
  all?: boolean;
  /** New files to commit although they look like secrets. */
  include?: string[];
}

const verifiedTree = (run: Run): TreeId => required(resultTree(run), 'a verified tree');

export async function cargoForFiles(order: Order, links: Run[], base: TreeId): Promise<Cargo> {
  const start = required(links.flatMap(({ checkpoints }) => checkpoints)[0], 'a start').tree;
  const span = order.all ? { from: start, to: verifiedTree(order.run) } : await ownWork(order, links);
  return load(order, { links, span, base }, (paths) => {
    const advice = 'Put those edits aside, or ship to a branch and merge it.';
    return new ShipRefusal(`${overlap(paths)} later edits in the checkout. ${advice}`, null, paths);
  });
}

/** `folder` is where the run's files are, if it is still there. */
export async function cargoForCommit(order: Order, { parent, links }: Footing, folder: Dir | null): Promise<Cargo> {
  const base = await treeOfCommit(order.checkout, parent);
  const whole = await uncommittedSpan(order, parent);
  const span = order.all ? whole : await ownWork(order, links);
  const cargo = await load(order, { links, span, base }, async (paths) => {
    if (!order.all && (await carry(order.checkout, [whole], base)).conflicts.length === 0)
      return new ShipRefusal(`${overlap(paths)} work of yours that is not committed there.`, 'ship-all', paths);
    const advice = 'Switch to a branch at the commit that the run worked on, ship there, and merge that.';
    return new ShipRefusal(`${overlap(paths)} commits that have come since. ${advice}`, null, paths);
  });
  return withoutSecrets(order, cargo, folder);
}

const overlap = (paths: string[]): string => `Nothing was shipped. The run's changes to ${listOf(paths, 20)} overlap`;

/** What the person did to the run's very lines before they were verified, as with a formatter, goes with them. */
async function ownWork({ checkout, run }: Order, links: readonly Run[]): Promise<Span | null> {
  const net = await netChange(checkout, workIn(links), verifiedTree(run));
  const doubtful = unclearIn(links).filter((file) => net?.shared.includes(file));
  if (doubtful.length === 0) return net;
  throw new ShipRefusal(`${overlap(doubtful)} edits that may be yours.`, 'ship-all', doubtful);
}

const unclearIn = (links: readonly Run[]): string[] => [
  ...new Set(links.flatMap(({ unclear }) => unclear.map(({ path }) => path))),
];

/** From the last commit that `parent` shares with the verified tree, so that no later one is reverted. */
async function uncommittedSpan({ checkout, run }: Order, parent: string | null): Promise<Span> {
  const { site, carried } = run.setup;
  const seen = run.home === 'checkout' ? run.places.checkout?.head : run.checkpoints[0]?.head;
  const head = site.origin?.commit ?? seen ?? carried?.head ?? parent;
  const shared = head && parent && (await orNull(gitLine(checkout, ['merge-base', head, parent])));
  return { from: await treeOfCommit(checkout, shared), to: verifiedTree(run) };
}

async function load(
  { checkout, all }: Order,
  { links, span, base }: { links: readonly Run[]; span: Span | null; base: TreeId },
  refusal: (paths: string[]) => ShipRefusal | Promise<ShipRefusal>,
): Promise<Cargo> {
  const { tree, conflicts, leftAlone } = await carry(checkout, span ? [span] : [], base);
  if (conflicts.length > 0) throw await refusal(conflicts);
  return {
    base,
    tree,
    paths: await pathsBetween(checkout, base, tree),
    leftAlone,
    leftOut: all ? [] : unclearIn(links),
  };
}

/** A secret that the person has since deleted or ignored is left out. Any other needs their word. */
async function withoutSecrets({ checkout, include = [] }: Order, cargo: Cargo, folder: Dir | null): Promise<Cargo> {
  const secrets = (await newSecrets(checkout, cargo.base, cargo.tree)).filter((file) => !include.includes(file));
  if (secrets.length === 0) return cargo;
  const ignored = await ignoredAmong(checkout, secrets);
  const present = await Promise.all(secrets.map(async (file) => !folder || (await statAt(folder.path, file)) !== null));
  const stopped = secrets.filter((file, index) => present[index] && !ignored.includes(file));
  if (stopped.length > 0) {
    const [looks, it] =
      stopped.length === 1 ? ['is new and looks like a secret', 'it'] : ['are new and look like secrets', 'them'];
    const advice = `To ship without ${it}, delete ${it} or have git ignore ${it}.`;
    throw new ShipRefusal(`Nothing was shipped. ${listOf(stopped, 20)} ${looks}. ${advice}`, 'include-secret', stopped);
  }
  const tree = await editTree(
    checkout,
    cargo.tree,
    secrets.map((path) => ({ path, to: null })),
  );
  const paths = cargo.paths.filter((file) => !secrets.includes(file));
  return { ...cargo, tree, paths, leftOut: [...cargo.leftOut, ...secrets] };
}
