// What the person can do to a run besides answering it.
import { UserError } from '../base/errors';
import { hashOf } from '../base/hash';
import { listOf, oneLine } from '../base/text';
import { type Contract, CLEANUP, FIX, LIMIT_NAMES, type Limits, type Task } from '../contract/contract';
import type { Event } from '../events/evolve';
import { isOpen } from '../model/finding';
import type { Input } from '../model/inputs';
import { chooseLimits, limitsFor } from '../model/limits';
import { findingOf, isFinal, UNDO_CUT_SHORT, whyNoMore } from '../model/lookup';
import type { Run } from '../model/run';
import type { Work } from '../model/steps';
import { inform, abandon } from '../rules/common/moves';
import { rejectFindings } from '../rules/review/ledger';
import { acceptChanges } from './guard-answers';

type InputOf<T extends Input['type']> = Extract<Input, { type: T }>;

export function resume(run: Run, { note, rope, limits = {} }: InputOf<'resume'>): Event[] {
  const text = note?.trim() ?? '';
  const changed = LIMIT_NAMES.some((name) => limits[name] !== undefined) ? setLimits(run, limits) : [];
  const reopens = text !== '' || raisesLimit(run, limits);
  if (run.end && !reopens) return [];
  refuseIfFinal(run);
  if (run.unfinished?.kind === 'undo') throw new UserError(UNDO_CUT_SHORT);
  const strayed = run.places.checkout?.strayed;
  return [
    ...abandon(run, run.steps),
    ...changed,
    ...(rope === undefined ? [] : setRope(rope)),
    ...(text === '' ? [] : steer(run, { text })),
    ...(reopens ? [{ type: 'run-reopened' } as const] : []),
    ...(strayed
      ? [{ type: 'branch-left', tree: strayed.tree, chosen: text === '' ? 'if-related' : 'anyway' } as const]
      : []),
    { type: 'run-resumed' },
  ];
}

export function raisesLimit(run: Run, limits: Partial<Limits>): boolean {
  return LIMIT_NAMES.some((name) => (limits[name] ?? 0) > run.limits[name]);
}

export function refuseIfFinal(run: Run): void {
  if (!isFinal(run)) return;
  if (run.next !== null) throw new UserError(`Run ${run.next} continues this one. Go on there.`);
  const ended = `Run ${run.setup.id} has ended (${run.end?.outcome ?? ''}), and nothing runs after the end.`;
  throw new UserError(ended, whyNoMore(run) === null ? 'ask-for-more' : 'start-run');
}

export function stopRun(run: Run, how: 'pause' | 'cancel'): Event[] {
  const isMoot = how === 'cancel' ? isFinal(run) : run.end !== null || run.paused !== null || run.stopping === 'cancel';
  if (isMoot) return [];
  const withdrawn =
    how === 'cancel' ? run.decisions.map(({ id }): Event => ({ type: 'decision-withdrawn', decision: id })) : [];
  return [...abandon(run, run.steps), ...withdrawn, { type: 'stop-requested', how }];
}

export function setLimits(run: Run, changes: Partial<Limits>, contract = run.contract): Event[] {
  const chosen = chooseLimits(run, changes);
  const limits = limitsFor(run.setup, run.policy, contract, chosen);
  if (limits.max_iterations < run.iterations) {
    throw new UserError(
      `The run has used ${run.iterations} iterations already. The limit is a new total, so give at least that.`,
    );
  }
  // One that equals today's default is kept too, since the default grows with the plan.
  const isSame = LIMIT_NAMES.every(
    (name) => limits[name] === run.limits[name] && chosen[name] === run.chosenLimits[name],
  );
  return isSame ? [] : [{ type: 'limits-set', chosen, limits }];
}

export function steer(run: Run, { text, finding }: { text: string; finding?: string }): Event[] {
  if (text.trim() === '') throw new UserError('The note is empty. Say what the next turn should know.');
  if (finding === undefined) return [{ type: 'guidance-given', kind: 'note', text }];
  const { claim } = knownFinding(run, finding);
  return [
    { type: 'finding-remarked', finding, by: 'person', text },
    { type: 'guidance-given', kind: 'note', text: `About ${finding} (${oneLine(claim)}): ${text}` },
  ];
}

function knownFinding(run: Run, id: string): Run['findings'][number] {
  if (!run.findings.some((finding) => finding.id === id))
    throw new UserError(`This run has no finding ${id}. Its status lists them.`);
  return findingOf(run, id);
}

