// Preflight: from what the person asked for to everything that a run freezes. It creates no state.
import { randomBytes } from 'node:crypto';
import { UserError } from '../../core/base/errors';
import { isRunnable } from '../../core/contract/contract';
import { policyFor } from '../../core/model/policy';
import { type Role, ROLES, type Setup } from '../../core/model/setup';
import { loadConfig, misnamedConfigs } from '../../formats/config';
import { requireStartable } from '../preflight/checks';
import { earlierFrom } from '../preflight/earlier';
import { equip, outfitOf } from '../preflight/outfit';
import { readPromptOverrides } from '../preflight/prompts';
import { presetOf, type RunRequest, tailor } from '../preflight/request';
import { cautionsFor, chooseRoles, requireAgents } from '../preflight/roles';
import { requireChanges, surveySite } from '../preflight/site';
import { defineWork } from '../preflight/work';
import type { Project } from '../store/project';
import { readRun, resolveRunId } from '../store/runs';

export type { RunRequest } from '../preflight/request';
export { NoAgent } from '../preflight/roles';
export { NoTasks } from '../preflight/work';

/** A verification calls no agent, and needs none to be installed. */
const NOBODY = Object.fromEntries(ROLES.map((role) => [role, 'nobody'])) as Record<Role, string>;

export async function prepareRun(project: Project, request: RunRequest): Promise<Setup> {
  const { root, folder, host } = project;
  const preset = presetOf(request);
  const config = await loadConfig({ root, folder, env: host.env, configFile: request.configFile }, request.overrides);
  const { checks, extras, ...settings } = config;
  const outfit = await outfitOf(project, { ...settings, checks, extras });
  const work = await defineWork(project, request, preset, outfit, Object.keys(config.agents));
  const { toolchain, prepare } = await equip(outfit, config, work);
  const id = newRunId(new Date());

  const [roles, site, prompts, previous] = await Promise.all([
    preset === 'verify' ? NOBODY : chooseRoles(config, project),
    surveySite(project, id, preset === 'review' || preset === 'verify' ? { base: request.base ?? null } : null),
    readPromptOverrides(project),
    request.previous === undefined ? null : resolveRunId(project, request.previous),
  ]);
  const setup = tailor(request, {
    ...work,
    id,
    edition: 2,
    toolchain,
    preset,
    policy: policyFor(preset, { noReview: request.noReview ?? false, perTask: config.review.per_task }),
    planOnly: request.planOnly ?? false,
    autopilot: request.autopilot ?? false,
    demo: request.demo ?? false,
    limits: request.limits ?? {},
    settings: { ...settings, roles, prepare },
    prompts,
    previous,
    ...(previous !== null && { earlier: earlierFrom((await readRun(project, previous)).run) }),
    site,
  });

  if (!setup.policy.verdictOnly) {
    requireEvidence(setup);
    await requireAgents(setup, project);
  }
  await requireStartable(setup, project);
  if (site.reviewBase !== null) await requireChanges(project, site, request.base);
  return { ...setup, cautions: [...cautionsFor(setup, host.env), ...misnamedConfigs(site)] };
}

/** Such as 20261225-101500-123-ab1c, so that ids sort by time without a journal being read. */
export function newRunId(now: Date): string {
  const time = now.toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-');
  return `${time}-${randomBytes(2).toString('hex')}`;
}

/** A linter that passes does not show that anything was done. */
function requireEvidence({ policy, planOnly, givenChecks, projectChecks, toolchain }: Setup): void {
  const telling = [...givenChecks, ...projectChecks.filter(({ id }) => !toolchain.extras.includes(id))];
  if (policy.review !== 'never' || planOnly || telling.some(isRunnable)) return;
  throw new UserError(
    'With no check to run and no review, nothing could show that the work is done.',
    'give-check-or-review',
  );
}
