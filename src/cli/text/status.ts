// A run in words: in full for `status` and the end of `run`, and as one row of `list`.
import path from 'node:path';
import { duration, grouped, listOf, oneLine, plural } from '../../core/base/text';
import {
  type CheckView,
  type FindingView,
  inReadingOrder,
  type ProofView,
  type Standing,
  type Summary,
  type TaskView,
} from '../../core/views/summary';
import { atMost, fields, type Line, type Span, table, type Tone, toned } from './lines';

const MOST_ROWS = 25;

const TONES: Record<Standing | ProofView['state'] | TaskView['status'] | CheckView['result'], Tone> = {
  succeeded: 'good',
  planned: 'good',
  done: 'good',
  pass: 'good',
  running: 'accent',
  waiting: 'attention',
  paused: 'attention',
  interrupted: 'attention',
  unknown: 'attention',
  blocked: 'bad',
  exhausted: 'bad',
  fail: 'bad',
  cancelled: 'quiet',
  undone: 'attention',
  unapplied: 'good',
  damaged: 'bad',
  met: 'good',
  unmet: 'bad',
  waived: 'attention',
  none: 'quiet',
  pending: 'quiet',
  ready: 'quiet',
  skipped: 'quiet',
};

export function word(state: keyof typeof TONES): Span {
  return toned(TONES[state], state);
}

function standing(run: Summary): Span {
  return toned(TONES[run.standing], run.title.toLowerCase());
}

function labels(run: Summary): Span[] {
  return run.labels.filter((label) => label !== run.standing).map((label) => toned('attention', ` [${label}]`));
}

export function statusLines(run: Summary): Line[] {
  return fields({
    // A question follows in full, with its options.
    Run: [
      [run.id, '  ', standing(run), ...labels(run)],
      ...(run.standing === 'waiting' ? [] : run.headline.split('\n')),
    ],
    Goal: [oneLine(run.goal, 100)],
    ...proofFields(run),
    Tasks: atMost(MOST_ROWS, table(taskRows(run.tasks))),
    Checks: checkLines(run),
    Findings: findingLines(run.findings),
    Review: run.rounds.some(({ phase, result }) => phase === 'code' && result) ? [run.assurance.review] : [],
    Notices: noticeLines(run),
    Usage: [usageText(run)],
    Unclear: run.unclear.length > 0 ? [`${listOf(run.unclear, 10)}: perhaps yours, so neither undone nor shipped`] : [],
    Follows: run.previous === null ? [] : [run.previous],
    'Goes on in': run.next === null ? [] : [run.next],
    Shipped: run.shipped.map(({ text }) => text),
    'Work is in': run.workdir === run.root ? [] : [run.workdir],
    Report: run.end ? [path.join(run.dir, 'report.md')] : [],
  });
}

/** A verification has no goal, tasks or usage to show. */
export function verdictLines(run: Summary): Line[] {
  return fields({
    Change: [[standing(run), ...labels(run)], ...run.headline.split('\n')],
    ...proofFields(run),
    Checks: checkLines(run),
    Findings: findingLines(run.findings.filter(({ isOpen }) => isOpen)),
    Notices: noticeLines(run),
    Logs: [run.dir],
  });
}

function proofFields({ hasProof, criteria, proof }: Summary): Record<string, Line[]> {
  if (!hasProof) return {};
  const criterionRows = criteria.flatMap(({ id, state, text, evidence }): Line[][] => [
    [word(state), id, titleOf(text)],
    ['', '', toned('quiet', oneLine(evidence, 400))],
  ]);
  return {
    Criteria: atMost(2 * MOST_ROWS, table(criterionRows)),
    Proof: table(proof.map(({ state, title, text }) => [word(state), title, oneLine(text, 600)])),
  };
}

function checkLines({ checks }: Summary): Line[] {
  return atMost(MOST_ROWS, table(checks.map(checkRow)));
}

