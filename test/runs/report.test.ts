// Reports of real runs, through the built command line. test/unit/formats has the finer cases.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import {
  DONE,
  exits,
  finding,
  FIX,
  GOAL,
  planning,
  reject,
  succeeded,
  UNIT,
  world,
  type Result,
  type World,
} from '../support/world';
import { holds } from '../unit/packets/sample';

const CLAIM = 'Joins | strings\n<b>always</b>, with s3cr3t-of-ours \x1b[31m';

describe('belay report', () => {
  describe('of a run with a dispute', () => {
    let w: World;
    let run: Result;

    before(async function () {
      this.timeout(180_000);
      const reply = { ...DONE, choices: [{ text: 'Kept the arrow function', salience: 1 }] };
      w = world({
        worker: [
          { ...FIX, reply, usage: { tokens: 900, cost_usd: 0.25 } },
          { respond: 'disputed', reply: DONE },
        ],
        reviewer: [reject(finding({ claim: CLAIM, line: 9 })), reject()],
      });
      w.env.DEPLOY_TOKEN = 's3cr3t-of-ours';
      run = await w.decide(await w.quick(), 'dispute', 'reject', 'Inputs are always numbers');
      succeeded(run);
    });

    it('prints the Markdown that it keeps beside the journal', async () => {
      const { stdout } = await w.plain('report');
      assert.equal(stdout.trim(), fs.readFileSync(path.join(w.runDir(run.id), 'report.md'), 'utf8').trim());
      const { id, outcome, tree, usage } = parse(stdout.split('---\n')[1] ?? '');
      assert.deepEqual([id, outcome, tree, usage.cost_usd, usage.partial], [run.id, 'succeeded', run.tree, 0.25, true]);
      holds(
        stdout,
        [
          `# ${GOAL}`,
          '`src/sum.js` (modified, +1 -1)',
          /\| check-1 \| `node --test` \| fail.* \| pass/,
          '| Joins \\| strings \\<b\\>always\\</b\\>, with \\[masked\\] | `src/sum.js:1` |',
          /\| D-F-1 \|.*Inputs are always numbers/,
          'Kept the arrow function',
          /\| reviewer \| 2 \|.*\| unknown \| unknown \|/,
        ],
        ['s3cr3t', '\x1b', 'What remains'],
      );
    });

    it('gives the same facts as JSON and as SARIF', async () => {
      const [{ json }, { json: sarif }] = await Promise.all([
        w.plain('report', '--format', 'json'),
        w.plain('report', '--format', 'sarif'),
      ]);
      assert.deepEqual([json.id, json.outcome, json.assurance], [run.id, run.outcome, run.assurance]);
      assert.deepEqual([json.checks[0].before.result, json.checks[0].after.result], ['fail', 'pass']);
      assert.deepEqual(
        json.rounds.map(({ still_open }: { still_open: string[] }) => still_open),
        [['F-1'], ['F-1']],
      );
      const [result] = sarif.runs[0].results;
      assert.equal(result.message.text, json.findings[0].claim);
      assert.equal(result.locations[0].physicalLocation.region.startLine, 1);
      assert.equal(result.suppressions[0].justification, 'Inputs are always numbers');
    });
  });

  it('says what remains of a blocked run, with its rollback plan and its labels', async () => {
    const w = world({ worker: [{ reply: { status: 'blocked', summary: 'The database is down' } }] });
    const tasks = [
      { id: 'T1', deliverable: 'Migrate', check_ids: [UNIT.id], rollback_plan: 'Restore the dump' },
      { id: 'T2', deliverable: 'Announce it', check_ids: [UNIT.id], depends_on: ['T1'] },
    ];
    exits(await w.belay('run', '--from', w.contract({ tasks }), '--no-review'), 4);
    const present = [
      'blocked (not reviewed)',
      'The database is down',
      'Restore the dump',
      'Task T2 is pending',
      'changed no file',
    ];
    holds((await w.plain('report')).stdout, present);
  });

  it('reports a run that has only planned', async () => {
    const w = world(planning());
    await w.belay('run', GOAL, '--plan-only');
    holds((await w.plain('report')).stdout, [
      '| AC-1 | sum adds | none | Work has not begun. |',
      'critic (coverage): **approve**',
      'Journal, plan',
    ]);
  });
});
