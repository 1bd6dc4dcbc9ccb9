// What Belay itself found out about a change, as its reviewer is told it.
import type { Notice } from '../../core/model/notices';
import type { TestTrace } from '../../core/model/readings';
import type { Run } from '../../core/model/run';
import { claimedBehaviour, contrastOf, shownBy } from '../../core/proof/contrast';
import { proofOf, type ProofRow } from '../../core/proof/proof';
import { bullets, firstBullets, introduced, type Part, section, type Section, shorten } from './layout';

const NAMED_ITEMS = 30;
const ITEM_CHARS = 400;
const SECTION_BYTES = 12_000;
/** These rows wait for the review itself. */
const LATER_ROWS: ProofRow['id'][] = ['review', 'attestation'];

export function proofSection(run: Run): Section {
  const rows = run.baseline ? proofOf(run).filter(({ id }) => !LATER_ROWS.includes(id)) : [];
  const parts = [
    ...contrastParts(run),
    claimedBehaviour(run) === 'unchanged' &&
      'The worker claims that behaviour is unchanged, and so owes no failing test. Check that against the diff, and raise a finding if it is untrue.',
    ...introduced(
      'The proof so far. `none` means that there is no such evidence, and `unmet` may only mean that it is yet to be gathered. Belay enforces these itself, so use them to choose where to look.',
      bullets(rows.map(({ id, state, text }) => `${id}, ${state}: ${shorten(text, ITEM_CHARS)}`)),
    ),
  ];
  return section('What has been proved', parts, SECTION_BYTES);
}

function contrastParts(run: Run): Part[] {
  const contrast = contrastOf(run);
  if (!contrast) return [];
  const { tests, checks } = shownBy(run, contrast);
  const label = ({ file, name }: TestTrace): string => (file === null ? name : `${file}: ${name}`);
  const passing = contrast.tests.filter(({ change, before }) => change !== 'unchanged' && before === 'passed');
  return [
    contrast.sourceChanged &&
      tests.length + checks.length === 0 &&
      'No test shows this change: none is known to fail on the old source and pass now. The passing checks therefore say nothing about the goal, and whether it is met rests on your reading.',
    ...introduced('These new or changed tests also pass on the old source:', listed(passing.map(label))),
    ...introduced(
      'On the old source these tests only failed to load, as any test of a new module does. See whether their assertions would catch a wrong implementation:',
      listed(tests.filter(({ before }) => before === 'unloadable').map(label)),
    ),
  ];
}

export function doubtsSection(run: Run): Section {
  const inspections = [run.closing.examined, ...run.tasks.map(({ inspection }) => inspection)];
  const hints = inspections
    .flatMap((inspection) => inspection?.hints ?? [])
    .map(({ file, line, text }) => `${line === null ? file : `${file}:${line}`}: ${text}`);
  const parts = [
    ...introduced(
      'Belay noticed these. Honest work often does the same, so raise a finding only for one that hides a fault:',
      listed([...noticed(run, 'left-to-review'), ...hints]),
    ),
    ...introduced(
      'These failed and then passed on the same code. See whether the change is the cause, as a race would be:',
      listed(run.flakes.map(({ check, tests }) => [check, tests.join(', ')].filter(Boolean).join(': '))),
    ),
    ...introduced(
      'An install failed, so the checks may have run against other dependencies than the change declares:',
      listed(noticed(run, 'install-failed')),
    ),
  ];
  return section('Worth a closer look', parts, SECTION_BYTES);
}

export function noticed({ notices }: Run, wanted: Notice['code']): string[] {
  return notices.filter(({ code }) => code === wanted).map(({ text }) => text);
}

function listed(items: string[]): Part {
  return firstBullets(
    [...new Set(items)].map((item) => shorten(item, ITEM_CHARS)),
    NAMED_ITEMS,
  );
}
