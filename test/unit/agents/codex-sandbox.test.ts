import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { windowsSandbox } from '../../../src/agents/codex/arguments';
import { leavingNoMountPoints, sandboxFailure } from '../../../src/agents/codex/sandbox';
import { assertFault, call, type Called, vendorAgent } from '../../support/agent-call';
import { put, scratchFolder, scrubbedEnvironment } from '../../support/scratch';

describe("the mount points of Codex's sandbox", () => {
  it('are removed only if they are both new and empty', async () => {
    const folder = scratchFolder();
    fs.mkdirSync(path.join(folder, '.agents'));
    await leavingNoMountPoints([folder], async () => {
      fs.mkdirSync(path.join(folder, '.aws'));
      put(path.join(folder, '.codex/config.toml'), '');
    });
    assert.deepEqual(fs.readdirSync(folder).sort(), ['.agents', '.codex']);
  });
});

describe('Codex on Windows, imitated', () => {
  const REJECTED =
    'ERROR codex_core::tools::router: error=exec_command failed: `pwsh.exe -Command ls` rejected: blocked by policy';
  const ran = (exit_code: number, aggregated_output = ''): object => ({
    type: 'command_execution',
    command: 'ls',
    exit_code,
    aggregated_output,
  });

  function review(log: string, ...items: object[]): Promise<Called> {
    const events = [
      { type: 'thread.started', thread_id: '1' },
      ...[...items, { type: 'agent_message', text: '{"verdict":"approve"}' }].map((item) => ({
        type: 'item.completed',
        item,
      })),
      { type: 'turn.completed' },
    ];
    const folder = scratchFolder();
    put(path.join(folder, 'events'), events.map((event) => JSON.stringify(event)).join('\n'));
    const program = put(
      path.join(folder, 'codex'),
      `#!/bin/sh\n[ "$1" = exec ] || exit 0\necho '${log}' >&2\ncat events\n`,
    );
    fs.chmodSync(program, 0o755);
    return call(vendorAgent('codex', { path: program }), folder, scrubbedEnvironment(folder), { role: 'reviewer' });
  }

  it('gives no review when its sandbox let no command start', async () => {
    assertFault(await review(REJECTED), 'missing', /can run no command here .*blocked by policy/);
    assertFault(await review('', ran(1, 'windows sandbox: setup failed')), 'missing', /setup failed/);
    assert.match(sandboxFailure('why', 'win32'), /"unelevated" under \[windows\]/);
  });

  it('gives one when it needed no command, or ran one beside a rejected one', async () => {
    assert.ok((await review('')).answer);
    assert.ok((await review(REJECTED, ran(0, 'a file that says rejected: blocked by policy'))).answer);
  });

  it('is given a sandbox unless the person has chosen one', () => {
    assert.deepEqual(windowsSandbox({}, 'win32'), { windows: ['-c', 'windows.sandbox="unelevated"'] });
    assert.deepEqual(
      [windowsSandbox({ windows: { sandbox: 'elevated' } }, 'win32'), windowsSandbox({}, 'linux')],
      [{}, {}],
    );
  });
});
