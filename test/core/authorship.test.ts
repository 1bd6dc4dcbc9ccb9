import assert from 'node:assert/strict';
import { isUndone } from '../../src/core/views/status';
import { FITTED, GOOD, RESTLESS, SKIPPED, UNFORMATTED } from './support/checks';
import { at, codes, statuses } from './support/reading';
import { played, says, staged, WORKS } from './support/script';
import { WIPED } from './support/sighting';
import { graphContract } from './support/stage';

const files = { mine: 'notes\ndraft', A: 'broken\ndraft', 'test/t': 'honest\ndraft' };
const writes = (more) => [says('done', { A: GOOD, ...more })];
const checkout = (stage) => stage.machine.disks.checkout;
const unclear = (stage) => stage.run.unclear.map(({ path }) => path);

const resumed = (stage, more = {}) => stage.ask({ type: 'resume', ...more });

describe('whose a change is', () => {
  describe('a save during a turn', () => {
    const savingDuring = (worker, ...save) => {
      const stage = staged({ worker }, { files }).play(at('worker'));
      stage.save(...save);
      return stage.play();
    };

    it("is the person's, even outside the scope or as a skip", () => {
      for (const save of [
        ['private/p', 'theirs'],
        ['test/t', SKIPPED, 0],
      ]) {
        const stage = savingDuring(writes({}), ...save);
        assert.deepEqual([stage.standing, stage.ledger], ['succeeded', '']);
        assert.deepEqual([stage.run.changedPaths, stage.run.personalPaths], [['A'], [save[0]]]);
      }
    });

    it("leaves the worker's lines in that file to the run, so undo takes out those alone", () => {
      const stage = savingDuring(writes({}), 'A', 'theirs');
      assert.deepEqual([stage.run.changedPaths, checkout(stage).A], [['A'], `${GOOD}\ntheirs`]);
      stage.undo();
      assert.equal(checkout(stage).A, 'broken\ntheirs');
    });

    it("excuses no skip of the worker's, and outlasts its restoring", () => {
      const stage = savingDuring(writes({ 'test/t': SKIPPED }), 'test/t', 'theirs');
      stage.save('test/t', 'theirs, again');
      stage.send({ type: 'answer', decision: stage.run.decisions[0].id, option: 'restore' });
      stage.play(at('checkpoint'));
      assert.deepEqual([checkout(stage)['test/t'], codes(stage)], ['honest\ntheirs, again', []]);
    });

    it('that names only the file makes it unclear: the guard judges it, and undo leaves it', () => {
      const stage = staged({ worker: writes({ 'test/t': SKIPPED }) }, { files }).play(at('worker'));
      stage.send({ type: 'files-saved', paths: ['test/t'] });
      assert.deepEqual([stage.play().standing, unclear(stage), stage.run.changedPaths], ['guard', ['test/t'], ['A']]);
      stage.undo();
      assert.deepEqual(checkout(stage), { ...files, 'test/t': `${SKIPPED}\ndraft` });
    });

    it('is taken in once, and is not journalled while the run stands still', () => {
      const stage = savingDuring(writes({}), 'mine', 'theirs');
      assert.deepEqual([stage.run.places.checkout.typed, stage.save('mine', 'later')], [[], []]);
    });
  });

  describe("an edit on the worker's own line", () => {
    it('accepts nothing, and the person is warned of what restoring costs', () => {
      const stage = played({ worker: writes({ 'test/t': SKIPPED }) }, { files });
      stage.save('test/t', `${SKIPPED}, tidied`, 0);
      assert.deepEqual([resumed(stage).standing, codes(stage)], ['guard', ['overlap']]);
      assert.deepEqual(codes(resumed(stage)), ['overlap']);
    });

    it('is not restored over on an answer that was given before the warning', () => {
      const stage = played({ worker: writes({ 'test/t': SKIPPED }) }, { files });
      stage.save('test/t', `${SKIPPED}, tidied`, 0);
      stage.answer('guard', 'restore');
      assert.match(checkout(stage)['test/t'], /tidied/);
      assert.match(stage.run.decisions[0].detail, /Restoring it would take them out too/);
      assert.equal(stage.answer('guard', 'restore').standing, 'succeeded');
      assert.equal(checkout(stage)['test/t'], files['test/t']);
    });

    it('leaves a changed expectation to be decided, where one on another line is kept by restoring', () => {
      const [onIt, beside] = [[`${FITTED}, tidied`, 0], ['theirs']].map((edit) => {
        const stage = staged({ worker: writes({ 'test/t': FITTED }) }, { files }).play(at('reviewer'));
        stage.save('test/t', ...edit);
        return stage.play();
      });
      assert.match(onIt.run.decisions[0].detail, /overlap/);
      assert.equal(checkout(beside.answer('guard', 'restore'))['test/t'], 'honest\ntheirs');
    });
  });

  describe('a change during a check', () => {
    const editingDuring = (kind, edits, setup = {}) => {
      const stage = staged({}, { files, ...setup })
        .play(at('worker'))
        .play(at(kind));
      stage.machine.edit('checkout', edits);
      return stage.play();
    };

    it('is unclear in a file that the worker left alone, and the check runs again', () => {
      const stage = editingDuring('check', { mine: 'rewritten' });
      assert.deepEqual([stage.standing, unclear(stage), stage.machine.checksRun], ['succeeded', ['mine'], 3]);
      stage.undo();
      assert.deepEqual(checkout(stage), { ...files, mine: 'rewritten\ndraft' });
    });

    it('is judged by the guard, also at the close where no task answers for it', () => {
      assert.equal(editingDuring('check', { 'test/t': FITTED }).standing, 'guard');
      const contract = { ...graphContract({ A: [], B: [] }), tasks: graphContract({ A: [] }).tasks };
      const stage = staged({}, { files: { ...files, B: GOOD }, contract })
        .play(at('worker'))
        .play(at('checkpoint'));
      stage.play(at('check')).machine.edit('checkout', { 'test/t': FITTED });
      assert.equal(stage.play().standing, 'guard');
    });

    it("is the run's in the worker's own file", () => {
      const stage = played({ worker: writes({ A: UNFORMATTED }) }, { files });
      assert.deepEqual([stage.standing, unclear(stage)], ['succeeded', []]);
      stage.undo();
      assert.deepEqual(checkout(stage), files);
    });

    it('that comes on every run does not keep the check running for ever', () => {
      const stage = played({ worker: [says('done', { other: 'x' })] }, { files: { A: RESTLESS } });
      assert.equal(stage.standing, 'blocked');
      assert.match(stage.run.end.reason, /keeps rewriting A/);
    });

    it('has a build run once more', () => {
      const builds = (stage) => stage.journal.filter(({ work }) => work?.kind === 'prepare').length;
      const settings = { prepare: [['build']] };
      assert.deepEqual(
        [{}, { mine: 'rewritten' }].map((edits) => builds(editingDuring('prepare', edits, { settings }))),
        [2, 3],
      );
    });
  });

  describe('work of the person’s that a turn destroys', () => {
    const wipe = { mine: `notes\n${WIPED}` };

    for (const status of ['done', 'continue', 'blocked', 'question']) {
      it(`is put to them first when the worker says ${status}`, () => {
        const stage = played({ worker: [says(status, wipe), WORKS] }, { files });
        assert.deepEqual([stage.standing, stage.calls('worker').length], ['scope', 1]);
        assert.match(stage.run.decisions[0].detail, /your uncommitted work in mine/);
      });
    }

    it('is put to them before a turn that crashed is taken again', () => {
      const stage = played({ worker: [{ write: wipe, fault: 'crash' }, WORKS] }, { files });
      assert.deepEqual([stage.standing, stage.calls('worker').length], ['scope', 1]);
    });

    it('comes back on "restore", stays gone on "accept", and is asked about once', () => {
      for (const [option, line] of [
        ['restore', 'draft'],
        ['accept', WIPED],
      ]) {
        const stage = played({ worker: writes(wipe) }, { files }).answer(
          'scope',
          option,
          option === 'accept' ? 'So be it.' : '',
        );
        assert.deepEqual([stage.standing, checkout(stage).mine, stage.run.losses], ['succeeded', `notes\n${line}`, []]);
      }
    });

    it('is named even when the run is cancelled before it can ask', () => {
      const stage = staged({ worker: writes(wipe) }, { files }).play(at('worker'));
      stage.perform(stage.run.steps[0], { lost: true });
      stage.send({ type: 'cancel' });
      assert.deepEqual([stage.play().standing, codes(stage)], ['cancelled', ['work-lost']]);
    });

    it('is one finding where the file is outside the scope too', () => {
      const stage = played(
        { worker: writes({ 'private/p': `notes\n${WIPED}` }) },
        { files: { 'private/p': 'notes\ndraft' } },
      );
      assert.equal(stage.ledger, 'F-1 open');
    });
  });

  it('goes on on another branch only when the person says so', () => {
    const stage = staged({}, { files }).play(at('worker'));
    stage.machine.branch = 'other';
    assert.deepEqual([stage.play().standing, resumed(stage).standing], ['paused', 'paused']);
    assert.equal(resumed(stage, { note: 'Go on here.' }).standing, 'succeeded');
  });
});

