// Which agent takes which role, given the configuration and what is installed.
import path from 'node:path';
import { locateAgent } from '../../agents/discovery';
import { UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import { AGENT_TYPES, type AgentConfig, programOf } from '../../core/model/agents';
import { isStandby, type Traits, traitsOf } from '../../core/model/known-agents';
import type { Role, Setup } from '../../core/model/setup';
import type { Config } from '../../formats/config';
import type { Environment } from '../../system/process';
import type { Project } from '../store/project';

/** Enough to look around in, also outside a repository. */
export type Where = Pick<Project, 'root' | 'folder' | 'host'>;

export class NoAgent extends UserError {
  constructor() {
    super(
      `No coding agent was found. Install Claude Code (${AGENT_TYPES.claude.install}) or Codex (${AGENT_TYPES.codex.install}), ` +
        'or GitHub Copilot CLI, Gemini CLI, Qwen Code or OpenCode, or add your own under "agents" in the configuration.',
      'try-demo',
    );
  }
}

/** Claude Code works and Codex reviews, unless the person or the machine says otherwise. */
export async function chooseRoles({ agents, roles }: Config, where: Where): Promise<Record<Role, string>> {
  const hasFavourite = (await isInstalled(agents.claude, where)) || (await isInstalled(agents.codex, where));
  // The person's own agents come before the other predefined ones, which only stand in for both favourites.
  const standby = Object.keys(agents).filter((name) => isStandby(agents[name]));
  const names = [...Object.keys(agents).filter((name) => !standby.includes(name)), ...(hasFavourite ? [] : standby)];
  const pick = async (favourite: string, partner: string | undefined): Promise<string | undefined> => {
    const otherVendor = (name: string): boolean => !partner || agents[name]?.vendor !== agents[partner]?.vendor;
    for (const name of [...new Set([favourite, ...names])].filter(otherVendor)) {
      if (await isInstalled(agents[name], where)) return name;
    }
    return partner;
  };
  const worker = roles.worker ?? (await pick('claude', roles.reviewer));
  if (worker === undefined) throw new NoAgent();
  const reviewer = roles.reviewer ?? (await pick('codex', worker)) ?? worker;
  return {
    worker,
    reviewer,
    self_reviewer: roles.self_reviewer ?? worker,
    recovery: roles.recovery ?? worker,
    router: roles.router ?? worker,
    explorer: roles.explorer ?? worker,
    analyst: roles.analyst ?? worker,
    planner: roles.planner ?? worker,
    ideator: roles.ideator ?? reviewer,
    plan_reviewer: roles.plan_reviewer ?? reviewer,
  };
}

/** Refuses a run that would stop for want of a program. */
export async function requireAgents(setup: Setup, where: Where): Promise<void> {
  const { agents } = setup.settings;
  for (const name of neededAgents(setup)) {
    const agent = agents[name];
    if (!agent) throw new UserError(`There is no agent named "${name}". Use one of ${listOf(Object.keys(agents))}.`);
    if (!(await isInstalled(agent, where))) throw new UserError(whyMissing(name, agent));
  }
}

/** To be known before the start: who is billed by a key, which limits can stop nothing, and that no phone will ring. */
export function cautionsFor(setup: Setup, env: Environment): string[] {
  if (setup.policy.verdictOnly) return [];
  const { agents, fallbacks = {}, escalation = [] } = setup.settings;
  const known = (names: string[]): (Traits & { name: string })[] =>
    [...new Set(names)].flatMap((name) => {
      const agent = agents[name];
      return agent && agent.type !== 'command' ? [{ name, ...traitsOf(agent) }] : [];
    });
  const needed = neededAgents(setup);
  const used = known(needed);
  const metered = known([...needed, ...Object.values(fallbacks).flat(), ...escalation]).flatMap(({ name, key }) =>
    key && env[key] ? `${name} is metered, because ${key} is set.` : [],
  );
  const hasCost = used.some(({ reports }) => reports === 'cost');
  const unbound = used.flatMap(({ name, reports }) => {
    if (reports === null) return `${name} may not report its usage, and then no cost or token limit can bind it.`;
    return hasCost ? [] : `${name} reports tokens and no cost, so the cost limit cannot bind it.`;
  });
  const token = setup.settings.notify.ntfy?.token_env;
  const unheard = token !== undefined && !env[token] ? [`${token} is not set, so your phone will not be told.`] : [];
  return [...metered, ...unbound, ...unheard];
}

function neededAgents(setup: Setup): string[] {
  const forTasks = setup.contract?.tasks.flatMap((task) => task.agent ?? []) ?? [];
  return [...new Set([...neededRoles(setup).map((role) => setup.settings.roles[role]), ...forTasks])];
}

function neededRoles({ policy, contract, planOnly }: Setup): Role[] {
  const needed: Role[] = [];
  if (contract === null) needed.push('router', 'explorer', 'analyst', 'planner', 'plan_reviewer');
  if (contract === null && policy.planning === 'converge') needed.push('ideator');
  if (planOnly) return needed;
  if (!policy.offerFix) needed.push('worker', 'recovery');
  if (policy.review !== 'never') needed.push('reviewer');
  if (policy.review !== 'never' && policy.selfReview) needed.push('self_reviewer');
  return needed;
}

async function isInstalled(agent: AgentConfig | undefined, { root, folder, host }: Where): Promise<boolean> {
  return agent !== undefined && (await locateAgent(agent, path.join(root, folder), host.env)) !== null;
}

function whyMissing(name: string, agent: AgentConfig): string {
  const { program, key } = programOf(agent);
  const { install } = traitsOf(agent);
  return (
    `The agent "${name}" cannot start: its program "${program}" was not found. ` +
    `Install it${install ? ` (${install})` : ''}, correct agents.${name}.${key} in the configuration, or give its roles to another agent.`
  );
}
