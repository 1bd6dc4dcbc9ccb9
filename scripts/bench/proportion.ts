// What a small change costs in runs of the suite and in model calls. These are counts, and the same on any machine.
import fs from 'node:fs';
import {
  DONE,
  DRAFT,
  FIXED,
  GOAL,
  ITERATE,
  planning,
  PROJECT,
  type Script,
  succeeded,
  TEST,
  waitsFor,
  world,
} from '../../test/support/world';
import { countRow, type Row } from './measure';

async function suiteRuns(): Promise<number> {
  const added = `${TEST}test('doubles', () => {\n  assert.equal(require('../src/sum.js').twice(2), 4);\n});\n`;
  const write = { 'src/sum.js': `${FIXED}exports.twice = (a) => 2 * a;\n`, 'test/sum.test.js': added };
  const counter = "require('fs').appendFileSync(process.env.TALLY, 'x');\n";
  const manifest = JSON.stringify({ scripts: { test: 'node tally.cjs && node --test' } });
  const files = { ...PROJECT, 'src/sum.js': FIXED, 'package.json': manifest, 'tally.cjs': counter };
  const w = world({ worker: [{ write, reply: DONE }] }, { files });
  w.env.TALLY = w.outside('tally', '');
  succeeded(await w.belay('run', 'Add twice', '--preset', 'quick'));
  return fs.readFileSync(w.env.TALLY).length;
}

async function callsBeforeWork(more: Script): Promise<number> {
  const w = world(planning(more));
  waitsFor(await w.belay('run', GOAL), 'plan_approval');
  return w.calls().length;
}

export async function proportion(): Promise<Row[]> {
  const mended = { ...DRAFT, revise: true };
  return [
    countRow('Runs of the suite, for one turn that adds a test to an old file', await suiteRuns(), 3),
    countRow('Model calls before work, for a standard plan', await callsBeforeWork({}), 4),
    countRow(
      'The same, with a blocker',
      await callsBeforeWork({ 'plan_reviewer:coverage': [ITERATE], 'planner:dispose': [mended] }),
      5,
    ),
  ];
}
