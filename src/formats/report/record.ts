// Everything that a report says, as plain data. It is the JSON report, and the other two formats are made from it.
import { maskSecrets } from '../../core/base/secrets';
import { inert } from '../../core/base/text';
import { isRunnable } from '../../core/contract/contract';
import { type Status, statusOf } from '../../core/views/status-json';
import type { CheckView, CriterionView, Summary, Totals } from '../../core/views/summary';
import type { Environment } from '../../system/process';
import {
  planReviewRecord,
  type PlanReviewRecord,
  findingRecord,
  roundRecord,
  type FindingRecord,
  type RoundRecord,
} from './ledger-record';

/** What a report needs besides the run. */
export interface Surroundings {
  files: { path: string; status: string; added: number | null; removed: number | null }[];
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
  result: CheckView['result'];
  summary: string;
  tree: string;
}

/** The status that the command line prints, with more in each entry and more entries. */
export interface Report extends Omit<Status, 'criteria' | 'usage' | 'tasks' | 'checks' | 'findings'> {
  /** The standing and the reason in words that suit any reader: they name no flag. */
  title: string;
  headline: string;
  ended_at: string | null;
  contract_hash: string | null;
  usage: Status['usage'] & SpendRecord & Record<'by_role' | 'by_task', (SpendRecord & { name: string })[]>;
  criteria: (Omit<CriterionView, 'tests'> & { tests: string[] })[];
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
    caveats: string[];
    passes: boolean;
    before: ResultRecord | null;
    after: ResultRecord | null;
  })[];
  files: Surroundings['files'];
  artifacts: string[];
  plan_review: PlanReviewRecord | null;
  rounds: RoundRecord[];
  findings: FindingRecord[];
  answered: { id: string; kind: string; question: string; option: string; note: string | null; by: string }[];
  notes: string[];
  choices: Summary['record']['choices'];
  attested_by: string | null;
  shipped: { how: string; where: string }[];
}

export function recordOf(run: Summary, { files, env }: Surroundings): Report {
  const { record, budget } = run;
  const status = statusOf(run);
  const named = (totals: Totals & { name: string }): SpendRecord & { name: string } => ({
    name: totals.name,
    ...spendOf(totals),
  });
  const report: Report = {
    ...status,
    title: run.title,
    headline: run.headline,
    ended_at: run.end && new Date(run.end.at).toISOString(),
    contract_hash: record.contractHash,
    usage: {
      ...status.usage,
      ...spendOf(run.usage),
      by_role: budget.byRole.map(named),
      by_task: budget.byTask.map(named),
    },
    criteria: run.criteria.map((criterion) => ({ ...criterion, tests: criterion.tests.map(({ name }) => name) })),
    tasks: run.tasks.map(({ id, status, deliverable, finished, turns, summary, reason, rollbackPlan }) => {
      return { id, status, deliverable, finished, turns, summary, reason, rollback_plan: rollbackPlan };
    }),
    checks: run.checks.map(checkRecord),
    files: files.map(({ path, status, added, removed }) => ({ path, status, added, removed })),
    artifacts: record.artifacts,
    plan_review: record.planReview && planReviewRecord(record.planReview),
    rounds: run.rounds.map(roundRecord),
    findings: run.findings.map(findingRecord),
    answered: record.answered.map(({ id, kind, question, option, note, by }) => {
      return { id, kind, question, option, note, by };
    }),
    notes: record.guidance.filter(({ kind }) => kind === 'note').map(({ text }) => text),
    choices: record.choices,
    attested_by: record.attestedBy,
    shipped: run.shipped.map(({ how, where }) => ({ how, where })),
  };
  return publishable(report, env);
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

function checkRecord(view: CheckView): Report['checks'][number] {
  const { id, check, result, tree, tolerated, caveats, passes, before, evidence } = view;
  const resultOf = (reading: CheckView['evidence']): ResultRecord | null =>
    reading && { result: reading.result, summary: reading.summary, tree: reading.tree };
  const command = isRunnable(check) ? check.command : null;
  return { id, result, tree, tolerated, caveats, passes, command, before: resultOf(before), after: resultOf(evidence) };
}
