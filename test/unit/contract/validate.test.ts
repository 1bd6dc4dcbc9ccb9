import assert from 'node:assert/strict';
import * as z from 'zod';
import { commandCheck, type Contract, contractFor } from '../../../src/core/contract/contract';
import { pathName } from '../../../src/core/contract/faults';
import { DRAFT_CONTRACT_SCHEMA } from '../../../src/core/contract/schema';
import { validateContract } from '../../../src/core/contract/validate';
import { UNIT, task, check, type Options, REFUSED } from './refusals';

const validate = (more: object, options?: Options) =>
  validateContract({ objective: 'Export', checks: [UNIT], ...more }, options);

function valid(more: object, options?: Options): Contract {
  const { contract, faults } = validate(more, options);
  assert.deepEqual(faults, []);
  assert.ok(contract);
  return contract;
}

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
