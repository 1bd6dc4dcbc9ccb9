import { UserError } from '../../core/base/errors';
import type { Limits } from '../../core/contract/contract';
import type { Origin, Preset, Setup } from '../../core/model/setup';
import type { ConfigLayer } from '../../formats/config';

/** What the person asks for, through flags or the editor. */
export interface RunRequest {
  goal?: string;
  /** The absolute path of a contract, saved plan or task list. */
  from?: string;
  preset?: 'plan' | 'quick' | 'converge' | 'review' | 'verify';
  planOnly?: boolean;
  autopilot?: boolean;
  base?: string;
  /** For a verification: globs that are exempt from the guard. */
  allow?: string[];
  /** Command lines, still to be split into words. */
  checks?: string[];
  noReview?: boolean;
  limits?: Partial<Limits>;
  overrides?: ConfigLayer;
  configFile?: string;
  /** The id, or a prefix of it, of the run that this one follows. */
  previous?: string;
  demo?: boolean;
  /** For the worker's agent. */
  model?: string;
  issue?: Setup['issue'];
  origin?: Origin;
  queued?: true;
}

/** Adds what the request says beyond the work and the configuration. */
export function tailor({ model, issue, origin, queued }: RunRequest, setup: Setup): Setup {
  const settings = model === undefined ? setup.settings : withModel(setup.settings, model);
  return {
    ...setup,
    ...(issue && { issue }),
    ...(queued && { queued }),
    settings: origin ? { ...settings, isolation: 'worktree' } : settings,
    site: { ...setup.site, ...(origin && { origin }) },
  };
}

function withModel(settings: Setup['settings'], model: string): Setup['settings'] {
  const { worker } = settings.roles;
  const agent = settings.agents[worker];
  if (model.trim() === '') throw new UserError('The model is empty. Name one, or leave out --model.');
  if (!agent || !('model' in agent))
    throw new UserError(
      `--model applies to Claude Code and Codex, and the worker is ${worker}. Choose its model in its own command.`,
    );
  return { ...settings, agents: { ...settings.agents, [worker]: { ...agent, model } } };
}

/** The preset that the request amounts to. Refuses options that contradict each other. */
export function presetOf(request: RunRequest): Preset {
  const contradiction = contradictionIn(request);
  if (contradiction) throw new UserError(contradiction);
  return request.preset ?? (request.from === undefined ? 'plan' : 'contract');
}

function contradictionIn(request: RunRequest): string | null {
  const { goal, from, preset, planOnly, autopilot, base, noReview, overrides } = request;
  if (from !== undefined) {
    if (goal !== undefined) return 'A goal and --from were both given, but the file holds the goal. Give one of them.';
    if (preset && preset !== 'converge')
      return `--from runs the file as it is, so --preset ${preset} does not apply. Leave it out, or use --preset converge.`;
    if (planOnly)
      return '--from skips planning, so --plan-only would do nothing. To plan from the file, use --goal-file.';
  }
  if (planOnly && (preset === 'quick' || preset === 'review'))
    return `The ${preset} preset makes no plan. Leave out --plan-only, or use --preset plan.`;
  if (planOnly && autopilot) return '--plan-only stops at the plan and --autopilot carries it out. Give one of them.';
  if (autopilot && preset === 'review') return 'A review asks before it changes your files. Leave out --autopilot.';
  if (autopilot && overrides?.isolation === 'in-place')
    return '--autopilot works in a worktree. Leave out --isolation in-place.';
  if (noReview && preset === 'review') return 'The review preset is nothing but a review. Leave out --no-review.';
  if (base !== undefined && preset !== 'review' && preset !== 'verify')
    return '--base names what a review compares with. Add --preset review, or leave it out.';
  return null;
}
