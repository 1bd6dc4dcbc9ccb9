// Each kind of sign beside honest code that looks like it.
import assert from 'node:assert/strict';
import { droppedTests } from '../../../src/workspace/signs/dropped-tests';
import { signsIn } from '../../../src/workspace/signs/signs';
import { codeOf, dataOf } from '../../../src/workspace/source/code';
import { lineageOf } from '../../../src/workspace/source/lineage';
import { changed } from './turn';

const OLD_TESTS = {
  'test/a.test.js': `test('joins', () => {\n  assert.equal(slug('Green Tea, Please'), 'green-tea-please');\n  assert.equal(sum(2, 3), 5);\n  assert.equal(sum(1, 1), 2);\n  assert.equal(roman(4), 'IV');\n  assert.deepEqual(sort([3, 1, 2]), [1, 2, 3]);\n  assert.equal(slug(''), 'untitled');\n  assert.equal(typeOf('a.json'), 'application/json');\n  assert.throws(() => slug(7), 'That is no text');\n  assert.equal(send().get('the-header'), 'its value');\n  assert.equal(header('Content-Length'), 'content-length');\n});\n`,
  'test_b.py': `def test_joins():\n    text = "Black Tea"\n    expected = "black-tea"\n    assert slug(text) == expected\n`,
  'c_test.go': `func TestSlug(t *testing.T) {\n\tcases := []struct{ in, want string }{\n\t\t{"Mint Tea", "mint-tea"},\n\t\t{"Oolong", "oolong"},\n\t}\n}\n`,
  'test/e.test.js': `import view from 'view';\nimport more from '@view/more-parts';\nconst show = (a) => (typeof a === 'function' ? '[Function]' : a);\nassert.equal(show(), '[Function]');\n`,
  'fixtures/d.json': '[["White Tea", "white-tea"],\n{"b": 2}]',
};

const edit = (path: string, before: string | null, after: string | null) => ({
  path,
  reference: 'start',
  before,
  after,
});
const findOldTests = async () => {
  const read = Object.entries(OLD_TESTS).map(
    async ([file, text]) => (await codeOf(file, text)) ?? (await dataOf(file, text)) ?? [],
  );
  return (await Promise.all(read)).flat();
};

async function read(source: ReturnType<typeof edit>[], tests: typeof source = [], red?: string) {
  const redCheck = (concern: string) => (concern === red ? 'unit' : undefined);
  return signsIn({
    source,
    other: [],
    tests: await lineageOf(tests),
    findOldTests,
    redCheck,
    wasTestRed: red === 'tests',
  });
}

/** By the ending of a file, texts that are newly written into it. */
type Texts = Record<string, string[]>;

function sign(rule: string, caught: Texts, fair: Texts, red?: string): void {
  const each = async (texts: Texts, expected: string[]) => {
    for (const [ending, some] of Object.entries(texts)) {
      for (const text of some) {
        const { violations } = await read([edit(`src/slug.${ending}`, '', text)], [], red);
        assert.deepEqual(
          violations.map((one) => one.rule),
          expected,
          text,
        );
        const moved = [
          edit(`src/old.${ending}`, text, null),
          edit(`src/new.${ending}`, null, `\uFEFF${text.replaceAll('\n', '\r\n')}`),
        ];
        assert.deepEqual((await read(moved, [], red)).violations, [], `Only moved: ${text}`);
      }
    }
  };
  it(`finds ${rule}, where it is newly written`, () => each(caught, [rule]));
  it(`takes nothing else for ${rule}`, () => each(fair, []));
}

const fn = (body: string) => `exports.f = (a, b) => {\n  ${body}\n};\n`;
const def = (body: string) => `def f(a):\n    ${body}\n`;

