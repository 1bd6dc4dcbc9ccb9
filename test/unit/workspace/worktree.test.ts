import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { withScratchCopy } from '../../../src/workspace/copies/scratch-copy';
import { removeWorktree, syncWorktree } from '../../../src/workspace/copies/worktree';
import { git } from '../../../src/workspace/git/git';
import { applyChange } from '../../../src/workspace/snapshots/apply';
import { snapshot } from '../../../src/workspace/snapshots/snapshot';
import { put } from '../../support/scratch';
import { type Checkout, checkout, FILES } from './checkout';

function lane(repo: Checkout, name = 'lane') {
  const dir = { path: path.join(repo.base, 'worktrees', name), env: repo.env };
  const options = { indexFile: path.join(repo.base, 'cache', name), excluded: ['out/'], dependencies: repo.dir };
  return {
    dir,
    at: (file: string) => path.join(dir.path, file),
    read: (file: string) => fs.readFileSync(path.join(dir.path, file), 'utf8'),
    has: (file: string) => fs.existsSync(path.join(dir.path, file)),
    sync: async (tree: string) => (await syncWorktree(repo.dir, dir.path, tree, options)).created,
    tree: async (previous: string | null) => (await snapshot(dir, { ...options, previous })).tree,
  };
}

describe('syncWorktree', () => {
  it('starts from uncommitted work, with the ignored files that .worktreeinclude names', async () => {
    const repo = checkout({ ...FILES, '.gitignore': '*.log\nlocal/\n', '.worktreeinclude': 'a.*\n*.key\n' });
    repo.edit({ 'a.txt': 'edited', 'new.txt': '', 'a.log': '', 'b.log': '', 'local/dev.key': '' });
    const [tree, state, worktree] = [await repo.tree(), repo.gitState(), lane(repo)];
    assert.equal(await worktree.sync(tree), true);
    assert.deepEqual(['a.log', 'b.log', 'local/dev.key'].map(worktree.has), [true, false, true]);
    assert.deepEqual([await worktree.tree(null), await git(worktree.dir, ['status', '--short'])], [tree, '']);
    assert.deepEqual(repo.gitState(), state);
  });

  it('is reused: stray work goes, and ignored and excluded files stay', async () => {
    const repo = checkout(FILES, { commit: false });
    const worktree = lane(repo);
    await worktree.sync(await repo.tree());
    for (const file of ['a.txt', 'stray/x', 'kept.log', 'out/x', 'node_modules/x']) put(worktree.at(file), 'lane');
    repo.git('clone', '-q', checkout().root, worktree.at('cloned'));
    repo.edit({ src: null, 'next.txt': '' });
    const next = await repo.tree();
    assert.equal(await worktree.sync(next), false);
    assert.deepEqual(
      fs.readdirSync(worktree.dir.path).join(' '),
      '.git .gitignore a.txt kept.log next.txt node_modules out',
    );
    assert.equal(await worktree.tree(next), next);
    assert.equal(await git(worktree.dir, ['status', '--short', '--untracked-files=no']), '');
  });

  it('makes several at once, and one again after its folder was deleted', async () => {
    const repo = checkout();
    const tree = await repo.tree();
    const lanes = ['1', '2', '3'].map((name) => lane(repo, name));
    assert.deepEqual(await Promise.all(lanes.map((worktree) => worktree.sync(tree))), [true, true, true]);
    const first = lane(repo, '1');
    fs.rmSync(first.dir.path, { recursive: true });
    assert.deepEqual([await first.sync(tree), first.read('a.txt')], [true, 'one\n']);
  });

  it('holds submodules, LFS files and huge files, and keeps to sparse patterns', async () => {
    const repo = checkout({ ...FILES, 'far/c.txt': '' });
    repo.git('lfs', 'install', '--local');
    repo.git('lfs', 'track', '*.psd');
    repo.addSubmodule('src/lib', FILES);
    repo.git('sparse-checkout', 'set', 'src');
    repo.edit({ 'art.psd': 'pixels', 'src/lib/a.txt': 'uncommitted' });
    repo.writeHuge('data.bin');
    const [tree, worktree] = [await repo.tree(), lane(repo)];
    await worktree.sync(tree);
    const holds = (folder: string) => [
      ...['art.psd', 'src/lib/a.txt', 'data.bin'].map((file) =>
        fs.readFileSync(path.join(folder, file), 'utf8').slice(0, 4),
      ),
      fs.existsSync(path.join(folder, 'far')),
    ];
    assert.deepEqual(holds(worktree.dir.path), ['pixe', 'unco', 'huge', false]);
    assert.deepEqual(await withScratchCopy(repo.dir, tree, async (copy) => holds(copy.path)), holds(repo.root));
    assert.equal(await worktree.tree(tree), tree);

    put(worktree.at('src/lib/a.txt'), 'from the lane');
    await applyChange(repo.dir, tree, await worktree.tree(tree));
    assert.equal(repo.read('src/lib/a.txt'), 'from the lane');
    await worktree.sync(tree);
    assert.equal(worktree.read('src/lib/a.txt'), 'uncommitted');
    await removeWorktree(repo.dir, worktree.dir.path);
    assert.doesNotMatch(repo.git('-C', 'src/lib', 'worktree', 'list'), /lane/);
  });

  it("is removed without pruning a worktree of the person's that is out of reach", async () => {
    const repo = checkout();
    const [theirs, worktree] = [path.join(repo.base, 'unmounted'), lane(repo)];
    repo.git('worktree', 'add', '-q', theirs);
    fs.rmSync(theirs, { recursive: true });
    await worktree.sync(await repo.tree());
    await removeWorktree(repo.dir, worktree.dir.path);
    assert.deepEqual([worktree.has('.'), fs.readdirSync(repo.at('.git/worktrees'))], [false, ['unmounted']]);
  });
});

