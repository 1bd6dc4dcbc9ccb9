// Two plans written blind, merged, and then reviewed in rounds until nothing is open.
import type { Planning } from '../../model/plan';
import type { Run } from '../../model/run';
import { needsFixing, needsRound, reviewFindings } from '../../proof/review';
import { answerTo, callTo, consult } from '../common/calls';
import { together, type Move } from '../common/moves';
import { openRound } from '../review/round';
import { obtainDraft } from './draft';

/** Satisfied once the latest draft is reviewed with nothing open. */
export function converge(run: Run, planning: Planning): Move {
  if (planning.drafts.length === 0)
    return together([ownPlan, otherPlan], (write) => write(run, planning)) ?? obtainDraft(run, planning);
  if (needsFixing(run) || planning.requested !== null) {
    const findings = reviewFindings(run, 'plan').filter(({ state }) => state === 'open');
    const isUnchanged = findings.length > 0 && findings.every(({ answered }) => answered);
    // A planner that answers with the same draft is heard by the reviewers, so that the limit on rounds ends it.
    if (!isUnchanged || planning.requested !== null)
      return obtainDraft(run, planning, { findings: findings.map(({ id }) => id) });
    return openRound(run);
  }
  return needsRound(run) ? openRound(run) : undefined;
}

function ownPlan(run: Run, planning: Planning): Move {
  return planning.rivals.own ? undefined : obtainDraft(run, planning, { rival: true });
}

function otherPlan(run: Run, planning: Planning): Move {
  if (planning.rivals.other !== null) return undefined;
  const call = callTo(run, 'ideator', `ideate:${planning.cycle}`);
  const reply = answerTo(run, call)?.reply;
  if (!reply) return consult(run, call);
  const questions =
    reply.questions.length > 0
      ? `\n\nOpen questions:\n${reply.questions.map((question) => `- ${question}`).join('\n')}`
      : '';
  return [{ type: 'rival-proposed', plan: reply.summary + questions }];
}
