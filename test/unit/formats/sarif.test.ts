import assert from 'node:assert/strict';
import type { Log } from 'sarif';
import type { Report } from '../../../src/formats/report/record';
import { sarifOf } from '../../../src/formats/report/sarif';

const FINDING = {
  id: 'F-1',
  source: 'reviewer',
  severity: 'H',
  state: 'open',
  fate: 'open',
  claim: 'No test',
  file: null,
  line: null,
};

function runOf(files: object[], finding: object = FINDING): Log['runs'][number] | undefined {
  return sarifOf({ checks: [], files, findings: [finding] } as unknown as Report).runs[0];
}

describe('a SARIF result, which code scanning refuses without a location', () => {
  const files = [
    { path: 'gone.js', status: 'deleted' },
    { path: 'sum.js', status: 'modified' },
  ];
  const placeOf = (finding?: object): unknown[] => {
    const place = runOf(files, finding)?.results?.[0]?.locations?.[0]?.physicalLocation;
    return [place?.artifactLocation?.uri, place?.region?.startLine];
  };

  it('is put on a file of the change when its finding names none, and otherwise on its own', () => {
    assert.deepEqual(placeOf(), ['sum.js', 1]);
    assert.deepEqual(placeOf({ ...FINDING, file: 'own.js', line: 7 }), ['own.js', 7]);
  });

  it('is a notification when there is no file at all', () => {
    const run = runOf([]);
    assert.deepEqual(run?.results, []);
    assert.equal(run?.invocations?.[0]?.toolExecutionNotifications?.[0]?.message.text, 'F-1: No test');
  });
});
