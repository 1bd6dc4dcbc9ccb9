// Which agent takes which role, given the configuration and what is installed.
import path from 'node:path';
import { locateAgent } from '../../agents/discovery';
import { UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import { AGENT_TYPES, type AgentConfig, programOf } from '../../core/model/agents';
import type { Role, Setup } from '../../core/model/setup';
import type { Config } from '../../formats/config';
import type { Project } from '../store/project';

/** Enough to look around in, also outside a repository. */
export type Where = Pick<Project, 'root' | 'folder' | 'host'>;

export class NoAgent extends UserError {
  constructor() {
    super(
      `No coding agent was found. Install Claude Code (${AGENT_TYPES.claude.install}) or Codex (${AGENT_TYPES.codex.install}), ` +
        'or add your own under "agents" in the configuration.',
      'try-demo',
    );
  }
}

/** Claude Code works and Codex reviews, unless the person or the machine says otherwise. */
export async function chooseRoles({ agents, roles }: Config, where: Where): Promise<Record<Role, string>> {
  const pick = async (favourite: string, partner: string | undefined): Promise<string | undefined> => {
    const otherVendor = (name: string): boolean => !partner || agents[name]?.vendor !== agents[partner]?.vendor;
    for (const name of [...new Set([favourite, ...Object.keys(agents)])].filter(otherVendor)) {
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
  const { agents, roles } = setup.settings;
  const forTasks = setup.contract?.tasks.flatMap((task) => task.agent ?? []) ?? [];
  for (const name of new Set([...neededRoles(setup).map((role) => roles[role]), ...forTasks])) {
    const agent = agents[name];
    if (!agent) throw new UserError(`There is no agent named "${name}". Use one of ${listOf(Object.keys(agents))}.`);
    if (!(await isInstalled(agent, where))) throw new UserError(whyMissing(name, agent));
  }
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
  const { install } = AGENT_TYPES[agent.type];
  return (
    `The agent "${name}" cannot start: its program "${program}" was not found. ` +
    `Install it${install ? ` (${install})` : ''}, correct agents.${name}.${key} in the configuration, or give its roles to another agent.`
  );
}
