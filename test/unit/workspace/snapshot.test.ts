import assert from 'node:assert/strict';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import path from 'node:path';
import { ignoredPaths } from '../../../src/workspace/git/repository';
import { patchText } from '../../../src/workspace/git/patch';
import { pin } from '../../../src/workspace/git/pins';
import { snapshot } from '../../../src/workspace/snapshots/snapshot';
import { put } from '../../support/scratch';
import { type Checkout, checkout, FILES } from './checkout';

interface Case {
  before?(repo: Checkout): unknown;
  act(repo: Checkout): unknown;
  changed: string[];
}

const ODD_NAMES = ['-dash', ':(top)x', 'a b.txt', 'back\\slash', 'line\nbreak', 'star*[x]?.txt', 'é/ü.txt'];
const editA = (repo: Checkout) => repo.write('a.txt', 'edited\n');

const CASES: Record<string, Case> = {
  'an edit, an addition and a removal': {
    act: (repo) => repo.edit({ 'a.txt': 'edited\n', 'new/c.txt': '', 'src/b.txt': null }),
    changed: ['a.txt', 'new/c.txt', 'src/b.txt'],
  },
  'no change in a file that was only touched': { act: (repo) => repo.write('a.txt', 'one\n'), changed: [] },
  'an edit to an assume-unchanged file': {
    before: (repo) => repo.git('update-index', '--assume-unchanged', 'a.txt'),
    act: editA,
    changed: ['a.txt'],
  },
  'an edit to a skip-worktree file': {
    before: (repo) => repo.git('update-index', '--skip-worktree', 'a.txt'),
    act: editA,
    changed: ['a.txt'],
  },
  'an edit when git is set to ignore file times': {
    before: (repo) => repo.git('config', 'core.ignoreStat', 'true') + repo.write('new.txt', ''),
    act: (repo) => repo.write('new.txt', 'edited'),
    changed: ['new.txt'],
  },
  'an edit when the index is split': {
    before: (repo) => repo.git('update-index', '--split-index'),
    act: editA,
    changed: ['a.txt'],
  },
  'an edit of the same size and time': {
    act(repo) {
      const { atime, mtime } = fs.statSync(repo.at('a.txt'));
      fs.utimesSync(repo.write('a.txt', 'eno\n'), atime, mtime);
    },
    changed: ['a.txt'],
  },
  'an edit to a tracked file that matches .gitignore': {
    before: (repo) => repo.git('add', '-f', repo.write('kept.log', 'one')),
    act: (repo) => repo.edit({ 'kept.log': 'edited', 'other.log': '' }),
    changed: ['kept.log'],
  },
  'an edit to a file that the person intends to add': {
    before: (repo) => repo.git('add', '-N', repo.write('new.txt', 'one')),
    act: (repo) => repo.write('new.txt', 'edited'),
    changed: ['new.txt'],
  },
  'an edit to a file that a new ignore rule covers': {
    before: (repo) => repo.write('draft.txt', 'one'),
    act: (repo) => repo.edit({ '.gitignore': 'draft.txt\n', 'draft.txt': 'edited' }),
    changed: ['.gitignore', 'draft.txt'],
  },
  'nothing that was ignored at the start, whatever happens to .gitignore': {
    async before(repo) {
      repo.edit({ '.gitignore': '.env\nout*/\n*.log\n', '.env': 'KEY=1', 'out[1]/x': '', 'logs/a.log': '' });
      repo.excluded.push(...(await ignoredPaths(repo.dir)));
    },
    act: (repo) => repo.edit({ '.gitignore': '!out*/\n', 'out[1]/y': '', 'out1/z': '', 'logs/new.txt': '' }),
    changed: ['.gitignore', 'logs/new.txt', 'out1/z'],
  },
  'a file replaced by a folder, and a folder by a file': {
    act: (repo) => repo.edit({ 'a.txt': null, 'a.txt/inner': '', src: null }) ?? repo.write('src', ''),
    changed: ['a.txt', 'a.txt/inner', 'src', 'src/b.txt'],
  },
  'a folder replaced by a link': {
    act(repo) {
      fs.renameSync(repo.at('src'), repo.at('lib'));
      fs.symlinkSync('lib', repo.at('src'));
    },
    changed: ['lib/b.txt', 'src', 'src/b.txt'],
  },
  'an executable bit': { act: (repo) => fs.chmodSync(repo.at('a.txt'), 0o755), changed: ['a.txt'] },
  'odd names': { act: (repo) => ODD_NAMES.forEach((name) => repo.write(name, '')), changed: ODD_NAMES },
  'a name that is not UTF-8': {
    act: (repo) => fs.writeFileSync(Buffer.concat([Buffer.from(repo.at('caf')), Buffer.of(0xe9)]), ''),
    changed: ['caf\udce9'],
  },
  'the files of a nested repository with no commit': {
    act: (repo) => repo.git('init', '-q', 'nested') + repo.write('nested/x.txt', ''),
    changed: ['nested/x.txt'],
  },
  'an edit inside a nested repository': {
    before: (repo) => repo.git('clone', '-q', '.', 'nested'),
    act: (repo) => repo.write('nested/a.txt', 'edited'),
    changed: ['nested'],
  },
  'a second edit inside a submodule that is set to be ignored': {
    before(repo) {
      repo.addSubmodule('lib', FILES);
      repo.git('config', 'submodule.lib.ignore', 'all');
      repo.write('lib/a.txt', 'first');
    },
    act: (repo) => repo.write('lib/a.txt', 'second'),
    changed: ['lib'],
  },
  'a new file inside a submodule': {
    before: (repo) => repo.addSubmodule('lib', FILES),
    act: (repo) => repo.write('lib/new.txt', ''),
    changed: ['lib'],
  },
  'a conflict being resolved in a merge': {
    before(repo) {
      for (const branch of ['ours', 'theirs']) {
        repo.git('switch', '-qc', branch, 'main');
        repo.git('commit', '-qm', branch, repo.write('a.txt', branch));
      }
      assert.throws(() => repo.git('merge', 'ours'));
    },
    act: editA,
    changed: ['a.txt'],
  },
  'no cache that a test run leaves': {
    act: (repo) =>
      repo.edit({
        'src/__pycache__/b.cpython-311.pyc': '',
        '.pytest_cache/v/cache/lastfailed': '',
        '.nyc_output/1.json': '',
        'packages/x/node_modules/y/index.js': '',
        'src/x.egg-info/PKG-INFO': '',
        'src/coverage/report.js': '',
      }),
    changed: ['src/coverage/report.js'],
  },
  'a new file in a node_modules that the repository tracks': {
    before: (repo) => repo.git('add', repo.write('fixture/node_modules/x.js', '')),
    act: (repo) => repo.edit({ 'fixture/node_modules/y.js': '', 'node_modules/z.js': '' }),
    changed: ['fixture/node_modules/y.js'],
  },
  'a huge file that grows': {
    before: (repo) => repo.writeHuge('data.bin'),
    act: (repo) => repo.writeHuge('data.bin', 2),
    changed: ['data.bin'],
  },
  'a huge file that goes': {
    before: (repo) => repo.writeHuge('data.bin'),
    act: (repo) => repo.remove('data.bin'),
    changed: ['data.bin'],
  },
};

