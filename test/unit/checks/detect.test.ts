import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { commandCheck } from '../../../src/core/contract/contract';
import { whyCannotStart } from '../../../src/workspace/checks/startable';
import { detectTests } from '../../../src/workspace/toolchain/detect';
import { surveyOf } from '../../../src/workspace/toolchain/survey';
import { put, scratchFolder } from '../../support/scratch';

/** Files in bin/ and those that begin with #! are programs, and bin/ is the whole PATH. */
function project(files: Record<string, string>) {
  const root = scratchFolder();
  for (const [file, text] of Object.entries({ 'bin/python3': '', ...files })) {
    fs.chmodSync(put(path.join(root, file), text), file.includes('bin/') || text.startsWith('#!') ? 0o755 : 0o644);
  }
  return { root, env: { PATH: path.join(root, 'bin') } };
}

describe("detecting a project's checks", () => {
  const NODE = { 'package.json': '\ufeff{ "scripts": { "test": "jest" } }' };
  const PYTEST = { 'tests/test_a.py': 'def test_a(): pass\n' };
  const UNITTEST = { 'tests/test_a.py': 'import unittest\nclass A(unittest.TestCase): pass\n' };
  const cases: [title: string, files: Record<string, string>, expected: string[], folder?: string][] = [
    ['npm', NODE, ['npm test']],
    ['yarn, by its lockfile', { ...NODE, 'yarn.lock': '' }, ['yarn test']],
    ['bun', { ...NODE, 'bun.lock': '' }, ['bun run test']],
    [
      "the workspace's manager",
      { 'package.json': '{ "packageManager": "pnpm@9.0.0" }', 'web/package.json': NODE['package.json'] },
      ['pnpm test'],
      'web',
    ],
    [
      "not npm's placeholder",
      { 'package.json': '{ "scripts": { "test": "echo \\"Error: no test specified\\" && exit 1" } }' },
      [],
    ],
    ['nothing in a malformed manifest', { 'package.json': '{' }, []],
    [
      'make, in place of the convention',
      { Makefile: 'A := 1\nlint test: build\n\tgo test\n', 'go.mod': '' },
      ['make test'],
    ],
    ['make, in place of the script that it runs', { ...NODE, Makefile: 'check:\n\t@npm test\n' }, ['make check']],
    [
      'not a Makefile without a test target',
      { Makefile: '.PHONY: test\ntest := 1\nall:\n', 'go.mod': '' },
      ['go test ./...'],
    ],
    ['pytest', PYTEST, ['python3 -m pytest']],
    [
      'pytest in a virtual environment',
      { 'tests/unit/test_a.py': '', '.venv/bin/python': '', 'bin/pytest': '' },
      ['.venv/bin/python -m pytest'],
    ],
    ['pytest under uv', { 'pyproject.toml': '[tool.pytest.ini_options]', 'uv.lock': '' }, ['uv run python -m pytest']],
    ['unittest', UNITTEST, ['python3 -m unittest discover -s tests']],
    ['unittest in a package', { ...UNITTEST, 'tests/__init__.py': '' }, ['python3 -m unittest discover']],
    ['no Python tests where there are none', { 'pyproject.toml': '[project]', 'test/a.test.js': '' }, []],
    ['Maven', { 'pom.xml': '' }, ['mvn -B test']],
    ["Gradle's wrapper", { 'build.gradle.kts': '', gradlew: '' }, ['./gradlew test']],
    ['dotnet', { 'A.csproj': '', 'A.sln': '' }, ['dotnet test A.sln']],
    ['each ecosystem', { ...NODE, 'Cargo.toml': '' }, ['npm test', 'cargo test']],
  ];
  for (const [title, files, expected, folder = ''] of cases) {
    it(`finds ${title}`, async () => {
      const { root, env } = project(files);
      const checks = await detectTests(await surveyOf(root, folder, env));
      assert.deepEqual(
        checks.map(({ command }) => command.join(' ')),
        expected,
      );
      assert.equal(new Set(checks.map(({ id }) => id)).size, checks.length);
    });
  }
});

describe('why a check cannot start', () => {
  const files = {
    'plain.sh': '',
    'good.sh': '#!/bin/sh\n',
    'crlf.sh': '#!/bin/sh\r\n',
    'odd.sh': '#!/no/where\n',
    'node_modules/.bin/jest': '',
  };
  const cases: [command: string[], why: RegExp | null, more?: { cwd?: string; mayBeWritten?: boolean }][] = [
    [['python3'], null],
    [['./good.sh'], null],
    [['./later.sh'], null, { mayBeWritten: true }],
    [['./later.sh'], /does not exist/],
    [['/no/where'], /does not exist/, { mayBeWritten: true }],
    [['../outside.sh'], /does not exist/, { mayBeWritten: true }],
    [['nope'], /not found on the PATH. Install it/, { mayBeWritten: true }],
    [['node_modules/.bin/mocha'], /Install the project's dependencies/, { mayBeWritten: true }],
    [['jest'], /npx jest/],
    [['good.sh'], /write \.\/good\.sh/],
    [['./plain.sh'], /chmod \+x/],
    [['./crlf.sh'], /LF line ends/],
    [['./odd.sh'], /needs \/no\/where/],
    [['npm test'], /separate words/],
    [['CI=1', 'python3'], /begin the command with "env"/],
    [['python3', 'a.py', '&&', 'python3', 'b.py'], /a check of its own/],
    [['python3'], /folder "web" does not exist/, { cwd: 'web' }],
  ];
  for (const [command, why, { cwd = '.', mayBeWritten = false } = {}] of cases) {
    it(`is ${why?.source ?? 'nothing'} for ${command.join(' ')}`, async () => {
      const { root, env } = project(files);
      assert.match(
        (await whyCannotStart(commandCheck('unit', command, cwd), root, env, () => mayBeWritten)) ?? '',
        why ?? /^$/,
      );
    });
  }
});
