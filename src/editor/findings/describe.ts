// How a finding is worded, in the tree, the lens and the thread alike.
import type { FindingView } from '../../core/views/summary';
import { codeBlock, dotted, markdownText, paragraphs } from '../safe-text';

export const SEVERITY_NAMES: Record<FindingView['severity'], string> = { H: 'High', M: 'Medium', L: 'Low' };

const SOURCES: Record<FindingView['source'], string> = {
  person: 'You',
  reviewer: 'Reviewer',
  self: 'Self-review',
  plan: 'Plan review',
  guard: 'Guard',
  scope: 'Scope guard',
};

const SPEAKERS: Record<FindingView['history'][number]['by'], string> = {
  reviewer: 'Reviewer',
  worker: 'Worker',
  planner: 'Planner',
  person: 'You',
  engine: 'Belay',
};

/** The person gave their own comment no severity. */
export function weightOf({ source, severity }: FindingView): string {
  return source === 'person' ? 'Your comment' : SEVERITY_NAMES[severity];
}

/** For where the file is named beside it: "a.json was deleted" becomes "It was deleted". */
export function claimOf({ claim, file, guard }: FindingView): string {
  return guard && file !== null && claim.startsWith(`${file} `) ? `It${claim.slice(file.length)}` : claim;
}

export function stateOf({ fate, link }: FindingView): string {
  return fate === 'merged' ? `merged into ${link ?? ''}` : fate;
}

/** The whole exchange, each part as Markdown. It opens with the claim. */
export function exchangeOf(finding: FindingView): { speaker: string; markdown: string; at?: number }[] {
  const { claim, requiredAction, quote, confirmed, history } = finding;
  const opening = paragraphs(
    markdownText(claim),
    quote && codeBlock(quote),
    quote && !confirmed && '*This quote was not found in the reviewed code.*',
    finding.source !== 'person' && requiredAction && `**To do:** ${markdownText(requiredAction)}`,
  );
  const replies = history.slice(1);
  return [
    { speaker: SOURCES[finding.source], markdown: opening },
    ...replies.map(({ by, text, at }) => ({ speaker: SPEAKERS[by], markdown: markdownText(text), at })),
  ];
}

export function headingOf(finding: FindingView): string {
  return dotted(finding.id, weightOf(finding), stateOf(finding));
}

export function tooltipOf(finding: FindingView): string {
  const exchange = exchangeOf(finding).map(({ speaker, markdown }) => `**${speaker}:** ${markdown}`);
  const where = finding.where && markdownText(finding.where);
  return paragraphs(dotted(`**${headingOf(finding)}**`, where), ...exchange);
}
