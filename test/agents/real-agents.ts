// The real Claude Code, Codex, Copilot CLI and OpenCode, each in a temporary home and talking to a scripted model on loopback.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { isRecord } from '../../src/core/contract/faults';
import { type ModelRequest, type ModelServer, type Move, startModelServer } from '../support/model-server';
import { PROJECT_ROOT, put, scrubbedEnvironment } from '../support/scratch';

const INSTALLED = path.join(PROJECT_ROOT, 'test/agents/node_modules');

const PROGRAMS = {
  claude: path.join(INSTALLED, '@anthropic-ai/claude-code/bin/claude.exe'),
  codex: path.join(INSTALLED, '@openai/codex/bin/codex.js'),
  'codex-old': path.join(INSTALLED, 'codex-old/bin/codex.js'),
  copilot: path.join(INSTALLED, '@github/copilot/npm-loader.js'),
  opencode: path.join(INSTALLED, 'opencode-ai/bin/opencode.exe'),
};

export interface RealAgents {
  /** A whole environment, with the agents first on its PATH and nothing of the machine's own. */
  env: Record<string, string>;
  /** The model behind each agent. */
  claude: ModelServer;
  codex: ModelServer;
  copilot: ModelServer;
  opencode: ModelServer;
  close(): void;
}

/** Call it in a `before` hook with room for a download: it does nothing when they are installed already. */
export function installAgents(): void {
  execFileSync(process.execPath, [path.join(PROJECT_ROOT, 'scripts/install-agents.js')], { stdio: 'inherit' });
}

/** `base` is a scratch folder, such as a scratch repository's. The agents join its `bin` and `home`. */
export async function startRealAgents(base: string): Promise<RealAgents> {
  const servers = await Promise.all([startModelServer(), startModelServer(), startModelServer(), startModelServer()]);
  const [claude, codex, copilot, opencode] = servers;
  const scrubbed = scrubbedEnvironment(base);
  const home = path.join(base, 'home');
  // Beside the home folder, because Codex objects to a home inside TMPDIR.
  const temporary = path.join(base, 'tmp');
  fs.mkdirSync(temporary, { recursive: true });
  for (const [name, program] of Object.entries(PROGRAMS)) fs.symlinkSync(program, path.join(base, 'bin', name));
  const env = {
    ...scrubbed,
    TMPDIR: temporary,
    SHELL: '/bin/bash',
    ...setUpClaude(claude.url),
    ...setUpCodex(home, codex.url),
    ...setUpCopilot(copilot.url),
    ...setUpOpenCode(home, opencode.url),
  };
  const close = (): void => servers.forEach((server) => server.close());
  return { env, claude: givingEveryList(claude), codex, copilot, opencode, close };
}

/** Claude Code holds a reply against its schema, so the lists that a scripted reply leaves out are sent empty. */
function givingEveryList(server: ModelServer): ModelServer {
  const complete = (move: Move, { tools }: ModelRequest): Move => {
    const schema = tools.find(({ name }) => name === 'StructuredOutput')?.input_schema;
    return 'reply' in move && schema ? { reply: withLists(move.reply, schema) as object } : move;
  };
  return {
    ...server,
    play: (script) =>
      server.play(
        script.map((next) => (request) => complete(typeof next === 'function' ? next(request) : next, request)),
      ),
  };
}

interface Schema {
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
}

function withLists(value: unknown, schema: Schema = {}): unknown {
  const { items, properties } = schema.anyOf?.[0] ?? schema;
  if (items) return ((value ?? []) as unknown[]).map((item) => withLists(item, items));
  if (!properties || !isRecord(value)) return value;
  const fields = Object.entries(properties).map(([name, field]) => [name, withLists(value[name], field)]);
  return { ...value, ...Object.fromEntries(fields) };
}

function setUpClaude(url: string): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'scripted-anthropic-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_TELEMETRY: '1',
  };
}

function setUpCodex(home: string, url: string): Record<string, string> {
  const settings = [
    'check_for_update_on_startup = false',
    `chatgpt_base_url = "${url}/chatgpt"`,
    'model_provider = "scripted"',
    // Or its sandbox would leave mount points in the machine's own /tmp.
    'sandbox_workspace_write.exclude_slash_tmp = true',
    'analytics.enabled = false',
    'feedback.enabled = false',
    'features = { plugins = false, apps = false }',
    'model_providers.scripted.name = "scripted"',
    `model_providers.scripted.base_url = "${url}/v1"`,
    'model_providers.scripted.wire_api = "responses"',
    'model_providers.scripted.env_key = "SCRIPTED_KEY"',
    'model_providers.scripted.request_max_retries = 0',
    'model_providers.scripted.stream_max_retries = 1',
  ];
  put(path.join(home, '.codex/config.toml'), `${settings.join('\n')}\n`);
  return { SCRIPTED_KEY: 'scripted-openai-key' };
}

function setUpCopilot(url: string): Record<string, string> {
  return {
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_TYPE: 'anthropic',
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_API_KEY: 'scripted-copilot-key',
    COPILOT_MODEL: 'claude-sonnet-4.5',
  };
}

function setUpOpenCode(home: string, url: string): Record<string, string> {
  const scripted = {
    npm: '@ai-sdk/anthropic',
    options: { baseURL: `${url}/v1`, apiKey: 'scripted-opencode-key' },
    models: { model: { name: 'Scripted', limit: { context: 200_000, output: 8000 } } },
  };
  const settings = {
    model: 'scripted/model',
    provider: { scripted },
    enabled_providers: ['scripted'],
    agent: { title: { disable: true } },
    autoupdate: false,
    share: 'disabled',
    snapshot: false,
    formatter: false,
    lsp: false,
  };
  put(path.join(home, '.config/opencode/opencode.json'), JSON.stringify(settings));
  return {
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    // It installs a package for plugins as it starts, and must not look for that beyond this machine.
    npm_config_registry: url,
  };
}
