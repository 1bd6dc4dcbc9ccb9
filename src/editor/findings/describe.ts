// How a finding is worded, in the tree, the lens and the thread alike.
import type { Finding, Severity } from '../../core/model/finding';
import { codeBlock, dotted, markdownText, paragraphs } from '../safe-text';

export const SEVERITY_NAMES: Record<Severity, string> = { H: 'High', M: 'Medium', L: 'Low' };

const SOURCES: Record<Finding['source'], string> = {
  reviewer: 'Reviewer',
  self: 'Self-review',
  plan: 'Plan review',
  guard: 'Guard',
  scope: 'Scope guard',
};

const SPEAKERS: Record<Finding['history'][number]['by'], string> = {
  reviewer: 'Reviewer',
  worker: 'Worker',
  planner: 'Planner',
  person: 'You',
  engine: 'Belay',
};

export function stateOf({ state, link }: Finding): string {
  if (state === 'resolved') return link ? `merged into ${link}` : 'fixed';
  return state === 'rejected_with_reason' ? 'rejected' : state;
}

/** The whole exchange, each part as Markdown. It opens with the claim. */
export function exchangeOf(finding: Finding): { speaker: string; markdown: string; at?: number }[] {
  const { claim, requiredAction, quote, confirmed, history } = finding;
  const opening = paragraphs(
    markdownText(claim),
    quote && codeBlock(quote),
    quote && !confirmed && '*This quote was not found in the reviewed code.*',
    requiredAction && `**To do:** ${markdownText(requiredAction)}`,
  );
  const replies = history.slice(1);
  return [
    { speaker: SOURCES[finding.source], markdown: opening },
    ...replies.map(({ by, text, at }) => ({ speaker: SPEAKERS[by], markdown: markdownText(text), at })),
  ];
}

export function headingOf(finding: Finding): string {
  return dotted(finding.id, SEVERITY_NAMES[finding.severity], stateOf(finding));
}

export function tooltipOf(finding: Finding): string {
  const exchange = exchangeOf(finding).map(({ speaker, markdown }) => `**${speaker}:** ${markdown}`);
  const where = finding.file && markdownText(finding.line ? `${finding.file}:${finding.line}` : finding.file);
  return paragraphs(dotted(`**${headingOf(finding)}**`, where), ...exchange);
}