describe('snapshot', () => {
  for (const [name, { before, act, changed }] of Object.entries(CASES)) {
    it(`sees ${name}`, async () => {
      const repo = checkout();
      await before?.(repo);
      await repo.observe();
      act(repo);
      const state = repo.gitState();
      const { tree, changed: seen } = await repo.observe();
      assert.deepEqual(seen, changed);
      assert.deepEqual(await repo.observe(), { tree, changed: [] });
      assert.deepEqual(repo.gitState(), state);
    });
  }

  it("gives HEAD's tree for a clean checkout, with a submodule and sparse folders", async () => {
    const repo = checkout({ ...FILES, 'far/c.txt': 'three\n' });
    repo.addSubmodule('src/lib', FILES);
    repo.git('sparse-checkout', 'set', '--sparse-index', 'src');
    assert.equal(await repo.tree(), repo.git('rev-parse', 'HEAD^{tree}').trim());
    repo.edit({ 'far/c.txt': 'edited', 'far/new.txt': '' });
    assert.deepEqual((await repo.observe()).changed, ['far/c.txt', 'far/new.txt']);
  });

  it('needs no commit, no index and no files', async () => {
    const repo = checkout({}, { commit: false });
    assert.deepEqual(repo.filesIn(await repo.tree()), []);
    repo.write('a.txt', '');
    assert.deepEqual((await repo.observe()).changed, ['a.txt']);
    assert.equal(repo.has('.git/index'), false);
  });

  it('stores a pointer for an LFS file, and nothing for a huge untracked one', async () => {
    const repo = checkout();
    repo.git('lfs', 'install', '--local');
    repo.git('lfs', 'track', '*.psd');
    const start = await repo.tree();
    repo.write('art.psd', 'pixels');
    repo.writeHuge('data.bin');
    const patch = await text(patchText(repo.dir, start, await repo.tree()));
    assert.match(patch, /^\+oid sha256:/m);
    assert.match(patch, /^\+\(a file of 26214401 bytes, too large or too private to store\)$/m);
    assert.doesNotMatch(repo.git('cat-file', '--batch-all-objects', '--batch-check'), /26214401/);
  });

  it('runs no hook, signs nothing and needs no identity', async () => {
    const repo = checkout();
    repo.addSubmodule('lib', FILES);
    const hooks = path.join(repo.base, 'hooks');
    for (const hook of ['post-index-change', 'reference-transaction', 'monitor']) {
      fs.chmodSync(put(path.join(hooks, hook), `#!/bin/sh\ntouch '${repo.base}/ran'\nexit 1\n`), 0o755);
    }
    const settings = `[core]\nhooksPath=${hooks}\nfsmonitor=${hooks}/monitor\n[commit]\ngpgSign=true\n[user]\nuseConfigOnly=true\n`;
    put(path.join(repo.base, 'home/.gitconfig'), settings);
    repo.edit({ 'a.txt': 'edited', 'lib/a.txt': 'edited' });
    await pin(repo.dir, 'run', 'start', await repo.tree());
    assert.equal(fs.existsSync(path.join(repo.base, 'ran')), false);
  });

  it('is not misled by the variables that git gives to a hook', async () => {
    const [repo, other] = [checkout(), checkout({ 'other.txt': '' })];
    const state = other.gitState();
    const inherited = { GIT_DIR: other.at('.git'), GIT_WORK_TREE: other.root, GIT_INDEX_FILE: other.at('.git/index') };
    const dir = { path: repo.root, env: { ...repo.env, ...inherited } };
    const { tree } = await snapshot(dir, { indexFile: repo.indexFile, previous: null, excluded: [] });
    assert.deepEqual([repo.filesIn(tree), other.gitState()], [Object.keys(FILES), state]);
  });

  const DAMAGE: Record<string, (repo: Checkout) => unknown> = {
    missing: (repo) => fs.rmSync(path.dirname(repo.indexFile), { recursive: true }),
    garbled: (repo) => fs.writeFileSync(repo.indexFile, 'garbage'),
    locked: (repo) => fs.writeFileSync(`${repo.indexFile}.lock`, ''),
    stale: (repo) => snapshot(repo.dir, { indexFile: repo.indexFile, previous: null, excluded: [] }),
  };
  for (const [name, damage] of Object.entries(DAMAGE)) {
    it(`carries on from the previous tree when its cache is ${name}`, async () => {
      const repo = checkout();
      repo.write('draft.txt', 'one');
      await repo.observe();
      repo.edit({ '.gitignore': 'draft.txt\n', 'a.txt': 'edited' });
      await damage(repo);
      const { tree, changed } = await repo.observe();
      assert.deepEqual(changed, ['.gitignore', 'a.txt']);
      assert.ok(repo.filesIn(tree).includes('draft.txt'));
    });
  }

  it('can be taken several times at once with one cache', async () => {
    const repo = checkout();
    const previous = await repo.tree();
    editA(repo);
    const options = { indexFile: repo.indexFile, previous, excluded: [] };
    const all = await Promise.all([1, 2, 3].map(() => snapshot(repo.dir, options)));
    assert.deepEqual(all, Array(3).fill(await repo.observe()));
    assert.deepEqual(fs.readdirSync(path.dirname(repo.indexFile)), ['index', 'index.json']);
  });

  it('starts two git processes when nothing changed, and five for an edit', async () => {
    const repo = checkout();
    repo.writeHuge('data.bin');
    await repo.observe();
    const processes = async (): Promise<number | undefined> => {
      repo.env.GIT_TRACE = put(path.join(repo.base, 'trace'), '');
      await repo.observe();
      return fs.readFileSync(repo.env.GIT_TRACE, 'utf8').match(/built-in: git/g)?.length;
    };
    assert.equal(await processes(), 2);
    editA(repo);
    assert.equal(await processes(), 5);
  });
});

