import { duration } from '../../core/base/text';
import { headlineOf } from '../../core/views/progress';
import { ABILITIES, can, type OpenRun, targetOf } from '../runs/open-run';
import { dotted, markdownText, paragraphs } from '../safe-text';
import type { Row } from './row';
import { assuranceWords, costOf, standingOf } from './wording';

/** What a run's row has in Tasks and in History alike. */
export function runRowBase(open: OpenRun): Omit<Row, 'label'> {
  const { run } = open;
  const [standing, icon] = standingOf(open);
  const facts = dotted(run.setup.preset, ...assuranceWords(run), tookOf(open), costOf(run), run.setup.id);
  return {
    id: run.setup.id,
    icon,
    tooltip: paragraphs(
      markdownText(run.setup.goal.slice(0, 600)),
      `**${standing}.** ${markdownText(open.damage ?? headlineOf(open))}`,
      markdownText(facts),
    ),
    menus: ['run', ...ABILITIES.filter((ability) => can(open, ability))],
    click: 'belay.openRun',
    ...targetOf(open),
  };
}

export function tookOf({ run }: OpenRun): string | null {
  return run.end && duration(run.end.at - run.startedAt);
}
