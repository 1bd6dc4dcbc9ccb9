// A suite that was green before and after says nothing about the goal, so something has to fail without the change.
import { listOf } from '../../base/text';
import { isRunnable } from '../../contract/contract';
import { contractOf, examinedBase, hasFullProof, isExtra, treeOf } from '../../model/lookup';
import type { Contrast } from '../../model/readings';
import type { Closing, Run } from '../../model/run';
import { claimedBehaviour, claimedTests, contrastOf, isUndecided, shownBy } from '../../proof/contrast';
import { judgeClaim } from '../../proof/criteria';
import { halt, type Move, start } from '../common/moves';
import { openFix } from './schedule';

/** Satisfied once today's tests have been tried on the source without the change, if there is a change. */
export function tryOldSource(run: Run): Move {
  const hasChange = run.changes.length > 0 || examinedBase(run) !== null;
  if (!hasFullProof(run) || !hasChange || contrastOf(run)) return undefined;
  const checks = contractOf(run).checks.flatMap((check) =>
    isRunnable(check) && !isExtra(run, check) ? [check.id] : [],
  );
  return start(run, {
    kind: 'contrast',
    place: run.home,
    tree: treeOf(run, run.home),
    checks,
    claimed: claimedTests(run),
  });
}

export function showChange(run: Run): Move {
  const contrast = contrastOf(run);
  return contrast ? (sendBack(run, contrast) ?? requireFailingTest(run, contrast)) : tryOldSource(run);
}

function isShown(run: Run, contrast: Contrast): boolean {
  const { tests, checks } = shownBy(run, contrast);
  return tests.length + checks.length > 0;
}

/** Once for each kind of gap, and never at the price of a run that has no turn left. */
function sendBack(run: Run, contrast: Contrast): Move {
  const gaps: [Closing['sentBack'][number], string | null][] = [
    ['no-failing-test', whyUnshown(run, contrast)],
    ['wrong-claim', wrongClaims(run)],
  ];
  const due = gaps.filter(([over, text]) => text !== null && !run.closing.sentBack.includes(over));
  if (due.length === 0 || run.policy.offerFix || run.iterations >= run.limits.max_iterations) return undefined;
  return [
    { type: 'proof-requested', over: due.map(([over]) => over) },
    openFix(run, due.map(([, text]) => text).join('\n\n')),
  ];
}

function whyUnshown(run: Run, contrast: Contrast): string | null {
  const isRequired = run.setup.settings.proof.require_failing_test && contrast.sourceChanged;
  const added = contrast.tests.filter(({ change }) => change === 'added');
  const behaviour = claimedBehaviour(run);
  const isOwed = behaviour === 'changed' || (behaviour === null && contrast.sourceChanged && added.length > 0);
  const isKnown = contrast.unknown === null && !contrast.tests.some(isUndecided);
  const canShow = contractOf(run).checks.some(isRunnable);
  if (isShown(run, contrast) || !canShow || !(isRequired || (isOwed && isKnown))) return null;
  const names = (isRun: boolean): string =>
    listOf(
      added.filter(({ after }) => (after !== 'not-run') === isRun).map(({ name }) => name),
      10,
    );
  return [
    'The checks pass, but no test fails on the source as it was before the change, so nothing shows that the change works.',
    names(true) && `These new tests pass without it too: ${names(true)}.`,
    names(false) && `No check runs these new tests: ${names(false)}.`,
    'Add or mend a test that a check runs, so that it fails without the change and passes with it.',
    !isRequired && 'If behaviour is meant to stay the same, reply with behaviour: unchanged.',
  ]
    .filter(Boolean)
    .join(' ');
}

function wrongClaims(run: Run): string | null {
  const lines = run.proves.flatMap(({ criterion }) => {
    const { faults } = judgeClaim(run, criterion);
    return faults.length > 0 ? [`${criterion}: ${faults.join('; ')}.`] : [];
  });
  const remedy = 'Mend the tests or name others, or give no tests to withdraw a claim.';
  return lines.length > 0 ? `What was named in proves does not hold. ${lines.join(' ')} ${remedy}` : null;
}

function requireFailingTest(run: Run, contrast: Contrast): Move {
  if (!run.setup.settings.proof.require_failing_test || !contrast.sourceChanged || isShown(run, contrast))
    return undefined;
  const remedy = 'Resume with a note that says what to test, or start again without that setting.';
  return [
    halt(
      `The change is not shown by a test that fails without it, and proof.require_failing_test asks for one. ${remedy}`,
    ),
  ];
}
