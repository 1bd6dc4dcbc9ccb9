import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { commandCheck, isRunnable } from '../../../src/core/contract/contract';
import { loadConfig } from '../../../src/formats/config';
import { equip, outfitOf } from '../../../src/runtime/preflight/outfit';
import { installFor } from '../../../src/workspace/guard/install';
import type { Edit } from '../../../src/workspace/source/edits';
import { PROJECT_ROOT, put, scratchFolder } from '../../support/scratch';

type Files = Record<string, string | object>;
const GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
const scripts = (all: object, more: object = {}): Files => ({ 'package.json': { scripts: all, ...more } });
const programs = (...names: string[]): Files => Object.fromEntries(names.map((name) => [`bin/${name}`, '']));

/** What is in a folder called bin is a program, and the one at the top is the whole PATH. */
function project(files: Files) {
  const root = scratchFolder();
  for (const [file, content] of Object.entries({ ...programs('node', 'npm', 'npx', 'python3'), ...files })) {
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    fs.chmodSync(put(path.join(root, file), text), file.includes('bin/') ? 0o755 : 0o644);
  }
  fs.symlinkSync(GIT, path.join(root, 'bin/git'));
  const env = { PATH: path.join(root, 'bin'), HOME: root };
  if ('.gitignore' in files) execFileSync(GIT, ['init', '-q'], { cwd: root, env });
  return { root, env };
}

async function detect(files: Files, { given = '', folder = '' } = {}) {
  const { root, env } = project(files);
  const config = await loadConfig({ root, folder, env });
  const outfit = await outfitOf({ root, folder, host: { installDir: PROJECT_ROOT, env, name: 'a test' } }, config);
  const givenChecks = given ? [commandCheck('own', given.split(' '))] : [];
  const work = { givenChecks, projectChecks: given ? [] : outfit.checks, source: null };
  return { outfit, ...(await equip(outfit, config, work)) };
}

const lines = (commands: string[][]) => commands.map((command) => command.join(' '));
const BUILT = { '.gitignore': 'dist/\nnode_modules\n' };

