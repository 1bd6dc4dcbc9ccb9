import assert from 'node:assert/strict';
import fs from 'node:fs';
import { dayRows } from '../../src/editor/views/history-rows';
import { HistoryShelf } from '../../src/editor/views/history-shelf';
import type { Row } from '../../src/editor/views/row';
import { openProject, type Project } from '../../src/runtime/store/project';
import { PROJECT_ROOT, put } from '../support/scratch';
import { AGAIN, APPROVE, finding, GOAL, reject, succeeded, until, type World, world } from '../support/world';

const childrenOf = (row?: Row): Row[] => (typeof row?.children === 'function' ? row.children() : (row?.children ?? []));
const unheard = (): undefined => undefined;
const labelsOf = (rows: Row[]): string[] => rows.map(({ label }) => label);

describe('History', () => {
  let project: Project;
  let w: World;
  let shelf: HistoryShelf;
  afterEach(() => shelf.forget());

  before(async () => {
    w = world({ worker: [{ ...AGAIN, usage: { cost_usd: 0.25 } }], reviewer: [reject(finding()), APPROVE] });
    succeeded(await w.quick());
    for (let run = 1; run < 1000; run++) {
      put(`${w.runDir(`20200101-120000-${String(run).padStart(3, '0')}-0000`)}/journal.jsonl`, 'Not a journal\n');
    }
    assert.equal(fs.readdirSync(w.runDir('')).length, 1000);
    project = await openProject(w.root, { installDir: PROJECT_ROOT, env: w.env, name: 'a test' });
  });

  it('reads only a page of 1,000 runs, and more when asked', async () => {
    const touched = new Set<string>();
    shelf = new HistoryShelf((runId) => void touched.add(runId), unheard);
    assert.deepEqual([(await shelf.page([project])).older, touched.size], [988, 12]);
    shelf.extend();
    assert.deepEqual([(await shelf.page([project])).older, touched.size], [938, 62]);
  });

  it('lists a run with its outcome, cost, assurance and parts, beside others that cannot be read', async () => {
    shelf = new HistoryShelf(unheard, unheard);
    const { entries } = await shelf.page([project]);
    const [newest] = entries;
    assert.ok(newest && 'run' in newest);
    const [today, longAgo] = dayRows(entries, newest.run.startedAt);
    const [run] = childrenOf(today);
    assert.deepEqual([today?.label, run?.label], ['Today', GOAL]);
    assert.match(run?.description ?? '', /^Succeeded · .*s · \$0\.50\+ · checked · cross-vendor review$/);
    const parts = childrenOf(run);
    assert.deepEqual(labelsOf(parts), ['Rounds', 'Transcripts', 'Checkpoints', 'Report']);
    assert.deepEqual(labelsOf(childrenOf(parts[1])), ['Worker T1', 'Reviewer', 'Worker FIX', 'Reviewer']);
    assert.match(longAgo?.label ?? '', /2020/);
    assert.equal(childrenOf(longAgo).length, 11);
  });

  it('shows what a terminal does to a run that nothing else follows', async () => {
    let drawn = '';
    const draw = async (): Promise<void> => {
      drawn = childrenOf(dayRows((await shelf.page([project])).entries, 0)[0])[0]?.description ?? '';
    };
    shelf = new HistoryShelf(unheard, () => void draw());
    await draw();
    await w.belay('ship', '--branch', 'sum');
    await until(() => drawn.startsWith('Shipped'), 'the row to say shipped');
    await w.belay('undo');
    await until(() => drawn.startsWith('Undone'), 'the row to say undone');
  });
});
