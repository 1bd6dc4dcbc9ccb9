import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { environmentIn } from '../../../src/workspace/copies/environment';
import { withScratchCopy } from '../../../src/workspace/copies/scratch-copy';
import { syncWorktree } from '../../../src/workspace/copies/worktree';
import type { Dir } from '../../../src/workspace/git/git';
import { put } from '../../support/scratch';
import { type Checkout, checkout } from './checkout';

type Use = (copy: Dir) => void;

async function inWorktree(repo: Checkout, tree: string, use: Use): Promise<void> {
  const folder = path.join(repo.base, 'work trees', 'home');
  const options = { indexFile: path.join(repo.base, 'cache', 'home'), excluded: [], dependencies: repo.dir };
  await syncWorktree(repo.dir, folder, tree, options);
  use({ path: folder, env: environmentIn(repo.dir, folder) });
}

function inScratchCopy(repo: Checkout, tree: string, use: Use): Promise<void> {
  return withScratchCopy(repo.dir, tree, (copy) => Promise.resolve(use(copy)));
}

const shell = (copy: Dir, script: string): string =>
  execFileSync('sh', ['-c', script], { cwd: copy.path, env: copy.env, encoding: 'utf8' }).trim();
const present = (copy: Dir, files: string[]): string[] =>
  files.filter((file) => fs.existsSync(path.join(copy.path, file)));

const PACKAGE = 'node_modules/.pnpm/tool@1/node_modules/tool';

/** As pnpm lays it out. The tree's own package says `copy`, and the checkout's has been edited since. */
async function workspace(): Promise<{ repo: Checkout; tree: string }> {
  const repo = checkout({ '.gitignore': 'node_modules\nvendor\n', 'packages/own/index.js': 'exports.is = "copy"' });
  const tree = await repo.tree();
  repo.edit({
    'packages/own/index.js': 'exports.is = "checkout"',
    [`${PACKAGE}/index.js`]: 'console.log(require("own").is)',
    'packages/own/node_modules/.bin/tool': `#!/bin/sh\nexec node "${repo.at(PACKAGE)}"`,
    'node_modules/.bin/keep': '',
    'vendor/lib.go': '',
  });
  fs.chmodSync(repo.at('packages/own/node_modules/.bin/tool'), 0o755);
  fs.symlinkSync(repo.at('packages/own'), repo.at('node_modules/own'));
  fs.symlinkSync('.pnpm/tool@1/node_modules/tool', repo.at('node_modules/tool'));
  fs.symlinkSync('../tool/index.js', repo.at('node_modules/.bin/tool'));
  return { repo, tree };
}

/** With the project installed in it as editable, and activated. */
function virtualenv(repo: Checkout, folder: string): void {
  execFileSync('python3', ['-m', 'venv', '--without-pip', folder]);
  const [version = ''] = fs.readdirSync(path.join(folder, 'lib'));
  put(path.join(folder, 'lib', version, 'site-packages', 'own.pth'), `${repo.at('src')}\n`);
  // As pip writes it.
  const start = folder.includes(' ')
    ? `/bin/sh\n'''exec' "${folder}/bin/python" "$0" "$@"\n' '''`
    : `${folder}/bin/python`;
  put(path.join(folder, 'bin', 'tool'), `#!${start}\nimport own, sys\nprint(own.IS, sys.prefix)\n`);
  fs.chmodSync(path.join(folder, 'bin', 'tool'), 0o755);
  repo.dir.env = { ...repo.env, VIRTUAL_ENV: folder, PATH: `${folder}/bin:${repo.env.PATH}` };
}

