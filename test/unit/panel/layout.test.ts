import assert from 'node:assert/strict';
import fc from 'fast-check';
import { lanesOf } from '../../../webview/run/lanes';
import { type Box, type Drawing, drawGraph } from '../../../webview/tasks/layout';
import { shortIds } from '../../../webview/tasks/short-ids';
import { call, type Shape, shapeOf, THREE, TWENTY_FIVE } from './samples';

const NARROW = 272;
const WIDE = 576;

function draw(shape: Shape, room: number, chipWidth = 50): Drawing {
  return drawGraph(
    Object.entries(shape).map(([id, after]) => ({ id, after })),
    room,
    chipWidth,
  );
}

function overlap(a: Box, b: Box): boolean {
  return a.x + 0.1 < b.x + b.width && b.x + 0.1 < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function assertReadable(shape: Shape, drawing: Drawing, room: number): void {
  assert.deepEqual([...drawing.boxes.keys()].sort(), Object.keys(shape).sort());
  assert.ok(drawing.width <= room, `${drawing.width} wide`);
  const boxes = [...drawing.boxes.values()];
  for (const box of boxes) {
    assert.ok(box.x > -0.1 && box.x + box.width < drawing.width + 0.1, 'A task sticks out at the side');
    assert.ok(box.y > -0.1 && box.y + box.height < drawing.height + 0.1, 'A task sticks out at the top or bottom');
    assert.equal(boxes.filter((other) => overlap(box, other)).length, 1, 'Two tasks overlap');
  }
  for (const { path } of drawing.arrows) assert.doesNotMatch(path, /NaN|Infinity|undefined/);
}

describe('the task graph', () => {
  const everyEarlier = (n: number): number[] => Array.from({ length: n }, (_, index) => index);
  const SHAPES: Record<string, Shape> = {
    'a mixed plan': TWENTY_FIVE,
    'a chain': shapeOf(25, (n) => [n - 1]),
    'independent tasks': shapeOf(25, () => []),
    'a fan that opens and closes': shapeOf(25, (n) => (n === 25 ? everyEarlier(n) : [1])),
    'a chain, a fan and a chain': shapeOf(25, (n) => (n === 17 ? everyEarlier(n) : n > 8 && n < 17 ? [8] : [n - 1])),
    'a tree': shapeOf(25, (n) => [Math.floor(n / 2)]),
  };
  for (const [name, shape] of Object.entries(SHAPES)) {
    it(`draws 25 tasks as ${name} within half a screen`, () => {
      for (const room of [NARROW, WIDE]) {
        const drawing = draw(shape, room);
        assertReadable(shape, drawing, room);
        assert.ok(drawing.height <= 420, `${drawing.height} high`);
      }
    });
  }

  it('fits any graph into any width, with no task on top of another', () => {
    const graphs = fc.array(fc.array(fc.integer({ min: 1, max: 12 }), { maxLength: 3 }), {
      minLength: 2,
      maxLength: 30,
      size: 'max',
    });
    const fitsIn = (steps: number[][], room: number, chipWidth: number): void => {
      const shape = shapeOf(steps.length, (n) => (steps[n - 1] ?? []).map((step) => n - step));
      assertReadable(shape, draw(shape, room, chipWidth), room);
    };
    const property = fc.property(graphs, fc.integer({ min: 150, max: 900 }), fc.integer({ min: 28, max: 118 }), fitsIn);
    fc.assert(property, { seed: 7, numRuns: 60 });
  });

  it('gives a small plan titles where there is room, with its first task first', () => {
    assert.equal(draw(THREE, NARROW).titled, false);
    const { titled, boxes } = draw(THREE, WIDE);
    assert.equal(titled, true);
    assert.ok(Number(boxes.get('T1')?.y) < Number(boxes.get('T2')?.y));
  });

  it('leaves out arrows that others imply, and those from another page', () => {
    const { arrows } = draw({ A: ['earlier'], B: ['A'], C: ['A', 'B'] }, NARROW);
    assert.deepEqual(
      arrows.map(({ tasks }) => tasks.join('>')),
      ['A>B', 'B>C'],
    );
  });
});

describe('the timeline', () => {
  it('gives calls that overlap a lane each, beside the others of their role', () => {
    const calls = [call('worker', 9, 5), call('reviewer', 8, 7), call('worker', 7, 3), call('worker', 2, 1)];
    assert.deepEqual(
      lanesOf(calls, 0).map(({ role, bars }) => `${role} ${bars.length}`),
      ['worker 2', 'worker 1', 'reviewer 1'],
    );
  });

  it('does not let a night of waiting squeeze the calls', () => {
    const bars = lanesOf([call('planner', 600, 595), call('worker', 5, 0)], 0).flatMap((lane) => lane.bars);
    assert.deepEqual(
      bars.map(({ from, to }) => [from.toFixed(2), to.toFixed(2)]),
      [
        ['0.00', '0.48'],
        ['0.52', '1.00'],
      ],
    );
  });
});

describe('task ids in the graph', () => {
  const CASES = [
    [
      ['T1', 'export-report-csv'],
      ['T1', 'export-report…'],
    ],
    [
      ['export-report-csv', 'export-report-json'],
      ['csv', 'json'],
    ],
    [
      ['T-1', 'T-2'],
      ['T-1', 'T-2'],
    ],
    [
      ['export-report-csv', 'import-report-csv', 'export-report-tsv'],
      ['export-…rt-csv', 'import-…rt-csv', 'export-…rt-tsv'],
    ],
  ];
  for (const [ids = [], names] of CASES) it(`are ${names?.join(', ')}`, () => assert.deepEqual(shortIds(ids), names));

  it('are never alike', () => {
    const long = fc.stringMatching(/^export-report-[ab]{1,3}-to-a-spreadsheet$/);
    fc.assert(fc.property(fc.uniqueArray(long, { minLength: 1 }), (ids) => new Set(shortIds(ids)).size === ids.length));
  });
});
