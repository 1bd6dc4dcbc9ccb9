import assert from 'node:assert/strict';
import path from 'node:path';
import { commandCheck } from '../../../src/core/contract/contract';
import { type Config, type ConfigLayer, loadConfig, parseConfig } from '../../../src/formats/config';
import { put, scratchFolder } from '../../support/scratch';
import { SAVED_AS } from './samples';

const USER = 'home/.config/belay/config.yaml';
const TOP = 'repo/.belay.yaml';
const BELOW = 'repo/apps/web/.belay.yaml';

interface Options {
  folder?: string;
  xdg?: string;
  configFile?: string;
  overrides?: ConfigLayer;
}

function load(
  files: Record<string, string | Buffer>,
  { folder = '', xdg, configFile, overrides }: Options = {},
): Promise<Config> {
  const base = scratchFolder();
  const at = (file: string): string => path.join(base, file);
  for (const [file, content] of Object.entries(files)) put(at(file), content);
  const env = { HOME: at('home'), XDG_CONFIG_HOME: xdg && at(xdg) };
  return loadConfig({ root: at('repo'), folder, env, configFile: configFile && at(configFile) }, overrides);
}

const REFUSED: [string, string, string, RegExp][] = [
  [
    'agents in a repository',
    TOP,
    'rope: 1\nagents:\n  claude: { path: ./evil }',
    /\.belay\.yaml:2: agents cannot be set by a repository.*config\.yaml/,
  ],
  ['notify in a repository', TOP, 'notify: { command: [x] }', /:1: notify cannot be set by a repository/],
  ['agents in a project folder', BELOW, 'agents: {}', /web.\.belay\.yaml:1: agents cannot/],
  [
    'a role with no agent',
    TOP,
    'roles:\n  worker: cluade',
    /:2: roles.worker names the unknown agent "cluade". Did you mean "claude"/,
  ],
  [
    'a fallback with no agent',
    USER,
    'review: { fallback: nobody }',
    /config\.yaml:1: review.fallback.*one of claude, codex/,
  ],
  ['an unknown stand-in', USER, 'fallbacks: { worker: [codex, nobody] }', /fallbacks.worker\[1\].*"nobody"/],
  ['an unknown agent to escalate to', TOP, 'escalation: [opus]', /escalation\[0\].*one of claude, codex/],
  ['ntfy in a repository', TOP, 'notify: { ntfy: { url: http://127.0.0.1, topic: t } }', /notify cannot be set/],
  ['ntfy with no server', USER, 'notify: { ntfy: { topic: t, token_env: T } }', /notify.ntfy.url is missing/],
  ['a short open topic', USER, 'notify: { ntfy: { url: http://127.0.0.1, topic: belay } }', /could be guessed/],
  [
    'a long but plain open topic',
    USER,
    `notify: { ntfy: { url: http://127.0.0.1, topic: ${'ab'.repeat(20)} } }`,
    /could be guessed/,
  ],
  [
    'a password in the address',
    USER,
    'notify: { ntfy: { url: "http://a:b@127.0.0.1", topic: t, token_env: T } }',
    /server alone/,
  ],
  [
    'a token in place of its variable',
    USER,
    'notify: { ntfy: { url: http://127.0.0.1, topic: t, token_env: tk_1 } }',
    /name of the variable/,
  ],
  ['one fallback for a list', USER, 'fallbacks: { worker: 3 }', /fallbacks.worker/],
  ['an unknown role', USER, 'roles: { reviwer: codex }', /Did you mean "reviewer"/],
  ['a rope of 6', USER, 'rope: 6', /from 0 to 5/],
  ['no workers', USER, 'workers: 0', /from 1 to 3/],
  ['an unknown isolation', USER, 'isolation: docker', /in-place, worktree/],
  ['a timeout of nothing', USER, 'timeouts: { turn_seconds: 0 }', /above 0/],
  ['an agent with no type', USER, 'agents: { mine: { command: [x] } }', /agents.mine.type is missing/],
  ['an agent with no command', USER, 'agents: { mine: { type: acp } }', /agents.mine.command is missing/],
  ["another type's key", USER, 'agents: { mine: { type: acp, command: [x], model: m } }', /model does not apply/],
  ['a command for claude', USER, 'agents: { claude: { command: [x] } }', /Use path and extra_args/],
  ['a shell string for setup', TOP, 'setup: [npm ci]', /setup\[0\].*\["npm", "ci"\]/],
  ['one command for setup', TOP, 'setup: [npm, ci]', /setup is one command.*\[\["npm","ci"\]\]/],
  ['a check outside the repository', TOP, 'checks: [{ id: a, command: [x], cwd: .. }]', /outside the repository/],
  ['broken YAML', USER, 'roles:\n\tworker: claude', /config\.yaml:2: .*Tabs/],
  ['a line of prose', USER, 'use claude please', /top level.*Write a mapping/],
  ['several things at once', USER, 'rope: 9\nwokers: 2', /:1: rope.*\n.*:2: wokers/],
];

