// A run under way or at its end, with its plan one tab away.
import type { JSX } from 'preact';
import type { Brief, PanelCommand, PanelRun } from '../../src/editor/plan-panel/messages';
import { NO_EDITS } from '../brief/edits';
import { Plan } from '../brief/plan';
import { runCommand, useRemembered } from '../host';
import { Answers } from '../parts/answers';
import { Icon, Link, type Look } from '../parts/basics';
import { Button } from '../parts/controls';
import { Frame } from '../parts/frame';
import { Decision } from './decision';
import { Live } from './live';
import { Report } from './report';

const STATE_LOOKS: Record<PanelRun['state'], Omit<Look, 'label'>> = {
  running: { icon: 'loading', tone: 'busy' },
  waiting: { icon: 'bell-dot', tone: 'warn' },
  paused: { icon: 'debug-pause', tone: 'quiet' },
  interrupted: { icon: 'debug-disconnect', tone: 'warn' },
  succeeded: { icon: 'pass-filled', tone: 'good' },
  unapplied: { icon: 'git-branch', tone: 'good' },
  undone: { icon: 'discard', tone: 'quiet' },
  damaged: { icon: 'lock', tone: 'warn' },
  planned: { icon: 'checklist', tone: 'good' },
  blocked: { icon: 'error', tone: 'bad' },
  exhausted: { icon: 'dashboard', tone: 'warn' },
  cancelled: { icon: 'circle-slash', tone: 'quiet' },
};

const COMMAND_LABELS: Record<PanelCommand, string> = {
  start: 'Start Loop',
  demo: 'Try the Demo',
  'view-changes': 'View Changes',
  apply: 'Apply',
  ship: 'Ship',
  undo: 'Undo',
  redo: 'Redo',
  resume: 'Resume',
  pause: 'Pause',
  'raise-limits': 'Raise Limits',
  'run-plan': 'Run Plan',
  'edit-plan': 'Edit Plan',
  report: 'Open Report',
  'send-comments': 'Send Comments',
  'earlier-link': 'Earlier Run',
  'later-link': 'Later Run',
};

export function RunFace({ run, brief }: { run: PanelRun; brief: Brief | null }): JSX.Element {
  const runTab = run.report ? 'Report' : 'Run';
  // Each face remembers its own tab, so that the report is in front when the run ends.
  const [wantsPlan, setWantsPlan] = useRemembered(`plan beside ${runTab}`, run.state === 'planned');
  const tab = brief && wantsPlan ? 'Plan' : runTab;
  const header = (
    <>
      <Heading run={run} />
      {brief && <Tabs names={[runTab, 'Plan']} current={tab} onChoose={(name) => setWantsPlan(name === 'Plan')} />}
    </>
  );
  return (
    <Frame run={run} header={header} label={tab} topic={run.decisions[0]?.decision ?? (run.report ? run.state : '')}>
      {run.decisions.map((decision) => (
        <Decision key={decision.decision} runId={run.id} decision={decision} />
      ))}
      {brief && wantsPlan ? (
        <Plan runId={run.id} brief={brief} edits={NO_EDITS} />
      ) : run.report ? (
        <Report run={run} report={run.report} />
      ) : (
        <Live run={run} />
      )}
    </Frame>
  );
}

function Heading({ run }: { run: PanelRun }): JSX.Element {
  // While agents work, nothing is wanted of the person, so nothing looks like a button that asks to be pressed.
  const isQuiet = run.report === null && (run.state === 'running' || run.state === 'waiting');
  return (
    <>
      <div class="headline">
        <Icon {...STATE_LOOKS[run.state]} />
        <h1 aria-live="polite">{run.title}</h1>
        {isQuiet && (
          <nav aria-label="Commands">
            {run.commands.map((command) => (
              <Link key={command} onClick={() => runCommand(run.id, command)}>
                {COMMAND_LABELS[command]}
              </Link>
            ))}
          </nav>
        )}
      </div>
      {run.attestation && <Answers runId={run.id} choice={run.attestation} />}
      {!isQuiet && run.commands.length > 0 && (
        <div class="actions">
          {run.commands.map((command, index) => (
            <Button key={command} primary={index === 0 && !run.attestation} onClick={() => runCommand(run.id, command)}>
              {COMMAND_LABELS[command]}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}

function Tabs(props: { names: string[]; current: string; onChoose: (name: string) => void }): JSX.Element {
  return (
    <nav class="tabs" aria-label="Views of this run">
      {props.names.map((name) => (
        <button key={name} type="button" aria-current={name === props.current} onClick={() => props.onChoose(name)}>
          {name}
        </button>
      ))}
    </nav>
  );
}
