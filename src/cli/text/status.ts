// A run in words: in full for `status` and the end of `run`, and as one row of `list`.
import path from 'node:path';
import { duration, oneLine, plural } from '../../core/base/text';
import { type Finding, isOpen } from '../../core/model/finding';
import type { Outcome, Run } from '../../core/model/run';
import { usageOf } from '../../core/model/usage';
import { type CheckView, checkViews, type TaskView, taskViews } from '../../core/views/progress';
import { assuranceOf, labelsOf, runState, type RunState, type RunView, statusOf } from '../../core/views/status';
import { atMost, fields, type Line, type Span, table, type Tone, toned } from './lines';

const MOST_ROWS = 25;

const TONES: Record<Outcome | RunState | TaskView['status'] | CheckView['result'], Tone> = {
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
  ended: 'quiet',
  pending: 'quiet',
  ready: 'quiet',
  skipped: 'quiet',
};

export function word(state: keyof typeof TONES): Span {
  return toned(TONES[state], state);
}

function standing(view: RunView): Span {
  return view.damage === null ? word(view.run.end?.outcome ?? runState(view)) : toned('bad', 'damaged');
}

function labels(run: Run): Span[] {
  return labelsOf(run).map((label) => toned('attention', ` [${label}]`));
}

export function statusLines(view: RunView): Line[] {
  const { run, dir } = view;
  const { reason, workdir, notices } = statusOf(view);
  const findings = [...run.findings.filter(isOpen), ...run.findings.filter((finding) => !isOpen(finding))];
  return fields({
    Run: [[run.setup.id, '  ', standing(view), ...labels(run)], ...reason.split('\n')],
    Goal: [oneLine(run.setup.goal, 100)],
    Tasks: atMost(MOST_ROWS, table(taskRows(taskViews(run)))),
    Checks: atMost(MOST_ROWS, table(checkViews(run).map(checkRow))),
    Findings: atMost(MOST_ROWS, table(findings.map(findingRow))),
    Review: run.rounds.some(({ phase, result }) => phase === 'code' && result) ? [assuranceOf(run).review] : [],
    Notices: notices.slice(-5).map((notice) => oneLine(notice, 400)),
    Usage: [usageText(run)],
    'Work is in': workdir === run.setup.site.root ? [] : [workdir],
    Report: run.end ? [path.join(dir, 'report.md')] : [],
  });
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

function checkRow({ id, result, evidence, tolerated }: CheckView): Line[] {
  if (evidence === null) return [toned('quiet', 'not run'), id];
  return [word(result), id, toned('quiet', oneLine(evidence.summary) + (tolerated ? ' (tolerated)' : ''))];
}

function findingRow(finding: Finding): Line[] {
  const { id, severity, state, claim, file, line } = finding;
  const where = file === null ? [] : [toned('quiet', `  ${file}${line === null ? '' : `:${line}`}`)];
  const shown = state === 'rejected_with_reason' ? 'rejected' : state;
  return [toned(isOpen(finding) ? 'attention' : 'good', shown), `${id} (${severity})`, [oneLine(claim), ...where]];
}

export function usageText(run: Run): string {
  const { iterations, reviews, activeMs, tokens, tokensPartial, costUsd, costPartial } = usageOf(run);
  const floor = (partial: boolean): string => (partial ? 'at least ' : '');
  return [
    `${iterations} of ${plural(run.limits.max_iterations, 'iteration')}`,
    plural(reviews, 'review'),
    `${duration(activeMs)} of agent time`,
    ...(tokens ? [`${floor(tokensPartial)}${tokens.toLocaleString('en-US')} tokens`] : []),
    costUsd === null ? 'cost unknown' : `${floor(costPartial)}${costUsd.toFixed(2)} USD`,
  ].join(', ');
}

export function listRow(view: RunView): Line[] {
  const { run } = view;
  return [run.setup.id, standing(view), [titleOf(run.setup.goal, 60), ...labels(run)]];
}
