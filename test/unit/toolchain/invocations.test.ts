import assert from 'node:assert/strict';
import path from 'node:path';
import { filesUnder } from '../../../src/workspace/toolchain/disk';
import { invocationsOf } from '../../../src/workspace/toolchain/invocations';
import { put, scratchFolder } from '../../support/scratch';

const FILES = {
  'package.json': {
    workspaces: ['packages/*', 'apps/**', '!apps/old'],
    scripts: { test: 'npm test --workspaces', lint: 'eslint .', 'ci:a': 'tsc', 'ci:b': 'ava', loop: 'npm run loop' },
  },
  'turbo.json': { tasks: { test: { dependsOn: ['^build'] } } },
  'packages/a/package.json': { name: '@x/a', scripts: { test: 'jest', build: 'tsup' } },
  'packages/docs/package.json': { name: 'docs' },
  'apps/deep/b/package.json': { name: 'b', scripts: { pretest: 'tsc', test: 'mocha' } },
  'apps/old/package.json': { name: 'old', scripts: { test: 'tape' } },
};

describe('what a command really runs', () => {
  const A = ['packages/a: jest'];
  const B = ['apps/deep/b: tsc', 'apps/deep/b: mocha'];
  const cases: [commands: string[], leaves: string[]][] = [
    [
      ['npm test', 'npm run test -ws --if-present', 'pnpm -r test', 'pnpm run --recursive test'],
      [...B, ...A],
    ],
    [
      ['yarn workspaces run test', 'yarn workspaces foreach -Apt run test', 'lerna run test'],
      [...B, ...A],
    ],
    [['npm test -w @x/a', 'npm test --workspace=packages/a', 'pnpm --filter a test', 'pnpm -F @x/* run test'], A],
    [['pnpm --filter ./packages/* test', 'pnpm --filter=!b test', 'yarn workspace @x/a test', 'nx test a'], A],
    [['npx lerna run test --scope b', 'nx run b:test', 'pnpm -C apps/deep/b test', 'bun --filter b run test'], B],
    [['pnpm turbo run test --filter=@x/a'], [...A, 'packages/a: tsup']],
    [['pnpm --filter b exec vitest run', 'yarn workspace b vitest run'], ['apps/deep/b: vitest run']],
    [['npm run lint -- test', 'yarn lint -w 2', 'pnpm -w lint'], ['.: eslint .']],
    [
      ['run-s ci:*', 'pnpm run /^ci:/', 'concurrently npm:ci:*'],
      ['.: tsc', '.: ava'],
    ],
    [['nx run-many -t test'], ['.: nx run-many -t test', ...B, ...A]],
    [['run-s lint missing'], ['.: run-s lint missing', '.: eslint .']],
    [['pnpm --filter nobody test'], ['.: pnpm --filter nobody test']],
    [['npm run loop'], ['.: npm run loop']],
    [
      ['npx -p typescript tsc -p a', 'pnpm dlx tsc -p a', 'timeout -k 5 60 tsc -p a', 'dotenv -e .env -- tsc -p a'],
      ['.: tsc -p a'],
    ],
    [['uv run --group dev ruff check', 'uvx --from ruff ruff check', 'pipx run ruff check'], ['.: ruff check']],
    [['c8 -r lcov --all mocha -r setup'], ['.: mocha -r setup']],
    [['npx --version'], ['.: npx --version']],
    [['bun test'], ['.: bun test']],
  ];
  for (const [commands, leaves] of cases) {
    it(`is ${leaves.join(', ')} for ${commands.join(', ')}`, async () => {
      const root = scratchFolder();
      for (const [file, value] of Object.entries(FILES)) put(path.join(root, file), JSON.stringify(value));
      const { read, list } = filesUnder(root);
      for (const command of commands) {
        const found = await invocationsOf(command.split(' '), '.', read, list);
        const seen = found.filter(({ delegates }) => !delegates).map(({ cwd, words }) => `${cwd}: ${words.join(' ')}`);
        assert.deepEqual(seen, leaves, command);
      }
    });
  }
});
