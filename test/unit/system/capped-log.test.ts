import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { openCappedLog } from '../../../src/system/capped-log';
import { scratchFolder } from '../../support/scratch';

describe('a log capped at 4 bytes of head and 3 of tail', () => {
  const CASES: [string[], string][] = [
    [['ab'], 'ab'],
    [['abc', 'defg'], 'abcdefg'],
    [['abcde', 'fghijkl'], 'abcd\n[Belay left out 5 bytes here]\njkl'],
  ];
  for (const [chunks, kept] of CASES) {
    it(`keeps ${JSON.stringify(kept)}`, () => {
      const file = path.join(scratchFolder(), 'new/step.log');
      const log = openCappedLog(file, 4, 3);
      for (const chunk of chunks) log.write(chunk);
      log.close();
      assert.equal(fs.readFileSync(file, 'utf8'), kept);
    });
  }

  it('drops what comes after its end, though another file has taken its descriptor', () => {
    const [file, other] = ['step.log', 'other.log'].map((name) => path.join(scratchFolder(), name));
    const log = openCappedLog(file, 4, 3);
    log.close();
    const next = openCappedLog(other, 4, 3);
    log.write('late');
    next.close();
    assert.equal(fs.readFileSync(file, 'utf8') + fs.readFileSync(other, 'utf8'), '');
  });

  it('fails no step when it cannot be written', () => {
    const folder = scratchFolder();
    const log = openCappedLog(folder, 4, 3);
    log.write('abcdefgh');
    log.close();
    assert.deepEqual(fs.readdirSync(folder), []);
  });
});
