import assert from 'node:assert/strict';
import { withVanishedLines } from '../../../src/workspace/history/vanished-lines';

const text = (words) => words && `${words.replaceAll(' ', '\n')}\n`;
const restored = (theirs, now) => withVanishedLines({ head: text('a b c d'), theirs: text(theirs), now: text(now) });

describe("the person's lines, where they touch the worker's", () => {
  for (const [what, theirs, now, back] of [
    ['added below a line that the worker changed', 'a b mine c d', 'a B c d', 'a B mine c d'],
    ['added above it', 'a mine b c d', 'a B c d', 'a mine B c d'],
    ['changed beside it', 'a b mine d', 'a B c d', 'a B mine d'],
    ['added beside a line that the worker deleted', 'a b mine c d', 'a c d', 'a mine c d'],
    ['added where the worker added something else', 'a b c d mine', 'a b c d other', 'a b c d mine other'],
    ['wiped, while others of theirs were built on', 'half b c d mine', 'whole b c d', 'whole b c d mine'],
  ])
    it(`are put back when they were ${what}`, () => assert.equal(restored(theirs, now), text(back)));

  for (const [what, theirs, now] of [
    ['kept', 'a b mine c d', 'a B mine c d'],
    ['finished', 'a half c d', 'a whole c d'],
    ['written out', 'a b mine( c d', 'a B mine() c d'],
    ['a reminder, and heeded', 'a TODO b c d', 'a B c d'],
    ['blank', 'a b  c d', 'a B c d'],
  ])
    it(`are no loss when they were ${what}`, () => assert.equal(restored(theirs, now), null));
});
