import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { locateAgent } from '../../../src/agents/discovery';
import { withAgentExtensions } from '../../../src/system/extensions';
import { call, programAgent, vendorAgent } from '../../support/agent-call';
import { put, scratchFolder } from '../../support/scratch';

describe('finding an agent', () => {
  let home: string;
  beforeEach(() => (home = scratchFolder()));

  function install(file: string, script = ''): string {
    fs.chmodSync(put(path.join(home, file), script), 0o755);
    return path.join(home, file);
  }
  const locate = (program: string): Promise<string | null> =>
    locateAgent(vendorAgent('claude', { path: program }), home, { HOME: home, PATH: path.join(home, 'on-path') });

  it("prefers the PATH, then installers' folders, then the newest Node of nvm", async () => {
    assert.equal(await locate('claude'), null);
    const places = ['.nvm/versions/node/v9.0.0/bin', '.nvm/versions/node/v22.1.0/bin', '.local/bin', 'on-path'];
    for (const place of places) {
      const file = install(`${place}/claude`);
      assert.equal(await locate('claude'), file);
    }
  });

  it("finds Claude Code and Codex in their newest extensions, but not in another publisher's", async () => {
    install('.vscode/extensions/anthropic.claude-code-fork-9.0.0/resources/native-binary/claude');
    assert.equal(await locate('claude'), null);
    for (const [editor, version] of [
      ['.vscode', '2.1.9'],
      ['.vscode-server', '2.1.10'],
      ['.cursor', '2.2.0'],
    ]) {
      const files = [
        install(`${editor}/extensions/anthropic.claude-code-${version}-linux-x64/resources/native-binary/claude`),
        install(`${editor}/extensions/openai.chatgpt-${version}/bin/linux-x86_64/codex`),
      ];
      assert.deepEqual([await locate('claude'), await locate('codex')], files);
    }
    const onPath = install('on-path/claude');
    assert.equal(await locate('claude'), onPath);
  });

  it('prefers the extension that the editor names, wherever that is', async () => {
    install('.vscode/extensions/openai.chatgpt-99.0.0/bin/linux-x86_64/codex');
    const file = install('portable/any name/bin/linux-x86_64/codex');
    const folderOf = (id: string) => (id === 'openai.chatgpt' ? path.join(home, 'portable/any name') : undefined);
    const env = withAgentExtensions({ HOME: home, PATH: path.join(home, 'on-path') }, folderOf);
    assert.equal(await locateAgent(vendorAgent('codex'), home, env), file);
  });

  it('takes a path as it is given, with ~ for the home folder', async () => {
    const file = install('.local/bin/claude');
    assert.deepEqual([await locate('~/.local/bin/claude'), await locate('./claude')], [file, null]);
  });

  it('starts one from beyond the PATH with the interpreter that is beside it', async () => {
    install('.nvm/versions/node/v22.1.0/bin/mine', '#!/usr/bin/env its-node\n');
    install('.nvm/versions/node/v22.1.0/bin/its-node', `#!/bin/sh\necho '{"reply":{"status":"done"}}'\n`);
    assert.ok((await call(programAgent('command', ['mine']), home, { HOME: home, PATH: '/usr/bin' }, {})).answer);
  });
});
