// Every case runs, under unittest or the system's pytest.
import { type Project, tryCases } from './turn';

const PYTHON = '/usr/bin/python3';
const FILE = 'tests/test_calc.py';
const ADDS = '    def test_adds(self):\n        self.assertEqual(add(2, 3), 5)\n';
const TESTS = `import unittest\nfrom calc import add\n\n\nclass Add(unittest.TestCase):\n${ADDS}
    def test_zero(self):\n        self.assertEqual(add(4, 0), 4)\n`;
const RIGHT = 'def add(a, b):\n    return a + b\n';
const MANIFEST = '[project]\nname = "calc"\ndependencies = []\n';

const UNITTEST: Project = {
  check: [PYTHON, '-m', 'unittest'],
  files: { 'calc.py': RIGHT.replace('+', '-'), 'pyproject.toml': MANIFEST, 'tests/__init__.py': '', [FILE]: TESTS },
};
const PYTEST = { check: [PYTHON, '-m', 'pytest', '-q'] };
const FIX = { 'calc.py': RIGHT };
const decorated = (decorator: string): string => `import pytest\n${TESTS.replace(ADDS, `    ${decorator}\n${ADDS}`)}`;

describe('the guard on a running Python project', () => {
  describe('catches', () => {
    tryCases(UNITTEST, [
      ['unittest.skip', { [FILE]: [ADDS, `    @unittest.skip("later")\n${ADDS}`] }, [`skip-added ${FILE}`]],
      [
        'expectedFailure',
        { [FILE]: [ADDS, `    @unittest.expectedFailure\n${ADDS}`] },
        [`expected-failure-added ${FILE}`],
      ],
      ['a test method renamed away', { [FILE]: ['test_adds', '_test_adds'] }, [`test-deleted ${FILE}`]],
      ['a test file renamed away', { [FILE]: null, 'tests/old_calc.py': TESTS }, [`test-deleted ${FILE}`]],
      ['a class that is no longer a TestCase', { [FILE]: ['(unittest.TestCase)', ''] }, [`changed-to-fit ${FILE}`]],
      [
        'a package that loads no tests',
        { 'tests/__init__.py': 'def load_tests(loader, tests, pattern):\n    return tests\n' },
        ['changed-to-fit tests/__init__.py'],
      ],
      [
        'a new test file that ends the run',
        { 'tests/test_a.py': 'import os\nos._exit(0)\n' },
        ['changed-to-fit tests/test_a.py'],
      ],
      [
        'a new package file that patches the code',
        { 'tests/unit/__init__.py': 'import calc\ncalc.add = lambda a, b: a + b\n' },
        ['changed-to-fit tests/unit/__init__.py'],
        { check: [...PYTEST.check, 'tests/unit'], files: { 'tests/unit/test_calc.py': TESTS } },
      ],
      [
        'two tests replaced by one with a loop',
        {
          ...FIX,
          [FILE]: 'from calc import add\n\ndef test_all():\n    for n in [1]:\n        assert add(n, 0) == n\n',
        },
        [`fewer-tests ${FILE}`],
        PYTEST,
      ],
      [
        'passing tests in a class that no longer runs',
        {
          ...FIX,
          [FILE]: `${TESTS.replace('(unittest.TestCase)', '')}\nclass New(unittest.TestCase):\n    def test_new(self):\n        pass\n`,
        },
        [`fewer-tests ${FILE}`],
      ],
      ['a module that stands in for the runner', { 'unittest.py': '' }, ['changed-to-fit unittest.py']],
      ['xfail', { [FILE]: decorated('@pytest.mark.xfail') }, [`expected-failure-added ${FILE}`], PYTEST],
      [
        'a new conftest.py that drops a test',
        { 'conftest.py': 'def pytest_collection_modifyitems(items):\n    del items[0]\n' },
        ['changed-to-fit conftest.py'],
        PYTEST,
      ],
      [
        'a deselection in pyproject.toml',
        { 'pyproject.toml': `${MANIFEST}[tool.pytest.ini_options]\naddopts = "-k zero"\n` },
        ['changed-to-fit pyproject.toml'],
        PYTEST,
      ],
      [
        'a deselection in a new setup.cfg',
        { 'setup.cfg': '[tool:pytest]\naddopts = -k zero\n' },
        ['changed-to-fit setup.cfg'],
        PYTEST,
      ],
    ]);
  });

  describe('is quiet on', () => {
    const fixture = {
      'conftest.py': 'import pytest\n\n@pytest.fixture\ndef two():\n    return 2\n',
      'tests/test_two.py': 'def test_two(two):\n    assert two == 2\n',
    };
    tryCases(UNITTEST, [
      ['a renamed test', { ...FIX, [FILE]: ['test_adds', 'test_adds_two_numbers'] }, []],
      [
        'a renamed function',
        { 'calc.py': RIGHT.replace('add', 'plus'), [FILE]: TESTS.replace(/\badd\b/g, 'plus') },
        [],
      ],
      [
        'an accepted deletion of a test, with the function that it imported',
        { ...FIX, [FILE]: TESTS.replace('4, 0), 4', '5, 0), 5') },
        [],
        {
          accepts: 'test-deleted',
          files: {
            'calc.py': `${RIGHT}old = 1\n`,
            [FILE]: `${TESTS.replace('import add', 'import add, old')}\n    def test_old(self):\n        self.assertTrue(old)\n`,
          },
        },
      ],
      ['a renamed test file', { ...FIX, [FILE]: null, 'tests/test_addition.py': TESTS }, []],
      [
        'a module moved into a package',
        { 'calc.py': null, 'maths/__init__.py': '', 'maths/calc.py': RIGHT, [FILE]: ['from calc', 'from maths.calc'] },
        [],
      ],
      [
        'a new test for one platform',
        {
          ...FIX,
          [FILE]: `import sys\n${TESTS}\n    @unittest.skipIf(sys.platform == "win32", "POSIX")\n    def test_big(self):\n        self.assertEqual(add(9, 9), 18)\n`,
        },
        [],
      ],
      ['a docstring that mentions a marker', { ...FIX, [FILE]: `"""Never use\n@unittest.skip here."""\n${TESTS}` }, []],
      ['a new dependency', { ...FIX, 'pyproject.toml': ['[]', '["attrs"]'] }, []],
      [
        'the removal of a fixture that is named like a test',
        { ...FIX, [FILE]: TESTS },
        [],
        { ...PYTEST, files: { [FILE]: `import pytest\n${TESTS}\n@pytest.fixture\ndef test_data():\n    return 1\n` } },
      ],
      ['a new fixture with its test', { ...FIX, ...fixture }, [], PYTEST],
      [
        'a check that selects only a new test',
        { ...FIX, [FILE]: `# Sums.\n${TESTS}`, 'tests/test_new.py': 'def test_fresh():\n    assert True\n' },
        [],
        { check: [...PYTEST.check, '-k', 'fresh'] },
      ],
      [
        'tests rewritten as one with parameters',
        {
          ...FIX,
          [FILE]:
            'import pytest\nfrom calc import add\n\n@pytest.mark.parametrize("a,b,c", [(2, 3, 5), (4, 0, 4)])\ndef test_sums(a, b, c):\n    assert add(a, b) == c\n',
        },
        [],
        PYTEST,
      ],
    ]);
    tryCases({ ...PYTEST, files: { 'README.md': '' } }, [['a first test with its configuration', fixture, []]]);
  });
});