for (const [name, inCopy] of Object.entries({ 'a worktree': inWorktree, 'a scratch copy': inScratchCopy })) {
  describe(`the dependencies of ${name}`, () => {
    it('lead to its own packages, and can be overwritten without reaching the checkout', async () => {
      const { repo, tree } = await workspace();
      await inCopy(repo, tree, (copy) => {
        assert.equal(shell(copy, 'packages/own/node_modules/.bin/tool'), 'copy');
        shell(copy, 'echo 1 | tee node_modules/.bin/tool node_modules/own/index.js vendor/lib.go');
      });
      assert.equal(shell(repo.dir, 'cat vendor/lib.go; packages/own/node_modules/.bin/tool'), 'checkout');
    });

    for (const place of ['.venv', '../outside']) {
      it(`include a virtualenv at ${place}, whose scripts and editable installs are its own`, async () => {
        const repo = checkout({ 'src/own.py': 'IS = "copy"' });
        const tree = await repo.tree();
        repo.write('src/own.py', 'IS = "checkout"');
        virtualenv(repo, repo.at(place));
        await inCopy(repo, tree, (copy) => {
          assert.ok(copy.env.VIRTUAL_ENV?.startsWith(copy.path));
          assert.equal(shell(copy, 'tool'), `copy ${copy.env.VIRTUAL_ENV}`);
        });
      });
    }

    it('come with build output, but not with what would keep a build from mending it', async () => {
      const repo = checkout({ '.gitignore': 'dist\nbuild\n.turbo\n_version.py\n', 'src/old.ts': '' });
      const tree = await repo.tree();
      const fresh = ['dist/old.js', 'dist/chunk-1.js', '_version.py'];
      const stale = ['dist/new.js', 'dist/new.d.ts', 'dist/a.tsbuildinfo', '.turbo/a', 'node_modules/.cache/a'];
      for (const file of [...fresh, ...stale, 'src/new.ts']) repo.write(file, '');
      repo.write('build/CMakeCache.txt', `HOME=${repo.root}\nOTHER=${repo.root}-2\n`);
      await inCopy(repo, tree, (copy) => {
        assert.deepEqual(present(copy, [...fresh, ...stale]), fresh);
        assert.equal(shell(copy, 'cat build/CMakeCache.txt'), `HOME=${copy.path}\nOTHER=${repo.root}-2`);
      });
    });
  });
}

describe('cloned dependencies', () => {
  it('bring no secret into a worktree', async () => {
    const repo = checkout({ '.gitignore': '.env\ndist\nlocal_settings.py\n' });
    const files = ['.env', 'dist/.env', 'dist/tls.key', 'local_settings.py', 'dist/a.js'];
    for (const file of files) repo.write(file, '');
    await inWorktree(repo, await repo.tree(), (copy) => assert.deepEqual(present(copy, files), ['dist/a.js']));
  });

  it("put the copy's packages before those of a conda environment", async () => {
    const repo = checkout();
    const packages = path.join(repo.base, 'conda/lib/python3.11/site-packages');
    put(`${packages}/one.pth`, `${repo.at('src')}\n/elsewhere\n`);
    put(`${packages}/__editable___two_finder.py`, `MAPPING: dict[str, str] = {'two': '${repo.at('lib/two')}'}\n`);
    repo.dir.env = { ...repo.env, CONDA_PREFIX: path.join(repo.base, 'conda') };
    await inScratchCopy(repo, await repo.tree(), (copy) =>
      assert.equal(copy.env.PYTHONPATH, `${copy.path}/lib:${copy.path}/src`),
    );
  });

  describe('on a system that refuses', () => {
    const { symlink, copyFile } = fs.promises;
    const refusal = (code: string): Promise<never> => Promise.reject(Object.assign(new Error(code), { code }));
    afterEach(() => Object.assign(fs.promises, { symlink, copyFile }));

    it('links to files, have junctions for folders and copies for files', async () => {
      const { repo, tree } = await workspace();
      fs.promises.symlink = (target, link, type) => (type === 'junction' ? symlink(target, link) : refusal('EPERM'));
      await inScratchCopy(repo, tree, (copy) =>
        assert.equal(shell(copy, 'test ! -L node_modules/.bin/tool && node node_modules/.bin/tool'), 'copy'),
      );
    });

    it('links to files, have copies of the linked files that .worktreeinclude names', async () => {
      const repo = checkout({ '.gitignore': '.env*\n', '.worktreeinclude': '.env\n' });
      repo.write('.env.local', 'PORT=1');
      fs.symlinkSync('.env.local', repo.at('.env'));
      fs.promises.symlink = () => refusal('EPERM');
      await inWorktree(repo, await repo.tree(), (copy) => assert.equal(shell(copy, 'cat .env'), 'PORT=1'));
    });

    it('more data, say so, and are made again next time', async () => {
      const { repo, tree } = await workspace();
      fs.promises.copyFile = (from, to, mode) =>
        String(from).endsWith('tool/index.js') ? refusal('ENOSPC') : copyFile(from, to, mode);
      await assert.rejects(inWorktree(repo, tree, assert.ok), /The disk is full/);
      fs.promises.copyFile = copyFile;
      await inWorktree(repo, tree, (copy) => assert.equal(shell(copy, 'node node_modules/tool'), 'copy'));
    });
  });
});
