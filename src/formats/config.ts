import { existsSync } from 'node:fs';
import path from 'node:path';
import { FileError, type Problem, UserError } from '../core/base/errors';
import { completeCheck } from '../core/contract/check-rules';
import type { Check } from '../core/contract/contract';
import { withSlashes } from '../core/contract/paths';
import type { Role, Settings } from '../core/model/setup';
import type { Environment } from '../system/process';
import { type Agents, completeAgent, mergeAgent, PREDEFINED_AGENTS } from './config/agents';
import { type LayerContext, parseLayer, readLayer } from './config/layer';
import type { ConfigLayer } from './config/schema';
import { isMissing, plainText, readTextFile } from './text-file';

export type { ConfigLayer };
export type Config = Omit<Settings, 'roles' | 'prepare'> & {
  roles: Partial<Record<Role, string>>;
  checks: Check[];
  /** The ids of those checks that are marked `extra`. */
  extras: string[];
  /** Null leaves it to detection. */
  prepare: string[][] | null;
};

type Merged = ConfigLayer & { agents: Agents };

export const REPOSITORY_FILE = '.belay.yaml';
const FOLDER_FLAGS = new Map(Object.entries({ npm: '--prefix', pnpm: '-C', yarn: '--cwd', make: '-C' }));

/**
 * Merges the defaults, the user's file, the repository's (at the top, then in the project folder) and `overrides`.
 * `folder` is the project folder, from `root`.
 */
export async function loadConfig(
  where: { root: string; folder: string; env: Environment; configFile?: string },
  overrides: ConfigLayer = {},
): Promise<Config> {
  const { root, env, configFile } = where;
  const folder = path.relative(root, path.resolve(root, where.folder)).replaceAll(path.sep, '/');
  let merged: Merged = { agents: PREDEFINED_AGENTS };
  const context = (inRepository: boolean, base: string): LayerContext => ({
    inRepository,
    folder: base,
    agents: merged.agents,
  });

  const userFile = configFile ?? userConfigFile(env);
  if (userFile) merged = merge(merged, await loadLayer(userFile, context(false, folder), configFile !== undefined));
  merged = merge(merged, seenFrom(folder, await loadLayer(path.join(root, REPOSITORY_FILE), context(true, ''))));
  if (folder) merged = merge(merged, await loadLayer(path.join(root, folder, REPOSITORY_FILE), context(true, folder)));

  const { value, faults } = readLayer(overrides, context(false, folder));
  if (!value) throw new UserError(faults.map(({ message }) => `In the flags or settings, ${message}`).join('\n'));
  return complete(merge(merged, value), homeOf(env));
}

/** A repository's file that ends in `.yml` is not read, which its author should hear. */
export function misnamedConfigs({ root, folder }: { root: string; folder: string }): string[] {
  return [...new Set(['', folder])].flatMap((each) => {
    const isMisnamed =
      !existsSync(path.join(root, each, REPOSITORY_FILE)) && existsSync(path.join(root, each, '.belay.yml'));
    return isMisnamed ? `${path.posix.join(each, '.belay.yml')} is not read. Rename it to ${REPOSITORY_FILE}.` : [];
  });
}

/** The problems of one file, for the editor. Alone, a repository's file cannot show which agents exist. */
export function parseConfig(text: string, layer: 'user' | 'repository', folder = ''): { problems: Problem[] } {
  const inRepository = layer === 'repository';
  const { problems } = parseLayer(plainText(text), {
    inRepository,
    folder,
    agents: inRepository ? null : PREDEFINED_AGENTS,
  });
  return { problems };
}

function homeOf(env: Environment): string | undefined {
  return [env.HOME, env.USERPROFILE].find(Boolean);
}

function userConfigFile(env: Environment): string | undefined {
  const home = homeOf(env);
  // The XDG specification has a relative path ignored.
  const base =
    env.XDG_CONFIG_HOME && path.isAbsolute(env.XDG_CONFIG_HOME)
      ? env.XDG_CONFIG_HOME
      : home && path.join(home, '.config');
  return base && path.join(base, 'belay', 'config.yaml');
}

async function loadLayer(file: string, context: LayerContext, mustExist = false): Promise<ConfigLayer> {
  const text = await readTextFile(file).catch((error: unknown) => {
    if (mustExist || !isMissing(error)) throw error;
    return '';
  });
  const { layer, problems } = parseLayer(text, context);
  if (layer) return layer;
  const faults = problems.map(({ line, message }) => `${file}:${line ?? 1}: ${message}`);
  throw new FileError(faults.join('\n'), path.resolve(file), problems[0]?.line ?? 1);
}

/** The paths of a file at the top, made relative to the project folder, so that they name the same places. */
function seenFrom(folder: string, layer: ConfigLayer): ConfigLayer {
  if (folder === '') return layer;
  const rebase = (place: string): string => path.posix.relative(`/${folder}`, `/${withSlashes(place)}`) || '.';
  const { checks, prepare, guard } = layer;
  const atTop = ([program = '', ...args]: string[]): string[] => {
    const flag = FOLDER_FLAGS.get(program);
    return [program, ...(flag && !args.includes(flag) ? [flag, rebase('.')] : []), ...args];
  };
  return {
    ...layer,
    ...(checks && {
      checks: checks.map((check) => (check.command ? { ...check, cwd: rebase(check.cwd ?? '.') } : check)),
    }),
    // These checks run at the top, and so need the build that is there.
    ...(checks && prepare && { prepare: prepare.map(atTop) }),
    ...(guard && { guard: guard.map((glob) => glob.replace(/[^!].*/s, rebase)) }),
  };
}

/** Mappings merge key by key. A list or a single value replaces the one below. */
function merge(below: Merged, layer: ConfigLayer): Merged {
  const agents = Object.entries(layer.agents ?? {}).map(
    ([name, agent]) => [name, mergeAgent(below.agents[name], agent)] as const,
  );
  return {
    ...below,
    ...layer,
    agents: { ...below.agents, ...Object.fromEntries(agents) },
    roles: { ...below.roles, ...layer.roles },
    fallbacks: { ...below.fallbacks, ...layer.fallbacks },
    limits: { ...below.limits, ...layer.limits },
    timeouts: { ...below.timeouts, ...layer.timeouts },
    review: { ...below.review, ...layer.review },
    proof: { ...below.proof, ...layer.proof },
    notify: { ...below.notify, ...layer.notify },
  };
}

function complete(merged: Merged, home: string | undefined): Config {
  const agents = Object.entries(merged.agents).map(
    ([name, agent]) => [name, completeAgent(name, agent, home)] as const,
  );
  return {
    agents: Object.fromEntries(agents),
    roles: merged.roles ?? {},
    fallbacks: merged.fallbacks ?? {},
    escalation: merged.escalation ?? [],
    checks: merged.checks?.map(completeCheck) ?? [],
    extras: merged.checks?.filter(({ extra }) => extra).map(({ id }) => id) ?? [],
    setup: merged.setup ?? [],
    prepare: merged.prepare ?? null,
    guard: merged.guard?.map(withSlashes) ?? [],
    rope: merged.rope ?? 3,
    workers: merged.workers ?? null,
    isolation: merged.isolation ?? null,
    limits: merged.limits ?? {},
    timeouts: { turn_seconds: 3600, review_seconds: 1200, ...merged.timeouts },
    review: { require_cross_vendor: false, fallback: null, per_task: false, instructions: '', ...merged.review },
    proof: { require_failing_test: false, ...merged.proof },
    notify: { command: [], ...merged.notify },
  };
}
