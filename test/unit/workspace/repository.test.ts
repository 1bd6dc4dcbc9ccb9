import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import {
  currentBranch,
  findRepository,
  ignoredPaths,
  initRepository,
  NotARepository,
  reviewBase,
} from '../../../src/workspace/git/repository';
import { scratchFolder, scrubbedEnvironment } from '../../support/scratch';
import { checkout, FILES } from './checkout';

describe('repository', () => {
  it('finds the nearest project folder, also through a link', async () => {
    const repo = checkout({ ...FILES, 'apps/é b/package.json': '{}', 'apps/é b/src/x.js': '' });
    const link = path.join(repo.base, 'link');
    fs.symlinkSync(repo.root, link);
    const found = { root: repo.root, commonDir: repo.at('.git'), folder: 'apps/é b' };
    assert.deepEqual(await findRepository(path.join(link, 'apps/é b/src'), repo.env), found);
    assert.deepEqual(await findRepository(repo.at('src'), repo.env), { ...found, folder: '' });
  });

  it('knows a linked worktree, its branch and a detached HEAD', async () => {
    const repo = checkout();
    const linked = path.join(repo.base, 'linked');
    repo.git('worktree', 'add', '-q', '-b', 'feature/é', linked);
    assert.deepEqual(await findRepository(linked, repo.env), { root: linked, commonDir: repo.at('.git'), folder: '' });
    assert.equal(await currentBranch({ path: linked, env: repo.env }), 'feature/é');
    repo.git('switch', '-q', '--detach');
    assert.equal(await currentBranch(repo.dir), null);
  });

  it('says what is wrong with a folder, and can make it a repository', async () => {
    const folder = scratchFolder();
    const env = scrubbedEnvironment(scratchFolder());
    await assert.rejects(findRepository(folder, env), NotARepository);
    await assert.rejects(findRepository(path.join(folder, 'none'), env), /is not a folder/);
    await assert.rejects(findRepository(folder, { PATH: folder }), /git was not found/);
    await initRepository(folder, env);
    assert.equal((await findRepository(folder, env)).root, folder);
    await assert.rejects(findRepository(path.join(folder, '.git'), env), /Run Belay in a checkout/);
  });

  it('lists an ignored folder only when a rule names it', async () => {
    const repo = checkout({ '.gitignore': '*.log\nout/\n' });
    repo.edit({ 'logs/a.log': '', 'new/out/x': '', 'new/y': '' });
    assert.deepEqual(await ignoredPaths(repo.dir), ['logs/a.log', 'new/out/']);
  });

  it('bases a review on HEAD, on a merge base, or on nothing', async () => {
    const repo = checkout();
    const treeOf = (ref: string) => repo.git('rev-parse', `${ref}^{tree}`).trim();
    const start = treeOf('HEAD');
    repo.git('branch', 'feature');
    repo.git('commit', '-qm', 'On main', repo.write('a.txt', 'main'));
    repo.git('switch', '-q', 'feature');
    repo.git('commit', '-qm', 'On the branch', repo.write('a.txt', 'feature'));
    assert.deepEqual([await reviewBase(repo.dir, null), await reviewBase(repo.dir, 'main')], [treeOf('HEAD'), start]);
    await assert.rejects(reviewBase(repo.dir, '--all'), /no branch or commit named "--all"/);
    repo.git('switch', '-q', '--orphan', 'new');
    assert.deepEqual(repo.filesIn(await reviewBase(repo.dir, null)), []);
    await assert.rejects(reviewBase(repo.dir, 'main'), /shares no history/);
  });
});
