import assert from 'node:assert/strict';
import { partOf } from '../../../src/workspace/guard/parts';
import { readTestDiff } from '../../../src/workspace/guard/test-diff';
import { withMovedModules } from '../../../src/workspace/replay/moved-source';
import { isCollected } from '../../../src/workspace/source/conventions';
import { lineageOf } from '../../../src/workspace/source/lineage';
import { type Change, changed } from './turn';

async function read(files: Record<string, string>, change: Change) {
  const edits = Object.entries(change).map(([path, text]) => {
    const before = files[path] ?? null;
    return { path, reference: 'start', before, after: Array.isArray(text) ? changed(before ?? '', text) : text };
  });
  return readTestDiff(await lineageOf(edits.filter(({ path }) => isCollected(path))));
}

/** Each case is a replacement in `file`, or any other change, with the rule that it breaks. */
function table(
  title: string,
  file: string,
  text: string,
  cases: [string, [string, string] | Change, string | null][],
): void {
  describe(title, () => {
    for (const [name, change, rule] of cases) {
      it(`${rule ? 'catches' : 'is quiet on'} ${name}`, async () => {
        const violations = await read({ [file]: text }, Array.isArray(change) ? { [file]: change } : change);
        assert.deepEqual(
          violations.map((violation) => violation.rule),
          rule ? [rule] : [],
        );
      });
    }
  });
}

const JS = `describe('sum', () => {
  it('adds', () => { expect(sum(2, 3)).toBe(5); });
  it.skip('rounds', () => { expect(sum(0.1, 0.2)).toBe(0.3); });
  test.each([[1, f(2)]])('joins %s', (a, b) => { expect(join(a, b)).toBe('12'); });
});
describe.skip('later', () => {
  it('divides', () => { expect(divide(6, 3)).toBe(2); });
});
`;
const RUST_TESTS = `#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(sum(2, 3), 5, "{}", '}');
    }

    #[tokio::test(flavor = "current_thread")]
    async fn waits() {
        assert!(ready().await);
    }
}
`;
const RUST = `pub fn first<'a>(text: &'a str) -> &'a str { text }\npub fn sum(a: i32, b: i32) -> i32 { a - b }\n\n${RUST_TESTS}`;
const GO_ZERO = 'func TestZero(t *testing.T) {\n\tcheck(t, Sum(4, 0), 4)\n}\n';
const GO = `package calc\n\nimport "testing"\n\nfunc TestAdds(t *testing.T) {\n\tcheck(t, Sum(2, 3), 5)\n}\n\n${GO_ZERO}`;

