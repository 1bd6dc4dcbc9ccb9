// What each of the person's answers does.
import { required, UserError } from '../base/errors';
import { listOf, oneLine } from '../base/text';
import { contractFor } from '../contract/contract';
import type { Event } from '../events/evolve';
import { optionsOf, type Decision, type DecisionKind, type OptionOf } from '../model/decisions';
import { isOpen, type Finding } from '../model/finding';
import type { Input } from '../model/inputs';
import { chooseLimits, limitsFor } from '../model/limits';
import { findingOf, taskOf } from '../model/lookup';
import { policyFor } from '../model/policy';
import type { Run } from '../model/run';
import type { TaskState } from '../model/work-state';
import { adopt } from '../rules/common/adopt';
import { lastCall } from '../rules/common/calls';
import { inform, halt, ruling } from '../rules/common/moves';
import { takeOver } from '../rules/common/sides';
import { alreadyFailing } from '../rules/execution/baseline';
import { undecidedDenials } from '../rules/execution/judge';
import { nextTurn } from '../rules/execution/progress';
import { openFix } from '../rules/execution/schedule';
import { approve, planAgain, revise } from '../rules/planning/approval';
import { partNotes } from '../rules/planning/parts';
import { rejectFindings } from '../rules/review/ledger';
import { acceptChanges, restoreChanges } from './guard-answers';

type AnswerInput = Extract<Input, { type: 'answer' }>;

interface Context<K extends DecisionKind = DecisionKind> {
  run: Run;
  decision: Decision<K>;
  input: AnswerInput;
  note: string;
  /** Those of the decision's findings that are still open. */
  findings: Finding[];
}

type Effect<K extends DecisionKind = DecisionKind> = (context: Context<K>) => Event[];

export function answer(run: Run, input: AnswerInput): Event[] {
  const decision = run.decisions.find(({ id }) => id === input.decision);
  if (!decision) {
    const pending =
      run.decisions.length > 0 ? `Pending: ${listOf(run.decisions.map(({ id }) => id))}.` : 'None is pending.';
    const was = run.answered.some(({ id }) => id === input.decision)
      ? 'has been answered already'
      : 'is not a pending decision';
    throw new UserError(`${input.decision} ${was}. ${pending}`);
  }
  const option = optionsOf(decision).find(({ id }) => id === input.option);
  if (!option)
    throw new UserError(
      `"${input.option}" is not an option for ${decision.id}. Choose one of: ${decision.options.join(', ')}.`,
    );
  if (input.parts?.length && (decision.kind !== 'plan_approval' || option.id !== 'revise'))
    throw new UserError('Notes on parts of a plan go with "revise", when the plan awaits approval.');
  const note = [input.note?.trim(), ...partNotes(run, input.parts ?? [])].filter(Boolean).join('\n');
  if (option.note && note === '') throw new UserError(`"${option.id}" needs a note. ${option.note}`, 'give-note');
  if (input.planHash !== undefined && (decision.kind !== 'plan_approval' || input.planHash !== decision.subject.hash)) {
    throw new UserError('The plan has changed since it was shown. Read the new one, and then answer.');
  }
  if (option.id === 'later') return [];

  // Each kind's effects are given only decisions of that kind.
  const effects = ANSWERS[decision.kind] as Record<string, Effect>;
  const findings = decision.findings.map((id) => findingOf(run, id)).filter(isOpen);
  const unwanted = input.only ? notChosen(decision, findings, { ...input, only: input.only, note }) : [];
  const isAside = note !== '' && !option.note && option.id !== 'attest' && unwanted.length === 0;
  const aside: Event[] = isAside ? [{ type: 'guidance-given', kind: 'note', text: note }] : [];
  return [
    { type: 'decision-answered', decision: decision.id, option: option.id, note: note || null, by: input.by },
    ...aside,
    ...rejectFindings(run, unwanted, { by: input.by, reason: note }),
    ...required(effects[option.id], `an effect for ${option.id}`)({ run, decision, input, note, findings }),
  ];
}

