// What a contract can ask for, with real commands as its checks.
import assert from 'node:assert/strict';
import {
  AGAIN,
  BROKEN,
  DONE,
  exits,
  FIX,
  FIXED,
  GOAL,
  graphOf,
  makes,
  PROJECT,
  type Result,
  succeeded,
  taskStatus,
  TEST,
  UNIT,
  waitsFor,
  type World,
  world,
} from '../support/world';

const ADDS = { id: 'adds', command: ['grep', '-q', 'a + b', 'src/sum.js'] };

function runContract(w: World, contract: object, ...flags: string[]): Promise<Result> {
  return w.belay('run', '--from', w.contract({ checks: [ADDS], ...contract }), ...flags);
}

describe('a check', () => {
  for (const [required_passes, outcome] of [
    [2, 'succeeded'],
    [3, 'blocked'],
  ] as const) {
    it(`that fails one run in three leaves the run ${outcome} when ${required_passes} must pass`, async () => {
      const w = world({ worker: [AGAIN] });
      const script = 'echo >> "$0"; test $(($(wc -l < "$0") % 3)) != 2';
      const flaky = { id: 'flaky', command: ['sh', '-c', script, w.outside('tally', '')], runs: 3, required_passes };
      assert.equal((await runContract(w, { checks: [flaky] })).outcome, outcome);
    });
  }

  it('reads a metric, and a better one is progress until it meets its bound', async () => {
    const turns = [400, 300, 200, 120].map((ms) => ({ write: { 'speed.txt': `p95=${ms}\n` }, reply: DONE }));
    const w = world({ worker: turns }, { files: { 'speed.txt': 'p95=500\n' } });
    const speed = { id: 'speed', kind: 'metric', command: ['cat', 'speed.txt'], pattern: 'p95=(\\d+)', at_most: 120 };
    const run = await runContract(w, { checks: [speed] });
    succeeded(run);
    assert.equal(run.usage.iterations, 4);
  });

  it('counts iterations, and alone leaves the run unchecked', async () => {
    const w = world({ worker: [AGAIN] });
    const run = await runContract(w, { checks: [{ id: 'thrice', kind: 'count', iterations: 3 }] });
    succeeded(run);
    assert.deepEqual(
      [run.usage.iterations, run.assurance.checks, run.json.labels],
      [3, false, ['unchecked', 'not shown by a test']],
    );
  });

  it('that times out is unknown, and blocks its task without a review', async () => {
    const w = world({ worker: [FIX] });
    const slow = { id: 'slow', command: ['sleep', '600'], timeout_seconds: 0.1 };
    const run = await runContract(w, { checks: [slow] });
    exits(run, 4);
    assert.deepEqual([run.checks[0]?.result, w.calls().map(({ role }) => role)], ['unknown', ['worker']]);
  });
});

