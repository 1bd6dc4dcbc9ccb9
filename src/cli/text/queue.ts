// The queue, for a person and for a program.
import { oneLine } from '../../core/base/text';
import type { Queue, QueueItem } from '../../runtime/queue/view';
import type { Session } from '../session';
import { type Line, table, type Tone, toned } from './lines';
import { nextSteps } from './next-steps';

const TONES: Record<QueueItem['standing'], Tone> = { queued: 'quiet', open: 'attention', done: 'good', failed: 'bad' };

export function queueJson({ items }: Queue): object {
  return {
    items: items.map(({ id, goal, run, state, outcome, branch, pullRequest, note }) => ({
      ...{ id, goal, run: run?.id ?? null, state, outcome, branch },
      ...(pullRequest !== null && { pull_request: pullRequest }),
      ...(note !== null && { note }),
    })),
  };
}

export function queueLines({ items, driver, budget }: Queue): Line[] {
  if (items.length === 0) return ['The queue is empty.'];
  const rows = items.flatMap((item): Line[][] => [
    [
      item.id,
      toned(TONES[item.standing], item.outcome ?? item.state),
      oneLine(item.goal.trim().split('\n')[0] ?? '', 70),
    ],
    ...detailsOf(item).map((text) => ['', '', toned('quiet', text)]),
  ]);
  const footer = [
    ...(budget ? [`${budget.spentUsd.toFixed(2)} of ${budget.maxUsd} USD spent, as agents report it.`] : []),
    ...(driver === null ? [] : [`It is being driven by ${driver}.`]),
  ];
  return [...table(rows), ...(footer.length > 0 ? ['', ...footer] : [])];
}

function detailsOf({ run, standing, outcome, branch, pullRequest, note }: QueueItem): string[] {
  const cost = run?.usage.costUsd ?? null;
  const facts = [run?.id, cost !== null && `${cost.toFixed(2)} USD`, ...(run?.end ? run.labels : [])];
  const isNews = standing !== 'done' && outcome !== 'succeeded';
  const lines = [facts.filter(Boolean).join(', '), branch, pullRequest, isNews && run?.headline, note];
  return lines.flatMap((line) => (line ? oneLine(line, 400) : []));
}

/** The questions that wait, and what gets the queue going. */
export function queueAdvice({ items, driver, budget }: Queue, suggest: Session['suggest']): Line[] {
  // The queue resumes a run itself, so only the questions are wanted of a run's own advice.
  const questions = items.flatMap(({ id, run, state }): Line[] =>
    run && state === 'waiting' && run.decisions.length > 0
      ? ['', `${id} waits for you.`, ...nextSteps({ ...run, actions: ['decide'] }, suggest)]
      : [],
  );
  const isSpent = budget !== null && budget.spentUsd >= budget.maxUsd;
  const isDue = ({ standing, outcome, note }: QueueItem): boolean =>
    standing === 'open' || (standing === 'queued' ? note === null : standing !== 'done' && outcome === 'succeeded');
  if (driver !== null || !(isSpent || items.some(isDue))) return questions;
  const command = suggest('queue', 'run', ...(isSpent ? ['--max-cost', 'TOTAL'] : []));
  return [...questions, '', 'To work through it:', toned('command', `  ${command}`)];
}