/** The findings that the person rejects by choosing others to fix. */
function notChosen(
  decision: Decision,
  findings: Finding[],
  { option, only, note }: { option: string; only: string[]; note: string },
): string[] {
  const open = findings.map(({ id }) => id);
  if (option !== 'fix' || open.length === 0)
    throw new UserError(`Findings can be chosen only with "fix", and for a decision that is about some.`);
  const unknown = only.filter((id) => !open.includes(id));
  if (unknown.length > 0)
    throw new UserError(`${decision.id} is not about ${listOf(unknown)}. Choose from ${listOf(open, 30)}.`);
  const others = open.filter((id) => !only.includes(id));
  if (others.length > 0 && note === '')
    throw new UserError(`That rejects ${listOf(others)}, which needs a reason for the record.`, 'give-note');
  return others;
}

const nothing: Effect = () => [];
const taskFor = ({ run, decision }: Context): TaskState => taskOf(run, required(decision.task, 'a task'));
const reject: Effect = ({ run, decision, input, note }) =>
  rejectFindings(run, decision.findings, { by: input.by, reason: note });
const replan: Effect = ({ run, note }) => [ruling(`The plan is to change: ${note}`), ...planAgain(run)];

function approval(endToEnd: boolean): Effect {
  return ({ run, input }) => {
    const { workers } = input.profile ?? {};
    if (workers !== undefined && ![1, 2, 3].includes(workers))
      throw new UserError(`There cannot be ${workers} workers. Give 1, 2 or 3.`);
    const chosen = chooseLimits(run, input.limits ?? {});
    const set: Event = { type: 'limits-set', chosen, limits: limitsFor(run.setup, run.policy, null, chosen) };
    return [set, ...approve(run, { by: input.by, endToEnd, profile: input.profile, chosen })];
  };
}

function uphold(withAction: boolean): Effect {
  return ({ findings, note }) =>
    findings.flatMap(({ id, claim }): Event[] => [
      { type: 'dispute-upheld', finding: id, action: withAction ? note : null },
      ruling(`${id} (${oneLine(claim)}) stands and must be fixed${withAction ? `, in this way: ${note}` : '.'}`),
    ]);
}

const GUARD_ANSWERS: Record<OptionOf<'guard'>, Effect> = {
  accept: (context) => [...reject(context), ...acceptChanges(context.run, context.findings)],
  restore: ({ run, findings }) => restoreChanges(run, findings),
};

function permit(allowed: boolean): Effect<'permission'> {
  return (context) => {
    const { run, decision } = context;
    const task = taskFor(context);
    if (decision.subject.about === 'install')
      return [{ type: 'install-settled', install: (allowed && task.inspection?.install) || false }];
    const rules = task.turn ? undecidedDenials(run, task.turn) : [];
    const settled: Event = { type: 'permissions-settled', rules, allowed };
    return allowed
      ? [settled, nextTurn(task, `You now have the permission that you lacked: ${rules.join(', ')}`)]
      : [settled];
  };
}

/** One answer serves every call that is waiting for the same agent. */
function callAgain({ run, decision }: Context<'agent_unavailable'>, agent: string | null): Event[] {
  const failed = lastCall(run, decision.subject.call);
  const alike = run.decisions
    .filter((other) => other.kind === 'agent_unavailable')
    .filter(({ id, subject }) => id !== decision.id && failed && lastCall(run, subject.call)?.agent === failed.agent);
  return [
    ...alike.map(({ id }): Event => ({ type: 'decision-withdrawn', decision: id })),
    ...[decision, ...alike].map(({ subject }): Event => ({ type: 'call-reset', key: subject.call, agent })),
  ];
}

const switchAgent: Effect<'agent_unavailable'> = (context) => {
  const { run, decision, note: agent } = context;
  const known = Object.keys(run.setup.settings.agents);
  if (!known.includes(agent))
    throw new UserError(`This run has no agent named "${agent}". Give one of these as the note: ${known.join(', ')}.`);
  // A reviewer that is refused for its vendor has made no call yet.
  const { role, agent: failed } = lastCall(run, decision.subject.call) ?? {
    role: 'reviewer',
    agent: run.roles.reviewer,
  };
  return [
    takeOver(run, role, failed, agent),
    inform('agent-switched', `${agent} took over from ${failed}, at the person's word.`),
    ...callAgain(context, agent),
  ];
};