describe('a contract', () => {
  for (const [what, check] of Object.entries({
    'a missing folder': { ...UNIT, cwd: 'nope' },
    'a missing program that no task may write': { id: 'unit', command: ['./verify.sh'] },
  })) {
    it(`is refused before any call when its check names ${what}`, async () => {
      const w = world({ worker: [FIX] });
      exits(await w.belay('run', '--from', w.contract({ checks: [check], scope: { allowed: ['src/**'] } })), 2);
      assert.deepEqual(w.calls(), []);
    });
  }

  it('may run a check in a folder that its scope names and a task is to make', async () => {
    const w = world({ worker: [{ write: { 'app/made': '' }, reply: DONE }] });
    const checks = [{ id: 'made', command: ['test', '-e', 'made'], cwd: 'app' }];
    succeeded(await w.belay('run', '--from', w.contract({ checks, scope: { allowed: ['app/**'] } })));
  });

  it('keeps what is prohibited when a fragment amends only what is allowed', async () => {
    const w = world({ worker: [{ reply: { status: 'blocked' } }, FIX] });
    const { id } = await w.belay(
      'run',
      '--from',
      w.contract({ scope: { allowed: ['a'], prohibited: ['src/sum.js'] } }),
    );
    exits(await w.belay('amend', id, '--from', w.outside('more.yaml', 'scope: { allowed: [src] }')), 0);
    waitsFor(await w.belay('resume'), 'scope');
  });

  it('with success_mode any ends on the first check to turn green, and skips the other tasks', async () => {
    const w = world({ 'worker:A': [{ reply: { status: 'blocked', summary: 'No way in.' } }], 'worker:B': makes('B') });
    const run = await runContract(w, { ...graphOf({ A: [], B: [], C: [] }), success_mode: 'any' });
    succeeded(run);
    assert.deepEqual(
      ['A', 'B', 'C'].map((id) => taskStatus(run, id)),
      ['skipped', 'done', 'skipped'],
    );
  });

  it('holds a side effect at its gate, and names the earlier run that used the same key', async () => {
    const w = world({ worker: [AGAIN] });
    const upload = { description: 'Upload a sample', approval_gate: 'staging', idempotency_key: 'sample-1' };
    const contract = {
      approval_gates: [{ id: 'staging', description: 'Writes to the staging bucket' }],
      tasks: [{ id: 'T1', deliverable: GOAL, check_ids: ['adds'], side_effects: [upload] }],
    };
    const first = await runContract(w, contract);
    assert.equal(w.calls().length, 0);
    succeeded(await w.decide(first, 'side_effect', 'approve'));

    const second = await runContract(w, contract);
    assert.match(second.json.decisions[0].detail, new RegExp(`${first.id} already recorded`));
    exits(await w.decide(second, 'side_effect', 'deny'), 4);
    assert.equal(w.calls('worker').length, 1);
  });

  it('has its human criteria signed, for the tree that the person saw and no other', async () => {
    const w = world({ worker: [FIX] });
    const waiting = await runContract(w, { criteria: [{ id: 'AC-1', text: 'It reads well', human: true }] });
    w.write('src/sum.js', `// Edited after the review.\n${FIXED}`);
    const again = await w.decide(waiting, 'attestation', 'attest');
    waitsFor(again, 'attestation');
    assert.notEqual(again.tree, waiting.tree);

    const run = await w.decide(again, 'attestation', 'attest');
    succeeded(run);
    assert.deepEqual([run.usage.iterations, run.usage.reviews], [1, 2]);
  });

  it('keeps its usage over restarts, and goes on only under a higher total', async () => {
    const usage = { tokens: 100, cost_usd: 1 };
    const w = world({ 'worker:A': makes('A', { usage }), 'worker:B': makes('B', { usage }) });
    const stopped = await runContract(w, graphOf({ A: [], B: ['A'] }), '--max-iterations', '1', '--max-cost', '2');
    exits(stopped, 5);
    assert.match(stopped.reason, /--max-iterations/);
    exits(await w.belay('resume', '--note', 'Try harder'), 5);

    const spent = await w.belay('resume', '--max-iterations', '2');
    exits(spent, 5);
    assert.match(spent.reason, /--max-cost/);

    const run = await w.belay('resume', '--max-cost', '3');
    succeeded(run);
    assert.deepEqual(
      w.calls().map(({ role, task }) => task ?? role),
      ['A', 'B', 'reviewer'],
    );
    assert.deepEqual([run.usage.tokens, run.usage.cost_usd, run.json.usage.partial], [200, 2, true]);
  });
});

describe('a suite that is red at the start', () => {
  it('may keep exactly its old failures, and the result says so', async () => {
    const keepsZero = "test('keeps zero', () => assert.equal(sum(1, 0), 1));\n";
    const w = world(
      {
        worker: [
          { write: { 'src/sum.js': 'exports.sum = () => 0;\n' }, reply: DONE },
          { write: { 'src/sum.js': `// Subtracts.\n${BROKEN}` }, reply: DONE },
        ],
      },
      { files: { ...PROJECT, 'test/sum.test.js': TEST + keepsZero }, config: { checks: [UNIT] } },
    );
    const waiting = await w.belay('run', 'Comment sum', '--preset', 'quick');
    assert.equal(w.calls().length, 0);

    const run = await w.decide(waiting, 'baseline', 'tolerate');
    succeeded(run);
    assert.deepEqual(
      [run.usage.iterations, run.checks[0]?.result, run.json.labels],
      [2, 'fail', ['old failures tolerated', 'not shown by a test']],
    );
  });
});
