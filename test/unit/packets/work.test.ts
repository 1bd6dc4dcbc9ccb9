import assert from 'node:assert/strict';
import type { Event } from '../../../src/core/events/evolve';
import type { AgentConfig } from '../../../src/core/model/agents';
import { taskOf } from '../../../src/core/model/lookup';
import type { Run } from '../../../src/core/model/run';
import { NO_TOOLCHAIN } from '../../../src/core/model/toolchain';
import { callTo } from '../../../src/core/rules/common/calls';
import { programAgent, vendorAgent } from '../../support/agent-call';
import { compose, contractWith, evidence, holds, raised, runAfter, turn, UNIT } from './sample';

const CONTRACT = contractWith({
  constraints: ['No new dependency'],
  non_goals: ['Subtraction'],
  criteria: [{ id: 'AC-1', text: 'Two and three make five', check_ids: ['unit'] }],
  scope: { allowed: ['src/**'], prohibited: ['src/billing/**'] },
  checks: [
    UNIT,
    { id: 'lint', command: ['npm', 'run', 'lint'] },
    { id: 'speed', kind: 'metric', command: ['bench'], pattern: 'p95=(\\d+)', at_most: 120 },
  ],
  approval_gates: [{ id: 'staging', description: 'Writes to the staging bucket' }],
  tasks: [
    { id: 'T0', deliverable: 'Find the operator', investigate: true },
    { id: 'base', deliverable: 'Tidy the module', check_ids: ['lint'] },
    {
      id: 'T1',
      deliverable: 'Correct the operator',
      depends_on: ['T0', 'base'],
      scope: ['src/sum/**'],
      check_ids: ['unit'],
    },
    {
      id: 'T2',
      deliverable: 'Upload a sample',
      check_ids: ['speed'],
      side_effects: [{ description: 'Upload', approval_gate: 'staging', idempotency_key: 'sample-1' }],
    },
  ],
});
const runWith = (...events: Event[]): Run => runAfter(events, { contract: CONTRACT });
const packetOf = async (...args: Parameters<typeof compose>): Promise<string> => (await compose(...args)).packet;

describe('what a worker is told that it may run', () => {
  const AGENTS: [AgentConfig, RegExp][] = [
    [vendorAgent('claude'), /any other to be refused/],
    [vendorAgent('claude', { permissions: 'auto' }), /judges each command/],
    [vendorAgent('claude', { permissions: 'full' }), /does not restrict/],
    [vendorAgent('codex'), /in a sandbox/],
    [programAgent('acp', ['agent']), /one plain command/],
  ];
  for (const [agent, limit] of AGENTS) {
    it(`is the grants, and ${limit.source}`, async () => {
      const run = runAfter([], {
        toolchain: {
          ...NO_TOOLCHAIN,
          grants: [
            ['npm', 'test'],
            ['make', 'lint'],
          ],
        },
      });
      Object.assign(run.setup.settings, { agents: { maker: agent }, prepare: [['npm', 'run', 'build']] });
      holds(await packetOf(run, 'worker'), ['- npm test …\n- npm run build …\n- chmod +x …\n- make lint\n', limit]);
      holds(await packetOf(run, 'worker', { readOnly: true }), [], ['## Commands']);
    });
  }

  it('does not grow with the members of a workspace', async () => {
    const grants = Array.from({ length: 200 }, (_, n) => ['npm', '-w', `member-${n}`, 'test']);
    const packet = await packetOf(runAfter([], { toolchain: { ...NO_TOOLCHAIN, grants } }), 'worker');
    holds(packet, ['member-0 ', 'and 142 more'], ['member-199']);
  });
});

