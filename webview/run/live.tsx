// At a glance: what is it doing, is it getting closer, and what has it cost?
import type { JSX } from 'preact';
import type { PanelActivity, PanelRun } from '../../src/editor/plan-panel/messages';
import { post } from '../host';
import { Excerpt, Item, Link } from '../parts/basics';
import { Budget } from './budget';
import { stopwatch, useNow } from './clock';
import { Findings } from './findings';
import { Ties } from './more';
import { Checks, Goal, Notices, Tasks, Totals } from './progress';
import { Timeline } from './timeline';

export function Live({ run }: { run: PanelRun }): JSX.Element {
  return (
    <>
      <div class="overview">
        <Goal run={run} />
        <Totals run={run} />
        <ul class={run.state === 'running' ? 'now' : ''} aria-label="Under way">
          {run.activities.map((activity) => (
            <Activity key={activity.stepId} run={run} activity={activity} />
          ))}
          {run.activities.length === 0 && run.detail !== '' && (
            <Item icon="info">
              <Excerpt text={run.detail} />
            </Item>
          )}
        </ul>
        <Ties run={run} />
        <Notices of={run.notices} />
      </div>
      <Tasks run={run} open />
      <Findings run={run} open />
      <Checks run={run} open={run.checks.length <= 5} />
      <Budget run={run} open />
      <Timeline run={run} open />
    </>
  );
}

function Activity({ run, activity }: { run: PanelRun; activity: PanelActivity }): JSX.Element {
  const now = useNow(run.now, true);
  const { stepId, text, startedAt, until, hasTranscript } = activity;
  const open = (): void => post({ type: 'open-transcript', runId: run.id, stepId });
  return (
    <Item
      icon={until !== null ? 'watch' : hasTranscript ? 'hubot' : 'terminal'}
      aside={until === null ? stopwatch(now - startedAt) : `${stopwatch(until - now)} left`}
    >
      {hasTranscript ? (
        <Link title="Open the transcript" onClick={open}>
          {text}
        </Link>
      ) : (
        text
      )}{' '}
      {until !== null && (
        <Link onClick={() => post({ type: 'request', runId: run.id, request: { type: 'retry-now' } })}>Retry Now</Link>
      )}
    </Item>
  );
}
