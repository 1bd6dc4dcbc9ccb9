// The example workflow of docs/unattended.md.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { ensureCondaTool } from '../../scripts/install-tools.js';
import { PROJECT_ROOT } from '../support/scratch';
import { AGAIN, APPROVE, BELAY, finding, GOAL, PROJECT, reject, world } from '../support/world';
import { isolate } from '../unit/cli/support';

const WORKFLOW = path.join(PROJECT_ROOT, 'docs/examples/belay.yml');

describe('the example workflow', () => {
  it('passes actionlint', function () {
    this.timeout(600_000);
    const { status, stdout } = spawnSync(path.join(ensureCondaTool('actionlint'), 'bin/actionlint'), [WORKFLOW]);
    assert.deepEqual([status, stdout.toString()], [0, '']);
  });

  it('runs a contract, and leaves a report, SARIF and a patch', function () {
    this.timeout(600_000);
    const contract = JSON.stringify({ objective: GOAL, checks: [{ id: 'unit', command: ['node', '--test'] }] });
    const w = isolate(
      world(
        { worker: [AGAIN], reviewer: [reject(finding()), APPROVE] },
        { files: { ...PROJECT, 'contracts/sum.yaml': contract } },
      ),
      {
        belay: `exec '${process.execPath}' '${BELAY}' "$@"`,
        jq: `exec '${ensureCondaTool('jq')}/bin/jq' "$@"`,
        mkdir: 'exec /bin/mkdir "$@"',
        cat: 'exec /bin/cat "$@"',
      },
    );
    const summary = path.join(w.base, 'summary.md');
    const env = { ...w.env, CONTRACT: 'contracts/sum.yaml', RUNNER_TEMP: w.base, GITHUB_STEP_SUMMARY: summary };
    const steps: { name?: string; run: string }[] = parse(fs.readFileSync(WORKFLOW, 'utf8')).jobs.contract.steps;
    for (const { run } of steps.filter(({ name }) => name === 'Run the contract' || name === 'Write the report')) {
      execFileSync('/bin/sh', ['-ec', run], { cwd: w.root, env, stdio: 'pipe' });
    }
    const kept = (file: string) => fs.readFileSync(path.join(w.base, 'belay', file), 'utf8');
    assert.match(fs.readFileSync(summary, 'utf8'), /succeeded/);
    const { version, runs } = JSON.parse(kept('findings.sarif'));
    assert.match(kept('report.md'), /Strings are joined/);
    assert.deepEqual([version, runs[0].results], ['2.1.0', []]);
    assert.match(kept('changes.patch'), /^\+exports\.sum = \(a, b\) => a \+ b;$/m);
  });
});
