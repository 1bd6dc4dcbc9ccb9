// Whether Belay could run here, and what would mend it. It calls no model and runs no check.
import path from 'node:path';
import { type Examination, examineAgent } from '../../agents/examine';
import { type Remedy, UserError } from '../../core/base/errors';
import { maskSecrets } from '../../core/base/secrets';
import { commandLine } from '../../core/base/text';
import { commandCheck, isRunnable, type RunnableCheck } from '../../core/contract/contract';
import { type Config, type ConfigLayer, loadConfig } from '../../formats/config';
import type { Host } from '../../system/host';
import { findProgram } from '../../system/programs';
import { whyCannotStart } from '../../workspace/checks/startable';
import { gitLine } from '../../workspace/git/git';
import { findRepository, NotARepository } from '../../workspace/git/repository';
import { sendTest } from '../notify/ntfy';
import { outfitOf } from '../preflight/outfit';
import { readPromptOverrides } from '../preflight/prompts';
import { chooseRoles, type Where } from '../preflight/roles';
import { startSupervisor } from '../supervisor/client';

export interface SetupItem {
  name: string;
  level: 'ok' | 'warn' | 'fail';
  detail: string;
  remedy: string | null;
  /** A way forward that each front end words for itself, after `remedy`. */
  remedyCode: Remedy | null;
}

interface DoctorOptions {
  configFile?: string;
  overrides?: ConfigLayer;
  /** Sends a test through ntfy, which is the only thing here that uses the network. */
  notify?: boolean;
}

/** The first has `rev-parse --end-of-options`, and the second `hook run`. */
const OLDEST_GIT = '2.30';
const OLDEST_GIT_FOR_HOOKS = '2.36';

export async function checkSetup(
  start: string,
  host: Host,
  options: DoctorOptions = {},
): Promise<{ ok: boolean; items: SetupItem[] }> {
  const { where, items } = await examineGit(start, host);
  items.push(...(await examineConfigured(where, options)));
  return {
    ok: items.every(({ level }) => level !== 'fail'),
    items: items.map((item) => ({ ...item, detail: maskSecrets(item.detail, host.env) })),
  };
}

function item(level: SetupItem['level'], name: string, detail: string, remedy: string | null = null): SetupItem {
  return { name, level, detail, remedy, remedyCode: null };
}

/** A refusal's message holds its own remedy, and is shown whole. */
function refused(level: SetupItem['level'], name: string, detail: string, error: UserError): SetupItem {
  return { ...item(level, name, detail, error.message), remedyCode: error.remedy };
}

function refusal(error: unknown): UserError {
  if (error instanceof UserError) return error;
  throw error;
}

async function examineGit(start: string, host: Host): Promise<{ where: Where; items: SetupItem[] }> {
  const outside = { root: start, folder: '', host };
  if ((await findProgram('git', start, host.env)) === null)
    return { where: outside, items: [item('fail', 'git', 'Not found.', 'Install git, and put it on the PATH.')] };
  const version = await gitLine({ path: start, env: host.env }, ['--version']);
  const git = gitItem(version.replace('git version ', ''));
  if (git.level === 'fail') return { where: outside, items: [git] };
  const found = await findRepository(start, host.env).catch(refusal);
  if (found instanceof UserError) {
    const level = found instanceof NotARepository ? 'warn' : 'fail';
    return { where: outside, items: [git, refused(level, 'repository', 'None that Belay can use.', found)] };
  }
  return { where: { ...found, host }, items: [git, item('ok', 'repository', path.join(found.root, found.folder))] };
}

function gitItem(version: string): SetupItem {
  const isBefore = (oldest: string): boolean => version.localeCompare(oldest, 'en', { numeric: true }) < 0;
  const remedy = `Update git to ${OLDEST_GIT_FOR_HOOKS} or later.`;
  if (isBefore(OLDEST_GIT)) return item('fail', 'git', `${version}, and Belay needs at least ${OLDEST_GIT}.`, remedy);
  if (!isBefore(OLDEST_GIT_FOR_HOOKS)) return item('ok', 'git', version);
  return item('warn', 'git', `${version}, with which ship cannot run your hooks.`, remedy);
}

