// The person's comments are findings: a worker has to answer each, and a reviewer to confirm it.
import { UserError } from '../base/errors';
import { after, type Event } from '../events/evolve';
import type { Comment } from '../model/chain';
import type { Claim } from '../model/finding';
import { isFinal } from '../model/lookup';
import type { Run } from '../model/run';
import { findingIds, rejectFindings } from '../rules/review/ledger';

export function claimOf({ text, ...placement }: Comment, id: string): Claim {
  const weight = { source: 'person', severity: 'M', salience: 1 } as const;
  const requiredAction = 'Do what the person asks here, or answer their question in your response.';
  return { id, ...weight, claim: text.trim(), requiredAction, ...placement, supersedes: null, plan: null, guard: null };
}

export function comment(run: Run, comments: readonly Comment[]): Event[] {
  if (comments.some(({ text }) => text.trim() === ''))
    throw new UserError('A comment is empty. Say what should change.');
  if (!run.contract)
    throw new UserError('This run has no code to comment on yet. Request changes to its plan instead.');
  if (run.policy.verdictOnly) throw new UserError('A verification has no worker to answer a comment.', 'start-run');
  if (run.next !== null) throw new UserError(`Run ${run.next} continues this one. Comment on that.`);
  const nextId = findingIds(run);
  const claims = comments.map((each) => claimOf(each, nextId()));
  // The ledger of a run that has closed stays as it was proved.
  if (isFinal(run)) return [{ type: 'comments-left', claims }];
  return [
    ...unsign(run),
    ...claims.map((claim): Event => ({ type: 'finding-raised', claim, round: null, roundsOpen: 0 })),
  ];
}

/** The person wants more done, so there is nothing for them to sign yet. */
export function unsign({ contract, decisions }: Run): Event[] {
  const pending = decisions.filter(({ kind }) => contract && kind === 'attestation');
  return pending.map(({ id }) => ({ type: 'decision-withdrawn', decision: id }));
}

/** The ledger with which the next link of a chain begins. */
export function carryFindings(run: Run): Event[] {
  const nextId = findingIds(run);
  const carried = (run.setup.carried?.findings ?? []).map(({ rejection, ...claim }) => ({
    rejection,
    claim: { ...claim, id: nextId() },
  }));
  const raised = carried.map(({ claim }): Event => ({ type: 'finding-raised', claim, round: null, roundsOpen: 0 }));
  const opened = after(run, raised);
  return [
    ...raised,
    ...carried.flatMap(({ claim, rejection }) => (rejection ? rejectFindings(opened, [claim.id], rejection) : [])),
  ];
}