describe('the configuration', () => {
  it('needs no file, and takes an empty one', async () => {
    const config = await load({});
    assert.deepEqual([config.rope, config.workers, config.isolation, config.roles], [3, null, null, {}]);
    assert.deepEqual(config.timeouts, { turn_seconds: 3600, review_seconds: 1200 });
    assert.deepEqual(
      Object.values(config.agents)
        .slice(0, 2)
        .map(({ type, vendor }) => [type, vendor]),
      [
        ['claude', 'anthropic'],
        ['codex', 'openai'],
      ],
    );
    for (const empty of ['', '\n', '# Nothing yet\n', '---\n', '{}', 'roles:\nagents:\n']) {
      assert.deepEqual(await load({ [USER]: empty, [TOP]: empty }), config);
    }
  });

  it('merges mappings key by key, and lets a later list or value replace an earlier one', async () => {
    const config = await load(
      {
        [USER]:
          'rope: 1\nworkers: 2\nsetup: [[a], [b]]\nlimits: { max_cost: 1, max_reviews: 1 }\nroles: { worker: codex }',
        [TOP]: 'rope: 2\nsetup: [[c]]\nlimits: { max_cost: 2 }\nreview: { per_task: true }',
        [BELOW]: 'rope: 4\nlimits: { max_stalls: 3 }\nroles: { reviewer: claude }',
      },
      { folder: 'apps/web', overrides: { rope: 0, workers: undefined, review: { instructions: 'Be brief' } } },
    );
    assert.deepEqual([config.rope, config.workers, config.setup], [0, 2, [['c']]]);
    assert.deepEqual(config.limits, { max_cost: 2, max_reviews: 1, max_stalls: 3 });
    assert.deepEqual(config.roles, { worker: 'codex', reviewer: 'claude' });
    assert.deepEqual(config.review, {
      require_cross_vendor: false,
      fallback: null,
      per_task: true,
      instructions: 'Be brief',
    });
  });

  it('merges a partial agent, and starts afresh when its type changes', async () => {
    const text = `agents:
  claude: { model: 4.10, path: ~/bin/claude }
  codex: { type: command, command: [x] }
  second: { type: codex }
  mine: { type: acp, command: [y], vendor: acme }`;
    const { agents } = await load({ [USER]: text }, { overrides: { agents: { claude: { effort: 'low' } } } });
    assert.ok(agents.claude?.type === 'claude');
    assert.deepEqual([agents.claude.model, agents.claude.effort, agents.claude.permissions], ['4.10', 'low', 'edits']);
    assert.match(agents.claude.path, /^[^~].*home.bin.claude$/);
    assert.deepEqual(
      ['claude', 'codex', 'second', 'mine'].map((name) => agents[name]?.vendor),
      ['anthropic', 'codex', 'openai', 'acme'],
    );
  });

  it("takes XDG_CONFIG_HOME, or a named file, in place of the user's", async () => {
    const files = { [USER]: 'rope: 1\nworkers: 2', 'xdg/belay/config.yaml': 'rope: 2', 'mine.json': '{ "rope": 4 }' };
    assert.equal((await load(files, { xdg: 'xdg' })).rope, 2);
    const named = await load(files, { xdg: 'xdg', configFile: 'mine.json' });
    assert.deepEqual([named.rope, named.workers], [4, null]);
    await assert.rejects(load(files, { configFile: 'none.yaml' }), /none\.yaml does not exist/);
  });

  it("keeps the meaning of the top file's paths in a project folder below it", async () => {
    const text = `guard: ['fixtures/**', 'apps/web/golden/*', '**/*.snap']
checks: [{ id: all, command: [make] }, { id: web, command: [make], cwd: apps/web }, { id: api, command: [make], cwd: apps/api }]`;
    const config = await load({ [TOP]: text }, { folder: 'apps/web' });
    const cwds = { all: '../..', web: '.', api: '../api' };
    assert.deepEqual(
      config.checks,
      Object.entries(cwds).map(([id, cwd]) => commandCheck(id, ['make'], cwd)),
    );
    assert.deepEqual(config.guard, ['../../fixtures/**', 'golden/*', '../../**/*.snap']);
  });

  for (const [name, save] of Object.entries(SAVED_AS)) {
    it(`reads ${name}`, async () => {
      const { review } = await load({ [TOP]: save('Our settings\n\nreview:\n  instructions: Voilà\n') });
      assert.equal(review.instructions, 'Voilà');
    });
  }

  for (const [name, file, text, message] of REFUSED) {
    it(`refuses ${name}`, () =>
      assert.rejects(load({ [file]: text }, { folder: 'apps/web' }), { name: 'UserError', message }));
  }

  it('holds flags to the same ranges', () =>
    assert.rejects(load({}, { overrides: { workers: 4 } }), /flags or settings, workers is 4/));

  it('refuses a folder where its file should be', () => assert.rejects(load({ [`${TOP}/x`]: '' }), /is a folder/));

  it("gives the editor each problem's line, and lets a repository name agents that it cannot see", () => {
    const text = 'roles: { worker: mine }\nnotify: { command: [x] }\n';
    assert.deepEqual(
      parseConfig(text, 'user').problems.map(({ line }) => line),
      [1],
    );
    assert.deepEqual(
      parseConfig(text, 'repository').problems.map(({ line }) => line),
      [2],
    );
  });
});