export function setRope(rope: number): Event[] {
  if (!Number.isInteger(rope) || rope < 0 || rope > 5)
    throw new UserError(`The rope cannot be ${rope}. Give a whole number from 0 to 5.`);
  return [{ type: 'rope-set', rope }];
}

export function rejectOutright(run: Run, { findings: ids, reason, by }: InputOf<'reject-findings'>): Event[] {
  if (ids.every((id) => run.comments.some((waiting) => waiting.id === id)))
    return [{ type: 'comments-withdrawn', comments: ids }];
  refuseIfFinal(run);
  if (reason.trim() === '') throw new UserError('A rejection needs a reason, which goes on the record.');
  const findings = [...new Set(ids)].map((id) => knownFinding(run, id)).filter(isOpen);
  const mandatory = findings.find(({ plan }) => plan?.waivable === false);
  if (mandatory)
    throw new UserError(
      `${mandatory.id} concerns a safety invariant or a gate, which cannot be waived. Have the plan mend it.`,
    );
  return [
    ...rejectFindings(
      run,
      findings.map(({ id }) => id),
      { by, reason },
    ),
    ...acceptChanges(run, findings),
  ];
}

/** Whether a step's result depends on the checks or the scope. */
const JUDGES: Record<Work['kind'], boolean> = {
  ...{ prepare: true, check: true, inspect: true, replay: true, examine: true, contrast: true },
  ...{ checkpoint: true, probe: true, audit: true },
  ...{ agent: false, wait: false, observe: false, survey: false, install: false },
  ...{ restore: false, sync: false, merge: false, apply: false },
};

/** New checks or scope make every older result and approval stale, so what is being judged now is judged again. */
export function amend(run: Run, { checks, scope, limits, tasks: changes }: InputOf<'amend'>): Event[] {
  if (!run.contract) throw new UserError('This run has no contract to amend yet. Request changes to its plan instead.');
  if (checks.length === 0 && run.policy.review === 'never')
    throw new UserError('A run without review needs at least one check. Keep one.');
  const ids = checks.map(({ id }) => id);
  const amended = (task: Task): Task => {
    const { check_ids: listed, scope } = changes.find(({ id }) => id === task.id) ?? task;
    const kept = listed.filter((id) => ids.includes(id));
    const hasLostAll = kept.length === 0 && (listed.length > 0 || run.contract?.checks.length === 0);
    const takesAll = !task.investigate && (hasLostAll || task.id === FIX || task.id === CLEANUP);
    return { ...task, scope, check_ids: takesAll ? ids : kept };
  };
  const contract = {
    ...run.contract,
    checks,
    scope,
    limits: { ...run.contract.limits, ...limits },
    criteria: run.contract.criteria.map((criterion) => ({
      ...criterion,
      check_ids: criterion.check_ids.filter((id) => ids.includes(id)),
    })),
    tasks: run.contract.tasks.map(amended),
  };
  const judging = run.steps.filter(({ work }) => JUDGES[work.kind]);
  const outdated = run.decisions.filter(
    ({ kind }) => kind === 'attestation' || kind === 'baseline' || kind === 'no_change',
  );
  return [
    ...abandon(run, judging),
    ...outdated.map(({ id }): Event => ({ type: 'decision-withdrawn', decision: id })),
    { type: 'contract-amended', contract, hash: hashOf(contract), tasks: run.tasks.map(({ spec }) => amended(spec)) },
    ...setLimits(run, limits, contract),
    inform('amended', 'The person amended the contract, so earlier results no longer count.'),
    ...unproved(run.contract, ids),
    { type: 'run-reopened' },
  ];
}

function unproved({ criteria }: Contract, kept: readonly string[]): Event[] {
  return criteria
    .filter(
      ({ check_ids, human, review }) =>
        !human && !review && check_ids.length > 0 && !check_ids.some((id) => kept.includes(id)),
    )
    .map(({ id, text, check_ids }) =>
      inform('proof-removed', `The amendment removed ${listOf(check_ids)}, the only proof of ${id}: ${oneLine(text)}`),
    );
}

export function retryNow(run: Run): Event[] {
  const waiting = Object.entries(run.calls).filter(([, { waitUntil }]) => waitUntil !== null);
  if (waiting.length === 0) throw new UserError('The run is not waiting for a quota, so there is nothing to retry.');
  const waits = run.steps.filter(({ work }) => work.kind === 'wait');
  return [...abandon(run, waits), ...waiting.map(([key]): Event => ({ type: 'call-woken', key }))];
}
