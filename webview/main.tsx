import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/brief.css';
import './styles/run.css';
import './styles/tasks.css';
import { type JSX, render } from 'preact';
import type { Brief, PanelRun } from '../src/editor/plan-panel/messages';
import { BriefFace } from './brief/brief-face';
import { listen, post, rememberFor, runCommand } from './host';
import { Button } from './parts/controls';
import { RunFace } from './run/run-face';

function Panel({ run, brief }: { run: PanelRun | null; brief: Brief | null }): JSX.Element {
  if (!run) return <Welcome />;
  if (brief && run.approval)
    return <BriefFace key={run.approval.decision} run={run} brief={brief} approval={run.approval} />;
  return <RunFace run={run} brief={brief} />;
}

function Welcome(): JSX.Element {
  return (
    <main class="welcome">
      <h1>No run yet</h1>
      <p>A plan appears here for you to approve. The run then goes live, and ends with its report.</p>
      <Button primary onClick={() => runCommand(null, 'start')}>
        Start Loop
      </Button>
      <Button onClick={() => runCommand(null, 'demo')}>Try the Demo</Button>
    </main>
  );
}

let brief: Brief | null = null;
listen((message) => {
  if (message.type !== 'show') return;
  if (message.brief !== 'unchanged') brief = message.brief;
  if (message.run && message.kept) rememberFor(message.run.id, message.kept);
  render(<Panel key={message.run?.id} run={message.run} brief={brief} />, document.body);
});
post({ type: 'ready' });
