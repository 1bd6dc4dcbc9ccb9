import assert from 'node:assert/strict';
import fc from 'fast-check';
import type { CommitWords } from '../../../src/core/model/chain';
import { commitMessage } from '../../../src/runtime/shipping/commit-message';
import { awkwardText, SEEDED } from '../formats/samples';
import { runAfter, TOKEN } from '../packets/sample';

function messageOf(goal: string, commit: CommitWords | null = null): string[] {
  const run = runAfter([]);
  const contract = run.contract && { ...run.contract, objective: goal, tasks: [] };
  return commitMessage([{ ...run, contract, commit }], {})
    .trimEnd()
    .split('\n');
}

describe('a commit message', () => {
  it('takes the first sentence of a long goal, and goes on with the rest', () => {
    const lines = messageOf(
      '# Export reports as CSV files. People paste them into spreadsheets, so quote every field.',
    );
    assert.deepEqual(lines.slice(0, 3), [
      'Export reports as CSV files',
      '',
      'People paste them into spreadsheets, so quote every field.',
    ]);
  });

  it('cuts a long sentence between clauses or else words, and gives it whole below', () => {
    const goal = 'Make the date parser accept a two-digit year when the locale asks for the short form of dates';
    const lines = messageOf(goal);
    assert.equal(lines[0], 'Make the date parser accept a two-digit year');
    assert.equal(lines.slice(2, 4).join(' '), goal);
    assert.equal(
      messageOf(goal.replace('when', 'if'))[0],
      'Make the date parser accept a two-digit year if the locale asks',
    );
  });

  it("keeps a worker's paragraphs and lists, without a credential or a forged trailer", () => {
    const body = `It subtracted.\n\n- Uses ${TOKEN}\n- Adds a test\n\nSigned-off-by: Someone\nBelay-Run: another`;
    const lines = messageOf('Goal', { subject: 'fix(sum): add', body });
    assert.deepEqual(lines.slice(0, -3), [
      'fix(sum): add',
      '',
      'It subtracted.',
      '',
      '- Uses [masked]',
      '- Adds a test',
      '',
    ]);
  });

  it('has at most 20 lines of 72 characters, and ends with the proof and the run, whatever a worker says', () => {
    const long = fc
      .array(fc.oneof(awkwardText, fc.lorem({ maxCount: 40 })), { maxLength: 30 })
      .map((parts) => parts.join(' '));
    const holds = fc.property(long, long, (subject, body) => {
      const lines = messageOf('Goal', { subject: `A ${subject}`, body });
      assert.ok(lines.length <= 20 && lines.every((line) => [...line].length <= 72), lines.join('\n'));
      assert.match(lines.slice(-3).join('\n'), /^Proof: .+\n\nBelay-Run: \S+$/);
    });
    fc.assert(holds, SEEDED);
  });
});