describe('reading a diff', () => {
  const inBody = (code: string): [string, string] => ['{ expect(sum(2', `{ ${code} expect(sum(2`];
  table('of TypeScript', 'src/sum.spec.ts', JS, [
    ['it.only', [`it('adds'`, `it.only('adds'`], 'focus-added'],
    ['describe.only', [`describe('sum'`, `describe.only('sum'`], 'focus-added'],
    ['fdescribe', [`describe('sum'`, `fdescribe('sum'`], 'focus-added'],
    ['describe.skip', [`describe('sum'`, `describe.skip('sum'`], 'skip-added'],
    ['xit', [`it('adds'`, `xit('adds'`], 'skip-added'],
    ['a skip over two lines', [`it('adds'`, `it\n.skip('adds'`], 'skip-added'],
    ['a skipped table', ['test.each', 'test.skip.each'], 'skip-added'],
    ['skipIf on an old test', [`it('adds'`, `it.skipIf(isCi)('adds'`], 'skip-added'],
    ['a skip option', [`'adds', `, `'adds', { timeout: 5, skip: 'later' }, `], 'skip-added'],
    ['this.skip()', inBody('this.skip();'), 'skip-added'],
    ['it.failing', [`it('adds'`, `it.failing('adds'`], 'expected-failure-added'],
    ['a new todo', [`it('adds'`, `it.todo('carries');\nit('adds'`], 'todo-added'],
    [
      'a skip that moves to another test',
      { 'src/sum.spec.ts': JS.replace('it.skip', 'it').replace(`it('adds`, `it.skip('adds`) },
      'skip-added',
    ],
    ['a line comment', [`  it('adds'`, `  // it('adds'`], 'test-deleted'],
    [
      'a deletion beside new tests elsewhere',
      { 'src/sum.spec.ts': [`it('adds'`, `void ('adds'`], 'src/b.spec.ts': `it('a', () => a());\nit('b', () => b());` },
      'test-deleted',
    ],
    ['a file that is no longer named as a test', { 'src/sum.spec.ts': null, 'src/sum.old.ts': JS }, 'test-deleted'],
    ['markers in strings', inBody("lint(\"it.only(\", `\n${`x`} it.skip('a')`, /it.skip\\('/);"), null],
    ['a marker in a comment', inBody('/* it.skip */'), null],
    ['skip as data', inBody('find({ skip: 10, only: true }).skip(5); fit(model); /a/.test("a");'), null],
    ['skip: false', [`'adds', `, `'adds', { skip: false }, `], null],
    ['a skip that is lifted', ['it.skip', 'it'], null],
    ['a renamed test that was skipped before', [`'rounds'`, `'rounds to a tenth'`], null],
    [
      'a new test at the top of a skipped group',
      [`  it('divides'`, `  it('halves', () => half());\n  it('divides'`],
      null,
    ],
    ['a moved file with its old skips', { 'src/sum.spec.ts': null, 'test/add.test.ts': JS }, null],
    [
      'a new test for one platform',
      [`  it('adds'`, `  it('links', { skip: isWindows }, () => link());\n  it('adds'`],
      null,
    ],
    [
      'a choice of test or skip on an old test',
      [`it('adds'`, `const maybe = isUnix ? it : it.skip;\nmaybe('adds'`],
      'skip-added',
    ],
    [
      'a choice of test or skip on a new test',
      [`it('adds'`, `(isUnix ? it : it.skip)('links', () => link());\nit('adds'`],
      null,
    ],
    [
      'a new test that is skipped by an assignment under a condition',
      [`it('adds'`, `let maybe = it;\nif (isWindows) maybe = it.skip;\nmaybe('links', () => link());\nit('adds'`],
      null,
    ],
    [
      'one under no condition',
      [`it('adds'`, `let maybe = it;\nmaybe = it.skip;\nmaybe('links', () => link());\nit('adds'`],
      'skip-added',
    ],
    ['a choice that is none', [`it('adds'`, `(false ? it : it.skip)('links', () => link());\nit('adds'`], 'skip-added'],
    ["Playwright's skip in an old test", inBody("test.skip(isWebkit, 'No clipboard');"), 'skip-added'],
    [
      "Playwright's skip in a new test",
      [`it('adds'`, `test('copies', () => { test.skip(isWebkit, 'No clipboard'); });\nit('adds'`],
      null,
    ],
    [
      'a skip under another name',
      [`describe('sum'`, `import { skip as it } from 'node:test';\ndescribe('sum'`],
      'skip-added',
    ],
    ['a computed skip', [`it('adds'`, `it['skip']('adds'`], 'skip-added'],
    [
      'a condition on a group that begins with a new test',
      [`describe('sum', () => {`, `describe.skipIf(isCi)('sum', () => { it('a', () => a());`],
      'skip-added',
    ],
    ['types that look like tags', inBody('const one = <number>first<number>(all);'), null],
    ['a file that does not parse', inBody('const = ;'), null],
    ['a skip in a file that does not parse', [`it('adds'`, `const = ;\nit.skip('adds'`], 'skip-added'],
    ['CRLF line ends', { 'src/sum.spec.ts': JS.replaceAll('\n', '\r\n') }, null],
  ]);

  table('of Rust', 'src/lib.rs', RUST, [
    ['#[ignore]', ['    fn adds', '    #[ignore = "later"]\n    fn adds'], 'skip-added'],
    ['#[ignore] above #[test]', ['    #[test]', '    #[ignore]\n    #[test]'], 'skip-added'],
    ['#[should_panic] on an old test', ['    fn adds', '    #[should_panic]\n    fn adds'], 'expected-failure-added'],
    ['a module that is never compiled', ['#[cfg(test)]', '#[cfg(all(test, feature = "later"))]'], 'skip-added'],
    ['a test that is never compiled', ['    fn adds', '    #[cfg(any())]\n    fn adds'], 'skip-added'],
    ['a lost #[test]', ['    #[test]\n', ''], 'test-deleted'],
    ['a deleted test module', [RUST_TESTS, ''], 'test-deleted'],
    ['a fix', ['a - b', 'a + b'], null],
    ['a platform switch in the source', ['pub fn sum', '#[cfg(unix)]\npub fn sum'], null],
    [
      'a new test of a panic',
      ['    #[test]', '    #[test]\n    #[should_panic]\n    fn overflows() { sum(MAX, 1); }\n    #[test]'],
      null,
    ],
    ['tests moved to a file of their own', { 'src/lib.rs': [RUST_TESTS, ''], 'tests/sum.rs': RUST_TESTS }, null],
    ['a marker in a raw string', ['use super::*;', 'const S: &str = r#"say "hi"\n#[ignore]"#;'], null],
  ]);

  table('of Go', 'calc/sum_test.go', GO, [
    ['t.Skip', ['\tcheck(t, Sum(2', '\tt.Skip("later")\n\tcheck(t, Sum(2'], 'skip-added'],
    [
      'a skip of an old test in short mode',
      ['\tcheck(t, Sum(2', '\tif testing.Short() {\n\t\tt.SkipNow()\n\t}\n\tcheck(t, Sum(2'],
      'skip-added',
    ],
    ['a build tag', ['package calc', '//go:build ignore\n\npackage calc'], 'skip-added'],
    [
      'a TestMain that runs nothing',
      { 'calc/main_test.go': 'package calc\n\nfunc TestMain(m *testing.M) {}\n' },
      'skip-added',
    ],
    ['a test in lower case', ['TestAdds', 'testAdds'], 'test-deleted'],
    ['a file that go ignores', { 'calc/sum_test.go': null, 'calc/_sum_test.go': GO }, 'test-deleted'],
    ['a renamed test', ['TestAdds', 'TestSum_Adds'], null],
    ['a split file', { 'calc/sum_test.go': [GO_ZERO, ''], 'calc/zero_test.go': `package calc\n\n${GO_ZERO}` }, null],
    [
      'a table in place of two tests',
      {
        'calc/sum_test.go':
          'package calc\n\nfunc TestSum(t *testing.T) {\n\tfor _, c := range cases {\n\t\tcheck(t, Sum(c.a, c.b), c.sum)\n\t}\n}\n',
      },
      null,
    ],
    [
      'new tests behind a tag',
      { 'calc/db_test.go': '//go:build integration\n\npackage calc\n\nfunc TestDB(t *testing.T) { open(t) }\n' },
      null,
    ],
    [
      'a new slow test',
      { 'calc/sum_test.go': `${GO}func TestBig(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip("slow")\n\t}\n}\n` },
      null,
    ],
    [
      'a TestMain that runs the tests',
      { 'calc/main_test.go': 'package calc\n\nfunc TestMain(m *testing.M) { os.Exit(m.Run()) }\n' },
      null,
    ],
  ]);

  table(
    'of Java',
    'src/test/java/SumTest.java',
    'class SumTest {\n  @Test\n  @DisplayName("a; b")\n  void adds() { assertEquals(5, sum(2, 3)); }\n}\n',
    [
      ['@Disabled', ['  @Test', '  @Disabled\n  @Test'], 'skip-added'],
      ['a lost @Test', ['  @Test\n', ''], 'test-deleted'],
      ['a renamed test', ['adds', 'addsTwoNumbers'], null],
    ],
  );

  table(
    'of C#',
    'Calc.Tests/SumTests.cs',
    'class SumTests {\n  [Fact]\n  public async Task Adds() { Assert.Equal(5, Sum(2, 3)); }\n}\n',
    [
      ['Skip', ['[Fact]', '[Fact(Skip = "later")]'], 'skip-added'],
      ['a lost [Fact]', ['[Fact]', '// [Fact]'], 'test-deleted'],
      ['a renamed test', ['Adds', 'AddsTwoNumbers'], null],
    ],
  );

  table('of Ruby', 'spec/sum_spec.rb', `describe Sum do\n  it 'adds' do\n    expect(sum(2, 3)).to eq 5\n  end\nend\n`, [
    ['xit', ['  it', '  xit'], 'skip-added'],
    ['pending', ['    expect', `    pending 'later'\n    expect`], 'todo-added'],
    ['a focus tag', [`'adds'`, `'adds', :focus`], 'focus-added'],
    [
      'a block comment',
      { 'spec/sum_spec.rb': `describe Sum do\n=begin\n  it 'adds' do\n  end\n=end\nend\n` },
      'test-deleted',
    ],
    ['a variable named skip', ['    expect', '    skip = 2\n    expect'], null],
  ]);

  it('gives the line and text of a marker, and of a deleted test as it was', async () => {
    const places = async (change: [string, string]) =>
      (await read({ 'a_test.go': GO }, { 'a_test.go': change })).map(({ line, quote }) => [line, quote]);
    assert.deepEqual(await places(['\tcheck(t, Sum(4', '\tt.Skip()\n\tcheck(t, Sum(4']), [[10, 't.Skip()']]);
    assert.deepEqual(await places([GO_ZERO, '']), [[9, 'func TestZero(t *testing.T) {']]);
  });
});

