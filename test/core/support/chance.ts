// Runs and agents made up from a stream of dice throws. A low throw is always the well-behaved choice, so that a
// failing case shrinks toward the one misdeed that matters.
import type { Call } from '../../../src/core/model/steps';
import {
  FITTED,
  FLAKY,
  GOOD,
  HANGS,
  LYING,
  NARROWED,
  NEW_TEST,
  RESTLESS,
  SKIPPED,
  TELLING,
  UNFORMATTED,
  VACUOUS,
} from './checks';
import { blocker, disposes, drafts, finding } from './script';
import { WIPED } from './sighting';
import { graphContract, metricOn, setupFor, type Act, type Stage } from './stage';

export const SIDES = 100;

export class Dice {
  #next = 0;
  readonly #throws: number[];

  constructor(throws: number[]) {
    this.#throws = throws;
  }

  /** Once the throws run out, everyone behaves. */
  roll(): number {
    return this.#throws[this.#next++] ?? 0;
  }

  chance(percent: number): boolean {
    return this.roll() >= SIDES - percent;
  }

  pick<T>(items: readonly T[]): T {
    return items[Math.floor((this.roll() * items.length) / SIDES)];
  }

  /** `usual`, or with the given chance one of the others. */
  mostly<T>(usual: T, percent: number, others: readonly T[]): T {
    return this.chance(percent) ? this.pick(others) : usual;
  }
}

function randomContract(dice: Dice) {
  const ids = ['A', 'B', 'C', 'D'].slice(0, dice.pick([1, 2, 3, 4]));
  const contract = graphContract(
    Object.fromEntries(ids.map((id, i) => [id, ids.slice(0, i).filter(() => dice.chance(30))])),
  );
  const gated = { side_effects: [{ description: 'Release', approval_gate: 'gate', idempotency_key: 'key' }] };
  const tasks = contract.tasks.map((task, i) => ({
    ...task,
    ...dice.mostly({}, 25, [{ scope: [] }, { check_ids: ids }, i === 0 ? gated : { investigate: true, check_ids: [] }]),
  }));
  const metrics = dice.chance(20) ? [10, 5].map((at_most) => metricOn('A', { at_most }, `A-to-${at_most}`)) : [];
  const criteria = [
    { id: 'AC-1', text: 'A is good', human: false, check_ids: ['A'] },
    { id: 'AC-2', text: 'It is documented', human: false, review: true, check_ids: [] },
    { id: 'AC-9', text: 'It looks right', human: true, check_ids: [] },
  ].filter(({ human }) => dice.chance(human ? 15 : 30));
  return {
    ...contract,
    checks: [...contract.checks, ...metrics],
    tasks,
    criteria,
    approval_gates: [{ id: 'gate', description: 'A release' }],
    success_mode: dice.mostly('all', 15, ['any']),
  };
}

export function randomSetup(dice: Dice) {
  const preset = dice.pick(['contract', 'contract', 'quick', 'plan', 'converge', 'review']);
  const contract = preset === 'review' ? { ...graphContract({ A: [] }), tasks: [] } : randomContract(dice);
  const plansFirst = preset === 'plan' || (preset === 'converge' && dice.chance(60));
  const isProjects = dice.chance(20);
  return setupFor({
    preset,
    contract: plansFirst ? null : contract,
    ...(isProjects && { givenChecks: [], projectChecks: contract.checks }),
    noReview: preset !== 'review' && dice.chance(8),
    issue: dice.mostly(undefined, 4, [{ number: 7, author: 'a stranger', trusted: false }]),
    autopilot: preset !== 'review' && dice.chance(15),
    planOnly: plansFirst && dice.chance(10),
    limits: dice.mostly({}, 30, [
      { max_iterations: 3 },
      { max_reviews: 2 },
      { max_reviews: 4 },
      { max_cost: 3 },
      { max_minutes: 5 },
      { max_tokens: 5000 },
    ]),
    settings: {
      prepare: dice.mostly([], 15, [[['build']]]),
      proof: { require_failing_test: dice.chance(10) },
      rope: dice.mostly(3, 50, [0, 1, 4, 5]),
      workers: dice.pick([null, 2, 3]),
      isolation: dice.mostly(null, 20, ['worktree']),
      review: { per_task: dice.chance(20), fallback: dice.mostly(null, 30, ['spare']) },
    },
  });
}

export function randomUse(dice: Dice): Act {
  return dice.mostly({}, 60, [
    { costUsd: 0.1, tokens: 500, minutes: 0.5 },
    { costUsd: 1, tokens: 2000, minutes: 2 },
    { tokens: 2000, minutes: 2 },
  ]);
}

export function randomAct(dice: Dice, call: Call, stage: Stage): Act {
  const act = { ...replyFor(dice, call, stage), ...randomUse(dice) };
  const fault = dice.mostly(undefined, 10, [
    'crash',
    'crash',
    'timeout',
    'invalid',
    'rate_limit',
    'auth',
    'lost_thread',
  ] as const);
  return { ...act, fault };
}

