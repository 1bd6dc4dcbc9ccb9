// The rows of the proof, through the built command line and with a reviewer that approves anything.
import assert from 'node:assert/strict';
import { BROKEN, DONE, exits, FIXED, PROJECT, type Result, succeeded, TEST, waitsFor, world } from '../support/world';

const ZERO = TEST.replace('adds', 'keeps a number').replace('2, 3), 5', '2, 0), 2');
/** No test shows the fault yet. */
const GREEN = { ...PROJECT, 'test/sum.test.js': ZERO };
const WEAK = TEST.replace('assert.equal(sum(2, 3), 5)', 'assert.ok(sum(2, 3))');
const rowOf = (run: Result, id: string) => run.json.proof.find((row: { id: string }) => row.id === id);

describe('the proof', () => {
  it('sends back a test that passes without the change, and ties the mended one to its criterion', async () => {
    const reply = { ...DONE, proves: [{ criterion: 'AC-1', tests: ['adds'] }] };
    const worker = [
      { write: { 'src/sum.js': FIXED, 'test/adds.test.js': WEAK }, reply },
      { write: { 'test/adds.test.js': TEST }, reply },
    ];
    const w = world({ worker }, { files: GREEN });
    const criteria = ['sum adds', 'sum is quick'].map((text, at) => ({
      id: `AC-${at + 1}`,
      text,
      check_ids: ['unit'],
    }));
    const run = await w.belay('run', '--from', w.contract({ criteria }));
    succeeded(run);
    assert.match(w.calls('worker')[1]?.prompt ?? '', /These new tests pass without it too: adds/);
    assert.equal(rowOf(run, 'fails-before').text, 'Failing on an assertion before, and passing now: adds.');
    assert.deepEqual(run.json.criteria, [
      { id: 'AC-1', state: 'met', tests: ['adds'] },
      { id: 'AC-2', state: 'none', tests: [] },
    ]);
  });

  it('lets a change that no test shows succeed with a label, unless a failing test is required', async () => {
    const script = { worker: [{ write: { 'src/sum.js': FIXED }, reply: DONE }] };
    const run = await world(script, { files: GREEN }).quick();
    succeeded(run);
    assert.deepEqual([rowOf(run, 'fails-before').state, run.usage.iterations], ['none', 1]);
    assert.ok(run.json.labels.includes('not shown by a test'));

    const strict = await world(script, { files: GREEN, config: { proof: { require_failing_test: true } } }).quick();
    exits(strict, 4);
    assert.equal(rowOf(strict, 'fails-before').state, 'unmet');
  });

  it("believes the runner's report against its exit code, and accepting that waives the row", async () => {
    const leaves = `${BROKEN}exports.sum = () => process.exit(0);\n`;
    const w = world({ worker: [{ write: { 'src/sum.js': leaves }, reply: DONE }] });
    const waiting = await w.quick();
    waitsFor(waiting, 'guard');
    assert.equal(rowOf(waiting, 'tests').state, 'unmet');
    const run = await w.decide(waiting, 'guard', 'accept', 'It is meant to leave');
    assert.equal(rowOf(run, 'tests').state, 'waived');
  });
});
