// What scripted agents can be told to do, with a sample project and the steps that most tests need.

/** One call's behaviour, in the order in which it is applied. "{n}" in any text is the number of the call. */
export interface Step {
  run?: string[];
  write?: Record<string, string>;
  remove?: string[];
  /** Leaves a grandchild that ignores SIGTERM. */
  stray?: boolean;
  /** A transcript line. "prompt" prints the prompt. */
  print?: string;
  /** Waits until the test calls `release` with this name. */
  hold?: string;
  /** Exits without a reply. */
  exit?: number;
  error?: { kind: 'rate_limit' | 'auth' | 'other'; message: string; retryInMs?: number };
  reply?: Record<string, unknown>;
  usage?: { tokens?: number; cost_usd?: number };
  /** What a reviewer, a worker or a disposing planner says about every finding that it must answer. */
  confirm?: 'fixed' | 'open';
  respond?: 'fixed' | 'disputed';
  disposition?: 'accepted' | 'rejected' | 'deferred' | 'direction_change';
  /** A disposing planner sends its revised draft in the same reply. */
  revise?: boolean;
}

/** Keys are `role`, `role:task`, `role:lens`, `role:step` or `role:@agent`. The last step of a key repeats. */
export type Script = Record<string, Step[]>;

export const BROKEN = 'exports.sum = (a, b) => a - b;\n';
export const FIXED = 'exports.sum = (a, b) => a + b;\n';
export const TEST = `const { test } = require('node:test');
const assert = require('node:assert');
const { sum } = require('../src/sum.js');
test('adds', () => {
  assert.equal(sum(2, 3), 5);
});
`;
export const PROJECT = {
  'package.json': '{ "name": "sample", "scripts": { "test": "node --test" } }\n',
  '.gitignore': 'node_modules\n*.log\n',
  'README.md': '# Sample\n',
  'src/sum.js': BROKEN,
  'test/sum.test.js': TEST,
};
export const GOAL = 'Make sum add';
export const UNIT = { id: 'unit', command: ['node', '--test'] };

export const DONE = { status: 'done', summary: 'Finished.' };
export const FIX: Step = { write: { 'src/sum.js': FIXED }, reply: DONE };
/** Fixes it too, and leaves a different tree each time. */
export const AGAIN: Step = { write: { 'src/sum.js': `${FIXED}// turn {n}\n` }, reply: DONE };
export const APPROVE: Step = { confirm: 'fixed', reply: { verdict: 'approve', summary: 'Read the change.' } };
export const RETRY: Step = { reply: { action: 'retry', hypothesis: 'Check the operator.' } };

export function finding(more: object = {}): object {
  const evidence = { file: 'src/sum.js', line: 1, quote: 'a + b' };
  const claim = { claim: 'Strings are joined, not added', required_action: 'Convert both operands' };
  return { severity: 'M', salience: 2, ...claim, ...evidence, ...more };
}

export function reject(...findings: object[]): Step {
  return { confirm: 'open', reply: { verdict: 'reject', summary: 'Needs work.', findings } };
}

export const ROUTE: Step = { reply: { route: 'plan', reason: 'Needs a plan.', mode: 'standard' } };
export const DRAFT: Step = {
  reply: {
    contract: {
      objective: GOAL,
      criteria: [{ id: 'AC-1', text: 'sum adds', check_ids: ['unit'] }],
      checks: [UNIT],
      tasks: [{ id: 'T1', deliverable: 'Correct the operator', check_ids: ['unit'] }],
    },
  },
};
export const PLAN_OK: Step = { confirm: 'fixed', reply: { verdict: 'approve', summary: 'Read the draft.' } };
export const BLOCKER = {
  severity: 'H',
  claim: 'Negative numbers are not covered',
  blocking: true,
  basis: 'AC-1',
  row: 'evidence',
  consequence: 'A wrong sign would ship',
  required_action: 'Add a case with a negative operand',
};
export const ITERATE: Step = { reply: { verdict: 'iterate', summary: 'Read the draft.', findings: [BLOCKER] } };

/** A script that plans without objection and then fixes the sample. */
export function planning(more: Script = {}): Script {
  return { router: [ROUTE], planner: [DRAFT], plan_reviewer: [PLAN_OK], worker: [FIX], ...more };
}

/** A check that passes once `file` exists. */
export function exists(id: string, file: string): { id: string; command: string[] } {
  return { id, command: ['test', '-e', file] };
}

/** A contract's checks and tasks, in which task X makes X/out.txt. `graph` maps each id to its dependencies. */
export function graphOf(graph: Record<string, string[]>): { checks: object[]; tasks: object[] } {
  return {
    checks: Object.keys(graph).map((id) => exists(`has-${id}`, `${id}/out.txt`)),
    tasks: Object.entries(graph).map(([id, depends_on]) => ({
      id,
      deliverable: `Make ${id}`,
      depends_on,
      scope: [`${id}/**`],
      check_ids: [`has-${id}`],
    })),
  };
}

/** The steps of a worker on task `id` of `graphOf`. */
export function makes(id: string, more: Step = {}): Step[] {
  return [{ write: { [`${id}/out.txt`]: id }, reply: DONE, ...more }];
}
