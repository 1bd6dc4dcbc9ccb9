import assert from 'node:assert/strict';
import * as z from 'zod';
import { commandCheck, type Contract, contractFor } from '../../../src/core/contract/contract';
import { pathName } from '../../../src/core/contract/faults';
import { DRAFT_CONTRACT_SCHEMA } from '../../../src/core/contract/schema';
import { validateContract } from '../../../src/core/contract/validate';

type Options = Parameters<typeof validateContract>[1];

const UNIT = { id: 'unit', command: ['npm', 'test'] };
const METRIC = { id: 'speed', kind: 'metric', command: ['node', 'bench.js'], pattern: 'p95=(\\d+)', at_most: 120 };
const GATES = [{ id: 'staging', description: 'Writes to staging' }];
const EFFECT = { description: 'Upload', approval_gate: 'staging', idempotency_key: 'sample-1' };

const task = (id: unknown, more: object = {}) => ({ id, deliverable: 'Do it', check_ids: ['unit'], ...more });
const check = (more: object) => ({ checks: [{ ...UNIT, ...more }] });
const metric = (more: object) => ({ checks: [{ ...METRIC, ...more }] });
const effects = (...side_effects: object[]) => ({ approval_gates: GATES, tasks: [task('A', { side_effects })] });
const validate = (more: object, options?: Options) =>
  validateContract({ objective: 'Export', checks: [UNIT], ...more }, options);

function valid(more: object, options?: Options): Contract {
  const { contract, faults } = validate(more, options);
  assert.deepEqual(faults, []);
  assert.ok(contract);
  return contract;
}

/** What is wrong, what the contract has in addition, the one place at fault, and what is said about it. */
const REFUSED: [string, object, string, RegExp, Options?][] = [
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
    { criteria: [{ id: 1, text: 't' }] },
    'criteria[0]',
    /no check/,
    { draft: true },
  ],
  [
    'a drafted criterion with no task',
    { checks: [UNIT, METRIC], criteria: [{ id: 1, text: 't', check_ids: ['speed'] }], tasks: [task('A')] },
    'criteria[0]',
    /no task/,
    { draft: true },
  ],
];

