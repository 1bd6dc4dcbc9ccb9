import assert from 'node:assert/strict';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { locateQuote } from '../../../src/workspace/git/locate';
import { mergeTrees } from '../../../src/workspace/git/merge';
import { patchText } from '../../../src/workspace/git/patch';
import { pin, unpinAll } from '../../../src/workspace/git/pins';
import { changedFiles, listFiles, readFileAt, withOriginals } from '../../../src/workspace/git/trees';
import { applyChange } from '../../../src/workspace/snapshots/apply';
import { type Checkout, checkout, FILES, TEN_LINES } from './checkout';

describe('trees', () => {
  it('lists changed files with renames and line counts', async () => {
    const repo = checkout({ ...FILES, 'old.txt': TEN_LINES });
    const from = await repo.tree();
    repo.edit({ ':bin': '\0', 'a.txt': 'x\ny\n', 'old.txt': null, 'new\tname': `${TEN_LINES}11\n`, src: null });
    assert.deepEqual(await changedFiles(repo.dir, from, await repo.tree()), [
      { path: ':bin', oldPath: null, status: 'added', added: null, removed: null },
      { path: 'a.txt', oldPath: null, status: 'modified', added: 2, removed: 1 },
      { path: 'new\tname', oldPath: 'old.txt', status: 'renamed', added: 1, removed: 0 },
      { path: 'src/b.txt', oldPath: null, status: 'deleted', added: 0, removed: 1 },
    ]);
  });

  it('gives a plain diff whatever the repository sets, also inside a submodule', async () => {
    const repo = checkout({ ...FILES, '.gitattributes': 'a.txt -diff\n*.md diff=hide\n' });
    repo.addSubmodule('lib', FILES);
    for (const key of ['diff.external', 'diff.hide.textconv', 'diff.noprefix']) repo.git('config', key, 'true');
    repo.git('config', 'color.ui', 'always');
    const from = await repo.tree();
    repo.edit({ 'a.txt': 'first\n', '*.md': 'second\n', 'é.md': 'third\n', 'lib/a.txt': 'fourth\n' });
    const to = await repo.tree();
    const added = async (paths?: string[]) =>
      (await text(patchText(repo.dir, from, to, paths))).match(/^\+(?!Subproject).*/gm)?.join(' ');
    assert.equal(
      await added(),
      '+++ b/*.md +second +++ b/a.txt +first +++ b/lib +++ b/é.md +third +++ b/lib/a.txt +fourth',
    );
    assert.equal(await added(['*.md']), '+++ b/*.md +second');
    assert.equal(await added([]), undefined);
  });

  it('reads files and nothing else', async () => {
    const repo = checkout();
    const tree = await repo.tree();
    assert.deepEqual(await listFiles(repo.dir, tree), Object.keys(FILES));
    assert.equal(String(await readFileAt(repo.dir, tree, 'src/b.txt')), 'two\n');
    for (const file of ['src', 'none', '', '../a.txt', '/a.txt'])
      assert.equal(await readFileAt(repo.dir, tree, file), null);
    await assert.rejects(readFileAt(repo.dir, '1'.repeat(40), 'a.txt'));
  });

  it('puts originals into a tree', async () => {
    const repo = checkout();
    const first = await repo.tree();
    repo.edit({ 'a.txt': null, 'new.txt': '', 'kept.txt': '' });
    const tree = await withOriginals(repo.dir, await repo.tree(), { 'a.txt': first, 'new.txt': first });
    assert.deepEqual(repo.filesIn(tree), ['.gitignore', 'a.txt', 'kept.txt', 'src/b.txt']);
  });

  it('keeps pinned trees from garbage collection under any name, until they are let go', async () => {
    const repo = checkout();
    repo.write('a.txt', 'edited');
    const tree = await repo.tree();
    const names = ['start', 'a', 'a/b', 'a b', '..', 'x.lock', '@{', 'é'.repeat(300), ''];
    for (const name of names) await pin(repo.dir, 'run-1', name, tree);
    await pin(repo.dir, 'run-10', 'start', tree);
    const refs = () => repo.git('for-each-ref', 'refs/belay').trim().split('\n').length;
    repo.git('gc', '-q', '--prune=now');
    assert.deepEqual([refs(), repo.git('show', `${tree}:a.txt`)], [names.length + 1, 'edited']);
    await unpinAll(repo.dir, 'run-1');
    assert.equal(refs(), 1);
  });
});

