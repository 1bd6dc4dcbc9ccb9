import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { mergeTrees } from '../../../src/workspace/git/merge';
import { applyChange, restoreFiles } from '../../../src/workspace/snapshots/apply';
import { type Checkout, checkout, FILES, TEN_LINES } from './checkout';

/** Every path with its mode and bytes, or the target of its link. */
function disk(folder: string, prefix = ''): string[] {
  return fs.readdirSync(folder).flatMap((name) => {
    const file = path.join(folder, name);
    const stats = fs.lstatSync(file);
    if (name === '.git') return [];
    if (stats.isDirectory()) return [`${prefix}${name}/`, ...disk(file, `${prefix}${name}/`)];
    const content = stats.isSymbolicLink() ? fs.readlinkSync(file) : fs.readFileSync(file, 'latin1');
    return `${prefix}${name} ${stats.mode.toString(8)} ${JSON.stringify(content)}`;
  });
}

const ENDINGS = { 'lf.txt': 'a\nb\n', 'crlf.txt': 'a\r\nb\r\n', 'mixed.txt': 'a\r\nb\nc\r\n', 'gone.txt': 'a\r\nb\n' };
const swapEndings = (repo: Checkout) =>
  repo.edit({ 'lf.txt': 'x\r\n', 'crlf.txt': 'x\n', 'mixed.txt': 'x\n', 'gone.txt': null });
const withEndings = (configure: (repo: Checkout) => unknown) => ({
  before(repo: Checkout) {
    configure(repo);
    repo.edit(ENDINGS);
    repo.git('add', '-A');
  },
  act: swapEndings,
});

const ROUND_TRIPS: Record<string, { before?(repo: Checkout): unknown; act(repo: Checkout): unknown }> = {
  'edits, additions and removals': {
    act: (repo) => repo.edit({ 'a.txt': 'edited', 'new/deep/é *.txt': '', 'line\nbreak': '', src: null }),
  },
  'files and folders that changed places': {
    act: (repo) => repo.edit({ 'a.txt': null, 'a.txt/inner/x': '', src: null }) ?? repo.write('src', ''),
  },
  'links and modes': {
    before: (repo) => fs.chmodSync(repo.write('private.txt', 'one'), 0o600),
    act(repo) {
      repo.write('private.txt', 'edited');
      fs.chmodSync(repo.at('a.txt'), 0o755);
      fs.renameSync(repo.at('src'), repo.at('lib'));
      fs.symlinkSync('lib', repo.at('src'));
    },
  },
  'line ends that git leaves alone': withEndings(() => undefined),
  'line ends under autocrlf=true': withEndings((repo) => repo.git('config', 'core.autocrlf', 'true')),
  'line ends under autocrlf=input': withEndings((repo) => repo.git('config', 'core.autocrlf', 'input')),
  'line ends under text=auto': withEndings((repo) => repo.write('.gitattributes', '* text=auto\n')),
  'line ends under eol=crlf': withEndings((repo) => repo.write('.gitattributes', '*.txt eol=crlf\n')),
  'line ends that were committed before git was told to convert them': {
    before(repo) {
      repo.edit(ENDINGS);
      repo.git('add', '-A');
      repo.git('config', 'core.autocrlf', 'true');
    },
    act: swapEndings,
  },
  'an LFS file': {
    before(repo) {
      repo.git('lfs', 'install', '--local');
      repo.git('lfs', 'track', '*.psd');
      repo.write('art.psd', 'pixels');
    },
    act: (repo) => repo.write('art.psd', 'other pixels'),
  },
  'work inside a submodule': {
    before: (repo) => repo.addSubmodule('lib', FILES),
    act: (repo) => repo.edit({ 'lib/a.txt': 'edited', 'lib/new.txt': '' }),
  },
};

