// How far the run has got: its totals, its tasks and its checks.
import type { JSX } from 'preact';
import type { PanelCheck, PanelRun, PanelTask } from '../../src/editor/plan-panel/messages';
import { Excerpt, Facts, Few, Fold, Item, type Look } from '../parts/basics';
import { TaskList } from '../tasks/task-list';

export interface SectionProps {
  run: PanelRun;
  open?: boolean;
}

const TASK_LOOKS: Record<PanelTask['status'], Look> = {
  pending: { icon: 'circle-large-outline', tone: 'quiet', label: 'Pending' },
  ready: { icon: 'play-circle', tone: 'quiet', label: 'Ready' },
  running: { icon: 'loading', tone: 'busy', label: 'Running' },
  done: { icon: 'pass', tone: 'good', label: 'Done' },
  blocked: { icon: 'error', tone: 'bad', label: 'Blocked' },
  skipped: { icon: 'debug-step-over', tone: 'quiet', label: 'Skipped' },
};
/** A task that was begun, in a run that has stopped. */
const HELD: Look = { icon: 'debug-pause', tone: 'busy', label: 'Begun' };

const CHECK_LOOKS: Record<NonNullable<PanelCheck['result']> | 'none', Look> = {
  pass: { icon: 'pass', tone: 'good', label: 'Passes' },
  stale: { icon: 'history', tone: 'quiet', label: 'Passed earlier' },
  fail: { icon: 'error', tone: 'bad', label: 'Fails' },
  unknown: { icon: 'question', tone: 'warn', label: 'Gave no result' },
  none: { icon: 'circle-large-outline', tone: 'quiet', label: 'Not run yet' },
};
const AT_THE_START = { pass: 'passed at the start', fail: 'failed at the start', unknown: 'no result at the start' };

const doneOf = ({ tasks }: PanelRun): number => tasks.filter(({ status }) => status === 'done').length;
const passingOf = ({ checks }: PanelRun): number => checks.filter(({ result }) => result === 'pass').length;

export function Goal({ run }: SectionProps): JSX.Element {
  return (
    <p>
      <b>
        <Excerpt text={run.goal} maxChars={160} />
      </b>
      <Facts of={run.labels} />
    </p>
  );
}

export function Totals({ run }: SectionProps): JSX.Element {
  const totals = [
    run.tasks.length > 0 && ['Tasks done', `${doneOf(run)}/${run.tasks.length}`],
    run.checks.length > 0 && ['Checks pass', `${passingOf(run)}/${run.checks.length}`],
    ['Findings open', String(run.findings.filter(({ isOpen }) => isOpen).length)],
    (run.report === null || run.callCount > 0) && ['Cost', run.cost],
  ].filter((total) => total !== false);
  return (
    <dl class="totals">
      {totals.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Notices({ of }: { of: string[] }): JSX.Element {
  return (
    <Few of={of.toReversed()} most={2}>
      {(notice) => (
        <Item icon="info" tone="busy">
          <Excerpt text={notice} />
        </Item>
      )}
    </Few>
  );
}

export function Tasks({ run, open }: SectionProps): JSX.Element | null {
  if (run.tasks.length === 0) return null;
  const tasks = run.tasks.map((task) => ({
    ...task,
    look: task.status === 'running' && run.state !== 'running' ? HELD : TASK_LOOKS[task.status],
  }));
  const firstOf = (status: PanelTask['status']): number => tasks.findIndex((task) => task.status === status);
  const current = [firstOf('running'), firstOf('blocked'), firstOf('ready')].find((index) => index >= 0);
  return (
    <Fold title="Tasks" gist={`${doneOf(run)} of ${tasks.length} done`} open={open}>
      <TaskList
        tasks={tasks}
        current={current}
        matters={({ status }) => status === 'running' || status === 'blocked'}
        details={({ facts, problem }) => (
          <>
            <Facts of={facts} />
            {problem !== null && (
              <p>
                <Excerpt text={problem} />
              </p>
            )}
          </>
        )}
      />
    </Fold>
  );
}

export function Checks({ run, open }: SectionProps): JSX.Element | null {
  if (run.checks.length + run.checkNotices.length === 0) return null;
  const failingFirst = run.checks.toSorted((a, b) => Number(a.result === 'pass') - Number(b.result === 'pass'));
  return (
    <Fold title="Checks" gist={`${passingOf(run)} of ${run.checks.length} pass`} open={open}>
      <Few of={failingFirst} most={10}>
        {({ id, command, before, result, summary }) => (
          <Item key={id} {...CHECK_LOOKS[result ?? 'none']}>
            <b class="id">{id}</b> {command !== null && <code>{command}</code>}
            <Facts of={[summary, before !== null && AT_THE_START[before]]} />
          </Item>
        )}
      </Few>
      <Notices of={run.checkNotices} />
    </Fold>
  );
}