async function examineConfigured(
  where: Where,
  { configFile, overrides, notify = false }: DoctorOptions,
): Promise<SetupItem[]> {
  const { root, folder, host } = where;
  const read = await Promise.all([
    loadConfig({ root, folder, env: host.env, configFile }, overrides),
    readPromptOverrides(where),
  ]).catch(refusal);
  if (read instanceof UserError) return [item('fail', 'configuration', read.message, 'Correct it, and check again.')];
  const [config, prompts] = read;
  const replaced = Object.keys(prompts).join(', ');
  const found = await Promise.all([
    examineAgents(config, where),
    examineChecks(config, where),
    examineNtfy(config, host, notify),
  ]);
  return [item('ok', 'configuration', replaced ? `Valid. Own prompts: ${replaced}` : 'Valid'), ...found.flat()];
}

async function examineNtfy({ notify: { ntfy } }: Config, { env }: Host, test: boolean): Promise<SetupItem[]> {
  if (!ntfy) return test ? [item('fail', 'ntfy', 'Not configured.', 'Set notify.ntfy in your own configuration.')] : [];
  const server = new URL(ntfy.url).host;
  if (!test) return [item('ok', 'ntfy', `${server}, not tried. "belay doctor --notify" sends a test.`)];
  const failed = await sendTest({ ...ntfy, env }).catch(refusal);
  if (failed) return [refused('fail', 'ntfy', server, failed)];
  return [item('ok', 'ntfy', `${server}. A test was sent, and an answer came back.`)];
}

async function examineAgents(config: Config, where: Where): Promise<SetupItem[]> {
  const roles = await chooseRoles(config, where).catch(refusal);
  if (roles instanceof UserError) return [refused('fail', 'agents', 'None is installed.', roles)];
  const standIns = [...Object.values(config.fallbacks ?? {}).flat(), ...(config.escalation ?? [])];
  const inUse = new Set<string | null>([...Object.values(roles), config.review.fallback, ...standIns]);
  const supervisor = startSupervisor(where.host, {});
  try {
    const cwd = path.join(where.root, where.folder);
    const examined = Object.entries(config.agents).map(async ([name, agent]) => {
      const found = await examineAgent(agent, cwd, where.host.env, supervisor.launch);
      return found.path === null && !inUse.has(name) ? [] : [agentItem(name, found, inUse.has(name))];
    });
    return [...(await Promise.all(examined)).flat(), rolesItem(config, roles.worker, roles.reviewer)];
  } finally {
    await supervisor.close();
  }
}

function agentItem(name: string, { path, version, login, billing, problem }: Examination, inUse: boolean): SetupItem {
  const level = inUse ? 'fail' : 'warn';
  if (path === null) return item(level, `agent ${name}`, 'Not installed.', problem);
  const facts = [version ? `${version} at ${path}` : path, login, billing && `billing: ${billing}`];
  return item(problem === null ? 'ok' : level, `agent ${name}`, facts.filter(Boolean).join('\n'), problem);
}

function rolesItem({ agents, review }: Config, worker: string, reviewer: string): SetupItem {
  const detail = `${worker} works and ${reviewer} reviews`;
  if (agents[worker]?.vendor !== agents[reviewer]?.vendor) return item('ok', 'roles', detail);
  const remedy = 'For an independent review, install an agent of another vendor or name one in roles.reviewer.';
  return item(review.require_cross_vendor ? 'fail' : 'warn', 'roles', `${detail}, so reviews are same-vendor`, remedy);
}

async function examineChecks(config: Config, where: Where): Promise<SetupItem[]> {
  const { checks, extras, leftOut, prepare } = await outfitOf(where, config);
  const origin = config.checks.length > 0 ? 'configured' : 'detected';
  const examine = async (name: string, check: RunnableCheck, from: string): Promise<SetupItem> => {
    const why = await whyCannotStart(check, path.join(where.root, where.folder), where.host.env);
    return item(why === null ? 'ok' : 'fail', name, `${commandLine(check.command)} (${from})`, why);
  };
  const runnable = checks.filter(isRunnable);
  const items = await Promise.all([
    ...prepare.map((command) =>
      examine('prepare', commandCheck('prepare', command), config.prepare ? 'configured' : 'detected'),
    ),
    ...runnable.map((check) =>
      examine(`check ${check.id}`, check, extras.includes(check.id) ? `${origin}, extra` : origin),
    ),
  ]);
  for (const { check, why } of leftOut)
    items.push(item('warn', `check ${check.id}`, `${commandLine(check.command)} (${origin}, left out)`, why));
  if (runnable.some(({ id }) => !extras.includes(id))) return items;
  const detail =
    runnable.length === 0
      ? 'None is configured or detected, so a run would rest on review alone.'
      : 'No tests are configured or detected, so only review would judge what the code does.';
  return [...items, { ...item('warn', 'checks', detail), remedyCode: 'give-check' }];
}
