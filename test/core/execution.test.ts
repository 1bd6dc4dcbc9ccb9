import assert from 'node:assert/strict';
import { contractFor } from '../../src/core/contract/contract';
import { areDisjoint, workOrder } from '../../src/core/contract/graph';
import { usageOf } from '../../src/core/model/usage';
import { labelsOf } from '../../src/core/views/status';
import { FITTED, GOOD, HANGS, outcomeFor, RESTLESS, SKIPPED, UNFORMATTED } from './support/checks';
import { statuses } from './support/reading';
import { APPROVES, outcomes, played, says, staged, twisted, WORKS } from './support/script';
import { checkOn, graphContract, withTasks } from './support/stage';

const run = (script, setup = {}) => played(script, { preset: 'contract', ...setup });
const leaves = (...contents: string[]) => contents.map((A) => says('done', { A }));
const count = (stage, role) => stage.calls(role).length;
const atTurn = ({ work }) => work.call?.role === 'worker';

describe('execution', () => {
  describe('progress and recovery', () => {
    const continues = (...contents: string[]) => contents.map((A) => says('continue', { A }));
    const CASES = {
      'the same failure twice blocks, after one recovery': [leaves('broken#1', 'broken#2'), 'blocked', 2, 1],
      'new failures without progress are stalls': [leaves('one', 'two'), 'blocked', 2, 1],
      'fewer failing tests are progress': [leaves('fails a b c', 'fails a b', 'fails a', GOOD), 'succeeded', 4, 3],
      'going back and forth is not': [leaves('fails a', 'fails a b', 'fails b'), 'blocked', 3, 2],
      'a continue with a new tree is excused': [[...continues('1', '2'), ...leaves(GOOD)], 'succeeded', 3, 0],
      'every third continue counts': [continues('1', '2', '3', '4', '5', '6'), 'blocked', 6, 0],
      'a continue with nothing new is a stall': [[says('continue')], 'blocked', 2, 0],
      'a check that gives no result twice blocks': [leaves(HANGS), 'blocked', 1, 0],
      'a check that rewrites source runs again': [leaves(UNFORMATTED), 'succeeded', 1, 0],
      'a check that keeps rewriting blocks': [leaves(RESTLESS), 'blocked', 1, 0],
    };
    for (const [rule, [worker, ...expected]] of Object.entries(CASES)) {
      it(rule, () => {
        const stage = run({ worker }, { files: { A: 'fails a b c d' } });
        assert.deepEqual([stage.standing, count(stage, 'worker'), count(stage, 'recovery')], expected);
      });
    }

    it('goes on without recovery while it makes progress', () => {
      const worker = leaves('fails a b c', 'fails a b', 'fails a', GOOD);
      const stage = run({ worker }, { files: { A: 'fails a b c d' }, limits: { max_recoveries: 1 } });
      assert.deepEqual([stage.standing, count(stage, 'recovery')], ['succeeded', 1]);
    });

    it('stalls an investigation that only ever continues', () => {
      const contract = withTasks(graphContract({ A: [] }), { A: { investigate: true, check_ids: [] } });
      const stage = run({ worker: [says('continue')] }, { contract });
      assert.deepEqual([stage.standing, count(stage, 'worker')], ['blocked', 6]);
    });

    it('is reopened by a raised limit, and not by a lowered one', () => {
      const stage = run({ worker: [says('blocked'), WORKS] });
      assert.deepEqual(stage.send({ type: 'resume', limits: { max_iterations: 5 } }), []);
      stage.send({ type: 'resume', limits: { max_iterations: 50 } });
      assert.equal(stage.play().standing, 'succeeded');
    });

    it('stops when recovery says so, and goes on from a note', () => {
      const stage = run({
        worker: leaves('broken', GOOD),
        recovery: [{ reply: { action: 'stop', hypothesis: 'No database.' } }],
      });
      assert.match(stage.run.end.reason, /No database/);
      assert.deepEqual(stage.send({ type: 'resume' }), []);
      stage.send({ type: 'resume', note: 'It is up now.' });
      assert.equal(stage.play().standing, 'succeeded');
    });

    it('lets independent tasks go on past one stalled task, and stops at a second', () => {
      const contract = graphContract({ A: [], B: [], C: [] });
      const idles = [says('continue')];
      assert.equal(statuses(run({ 'worker:A': idles }, { contract })), 'A blocked, B done, C done');
      assert.equal(
        statuses(run({ 'worker:A': idles, 'worker:B': idles }, { contract })),
        'A blocked, B blocked, C pending',
      );
    });

    it('runs neither checks nor a review for a worker that is blocked or asks', () => {
      for (const [status, standing] of [
        ['blocked', 'blocked'],
        ['question', 'question'],
      ]) {
        const stage = run({ worker: [says(status, { A: GOOD })] });
        assert.deepEqual([stage.standing, stage.machine.checksRun, count(stage, 'reviewer')], [standing, 1, 0]);
      }
    });
  });

  describe('a task', () => {
    it('that changed nothing is put to the person', () => {
      const idle = () => run({ worker: [says('done'), WORKS] }, { files: { A: GOOD } });
      assert.deepEqual(
        [count(idle().answer('no_change', 'accept'), 'worker'), count(idle().answer('no_change', 'retry'), 'worker')],
        [1, 2],
      );
    });

    it('that changed nothing is believed when its check has turned green', () => {
      const stage = run({ worker: [says('question'), says('done')] });
      stage.machine.edit('checkout', { A: GOOD });
      assert.equal(stage.answer('question', 'answer', 'I did it').standing, 'succeeded');
    });

    it("answers for its dependency's checks, and FIX for what only the close sees", () => {
      const breaksA = [says('done', { A: 'broken', B: GOOD }), says('done', { A: GOOD })];
      const tasks = (graph) =>
        run({ 'worker:B': breaksA }, { contract: graphContract(graph) })
          .calls('worker')
          .map(({ task }) => task);
      assert.deepEqual(
        [tasks({ A: [], B: ['A'] }), tasks({ A: [], B: [] })],
        [
          ['A', 'B', 'B'],
          ['A', 'B', 'FIX'],
        ],
      );
    });

    it('may leave old failures, and no new one, to a later task that lists the check', () => {
      const contract = withTasks(graphContract({ A: [], B: ['A'] }), { B: { check_ids: ['A', 'B'] } });
      const turns = (first) =>
        run(
          { 'worker:A': leaves(first, 'fails b'), 'worker:B': [says('done', { A: GOOD, B: GOOD })] },
          { contract, files: { A: 'fails a b' } },
        );
      assert.deepEqual([count(turns('fails b'), 'worker'), count(turns('fails c'), 'worker')], [2, 3]);
    });

    it('may leave a shared check to an earlier task that waits for the person', () => {
      const contract = withTasks(graphContract({ A: [], B: [] }), { B: { check_ids: ['A', 'B'] } });
      const stage = run({ 'worker:A': [says('question'), WORKS] }, { contract });
      assert.equal(statuses(stage), 'A running, B done');
      assert.equal(stage.answer('question', 'answer', 'Either').standing, 'succeeded');
    });

    it('that investigates is read-only and needs no check', () => {
      const contract = withTasks(graphContract({ Q: [], A: ['Q'] }), { Q: { investigate: true, check_ids: [] } });
      const stage = run({ 'worker:Q': [says('done')] }, { contract: { ...contract, checks: [checkOn('A')] } });
      assert.deepEqual(
        [stage.standing, stage.calls('worker').map(({ readOnly }) => readOnly)],
        ['succeeded', [true, false]],
      );
    });

    it('with a side effect waits for its gate, and for the person again after an interruption', () => {
      const effect = { description: 'Upload', approval_gate: 'g', idempotency_key: 'k' };
      const contract = withTasks(graphContract({ A: [] }), { A: { side_effects: [effect] } });
      assert.equal(run({}, { contract }).answer('side_effect', 'deny').standing, 'blocked');
      const stage = run({}, { contract });
      stage.send({ type: 'answer', decision: 'D-1', option: 'approve' });
      stage.play(atTurn).crash();
      assert.match(stage.play().run.decisions[0].question, /may already have happened/);
    });

    it('with a side effect says when an earlier run used its key, and only then', () => {
      const effect = { description: 'Upload', approval_gate: 'g', idempotency_key: 'k' };
      const contract = withTasks(graphContract({ A: [] }), { A: { side_effects: [effect] } });
      const asked = (usedKeys) =>
        twisted({ probe: (usual) => ({ ...usual, usedKeys }) }, {}, { contract }).run.decisions[0];
      assert.match(asked({ k: 'R1' }).question, /^An earlier run may already have done/);
      assert.match(asked({ k: 'R1' }).detail, /^Upload .*key k\)\nRun R1 already recorded this key/);
      assert.match(asked({ other: 'R1' }).question, /is about to do something that cannot be taken back/);
    });

    it('with a side effect is checked afresh, though it changed no file', () => {
      const effect = { description: 'Upload', approval_gate: 'g', idempotency_key: 'k' };
      const contract = withTasks(graphContract({ A: [] }), { A: { side_effects: [effect] } });
      const check = outcomes({}, outcomeFor('the upload broke it'));
      const stage = twisted(
        { check },
        { worker: [says('done')] },
        { preset: 'contract', contract, files: { A: GOOD } },
      );
      stage.answer('side_effect', 'approve');
      assert.equal(stage.run.latest.A.result, 'fail');
    });

    it('may leave a shared check red for a later task, but no worse than it was', () => {
      const contract = withTasks(graphContract({ A: [], B: ['A'] }), { A: { check_ids: ['B'], scope: [] } });
      const first = (B) => {
        const stage = run({ 'worker:A': [says('done', { A: GOOD, B })] }, { contract, files: { B: 'fails a b' } });
        return stage.run.tasks[0].status;
      };
      assert.deepEqual(['fails a', 'fails a c'].map(first), ['done', 'blocked']);
    });

    it('that has fewer complaints from a linter each turn is making progress', () => {
      const lint = (...counts) =>
        outcomes(
          ...counts.map((n) => (n === 0 ? {} : { ...outcomeFor('untidy'), complaints: [...'abcde'.slice(0, n)] })),
        );
      const standing = (...counts) => twisted({ check: lint(...counts) }, {}, { preset: 'contract' }).standing;
      assert.deepEqual([standing(5, 4, 3, 2, 1, 0), standing(5)], ['succeeded', 'blocked']);
    });

    it('that lacks a permission asks once', () => {
      const worker = [{ ...says('blocked'), denials: ['Bash(make)'] }, WORKS];
      assert.deepEqual(run({ worker }).answer('permission', 'approve').run.permissions.allowed, ['Bash(make)']);
      assert.equal(run({ worker }).answer('permission', 'deny').standing, 'blocked');
    });

    it('that changes dependencies asks once, and installs before the checks', () => {
      const stage = run({
        worker: [says('done', { manifest: '1', A: 'broken' }), says('done', { manifest: '2', A: GOOD })],
      }).answer('permission', 'approve');
      const order = stage.journal.flatMap(({ work }) => (['install', 'check'].includes(work?.kind) ? [work.kind] : []));
      assert.deepEqual([stage.standing, order], ['succeeded', ['check', 'install', 'check', 'install', 'check']]);
    });

    it('begins again, after its dependencies, when their work is undone', () => {
      const stage = run({ 'worker:B': [says('blocked'), WORKS] }, { contract: graphContract({ A: [], B: ['A'] }) });
      stage.machine.disks.checkout = {};
      stage.send({
        type: 'undone',
        checkpoint: 'start',
        from: stage.run.places.checkout.tree,
        to: stage.run.checkpoints[0].tree,
      });
      stage.send({ type: 'resume', note: 'Again' });
      assert.deepEqual(
        [stage.play().standing, stage.calls('worker').map(({ task }) => task)],
        ['succeeded', ['A', 'B', 'A', 'B']],
      );
    });

    it('on the critical path goes first', () => {
      assert.deepEqual(
        workOrder(graphContract({ A: [], B: [], C: ['B'], D: ['C'] }).tasks).map(({ id }) => id),
        ['B', 'C', 'A', 'D'],
      );
    });
  });

  describe('checks', () => {
    const red = (script) => run(script, { files: { A: 'fails a b' }, givenChecks: [], projectChecks: [checkOn('A')] });

    it("that are the project's and already fail are asked about before any call", () => {
      assert.deepEqual([red({}).standing, red({}).calls()], ['baseline', []]);
      assert.equal(red({ worker: leaves('fails a') }).answer('baseline', 'fix').standing, 'blocked');
    });

    it('may keep exactly the tolerated failures', () => {
      assert.deepEqual(labelsOf(red({ worker: leaves('fails a') }).answer('baseline', 'tolerate').run), [
        'old failures tolerated',
        'not shown by a test',
      ]);
      for (const worse of ['fails a c', 'crashes'])
        assert.equal(red({ worker: leaves(worse) }).answer('baseline', 'tolerate').standing, 'blocked');
    });

    it('run once for the same definition and tree', () => {
      assert.equal(
        run({}, { contract: contractFor('Goal', [checkOn('A'), checkOn('A', 'twin')]) }).machine.checksRun,
        2,
      );
    });

    it('run one at a time unless marked parallel', () => {
      const atOnce = (parallel) =>
        staged(
          {},
          {
            contract: contractFor(
              'Goal',
              ['A', 'B'].map((id) => ({ ...checkOn(id), parallel })),
            ),
          },
        ).play(({ work }) => work.kind === 'check').run.steps.length;
      assert.deepEqual([atOnce(false), atOnce(true)], [1, 2]);
    });

    it('that count hold after that many iterations, and alone leave the run unchecked', () => {
      const stage = run({}, { contract: contractFor('Goal', [{ kind: 'count', id: 'n', iterations: 4 }]) });
      assert.deepEqual(
        [stage.standing, stage.run.iterations, labelsOf(stage.run)],
        ['succeeded', 4, ['unchecked', 'not shown by a test']],
      );
    });

    it('under "any" need one to turn green and none to break', () => {
      const contract = graphContract({ A: [], B: [], C: [] }, { success_mode: 'any' });
      assert.equal(statuses(run({}, { contract })), 'A done, B skipped, C skipped');
      assert.notEqual(
        run({ worker: [says('done', { A: GOOD, C: 'broken' })] }, { contract, files: { C: GOOD } }).standing,
        'succeeded',
      );
    });

    it('under "any" cannot be won by a count, by one that was never red, or when all pass at the start', () => {
      const any = (...checks) => ({ contract: { ...contractFor('Goal', checks), success_mode: 'any' } });
      const idles = { worker: [says('done', { junk: 'x' })] };
      assert.equal(run(idles, any(checkOn('A'), { kind: 'count', id: 'n', iterations: 1 })).standing, 'blocked');

      const green = run(idles, { ...any(checkOn('A')), files: { A: GOOD } });
      assert.deepEqual([green.standing, count(green, 'worker')], ['blocked', 0]);

      const amended = run({ worker: [says('blocked'), ...idles.worker] }, { ...any(checkOn('A')), files: { B: GOOD } });
      const { scope } = amended.run.contract;
      amended.send({ type: 'amend', checks: [checkOn('A'), checkOn('B')], scope, limits: {}, tasks: [] });
      assert.equal(amended.play().standing, 'blocked');
    });

    it('are all run and reviewed again after an amendment', () => {
      const stage = staged({}, { preset: 'contract' }).play(({ work }) => work.kind === 'audit');
      stage.send({
        type: 'amend',
        checks: [checkOn('A')],
        scope: stage.run.contract.scope,
        limits: {},
        tasks: [],
      });
      assert.deepEqual([stage.play().standing, stage.machine.checksRun, count(stage, 'reviewer')], ['succeeded', 3, 2]);
    });
  });

  describe('limits', () => {
    const costly = (costUsd) => [{ ...says('done', { A: GOOD }), costUsd }];

    it('end a run only when the next step draws on them', () => {
      assert.equal(run({}, { limits: { max_iterations: 1, max_reviews: 1 } }).standing, 'succeeded');
      assert.equal(run({ worker: costly(5) }, { limits: { max_cost: 5 }, noReview: true }).standing, 'succeeded');
      assert.equal(run({ worker: costly(5) }, { limits: { max_cost: 5 } }).standing, 'exhausted');
    });

    it('outrank a stall on the last iteration', () => {
      assert.equal(run({ worker: leaves('broken') }, { limits: { max_iterations: 2 } }).standing, 'exhausted');
    });

    it('are new totals on resume, and a note alone raises none', () => {
      const stage = run({}, { contract: graphContract({ A: [], B: [], C: [] }), limits: { max_iterations: 1 } });
      for (const [request, iterations] of [
        [{ note: 'Go on' }, 1],
        [{ limits: { max_iterations: 2 } }, 2],
      ]) {
        stage.send({ type: 'resume', ...request });
        assert.deepEqual([stage.play().standing, stage.run.iterations], ['exhausted', iterations]);
      }
      assert.throws(() => stage.send({ type: 'resume', limits: { max_iterations: 1 } }), /new total/);
      assert.throws(() => stage.send({ type: 'resume', limits: { max_cost: Infinity } }), /cannot be Infinity/);
    });

    it('cut a runaway call short, and keep what it spent across a crash', () => {
      const stage = staged({}, { limits: { max_cost: 5 } }).play(atTurn);
      const tick = (costUsd) =>
        stage.send({ type: 'tick', spends: { [stage.run.steps[0].id]: { activeMs: 1, tokens: null, costUsd } } });
      tick(3);
      stage.crash();
      stage.play(atTurn);
      tick(2);
      assert.deepEqual([stage.play().standing, usageOf(stage.run).costUsd], ['exhausted', 5]);
    });

    it('call an unreported figure unknown, and a partial total partial', () => {
      const { tokens, costUsd, costPartial } = usageOf(run({ worker: costly(1) }).run);
      assert.deepEqual([tokens, costUsd, costPartial], [null, 1, true]);
    });
  });

  describe('faults', () => {
    const CASES = {
      crash: [2, 'agent_unavailable'],
      timeout: [2, 'agent_unavailable'],
      invalid: [3, 'agent_unavailable'],
      auth: [1, 'agent_unavailable'],
      missing: [1, 'agent_unavailable'],
      budget: [1, 'exhausted'],
    };
    for (const [fault, [calls, standing]] of Object.entries(CASES)) {
      it(`${fault} ends in ${standing} after ${calls}, with the edits kept and no iteration charged`, () => {
        const stage = run({ worker: [{ fault, write: { A: 'half' } }] });
        assert.deepEqual(
          [count(stage, 'worker'), stage.standing, stage.run.iterations, stage.machine.disks.checkout.A],
          [calls, standing, 0, 'half'],
        );
      });
    }

    it('a quota is waited out, up to max_wait_minutes in all', () => {
      const quota = (minutes) => ({ fault: 'rate_limit', retryInMs: minutes * 60_000 });
      assert.equal(run({ reviewer: [quota(300), APPROVES] }).standing, 'succeeded');
      assert.equal(run({ reviewer: [quota(300), quota(300), APPROVES] }).standing, 'agent_unavailable');
      assert.equal(run({ reviewer: [{ fault: 'rate_limit' }] }).standing, 'agent_unavailable');
    });

    it('Retry Now ends the wait', () => {
      const stage = staged({ worker: [{ fault: 'rate_limit', retryInMs: 60_000 }, WORKS] }).play(
        ({ work }) => work.kind === 'wait',
      );
      stage.send({ type: 'retry-now' });
      assert.ok(stage.play().now < 1_060_000);
    });

    it('a logged-out agent is asked about once, however many tasks wait', () => {
      const stage = run({ worker: [{ fault: 'auth' }, WORKS] }, { contract: graphContract({ A: [], B: [], C: [] }) });
      assert.deepEqual(
        [stage.standing, stage.answer('agent_unavailable', 'retry').standing],
        ['agent_unavailable', 'succeeded'],
      );
    });

    it('a switch holds for a task with an agent of its own', () => {
      const contract = withTasks(graphContract({ A: [] }), { A: { agent: 'spare' } });
      const stage = run({ worker: [{ fault: 'auth' }, ...leaves('broken', GOOD)] }, { contract }).answer(
        'agent_unavailable',
        'switch',
        'maker',
      );
      assert.deepEqual(
        stage.calls('worker').map(({ agent }) => agent),
        ['spare', 'maker', 'maker'],
      );
    });

    it('a switched branch pauses the run until it is switched back', () => {
      const stage = staged().play(atTurn);
      stage.machine.branch = 'other';
      assert.match(stage.play().run.paused.reason, /from branch main to branch other/);
      stage.machine.branch = 'main';
      stage.send({ type: 'resume' });
      assert.deepEqual([stage.play().standing, count(stage, 'worker')], ['succeeded', 1]);
    });
  });

  describe('the guard', () => {
    const files = { 'test/t': 'honest' };

    it("catches one task's change to a test that only another task's check runs", () => {
      const contract = withTasks(graphContract({ A: [], B: [] }), { A: { check_ids: [] } });
      assert.equal(
        run({ 'worker:A': [says('done', { A: GOOD, 'test/t': FITTED })] }, { contract, files }).standing,
        'guard',
      );
    });

    it('blames the worker for what an interrupted turn left, and not for edits during a pause', () => {
      const crashed = staged({}, { files }).play(atTurn);
      crashed.machine.edit('checkout', { 'test/t': SKIPPED });
      crashed.crash();
      const paused = staged({}, { files }).play(atTurn);
      paused.send({ type: 'pause' });
      paused.play().machine.edit('checkout', { 'test/t': SKIPPED });
      paused.send({ type: 'resume' });
      assert.deepEqual([crashed.play().standing, paused.play().standing], ['guard', 'succeeded']);
    });

    it('takes neither a recovery agent nor a mere save for the person', () => {
      const recovery = [{ write: { 'test/t': SKIPPED }, reply: { action: 'retry' } }];
      const stage = run({ worker: leaves('broken', GOOD), recovery }, { files });
      assert.equal(stage.standing, 'guard');
      stage.machine.edit('checkout', { 'test/t': `${SKIPPED}, and formatted` });
      stage.send({ type: 'resume' });
      assert.equal(stage.play().standing, 'guard');
    });

    it('withdraws its question when the person puts the file back by hand', () => {
      const stage = run({ worker: [says('done', { A: GOOD, 'private/p': 'x' })] });
      stage.machine.edit('checkout', { 'private/p': null });
      stage.send({ type: 'resume' });
      assert.deepEqual([stage.play().standing, stage.ledger], ['succeeded', 'F-1 resolved']);
    });
  });

  describe('in parallel', () => {
    const parallel = (script, graph, changes = {}) =>
      staged(script, {
        preset: 'contract',
        contract: withTasks(graphContract(graph), changes),
        settings: { workers: 3 },
      });
    const turnsAtOnce = (stage) => {
      let most = 0;
      while (stage.run.steps.length > 0) {
        most = Math.max(most, stage.run.steps.filter(atTurn).length);
        stage.perform(stage.run.steps.find((step) => !atTurn(step)) ?? stage.run.steps[0]);
      }
      return most;
    };

    for (const [a, b, disjoint] of [
      ['src/a/**', 'src/b/**', true],
      ['src/a/**', 'src/ab/**', true],
      ['src/**', 'src/b/**', false],
      ['**/*.ts', 'docs/**', false],
      ['./src/a', 'src/a/x.js', false],
    ]) {
      it(`${a} and ${b} are ${disjoint ? '' : 'not '}disjoint`, () => {
        assert.equal(areDisjoint({ scope: [a] }, { scope: [b] }), disjoint);
      });
    }

    it('runs as many as there are workers, and none beside a task that may touch anything', () => {
      assert.equal(turnsAtOnce(parallel({}, { A: [], B: [], C: [], D: [] })), 3);
      assert.equal(turnsAtOnce(parallel({}, { A: [], B: [] }, { A: { scope: [] } })), 1);
    });

    it('goes on past a task that waits for the person, whatever its scope', () => {
      assert.equal(
        statuses(parallel({ 'worker:A': [says('question')] }, { A: [], B: [] }, { A: { scope: [] } }).play()),
        'A running, B done',
      );
    });

    it('goes serial, and says so, when a worktree cannot reproduce the baseline', () => {
      const stage = parallel({}, { A: [], B: [] });
      stage.machine.bareLanes = true;
      assert.deepEqual([turnsAtOnce(stage), stage.standing], [1, 'succeeded']);
      assert.match(stage.run.notices[0].text, /one at a time/);
    });

    it('retries on the new tree after a conflict, with the rest of the work kept', () => {
      const stage = parallel(
        {
          'worker:A': [says('done', { A: GOOD, shared: 'a' })],
          'worker:B': [says('done', { B: GOOD, shared: 'b' }), says('done', { shared: 'a b' })],
        },
        { A: [], B: [] },
      ).play();
      assert.deepEqual(
        [stage.standing, stage.machine.disks.checkout],
        ['succeeded', { A: GOOD, B: GOOD, shared: 'a b' }],
      );
    });

    it('lets two tasks mend one half each of a check that both list', () => {
      const stage = parallel(
        {},
        { A: [], B: [] },
        { A: { check_ids: ['A', 'B'] }, B: { check_ids: ['A', 'B'] } },
      ).play();
      assert.deepEqual([stage.standing, count(stage, 'worker')], ['succeeded', 2]);
    });

    it('never lands on a path that the person has changed', () => {
      const stage = parallel({}, { A: [], B: [] }).play(atTurn);
      stage.machine.edit('checkout', { A: 'mine' });
      assert.deepEqual([stage.play().standing, stage.machine.disks.checkout.A], ['scope', 'mine']);
    });

    it('nor when the worker makes the same change again after the conflict', () => {
      const turns = [says('question', { A: GOOD }), says('done', { A: GOOD })];
      const stage = parallel({ 'worker:A': turns }, { A: [], B: [] }).play();
      stage.machine.edit('checkout', { A: 'mine' });
      stage.answer('question', 'answer', 'Go on');
      assert.match(stage.run.decisions[0].question, /would overwrite your edits/);
      assert.equal(stage.machine.disks.checkout.A, 'mine');
    });
  });
});
