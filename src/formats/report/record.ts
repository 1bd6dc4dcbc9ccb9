// Everything that a report says, as plain data. It is the JSON report, and the other two formats are made from it.
import { maskSecrets } from '../../core/base/secrets';
import { inert } from '../../core/base/text';
import { isRunnable } from '../../core/contract/contract';
import type { Evidence } from '../../core/model/evidence';
import { isFinished } from '../../core/model/lookup';
import type { Run } from '../../core/model/run';
import { usageBy, usageOf, type Totals } from '../../core/model/usage';
import { checkViews, taskViews } from '../../core/views/progress';
import { statusOf, type Status } from '../../core/views/status';
import type { Environment } from '../../system/process';
import {
  planReviewRecord,
  type PlanReviewRecord,
  findingRecord,
  roundRecord,
  type FindingRecord,
  type RoundRecord,
} from './ledger-record';

export interface ReportView {
  run: Run;
  driven: boolean;
  dir: string;
  files: { path: string; status: string; added: number | null; removed: number | null }[];
  damage?: string | null;
  /** The values of its secret-named variables are masked too. */
  env?: Environment;
}

/** A figure that no agent reported is null. A partial one is only a lower bound. */
export interface SpendRecord {
  calls: number;
  active_ms: number;
  tokens: number | null;
  tokens_partial: boolean;
  cost_usd: number | null;
  cost_partial: boolean;
}

export interface ResultRecord {
  result: Evidence['result'];
  summary: string;
  tree: string;
}

/** The status that the command line prints, with more in each entry and more entries. */
export interface Report extends Omit<Status, 'criteria' | 'usage' | 'tasks' | 'checks' | 'findings'> {
  started_at: string;
  ended_at: string | null;
  contract_hash: string | null;
  usage: Status['usage'] & SpendRecord & Record<'by_role' | 'by_task', (SpendRecord & { name: string })[]>;
  criteria: { id: string; text: string; check_ids: string[]; human: boolean }[];
  tasks: {
    id: string;
    status: string;
    deliverable: string;
    finished: boolean;
    turns: number;
    /** The worker's own account, which nobody has verified. */
    summary: string | null;
    reason: string | null;
    rollback_plan: string | null;
  }[];
  checks: (Status['checks'][number] & {
    command: string[] | null;
    before: ResultRecord | null;
    after: ResultRecord | null;
  })[];
  files: ReportView['files'];
  artifacts: string[];
  plan_review: PlanReviewRecord | null;
  rounds: RoundRecord[];
  findings: FindingRecord[];
  answered: { id: string; kind: string; question: string; option: string; note: string | null; by: string }[];
  notes: string[];
  choices: Run['choices'];
  attested_by: string | null;
  shipped: { how: string; where: string }[];
}

export function recordOf(view: ReportView): Report {
  const { run } = view;
  const status = statusOf({ ...view, damage: view.damage ?? null });
  const spendBy = (grouping: 'role' | 'task'): (SpendRecord & { name: string })[] =>
    usageBy(run, grouping).map((totals) => ({ name: totals.name, ...spendOf(totals) }));
  const report: Report = {
    ...status,
    started_at: new Date(run.startedAt).toISOString(),
    ended_at: run.end && new Date(run.end.at).toISOString(),
    contract_hash: run.contractHash,
    usage: { ...status.usage, ...spendOf(usageOf(run)), by_role: spendBy('role'), by_task: spendBy('task') },
    criteria: (run.contract ?? run.planning?.drafts.at(-1)?.contract)?.criteria ?? [],
    tasks: tasksOf(run),
    checks: checksOf(run),
    files: view.files.map(({ path, status, added, removed }) => ({ path, status, added, removed })),
    artifacts: run.artifacts,
    plan_review: run.planning?.review ? planReviewRecord(run.planning.review) : null,
    rounds: run.rounds.map(roundRecord),
    findings: run.findings.map(findingRecord),
    answered: run.answered.map(({ id, kind, question, option, note, by }) => ({
      id,
      kind,
      question,
      option,
      note,
      by,
    })),
    notes: run.guidance.filter(({ kind }) => kind === 'note').map(({ text }) => text),
    choices: run.choices,
    attested_by: run.closing.attested?.by ?? null,
    shipped: run.shipped.map(({ how, where }) => ({ how, where })),
  };
  return publishable(report, view.env);
}

/** A copy in which no text holds a control character or a credential. */
export function publishable<T>(data: T, env?: Environment): T {
  const clean = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? maskSecrets(inert(value), env) : value;
  return JSON.parse(JSON.stringify(data, clean)) as T;
}

function spendOf({ calls, activeMs, tokens, tokensPartial, costUsd, costPartial }: Totals): SpendRecord {
  return {
    calls,
    active_ms: activeMs,
    tokens,
    tokens_partial: tokensPartial,
    cost_usd: costUsd,
    cost_partial: costPartial,
  };
}

function tasksOf(run: Run): Report['tasks'] {
  const views = taskViews(run);
  return run.tasks.map((task, index) => ({
    id: task.spec.id,
    status: views[index]?.status ?? task.status,
    deliverable: task.spec.deliverable,
    finished: isFinished(task),
    turns: task.turns,
    summary: task.summary,
    reason: task.blocked?.reason ?? null,
    rollback_plan: task.spec.rollback_plan,
  }));
}

function checksOf(run: Run): Report['checks'] {
  const resultOf = (evidence: Evidence | null): ResultRecord | null =>
    evidence && { result: evidence.result, summary: evidence.summary, tree: evidence.tree };
  return checkViews(run).map(({ id, check, result, tree, tolerated, before, evidence }) => ({
    id,
    result,
    tree,
    tolerated,
    command: isRunnable(check) ? check.command : null,
    before: resultOf(before),
    after: resultOf(evidence),
  }));
}
