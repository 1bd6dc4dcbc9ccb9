// The rows that stay at the foot of a terminal while a run works: what it is doing, how far it is, what it has cost.
import { duration, oneLine, plural } from '../../core/base/text';
import { isOpen } from '../../core/model/finding';
import { isFinished } from '../../core/model/lookup';
import type { Run } from '../../core/model/run';
import type { Step } from '../../core/model/steps';
import { describeWork, taskViews } from '../../core/views/progress';
import type { RunView } from '../../core/views/status';
import { latestActivity } from '../../runtime/store/activity';
import { type Line, table, toned } from '../text/lines';
import { titleOf, usageText, word } from '../text/status';

export const FRAME_MS = 120;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const MOST_TASKS = 6;

export async function dashboard({ run, dir }: RunView, now: number, columns: number): Promise<Line[]> {
  const spinner = toned('accent', `${SPINNER.charAt(Math.floor(now / FRAME_MS) % SPINNER.length)} `);
  const steps = run.steps.map(async (step): Promise<Line[]> => {
    const activity = step.work.kind === 'agent' ? await latestActivity(dir, step.id) : undefined;
    return [
      [spinner, oneLine(describeWork(run, step.work)), toned('quiet', `  ${clockOf(step, now)}`)],
      ...(activity ? [toned('quiet', `    ${oneLine(activity, columns - 5)}`)] : []),
    ];
  });
  return ['', ...(await Promise.all(steps)).flat(), ...taskLines(run, columns), ...totals(run)];
}

function clockOf({ work, startedAt }: Step, now: number): string {
  if (work.kind !== 'wait') return duration(Math.max(now - startedAt, 0));
  return `${duration(Math.max(work.until - now, 0))} left; r retries now`;
}

/** Of a long list, only the tasks that are under way or in the way. */
function taskLines(run: Run, columns: number): Line[] {
  const fits = run.tasks.length <= MOST_TASKS;
  const rows = taskViews(run)
    .filter(({ status }) => fits || status === 'running' || status === 'blocked')
    .slice(0, MOST_TASKS)
    .map(({ id, status, deliverable }) => [
      word(status),
      id,
      titleOf(deliverable, Math.max(columns - id.length - 16, 10)),
    ]);
  return table(rows, '  ');
}

function totals(run: Run): Line[] {
  const open = run.findings.filter(isOpen).length;
  const counts = [
    run.tasks.length > 0 && `${run.tasks.filter(isFinished).length} of ${plural(run.tasks.length, 'task')} done`,
    open > 0 && plural(open, 'open finding'),
    run.setup.demo && 'scripted demo',
    'Ctrl-C pauses',
  ];
  return [usageText(run), counts.filter(Boolean).join(', ')].map((text) => toned('quiet', `  ${text}`));
}