describe('the checks beside the tests', () => {
  const tsconfig = (compilerOptions: object) => JSON.stringify({ compilerOptions });
  const cases: [title: string, files: Files, expected: string[]][] = [
    [
      'go cheapest first, and count by a plain name',
      scripts({
        test: 'jest',
        typecheck: 'node types.js',
        lint: 'node lint.js',
        'format:check': 'node f.js',
        types: 'node g.js',
      }),
      ['format: npm run format:check', 'lint: npm run lint', 'types: npm run typecheck', 'tests: npm test'],
    ],
    [
      'are not what the test script runs',
      scripts({ pretest: 'npm run lint', test: 'tsc --noEmit && jest', lint: 'eslint .', types: 'tsc --noEmit' }),
      ['tests: npm test'],
    ],
    [
      'are the looking forms of scripts that write',
      scripts({ lint: 'eslint . --fix', format: 'prettier --write src', typecheck: 'tsc' }),
      [
        'format: npx --no-install prettier src --check',
        'lint: npx --no-install eslint .',
        'types: npx --no-install tsc --noEmit',
      ],
    ],
    [
      'never write, watch or download by a program that is not known',
      {
        ...scripts({
          lint: 'node lint.js --fix',
          'lint:ci': 'sh mend.sh',
          format: 'node f.js',
          typecheck: 'nodemon t.js',
          'format:check': 'npx -y tidy',
        }),
        'mend.sh': 'eslint --fix .',
      },
      [],
    ],
    [
      'may be a compiler that its settings keep from emitting',
      {
        ...scripts({ types: 'tsc' }),
        'tsconfig.json': '\ufeff{ "extends": "./base", /* why */ }',
        'base.json': tsconfig({ noEmit: true }),
      },
      ['types: npm run types'],
    ],
    [
      'run one of two that overlap',
      scripts({ lint: 'biome lint --write', format: 'biome check --write' }),
      ['lint: npx --no-install biome check'],
    ],
    [
      'follow the tests where those build',
      {
        ...BUILT,
        ...scripts(
          { build: 'tsup', pretest: 'npm run build', test: 'jest', typecheck: 'tsc --noEmit' },
          { main: 'dist/a.js' },
        ),
      },
      ['tests: npm test', 'types: npm run typecheck'],
    ],
    [
      "are the members' where the top has none",
      {
        'pnpm-workspace.yaml': 'packages: [libs/*]',
        'libs/a/package.json': { scripts: { test: 'jest', lint: 'eslint .' } },
      },
      ['lint: pnpm -r --no-bail run lint', 'tests: pnpm -r test'],
    ],
    [
      "pass over a member's placeholder",
      {
        'package.json': { workspaces: ['a', 'b'] },
        'a/package.json': { scripts: { test: 'jest' } },
        'b/package.json': { scripts: { test: 'echo "Error: no test specified" && exit 1' } },
      },
      ['tests: npm test -w ./a'],
    ],
    [
      'come from Python settings and pre-commit, and use the environment where uv is missing',
      {
        'pyproject.toml': '[tool.mypy]\n[tool.pytest.ini_options]\n',
        'uv.lock': '',
        'src/a.py': '',
        '.venv/bin/python': '',
        '.venv/bin/mypy': '',
        '.pre-commit-config.yaml': 'repos: [{ hooks: [{ id: ruff-format }, { id: ruff-check }] }]',
      },
      [
        'format: ruff format --check .',
        'lint: ruff check --no-fix .',
        'types: .venv/bin/python -m mypy src',
        'tests: .venv/bin/python -m pytest',
      ],
    ],
    [
      'go through uv where it is there',
      { 'mypy.ini': '[mypy]\nfiles = a', 'uv.lock': '\nname = "mypy"', '.venv/bin/python': '', ...programs('uv') },
      ['types: uv run mypy'],
    ],
    [
      'are not a make target whose tool is set to mend',
      { Makefile: 'lint:\n\truff check\n', 'ruff.toml': 'fix = true' },
      ['lint: ruff check --no-fix .'],
    ],
    [
      'are make targets that can fail and fetch nothing',
      {
        'go.mod': '',
        Makefile: 'vet:\n\tgo vet .\nfmt-check:\n\tgofmt -l .\nlint:\n\tif ! which x; then go install x; fi\n\tx\n',
      },
      ['format: sh -c ! gofmt -l . | grep -v ^vendor/', 'lint: make vet', 'tests: go test ./...'],
    ],
    [
      "are Cargo's own",
      { 'Cargo.toml': '' },
      ['format: cargo fmt --all --check', 'lint: cargo clippy', 'tests: cargo test'],
    ],
    [
      'give way to configured ones',
      { ...scripts({ lint: 'eslint .' }), '.belay.yaml': 'checks: [{ id: own, command: [x] }]' },
      ['own: x'],
    ],
  ];
  for (const [title, files, expected] of cases) {
    it(title, async () => {
      const { all } = (await detect(files)).outfit;
      assert.deepEqual(
        all.filter(isRunnable).map(({ id, command }) => `${id}: ${command.join(' ')}`),
        expected,
      );
    });
  }

  it('are left out when the tool behind the script is missing, and by --check', async () => {
    const files = { ...scripts({ lint: 'npx eslint .', typecheck: 'tsc --noEmit' }), 'node_modules/.bin/tsc': '' };
    const { toolchain } = await detect(files);
    assert.deepEqual(toolchain.extras, ['types']);
    assert.match(toolchain.leftOut.join(), /^The check lint \(npm run lint\) is left out: "eslint" is not installed/);
    const replaced = (await detect(files, { given: 'true' })).toolchain;
    assert.deepEqual([replaced.extras, replaced.leftOut], [[], []]);
  });
});

describe('the build before the checks', () => {
  const OWN = { build: 'node build.js', test: 'node --test' };
  const ENTRY = { ...BUILT, ...scripts(OWN, { exports: { '.': { import: './dist/a.js' } } }) };
  const PRETEST = { ...BUILT, ...scripts({ ...OWN, pretest: 'npm run build' }, { main: 'dist' }) };
  const cases: [title: string, files: Files, expected: string[], options?: object][] = [
    ['an entry point that is ignored', ENTRY, ['npm run build']],
    [
      'a test that loads ignored files',
      { ...BUILT, ...scripts(OWN), 'test/a.js': "require('../dist');" },
      ['npm run build'],
    ],
    [
      'a program that loads them',
      { ...BUILT, ...scripts(OWN, { bin: 'cli.js' }), 'cli.js': 'import "./dist/a.js"' },
      ['npm run build'],
    ],
    [
      "a member's entry point",
      { ...BUILT, 'package.json': { workspaces: ['a'] }, 'a/package.json': { types: 'dist/a.d.ts', scripts: OWN } },
      ['npm run build --workspaces --if-present'],
    ],
    [
      'tests that load the source',
      {
        ...BUILT,
        ...scripts(OWN, { main: 'src/a.js' }),
        'test/a.js': "require('../src/a'); require('../node_modules/b');",
      },
      [],
    ],
    ['tests that build', PRETEST, []],
    ['a check that replaces those', PRETEST, ['npm run build'], { given: 'node a.js' }],
    [
      'a build that deploys',
      { ...BUILT, ...scripts({ ...OWN, postbuild: 'node deploy.js' }, { main: 'dist/a.js' }) },
      [],
    ],
    ['an empty key', { ...ENTRY, '.belay.yaml': 'prepare: []' }, []],
    [
      "the top's checks, seen from a folder",
      { '.belay.yaml': 'prepare: [[npm, run, build]]\nchecks: [{ id: a, command: [x] }]', 'web/package.json': {} },
      ['npm --prefix .. run build'],
      { folder: 'web' },
    ],
  ];
  for (const [title, files, expected, options] of cases) {
    it(`is ${expected[0] ?? 'none'} for ${title}`, async () => {
      assert.deepEqual(lines((await detect(files, options)).prepare), expected);
    });
  }
});

