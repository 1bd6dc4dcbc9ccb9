// The brief: all that a person needs in order to approve a plan, as plain data for the panel, Markdown and the terminal.
import { commandLine, listOf, plural } from '../base/text';
import type { Contract, Gate, Limits, Scope, Task } from '../contract/contract';
import { type Finding, isOpen } from '../model/finding';
import { limitsFor } from '../model/limits';
import type { Draft, FollowUp, Mode, Planning, PlanReview, Profile, Row, Statement } from '../model/plan';
import { policyUnder } from '../model/policy';
import { ROWS } from '../model/rows';
import type { Run } from '../model/run';
import { whyNeedsEyes } from '../rules/planning/eyes';
import { type BriefCheck, briefChecks } from './brief-checks';
import { type ChangedPart, changesBetween } from './draft-changes';
import { keyFilesOf } from './key-files';

export type { BriefCheck };

export interface Brief {
  /** The person's own words. */
  goal: string;
  /** The planner's statement of what will be done. */
  summary: string;
  version: number;
  /** What an approval is bound to. */
  hash: string;
  status: 'in review' | 'awaiting approval' | 'approved' | 'final';
  approvedBy: string | null;
  /** The pending `plan_approval` decision. */
  approval: { decision: string; options: string[] } | null;
  mode: Mode;
  modeReason: string;
  triggers: string[];
  /** What to read before approving, the weightiest first. */
  attention: Attention[];
  spec: string | null;
  nonGoals: Statement[];
  constraints: Statement[];
  assumptions: Statement[];
  /** The planner's text for every active row. */
  sections: { row: Row; title: string; text: string }[];
  successMode: Contract['success_mode'];
  criteria: BriefCriterion[];
  /** Each after those that it depends on. */
  tasks: BriefTask[];
  checks: BriefCheck[];
  /** The commands that set a new worktree up, and those that run before the checks. */
  setupCommands: string[];
  prepareCommands: string[];
  /** The files that the plan sets out to change, from the top of the repository. */
  keyFiles: string[];
  scope: Scope;
  gates: Gate[];
  review: BriefReview | null;
  /** How this draft differs from the one before it, and what the person last asked to have changed. */
  changes: { from: string; to: string; requested: string | null; parts: ChangedPart[] } | null;
  agents: { worker: string; reviewer: string | null };
  profile: Profile;
  limits: Limits;
  /** What `max_reviews` becomes if the person chooses this review depth. */
  reviewRounds: Record<Profile['review_depth'], number>;
}

export interface Attention {
  kind: 'eyes' | 'decision' | 'finding' | 'waiver' | 'review' | 'risk' | 'unchecked' | 'human' | 'assumption';
  text: string;
}

export interface BriefCriterion {
  id: string;
  text: string;
  checks: string[];
  human: boolean;
  /** The reviewer rules on it. */
  review: boolean;
}

export type BriefTask = Task & { size: 'S' | 'M' | 'L' | null };

export interface BriefFinding {
  id: string;
  severity: Finding['severity'];
  claim: string;
  requiredAction: string;
  state: Finding['state'];
  /** What the planner changed for it, and the row that holds the change. */
  fix: { change: string; row: string } | null;
  waiver: { by: string; reason: string } | null;
}

export interface BriefReview {
  /** `converged` and `converging` describe rounds on the plan, which have no single verdict. */
  verdict: PlanReview['verdict'] | 'converged' | 'converging';
  note: string | null;
  reviewers: PlanReview['reviewers'];
  findings: BriefFinding[];
  followUps: FollowUp[];
}

/** Null until there is a draft, and for a run that makes no plan. */
export function briefOf(run: Run): Brief | null {
  const { planning, setup } = run;
  const draft = planning?.drafts.at(-1);
  if (!planning?.frame || !draft) return null;
  const { direction, mode, reason, triggers } = planning.frame;
  const { contract } = draft;
  const approval = run.decisions.find((decision) => decision.kind === 'plan_approval');
  const review = reviewOf(run, planning, draft);
  const checks = briefChecks(run, contract);
  const limitsAt = (review_depth: Profile['review_depth']): Limits =>
    limitsFor(setup, policyUnder(run.policy, { ...draft.profile, review_depth }), contract, run.chosenLimits);
  return {
    goal: setup.goal,
    summary: draft.summary,
    version: draft.version,
    hash: draft.hash,
    status: statusOf(run, approval !== undefined),
    approvedBy: planning.approval?.by ?? null,
    approval: approval ? { decision: approval.id, options: approval.options } : null,
    mode,
    modeReason: reason,
    triggers,
    attention: attentionOf(run, draft, review, checks),
    spec: direction.spec,
    nonGoals: withInferred(direction.nonGoals, contract.non_goals),
    constraints: withInferred(direction.constraints, contract.constraints),
    assumptions: direction.assumptions,
    sections: draft.sections.map(({ row, text }) => ({ row, title: ROWS[row].title, text })),
    successMode: contract.success_mode,
    criteria: contract.criteria.map(({ id, text, check_ids, human, review = false }) => ({
      id,
      text,
      checks: check_ids,
      human,
      review,
    })),
    tasks: tasksOf(draft),
    checks,
    setupCommands: setup.settings.setup.map(commandLine),
    prepareCommands: setup.settings.prepare.map(commandLine),
    keyFiles: keyFilesOf(draft, setup.site.folder),
    scope: contract.scope,
    gates: contract.approval_gates,
    review,
    changes: changesOf(run, planning, draft),
    agents: { worker: run.roles.worker, reviewer: run.policy.review === 'never' ? null : run.roles.reviewer },
    profile: planning.approval ? run.profile : draft.profile,
    limits: planning.approval ? run.limits : limitsAt(draft.profile.review_depth),
    reviewRounds: { standard: limitsAt('standard').max_reviews, thorough: limitsAt('thorough').max_reviews },
  };
}

