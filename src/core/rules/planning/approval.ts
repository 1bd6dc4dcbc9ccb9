// From a frozen draft to a contract.
import { required } from '../../base/errors';
import { oneLine, plural } from '../../base/text';
import { definitionOf } from '../../contract/check-kinds';
import { type Check, type Contract, isRunnable, type Limits } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import { hasFullProof, isUnattended, planningOf } from '../../model/lookup';
import type { Draft, Planning, Profile } from '../../model/plan';
import type { Run } from '../../model/run';
import { reviewFindings } from '../../proof/review';
import { adopt } from '../common/adopt';
import { inform, abandon, ask } from '../common/moves';
import { attest } from '../review/attestation';
import { resolvedByEngine } from '../review/ledger';
import { whyNeedsEyes } from './eyes';

const LOWEST_UNATTENDED_ROPE = 4;

function latestDraft(run: Run): Draft {
  return required(planningOf(run).drafts.at(-1), 'a draft');
}

export function seekApproval(run: Run, planning: Planning): Event[] {
  const draft = latestDraft(run);
  // A call that is no longer needed may still be waiting for its quota.
  const calls = run.steps.filter(({ work }) => work.kind !== 'survey');
  if (calls.length > 0) return abandon(run, calls);
  if (run.setup.planOnly) {
    return (
      attest(run, draft.hash) ?? [
        ...closeBlockers(run),
        { type: 'run-ended', outcome: 'planned', reason: 'The plan is ready to read, edit and run.' },
      ]
    );
  }
  const tasks = plural(draft.contract.tasks.length, 'task');
  if (mayApproveItself(run, planning, draft)) {
    const manner = run.setup.queued ? 'queued' : 'end to end';
    const why = isUnattended(run) ? `the run is ${manner}` : `the rope is ${run.rope}`;
    return [
      inform('plan-approved', `The plan (${tasks}) passed review and ${why}, so work begins without asking.`),
      ...approve(run, { by: 'Belay' }),
    ];
  }
  const detail = [
    ...whyNeedsEyes(run, draft),
    ...run.findings.flatMap(({ id, claim, rejection }) =>
      rejection ? [`Waived: ${id} ${oneLine(claim)} (${oneLine(rejection.reason)})`] : [],
    ),
    ...(planning.review?.followUps ?? []).map(({ claim }) => `Follow-up: ${oneLine(claim)}`),
  ].join('\n');
  return [
    ask('plan_approval', `The plan is ready, with ${tasks}: ${oneLine(draft.summary)}`, {
      detail,
      // Running end to end would write to the checkout.
      ...(run.setup.site.origin && { options: ['approve', 'revise', 'later'] }),
      subject: { hash: draft.hash },
    }),
  ];
}

function mayApproveItself(run: Run, { cycle, frame, review }: Planning, draft: Draft): boolean {
  const wasSeen = run.answered.some(({ kind }) => kind === 'plan_approval');
  if (wasSeen || cycle > 1 || frame?.showPlan || whyNeedsEyes(run, draft).length > 0) return false;
  if (run.policy.planning === 'converge' && run.rope >= LOWEST_UNATTENDED_ROPE) return true;
  const hadNoBlocker = run.findings.length === 0 && review?.verdict !== 'skipped';
  return isUnattended(run) && draft.version === 1 && hadNoBlocker;
}

interface Approval {
  by: string;
  endToEnd?: boolean;
  profile?: Partial<Profile>;
  chosen?: Partial<Limits>;
}

export function approve(run: Run, { by, endToEnd = false, profile, chosen = run.chosenLimits }: Approval): Event[] {
  const draft = latestDraft(run);
  const terms = { profile: { ...draft.profile, ...profile }, endToEnd: endToEnd || run.setup.autopilot, chosen };
  const contract = { ...draft.contract, checks: [...draft.contract.checks, ...checksForTheClose(run, draft.contract)] };
  return [...closeBlockers(run), { type: 'plan-approved', hash: draft.hash, by }, adopt(run, contract, terms)];
}

/** The project's own checks that a plan narrows or drops. No task answers for them, and they run at the close. */
export function checksForTheClose(run: Run, { checks }: Contract): Check[] {
  const { givenChecks, projectChecks } = run.setup;
  if (!hasFullProof(run) || givenChecks.length > 0) return [];
  const termsOf = (check: Check): string => (isRunnable(check) ? definitionOf({ ...check, timeout_seconds: 0 }) : '');
  const planned = new Set(checks.map(termsOf));
  const freeId = (id: string): string => (checks.some((check) => check.id === id) ? freeId(`project-${id}`) : id);
  return projectChecks
    .filter((check) => isRunnable(check) && !planned.has(termsOf(check)))
    .map((check) => ({ ...check, id: freeId(check.id) }));
}

/** A revision is never reviewed again: its finding-to-fix map is what the person reads instead. */
function closeBlockers(run: Run): Event[] {
  const { version, fixes } = latestDraft(run);
  return reviewFindings(run, 'plan').map(({ id }) =>
    resolvedByEngine(id, `Mended in v${version}: ${fixes.find((fix) => fix.id === id)?.change ?? ''}`),
  );
}

/** Findings about a plan that is given up go with it. */
export function planAgain(run: Run, { keepSpec = true } = {}): Event[] {
  return [
    ...reviewFindings(run, 'plan').map(({ id }) =>
      resolvedByEngine(id, 'Planning began again, and the new plan gets a review of its own.'),
    ),
    { type: 'thread-dropped', thread: 'plan' },
    { type: 'planning-restarted', keepSpec },
  ];
}

/** A second revision of the whole begins again, with a new review. One that is confined to some parts never does. */
export function revise(run: Run, note: string, opened?: string[]): Event[] {
  const hasHadRevision = run.policy.planning === 'paired' && planningOf(run).drafts.length > 1;
  return hasHadRevision && !opened ? planAgain(run) : [{ type: 'revision-requested', note, opened }];
}
