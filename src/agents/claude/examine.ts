import * as z from 'zod';
import type { ClaudeAgent } from '../../core/model/agents';
import { ask, type Surroundings } from '../agent-process';
import type { Examination } from '../examination';
import { parseJson } from '../lines';

const CLAUDE_LOGIN = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string().catch(''),
  subscriptionType: z.string().nullable().catch(null),
});

export async function examineClaude(
  config: ClaudeAgent,
  program: string,
  where: Surroundings,
): Promise<Partial<Examination>> {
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