const ANSWERS: { [K in DecisionKind]: Record<OptionOf<K>, Effect<K>> } = {
  plan_approval: {
    approve: approval(false),
    autopilot: approval(true),
    revise: ({ run, input, note }) => {
      const opened = input.note?.trim() ? undefined : input.parts?.map(({ id }) => id);
      return [ruling(`The plan is to change: ${note}`), ...revise(run, note, opened)];
    },
    later: nothing,
  },
  route: {
    accept: ({ run }) => {
      const { goal, givenChecks, projectChecks } = run.setup;
      const policy = policyFor('quick', { noReview: run.policy.review === 'never' });
      return [adopt(run, contractFor(goal, givenChecks.length > 0 ? givenChecks : projectChecks), { policy })];
    },
    plan: () => [{ type: 'quick-declined' }],
  },
  question: { answer: ({ decision, note }) => [ruling(`Asked: ${decision.detail}\nAnswered: ${note}`)] },
  spec: {
    confirm: ({ decision }) => [{ type: 'spec-confirmed', spec: decision.detail }],
    revise: ({ note }) => [ruling(`The spec is to change: ${note}`), { type: 'route-reopened' }],
  },
  disposition: {
    incorporate: ({ findings }) =>
      findings.flatMap(({ id, claim }): Event[] => [
        {
          type: 'finding-disposed',
          finding: id,
          by: 'person',
          kind: 'accepted',
          reason: 'The person wants it mended.',
        },
        ruling(`${id} (${oneLine(claim)}) stands, and the plan must mend it.`),
      ]),
    waive: reject,
    redirect: ({ run, note }) => [ruling(`The direction changes: ${note}`), ...planAgain(run, { keepSpec: false })],
  },
  plan_rejected: { revise: replan },
  guard: GUARD_ANSWERS,
  scope: GUARD_ANSWERS,
  side_effect: {
    approve: (context) => [{ type: 'gate-moved', task: taskFor(context).spec.id, open: true }],
    deny: (context) => [
      { type: 'task-blocked', task: taskFor(context).spec.id, reason: 'Its gate was denied.', stalled: false },
    ],
  },
  permission: { approve: permit(true), deny: permit(false) },
  issue_approval: { approve: nothing, deny: () => [halt('The issue was not approved.')] },
  attestation: {
    attest: ({ decision, input }) => [{ type: 'result-attested', subject: decision.subject.signed, by: input.by }],
    reopen: ({ run, note }) => [
      ruling(`Reopened at attestation: ${note}`),
      run.contract
        ? openFix(run, `The person read the result and reopened it: ${note}`)
        : { type: 'revision-requested', note },
    ],
  },
  baseline: {
    fix: () => [{ type: 'baseline-settled', tolerated: [] }],
    tolerate: ({ run }) => [{ type: 'baseline-settled', tolerated: alreadyFailing(run).map(({ check }) => check.id) }],
    recheck: () => [{ type: 'evidence-expired' }, { type: 'baseline-dropped' }],
  },
  dispute: { uphold: uphold(false), reject, modify: uphold(true) },
  finding: { fix: nothing, reject },
  design_choice: {
    accept: ({ decision }) => [
      ruling(`Accepted: ${decision.subject.about === 'size' ? decision.question : decision.detail}`),
    ],
    redirect: (context) => {
      const text = `Not accepted: ${context.decision.detail}\nInstead: ${context.note}`;
      return [ruling(text), nextTurn(taskFor(context), text)];
    },
  },
  round: { continue: nothing },
  stall: { continue: ({ findings }) => findings.map(({ id }) => ({ type: 'finding-extended', finding: id })), reject },
  round_limit: {
    continue: nothing,
    defer: (context) => reject({ ...context, note: `Deferred as a follow-up: ${context.note}` }),
  },
  no_change: {
    accept: (context) => [{ type: 'turn-excused', task: taskFor(context).spec.id }],
    retry: (context) => [
      nextTurn(taskFor(context), 'You called this task done and changed nothing. The person does not accept that.'),
    ],
  },
  agent_unavailable: { retry: (context) => callAgain(context, null), switch: switchAgent },
  review_result: {
    fix: () => [{ type: 'fix-requested' }],
    close: () => [halt('The review was closed with its findings left open.')],
  },
};
