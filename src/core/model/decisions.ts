// What the person can be asked, and what each answer does.

interface OptionRule {
  label: string;
  consequence: string;
  /** What to ask for, where the option needs a note. */
  note?: string;
}

const WHY = 'Why? The reason goes on the record.';
const WHAT = 'What should change?';
const rejectFinding = { label: 'Reject', consequence: 'The finding is closed with your reason.', note: WHY };
const restore = { label: 'Restore', consequence: 'Belay puts these files back as they were, and work goes on.' };
const accept = { label: 'Accept', consequence: 'The change stays and becomes the reference.', note: WHY };

export const DECISION_OPTIONS = {
  plan_approval: {
    approve: { label: 'Approve and run', consequence: 'Work starts on exactly this plan.' },
    autopilot: {
      label: 'Run end to end',
      consequence: 'Work, cleanup and review happen in a worktree, and the result is applied here.',
    },
    revise: { label: 'Request changes', consequence: 'The planner revises the plan.', note: WHAT },
    later: { label: 'Leave pending', consequence: 'Nothing runs, and the plan waits for you.' },
  },
  route: {
    accept: { label: 'Use the quick loop', consequence: 'Work starts now, without a plan.' },
    plan: { label: 'Plan anyway', consequence: 'A plan is drafted and reviewed first.' },
  },
  question: { answer: { label: 'Answer', consequence: 'Your answer binds the rest of the run.', note: 'Your answer' } },
  spec: {
    confirm: { label: 'Confirm', consequence: 'Planning starts from this spec.' },
    revise: { label: 'Revise', consequence: 'The spec is written again.', note: WHAT },
  },
  disposition: {
    incorporate: { label: 'Incorporate', consequence: 'The revised plan must mend this.' },
    waive: { label: 'Waive', consequence: 'The plan stands as it is here, with your waiver shown.', note: WHY },
    redirect: { label: 'Change direction', consequence: 'Planning begins again.', note: 'What is the new direction?' },
  },
  plan_rejected: {
    revise: { label: 'Plan again', consequence: 'Planning begins again, with a new review.', note: WHAT },
  },
  guard: { accept, restore },
  scope: { accept, restore },
  side_effect: {
    approve: { label: 'Approve', consequence: 'The worker may perform the effect, which cannot be taken back.' },
    deny: { label: 'Deny', consequence: 'The task is blocked, and independent tasks go on.' },
  },
  permission: {
    approve: { label: 'Allow', consequence: 'It is allowed for the rest of this run.' },
    deny: { label: 'Deny', consequence: 'The run does without it, and does not ask again.' },
  },
  issue_approval: {
    approve: { label: 'Approve', consequence: 'Agents that act as you will read this text as their goal.' },
    deny: { label: 'Deny', consequence: 'The run ends as blocked, and no agent reads it.' },
  },
  attestation: {
    attest: { label: 'Attest', consequence: 'You sign for the result, and the run closes.' },
    reopen: { label: 'Reopen', consequence: 'Work goes on from your note.', note: 'What is still wrong?' },
  },
  baseline: {
    fix: { label: 'Fix them', consequence: 'These checks have to pass in the end.' },
    tolerate: { label: 'Tolerate them', consequence: 'Exactly these failures may remain, and the result says so.' },
    recheck: { label: 'Check again', consequence: 'You have mended the cause, and the checks run once more.' },
  },
  dispute: {
    uphold: { label: 'Uphold', consequence: 'The finding stands and has to be fixed.' },
    reject: rejectFinding,
    modify: {
      label: 'Modify',
      consequence: 'The finding stands, with the action that you give.',
      note: 'What should be done?',
    },
  },
  finding: {
    fix: { label: 'Fix', consequence: 'The worker fixes it, and the reviewer confirms.' },
    reject: rejectFinding,
  },
  design_choice: {
    accept: { label: 'Accept', consequence: 'Work goes on this way.' },
    redirect: { label: 'Redirect', consequence: 'The worker takes another turn with your note.', note: WHAT },
  },
  round: { continue: { label: 'Continue', consequence: 'The run goes on.' } },
  stall: { continue: { label: 'Keep trying', consequence: 'It gets up to three more rounds.' }, reject: rejectFinding },
  round_limit: {
    continue: { label: 'Continue', consequence: 'Fixing and reviewing go on.' },
    defer: { label: 'Defer', consequence: 'The open findings are closed as follow-ups, with your reason.', note: WHY },
  },
  no_change: {
    accept: { label: 'Accept', consequence: 'The task counts as done with no change.' },
    retry: { label: 'Retry', consequence: 'The worker takes another turn.' },
  },
  agent_unavailable: {
    retry: { label: 'Retry', consequence: 'The same agent is called again.' },
    switch: { label: 'Switch agent', consequence: 'Another agent takes this role from here on.', note: 'Which agent?' },
  },
  review_result: {
    fix: { label: 'Fix', consequence: 'A worker edits your files until the review is clean.' },
    close: { label: 'Close', consequence: 'The run ends as blocked, and your files stay as they are.' },
  },
} satisfies Record<string, Record<string, OptionRule>>;

export type DecisionKind = keyof typeof DECISION_OPTIONS;
export type OptionOf<K extends DecisionKind> = keyof (typeof DECISION_OPTIONS)[K];

/** What an answer is bound to, for the kinds that have such a thing. */
interface Subjects {
  plan_approval: { hash: string };
  /** A tree, or a draft's hash. */
  attestation: { signed: string };
  agent_unavailable: { call: string };
  permission: { about: 'install' | 'denials' };
  design_choice: { about: 'choice' | 'risk' | 'size' };
  /** The round that would read an earlier tree again. */
  stall: { round: number } | null;
}

export type SubjectOf<K extends DecisionKind> = K extends keyof Subjects ? Subjects[K] : null;
export type Question<K extends DecisionKind = DecisionKind> = {
  [Kind in K]: Wording & { kind: Kind; subject: SubjectOf<Kind> };
}[K];
export type Decision<K extends DecisionKind = DecisionKind> = Question<K> & { id: string };

export interface Wording {
  /** One sentence, for a notification. */
  question: string;
  /** Plain text that the person needs in order to choose. */
  detail: string;
  options: string[];
  /** The task that waits for the answer. Null holds the phase that asked. */
  task: string | null;
  findings: string[];
}

export interface Answer {
  option: string;
  note: string | null;
  by: string;
}

export interface DecisionOption extends OptionRule {
  id: string;
}

export function optionsOf(decision: Decision): DecisionOption[] {
  const rules: Record<string, OptionRule> = DECISION_OPTIONS[decision.kind];
  return Object.entries(rules)
    .filter(([id]) => decision.options.includes(id))
    .map(([id, rule]) => ({ id, ...rule }));
}
