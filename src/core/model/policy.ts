import type { Profile } from './plan';
import type { Policy, Preset, Settings } from './setup';

const STANDARD: Policy = {
  planning: 'none',
  review: 'at-end',
  selfReview: false,
  offerFix: false,
  attest: false,
  defaultLimits: 'standard',
};

const PRESETS: Record<Preset, Policy> = {
  plan: { ...STANDARD, planning: 'paired' },
  quick: { ...STANDARD, defaultLimits: 'quick' },
  converge: {
    ...STANDARD,
    planning: 'converge',
    review: 'each-turn',
    selfReview: true,
    attest: true,
    defaultLimits: 'converge',
  },
  contract: STANDARD,
  review: { ...STANDARD, offerFix: true },
  verify: { ...STANDARD, review: 'never', offerFix: true, verdictOnly: true },
};

export function policyFor(preset: Preset, { noReview = false, perTask = false } = {}): Policy {
  const policy = PRESETS[preset];
  if (noReview) return { ...policy, review: 'never', selfReview: false };
  return perTask ? reviewingEachTask(policy) : policy;
}

/** A profile can deepen the review, and can neither lessen it nor bring back one that the person turned off. */
export function policyUnder(policy: Policy, profile: Profile): Policy {
  if (profile.review_depth === 'standard' || policy.review === 'never') return policy;
  return { ...reviewingEachTask(policy), selfReview: true };
}

function reviewingEachTask(policy: Policy): Policy {
  return policy.review === 'at-end' ? { ...policy, review: 'each-task' } : policy;
}

/** What the person configured outranks what a plan proposes. */
export function profileFor(settings: Settings, proposed: { [K in keyof Profile]?: Profile[K] | null } | null): Profile {
  return {
    workers: settings.workers ?? proposed?.workers ?? 1,
    isolation: settings.isolation ?? proposed?.isolation ?? 'in-place',
    review_depth: proposed?.review_depth ?? 'standard',
    cleanup: proposed?.cleanup ?? false,
    expected_files: proposed?.expected_files ?? null,
    task_sizes: proposed?.task_sizes ?? [],
  };
}
