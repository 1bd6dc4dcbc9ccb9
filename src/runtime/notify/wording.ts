// What a phone is told, and what it may answer.
import path from 'node:path';
import { maskSecrets } from '../../core/base/secrets';
import { clip, inert, oneLine } from '../../core/base/text';
import type { Decision, DecisionKind, DecisionOption } from '../../core/model/decisions';
import { optionsOf } from '../../core/model/decisions';
import { findingOf } from '../../core/model/lookup';
import type { Run } from '../../core/model/run';
import { whyNeedsEyes } from '../../core/rules/planning/eyes';
import type { DecisionView, Summary } from '../../core/views/summary';
import { answerButton, type Notification, replyButton, type Server } from './ntfy';

const MOST_BUTTONS = 3;
/** With the question and the options, this stays under the 4,096 bytes at which ntfy makes a message an attachment. */
const DETAIL_CHARS = 600;
const QUESTION_CHARS = 300;
const GOAL_CHARS = 80;

/** Whoever can read the topic can answer, so only these kinds are offered there. A new kind is not, until it is listed. */
const ANSWERABLE: DecisionKind[] = [
  ...(['question', 'route', 'spec', 'plan_approval', 'plan_rejected', 'disposition', 'baseline'] as const),
  ...(['dispute', 'finding', 'design_choice', 'round', 'stall', 'round_limit'] as const),
  ...(['no_change', 'agent_unavailable', 'review_result'] as const),
];

/** Empty for a decision that has to be made at the computer. */
export function phoneOptions(run: Run, decision: Decision): DecisionOption[] {
  const draft = decision.kind === 'plan_approval' ? run.planning?.drafts.at(-1) : undefined;
  const needsEyes = draft !== undefined && whyNeedsEyes(run, draft).length > 0;
  const isGuards = decision.findings.some((id) => findingOf(run, id).guard);
  if (!ANSWERABLE.includes(decision.kind) || needsEyes || isGuards) return [];
  return optionsOf(decision).filter(({ id }) => id !== 'later');
}

export function masked({ env, token_env: variable }: Server, text: string): string {
  return maskSecrets(inert(text), { ...env, ...(variable && { NTFY_ACCESS_TOKEN: env[variable] }) });
}

function titleOf(server: Server, run: Summary, title: string): string {
  return oneLine(masked(server, `${path.basename(run.root)}: ${title}`), 100);
}

export function aboutDecision(
  server: Server,
  run: Summary,
  decision: DecisionView,
  { options, secret }: { options: DecisionOption[]; secret: string },
): Notification {
  const tasks = decision.kind === 'plan_approval' ? (run.record.draft?.tasks ?? []) : [];
  const detail = [
    ...(decision.question.includes(decision.detail) ? [] : [decision.detail]),
    ...tasks.map(({ id, deliverable }) => `${id}: ${deliverable}`),
  ].join('\n');
  const ways = options.map(({ id, note }) => `${secret} ${id}${note ? ' YOUR NOTE' : ''}`);
  const paragraphs = [
    clip(masked(server, decision.question), QUESTION_CHARS),
    clip(masked(server, detail), DETAIL_CHARS),
    `Goal: ${oneLine(masked(server, run.goal), GOAL_CHARS)}`,
    ways.length > 0
      ? ['To answer, send one of these to this topic:', ...ways].join('\n')
      : `This one has to be answered at your computer: belay status ${run.id}`,
  ];
  const buttons = options.map(({ id, label, note }) =>
    note ? replyButton(server, `${label}…`) : answerButton(server, label, `${secret} ${id}`),
  );
  return {
    title: titleOf(server, run, decision.title),
    message: paragraphs.filter(Boolean).join('\n\n'),
    priority: 4,
    actions: buttons.slice(0, MOST_BUTTONS),
  };
}

export function aboutEnding(server: Server, run: Summary): Notification {
  const labels = run.labels.length > 0 ? ` (${run.labels.join(', ')})` : '';
  const paragraphs = [
    `Goal: ${oneLine(masked(server, run.goal), GOAL_CHARS)}`,
    clip(masked(server, run.headline), DETAIL_CHARS),
    `Run ${run.id} ended: ${run.end?.outcome ?? ''}${labels}.`,
  ];
  return { title: titleOf(server, run, run.title), message: paragraphs.join('\n\n') };
}
