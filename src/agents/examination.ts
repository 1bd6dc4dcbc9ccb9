// What the examinations of all types of agent have in common.
import { maskSecrets } from '../core/base/secrets';
import { oneLine } from '../core/base/text';
import type { AgentConfig } from '../core/model/agents';
import { traitsOf } from '../core/model/known-agents';
import { ask, type Ending, howItEnded, type Surroundings } from './agent-process';

export interface Examination {
  path: string | null;
  version: string | null;
  login: string | null;
  billing: string | null;
  /** With its remedy. */
  problem: string | null;
}

export function howToInstall(config: AgentConfig): string {
  const { install } = traitsOf(config);
  return install ? `Install it with: ${install}` : 'Install it, or correct its command in your configuration.';
}

type Examine<Config> = (config: Config, program: string, where: Surroundings) => Promise<Partial<Examination>>;

/** A program that cannot answer `--version` is asked nothing more. */
export function afterVersion<Config extends AgentConfig>(examine: Examine<Config>): Examine<Config> {
  return async (config, program, where) => {
    const answer = await ask(where, [program, '--version']);
    if (answer.code !== 0) return { problem: `${doesNotRun(program, answer, where)} ${howToInstall(config)}` };
    const version = /\d+\.\d+\.\d+\S*/.exec(answer.stdout)?.[0] ?? null;
    return { version, ...(await examine(config, program, where)) };
  };
}

export function doesNotRun(program: string, ending: Ending, { signal, env }: Surroundings): string {
  if (signal.aborted) return `${program} did not answer.`;
  const said = oneLine(maskSecrets(ending.startFailure ?? ending.stderr, env));
  return `${program} ${howItEnded(ending)}${said === '' ? '' : ` (${said})`}.`;
}
