// Getting a valid draft from the planner, before any review is spent on it.
import { required } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { isRunnable, type Check, type Contract } from '../../contract/contract';
import { validateContract } from '../../contract/validate';
import type { Event } from '../../events/evolve';
import type { Draft, Frame, Planning } from '../../model/plan';
import { profileFor } from '../../model/policy';
import type { Reply } from '../../model/replies';
import type { Run } from '../../model/run';
import { type AnswerOf, answerTo, callTo, consult } from '../common/calls';
import { ask, inform, start, WAIT, type Move } from '../common/moves';
import { takeResponses } from '../review/ledger';
import { strayChanges } from './parts';

const MOST_REFUSALS = 2;

interface Order {
  /** The findings that the draft has to mend. */
  findings?: string[];
  /** It is the planner's independent plan, to be merged with another. */
  rival?: boolean;
  /** A reply that holds the draft already. The planner is asked only if that one is refused. */
  offered?: AnswerOf<'planner'>;
}

const draftKey = ({ attempts }: Planning): string => `draft:${attempts + 1}`;

/** The person may reject a finding while the planner is at work on it. Its reply is taken all the same. */
export function finishRevision(run: Run, planning: Planning): Move {
  if (planning.drafts.length === 0) return undefined;
  if (run.steps.some(({ work }) => work.kind === 'agent' && work.call.role === 'planner')) return WAIT;
  return run.calls[draftKey(planning)]?.answer ? obtainDraft(run, planning) : undefined;
}

export function obtainDraft(
  run: Run,
  planning: Planning,
  { findings = [], rival = false, offered }: Order = {},
): Event[] {
  if (planning.refusals.length > MOST_REFUSALS) {
    const detail = planning.refusals.at(-1)?.join('\n') ?? '';
    return [ask('plan_rejected', 'The planner could not produce a valid plan in three tries.', { detail })];
  }
  const call = callTo(run, 'planner', draftKey(planning), { step: 'draft', findings });
  const answer = answerTo(run, call) ?? (planning.refusals.length === 0 ? offered : undefined);
  if (!answer) return consult(run, call);

  const { reply } = answer;
  const frame = required(planning.frame, 'a frame');
  // After the one paired review there is nobody to hear a dispute: the dispositions were the place for that.
  const responses =
    run.policy.planning === 'converge'
      ? reply.responses
      : reply.responses.filter(({ response }) => response === 'fixed');
  const toMend = answer.call.findings.filter(
    (id) => !responses.some((each) => each.id === id && each.response === 'disputed'),
  );
  const { contract, faults } = validateContract(bound(run, frame, reply.contract ?? {}), {
    agents: Object.keys(run.setup.settings.agents),
    draft: true,
    folder: run.setup.site.folder,
  });
  const problems = [
    ...(reply.contract ? faults.map(({ message }) => `contract: ${message}`) : ['contract: it is missing.']),
    ...(contract ? contractProblems(run, frame, contract) : []),
    ...bodyProblems(frame, reply, toMend),
  ];
  if (!contract || problems.length > 0) return [{ type: 'draft-refused', problems }];
  if (!run.probe) return start(run, { kind: 'probe', checks: contract.checks.filter(isRunnable) });
  // It is sent back only once for that, since the program may be one that the person has still to install.
  const unstartable = run.probe.cannotStart.map(({ why }) => why);
  if (unstartable.length > 0 && planning.refusals.length === 0)
    return [{ type: 'draft-refused', problems: unstartable }];
  const draft = draftFrom(run, planning, contract, reply);
  const stray = strayChanges(planning, draft);
  if (stray.length > 0) return [{ type: 'draft-refused', problems: stray }];
  return [
    { type: 'draft-accepted', draft, rival },
    ...(rival ? [] : unstartable.map((why) => inform('unstartable-check', why))),
    ...takeResponses(run, 'planner', answer.call.findings, responses),
  ];
}