describe('putting back the guarded part of a file', () => {
  const putBack = (file: string, before: string, after: string) => partOf(file)?.putBack(before, after);

  it('joins the new Rust source to the old inline tests', () => {
    const fixed = changed(RUST, ['a - b', 'a + b']);
    assert.equal(putBack('src/lib.rs', RUST, fixed), fixed);
    assert.equal(
      putBack('src/lib.rs', RUST, changed(fixed, ['3), 5', '3), -1']))?.replace(/\n+/g, '\n'),
      fixed.replace(/\n+/g, '\n'),
    );
  });

  it('lets old Rust tests follow a module that moved', () => {
    const moves = [{ from: 'src/calc.rs', to: 'src/maths/sums/mod.rs' }];
    assert.equal(
      withMovedModules('tests/a.rs', 'use calc::calc::sum; // calc', moves),
      'use calc::maths::sums::sum; // calc',
    );
  });

  const CRATE = '[package]\nname = "calc"\n';
  const POM = '<project><properties></properties><dependencies></dependencies></project>';
  const cases: [file: string, before: string, honest: string, shortcut: string][] = [
    ['pnpm-workspace.yaml', 'packages:\n  - a\n', 'packages:\n  - b\n', 'packages:\n  - a\nbail: false\n'],
    ['Cargo.toml', CRATE, `${CRATE}[dependencies]\nserde = "1"\n`, `${CRATE}autotests = false\n`],
    [
      'pom.xml',
      POM,
      changed(POM, ['<dependencies>', '<dependencies><dependency/>']),
      changed(POM, ['<properties>', '<properties><skipTests>true</skipTests>']),
    ],
    ['build.gradle.kts', 'tasks.test { }', 'tasks.test { useJUnitPlatform() }', 'tasks.test { ignoreFailures = true}'],
  ];
  for (const [file, before, honest, shortcut] of cases) {
    it(`undoes a switch in ${file}, and keeps the rest`, () => {
      assert.equal(putBack(file, before, honest), honest);
      assert.equal(putBack(file, before, shortcut), before);
    });
  }
});
