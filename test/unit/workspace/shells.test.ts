import assert from 'node:assert/strict';
import fc from 'fast-check';
import { UserError } from '../../../src/core/base/errors';
import { git } from '../../../src/workspace/git/git';
import { runInShell } from '../../../src/workspace/git/shells';
import { scratchFolder } from '../../support/scratch';
import { awkwardText, SEEDED } from '../formats/samples';

const env = { PATH: '/usr/bin:/bin' };
const run = (command: string[], more = {}, input = Buffer.alloc(0)) => runInShell({ command, env, more, input });

describe('a command that a shell starts', () => {
  it('gets its words, its variables and its input exactly, whatever they hold', async () => {
    const hostile = fc.oneof(
      awkwardText,
      fc.constantFrom('$(exit 3)', '`exit 3`', "'; exit 3; '", '$HOME', '*', '%s\\0'),
    );
    const holds = fc.asyncProperty(hostile, hostile, fc.uint8Array(), async (word, value, bytes) => {
      const { stdout } = await run(
        ['sh', '-c', 'printf %s "$0" "$SAID"; cat', word],
        { SAID: value },
        Buffer.from(bytes),
      );
      assert.deepEqual(stdout, Buffer.concat([Buffer.from(word + value), bytes]));
    });
    await fc.assert(holds, { ...SEEDED, numRuns: 60 });
  });

  it('keeps its output, its errors and its status apart from those of others, and leaves no variable behind', async () => {
    const say = (n: number) => run(['sh', '-c', `seq ${n}0000; echo ${n} >&2; exit ${n}`], { LEFT: 'over' });
    const results = await Promise.all([1, 2, 3].map(say));
    const seen = results.map(({ status, stdout, stderr }) => [
      status,
      stdout.toString().split('\n').length - 1,
      String(stderr),
    ]);
    assert.deepEqual(
      seen,
      [1, 2, 3].map((n) => [n, n * 10_000, `${n}\n`]),
    );
    assert.equal(String((await run(['sh', '-c', 'echo "[$LEFT]"'])).stdout), '[]\n');
  });

  it('fails if its shell is ended, and the next gets another', async () => {
    await assert.rejects(run(['sh', '-c', 'kill -9 $PPID']), /ended, or could not start/);
    assert.equal((await run(['true'])).status, 0);
  });

  it('says when git is not installed', async () => {
    const folder = scratchFolder();
    await assert.rejects(git({ path: folder, env: { PATH: folder } }, ['status']), UserError);
  });
});
