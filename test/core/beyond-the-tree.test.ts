// What no snapshot holds: artifacts, ignored files, and what became of a result.
import assert from 'node:assert/strict';
import { labelsOf } from '../../src/core/views/status';
import { summaryOf } from '../../src/core/views/summary';
import { GOOD, outcomeFor, SKIPPED } from './support/checks';
import { statuses } from './support/reading';
import { outcomes, played, says, twisted } from './support/script';
import { graphContract } from './support/stage';

/** A twist that adds `more` to each look after a worker's turn. */
const afterTurn = (more) => (usual, _work, run) => (run.iterations > 0 ? { ...usual, ...more } : usual);

describe('beyond the tree', () => {
  it("a check's file is an artifact until the worker edits it", () => {
    const check = (usual, _work, run) => ({ ...usual, artifacts: run.iterations === 0 ? ['made.js'] : [] });
    const artifacts = (twists) => twisted({ check, ...twists }).run.artifacts;
    assert.deepEqual([artifacts({}), artifacts({ observe: afterTurn({ reclaimed: ['made.js'] }) })], [['made.js'], []]);
  });

  it('a check that passes once the worker has built something ignored is no flake', () => {
    const isFlaky = (twists) => {
      const check = outcomes({}, outcomeFor('no build'), {});
      const worker = [says('done', { A: GOOD }), says('done')];
      return labelsOf(twisted({ check, ...twists }, { worker }).run).includes('flaky');
    };
    assert.deepEqual([isFlaky({}), isFlaky({ observe: afterTurn({ ignoredChanged: true }) })], [true, false]);
  });

  it('a parallel task is blocked rather than land on a file that it never saw', () => {
    const setup = { preset: 'contract', contract: graphContract({ A: [], B: [] }), settings: { workers: 2 } };
    const stage = twisted({ apply: () => ({ conflicts: ['ignored'] }) }, {}, setup);
    assert.equal(statuses(stage), 'A blocked, B blocked');
    assert.match(stage.run.end.reason, /would overwrite ignored/);
  });

  it('a run of the first edition takes an accepted file as it stands', () => {
    const worker = [says('done', { A: GOOD, 'test/t': SKIPPED })];
    const stage = played({ worker }, { edition: 1, files: { 'test/t': 'honest' } });
    assert.equal(stage.answer('guard', 'accept', 'Obsolete.').standing, 'succeeded');
  });

  it("a worktree's result is offered for applying until it has been committed", () => {
    const stage = played({}, { settings: { isolation: 'worktree' } });
    const offersApply = () =>
      summaryOf({ run: stage.run, driven: false, dir: '', damage: null }).actions.includes('apply');
    const before = offersApply();
    stage.ask({ type: 'shipped', how: 'commit', where: 'c0ffee', commit: 'c0ffee' });
    assert.deepEqual([before, offersApply()], [true, false]);
  });
});
