// Where a run's result is, and what a reader must know before trusting it.
import { isRunnable } from '../contract/contract';
import { hasFullProof, isExtra, vendorOf } from '../model/lookup';
import type { Run } from '../model/run';
import type { Place, TreeId } from '../model/steps';
import { checksShowNothing, failsBeforeRow } from '../proof/check-rows';
import { contrastOf } from '../proof/contrast';
import { isTolerated } from '../proof/evidence';
import { workerVendors } from '../rules/common/sides';

export interface Assurance {
  checks: boolean;
  review: 'cross-vendor' | 'same-vendor' | 'none';
}

/** The tree that the run last saw in its home, which after an undo is still the one that it closed on. */
export function resultTree(run: Run): TreeId | null {
  return run.places[run.home]?.tree ?? null;
}

export function workdirOf({ home, setup: { site }, closing }: Run): string {
  return home === 'checkout' || closing.delivery?.stage === 'verified' ? site.root : `${site.worktrees}/${home}`;
}

/** Before the first review, what it is set to be. */
export function assuranceOf(run: Run): Assurance {
  const { givenChecks, projectChecks } = run.setup;
  const contract = run.contract ?? run.planning?.drafts.at(-1)?.contract;
  const planned = contract?.checks ?? [...givenChecks, ...projectChecks];
  const checks =
    planned.some((check) => isRunnable(check) && !isExtra(run, check)) && !(run.end && checksShowNothing(run));
  if (run.policy.review === 'never') return { checks, review: 'none' };
  const last = run.rounds.findLast(({ phase, result }) => phase === 'code' && result)?.result?.reviewers[0];
  return {
    checks,
    review: workerVendors(run).has(last?.vendor ?? vendorOf(run, run.roles.reviewer)) ? 'same-vendor' : 'cross-vendor',
  };
}

/** What a reader must know before trusting the result. These go wherever it is shown. */
export function labelsOf(run: Run): string[] {
  const { checks, review } = assuranceOf(run);
  const tolerates = run.contract?.checks.some((check) => {
    const evidence = run.latest[check.id];
    return evidence && isTolerated(run, { check, evidence });
  });
  const labels: [string, boolean | undefined][] = [
    ['scripted demo', run.setup.demo],
    ['unchecked', !checks && run.contract !== null],
    ['not reviewed', review === 'none'],
    ['same-vendor review', review === 'same-vendor'],
    ['old failures tolerated', tolerates],
    ['not shown by a test', isUnshown(run)],
    ['flaky', run.flakes.length > 0],
    ['replay unknown', run.closing.replayUnknown && hasFullProof(run)],
    ['undone', isUndone(run)],
  ];
  return labels.flatMap(([label, applies]) => (applies ? [label] : []));
}

function isUnshown(run: Run): boolean {
  return contrastOf(run) !== null && failsBeforeRow(run).state !== 'met';
}

/** Whether the checkout's files have been given the result, or it was made there. */
export function isInCheckout(run: Run): boolean {
  const applied = run.shipped.some(({ how }) => how === 'apply' || how === 'commit');
  return run.home === 'checkout' || applied || run.closing.delivery !== null;
}

/** The folder of a place, which need not exist yet. */
export function folderOf({ setup: { site } }: Run, place: Place): string {
  return place === 'checkout' ? site.root : `${site.worktrees}/${place}`;
}

/** An undo that was itself taken back leaves the result as it was. */
export function isUndone({ changes, undoneTo }: Run): boolean {
  return undoneTo !== null && changes.slice(undoneTo).some(({ undo }) => !undo);
}