describe('validating a contract', () => {
  for (const [name, more, place, message, options] of REFUSED) {
    it(`refuses ${name}, once`, () => {
      const { faults } = validate(more, options);
      assert.deepEqual(
        faults.map(({ path }) => pathName(path)),
        [place],
      );
      assert.match(faults[0]?.message ?? '', message);
    });
  }

  it('refuses senseless limits, and takes fractions and zero where they make sense', () => {
    const senseless = [Infinity, NaN, -1, 0, 1.5, '10', 1e30, true];
    for (const max_iterations of senseless) assert.equal(validate({ limits: { max_iterations } }).faults.length, 1);
    for (const max_cost of [Infinity, -1, 0, '$5']) assert.equal(validate({ limits: { max_cost } }).faults.length, 1);
    const limits = { max_recoveries: 0, max_minutes: 0.05, max_cost: 0.5, max_wait_minutes: 0.1 };
    assert.deepEqual(valid({ limits }).limits, limits);
  });

  for (const path of [
    '..',
    'a/../../b',
    '/etc',
    'C:\\x',
    'c:x',
    '\\\\host\\share',
    '..\\x',
    '~/x',
    '**/../x',
    '!../x',
    '{a,..}/b',
  ]) {
    it(`refuses the path ${path} wherever a path goes`, () => {
      const scope = { allowed: [path], prohibited: [path], may_change_checks: [path] };
      const { faults } = validate({ ...check({ cwd: path }), scope, tasks: [task('A', { scope: [path] })] });
      assert.equal(faults.filter(({ message }) => message.includes('outside the repository')).length, 5);
    });
  }

  it('lets a path climb from the project folder as far as the top', () => {
    valid(check({ cwd: '../..' }), { folder: 'apps/web' });
    assert.equal(validate(check({ cwd: '../../..' }), { folder: 'apps/web' }).faults.length, 1);
  });

  it("reads Windows separators, and keeps a glob's escapes", () => {
    const { scope } = valid({ scope: { allowed: ['src\\csv\\**', 'app/\\[id\\]/*', '..notes', 'a/../b'] } });
    assert.deepEqual(scope.allowed, ['src/csv/**', 'app/\\[id\\]/*', '..notes', 'a/../b']);
  });

  it('finds faults of meaning behind faults of shape', () => {
    const { faults } = validate({
      limits: { max_cost: 'lots' },
      tasks: [
        task('A', { depends_no: ['B'], deliverable: 7 }),
        task('B', { depends_on: ['A'], check_ids: null, predicate_ids: ['x'] }),
      ],
    });
    assert.deepEqual(
      faults.map(({ path }) => pathName(path)),
      [
        'limits.max_cost',
        'tasks[0].depends_no',
        'tasks[0].deliverable',
        'tasks[1].predicate_ids[0]',
        'tasks[0].depends_no',
      ],
    );
    assert.match(faults.at(-1)?.message ?? '', /cycle: A -> B -> A/);
  });

  it('shows each separate cycle, without the tasks that only lead to it', () => {
    const graph = { S: ['A'], A: ['B'], B: ['C'], C: ['A'], X: ['Y'], Y: ['X'] };
    const { faults } = validate({ tasks: Object.entries(graph).map(([id, depends_on]) => task(id, { depends_on })) });
    assert.deepEqual(
      faults.map(({ message }) => /cycle: (.*?)\./.exec(message)?.[1]),
      ['A -> B -> C -> A', 'X -> Y -> X'],
    );
  });

  it('takes a chain of 1,000 tasks, and shortens the cycle that closes it', () => {
    const chain = (last: number[]) =>
      Array.from({ length: 1000 }, (_, n) => task(n, { depends_on: n < 999 ? [n + 1] : last }));
    assert.equal(valid({ tasks: chain([]) }).tasks.length, 1000);
    assert.match(validate({ tasks: chain([0]) }).faults[0]?.message ?? '', /9 -> \(981 more\) -> 991/);
  });

  it('makes the objective the one task, with every check', () => {
    assert.deepEqual(
      valid({ tasks: [], goal_id: null }),
      contractFor('Export', [commandCheck('unit', ['npm', 'test'])]),
    );
  });

  const SCOPES: [scope: string[], needsCheck: boolean][] = [
    [['README.md', 'docs/**', '!docs/old/**'], false],
    [['**/*.{md,rst}', 'CHANGELOG', 'README*', 'pkg\\doc\\usage.txt', 'docs/'], false],
    [['README.md', 'src/**'], true],
    [['*.{md,js}'], true],
    [['docs/conf.py'], true],
    [['src/history.*'], true],
    [['src/docs/**'], true],
    [['requirements.txt'], true],
    [['!src/**'], true],
  ];
  for (const [scope, needsCheck] of SCOPES) {
    it(`${needsCheck ? 'needs a' : 'needs no'} check for a task that may change ${scope.join(' ')}`, () => {
      const written = { objective: 'x', checks: [{ id: 'unit', command: ['true'] }] };
      const unchecked = task('A', { check_ids: [] });
      for (const more of [{ tasks: [{ ...unchecked, scope }] }, { tasks: [unchecked], scope: { allowed: scope } }]) {
        const { faults } = validateContract({ ...written, ...more }, { draft: true });
        assert.deepEqual(
          faults.map(({ path }) => path),
          needsCheck ? [['tasks', 0]] : [],
        );
      }
    });
  }

  it('leaves a criterion to the reviewer without a check, and stores the key only when it is set', () => {
    const criteria = [
      { id: 'AC-1', text: 't', review: true },
      { id: 'AC-2', text: 't', review: false, human: true },
    ];
    assert.deepEqual(validateContract({ objective: 'x', checks: [], criteria }, { draft: true }).contract?.criteria, [
      { id: 'AC-1', text: 't', check_ids: [], human: false, review: true },
      { id: 'AC-2', text: 't', check_ids: [], human: true },
    ]);
  });

  it('needs no check for an investigation, or where the contract has none', () => {
    assert.deepEqual(valid({ tasks: [task('A', { check_ids: null, investigate: true })] }).tasks[0]?.check_ids, []);
    assert.deepEqual(valid({ checks: [], tasks: [task('A', { check_ids: null })] }).checks, []);
  });

  it('reads the other spellings, and numbers as ids and words', () => {
    const { checks, tasks } = valid({
      checks: null,
      predicates: [{ id: 1, command: ['sleep', 2], runs: 3 }],
      tasks: [{ id: 7, deliverable: 'a', predicate_ids: [1, '1'] }],
    });
    assert.deepEqual(checks, [{ ...commandCheck('1', ['sleep', '2']), runs: 3, required_passes: 3 }]);
    assert.deepEqual([tasks[0]?.id, tasks[0]?.check_ids], ['7', ['1']]);
  });

  for (const key of ['iterations', 'count', 'at_least']) {
    it(`reads a count from ${key}`, () => {
      const { checks } = valid({ checks: [{ id: 'n', kind: 'count', [key]: 3 }] });
      assert.deepEqual(checks, [{ kind: 'count', id: 'n', iterations: 3 }]);
    });
  }

  it('gives a planner no say in the limits', () => {
    assert.deepEqual(valid({ limits: { max_cost: 1000 } }, { draft: true }).limits, {});
    assert.doesNotMatch(JSON.stringify(z.toJSONSchema(DRAFT_CONTRACT_SCHEMA)), /"limits"|predicate/);
  });
});