describe('snapshotAfterCheck', () => {
  const many = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`gen/pages/${n}.html`, '']));
  const OUTPUTS: Record<string, { writes: Record<string, string>; artifacts: string[]; changed?: string[] }> = {
    'single files exactly': {
      writes: { 'junit.xml': '', 'src/b.out': '', 'notes/last.txt': '' },
      artifacts: ['junit.xml', 'notes/last.txt', 'src/b.out'],
    },
    'a known output folder as a whole': {
      writes: { 'coverage/lcov.info': '', 'pkg/target/a.o': '', 'src/__pycache__/b.pyc': '' },
      artifacts: ['coverage/', 'pkg/target/', 'src/__pycache__/'],
    },
    'exact files in a new folder that may come to hold work': {
      writes: { 'out/report.txt': '', 'dist/a.js': '' },
      artifacts: ['dist/a.js', 'out/report.txt'],
    },
    'a new folder of many files as a whole': { writes: many, artifacts: ['gen/pages/'] },
    'only the new file in an output folder that holds source': {
      writes: { 'target/out.js': '' },
      artifacts: ['target/out.js'],
    },
    'no test snapshot and no rewritten source': {
      writes: { 'a.txt': 'formatted', 'obj/__snapshots__/a.js.snap': '', 'obj/run.txt': '' },
      artifacts: ['obj/run.txt'],
      changed: ['a.txt', 'obj/__snapshots__/a.js.snap'],
    },
  };
  for (const [name, { writes, artifacts, changed = [] }] of Object.entries(OUTPUTS)) {
    it(`lists ${name}`, async () => {
      const repo = checkout({ ...FILES, 'target/script.js': '' });
      await repo.observe();
      repo.edit(writes);
      const result = await repo.afterCheck();
      assert.deepEqual([result.artifacts, result.after.changed], [artifacts, changed]);
      assert.deepEqual((await repo.observe()).changed, []);
    });
  }

  it('lists what a check leaves inside a submodule', async () => {
    const repo = checkout();
    repo.addSubmodule('lib', FILES);
    const tree = await repo.tree();
    repo.write('lib/b.o', '');
    assert.deepEqual(await repo.afterCheck(), { after: { tree, changed: [] }, artifacts: ['lib/b.o'] });
    assert.equal(await repo.tree(), tree);
  });
});
