// What `belay doctor` says about an agent. It asks no model, and repeats nothing that could hold a secret.
import { type AgentConfig, programOf } from '../core/model/agents';
import type { Environment, Launch } from '../system/process';
import { adapterFor } from './adapters';
import { locateAgent } from './discovery';
import { type Examination, howToInstall } from './examination';

export type { Examination };

const PATIENCE_MS = 30_000;

export async function examineAgent(
  config: AgentConfig,
  cwd: string,
  env: Environment,
  launch: Launch,
): Promise<Examination> {
  const path = await locateAgent(config, cwd, env);
  const nothing = { path, version: null, login: null, billing: null, problem: null };
  if (path === null)
    return { ...nothing, problem: `${programOf(config).program} was not found. ${howToInstall(config)}` };
  const where = { cwd, env, launch, signal: AbortSignal.timeout(PATIENCE_MS) };
  return { ...nothing, ...(await adapterFor(config).examine(config, path, where)) };
}
