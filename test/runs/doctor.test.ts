import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { exits, type Result, world } from '../support/world';
import { contentsOf, isolate } from '../unit/cli/support';

const LOGGED_IN = '{"loggedIn":true,"authMethod":"claude.ai","subscriptionType":"max"}';
const claude = (status: string) =>
  `if [ "$1" = --version ]; then echo '2.1.0 (Claude Code)'; else echo '${status}'; fi`;
const UNCONFIGURED = { config: { agents: {}, roles: {} } };

function item(result: Result, name: string): { level: string; detail: string; remedy: string | null } {
  const found = result.json.items.find((each: { name: string }) => each.name === name);
  assert.ok(found, result.text);
  return found;
}

describe('belay doctor', () => {
  it('passes a sound setup, calls no agent and changes nothing', async () => {
    const w = isolate(world());
    const before = contentsOf(w.root);
    const result = await w.belay('doctor');
    exits(result, 0);
    assert.deepEqual(
      result.json.items.map(({ name, level }: { name: string; level: string }) => `${level} ${name}`),
      [
        'ok git',
        'ok repository',
        'ok configuration',
        'ok agent maker',
        'ok agent critic',
        'ok roles',
        'ok check tests',
      ],
    );
    assert.deepEqual([w.calls(), contentsOf(w.root)], [[], before]);
  });

  it('says which account pays, and never the key', async () => {
    const w = isolate(world({}, UNCONFIGURED), { claude: claude(LOGGED_IN) });
    const subscribed = await w.belay('doctor');
    assert.match(item(subscribed, 'agent claude').detail, /2\.1\.0.*logged in.*max subscription/s);
    assert.equal(item(subscribed, 'roles').level, 'warn');

    const metered = await w.spawn(['doctor'], { env: { ANTHROPIC_API_KEY: 'made-up-key-0123456789' } }).done;
    assert.match(metered.stdout, /metered, because ANTHROPIC_API_KEY is set/);
    assert.doesNotMatch(metered.text, /made-up-key/);
  });

  it('fails a logged-out agent and a check that cannot start, each with its remedy', async () => {
    const config = { ...UNCONFIGURED.config, checks: [{ id: 'lint', command: ['no-such-linter'] }] };
    const result = await isolate(world({}, { config }), { claude: claude('{"loggedIn":false}') }).belay('doctor');
    exits(result, 2);
    assert.match(item(result, 'agent claude').remedy ?? '', /claude auth login/);
    assert.match(item(result, 'check lint').remedy ?? '', /Install it/);
  });

  it('works outside a repository', async () => {
    const result = await isolate(world()).belay('doctor', '-C', '..');
    exits(result, 0);
    assert.match(item(result, 'repository').remedy ?? '', /git init/);
  });

  it('reports missing git and missing agents together', async () => {
    const w = isolate(world({}, UNCONFIGURED));
    fs.rmSync(path.join(w.base, 'bin/git'));
    const result = await w.belay('doctor');
    exits(result, 2);
    assert.match(item(result, 'git').remedy ?? '', /Install git/);
    assert.match(item(result, 'agents').remedy ?? '', /npm install -g.*belay demo/);
  });

  it('knows the oldest git that works, and the oldest that runs hooks', async () => {
    const w = isolate(world());
    const git = fs.realpathSync(path.join(w.base, 'bin/git'));
    const levels = { '2.9.5': 'fail', '2.30.0 (Apple Git-130)': 'warn', '2.100.1.windows.1': 'ok' };
    for (const [version, level] of Object.entries(levels)) {
      fs.rmSync(path.join(w.base, 'bin/git'));
      const script = `#!/bin/sh\ncase "$*" in *--version) echo 'git version ${version}' ;; *) exec '${git}' "$@" ;; esac\n`;
      fs.chmodSync(w.outside('bin/git', script), 0o755);
      assert.equal(item(await w.belay('doctor'), 'git').level, level);
    }
  });

  it('fails a stand-in that is not installed, and a test of ntfy where there is none', async () => {
    const result = await isolate(world({}, { config: { escalation: ['gemini'] } })).belay('doctor', '--notify');
    assert.match(item(result, 'agent gemini').remedy ?? '', /npm install -g @google\/gemini-cli/);
    assert.deepEqual([item(result, 'agent gemini').level, item(result, 'ntfy').level], ['fail', 'fail']);
  });

  it('names the line of a fault in the configuration', async () => {
    const w = isolate(world());
    w.write('.belay.yaml', 'rope: 9\n');
    const result = await w.plain('doctor');
    exits(result, 2);
    assert.match(result.stdout, /FAIL +configuration +.*\.belay\.yaml:1: /);
  });
});