function findingLines(findings: FindingView[]): Line[] {
  return atMost(MOST_ROWS, table(inReadingOrder(findings).map(findingRow)));
}

function noticeLines({ notices }: Summary): Line[] {
  return notices.slice(-5).map((notice) => oneLine(notice, 400));
}

/** In a long list, what is finished gives way to what remains. */
function taskRows(tasks: TaskView[]): Line[][] {
  const done = tasks.filter(({ status }) => status === 'done').length;
  const folded = tasks.length > MOST_ROWS && done > 0;
  const rows = tasks
    .filter(({ status }) => !folded || status !== 'done')
    .flatMap(({ id, status, deliverable, reason, rollbackPlan }): Line[][] => [
      [word(status), id, titleOf(deliverable)],
      ...(reason === null ? [] : [['', '', oneLine(reason, 400)]]),
      ...(reason === null || rollbackPlan === null ? [] : [['', '', `To roll back: ${oneLine(rollbackPlan, 400)}`]]),
    ]);
  return folded ? [[word('done'), plural(done, 'task')], ...rows] : rows;
}

export function titleOf(deliverable: string, maxChars = 70): string {
  return oneLine(deliverable.trimStart().split('\n', 1).join(''), maxChars);
}

function checkRow({ id, result, evidence, isStale, caveats }: CheckView): Line[] {
  if (evidence === null) return [toned('quiet', 'not run'), id];
  const said = oneLine(evidence.summary) + (caveats.length > 0 ? ` (${caveats.join(', ')})` : '');
  return [isStale ? toned('quiet', result) : word(result), id, toned('quiet', said)];
}

function findingRow({ id, severity, fate, isOpen, claim, where }: FindingView): Line[] {
  const place = where === null ? [] : [toned('quiet', `  ${where}`)];
  return [toned(isOpen ? 'attention' : 'good', fate), `${id} (${severity})`, [oneLine(claim), ...place]];
}

export function usageText(run: Summary): string {
  const { iterations, reviews, activeMs, tokens, tokensPartial, costUsd, costPartial } = run.usage;
  const floor = (partial: boolean): string => (partial ? 'at least ' : '');
  return [
    `${iterations} of ${plural(run.limits.max_iterations, 'iteration')}`,
    plural(reviews, 'review'),
    `${duration(activeMs)} of agent time`,
    ...(tokens ? [`${floor(tokensPartial)}${grouped(tokens)} tokens`] : []),
    costUsd === null ? 'cost unknown' : `${floor(costPartial)}${costUsd.toFixed(2)} USD`,
  ].join(', ');
}

export function listRow(run: Summary): Line[] {
  const shipped = run.shipped.length > 0 ? [toned('quiet', ' [shipped]')] : [];
  const { costUsd, costPartial } = run.usage;
  const cost = costUsd === null ? '-' : `${costUsd.toFixed(2)}${costPartial ? '+' : ''} USD`;
  const goal = `${run.continues === null ? '' : 'more: '}${titleOf(run.goal, 60)}`;
  return [run.id, toned('quiet', localTime(run.startedAt)), standing(run), cost, [goal, ...labels(run), ...shipped]];
}

/** "2026-03-14 09:26". An id holds the time too, in UTC. */
function localTime(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

/** A cost that no agent reported is unknown, and never zero. */
export function totalLines(usages: readonly Summary['usage'][]): Line[] {
  if (usages.length === 0) return [];
  const known = usages.flatMap(({ costUsd }) => costUsd ?? []);
  const isPartial = usages.some(({ costPartial, costUsd, calls }) => costPartial || (costUsd === null && calls > 0));
  const total = `${isPartial ? 'at least ' : ''}${known.reduce((sum, cost) => sum + cost, 0).toFixed(2)} USD`;
  return [toned('quiet', `Total for ${plural(usages.length, 'run')}: ${known.length === 0 ? 'cost unknown' : total}`)];
}
