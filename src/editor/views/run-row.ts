import { duration } from '../../core/base/text';
import { type OpenRun, targetOf } from '../runs/open-run';
import { dotted, markdownText, paragraphs } from '../safe-text';
import { ICONS, type Row } from './row';
import { assuranceWords, costOf, isShipped, STANDING_ICONS } from './wording';

/** What a run's row has in Tasks and in History alike. */
export function runRowBase(open: OpenRun): Omit<Row, 'label'> {
  const { run } = open;
  const facts = dotted(run.preset, ...assuranceWords(run), tookOf(open), costOf(run), run.id);
  return {
    id: run.id,
    icon: isShipped(run) ? ICONS.shipped : STANDING_ICONS[run.standing],
    tooltip: paragraphs(
      markdownText(run.goal.slice(0, 600)),
      `**${run.title}.** ${markdownText(run.headline)}`,
      ...run.shipped.map(({ text }) => markdownText(text)),
      markdownText(facts),
    ),
    menus: ['run', ...run.actions],
    click: 'belay.openRun',
    ...targetOf(open),
  };
}

export function tookOf({ run }: OpenRun): string | null {
  return run.end && duration(run.end.at - run.startedAt);
}
