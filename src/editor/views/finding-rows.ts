import path from 'node:path';
import { type FindingView, inReadingOrder } from '../../core/views/summary';
import { claimOf, SEVERITY_NAMES, stateOf, tooltipOf } from '../findings/describe';
import { type OpenRun, targetOf } from '../runs/open-run';
import { dotted, label } from '../safe-text';
import { type Icon, ICONS, type Row } from './row';

/** Where an open finding is now. */
export type Whereabouts = (
  runId: string,
  findingId: string,
) => { file: string; line: number; gone: boolean } | undefined;

const SEVERITY_ICONS: Record<FindingView['severity'], Icon> = {
  H: ['error', 'problemsErrorIcon.foreground'],
  M: ['warning', 'problemsWarningIcon.foreground'],
  L: ['info', 'problemsInfoIcon.foreground'],
};

/** Grouped by run only when several have findings. */
export function findingRows(runs: readonly OpenRun[], whereabouts: Whereabouts): Row[] {
  const groups = runs
    .filter(({ run }) => run.findings.length > 0)
    .map((open) => ({
      id: open.run.id,
      label: label(open.run.goal),
      unfolded: true,
      children: inReadingOrder(open.run.findings).map((finding) =>
        findingRow(open, finding, whereabouts(open.run.id, finding.id)),
      ),
    }));
  return groups.length > 1 ? groups : groups.flatMap((group) => group.children);
}

export function findingRow(open: OpenRun, finding: FindingView, now?: ReturnType<Whereabouts>): Row {
  const { file } = now ?? finding;
  const line = finding.line === null && !finding.confirmed ? null : (now ?? finding).line;
  const where =
    file === null ? finding.source === 'plan' && 'plan' : [path.basename(file), line ?? []].flat().join(':');
  const state = finding.fate === 'open' ? null : stateOf(finding);
  return {
    id: `${open.run.id}/${finding.id}`,
    // The place comes first, since a claim can be of any length.
    label: label(where ? `${finding.id} ${where}` : finding.id),
    description: label(dotted(state, now?.gone && !finding.guard && 'the code is gone', claimOf(finding))),
    tooltip: tooltipOf(finding),
    icon: iconOf(finding),
    status: `${SEVERITY_NAMES[finding.severity]} severity`,
    menus: ['finding', ...finding.ways, ...(finding.fixedIn && finding.tree ? ['fixed'] : [])],
    click: 'belay.openFinding',
    ...targetOf(open, { finding: finding.id }),
  };
}

function iconOf({ fate, severity, source }: FindingView): Icon {
  if (fate === 'fixed' || fate === 'merged') return ICONS.pass;
  if (fate === 'rejected' || fate === 'accepted') return ['circle-slash', 'disabledForeground'];
  if (fate === 'open' && source === 'person') return ['comment'];
  return fate === 'disputed' ? ['law', SEVERITY_ICONS[severity][1]] : SEVERITY_ICONS[severity];
}
