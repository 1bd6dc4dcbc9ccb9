import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { limitsFor } from '../../../src/core/model/limits';
import { loadConfig } from '../../../src/formats/config';
import { cautionsFor, chooseRoles } from '../../../src/runtime/preflight/roles';
import { PROJECT_ROOT, put, scratchFolder } from '../../support/scratch';
import { runAfter } from '../packets/sample';

const SAMPLE = runAfter([]).setup;

async function setUp(installed: string, configuration: object = {}) {
  const root = scratchFolder();
  for (const name of installed.split(' ')) fs.chmodSync(put(path.join(root, 'bin', name), ''), 0o755);
  put(path.join(root, '.config/belay/config.yaml'), JSON.stringify(configuration));
  const env = { HOME: root, PATH: path.join(root, 'bin') };
  const config = await loadConfig({ root, folder: '', env });
  const roles = await chooseRoles(config, {
    root,
    folder: '',
    host: { installDir: PROJECT_ROOT, env, name: 'a test' },
  });
  return { ...SAMPLE, settings: { ...SAMPLE.settings, agents: config.agents, notify: config.notify, roles } };
}

const MINE = { agents: { mine: { type: 'acp', command: ['mine'] } } };

describe('the default roles', () => {
  const CASES: [string, string, object?][] = [
    ['claude codex copilot', 'claude codex'],
    ['claude gemini', 'claude claude'],
    ['codex opencode', 'codex codex'],
    ['copilot gemini qwen opencode', 'copilot gemini'],
    ['qwen', 'qwen qwen'],
    ['claude gemini', 'claude gemini', { roles: { reviewer: 'gemini' } }],
    ['claude gemini', 'claude gemini', { agents: { gemini: { type: 'acp', command: ['gemini', '--acp'] } } }],
    ['copilot mine', 'mine copilot', MINE],
  ];
  for (const [installed, expected, configuration] of CASES) {
    it(`are ${expected} with ${installed} and ${JSON.stringify(configuration ?? {})}`, async () => {
      const { worker, reviewer } = (await setUp(installed, configuration)).settings.roles;
      assert.equal(`${worker} ${reviewer}`, expected);
    });
  }
});

describe('the cautions before a run', () => {
  it('name the key that makes an agent in use metered, and no other', async () => {
    const setup = await setUp('claude codex gemini');
    assert.deepEqual(cautionsFor(setup, { GEMINI_API_KEY: 'key', ANTHROPIC_API_KEY: '' }), []);
    assert.deepEqual(cautionsFor(setup, { ANTHROPIC_API_KEY: 'key', CODEX_API_KEY: 'key' }), [
      'claude is metered, because ANTHROPIC_API_KEY is set.',
      'codex is metered, because CODEX_API_KEY is set.',
    ]);
  });

  it('name the key of an agent that may stand in', async () => {
    const setup = await setUp('claude codex gemini');
    const settings = { ...setup.settings, fallbacks: { worker: ['gemini'] } };
    assert.match(cautionsFor({ ...setup, settings }, { GEMINI_API_KEY: 'key' }).join(), /^gemini is metered/);
  });

  it("name the variable that lacks the phone's token", async () => {
    const setup = await setUp('claude codex', {
      notify: { ntfy: { url: 'http://127.0.0.1', topic: 't', token_env: 'T' } },
    });
    assert.deepEqual(
      [cautionsFor(setup, {}), cautionsFor(setup, { T: 'tk' })],
      [['T is not set, so your phone will not be told.'], []],
    );
  });

  it('say which limits cannot bind', async () => {
    assert.match(cautionsFor(await setUp('codex'), {}).join(), /^codex reports tokens and no cost/);
    assert.match(cautionsFor(await setUp('mine', MINE), {}).join(), /^mine may not report its usage/);
  });
});

describe('the default token limit', () => {
  it('outlasts the cost limit on the cheapest cached input, also a raised one, and yields to a given one', () => {
    for (const chosen of [{}, { max_cost: 1 }, { max_cost: 400.5 }]) {
      const { max_tokens, max_cost } = limitsFor(SAMPLE, SAMPLE.policy, null, chosen);
      assert.ok((max_tokens / 1e6) * 0.1 >= max_cost && Number.isInteger(max_tokens));
    }
    assert.equal(limitsFor(SAMPLE, SAMPLE.policy, null, { max_tokens: 5, max_cost: 400 }).max_tokens, 5);
  });
});
