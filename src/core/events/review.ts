// Events about findings and rounds.
import { required } from '../base/errors';
import type { Claim, Dispute, Disposition, Finding, Round, RoundResult } from '../model/finding';
import { findingOf } from '../model/lookup';
import type { Waiver } from '../model/readings';
import type { Run } from '../model/run';
import type { TreeId } from '../model/steps';

type Speaker = Finding['history'][number]['by'];
type Placement = Pick<Claim, 'file' | 'line' | 'quote' | 'confirmed' | 'tree'>;

function remark(run: Run, id: string, by: Speaker, text: string, at: number): Finding {
  const finding = findingOf(run, id);
  finding.history.push({ at, by, text });
  return finding;
}

export function newFinding(claim: Claim, at: number): Finding {
  const by = claim.guard ? 'engine' : claim.source === 'person' ? 'person' : 'reviewer';
  return {
    ...claim,
    state: 'open',
    raisedRound: null,
    closedRound: null,
    roundsOpen: 0,
    answered: false,
    link: null,
    fixedIn: null,
    dispute: null,
    disposition: null,
    rejection: null,
    wasRejected: false,
    history: [{ at, by, text: claim.claim }],
  };
}

export const reviewEvents = {
  'finding-raised'(run: Run, e: { claim: Claim; round: number | null; roundsOpen: number }, at: number): void {
    run.findings.push({ ...newFinding(e.claim, at), raisedRound: e.round, roundsOpen: e.roundsOpen });
  },

  'comments-left'(run: Run, e: { claims: Claim[] }, at: number): void {
    run.comments.push(...e.claims.map((claim) => ({ ...claim, at })));
  },

  'comments-withdrawn'(run: Run, e: { comments: string[] }): void {
    run.comments = run.comments.filter(({ id }) => !e.comments.includes(id));
  },

  'finding-answered'(run: Run, e: { finding: string; by: Speaker; text: string }, at: number): void {
    remark(run, e.finding, e.by, e.text, at).answered = true;
  },

  'finding-remarked'(run: Run, e: { finding: string; by: Speaker; text: string }, at: number): void {
    remark(run, e.finding, e.by, e.text, at);
  },

  'finding-resolved'(
    run: Run,
    e: { finding: string; by: Speaker; text: string; round: number | null; link: string | null; tree: TreeId | null },
    at: number,
  ): void {
    Object.assign(remark(run, e.finding, e.by, e.text, at), {
      state: 'resolved',
      closedRound: e.round,
      link: e.link,
      fixedIn: e.tree,
    });
  },

  'finding-reopened'(run: Run, e: { finding: string; text: string; placement: Placement }, at: number): void {
    const reset = { state: 'open', closedRound: null, fixedIn: null, rejection: null, answered: false };
    Object.assign(remark(run, e.finding, 'reviewer', e.text, at), e.placement, reset);
    run.guidance = run.guidance.filter(({ rejects }) => rejects !== e.finding);
  },

  'finding-reweighed'(
    run: Run,
    e: { finding: string } & Pick<Claim, 'severity' | 'salience' | 'requiredAction'>,
  ): void {
    const { severity, salience, requiredAction } = e;
    Object.assign(findingOf(run, e.finding), { severity, salience, requiredAction });
  },

  'finding-rejected'(run: Run, e: { finding: string; by: string; reason: string; round: number }, at: number): void {
    const finding = remark(run, e.finding, 'person', `Rejected: ${e.reason}`, at);
    finding.state = 'rejected_with_reason';
    finding.closedRound = e.round;
    finding.wasRejected = true;
    finding.rejection = { by: e.by, reason: e.reason, round: e.round };
    if (finding.dispute) finding.dispute.ruling ??= 'reject';
  },

  /** The person lets a finding that will not close have more rounds. */
  'finding-extended'(run: Run, e: { finding: string }): void {
    findingOf(run, e.finding).roundsOpen = 0;
  },

  'finding-disposed'(
    run: Run,
    e: { finding: string; by: Speaker; kind: Disposition; reason: string },
    at: number,
  ): void {
    const text = `Classed as ${e.kind.replace('_', ' ')}. ${e.reason}`;
    remark(run, e.finding, e.by, text, at).disposition = { kind: e.kind, reason: e.reason };
  },

  'dispute-opened'(run: Run, e: { finding: string; position: string }): void {
    const finding = findingOf(run, e.finding);
    finding.state = 'disputed';
    finding.dispute = { id: `D-${e.finding}`, worker: e.position, reviewer: null, ruling: null };
  },

  'dispute-heard'(run: Run, e: { finding: string; position: string }, at: number): void {
    required(remark(run, e.finding, 'reviewer', e.position, at).dispute, 'a dispute').reviewer = e.position;
  },

  'dispute-upheld'(run: Run, e: { finding: string; action: string | null }, at: number): void {
    const finding = remark(
      run,
      e.finding,
      'person',
      e.action === null ? 'Upheld.' : `Upheld, with a new action: ${e.action}`,
      at,
    );
    const ruling: Dispute['ruling'] = e.action === null ? 'uphold' : 'modify';
    required(finding.dispute, 'a dispute').ruling = ruling;
    Object.assign(finding, { state: 'open', answered: false, requiredAction: e.action ?? finding.requiredAction });
  },

  'violation-waived'(run: Run, e: { waiver: Waiver }): void {
    run.waivers.push(e.waiver);
  },

  /** These files were accepted as in scope, and have been changed again. */
  'scope-waivers-lapsed'(run: Run, e: { paths: string[] }): void {
    run.waivers = run.waivers.filter(({ source, file }) => source !== 'scope' || !e.paths.includes(file ?? ''));
  },

  'review-due'(run: Run, e: { due: boolean }): void {
    run.reviewDue = e.due;
  },

  'round-opened'(run: Run, e: { round: Omit<Round, 'openedAt' | 'result'> }, at: number): void {
    run.rounds.push({ ...e.round, openedAt: at, result: null });
    run.reviewDue = false;
  },

  'round-closed'(run: Run, e: { result: RoundResult }): void {
    required(run.rounds.at(-1), 'an open round').result = e.result;
    for (const id of e.result.stillOpen) {
      const finding = findingOf(run, id);
      finding.roundsOpen += 1;
      finding.answered = false;
    }
  },
};
