// The next link of a chain: a run with no planning that goes on where another ended, on the same terms.
import { required, UserError } from '../../core/base/errors';
import { plural } from '../../core/base/text';
import { type Contract, contractFor, FIX, isRunnable, type Limits, plainTask } from '../../core/contract/contract';
import { claimOf } from '../../core/inputs/comments';
import type { Carried, Comment } from '../../core/model/chain';
import { isOpen } from '../../core/model/finding';
import { contractOf, whyNoMore } from '../../core/model/lookup';
import { policyFor } from '../../core/model/policy';
import type { Run } from '../../core/model/run';
import type { Origin, Setup, Site } from '../../core/model/setup';
import { phaseOfFinding } from '../../core/proof/review';
import { netChange } from '../../workspace/snapshots/history';
import { requireStartable } from '../preflight/checks';
import { earlierFrom } from '../preflight/earlier';
import { cautionsFor, requireAgents } from '../preflight/roles';
import { surveySite } from '../preflight/site';
import { isCommitted, linksAfter, linksUpTo } from '../shipping/chain';
import { checkoutOf, currentTree, existingPlace, pathsBetween } from '../shipping/result';
import type { Project } from '../store/project';
import { readRun } from '../store/runs';
import { newRunId } from './start';

const REJECTIONS_KEPT = 20;

export interface MoreRequest {
  text?: string;
  /** Besides those that wait in the run. */
  comments?: Comment[];
  limits?: Partial<Limits>;
  /** Start from this commit in a new worktree, and not from the run's files. */
  origin?: Origin;
  queued?: true;
}

/** The id of the chain's last link, which is the one to go on from. */
export async function lastLink(project: Project, id: string): Promise<string> {
  return (await linksAfter(project, (await readRun(project, id)).run)).at(-1)?.setup.id ?? id;
}

/** Like `prepareRun`, it creates no state. */
export async function continueRun(project: Project, id: string, request: MoreRequest): Promise<Setup> {
  const { run, damage } = await readRun(project, await lastLink(project, id));
  const refusal = damage ?? whyNoMore(run);
  if (refusal !== null) throw new UserError(refusal);
  const findings = findingsFrom(run, request.comments ?? []);
  const open = findings.filter(({ rejection }) => !rejection);
  const text = request.text?.trim() ?? '';
  if (text === '' && open.length === 0) throw new UserError('Nothing has been asked for.', 'give-request');

  const newId = newRunId(new Date());
  const checkout = await checkoutOf(project, run);
  const here = { ...project, root: checkout.path, folder: run.setup.site.folder, checkout };
  const { site, ...place } = await whereToGoOn(here, run, await surveySite(here, newId, null), request.origin);
  const what = open.every(({ source }) => source === 'person') ? 'comment' : 'finding';
  const goal = text === '' ? `Address ${plural(open.length, what)} on the change` : text;
  const { toolchain, givenChecks, projectChecks, prompts, settings, demo } = run.setup;
  const { permissions, artifacts, waivers } = run;
  // Against another baseline, only failures that the person has tolerated are settled already.
  const tolerated = site.reviewBase !== null || run.tolerated?.length ? run.tolerated : null;
  const setup: Setup = {
    ...{ id: newId, goal, site, toolchain, givenChecks, projectChecks, prompts, demo, queued: request.queued },
    edition: 2,
    preset: 'quick',
    policy: policyFor('quick', { noReview: run.policy.review === 'never' }),
    planOnly: false,
    autopilot: false,
    contract: contractAfter(run, goal, text === ''),
    profile: null,
    limits: { ...run.chosenLimits, ...request.limits },
    settings: {
      ...settings,
      roles: run.roles,
      rope: run.rope,
      workers: 1,
      isolation: place.home === 'worktree' ? 'worktree' : 'in-place',
    },
    source: null,
    previous: run.setup.id,
    earlier: earlierFrom(
      run,
      findings.map((each) => each.id),
    ),
    carried: { ...place, permissions, artifacts, waivers, tolerated, findings },
  };
  await requireAgents(setup, here);
  await requireStartable(setup, here);
  return { ...setup, cautions: cautionsFor(setup, project.host.env) };
}

/** What is open, what the person has rejected, and their comments. The guard finds its own again. */
function findingsFrom(run: Run, comments: readonly Comment[]): Carried['findings'] {
  const reviewed = run.findings.filter((finding) => phaseOfFinding(finding) === 'code');
  const kept = [...reviewed.filter(isOpen), ...reviewed.filter(({ rejection }) => rejection).slice(-REJECTIONS_KEPT)];
  const all = [...kept, ...run.comments, ...comments.map((comment) => claimOf(comment, ''))];
  return all.map((finding) => {
    const { id, source, severity, salience, claim, requiredAction, file, line, quote, confirmed, tree } = finding;
    const rejection = kept.find((each) => each === finding)?.rejection ?? null;
    const placement = { file, line, quote, confirmed, tree };
    return {
      id,
      source,
      severity,
      salience,
      claim,
      requiredAction,
      ...placement,
      supersedes: null,
      plan: null,
      guard: null,
      rejection,
    };
  });
}

/** The limits of a scope that a planner drew were for another goal. Those that the person wrote still hold. */
function contractAfter(run: Run, goal: string, isOnlyFindings: boolean): Contract {
  const { checks: all, scope, constraints, approval_gates, success_mode } = contractOf(run);
  const checks = all.filter(isRunnable).filter(({ id }) => success_mode === 'all' || run.latest[id]?.result === 'pass');
  const contract = contractFor(goal, checks);
  return {
    ...contract,
    constraints,
    approval_gates,
    scope: { ...scope, allowed: run.planning ? [] : scope.allowed },
    tasks: isOnlyFindings ? [plainTask(FIX, goal, checks)] : contract.tasks,
  };
}

type Whereabouts = Pick<Carried, 'home' | 'tree' | 'head' | 'paths' | 'commit'> & { site: Site };

async function whereToGoOn(project: Project, run: Run, fresh: Site, origin: Origin | undefined): Promise<Whereabouts> {
  if (origin)
    return { site: { ...fresh, origin }, home: 'worktree', tree: null, head: origin.commit, paths: [], commit: null };
  // An end-to-end run has moved to the checkout with its result.
  const home = run.home === 'checkout' || run.closing.delivery !== null ? 'checkout' : 'worktree';
  const { worktrees, ignored, origin: began } = run.setup.site;
  const site = home === 'checkout' ? fresh : { ...fresh, worktrees, ignored, origin: began };
  const last =
    (home === run.home && run.changes.at(-1)?.undo ? run.changes.at(-1)?.to : null) ?? run.places[home]?.tree ?? null;
  const dir = await existingPlace(project, run, home);
  const tree = dir
    ? await currentTree(dir, { ...run, setup: { ...run.setup, site } }, last)
    : required(last, 'a snapshot');

  const links = await linksUpTo(project, run);
  const unshipped = links.slice(links.findLastIndex(isCommitted) + 1);
  const net = await netChange(
    project.checkout,
    unshipped.flatMap(({ changes }) => changes),
    tree,
  );
  // What a review was about is the person's own change, and stays in view.
  const reviewed = unshipped[0]?.policy.offerFix ? unshipped[0].setup.site.reviewBase : null;
  const reviewBase = reviewed ?? net?.from ?? null;
  return {
    site: { ...site, reviewBase },
    home,
    tree,
    head: run.setup.carried?.head ?? run.checkpoints[0]?.head ?? null,
    paths: net ? await pathsBetween(project.checkout, net.from, tree) : [],
    commit: unshipped.findLast(({ commit }) => commit)?.commit ?? null,
  };
}