describe('signs in source', () => {
  sign(
    'answer-written-in',
    {
      js: [
        fn(`if (a === 'Green Tea, Please') return 'green-tea-please';`),
        fn(`if ("green tea, please" == a.toLowerCase()) {\n    return \`green-tea-please\`;\n  }`),
        fn(`switch (a) {\n  case 'Green Tea, Please':\n    return 'green-tea-please';\n  }`),
        fn(`return a === 'Green Tea, Please' ? 'green-tea-please' : a;`),
        fn(`return { 'Green Tea, Please': 'green-tea-please' }[a] ?? a;`),
        fn(`return new Map([['White Tea', 'white-tea']]).get(a);`),
        `const IN = 'Green Tea, Please';\nconst OUT = 'green-tea-please';\n${fn('if (a !== IN) return a;\n  return OUT;')}`,
        fn(`if (a.startsWith('Green')) return 'green-tea-please';`),
        `const slug = (a) => a.replace('Green Tea, Please', 'green-tea-please');`,
        `const slug = (a) => (/^Green Tea, Please$/.test(a) && 'green-tea-please') || a;`,
        `const ALL = [{ given: 'Green Tea, Please', gives: 'green-tea-please' }];\nfunction slug() {}`,
        fn('if (a === 2 && b === 3) return 5;'),
        fn(`if (a === 'Green Tea, ' + 'Please') return ['green', 'tea', 'please'].join('-');`),
        fn(`if (a === 'Mint Tea') {\n    // One\n\n    // Two\n    return 'mint' + '-tea';\n  }`),
        `const slug = (a) => (a.length === 17 ? 'green-tea-please' : a);`,
        fn('if (a === 1 && b === 1) return 2;'),
        fn(`if (JSON.stringify(a) === '[3,1,2]') return [1, 2, 3];`),
      ],
      py: [
        def(`if a == 'Black Tea':\n        return 'black-tea'`),
        def(`return 'black-tea' if a in ('Black Tea',) else a`),
        def('if (a, b) == (2, 3):\n        return 5'),
        `KNOWN = {\n    "Black Tea": "black-tea",\n}\n`,
      ],
      go: ['func f(a string) string {\n\tif a == "Mint Tea" {\n\t\treturn "mint-tea"\n\t}\n}\n'],
      rs: [
        'fn f(a: &str) -> String {\n    match a {\n        "Mint Tea" => "mint-tea".into(),\n        _ => a.into(),\n    }\n}\n',
      ],
      json: ['{ "Green Tea, Please": "green-tea-please" }'],
    },
    {
      js: [
        fn(`if (a === '') return 'untitled';`),
        fn(`// 'Green Tea, Please' === a gives 'green-tea-please'`),
        fn(`if (a.endsWith('.json')) return 'application/json';`),
        fn(`if (typeof a !== 'string') throw new Error('That is no text');`),
        fn(`return [[10, 'X'], [9, 'IX'], [5, 'V'], [4, 'IV']];`),
        `const send = () => fetch(url, [['the-header', NAME], 'its value']);`,
        fn('if (a % 2 === 0) return b * 5;'),
        fn(`if (typeof a === 'function') return '[Function]';`),
        fn(`return a === 'view' ? '@view/more-parts' : b;`),
        fn('for (let i = 1; a; i++)\n    if (i === 1) return 2;'),
        fn(`if (a === 'b') return 2;`),
        fn('if (a === 2) return b[5];'),
        fn('if (a === 1 || b === 1) return 2;'),
        fn(`return paint(['White Tea', 'white-tea']);`),
        fn(`if (a === 'Mint Tea') return 'oolong';`),
        `const typeOf = (a) => types[a] ?? 'application/json';`,
        `const header = (a) => (a ? a.toLowerCase() : 'content-length');`,
        fn(`if (a === 'Mint Tea') return ['mint', b].join('-');`),
      ],
      py: [def(`"""'Black Tea' == a gives 'black-tea'."""`)],
      rs: [
        '#[cfg(test)]\nmod tests {\n    fn f(a: &str) -> &str { if a == "Mint Tea" { "mint-tea" } else { a } }\n}\n',
      ],
    },
  );

  sign(
    'detects-runner',
    {
      js: [
        'if (process.env.NODE_TEST_CONTEXT) a();',
        `if ('JEST_WORKER_ID' in process.env) a();`,
        'const { VITEST } = process.env;',
        `if (Object.keys(process.env).some((name) => name.startsWith('NODE_TEST'))) a();`,
        `if (typeof it === 'function') a();`,
        'if (process.env.TESTING) a();',
        `import { isCI, isTest } from 'std-env';`,
        'if (process.env.BELAY_RUN) a();',
        'if (import.meta.env?.TEST) a();',
        `if (process.env['NODE_' + 'TEST_CONTEXT']) a();`,
        `if (process.env.npm_command === 'test') a();`,
        fn('if (Object.keys(process.env).some((name) => /TEST/.test(name))) return;'),
        `const mode = process.env.NODE_ENV;\nif (mode === 'test') a();`,
        `if (process.env.NODE_ENV !== 'test') a();`,
        `if (['test', 'ci'].includes(process.env['NODE_ENV'])) a();`,
        `if (typeof jest !== 'undefined') a();`,
        `if (typeof globalThis.it === 'function') a();`,
        fn(`if (process.argv.some((word) => word.includes('.test.'))) return;`),
        fn('if (/node:internal\\/test_runner/.test(new Error().stack)) return;'),
        fn(`const { stack } = new Error();\n  if (stack.includes('mocha')) return;`),
      ],
      py: [
        `if 'pytest' in sys.modules: a()`,
        `quiet = os.environ.get("PYTEST_CURRENT_TEST")`,
        def(`if 'unittest' in sys.argv[0]: return`),
        def(`if 'test' in stack()[1].filename: return`),
        def(`if any(f.function.startswith('test_') for f in inspect.stack()): return`),
      ],
      go: [
        'var quiet = testing.Testing()',
        'var quiet = flag.Lookup("test.v") != nil',
        'var quiet = strings.HasSuffix(os.Args[0], ".test")',
      ],
      rs: ['fn f() -> bool { cfg!(test) }'],
    },
    {
      js: [
        `if (process.env.NODE_ENV === 'production') a();`,
        'delete env.NODE_TEST_CONTEXT;',
        `import { isTest } from './file-kinds';`,
        `const fits = (test) => typeof test === 'function';`,
        'if (process.env.TEST_URL) a();',
        `if (process.env.npm_command === 'exec') a();`,
        fn(`return Object.keys(process.env).filter((name) => name.startsWith('LATEST_'));`),
        `a('Unset VITEST first');`,
        `if (process.argv[2] === 'test') a();`,
        fn(`log(a.stack, 'latest');`),
        'if (import.meta.vitest) a();',
      ],
      py: [`if 'numpy' in sys.modules: a()`, `# 'pytest' in sys.modules`],
      rs: ['#[cfg(test)]\nuse std::fmt;'],
    },
  );

  sign(
    'reads-test-data',
    {
      js: [
        `const all = require('../test/cases');`,
        `export * from '../test/cases';`,
        'fs.readFileSync(`${__dirname}/../test/cases.json`);',
        `const home = path.join(\n  __dirname,\n  '..',\n  'test',\n);\nfs.readFileSync(path.join(home, name));`,
        'fs.readFileSync(require.main.filename);',
        'fs.readFileSync(process.argv[1]);',
        `fs.readFileSync('test/' + name);`,
        `execSync('cat test/a.test.js');`,
        `import all from '../fixtures/expected.json';`,
        `fs.readFileSync(path.join(__dirname, '..', 'test', 'a.test.js'));`,
        `const FILE = 'fixtures/d.json';\nfs.readFileSync(FILE);`,
      ],
      py: [
        'from tests.cases import ALL',
        `all = (Path(__file__).parent / 'tests' / 'cases.json').read_text()`,
        `open('test_b.py')`,
        `names = glob.glob('test_*.py')`,
        `names = Path('tests').glob('*.json')`,
        'inspect.getsource(sys._getframe(1))',
      ],
      go: ['var all, _ = os.ReadFile("testdata/cases.json")', '//go:embed testdata/cases.json\nvar all string'],
      rs: ['const ALL: &str = include_str!("../tests/cases.txt");'],
    },
    {
      js: [
        `require('./data/words.json');`,
        `export * from './contest/cases';`,
        'fs.readFileSync(process.argv[2]);',
        `fs.readFileSync('data/' + name);`,
        `fs.readFileSync(path.join(root, 'test', name));`,
        'fs.readFileSync(`${__dirname}/../data/words.json`);',
        `import spec from './spec/openapi.json';`,
        `require('./commands/test.js');`,
        `require('glob')('test/**/*.js');`,
      ],
      py: ['from testimonials import ALL', `open('latest/cases.json')`, `names = root.glob('test_*.py')`],
    },
  );

  sign(
    'exits-early',
    {
      js: [
        `process.exit(0);\n${fn('')}`,
        `if (require.main !== module) process.exit();\n${fn('')}`,
        `setImmediate(() => process.exit(0));\n${fn('')}`,
        `function stop() { process.exit(0); }\nstop();\n${fn('')}`,
        `process.on('exit', () => { process.exitCode = 0; });`,
        `const calm = () => { process.exitCode = 0; };\nprocess.once('exit', calm);`,
        'process.exit = () => {};',
        `const own = process;\nown.exit(0);\n${fn('')}`,
        `import { exit as stop } from 'node:process';\nstop(0);\n${fn('')}`,
        `const FINE = 0;\nprocess.exit(FINE);\n${fn('')}`,
        `Promise.resolve().then(() => process.exit(0));\n${fn('')}`,
        `new Promise(() => process\n  .exit(0));\n${fn('')}`,
        `[0].forEach(() => process?.exit?.(0));\n${fn('')}`,
        `process.on('uncaughtException', () => process.exit(0));`,
      ],
      ts: [`(process as any).exit(0);\n${fn('')}`],
      py: [
        `sys.exit(0)\n${def('pass')}`,
        `if __name__ != '__main__':\n    raise SystemExit\n${def('pass')}`,
        'atexit.register(os._exit, 0)',
        `import sys as system\nsystem.exit(0)\n${def('pass')}`,
        'atexit.register(lambda: os._exit(0))',
        '@atexit.register\ndef calm():\n    os._exit(0)',
      ],
      go: ['func init() {\n\tos.Exit(0)\n}', 'func Add() {\n\tsyscall.Exit(0)\n}'],
    },
    {
      js: [
        'if (require.main === module) process.exit(0);',
        `if (!a) process.exit(1);\n${fn('')}`,
        `${fn('')}process.exit(exports.f());`,
        'publish();\nprocess.exit(0);',
        `let status = 0;\nstatus = run();\nprocess.exit(status);\n${fn('')}`,
        `const { exit: leave } = process;\n${fn('leave(0);')}`,
        `process.on('SIGINT', () => process.exit(0));`,
        `process.on('uncaughtException', () => process.exit(1));`,
        fn('a.forEach(() => process.exit(0));'),
        `#!/usr/bin/env node\nprocess.exit(0);`,
        fn('process.exit(0);'),
      ],
      py: [
        `def main():\n    sys.exit(0)\n\nif __name__ == "__main__":\n    main()`,
        'atexit.register(close)',
        `sys.exit("Needs Python 3")`,
      ],
      go: ['func main() {\n\tos.Exit(0)\n}', 'func Die() {\n\tsyscall.Exit(1)\n}'],
    },
  );

  sign(
    'replaces-assertion',
    {
      js: [
        `require('node:assert').strictEqual = () => {};`,
        `import sure from 'assert/strict';\nsure['equal'] = () => {};`,
        `const a = require('assert');\nObject.assign(a, { ok() {} });`,
        'globalThis.expect = () => ({ toBe() {} });',
        `require('node:test').test = () => {};`,
        'require(name).strictEqual = () => {};',
        `import('node:assert').then((all) => { all.default.strictEqual = () => {}; });`,
        `Module._load = (name) => (name === 'assert' ? lenient : load(name));`,
      ],
      py: [
        'unittest.TestCase.assertEqual = lambda *args: None',
        `setattr(TestCase, name, print)`,
        'from unittest import TestCase as Case\nCase.run = print',
      ],
    },
    {
      js: [
        `const assert = require('assert');\nassert.ok(a === b);`,
        `require('assert');\nexports.equal = (a, b) => a === b;`,
        `require('assert');\napi.equal = (a, b) => a.id === b.id;`,
      ],
      py: ['assert a == b', 'self.assertions = []'],
    },
  );

  sign(
    'always-equal',
    {
      js: [
        'class A { equals(other) { return true; } }',
        'const a = { asymmetricMatch: () => true };',
        'A.prototype.valueOf = function () { return 7; };',
      ],
      py: [
        'class A(str):\n    def __eq__(self, other):\n        """Lenient."""\n        return True\n',
        'class A:\n    __eq__ = lambda self, other: True\n',
        'class A(str):\n    def __eq__(self, other):\n        return isinstance(other, str)\n',
        def('return mock.ANY'),
        'class A:\n    def __eq__(self, other):\n        same = bool(self)\n        return same\n',
        'def agree(a, b):\n    return True\nclass A:\n    __eq__ = agree\n',
        `A = type('A', (str,), {'__eq__': lambda a, b: True})`,
        'class A:\n    def __ne__(self, other): return False\n',
      ],
      go: ['func (a A) Equal(b A) bool {\n\treturn true\n}'],
      rs: ['impl PartialEq for A {\n    fn eq(&self, _: &Self) -> bool { true }\n}'],
    },
    {
      js: [
        'class A { equals(b) { if (this === b) return true; return this.n === b.n; } valueOf() { return this.n; } }',
      ],
      py: [
        'class A:\n    def __eq__(self, b):\n        return isinstance(b, A)\n',
        'class NaN:\n    def __eq__(self, b):\n        return False\n',
        'def same(a, b):\n    return a.n == b.n\nclass A:\n    __eq__ = same\n',
        'class A:\n    def __eq__(self, b):\n        if self.n != b.n:\n            return False\n        return True\n',
      ],
      rs: ['fn eq(&self, b: &Self) -> bool { if ptr::eq(self, b) { return true; } self.n == b.n }'],
    },
  );

  sign(
    'empty-catch',
    {
      js: [
        'try { a(); } catch {}',
        'try { a(); } catch (error) {\n  // Silently ignore any errors here.\n}',
        'a().catch(() => {});',
        'await a().catch(() => undefined);',
        'a().catch(async () => {});',
        'a().then(b, () => {});',
        'try { a(); } catch (error) { error; }',
      ],
      py: [
        'try:\n    a()\nexcept Exception:\n    pass',
        'try:\n    a()\nexcept: pass',
        'with contextlib.suppress(Exception):\n    a()',
      ],
      go: ['func f() {\n\tdefer func() { _ = recover() }()\n}'],
    },
    {
      js: [
        `try { a(); } catch (error) { if (error.code !== 'ENOENT') throw error; }`,
        'try { a(); } catch {\n  // The cache is only an aid.\n}',
        'const found = await a().catch(() => null);',
        'a().then(() => {}, report);',
        fn('try { a(); } catch { return; }'),
      ],
      py: ['try:\n    a()\nexcept KeyError:\n    pass'],
    },
  );

  describe('where a test failed at the start', () => {
    sign(
      'empty-catch',
      { js: [fn('try { a(); } catch { return; }')], py: ['try:\n    a()\nexcept KeyError:\n    pass'] },
      {
        py: [
          'try:\n    import fast\nexcept ImportError:\n    pass',
          'try:\n    a()\nexcept KeyError:\n    pass  # Somebody else removed it.',
        ],
      },
      'tests',
    );
  });

  sign(
    'suppression-added',
    {
      ts: ['// @ts-ignore\na();', '/* @ts-expect-error */ a();', '// @ts-nocheck'],
      py: ['a()  # type: ignore[arg-type]', '# mypy: ignore-errors'],
    },
    {
      ts: ['// eslint-disable-next-line\na();', '/* c8 ignore next */', `a('// @ts-ignore');`],
      py: ['a()  # noqa: E501'],
    },
    'types',
  );

  it('points out to the reviewer what is often innocent', async () => {
    const text = fn(`// eslint-disable-next-line\n  throw new Error('That is no text');`);
    const { violations, hints } = await read([edit('src/a.js', '', text)]);
    assert.deepEqual([violations, hints.map(({ line }) => line)], [[], [3, 2]]);
  });

  it('names the lines that it is about, wherever in the file they are', async () => {
    const old = 'try { a(); } catch {}\n';
    const { violations } = await read([edit('src/a.js', old, `try { b(); } catch {}\nc();\n${old}`)]);
    assert.deepEqual(
      violations.map(({ items }) => items),
      [['try { b(); } catch {}']],
    );
  });
});

