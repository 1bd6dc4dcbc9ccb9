// The queue on one page, for the morning.
import { plural } from '../../core/base/text';
import type { QueueItem } from '../../runtime/queue/view';
import { runFiles } from '../../runtime/store/changes';
import type { Project } from '../../runtime/store/project';
import { cell, dotted, label, markdownText, paragraphs, table } from '../safe-text';
import { costOf } from '../views/wording';
import { standingOf, tallyOf } from './queue-rows';
import type { OpenQueue } from './queue-view';

const MOST_FILES = 12;
const STATES = { met: 'met', unmet: '**unmet**', waived: '**waived**', none: 'none' };

export async function summaryPage(queues: readonly OpenQueue[]): Promise<string> {
  const items = queues.flatMap(({ queue, project }) => queue.items.map((item) => ({ item, project })));
  const total = items.reduce((sum, { item }) => sum + (item.run?.usage.costUsd ?? 0), 0);
  const isPartial = items.some(({ item }) => item.run?.usage.costPartial);
  const spent = total > 0 && `${isPartial ? 'at least ' : ''}$${total.toFixed(2)} in all`;
  const sections: string[] = [];
  for (const { item, project } of items) sections.push(await sectionOf(project, item));
  const rows = items.map(({ item }) => [item.id, label(item.goal, 100), standingOf(item), gistOf(item)].map(cell));
  const overview = rows.length > 1 && table(['Item', 'Goal', 'State', 'Detail'], rows);
  return paragraphs('# The queue', markdownText(dotted(tallyOf(queues), spent)), overview, ...sections);
}

/** Where its result is, or else what holds it up. */
function gistOf({ run, note, branch, pullRequest }: QueueItem): string {
  return label(note ?? pullRequest ?? branch ?? run?.headline ?? '');
}

async function sectionOf(project: Project, item: QueueItem): Promise<string> {
  const { id, goal, run, note, branch, pullRequest } = item;
  const facts = dotted(pullRequest ?? branch, run && (costOf(run) ?? 'cost unknown'), ...(run?.labels ?? []));
  const heading = paragraphs(
    `## ${id}: ${markdownText(label(goal, 100))}`,
    dotted(`**${standingOf(item)}**`, markdownText(facts)),
  );
  if (!run) return paragraphs(heading, note && markdownText(note));
  const files = await runFiles(project, run);
  const changes = files
    .slice(0, MOST_FILES)
    .map(({ path, added, removed }) => `- ${cell(path)} ${added === null ? '' : `+${added} −${removed ?? 0}`}`);
  const proof = run.proof.map(({ title, state, text }) => [title, STATES[state], cell(text)]);
  return paragraphs(
    heading,
    note && markdownText(note),
    item.standing === 'failed' && markdownText(run.headline),
    ...(run.end ? [] : run.decisions).map(({ question }) => `> **Waits for you:** ${cell(question)}`),
    run.end && run.hasProof && table(['Proof', 'State', 'Evidence'], proof),
    files.length > 0 && `${plural(files.length, 'file')} changed${files.length > MOST_FILES ? ', such as' : ''}:`,
    changes.join('\n'),
  );
}
