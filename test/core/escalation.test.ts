// What a review puts to the person, and what it leaves to the worker.
import assert from 'node:assert/strict';
import { graphContract } from './support/stage';
import { APPROVES, finding, played, rejects, reviews, staged, WORKS } from './support/script';

describe('the person is asked', () => {
  const second = (first, more) => [rejects(finding(first)), reviews('reject', 'fixed', finding(more)), APPROVES];

  it('after two rounds of only polish, and not when one of them raised more', () => {
    const standing = (severity) =>
      played({ reviewer: second({ severity: 'L' }, { severity, claim: 'Another', quote: 'other', line: 9 }) }).standing;
    assert.deepEqual(['L', 'M'].map(standing), ['round_limit', 'succeeded']);
  });

  it('once about a serious finding, and again only if its rewording is graver', () => {
    const standing = (salience) => {
      const reworded = rejects(finding({ salience, claim: 'In other words', quote: 'other', supersedes: 'F-1' }));
      return played({ reviewer: [rejects(finding({ salience: 4 })), reworded, APPROVES] }).answer('finding', 'fix')
        .standing;
    };
    assert.deepEqual([4, 5].map(standing), ['succeeded', 'finding']);
  });

  it('once about a serious finding that is raised again as it was', () => {
    const raises = rejects(finding({ salience: 4 }));
    assert.equal(played({ reviewer: [raises, raises, APPROVES] }).answer('finding', 'fix').standing, 'succeeded');
  });

  it('to sign for a converged run at rope 5 only if they rejected something', () => {
    const setup = { preset: 'converge', contract: graphContract({ A: [] }), settings: { rope: 5 } };
    const raised = () => staged({ worker: [WORKS], reviewer: [rejects(finding()), APPROVES] }, setup);
    const rejected = raised().play(({ work }) => work.call?.task === 'FIX');
    rejected.ask({ type: 'reject-findings', findings: ['F-1'], reason: 'No.' });
    assert.deepEqual([raised().play().standing, rejected.standing], ['succeeded', 'attestation']);
  });
});