describe("a worker's packet", () => {
  it('says which failures of a check were there before, whoever let them stand', async () => {
    const run = runWith();
    holds(await packetOf(run, 'worker'), [], ['failing before the run']);
    run.held = ['lint'];
    holds(await packetOf(run, 'worker'), [/check: lint[^`]*failing before the run/]);
  });

  it('sends no worker to restore a file for a finding that has none', async () => {
    const guard = { task: 'T1', rule: 'count-fell', replayed: false, originals: {} };
    const run = runWith(raised('F-1', { source: 'guard', file: null, line: null, quote: null, guard }));
    holds(
      await packetOf(run, 'worker', { findings: ['F-1'] }),
      ['Claim of F-1', 'Take its required action'],
      ['Restore'],
    );
  });

  it('has its own task and checks and those of its dependencies, and no others', async () => {
    const run = runWith(turn('T0', 'It is on line 1 of sum.js'), ...Array<Event>(5).fill(turn('base', 'Tidied')));
    run.latest.unit = evidence('fail', { summary: '1 of 2 tests failed', excerpt: 'expected 5, got -1' });
    holds(
      await packetOf(run, 'worker'),
      [
        ...['No new dependency', 'Subtraction', 'AC-1: Two and three', 'Correct the operator'],
        ...['may change: src/sum/**', 'must not change: src/billing/**', 'It is on line 1 of sum.js'],
        ...['npm test', '1 of 2 tests failed', 'expected 5, got -1', 'npm run lint', 'Writes to the staging bucket'],
      ],
      ['Upload a sample', 'bench', 'sample-1'],
    );
  });

  it('lists side effects only while their gate is open', async () => {
    holds(await packetOf(runWith(), 'worker', { task: 'T2' }), ['at most 120'], ['sample-1']);
    const approved = runWith({ type: 'gate-moved', task: 'T2', open: true });
    holds(await packetOf(approved, 'worker', { task: 'T2' }), ['key: sample-1', 'ask before anything else']);
  });

  it('makes an investigation read-only', async () => {
    holds(await packetOf(runWith(), 'worker', { task: 'T0' }), ['change no file'], ['may change', '## Checks']);
  });

  it('names the failures that are tolerated', async () => {
    const run = runWith();
    run.tolerated = ['unit'];
    run.baseline = { unit: evidence('fail', { tests: { total: 2, failed: 1, failing: ['parses dates'] } }) };
    holds(await packetOf(run, 'worker'), [/tolerates exactly those.*parses dates/]);
  });

  it('gives the findings to answer, the worst first, with rulings and what to restore', async () => {
    const guard = { task: 'T1', rule: 'test-skipped', replayed: false, originals: { 'src/sum.js': 'abc123' } };
    const run = runWith(
      raised('F-1'),
      raised('F-2', { source: 'guard', severity: 'H', guard }),
      raised('F-3'),
      { type: 'dispute-opened', finding: 'F-1', position: 'Inputs are numbers' },
      { type: 'dispute-upheld', finding: 'F-1', action: 'Throw on a string' },
    );
    holds(
      await packetOf(run, 'worker', { findings: ['F-1', 'F-2'] }),
      [
        '`responses`: F-2, F-1.',
        'required action: Throw on a string',
        'That action binds',
        'git show abc123:',
        'Restore',
      ],
      ['F-3'],
    );
  });

  it("passes on the engine's feedback, the diagnosis and the person's notes", async () => {
    const run = runWith(
      { type: 'turn-closed', task: 'T1', feedback: 'unit did not pass' },
      { type: 'recovery-given', task: 'T1', hypothesis: 'The sign is wrong' },
      { type: 'guidance-given', kind: 'note', text: 'Use UTF-16' },
    );
    holds(await packetOf(run, 'worker'), ['unit did not pass', 'The sign is wrong', 'Use UTF-16']);
  });

  it("says that an interrupted attempt's edits are still there, to that task alone", async () => {
    const start: Event = {
      type: 'step-started',
      work: { kind: 'agent', call: callTo(runWith(), 'worker', 'key', { task: 'T1' }) },
    };
    const run = runWith(start, { type: 'step-abandoned', stepId: 'S1' }, start);
    holds(await packetOf(run, 'worker'), ['still there']);
    holds(await packetOf(run, 'worker', { task: 'T2' }), [], ['still there']);
    holds(await packetOf(runWith(start), 'worker'), [], ['still there']);
  });

  it('is at most 1.2 times as long at iteration 30 as at iteration 10', async () => {
    const lengthAt = async (iterations: number): Promise<number> => {
      const numbers = Array.from({ length: iterations }, (_, n) => n);
      const history = numbers.flatMap((n): Event[] => [
        turn('T1', `Turn ${n}. ${'More detail. '.repeat(200 + n * 20)}`),
        { type: 'finding-answered', finding: 'F-1', by: 'worker', text: `Fixed in turn ${n}` },
      ]);
      const run = runWith(raised('F-1'), ...history);
      taskOf(run, 'T1').touched = Object.fromEntries(numbers.map((n) => [`src/file-${n}.js`, 'start']));
      return (await packetOf(run, 'worker', { findings: ['F-1'] })).length;
    };
    assert.ok((await lengthAt(30)) <= 1.2 * (await lengthAt(10)));
  });

  it('does not grow with the number of tasks', async () => {
    const packetAmong = (count: number): Promise<string> => {
      const ids = Array.from({ length: count }, (_, n) => `T${n}`);
      const contract = contractWith({
        checks: ids.map((id) => ({ id, command: ['check', id] })),
        criteria: ids.map((id) => ({ id, text: `${id} works`, check_ids: [id] })),
        tasks: ids.map((id, n) => ({
          id,
          deliverable: `Make ${id}`,
          check_ids: [id],
          depends_on: ids.slice(0, n).slice(-1),
        })),
      });
      return packetOf(runAfter([], { contract }), 'worker');
    };
    const few = await packetAmong(20);
    holds(few, ['T1 works'], ['T2 works']);
    assert.equal(await packetAmong(500), few);
  });
});

describe("the recovery role's packet", () => {
  it("has the task, the worker's account and only the checks that failed", async () => {
    const run = runWith(turn('T1', 'I swapped the operands'));
    run.latest = { unit: evidence('fail', { excerpt: 'expected 5, got 1' }), lint: evidence('pass') };
    holds(
      await packetOf(run, 'recovery'),
      ['Correct the operator', 'I swapped', 'expected 5, got 1'],
      ['npm run lint'],
    );
  });
});
