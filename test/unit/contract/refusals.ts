// Each thing for which a contract is refused.
import type { validateContract } from '../../../src/core/contract/validate';

export type Options = Parameters<typeof validateContract>[1];

export const UNIT = { id: 'unit', command: ['npm', 'test'] };
const METRIC = { id: 'speed', kind: 'metric', command: ['node', 'bench.js'], pattern: 'p95=(\\d+)', at_most: 120 };
const GATES = [{ id: 'staging', description: 'Writes to staging' }];
const EFFECT = { description: 'Upload', approval_gate: 'staging', idempotency_key: 'sample-1' };

export const task = (id: unknown, more: object = {}) => ({ id, deliverable: 'Do it', check_ids: ['unit'], ...more });
export const check = (more: object) => ({ checks: [{ ...UNIT, ...more }] });
const metric = (more: object) => ({ checks: [{ ...METRIC, ...more }] });
const effects = (...side_effects: object[]) => ({ approval_gates: GATES, tasks: [task('A', { side_effects })] });

/** What is wrong, what the contract has in addition, the one place at fault, and what is said about it. */
export const REFUSED: [string, object, string, RegExp, Options?][] = [
  ['no objective', { objective: null }, 'objective', /is missing/],
  ['a blank objective', { objective: ' \n' }, 'objective', /Fill it in/],
  ['no checks key', { checks: undefined }, 'checks', /is missing/],
  ['checks as a mapping', { checks: { unit: {} }, tasks: [task('A')] }, 'checks', /Write a list/],
  ['a misspelt key', { non_gaols: [] }, 'non_gaols', /Did you mean "non_goals"/],
  ['a misspelt required key', { objective: undefined, objectve: 'x' }, 'objectve', /Did you mean "objective"/],
  ['a key in camel case', { tasks: [task('A', { dependsOn: [] })] }, 'tasks[0].dependsOn', /"depends_on"/],
  [
    'a natural wrong key',
    { tasks: [{ id: 'A', deliverable: 'a', checks: ['unit'] }] },
    'tasks[0].checks',
    /"check_ids"/,
  ],
  ['a key like no other', { scope: { wombat: 1 } }, 'scope.wombat', /use one of allowed, prohibited/],
  ['both spellings', { predicates: [] }, 'predicates', /another spelling of checks/],
  ['a shell string', check({ command: 'npm test' }), 'checks[0].command', /array.*\["npm", "test"\]/],
  ['a shell pipeline', check({ command: 'a && b' }), 'checks[0].command', /\["sh", "-c", "a && b"\]/],
  ['a command line in one word', check({ command: ['npm test'] }), 'checks[0].command', /\["npm", "test"\]/],
  ['an empty command', check({ command: [] }), 'checks[0].command', /Give the program/],
  ['no command', check({ command: null }), 'checks[0].command', /is missing/],
  ['a NUL in a command', check({ command: ['a\0'] }), 'checks[0].command[0]', /NUL/],
  ['an unknown kind', check({ kind: 'manual' }), 'checks[0].kind', /command, metric, count/],
  ['more passes than runs', check({ runs: 2, required_passes: 3 }), 'checks[0].required_passes', /raise runs/],
  ['passes without runs', check({ required_passes: 2 }), 'checks[0].required_passes', /runs is 1/],
  ['a bound on a plain check', check({ at_most: 3 }), 'checks[0].at_most', /does not apply/],
  ['a metric with no bound', metric({ at_most: null }), 'checks[0]', /at_most or at_least/],
  ['a bound that is no number', metric({ at_most: '12ms' }), 'checks[0].at_most', /finite number/],
  ['crossed bounds', metric({ at_least: 200 }), 'checks[0].at_least', /no value can pass/],
  ['no pattern', metric({ pattern: null }), 'checks[0].pattern', /is missing/],
  ['a broken pattern', metric({ pattern: '(\\d' }), 'checks[0].pattern', /not a valid regular expression/],
  ['a pattern with no group', metric({ pattern: '(?:\\d)\\(x\\)' }), 'checks[0].pattern', /no group/],
  ['a count of nothing', { checks: [{ id: 'n', kind: 'count' }] }, 'checks[0].iterations', /is missing/],
  ['half an iteration', { checks: [{ id: 'n', kind: 'count', at_least: 0.5 }] }, 'checks[0].at_least', /whole/],
  ['a repeated check', { checks: [UNIT, UNIT] }, 'checks[1].id', /repeated id "unit"/],
  ['a repeated task', { tasks: [task(1), task('1')] }, 'tasks[1].id', /repeated id "1"/],
  ['a repeated gate', { approval_gates: [...GATES, ...GATES] }, 'approval_gates[1].id', /repeated/],
  ['an unknown check', { tasks: [task('A', { check_ids: ['unti'] })] }, 'tasks[0].check_ids[0]', /Did you mean "unit"/],
  ['an unknown task', { tasks: [task('A', { depends_on: ['Z'] })] }, 'tasks[0].depends_on[0]', /unknown task "Z"/],
  ['an unknown proof', { criteria: [{ id: 1, text: 't', check_ids: ['e2e'] }] }, 'criteria[0].check_ids[0]', /"e2e"/],
  ['an unknown agent', { tasks: [task('A', { agent: 'codx' })] }, 'tasks[0].agent', /"codex"/, { agents: ['codex'] }],
  ['a task that needs itself', { tasks: [task('A', { depends_on: ['A'] })] }, 'tasks[0].depends_on', /cycle: A -> A/],
  ['a task with no check', { tasks: [task('A', { check_ids: [] })] }, 'tasks[0]', /\(A\) is linked to no check/],
  [
    'a criterion with two judges',
    { criteria: [{ id: 'AC-1', text: 't', human: true, review: true }] },
    'criteria[0].review',
    /cannot go with human/,
  ],
  ['a path outside', { scope: { allowed: ['../x'] } }, 'scope.allowed[0]', /outside the repository/],
  ['one id for a list', { tasks: [task('A', { check_ids: 'unit' })] }, 'tasks[0].check_ids', /\["unit"\]/],
  ['a task that is only text', { tasks: ['Do it'] }, 'tasks[0]', /Write a mapping/],
  ['the id FIX', { tasks: [task('FIX')] }, 'tasks[0].id', /reserved/],
  ['the id CLEANUP', { tasks: [task('CLEANUP')] }, 'tasks[0].id', /reserved/],
  ['the id __proto__', { tasks: [task('__proto__')] }, 'tasks[0].id', /reserved/],
  [
    'an effect with no gate',
    effects({ ...EFFECT, approval_gate: null }),
    'tasks[0].side_effects[0].approval_gate',
    /missing/,
  ],
  [
    'an effect with no key',
    effects({ ...EFFECT, idempotency_key: null }),
    'tasks[0].side_effects[0].idempotency_key',
    /missing/,
  ],
  [
    'an unknown gate',
    effects({ ...EFFECT, approval_gate: 'prod' }),
    'tasks[0].side_effects[0].approval_gate',
    /"prod"/,
  ],
  ['a repeated effect', effects(EFFECT, EFFECT), 'tasks[0].side_effects[1].idempotency_key', /repeated key/],
  [
    'an investigation with an effect',
    { approval_gates: GATES, tasks: [task('A', { investigate: true, side_effects: [EFFECT] })] },
    'tasks[0].side_effects',
    /read-only/,
  ],
  ['"any" of no checks', { checks: [], success_mode: 'any' }, 'success_mode', /needs a check/],
  ['a newer version', { schema_version: 2, novelty: true }, 'schema_version', /Update Belay/],
  ['1,001 tasks', { tasks: Array.from({ length: 1001 }, () => null) }, 'tasks', /limit of 1,000/],
  ['a goal over 200 KB', { objective: 'é'.repeat(103_000) }, 'objective', /200 KB/],
  [
    'a drafted criterion with no proof',
    { criteria: [{ id: '1', text: 't' }] },
    'criteria[0]',
    /no check/,
    { draft: true },
  ],
  [
    'a drafted criterion with no task',
    { checks: [UNIT, METRIC], criteria: [{ id: '1', text: 't', check_ids: ['speed'] }], tasks: [task('A')] },
    'criteria[0]',
    /no task/,
    { draft: true },
  ],
];