function statusOf(run: Run, awaitsApproval: boolean): Brief['status'] {
  if (awaitsApproval) return 'awaiting approval';
  if (run.end?.outcome === 'planned') return 'final';
  return run.planning?.approval ? 'approved' : 'in review';
}

function attentionOf(run: Run, draft: Draft, review: BriefReview | null, checks: BriefCheck[]): Attention[] {
  const frame = run.planning?.frame;
  const findings = review?.findings ?? [];
  const human = draft.contract.criteria.filter((criterion) => criterion.human).map(({ id }) => id);
  const isRevised = run.policy.planning === 'paired' && draft.version > 1 && review?.verdict !== 'skipped';
  const texts: Record<Attention['kind'], (string | false)[]> = {
    eyes: whyNeedsEyes(run, draft),
    decision: [
      ...run.decisions.map(({ kind, question }) => kind !== 'plan_approval' && question),
      ...(draft.openDecisions ?? []).map((text) => `Open decision: ${text}`),
    ],
    finding: findings.map((it) => !it.fix && !it.waiver && it.state !== 'resolved' && `${it.id} is open: ${it.claim}`),
    waiver: findings.map((it) => it.waiver !== null && `${it.id} was waived: ${it.claim}`),
    review: [
      review?.verdict === 'skipped' && 'This plan was not reviewed.',
      review?.verdict === 'reject' && 'The reviewers rejected this plan.',
      isRevised && `The reviewers read v1. The changes in v${draft.version} were not reviewed again.`,
      run.policy.review === 'never' && 'The code will not be reviewed.',
    ],
    risk: frame?.triggers.map((trigger) => `Risk: ${trigger}`) ?? [],
    unchecked: [checks.every(({ command }) => command === null) && 'No command will check the result.'],
    human: [human.length > 0 && `No command can judge ${listOf(human)}, so you will be asked to sign at the end.`],
    assumption: frame?.direction.assumptions.map(({ text, confirmed }) => !confirmed && `Assumed: ${text}`) ?? [],
  };
  return (Object.keys(texts) as Attention['kind'][]).flatMap((kind) =>
    texts[kind].filter((text) => text !== false).map((text) => ({ kind, text })),
  );
}

/** The direction's statements, and then those that only the planner made. */
function withInferred(statements: Statement[], drafted: string[]): Statement[] {
  const known = new Set(statements.map(({ text }) => text));
  return [...statements, ...drafted.filter((text) => !known.has(text)).map((text) => ({ text, confirmed: false }))];
}

function tasksOf({ contract, profile }: Draft): BriefTask[] {
  const sizes = new Map(profile.task_sizes.map(({ id, size }) => [id, size]));
  const unlisted = new Map(contract.tasks.map((task) => [task.id, task]));
  const listed: BriefTask[] = [];
  const list = (id: string): void => {
    const task = unlisted.get(id);
    if (!task) return;
    unlisted.delete(id);
    task.depends_on.forEach(list);
    listed.push({ ...task, size: sizes.get(id) ?? null });
  };
  for (const { id } of contract.tasks) list(id);
  return listed;
}

function reviewOf(run: Run, planning: Planning, draft: Draft): BriefReview | null {
  const onPlan = run.findings.filter((finding) => finding.source === 'plan');
  if (planning.review) {
    const { verdict, note, reviewers, followUps, blockers } = planning.review;
    const findings = onPlan.filter(({ id }) => blockers.includes(id)).map((it) => findingOf(it, planning));
    return { verdict, note, reviewers, findings, followUps };
  }
  const rounds = run.rounds.filter(({ phase, result }) => phase === 'plan' && result);
  const last = rounds.at(-1);
  if (run.policy.planning !== 'converge' || !last?.result) return null;
  return {
    verdict: last.subject === draft.hash && !onPlan.some(isOpen) ? 'converged' : 'converging',
    note: `Two independent plans were merged, then reviewed in ${plural(rounds.length, 'round')}.`,
    reviewers: last.result.reviewers.map((it) => ({ ...it, lens: it.lens ?? it.role })),
    findings: onPlan.map((it) => findingOf(it, planning)),
    followUps: [],
  };
}

function findingOf(
  { id, severity, claim, requiredAction, state, rejection }: Finding,
  planning: Planning,
): BriefFinding {
  const fix = planning.drafts.flatMap((draft) => draft.fixes).findLast((it) => it.id === id);
  return {
    id,
    severity,
    claim,
    requiredAction,
    state,
    fix: fix ? { change: fix.change, row: fix.row } : null,
    waiver: rejection && { by: rejection.by, reason: rejection.reason },
  };
}

function changesOf(run: Run, planning: Planning, draft: Draft): Brief['changes'] {
  const previous = planning.drafts.at(-2);
  const older = previous ?? planning.earlier;
  if (!older) return null;
  const from = previous ? `v${previous.version}` : 'the earlier plan';
  const requested = run.answered.findLast(({ kind, option }) => kind === 'plan_approval' && option === 'revise');
  return { from, to: `v${draft.version}`, requested: requested?.note ?? null, parts: changesBetween(older, draft) };
}
