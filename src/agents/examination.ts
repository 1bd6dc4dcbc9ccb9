// What the examinations of all types of agent have in common.
import { maskSecrets } from '../core/base/secrets';
import { oneLine } from '../core/base/text';
import { AGENT_TYPES, type AgentConfig } from '../core/model/agents';
import { ask, type Ending, howItEnded, type Surroundings } from './agent-process';

export interface Examination {
  path: string | null;
  version: string | null;
  login: string | null;
  billing: string | null;
  /** With its remedy. */
  problem: string | null;
}

export function howToInstall({ type }: AgentConfig): string {
  const { install } = AGENT_TYPES[type];
  return install ? `Install it with: ${install}` : 'Install it, or correct its command in your configuration.';
}

/** What it says to `--version`, or the problem if it cannot say even that. */
export async function askVersion(
  config: AgentConfig,
  program: string,
  where: Surroundings,
): Promise<Partial<Examination>> {
  const answer = await ask(where, [program, '--version']);
  if (answer.code !== 0) return { problem: `${doesNotRun(program, answer, where)} ${howToInstall(config)}` };
  return { version: /\d+\.\d+\.\d+\S*/.exec(answer.stdout)?.[0] ?? null };
}

export function doesNotRun(program: string, ending: Ending, { signal, env }: Surroundings): string {
  if (signal.aborted) return `${program} did not answer.`;
  const said = oneLine(maskSecrets(ending.startFailure ?? ending.stderr, env));
  return `${program} ${howItEnded(ending)}${said === '' ? '' : ` (${said})`}.`;
}
