import type { CodexAgent } from '../../core/model/agents';
import { ask, type Surroundings } from '../agent-process';
import type { Examination } from '../examination';
import { whySandboxFails } from './sandbox';

/** Codex says "Not logged in" with a working provider or key, so that is no problem. It also prints part of a key. */
export async function examineCodex(
  config: CodexAgent,
  program: string,
  where: Surroundings,
): Promise<Partial<Examination>> {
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
