// A pending decision, whole: all that there is to read, and each answer with its consequence.
import type { JSX } from 'preact';
import type { PanelDecision } from '../../src/editor/plan-panel/messages';
import { post } from '../host';
import { Answers } from '../parts/answers';
import { Excerpt, Link } from '../parts/basics';

export function Decision({ runId, decision }: { runId: string; decision: PanelDecision }): JSX.Element {
  return (
    <section class="callout warn decision" aria-label={decision.title}>
      <h2>{decision.title}</h2>
      {decision.passages.map(({ heading, text, finding }, index) =>
        finding === undefined ? (
          <p key={heading}>
            {index > 0 && <span class="label">{heading}: </span>}
            <Excerpt text={text} maxChars={2000} maxLines={30} />
          </p>
        ) : (
          <div key={heading}>
            <Link onClick={() => post({ type: 'open-finding', runId, finding })}>{heading}</Link>
            <pre>{text}</pre>
          </div>
        ),
      )}
      <Answers runId={runId} choice={decision} explained />
    </section>
  );
}
