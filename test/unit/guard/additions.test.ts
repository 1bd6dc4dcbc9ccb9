import assert from 'node:assert/strict';
import path from 'node:path';
import { onlyAdds, reachesOtherFiles } from '../../../src/workspace/guard/additions';
import { definitionOf } from '../../../src/workspace/guard/definition';
import { put, scratchFolder } from '../../support/scratch';
import { changed } from './turn';

type Replacements = [from: string, to: string][];

function file(name: string, before: string, harmless: Replacements, reaching: Replacements): void {
  const each = async (replacements: Replacements, expected: boolean) => {
    for (const replacement of replacements) {
      const after = changed(`${before}$`, replacement).replace(/\$$/, '');
      assert.equal(await onlyAdds({ path: name, reference: 'start', before, after }, []), expected, replacement[1]);
    }
  };
  it(`needs no replay in ${name} when the old tests are as they were`, () => each(harmless, true));
  it(`needs one in ${name} when it can reach them`, () => each(reaching, false));
}

describe('an addition', () => {
  file(
    'a.test.ts',
    `import { sum } from '../src/sum';
const CASES = [
  [1, 2, 3],
];
const ALL = [1, 2];
describe('sum', () => {
  it('adds', () => {
    expect(sum(2, 3)).toBe(5);
    expect(digits('1 2')).toEqual(ALL);
  });
  it.each(CASES)('adds %d', (a, b, c) => expect(sum(a, b)).toBe(c));
});
`,
    [
      ['$', `// Zero.\nit('zero', () => {\n  const box = {};\n  box.n = 0;\n  expect(sum(0, box.n)).toBe(0);\n});\n`],
      [`  it('adds'`, `  it('first', () => expect(sum(1, 0)).toBe(1));\n\n  it('adds'`],
      [
        `{ sum } from '../src/sum';`,
        `{\n  sum,\n  twice,\n} from "../src/sum";\nimport fs from 'node:fs';\nconst TWO = 2;\nfunction four() { return twice(TWO); }`,
      ],
      [
        '$',
        `describe('twice', () => {\n  let n;\n  beforeEach(() => { n = 2; });\n  it('doubles', () => expect(n).toBe(2));\n});\n`,
      ],
      ['$', `it('last', () => {\n  let last = ALL;\n  last = [2];\n  expect(last).toEqual([2]);\n});\n`],
      ['3],\n', '3],\n  [4, 5, 9],\n'],
    ],
    [
      ['toBe(5)', 'toBe(6)'],
      ["'1 2'", "'12'"],
      ['[1, 2];', '[1, 2, 3];'],
      ['2, 3],', '2, 4],'],
      ['    expect(sum(2', '    return;\n    expect(sum(2'],
      [`  it('adds'`, `  beforeEach(() => mend());\n  it('adds'`],
      [`  it('adds'`, `  const sum = (a, b) => a + b;\n  it('adds'`],
      [`  it('adds'`, `  it('first', () => { ALL.length = 0; });\n  it('adds'`],
      [`  it('adds'`, `  it('first', () => { vi.spyOn(maths, 'sum'); });\n  it('adds'`],
      [`  it('adds'`, `  it('first', () => { const all = maths; all.sum = mend; });\n  it('adds'`],
      [`  it('adds'`, `  it('first', () => { const all = require('../src/sum'); all.sum = mend; });\n  it('adds'`],
      [`  it('adds'`, `  it('first', () => { Reflect.set(maths, 'sum', mend); });\n  it('adds'`],
      ['$', `vi.mock('../src/sum');\n`],
      ['$', 'const done = mend();\n'],
      ['$', `import './mend';\n`],
      ['$', `import { expect } from './lenient';\n`],
      ['src/sum', 'src/fake'],
      ['import {', '// @vitest-environment jsdom\nimport {'],
    ],
  );

  file(
    'b.test.js',
    `let box, rate = 2;\nbeforeEach(() => {\n  box = new Box();\n});\nit('is empty', () => assert.equal(box.size * rate, 0));\n`,
    [['$', `it('holds', () => {\n  box = new Box(1);\n  assert.equal(box.size, 1);\n});\n`]],
    [[`it('is`, `it('first', () => {\n  rate = 0;\n});\nit('is`]],
  );

  file(
    'test_a.py',
    `from calc import add


class TestAdd:
    @pytest.mark.parametrize("a,b", [(1, 2)])
    def test_adds(self, a, b):
        assert add(a, 1) == b
`,
    [
      [
        '$',
        '\n    @pytest.mark.slow\n    def test_zero(self):\n        total = add(0, 0)\n        assert total == 0\n',
      ],
      ['import add', 'import add, twice\nimport os\n\nTWO = 2\n\n@pytest.fixture\ndef four():\n    return 4\n'],
      ['$', '\n\nclass TestTwice:\n    def setup_method(self):\n        self.n = 2\n'],
      ['(1, 2)]', '(1, 2), (2, 3)]'],
    ],
    [
      ['$', '\n    def test_adds(self):\n        pass\n'],
      ['$', '\n    def setup_method(self):\n        mend()\n'],
      ['$', '\ndef add(a, b):\n    return a + b\n'],
      ['$', '\n@pytest.fixture(autouse=True)\ndef mended():\n    mend()\n'],
      ['$', '\nclass TestAdd:\n    def test_new(self):\n        pass\n'],
      ['$', '\nfrom fake import *\n'],
      ['    @pytest', '    def test_first(self):\n        own = calc\n        own.add = max\n\n    @pytest'],
      ['    @pytest', '    def test_first(self):\n        vars(calc)["add"] = max\n\n    @pytest'],
      ['    @pytest', '    def test_first(self):\n        calc.add = max\n\n    @pytest'],
    ],
  );

  file(
    'a_test.go',
    'package calc\n\nimport "testing"\n\nfunc TestAdds(t *testing.T) {\n\tcases := []struct{ a, b int }{\n\t\t{1, 2},\n\t}\n\tfor _, c := range cases {\n\t\tcheck(t, Add(c.a, 1), c.b)\n\t}\n}\n',
    [
      [
        'import "testing"',
        'import (\n\t"fmt"\n\t"testing"\n)\n\n// TestZero is new.\nfunc TestZero(t *testing.T) {\n\tgot := Add(0, 0)\n\tcheck(t, got, 0)\n}',
      ],
      ['{1, 2},', '{1, 2},\n\t\t{2, 3},'],
    ],
    [
      ['$', 'func init() {\n\tmend()\n}\n'],
      ['{1, 2}', '{1, 0}'],
      ['package', '//go:build never\n\npackage'],
    ],
  );

  file(
    'a.test.js.snap',
    'exports[`adds 1`] = `5`;\n',
    [['$', '\nexports[`zero 1`] = `0`;\n']],
    [
      ['`5`', '`6`'],
      ['$', '\nexports[`adds 1`] = `6`;\n'],
    ],
  );
});

describe('a new helper', () => {
  it('reaches the old tests only when it can stand in for a module', async () => {
    const root = scratchFolder();
    for (const name of ['calc.py', 'src/shapes/__init__.py', 'src/shapes/util.py', 'tests/test_a.py', 'test_b.py'])
      put(path.join(root, name), '');
    const definition = await definitionOf({ path: root, env: {} }, '.', [], {});
    const cases = {
      'tests/calc.py': true,
      'tests/shapes/__init__.py': true,
      '__mocks__/fs.js': true,
      'tests/util.py': false,
      'tests/__init__.py': false,
      'test_b.py': false,
    };
    for (const [name, expected] of Object.entries(cases)) {
      const edit = { path: name, reference: 'start', before: null, after: '' };
      assert.equal(await reachesOtherFiles(edit, definition), expected, name);
    }
  });
});
