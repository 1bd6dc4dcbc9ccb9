// A pending decision, whole: all that there is to read, and each answer with its consequence.
import type { JSX } from 'preact';
import type { PanelDecision } from '../../src/editor/plan-panel/messages';
import { post, useRemembered } from '../host';
import { Answers } from '../parts/answers';
import { Excerpt, Few, Link } from '../parts/basics';
import { Checkbox } from '../parts/controls';

/** More would push the answers out of sight. */
const MOST_PASSAGES = 6;

export function Decision({ runId, decision }: { runId: string; decision: PanelDecision }): JSX.Element {
  const [unticked, setUnticked] = useRemembered<string[]>(`unticked ${decision.decision}`, []);
  const only = decision.choosable.filter((id) => !unticked.includes(id));
  const rejected = decision.choosable.filter((id) => unticked.includes(id));
  const tick = (id: string, isOn: boolean): void =>
    setUnticked(isOn ? rejected.filter((each) => each !== id) : [...rejected, id]);
  const options = decision.options.map((option) =>
    option.id === 'fix' && rejected.length > 0
      ? {
          ...option,
          label: `Fix ${only.length}, reject ${rejected.length}`,
          note: `Why reject ${rejected.join(', ')}?`,
        }
      : option,
  );
  return (
    <section class="callout warn decision" aria-label={decision.title}>
      <h2>{decision.title}</h2>
      <Few of={decision.passages} most={MOST_PASSAGES}>
        {(passage) => <Passage runId={runId} decision={decision} passage={passage} />}
      </Few>
      {decision.choosable.length > 0 && (
        <div class="ticks" role="group" aria-label="Findings to fix">
          {decision.choosable.map((id) => (
            <Checkbox key={id} label={`Fix ${id}`} value={only.includes(id)} onChange={(isOn) => tick(id, isOn)} />
          ))}
        </div>
      )}
      <Answers
        runId={runId}
        choice={{ ...decision, options }}
        extrasFor={(option) => (option === 'fix' && rejected.length > 0 ? { only } : {})}
        explained
      />
    </section>
  );
}

interface PassageProps {
  runId: string;
  decision: PanelDecision;
  passage: PanelDecision['passages'][number];
}

function Passage({ runId, decision: { decision }, passage }: PassageProps): JSX.Element {
  const { heading, text, finding, isDiff } = passage;
  if (finding === undefined && !isDiff) {
    return (
      <li>
        {!['Question', 'Details', 'Finding'].includes(heading) && <span class="label">{heading}: </span>}
        <Excerpt text={text} maxChars={2000} maxLines={30} />
      </li>
    );
  }
  const open = (): void =>
    post(finding === undefined ? { type: 'open-changes', runId, decision } : { type: 'open-finding', runId, finding });
  return (
    <li>
      <Link onClick={open}>{heading}</Link>
      {text !== '' && <pre>{text}</pre>}
    </li>
  );
}