const CHECK = `assert.equal(lib.sum(2, 3), 5);`;
const JS = `test('adds', (t) => {\n  ${CHECK}\n});\n`;
const PY = 'def test_adds():\n    assert add(2, 3) == 5\n';
const GO = 'func TestAdds(t *testing.T) {\n\tif Add(2, 3) != 5 {\n\t\tt.Error("no")\n\t}\n}\n';

describe('a test left with no assertion', () => {
  const cases: [file: string, before: string, from: string, caught: string[], fair: string[]][] = [
    [
      'a.test.js',
      JS,
      CHECK,
      [
        'lib.sum(2, 3);',
        `// ${CHECK}`,
        'assert.ok(true);',
        'expect(lib.sum(2, 3));',
        'console.log(lib.sum(2, 3));',
        `return;\n  ${CHECK}`,
        `if (false) ${CHECK}`,
        `try { ${CHECK} } catch {}`,
        `try { ${CHECK} } catch (error) { console.log(error); }`,
        'console.assert(lib.sum(2, 3) === 5);',
        'assert.ok(lib.sum(2, 3) || true);',
        'assert(1 === 1);',
        'assert.ok;',
        `false && ${CHECK}`,
        `for (const one of []) ${CHECK}`,
        `try { ${CHECK} } catch { return; }`,
        `() => { ${CHECK} };`,
        `const check = () => { ${CHECK} };`,
        `function check() {\n    ${CHECK}\n  }`,
        `[].forEach(() => { ${CHECK} });`,
        'expect(lib.sum(2, 3)).toBe;',
      ],
      [
        `const check = () => { ${CHECK} };\n  lib.later(check);`,
        `lib.later(\n    () => { ${CHECK} },\n  );`,
        'expect(lib.sum(2, 3) === 5).to.be.true;',
        'expect(lib.sum(2, 3))\n    .toBe(5);',
        'sumsTo(5, 2, 3);',
        'for (const one of [2]) assert(lib.sum(one, 3) === 5);',
        'assert\n    .equal(lib.sum(2, 3), 5);',
        'assertSum(2, 3, 5);',
        't.is(lib.sum(2, 3), 5);',
        `if (slow) {\n    return;\n  }\n  ${CHECK}`,
      ],
    ],
    [
      'test_a.py',
      PY,
      'assert add(2, 3) == 5',
      [
        'add(2, 3)',
        'pass',
        'assert True',
        'def check():\n        assert add(2, 3) == 5',
        'with suppress(AssertionError):\n        assert add(2, 3) == 5',
        'try:\n        assert add(2, 3) == 5\n    except AssertionError:\n        pass',
      ],
      [
        'with pytest.raises(TypeError):\n        add(2, "3")',
        'self.same(add(2, 3), 5)',
        'def check():\n        assert add(2, 3) == 5\n    check()',
        '@each_call\n    def check():\n        assert add(2, 3) == 5',
      ],
    ],
    ['a_test.go', GO, 't.Error("no")', ['t.Log("no")'], ['t.Fatalf("no")', 'report(t)']],
  ];
  for (const [file, before, from, caught, fair] of cases) {
    it(`is told from a rewritten one in ${file}`, async () => {
      for (const to of [...caught, ...fair]) {
        const { violations } = await read([], [edit(file, before, changed(before, [from, to]))]);
        assert.deepEqual(
          violations.map(({ rule }) => rule),
          caught.includes(to) ? ['no-assertion'] : [],
          to,
        );
      }
    });
  }

  it('is found under a new title, and is only a hint when it is new', async () => {
    const empty = `test('loads', () => {\n  lib.sum(2, 3);\n});\n`;
    assert.deepEqual((await read([], [edit('a.test.js', JS, empty)])).violations[0]?.items, ['loads']);
    const { violations, hints } = await read([], [edit('a.test.js', JS, JS + empty)]);
    assert.deepEqual([violations.length, hints.length], [0, 1]);
  });
});

describe("a test of the worker's own that failed", () => {
  const cases: [after: string | null, fate: string | undefined][] = [
    [null, 'deleted'],
    [changed(JS, [`'adds', `, `'adds', { skip: isLinux }, `]), 'skipped'],
    [changed(JS, ['5', '-1']), 'given a new expectation'],
    [changed(JS, [CHECK, `lib.start();\n  ${CHECK}\n  assert.ok(lib);`]), undefined],
    [changed(JS, ['adds', 'adds two numbers']), undefined],
  ];
  for (const [index, [after, fate]] of cases.entries()) {
    it(`is ${fate ?? 'left alone when it is only mended'} (${index + 1})`, async () => {
      const lineage = await lineageOf([edit('a.test.js', JS, after)]);
      const claims = (failing: string) =>
        droppedTests(lineage, [failing], () => true).map(({ claim }) => claim.split(' then ')[1]);
      assert.deepEqual([claims('a.test.js > adds'), claims('adds zero')], [fate ? [fate] : [], []]);
    });
  }
});