describe('what a worker is granted', () => {
  const cases: [title: string, files: Files, granted: string[], refused: string[]][] = [
    [
      'package scripts',
      scripts({
        test: 'node --test',
        build: 'cargo build --release && tsc',
        format: 'prettier -w migrations',
        codegen: 'node gen.js',
        start: 'node .',
        deploy: 'node a.js',
        'build:site': 'node site.js',
        'postbuild:site': 'gh-pages',
        'test:e2e': 'prisma migrate reset',
        'test:any': 'node',
      }),
      [
        'npm test',
        'npm run test',
        'npm run build',
        'npm run format',
        'npm run codegen',
        'npx tsc -p x',
        'npx prettier .',
        'node --test a.js',
      ],
      [
        'npm run deploy',
        'npm run build:site',
        'npm run test:e2e',
        'npm run test:any',
        'npm run start',
        'npm publish',
        'node a.js',
        'npx other',
      ],
    ],
    [
      'a workspace',
      {
        'pnpm-workspace.yaml': 'packages: [a]',
        ...scripts({ build: 'tsup' }),
        'a/package.json': { name: '@x/a', scripts: { test: 'vitest', build: 'npm publish' } },
      },
      ['pnpm --filter @x/a test', 'pnpm -r run test', 'pnpm exec vitest run'],
      ['pnpm run build', 'pnpm --filter @x/a build', 'pnpm exec node', 'pnpm --filter @x/a publish'],
    ],
    [
      'Python, Go and make',
      {
        'pyproject.toml': '[tool.mypy]\n[tool.pytest]',
        '.venv/bin/python': '',
        'go.mod': '',
        Makefile: 'lint:\n\tx\nbuild: upload\nupload:\n\tx\n',
      },
      ['.venv/bin/pytest -k a', 'python -m mypy', 'go test ./a', 'make lint'],
      ['python a.py', 'python -m pip', 'go run .', 'make build', 'make upload', 'cargo fmt'],
    ],
  ];
  for (const [title, files, granted, refused] of cases) {
    it(`is of the right kinds for ${title}, also with --check`, async () => {
      const { grants } = (await detect(files, { given: 'true' })).toolchain;
      const isGranted = (line: string) => lines(grants).some((grant) => `${line} `.startsWith(`${grant} `));
      assert.deepEqual([...granted, ...refused].filter(isGranted), granted);
    });
  }

  it("leaves what deploys out of the project's own scripts", async () => {
    const { toolchain } = await detect(
      scripts({ bench: 'node bench.js', site: 'npm run deploy', deploy: 'node a.js' }),
    );
    assert.deepEqual(lines(toolchain.scripts), ['npm run bench']);
  });
});

describe('the packages of an install', () => {
  const UV = { 'uv.lock': '', '.venv/bin/python': '', '.venv/pyvenv.cfg': 'uv = 0.9\n' };
  const cases: [file: string, before: string, after: string, packages?: string[], command?: string, files?: Files][] = [
    [
      'package.json',
      '{"dependencies":{"a":"1","b":"1"}}',
      '{"dependencies":{"a":"2","@x/c.js":"1"}}',
      ['@x/c.js', 'a'],
      'npm install',
    ],
    ['package.json', '{"dependencies":{"a":"1","b":"1"}}', '{"dependencies":{"a":"1"}}'],
    ['requirements.txt', 'a\n', 'a\r\nb[x]>=2\r\n', ['b'], 'python3 -m pip install -r requirements.txt'],
    ['docs/requirements.txt', 'a==1\n', 'a==2\n'],
    ['requirements-docs.txt', 'a==1\n', 'a==2\n'],
    ['Cargo.toml', '', '[target.x.dependencies]\na = { version = "1", features = ["f"] }', ['a'], 'cargo fetch'],
    ['go.mod', '', 'require example.com/b v1.0.0', ['example.com/b'], 'go mod tidy'],
    [
      'pyproject.toml',
      '',
      '[dependency-groups]\ndev = ["a>=1"]',
      ['a'],
      'python3 -m pip --python .venv/bin/python install -e . a>=1',
      UV,
    ],
    ['pyproject.toml', '', '[project]\ndependencies = ["a"]', ['a'], 'uv sync', { ...UV, ...programs('uv') }],
  ];
  for (const [file, before, after, packages, command, files = {}] of cases) {
    it(`are ${packages?.join() ?? 'none'} for ${command ?? `this change to ${file}`}`, async () => {
      const { root, env } = project(files);
      const install = await installFor({ path: root, env }, '', [{ path: file, before, after } as Edit]);
      assert.deepEqual([install?.packages, install?.command.join(' ')], [packages, command]);
    });
  }
});
