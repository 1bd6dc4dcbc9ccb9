// The rows that stay at the foot of a terminal while a run works: what it is doing, how far it is, what it has cost.
import { duration, oneLine, plural } from '../../core/base/text';
import type { StepView, Summary } from '../../core/views/summary';
import { latestActivity } from '../../runtime/store/activity';
import { type Line, table, toned } from '../text/lines';
import { titleOf, usageText, word } from '../text/status';

export const FRAME_MS = 120;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const MOST_TASKS = 6;

export async function dashboard(run: Summary, now: number, columns: number): Promise<Line[]> {
  const spinner = toned('accent', `${SPINNER.charAt(Math.floor(now / FRAME_MS) % SPINNER.length)} `);
  const steps = run.steps.map(async (step): Promise<Line[]> => {
    const activity = step.call ? await latestActivity(run.dir, step.id) : undefined;
    return [
      [spinner, oneLine(step.text), toned('quiet', `  ${clockOf(step, now)}`)],
      ...(activity ? [toned('quiet', `    ${oneLine(activity, columns - 5)}`)] : []),
    ];
  });
  return ['', ...(await Promise.all(steps)).flat(), ...taskLines(run, columns), ...totals(run)];
}

function clockOf({ until, startedAt }: StepView, now: number): string {
  if (until === null) return duration(Math.max(now - startedAt, 0));
  return `${duration(Math.max(until - now, 0))} left; r retries now`;
}

/** Of a long list, only the tasks that are under way or in the way. */
function taskLines(run: Summary, columns: number): Line[] {
  const fits = run.tasks.length <= MOST_TASKS;
  const rows = run.tasks
    .filter(({ status }) => fits || status === 'running' || status === 'blocked')
    .slice(0, MOST_TASKS)
    .map(({ id, status, deliverable }) => [
      word(status),
      id,
      titleOf(deliverable, Math.max(columns - id.length - 16, 10)),
    ]);
  return table(rows, '  ');
}

function totals(run: Summary): Line[] {
  const open = run.findings.filter(({ isOpen }) => isOpen).length;
  const counts = [
    run.tasks.length > 0 &&
      `${run.tasks.filter(({ finished }) => finished).length} of ${plural(run.tasks.length, 'task')} done`,
    open > 0 && plural(open, 'open finding'),
    run.demo && 'scripted demo',
    'Ctrl-C pauses',
  ];
  return [usageText(run), counts.filter(Boolean).join(', ')].map((text) => toned('quiet', `  ${text}`));
}
