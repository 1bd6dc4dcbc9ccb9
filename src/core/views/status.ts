// A run at a glance. `Status` is the command line's JSON, so its fields only ever grow.
import { isRunnable, type Limits } from '../contract/contract';
import { hasFullProof, isExtra, vendorOf } from '../model/lookup';
import type { Outcome, Run } from '../model/run';
import type { TreeId } from '../model/steps';
import { usageOf } from '../model/usage';
import { checksShowNothing, failsBeforeRow } from '../proof/check-rows';
import { contrastOf } from '../proof/contrast';
import { criteriaOf } from '../proof/criteria';
import { isTolerated } from '../proof/evidence';
import { proofOf, type ProofRow } from '../proof/proof';
import type { ProofState } from '../proof/row';
import { workerVendors } from '../rules/review/round';
import { checkViews, headlineOf, phaseOf, taskViews } from './progress';
import { runState, type RunState, type RunView } from './state';

export { runState, type RunState, type RunView };

export interface Assurance {
  checks: boolean;
  review: 'cross-vendor' | 'same-vendor' | 'none';
}

export interface Status {
  id: string;
  state: RunState;
  outcome: Outcome | null;
  reason: string;
  tree: TreeId | null;
  workdir: string;
  assurance: Assurance;
  usage: {
    iterations: number;
    reviews: number;
    tokens: number | null;
    cost_usd: number | null;
    minutes: number;
    partial: boolean;
  };
  /** A blocked task also has its reason and rollback plan, and one with work in a lane has that folder. */
  tasks: { id: string; status: string; reason?: string; rollback_plan?: string | null; workdir?: string }[];
  checks: { id: string; result: string; tree: TreeId | null; tolerated: boolean }[];
  findings: {
    id: string;
    source: string;
    severity: string;
    state: string;
    claim: string;
    file: string | null;
    line: number | null;
    salience: number;
    confirmed: boolean;
    link: string | null;
  }[];
  decisions: {
    id: string;
    kind: string;
    question: string;
    options: string[];
    detail: string;
    task: string | null;
    findings: string[];
  }[];
  goal: string;
  preset: string;
  phase: string;
  labels: string[];
  proof: ProofRow[];
  criteria: { id: string; state: ProofState; tests: string[] }[];
  notices: string[];
  rope: number;
  limits: Limits;
  checkpoints: string[];
  /** The run's folder, and the plan in it. */
  dir: string;
  plan: string | null;
  previous: string | null;
  /** Why the run is read-only. */
  damage: string | null;
}

export function statusOf(view: RunView): Status {
  const { run, dir, damage } = view;
  const usage = usageOf(run);
  return {
    id: run.setup.id,
    state: runState(view),
    outcome: run.end?.outcome ?? null,
    reason: damage ?? headlineOf(view),
    tree: resultTree(run),
    workdir: workdirOf(run),
    assurance: assuranceOf(run),
    usage: {
      iterations: usage.iterations,
      reviews: usage.reviews,
      tokens: usage.tokens,
      cost_usd: usage.costUsd,
      minutes: Math.round(usage.activeMs / 600) / 100,
      partial: usage.tokensPartial || usage.costPartial,
    },
    tasks: taskViews(run).map(({ id, status, reason, rollbackPlan, lane }) => ({
      id,
      status,
      ...(reason !== null && { reason, rollback_plan: rollbackPlan }),
      ...(lane && { workdir: `${run.setup.site.worktrees}/${lane}` }),
    })),
    checks: checkViews(run).map(({ id, result, tree, tolerated }) => ({ id, result, tree, tolerated })),
    findings: run.findings.map(({ id, source, severity, state, claim, file, line, salience, confirmed, link }) => {
      return { id, source, severity, state, claim, file, line, salience, confirmed, link };
    }),
    decisions: run.decisions.map(({ id, kind, question, options, detail, task, findings }) => ({
      id,
      kind,
      question,
      options,
      detail,
      task,
      findings,
    })),
    goal: run.setup.goal,
    preset: run.setup.preset,
    phase: phaseOf(run),
    labels: labelsOf(run),
    proof: proofOf(run),
    criteria: criteriaOf(run).map(({ criterion, state, tests }) => ({
      id: criterion.id,
      state,
      tests: tests.map(({ name }) => name),
    })),
    notices: run.notices.map(({ text }) => text),
    rope: run.rope,
    limits: run.limits,
    checkpoints: run.checkpoints.map(({ name }) => name),
    dir,
    plan: run.planning?.drafts.length ? `${dir}/plan.md` : null,
    previous: run.setup.previous,
    damage,
  };
}

/** The tree that the run last saw in its home, which after an undo is still the one that it closed on. */
export function resultTree(run: Run): TreeId | null {
  return run.places[run.home]?.tree ?? null;
}

export function workdirOf({ home, setup: { site }, closing }: Run): string {
  return home === 'checkout' || closing.delivery?.stage === 'verified' ? site.root : `${site.worktrees}/${home}`;
}

/** Before the first review, what it is set to be. */
export function assuranceOf(run: Run): Assurance {
  const { givenChecks, projectChecks } = run.setup;
  const contract = run.contract ?? run.planning?.drafts.at(-1)?.contract;
  const planned = contract?.checks ?? [...givenChecks, ...projectChecks];
  const checks =
    planned.some((check) => isRunnable(check) && !isExtra(run, check)) && !(run.end && checksShowNothing(run));
  if (run.policy.review === 'never') return { checks, review: 'none' };
  const last = run.rounds.findLast(({ phase, result }) => phase === 'code' && result)?.result?.reviewers[0];
  return {
    checks,
    review: workerVendors(run).has(last?.vendor ?? vendorOf(run, run.roles.reviewer)) ? 'same-vendor' : 'cross-vendor',
  };
}

/** What a reader must know before trusting the result. These go wherever it is shown. */
export function labelsOf(run: Run): string[] {
  const { checks, review } = assuranceOf(run);
  const tolerates = run.contract?.checks.some((check) => {
    const evidence = run.latest[check.id];
    return evidence && isTolerated(run, { check, evidence });
  });
  const labels: [string, boolean | undefined][] = [
    ['scripted demo', run.setup.demo],
    ['unchecked', !checks && run.contract !== null],
    ['not reviewed', review === 'none'],
    ['same-vendor review', review === 'same-vendor'],
    ['old failures tolerated', tolerates],
    ['not shown by a test', isUnshown(run)],
    ['flaky', run.flakes.length > 0],
    ['replay unknown', run.closing.replayUnknown && hasFullProof(run)],
    ['undone', isUndone(run)],
  ];
  return labels.flatMap(([label, applies]) => (applies ? [label] : []));
}

function isUnshown(run: Run): boolean {
  return contrastOf(run) !== null && failsBeforeRow(run).state !== 'met';
}

/** An undo that was itself taken back leaves the result as it was. */
export function isUndone({ changes, undoneTo }: Run): boolean {
  return undoneTo !== null && changes.slice(undoneTo).some(({ undo }) => !undo);
}