describe('withScratchCopy', () => {
  it('is a repository of its own, and is removed even after a failure', async () => {
    const repo = checkout();
    repo.git('tag', 'v1');
    repo.write('a.txt', 'edited');
    const [tree, state] = [await repo.tree(), repo.gitState()];
    let folder = '';
    const failing = withScratchCopy(repo.dir, tree, async (copy) => {
      folder = copy.path;
      await git(copy, ['branch', 'scratch']);
      throw new Error((await git(copy, ['describe', '--tags'])) + (await git(copy, ['status', '--short'])));
    });
    await assert.rejects(failing, { message: 'v1\nM  a.txt\n' });
    assert.deepEqual([folder.startsWith(repo.root), fs.existsSync(folder), repo.gitState()], [false, false, state]);
  });

  it('lends dependencies and small ignored files, and resolves workspace packages to the copy', async () => {
    const repo = checkout({ '.gitignore': '.env\ndist\n*.bin\n', 'packages/own/index.js': 'exports.is = "copy"' });
    const tree = await repo.tree();
    repo.edit({
      'packages/own/index.js': 'exports.is = "source"',
      'packages/own/node_modules/inner/index.js': '',
      'packages/own/dist/built.js': '',
      'node_modules/@scope/installed/index.js': 'exports.is = "installed"',
      'node_modules/.cache/x': '',
      '.env': 'KEY=1',
    });
    repo.writeHuge('large.bin');
    fs.symlinkSync('../../packages/own', repo.at('node_modules/@scope/own'));
    await withScratchCopy(repo.dir, tree, async (copy) => {
      const script = 'require("@scope/own").is + " " + require("@scope/installed").is';
      assert.equal(String(execFileSync('node', ['-p', script], { cwd: copy.path, env: copy.env })), 'copy installed\n');
      const lent = [
        'packages/own/node_modules/inner',
        'packages/own/dist/built.js',
        'node_modules/.cache',
        'large.bin',
      ];
      assert.deepEqual(
        lent.map((file) => fs.existsSync(path.join(copy.path, file))),
        [true, true, false, false],
      );
      fs.appendFileSync(path.join(copy.path, '.env'), 'written by a check');
    });
    assert.deepEqual([repo.read('.env'), repo.has('node_modules/@scope/installed/index.js')], ['KEY=1', true]);
  });
});
