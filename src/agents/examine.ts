// What `belay doctor` says about an agent. It asks no model, and repeats nothing that could hold a secret.
import * as z from 'zod';
import { maskSecrets } from '../core/base/secrets';
import { oneLine } from '../core/base/text';
import type { AcpAgent, AgentConfig, ClaudeAgent, CodexAgent } from '../core/model/agents';
import type { Environment, Launch } from '../system/process';
import { ask, type Ending, howItEnded, startAgent, type Surroundings } from './agent-process';
import { whySandboxFails } from './codex/sandbox';
import { locateAgent, programOf } from './discovery';
import { parseJson } from './lines';

const PATIENCE_MS = 30_000;

const INSTALL: Record<AgentConfig['type'], string> = {
  claude: 'Install it with: npm install -g @anthropic-ai/claude-code',
  codex: 'Install it with: npm install -g @openai/codex',
  acp: 'Install it, or correct its command in your configuration.',
  command: 'Install it, or correct its command in your configuration.',
};

const CLAUDE_LOGIN = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string().catch(''),
  subscriptionType: z.string().nullable().catch(null),
});

export interface Examination {
  path: string | null;
  version: string | null;
  login: string | null;
  billing: string | null;
  /** With its remedy. */
  problem: string | null;
}

type Findings = Partial<Examination>;

export async function examineAgent(
  config: AgentConfig,
  cwd: string,
  env: Environment,
  launch: Launch,
): Promise<Examination> {
  const path = await locateAgent(config, cwd, env);
  const nothing = { path, version: null, login: null, billing: null, problem: null };
  if (path === null) return { ...nothing, problem: `${programOf(config)} was not found. ${INSTALL[config.type]}` };
  const where = { cwd, env, launch, signal: AbortSignal.timeout(PATIENCE_MS) };
  return { ...nothing, ...(await examine(config, path, where)) };
}

async function examine(config: AgentConfig, program: string, where: Surroundings): Promise<Findings> {
  // To start a `command` agent is to call it.
  if (config.type === 'command') return {};
  if (config.type === 'acp') return examineAcp(config, program, where);
  const answer = await ask(where, [program, '--version']);
  if (answer.code !== 0) return { problem: `${doesNotRun(program, answer, where)} ${INSTALL[config.type]}` };
  const version = /\d+\.\d+\.\d+\S*/.exec(answer.stdout)?.[0] ?? null;
  const findings =
    config.type === 'claude' ? examineClaude(config, program, where) : examineCodex(config, program, where);
  return { version, ...(await findings) };
}

async function examineClaude(config: ClaudeAgent, program: string, where: Surroundings): Promise<Findings> {
  const status = CLAUDE_LOGIN.safeParse(parseJson((await ask(where, [program, 'auth', 'status'])).stdout)).data;
  if (status?.loggedIn === false) return { login: 'not logged in', problem: 'Log in with: claude auth login' };
  const subscription = status?.subscriptionType ? `${status.subscriptionType} subscription` : null;
  const metered = status?.authMethod === 'api_key' ? 'metered, by API key' : null;
  const isRefused = config.permissions === 'full' && process.getuid?.() === 0 && !where.env.IS_SANDBOX;
  return {
    login: status ? `logged in (${status.authMethod})` : null,
    billing: where.env.ANTHROPIC_API_KEY ? 'metered, because ANTHROPIC_API_KEY is set' : (subscription ?? metered),
    problem: isRefused ? 'It refuses "permissions: full" as root. Use another user, or "permissions: edits".' : null,
  };
}

/** Codex says "Not logged in" with a working provider or key, so that is no problem. It also prints part of a key. */
async function examineCodex(config: CodexAgent, program: string, where: Surroundings): Promise<Findings> {
  const usesSandbox = config.permissions !== 'full' || config.review_sandbox !== 'danger-full-access';
  const [status, problem] = await Promise.all([
    ask(where, [program, 'login', 'status']),
    usesSandbox ? whySandboxFails(where, program, config.extra_args) : null,
  ]);
  const said = status.stdout + status.stderr;
  if (said.includes('using ChatGPT')) return { login: 'logged in (ChatGPT)', billing: 'subscription', problem };
  if (/using an API key|API key configured/.test(said))
    return { login: 'logged in (API key)', billing: 'metered, by API key', problem };
  return { login: 'no saved login (a key or provider may still work; otherwise run: codex login)', problem };
}

async function examineAcp(config: AcpAgent, program: string, where: Surroundings): Promise<Findings> {
  const { versionOf } = await import('./acp/connection');
  const agent = startAgent(where, config.command.with(0, program));
  try {
    return { version: await versionOf(agent) };
  } catch {
    const remedy = 'Check that its command starts it in ACP mode, as `opencode acp` does.';
    return { problem: `${doesNotRun(program, await agent.ended, where)} ${remedy}` };
  }
}

function doesNotRun(program: string, ending: Ending, { signal, env }: Surroundings): string {
  if (signal.aborted) return `${program} did not answer.`;
  const said = oneLine(maskSecrets(ending.startFailure ?? ending.stderr, env));
  return `${program} ${howItEnded(ending)}${said === '' ? '' : ` (${said})`}.`;
}
