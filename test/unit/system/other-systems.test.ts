import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { findVsCode, installFolders } from '../../../scripts/find-vscode';
import { typedLine } from '../../../src/core/base/typed-line';
import { put, scratchFolder } from '../../support/scratch';

describe('a suggested command', () => {
  it('has the quotes that cmd.exe reads', () => {
    assert.equal(typedLine(['belay', '-C', 'C:\\My work\\app', "it's"]), `belay -C "C:\\My work\\app" "it's"`);
  });

  it('reaches a program unchanged through sh', () => {
    const words = ['a b', 'C:\\x', 'x\\', '\\\\host', '$HOME', '`id`', 'say "hi"', "it's", '*', ''];
    const printed = execFileSync('sh', ['-c', typedLine(['printf', '%s\\n', ...words])], { encoding: 'utf8' });
    assert.deepEqual(printed.split('\n').slice(0, -1), words);
  });
});

describe('an installed VS Code', () => {
  it('is found in the Applications folder of macOS', async () => {
    const home = scratchFolder();
    const code = put(path.join(home, 'Applications/Visual Studio Code.app/Contents/Resources/app/bin/code'), '');
    fs.chmodSync(code, 0o755);
    assert.match((await findVsCode({ HOME: home, PATH: home }, 'darwin')) ?? '', /Visual Studio Code\.app.*code$/);
  });

  it("is looked for where Windows' two installers put it", () => {
    assert.deepEqual(installFolders('win32', { LOCALAPPDATA: 'C:\\Local', ProgramFiles: 'C:\\Program Files' }), [
      'C:\\Local\\Programs\\Microsoft VS Code\\bin',
      'C:\\Program Files\\Microsoft VS Code\\bin',
    ]);
  });
});
