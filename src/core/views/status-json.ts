// A run as the command line's JSON. Scripts read it, so its fields only ever grow and `reason` keeps its wording.
import type { Limits } from '../contract/contract';
import { flagOf } from '../model/limits';
import type { Outcome } from '../model/run';
import type { TreeId } from '../model/steps';
import type { Action, ProofView, Summary } from './summary';

const COMMANDS: Action[] = [
  'decide',
  'steer',
  'rope',
  'amend',
  'retry',
  'pause',
  'resume',
  'cancel',
  'ship',
  'undo',
  'more',
  'comment',
];

export interface Status {
  id: string;
  state: Summary['state'];
  outcome: Outcome | null;
  reason: string;
  tree: TreeId | null;
  workdir: string;
  assurance: Summary['assurance'];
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
  proof: Omit<ProofView, 'title'>[];
  criteria: { id: string; state: ProofView['state']; tests: string[] }[];
  /** The names of the commands that apply now. */
  actions: Action[];
  notices: string[];
  rope: number;
  limits: Limits;
  checkpoints: string[];
  /** The run's folder, and the plan in it. */
  dir: string;
  plan: string | null;
  previous: string | null;
  /** The run that continues it. */
  next: string | null;
  /** Files with a change that may be the run's or the person's. */
  unclear: string[];
  started_at: string;
  /** Why the run is read-only. */
  damage: string | null;
}

export function statusOf(run: Summary): Status {
  const { usage, dir, damage } = run;
  return {
    id: run.id,
    state: run.state,
    outcome: run.end?.outcome ?? null,
    reason: damage ?? reasonOf(run),
    tree: run.tree,
    workdir: run.workdir,
    assurance: run.assurance,
    usage: {
      iterations: usage.iterations,
      reviews: usage.reviews,
      tokens: usage.tokens,
      cost_usd: usage.costUsd,
      minutes: Math.round(usage.activeMs / 600) / 100,
      partial: usage.tokensPartial || usage.costPartial,
    },
    tasks: run.tasks.map(({ id, status, reason, rollbackPlan, lane }) => ({
      id,
      status,
      ...(reason !== null && { reason, rollback_plan: rollbackPlan }),
      ...(lane !== null && { workdir: lane }),
    })),
    checks: run.checks.map(({ id, result, tree, tolerated }) => ({ id, result, tree, tolerated })),
    findings: run.findings.map(({ id, source, severity, state, claim, file, line, salience, confirmed, link }) => {
      return { id, source, severity, state, claim, file, line, salience, confirmed, link };
    }),
    decisions: run.decisions.map(({ id, kind, question, options, detail, task, findings }) => {
      return { id, kind, question, options, detail, task, findings };
    }),
    goal: run.goal,
    preset: run.preset,
    phase: run.phase,
    labels: run.labels,
    proof: run.proof.map(({ id, state, text }) => ({ id, state, text })),
    criteria: run.criteria.map(({ id, state, tests }) => ({ id, state, tests: tests.map(({ name }) => name) })),
    actions: COMMANDS.filter((command) => run.actions.includes(command)),
    notices: run.notices,
    rope: run.rope,
    limits: run.limits,
    checkpoints: run.checkpoints.map(({ name }) => name),
    dir,
    plan: run.actions.includes('plan') ? `${dir}/plan.md` : null,
    previous: run.previous,
    next: run.next,
    unclear: run.unclear,
    started_at: new Date(run.startedAt).toISOString(),
    damage,
  };
}

function reasonOf({ end, limits, headline }: Summary): string {
  if (!end?.limit) return end?.reason ?? headline;
  return `${end.limit} (${limits[end.limit]}) is used up. Resume with a higher ${flagOf(end.limit)}. ${end.reason}`.trim();
}
