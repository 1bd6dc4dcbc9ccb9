import assert from 'node:assert/strict';
import type { Decision } from '../../../src/core/model/decisions';
import type { Summary } from '../../../src/core/views/summary';
import { passagesOf } from '../../../src/editor/decisions/context';
import { guardedChanges } from '../../../src/editor/documents/comparisons';

const OVERLAP = 'Your edits to b.json overlap the change that F-2 is about.';

const bent = (id: string, file: string, how: string, original: string) => ({
  ...{ id, file, where: file, quote: null, decision: 'D-1', treeNow: 'now' },
  claim: `${file} was ${how}, and the old checks fail.`,
  guard: { originals: { [file]: original } },
});
const FINDINGS = [
  bent('F-1', 'a.json', 'changed', 'start'),
  bent('F-2', 'b.json', 'deleted', 'accepted'),
  bent('F-3', 'c.json', 'changed', 'start'),
];
const RUN = { findings: FINDINGS } as unknown as Summary;

function read(kind: Decision['kind'], detail: string): string[] {
  const decision = { kind, question: 'Three files changed', detail, findings: ['F-1', 'F-2', 'F-3'] } as Decision;
  return passagesOf(RUN, decision).map(({ heading, text }) => text || heading);
}

describe('a decision on several findings', () => {
  it('gives each claim once with its files, after what restoring would cost', () => {
    const lines = FINDINGS.map(({ id, file, claim }) => `${id} ${file}: ${claim}`);
    assert.deepEqual(read('guard', [...lines, OVERLAP].join('\n')), [
      'Three files changed',
      OVERLAP,
      'View these changes',
      'It was changed, and the old checks fail.',
      'F-1 · a.json',
      'F-3 · c.json',
      'It was deleted, and the old checks fail.',
      'F-2 · b.json',
    ]);
  });

  it('keeps details that are no list whole', () => {
    const detail = 'F-1: It is slow\n\nRequired: Cache it';
    assert.equal(read('stall', detail)[1], detail);
  });

  it('compares each file with the version that Restore would put back', () => {
    assert.deepEqual(
      guardedChanges(RUN, 'D-1').map(({ from, to, only }) => [from, to, only]),
      [
        ['start', 'now', ['a.json', 'c.json']],
        ['accepted', 'now', ['b.json']],
      ],
    );
    assert.throws(() => guardedChanges(RUN, 'D-2'), /answered already/);
  });
});

describe('a question that quotes its details', () => {
  const passages = (question: string, detail: string): string[] =>
    passagesOf(RUN, { kind: 'question', question, detail, findings: [] } as unknown as Decision).map(
      ({ text }) => text,
    );

  it('gives them once, whole, where the quote is clipped or is only their opening', () => {
    const long = 'Which base:\nten, or two?\n\nThe tests use both.';
    assert.deepEqual(passages('T1 asks: Which base: ten, or two? The te…', long), ['T1 asks:', long]);
    const error = 'It crashed\n\nAgents to switch to: critic.';
    assert.deepEqual(passages('maker is unavailable: It crashed', error), ['maker is unavailable:', error]);
  });

  it('stays whole where it says all, or says something else', () => {
    assert.deepEqual(passages('T1 asks: Which base?', 'Which base?'), ['T1 asks: Which base?']);
    assert.deepEqual(passages('T1 asks: Which base?', 'Both occur.'), ['T1 asks: Which base?', 'Both occur.']);
  });
});