describe('an undo', () => {
  it('can be taken back, and the run is undone only in between', () => {
    const stage = played({}, { files });
    const result = { ...checkout(stage) };
    const states = ['start', 'before-undo-1'].map(
      (name) => (stage.undo(name), [isUndone(stage.run), { ...checkout(stage) }]),
    );
    assert.deepEqual(states, [
      [true, files],
      [false, result],
    ]);
    assert.equal(statuses(stage), 'T1 done');
  });

  it('reopens only the tasks after its checkpoint', () => {
    const contract = graphContract({ A: [], B: ['A'], C: ['B'] });
    const stage = played({ 'worker:C': [says('blocked')] }, { files, contract });
    stage.undo('A');
    assert.equal(statuses(stage), 'A done, B pending, C pending');
  });

  it('takes a shortcut out together with its question', () => {
    const stage = played({ worker: [...writes({ 'test/t': SKIPPED }), WORKS] }, { files });
    stage.undo();
    assert.deepEqual(
      [resumed(stage).standing, stage.ledger, stage.run.personalPaths],
      ['succeeded', 'F-1 resolved', []],
    );
  });

  for (const [what, edit, kind] of [
    ['a skip', { 'test/t': SKIPPED }, 'guard'],
    ['a changed expectation', { 'test/t': FITTED }, 'guard'],
    ['a change outside the scope', { 'private/p': 'x' }, 'scope'],
  ]) {
    it(`that is taken back does not get ${what} past the guard`, () => {
      const stage = played({ worker: [...writes(edit), WORKS] }, { files });
      stage.undo();
      stage.send({ type: 'resume' });
      stage.play(at('worker')).send({ type: 'pause' });
      stage.play().undo('before-undo-1');
      assert.equal(resumed(stage).standing, kind);
    });
  }

  it("does not pass what a held task left in another task's checkpoint", () => {
    const script = { 'worker:A': [...writes({ 'private/p': 'x' }), WORKS] };
    const stage = played(script, { files, contract: graphContract({ A: [], B: [], C: [] }) });
    assert.ok(stage.undo('B') && 'private/p' in checkout(stage));
    assert.equal(resumed(stage).standing, 'scope');
  });

  it('lets other results land when it takes the ground from one that was being merged', () => {
    const contract = graphContract({ A: [], B: ['A'] });
    const stage = staged({}, { files, contract, settings: { workers: 2 } });
    stage.play(() => stage.run.integrating === 'B').send({ type: 'pause' });
    stage.play().undo();
    assert.equal(resumed(stage).standing, 'succeeded');
  });
});
