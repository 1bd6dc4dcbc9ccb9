import assert from 'node:assert/strict';
import { type Evidence, relocate } from '../../../src/editor/findings/relocate';

const REVIEWED = ['function sum(a, b) {', '  return a + b;', '}', '', 'function twin(a, b) {', '  return a + b;', '}'];
const QUOTED = { line: 2, quote: 'a + b' };
const filler = (count: number): string[] => Array.from({ length: count }, (_, index) => `// ${index}`);

/** Each case gives the one-based line that the evidence should be found on, and the text to be selected there. */
const CASES: [name: string, current: string[], found: [number, string] | null, evidence?: Evidence][] = [
  ['nothing changed', REVIEWED, [2, 'a + b']],
  ['lines were added above', ['// one', '// two', ...REVIEWED], [4, 'a + b']],
  ['a copy was pasted above', ['const c = a + b;', ...REVIEWED], [3, 'a + b']],
  ['the second of two twins is meant', ['', '', '', '', ...REVIEWED], [10, 'a + b'], { line: 6, quote: 'a + b' }],
  ['its own line was typed in', REVIEWED.with(1, '  return (a + b); // sum'), [2, 'a + b']],
  ['a character was typed inside the quote', REVIEWED.with(1, '  return ab + b;'), [2, 'return ab + b;']],
  [
    'a character was deleted from it, below a new line',
    ['', ...REVIEWED.with(1, '  return a  b;')],
    [3, 'return a  b;'],
  ],
  [
    'a quote of two lines was typed in',
    REVIEWED.with(1, '  return a ++ b;'),
    [1, 'function sum(a, b) {\n  return a ++ b;'],
    { line: 1, quote: 'sum(a, b) {\n  return a + b' },
  ],
  ['it was indented', ['{', ...REVIEWED.map((line) => `\t${line}`), '}'], [3, 'a + b']],
  ['a formatter broke it over two lines', REVIEWED.with(1, '  return a +\n    b;'), [2, 'a +\n    b']],
  ['the line ends changed', ['', ...REVIEWED].map((line) => `${line}\r`), [3, 'a + b']],
  ['it was rewritten, and only its twin is left', REVIEWED.with(1, '  return +a - -b;'), null],
  ['it was deleted', REVIEWED.toSpliced(1, 1), null],
  ['the file was emptied', [''], null],
  ['too much changed for a diff', [...filler(400), ...REVIEWED.slice(0, 3)], [402, 'a + b']],
  ['only a line was named', ['', ...REVIEWED], [6, 'function twin(a, b) {'], { line: 5, quote: null }],
  ['the quote was made up', ['', ...REVIEWED], [3, 'return a + b;'], { line: 2, quote: 'a * b' }],
  ['the quote has signs of a pattern', REVIEWED, [1, 'sum(a, b) {'], { line: 1, quote: 'sum(a, b) {' }],
  ['the line is past the end', REVIEWED, null, { line: 99, quote: null }],
];

describe("finding a finding's evidence again", () => {
  for (const [name, lines, found, evidence = QUOTED] of CASES) {
    it(`when ${name}`, () => {
      const current = lines.join('\n');
      const span = relocate(REVIEWED.join('\n'), current, evidence);
      const offsetOf = (line: number, column: number): number =>
        current.split('\n', line).reduce((sum, text) => sum + text.length + 1, column);
      const text = span && current.slice(offsetOf(span.line, span.column), offsetOf(span.endLine, span.endColumn));
      assert.deepEqual(span && [span.line + 1, text], found);
    });
  }

  it('follows a line that moved past others', () => {
    const reviewed = ['risky();', ...filler(5)].join('\n');
    assert.equal(relocate(reviewed, [...filler(5), 'risky();'].join('\n'), { line: 1, quote: 'risky()' })?.line, 5);
  });
});
