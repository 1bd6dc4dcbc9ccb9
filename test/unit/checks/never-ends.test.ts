import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { checkEnvironment } from '../../../src/workspace/checks/environment';
import { startVigil, watcherAmong } from '../../../src/workspace/checks/never-ends';
import { invocationsOf } from '../../../src/workspace/toolchain/invocations';
import { judged } from './judged';

const invocationsIn = (line: string) => invocationsOf(['sh', '-c', line], '.', () => Promise.resolve(null));

describe('a check that never ends', () => {
  const watching = ['jest --watch && echo done', 'npx vitest watch', 'node --test --watch', 'tsc -w', 'nodemon t.js'];
  const ending = [
    'jest --watch=false',
    'jest -w 2',
    'vitest',
    'node t.js --watch',
    'mocha --watch-files a',
    'tsc -w & jest',
  ];
  for (const line of [...watching, ...ending]) {
    it(`is ${watching.includes(line) ? '' : 'not '}seen in \`${line}\``, async () => {
      assert.equal(watcherAmong(await invocationsIn(line)) !== null, watching.includes(line));
    });
  }

  it('is told that it runs in CI, where nothing else would end it', async () => {
    const lines = ['vitest', 'npx vitest --no-isolate', 'craco test', 'vitest run', 'vitest --run', 'jest'];
    const values = lines.map(async (line) => checkEnvironment(await invocationsIn(line), {}).CI);
    assert.deepEqual(await Promise.all(values), ['true', 'true', 'true', undefined, undefined, undefined]);
  });

  const TSC = '10:00:00 - Found 0 errors. Watching for file changes.\n';
  const outputs: [title: string, isEnded: boolean, line: string, chunks: string[]][] = [
    ["a compiler's banner", true, './t.sh', [TSC]],
    ["its runner's banner", true, 'vitest', [' PASS  Waiting for file changes...\n       press h to show help\n']],
    ["a script's banner", true, './t.sh', ['Watching for ', 'changes...\n']],
    ['a banner that more output follows', false, './t.sh', [TSC, 'next\n']],
    ['a banner that a test prints', false, 'mocha', [TSC]],
    ["a test's title", false, './t.sh', ['ok 1 - keeps watching for file changes\n']],
  ];
  for (const [title, isEnded, line, chunks] of outputs) {
    it(`is ${isEnded ? '' : 'not '}seen in silence after ${title}`, async () => {
      const vigil = startVigil(await invocationsIn(line));
      mock.timers.enable({ apis: ['setTimeout'] });
      for (const chunk of chunks) vigil.write(Buffer.from(chunk));
      mock.timers.tick(60_000);
      mock.timers.reset();
      assert.equal(vigil.signal.aborted, isEnded);
    });
  }

  const failures: [text: string, needsOne: boolean][] = [
    ['the input device is not a TTY', true],
    ['t.sh: line 2: /dev/tty: No such device or address', true],
    ["Error: ENXIO: no such device or address, open '/dev/tty'", true],
    ['stdout is not a TTY\nError: expected 5', false],
    ['not ok 1 - says so when stdin is not a TTY\n1..1', false],
  ];
  for (const [text, needsOne] of failures) {
    it(`${needsOne ? 'needs a' : 'needs no'} terminal when it says ${JSON.stringify(text)}`, () => {
      const { result, neverEnds } = judged(text);
      assert.deepEqual([result, neverEnds], needsOne ? ['unknown', true] : ['fail', undefined]);
    });
  }
});
