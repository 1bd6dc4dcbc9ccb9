import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { findVsCode, installFolders } from '../../../scripts/find-vscode';
import { typedLine } from '../../../src/core/base/typed-line';
import { PROJECT_ROOT, put, scratchFolder } from '../../support/scratch';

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

describe("the tests' system packages, when all are missing", () => {
  /** Returns what was printed, by the script and by the stand-ins for sudo and apt-get. */
  function ensure(platform: string, uid: number, env: object = {}): string {
    const bin = scratchFolder();
    for (const name of platform === 'linux' ? ['sudo', 'apt-get'] : [])
      fs.chmodSync(put(path.join(bin, name), `#!/bin/sh\necho "RAN ${name} $*"\n`), 0o755);
    const script = `
      Object.defineProperty(process, 'platform', { value: '${platform}' });
      process.getuid = () => ${uid};
      require('child_process').spawnSync = () => ({ status: 1 });
      import('./scripts/install-tools.js').then((tools) => tools.ensureSystemTools());`;
    const options = { cwd: PROJECT_ROOT, env: { PATH: bin, ...env }, encoding: 'utf8' } as const;
    const { status, stderr } = spawnSync(process.execPath, ['--input-type=commonjs', '-e', script], options);
    assert.equal(status, 0, stderr);
    return stderr;
  }

  it('are installed as root and in CI', () => {
    assert.match(ensure('linux', 0), /^RAN apt-get install .*git-lfs/m);
    assert.match(ensure('linux', 1000, { CI: 'true' }), /^RAN sudo apt-get install/m);
  });

  it("are only named on a person's own machine, and stop nothing from starting", () => {
    assert.match(ensure('linux', 1000), /^The tests .* Run: sudo apt-get install git-lfs[^\n]*\n$/);
    assert.match(ensure('darwin', 501), /with your package manager/);
    assert.match(ensure('win32', -1), /WSL/);
  });
});
