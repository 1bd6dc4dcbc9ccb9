// The closing report: what came of the run, what that rests on, and what remains.
import type { JSX } from 'preact';
import type { PanelReport, PanelRun, PanelUsage } from '../../src/editor/plan-panel/messages';
import { post, runCommand } from '../host';
import { counted, Excerpt, Facts, Few, Fold, Item, Link } from '../parts/basics';
import { Budget } from './budget';
import { Findings } from './findings';
import { More, Ties } from './more';
import { Checks, Goal, Notices, Tasks, Totals } from './progress';
import { Criteria, Proof } from './proof';
import { Timeline } from './timeline';

interface ReportProps {
  run: PanelRun;
  report: PanelReport;
}

export function Report({ run, report }: ReportProps): JSX.Element {
  const hasOpenFindings = run.findings.some(({ isOpen }) => isOpen);
  return (
    <>
      <Overview run={run} report={report} />
      <Criteria runId={run.id} criteria={report.criteria} />
      <Proof rows={report.proof} />
      {hasOpenFindings && <Findings run={run} open />}
      <Files run={run} report={report} />
      <Tasks run={run} open={run.tasks.some(({ status }) => status !== 'done' && status !== 'skipped')} />
      <Checks run={run} open />
      {!hasOpenFindings && <Findings run={run} open />}
      {report.reviews.length > 0 && (
        <Fold title="What the review examined">
          <Few of={report.reviews}>
            {({ reviewer, summary }) => (
              <Item icon="comment">
                <Excerpt text={summary} />
                <Facts of={[reviewer]} />
              </Item>
            )}
          </Few>
        </Fold>
      )}
      {run.callCount > 0 && (
        <Budget run={run} open={run.state === 'exhausted'}>
          <Usage by="Role" rows={report.usageByRole} />
          <Usage by="Task" rows={report.usageByTask} />
        </Budget>
      )}
      <Timeline run={run} />
      <Record run={run} report={report} />
    </>
  );
}

function Overview({ run, report }: ReportProps): JSX.Element {
  return (
    <div class="overview">
      <Goal run={run} />
      {run.attestation ? (
        <section class="callout warn" aria-label="What you sign for">
          <p>{run.attestation.question}</p>
          <Few of={run.attestation.criteria} most={100}>
            {({ id, text }) => (
              <Item key={id} icon="person">
                <b class="id">{id}</b> <span class="text">{text}</span>
              </Item>
            )}
          </Few>
        </section>
      ) : (
        <p>
          <Excerpt text={run.detail} maxChars={400} />
        </p>
      )}
      {(run.state === 'blocked' || run.state === 'exhausted' || run.state === 'cancelled') && <Totals run={run} />}
      <Few of={report.shipped}>{(where) => <Item icon="git-commit">{where}</Item>}</Few>
      <Ties run={run} />
      <Notices of={run.notices} />
      <p class="facts">
        <Link onClick={() => runCommand(run.id, 'report')}>Open the full report</Link> · {report.took}
        {run.callCount > 0 && ` · cost\u00a0${run.cost}`}
      </p>
      <More run={run} />
    </div>
  );
}

function Files({ run, report: { files, artifacts } }: ReportProps): JSX.Element | null {
  if (files.length === 0 && artifacts.length === 0) return null;
  return (
    <Fold title="Changed files" gist={String(files.length)} open>
      <Few of={files} most={10}>
        {({ path, oldPath, status, added, removed }) => (
          <Item
            key={path}
            icon={`diff-${status === 'deleted' ? 'removed' : status}`}
            label={status}
            aside={added === null ? 'binary' : `+${added} −${removed ?? 0}`}
          >
            {status === 'deleted' ? (
              path
            ) : (
              <Link onClick={() => post({ type: 'open-file', runId: run.id, path })}>{path}</Link>
            )}
            <Facts of={[oldPath && `was ${oldPath}`]} />
          </Item>
        )}
      </Few>
      {artifacts.length > 0 && (
        <p class="facts">
          Checks left {counted(artifacts.length, 'artifact')}: <Excerpt text={artifacts.join(', ')} maxChars={120} />
        </p>
      )}
    </Fold>
  );
}

function Usage({ by, rows }: { by: string; rows: PanelUsage[] }): JSX.Element | null {
  if (rows.length === 0) return null;
  return (
    <table class="figures">
      <thead>
        <tr>
          {[by, 'Time', 'Tokens', 'Cost'].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, time, tokens, cost }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>{time}</td>
            <td>{tokens}</td>
            <td>{cost}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Record({ run, report }: ReportProps): JSX.Element {
  return (
    <Fold title="Record" gist={`took ${report.took}`}>
      <h3>Run</h3>
      <pre>{run.id}</pre>
      <h3>The work is in</h3>
      <pre>{report.workdir}</pre>
      <h3>The journal, transcripts and logs are in</h3>
      <pre>{report.stateDir}</pre>
    </Fold>
  );
}