describe('applyChange', () => {
  for (const [name, { before, act }] of Object.entries(ROUND_TRIPS)) {
    it(`takes back and makes again ${name}, byte for byte`, async () => {
      const repo = checkout();
      before?.(repo);
      const start = { tree: await repo.tree(), disk: disk(repo.root) };
      act(repo);
      const end = { tree: await repo.tree(), disk: disk(repo.root) };
      const state = repo.gitState();
      for (const [from, to] of [
        [end, start],
        [end, start],
        [start, end],
      ] as const) {
        assert.deepEqual(await applyChange(repo.dir, from.tree, to.tree), { conflicts: [] });
        assert.deepEqual(disk(repo.root), to.disk);
      }
      assert.deepEqual(repo.gitState(), state);
    });
  }

  const CONFLICTS: Record<string, { act(repo: Checkout): unknown; conflicts: string[] }> = {
    'an edited file': { act: (repo) => repo.write('a.txt', 'mine'), conflicts: ['a.txt'] },
    'a removed file': { act: (repo) => repo.remove('a.txt'), conflicts: ['a.txt'] },
    'a file of the same name': { act: (repo) => repo.write('new/c.txt', 'mine'), conflicts: ['new/c.txt'] },
    'a file where a folder must go': { act: (repo) => repo.write('new', 'mine'), conflicts: ['new/c.txt'] },
    'an ignored file in a folder that must go': {
      act: (repo) => repo.write('new/c.txt/x.log', ''),
      conflicts: ['new/c.txt'],
    },
    'a link where a folder must go': {
      act: (repo) => fs.symlinkSync(repo.base, repo.at('new')),
      conflicts: ['new/c.txt'],
    },
  };
  for (const [name, { act, conflicts }] of Object.entries(CONFLICTS)) {
    it(`writes nothing when it meets ${name}`, async () => {
      const repo = checkout();
      const from = await repo.tree();
      repo.edit({ 'a.txt': 'edited', 'src/b.txt': 'edited', 'new/c.txt': '' });
      const to = await repo.tree();
      await applyChange(repo.dir, to, from);
      act(repo);
      const before = disk(repo.root);
      assert.deepEqual(await applyChange(repo.dir, from, to), { conflicts });
      assert.deepEqual(disk(repo.root), before);
    });
  }

  it('puts back what it had written when git fails part of the way', async () => {
    const repo = checkout({ ...FILES, '.gitattributes': '*.enc filter=locked\n' });
    const from = await repo.tree();
    repo.edit({ 'a.txt': 'edited', 'src/b.txt': null, 'z.enc': 'secret' });
    const to = await repo.tree();
    await applyChange(repo.dir, to, from);
    repo.git('config', 'filter.locked.smudge', 'false');
    repo.git('config', 'filter.locked.required', 'true');
    const before = disk(repo.root);
    await assert.rejects(applyChange(repo.dir, from, to), /smudge filter locked failed/);
    assert.deepEqual(disk(repo.root), before);
  });

  it('neither overwrites nor removes a huge file', async () => {
    const repo = checkout();
    const without = await repo.tree();
    repo.writeHuge('data.bin');
    const small = await repo.tree();
    repo.writeHuge('data.bin', 2);
    const large = await repo.tree();
    const { size } = fs.statSync(repo.at('data.bin'));
    for (const to of [small, without]) {
      assert.deepEqual(await applyChange(repo.dir, large, to), { conflicts: ['data.bin'] });
    }
    fs.renameSync(repo.at('data.bin'), repo.at('moved.bin'));
    await restoreFiles(repo.dir, { 'data.bin': large, 'moved.bin': large });
    assert.deepEqual([repo.has('data.bin'), fs.statSync(repo.at('moved.bin')).size], [false, size]);
  });

  it("keeps a converted file's line ends through a merge", async () => {
    const repo = checkout({ 'a.txt': TEN_LINES });
    repo.git('config', 'core.autocrlf', 'true');
    const start = await repo.tree();
    repo.write('a.txt', `run\n${TEN_LINES}`);
    const end = await repo.tree();
    repo.write('a.txt', `run\n${TEN_LINES}mine\n`);
    const now = await repo.tree();
    await applyChange(repo.dir, now, (await mergeTrees(repo.dir, end, now, start)).tree);
    assert.equal(repo.read('a.txt'), `${TEN_LINES}mine\n`);
  });
});

describe('restoreFiles', () => {
  it('puts each path back from its own tree, and leaves the rest', async () => {
    const repo = checkout();
    repo.addSubmodule('lib', FILES);
    const first = await repo.tree();
    repo.write('src/b.txt', 'second');
    const second = await repo.tree();
    repo.edit({ 'a.txt': null, 'src/b.txt': 'third', 'new/c.txt': '', 'kept.txt': '', 'lib/a.txt': 'edited' });
    await restoreFiles(repo.dir, { 'a.txt': first, 'src/b.txt': second, 'new/c.txt': first, lib: first });
    assert.deepEqual(
      [repo.read('a.txt'), repo.read('src/b.txt'), repo.has('new'), repo.has('kept.txt'), repo.read('lib/a.txt')],
      ['one\n', 'second', false, true, 'one\n'],
    );
  });
});
