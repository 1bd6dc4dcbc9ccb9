// Findings and decisions as they are shown.
import { newFinding } from '../events/review';
import { type Decision, type DecisionKind, type DecisionOption, optionsOf } from '../model/decisions';
import { bySeverity, type Finding } from '../model/finding';
import type { Run } from '../model/run';
import type { TreeId } from '../model/steps';
import { reviewResult } from '../rules/execution/existing-change';
import { folderOf } from './status';

export interface FindingView extends Finding {
  /** Closing a guard's finding with a reason lets the change stand, so that one is `accepted` and never `rejected`. */
  fate: 'open' | 'disputed' | 'fixed' | 'merged' | 'rejected' | 'accepted';
  isOpen: boolean;
  /** "src/sum.js:3". Null for one that was read from a runner's report, or names no file. */
  where: string | null;
  /** The folder that holds its file, and that folder's latest snapshot. */
  folder: string;
  treeNow: TreeId | null;
  /** The pending decision that is about it. */
  decision: string | null;
  /** How the person can settle it. */
  ways: ('restore' | 'accept' | 'reject')[];
}

/** Oldest first. */
export function findingViews(run: Run, maySettle: boolean): FindingView[] {
  const unfinished = new Map(run.tasks.filter(({ status }) => status !== 'done').map((it) => [it.spec.id, it.place]));
  // A paired review is not repeated, so the draft's word on a fix is the last until approval closes the finding.
  const drafts = run.planning?.review ? run.planning.drafts : [];
  const mended = new Set(drafts.flatMap(({ fixes }) => fixes.map(({ id }) => id)));
  const waiting = run.next === null ? run.comments.map(({ at, ...claim }) => newFinding(claim, at)) : [];
  return [...run.findings, ...waiting].map((finding) => {
    const { id, file, line, guard, source } = finding;
    const fate = source === 'plan' && finding.state === 'open' && mended.has(id) ? 'fixed' : fateOf(finding);
    const isOpen = fate === 'open' || fate === 'disputed';
    // A guard's finding stays with its task, which may work in a lane.
    const place = (guard && unfinished.get(guard.task)) ?? run.home;
    const decision = run.end ? undefined : run.decisions.find(({ findings }) => findings.includes(id));
    return {
      ...finding,
      fate,
      isOpen,
      where: file !== null && line !== null ? `${file}:${line}` : file,
      folder: folderOf(run, place),
      treeNow: run.places[place]?.tree ?? null,
      decision: decision?.id ?? null,
      ways: isOpen && (maySettle || waiting.includes(finding)) ? waysOf(finding, decision) : [],
    };
  });
}

function fateOf({ state, link, guard }: Finding): FindingView['fate'] {
  if (state === 'resolved') return link === null ? 'fixed' : 'merged';
  if (state === 'rejected_with_reason') return guard ? 'accepted' : 'rejected';
  return state;
}

function waysOf({ guard }: Finding, decision: Decision | undefined): FindingView['ways'] {
  if (!guard) return ['reject'];
  return decision?.options.includes('restore') ? ['restore', 'accept'] : ['accept'];
}

/** Open before closed, then the most severe, then the oldest. */
export function inReadingOrder(findings: readonly FindingView[]): FindingView[] {
  return findings.toSorted((a, b) => Number(b.isOpen) - Number(a.isOpen) || bySeverity(a, b));
}

export type DecisionView = Decision & { title: string; choices: DecisionOption[] };

const DECISION_TITLES: Record<DecisionKind, string> = {
  plan_approval: 'Approve the plan',
  route: 'Skip the plan?',
  question: 'Answer a question',
  spec: 'Confirm the spec',
  disposition: 'Settle a plan finding',
  plan_rejected: 'The plan was rejected',
  guard: 'Restore or accept a change',
  scope: 'A change is out of scope',
  side_effect: 'Approve a side effect',
  permission: 'Grant a permission',
  issue_approval: 'Approve an outside issue',
  attestation: 'Sign for the result',
  baseline: 'Checks already fail',
  dispute: 'Settle a dispute',
  finding: 'Decide on a finding',
  design_choice: 'Decide on a design choice',
  round: 'A round has ended',
  stall: 'A finding is stuck',
  round_limit: 'Go on reviewing?',
  no_change: 'Nothing was changed',
  agent_unavailable: 'An agent is unavailable',
  review_result: 'Fix the findings?',
};

export function decisionViews(run: Run): DecisionView[] {
  return run.decisions.map((decision) => ({
    ...decision,
    // The person may have rejected some of its findings since it was put.
    ...(decision.kind === 'review_result' && reviewResult(run)),
    title: DECISION_TITLES[decision.kind],
    choices: optionsOf(decision),
  }));
}