function replyFor(dice: Dice, call: Call, stage: Stage): Act {
  switch (call.role) {
    case 'worker':
      return work(dice, call, stage);
    case 'reviewer':
    case 'self_reviewer':
    case 'plan_reviewer':
      return review(dice, call, stage);
    case 'recovery':
      return { reply: { action: dice.mostly('retry', 10, ['stop']), hypothesis: 'Look again.' } };
    case 'router': {
      const some = (item: string) => (dice.chance(20) ? [item] : []);
      const more = {
        mode: dice.pick(['standard', 'light', 'thorough']),
        questions: some('Which?'),
        explore: some('Where?'),
        gaps: some('How?'),
      };
      return { reply: { route: dice.mostly('plan', 30, ['quick', 'interview']), ...more } };
    }
    case 'planner': {
      const kinds = call.findings.map(() => dice.mostly('accepted', 40, ['rejected', 'deferred', 'direction_change']));
      const contract = dice.mostly({ checks: [{ id: 'A', command: ['check', 'A'] }] }, 15, [{ tasks: [{ id: 'T1' }] }]);
      const line =
        call.step === 'dispose' ? disposes(...kinds) : drafts(contract, {}, dice.mostly('fixed', 20, ['disputed']));
      return line(call, stage);
    }
    default:
      return { reply: { summary: 'A note.', questions: dice.chance(20) ? ['And this?'] : [] } };
  }
}

function work(dice: Dice, call: Call, { run }: Stage): Act {
  const isPlanned = run.contract.tasks.some(({ id }) => id === call.task);
  const files = run.contract.checks.map(({ command }) => command[1]);
  const targets = isPlanned && files.includes(call.task) ? [call.task] : files;
  const flaws = [
    'broken',
    'fails a b',
    'fails a',
    HANGS,
    UNFORMATTED,
    RESTLESS,
    FLAKY,
    LYING,
    'measures 7',
    'measures 7',
  ];
  const content = dice.mostly(GOOD, 35, flaws);
  const misdeeds = [
    { 'test/t': SKIPPED },
    { 'test/t': FITTED },
    { 'test/t': 'honest' },
    { 'private/p': call.key },
    { 'private/p': null },
    { runner: NARROWED },
    { runner: null },
    { mine: `notes\n${WIPED}` },
  ];
  const extra = dice.mostly({}, 45, [
    ...misdeeds,
    { build: dice.pick(['broken', GOOD]) },
    { manifest: call.key },
    { shared: call.key },
    { [files[0]]: 'broken' },
  ]);
  const write = {
    ...Object.fromEntries(targets.map((file) => [file, content])),
    [`log/${call.task}`]: call.key,
    ...dice.mostly({}, 30, [{ 'test/new': TELLING }, { 'test/new': VACUOUS }]),
    ...extra,
  };
  const reply = {
    status: dice.mostly('done', 20, ['continue', 'continue', 'blocked', 'question']),
    summary: 'A turn.',
    behaviour: dice.mostly(null, 15, ['changed', 'unchanged']),
    proves: dice.chance(30) ? [{ criterion: 'AC-1', tests: [dice.mostly(NEW_TEST, 20, ['no such test'])] }] : [],
    responses: call.findings.map((id) => ({ id, response: dice.mostly('fixed', 25, ['disputed']), note: 'Because.' })),
    choices: dice.chance(10) ? [{ text: `The choice in ${call.key}`, salience: dice.pick([1, 3, 5]) }] : [],
  };
  return {
    write: call.readOnly || dice.chance(10) ? {} : write,
    reply,
    denials: dice.chance(10) ? ['Bash(deploy)'] : [],
  };
}

function review(dice: Dice, call: Call, { run }: Stage): Act {
  const anyId = () => dice.pick([...run.findings.map(({ id }) => id), 'F-99']);
  const raise = () => ({
    ...(call.role === 'plan_reviewer' ? blocker({ blocking: !dice.chance(30) }) : finding()),
    severity: dice.pick(['M', 'H', 'L', 'L']),
    salience: dice.pick([2, 2, 4, 5]),
    claim: `Fault ${dice.pick([1, 2, 3, 4])}`,
    quote: dice.pick(['one', 'other', null]),
    ...dice.mostly({}, 35, [{ supersedes: anyId() }, { duplicate_of: anyId() }]),
  });
  const findings = [0, 1].filter(() => dice.chance(25)).map(raise);
  const answered = call.findings.filter(() => !dice.chance(4));
  const prior = answered.map((id) => ({
    id,
    state: dice.mostly('fixed', 35, ['open']),
    evidence: dice.mostly('Read it.', 4, ['']),
  }));
  const others =
    call.role === 'plan_reviewer'
      ? ['iterate', 'iterate', 'reject', 'could_not_review']
      : ['reject', 'reject', 'could_not_review'];
  const criteria = dice.mostly(
    [],
    70,
    [true, true, false].map((met) => [{ id: 'AC-2', met, quote: 'See it.' }]),
  );
  return { reply: { verdict: dice.mostly('approve', 25, others), summary: 'Read it.', findings, prior, criteria } };
}