describe('mergeTrees', () => {
  type Edits = Record<string, string | null>;
  const [top, bottom] = [`top\n${TEN_LINES}`, `${TEN_LINES}bottom\n`];
  const MERGES: Record<string, { ours: Edits; theirs: Edits; result: Edits; conflicts?: string[] }> = {
    'different files': { ours: { a: 'x' }, theirs: { b: null, c: 'y' }, result: { a: 'x', b: null, c: 'y' } },
    'different lines': { ours: { a: top }, theirs: { a: bottom }, result: { a: `top\n${bottom}` } },
    'the same change': { ours: { a: 'x', b: 'y' }, theirs: { a: 'x' }, result: { a: 'x', b: 'y' } },
    'the same line': { ours: { a: 'x' }, theirs: { a: 'y', b: 'y' }, result: { a: 'x', b: 'y' }, conflicts: ['a'] },
    'an edit and a removal': { ours: { a: top }, theirs: { a: null }, result: { a: top }, conflicts: ['a'] },
    'two additions': { ours: { c: 'x' }, theirs: { c: 'y' }, result: { c: 'x' }, conflicts: ['c'] },
    'binary files': { ours: { a: `\0${top}` }, theirs: { a: bottom }, result: { a: `\0${top}` }, conflicts: ['a'] },
    'a folder and a file': { ours: { 'c/d': 'x' }, theirs: { c: 'y' }, result: { 'c/d': 'x' }, conflicts: ['c'] },
    'a file and a folder': { ours: { c: 'x' }, theirs: { 'c/d': 'y' }, result: { c: 'x' }, conflicts: ['c/d'] },
  };

  async function merge(repo: Checkout, ...sides: (() => void)[]): ReturnType<typeof mergeTrees> {
    const base = await repo.tree();
    const trees: string[] = [];
    for (const act of sides) {
      act();
      trees.push(await repo.tree());
      await applyChange(repo.dir, await repo.tree(), base);
    }
    const merged = await mergeTrees(repo.dir, base, trees[0] ?? '', trees[1] ?? '');
    await applyChange(repo.dir, base, merged.tree);
    return merged;
  }

  for (const [name, { ours, theirs, result, conflicts = [] }] of Object.entries(MERGES)) {
    it(`${conflicts.length > 0 ? 'keeps our side of' : 'merges'} ${name}`, async () => {
      const repo = checkout({ a: TEN_LINES, b: TEN_LINES }, { commit: false });
      const merged = await merge(
        repo,
        () => repo.edit(ours),
        () => repo.edit(theirs),
      );
      assert.deepEqual(merged.conflicts, conflicts);
      for (const [file, text] of Object.entries(result)) assert.equal(repo.has(file) ? repo.read(file) : null, text);
    });
  }

  it('merges a mode with an edit, and edits inside a submodule', async () => {
    const repo = checkout({ a: TEN_LINES });
    repo.addSubmodule('lib', { b: TEN_LINES });
    const { conflicts } = await merge(
      repo,
      () => fs.chmodSync(repo.at('a'), 0o755) ?? repo.write('lib/b', top),
      () => repo.edit({ a: bottom, 'lib/b': bottom }),
    );
    assert.deepEqual(
      [conflicts, repo.read('a'), fs.statSync(repo.at('a')).mode & 0o100, repo.read('lib/b')],
      [[], bottom, 0o100, `top\n${bottom}`],
    );
  });
});

describe('locateQuote', () => {
  const file = 'app/src/sum.js';
  const nowhere = [null, null, false];
  const EVIDENCE: Record<string, [string | null, number | null, string | null, unknown[]]> = {
    'corrects the line': ['src/sum.js', 9, 'const b', [file, 3, true]],
    'takes the nearest of several': ['src/sum.js', 5, 'add(a,', [file, 4, true]],
    'overlooks spacing and line ends': ['src/sum.js', null, 'add(a, b);\nreturn', [file, 4, true]],
    'overlooks the marks of a diff': [`b/${file}`, 1, '+const b = 2;\n+add(a,', [file, 3, true]],
    'reads a path from the top': ['top.txt', 1, 'top', ['top.txt', 1, true]],
    'reads a path that climbs within the repository': ['../top.txt', 1, 'top', ['top.txt', 1, true]],
    'reads a Windows path': ['src\\sum.js', 3, 'const b', [file, 3, true]],
    'finds a file by its name': ['sum.js', 3, 'const b', [file, 3, true]],
    'does not confirm a quote that is not there': ['src/sum.js', 2, 'subtract', [file, 2, false]],
    'drops a line that is not there': ['src/sum.js', 99, null, [file, null, false]],
    'keeps the name of a file that is not there': ['src/none.js', 1, 'x', ['app/src/none.js', null, false]],
    'refuses a path above the repository': ['../../home/x', 1, 'x', nowhere],
    'refuses an absolute path outside it': ['/etc/hostname', 1, 'x', nowhere],
    "refuses git's own folder": ['../.git/config', 1, 'core', nowhere],
    'has nothing to say without a file': [null, 1, 'const b', nowhere],
  };
  let repo: Checkout;
  let tree: string;
  before(async () => {
    repo = checkout({ [file]: 'add(a, a);\r\n\r\nconst b = 2;\r\nadd(a,\r\n    b);\r\nreturn;\r\n', 'top.txt': 'top' });
    tree = await repo.tree();
  });

  for (const [name, [given, line, quote, expected]] of Object.entries(EVIDENCE)) {
    it(name, async () => {
      const found = await locateQuote(repo.dir, tree, 'app', { file: given, line, quote });
      assert.deepEqual([found.file, found.line, found.confirmed], expected);
    });
  }

  it('reads an absolute path inside the repository', async () => {
    const found = await locateQuote(repo.dir, tree, 'app', { file: repo.at(file), line: 1, quote: 'const b' });
    assert.deepEqual(found, { file, line: 3, confirmed: true });
  });
});