/** Puts in what is the person's to say: the goal, the direction, their checks and the limits. */
function bound(run: Run, { direction }: Frame, proposed: Record<string, unknown>): Record<string, unknown> {
  const { goal, givenChecks, projectChecks } = run.setup;
  const listed = (key: string): unknown[] => (Array.isArray(proposed[key]) ? proposed[key] : []);
  const fieldOf = (item: unknown, key: string): unknown => (item as Record<string, unknown> | null)?.[key];
  const ownChecks = listed('checks').filter((check) => !givenChecks.some(({ id }) => id === fieldOf(check, 'id')));
  const defined = new Set([...ownChecks, ...givenChecks].map((check) => fieldOf(check, 'id')));
  const named = new Set([...listed('tasks'), ...listed('criteria')].flatMap((item) => fieldOf(item, 'check_ids')));
  const adopted: Check[] = projectChecks.filter(({ id }) => named.has(id) && !defined.has(id));
  const withDirection = (key: string, statements: { text: string }[]): unknown[] => [
    ...new Set([...statements.map(({ text }) => text), ...listed(key)]),
  ];
  // A criterion that the person has since had reworded stays as they have it.
  const asDirected = (criterion: unknown): unknown => {
    const isIt = ({ id }: { id: string }): boolean => id === fieldOf(criterion, 'id');
    if (run.planning?.opened?.some((id) => isIt({ id }))) return criterion;
    const directed = direction.criteria.find(isIt);
    const text = directed && (run.planning?.drafts.at(-1)?.contract.criteria.find(isIt) ?? directed).text;
    return text === undefined ? criterion : { ...(criterion as object), text };
  };
  return {
    ...proposed,
    ...(Array.isArray(proposed.criteria) && { criteria: proposed.criteria.map(asDirected) }),
    objective: goal,
    success_mode: 'all',
    limits: null,
    checks: [...ownChecks, ...givenChecks, ...adopted],
    non_goals: withDirection('non_goals', direction.nonGoals),
    constraints: withDirection('constraints', direction.constraints),
  };
}

function contractProblems(run: Run, { direction }: Frame, contract: Contract): string[] {
  const dropped = direction.criteria.filter(({ id }) => !contract.criteria.some((criterion) => criterion.id === id));
  const isUnreviewed = run.policy.review === 'never';
  const unproved = isUnreviewed && contract.checks.length === 0;
  const unruled = contract.criteria.filter(({ review }) => review && isUnreviewed);
  return [
    ...dropped.map(
      ({ id, text }) => `contract.criteria: ${id} (${text}) is in the direction and must be kept, with that id.`,
    ),
    ...(unproved ? ['contract.checks: code review is off for this run, so the plan needs at least one check.'] : []),
    ...unruled.map(({ id }) => `contract.criteria: code review is off for this run, so nobody would rule on ${id}.`),
  ];
}

function bodyProblems({ rows }: Frame, { sections, fixes }: Reply<'planner'>, toMend: string[]): string[] {
  const unwritten = rows.filter(
    (row) => !sections.some((section) => section.row === row && section.text.trim() !== ''),
  );
  const unmapped = toMend.filter(
    (id) => !fixes.some((fix) => fix.id === id && fix.change.trim() !== '' && rows.some((row) => row === fix.row)),
  );
  return [
    ...unwritten.map((row) => `sections: the active row "${row}" has no text.`),
    ...unmapped.map((id) => `fixes: ${id} needs an entry that says what changed, and in which active row.`),
  ];
}

function draftFrom(run: Run, planning: Planning, contract: Contract, reply: Reply<'planner'>): Draft {
  const { rows, mode } = required(planning.frame, 'a frame');
  const textOf = (row: string): string =>
    reply.sections.flatMap((section) => (section.row === row ? [section.text] : [])).join('\n\n');
  const review_depth = mode === 'thorough' ? 'thorough' : reply.profile?.review_depth;
  const body = {
    summary: typeof reply.contract?.objective === 'string' ? reply.contract.objective : contract.objective,
    contract,
    sections: rows.map((row) => ({ row, text: textOf(row) })),
    profile: profileFor(run.setup.settings, { ...reply.profile, review_depth }),
  };
  return {
    ...body,
    version: planning.drafts.length + 1,
    hash: hashOf(body),
    fixes: reply.fixes,
    openDecisions: reply.open_decisions,
  };
}
