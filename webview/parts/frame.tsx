import type { ComponentChildren, JSX } from 'preact';
import type { PanelRun } from '../../src/editor/plan-panel/messages';
import { Icon } from './basics';

interface FrameProps {
  run: PanelRun;
  /** Stays in view. It is at the top because notifications cover the bottom right. */
  header: ComponentChildren;
  /** Names the content. Content of another name starts from its top. */
  label: string;
  /** So does content with another topic, such as a new decision or an undo. */
  topic?: string;
  children: ComponentChildren;
}

export function Frame({ run, header, label, topic = '', children }: FrameProps): JSX.Element {
  return (
    <>
      <header>
        {run.demo && (
          <p class="banner">
            <Icon icon="beaker" /> Scripted demo: no model is called.
          </p>
        )}
        {run.damage !== null && (
          <p class="banner">
            <Icon icon="lock" tone="warn" /> Read-only: {run.damage}
          </p>
        )}
        {header}
      </header>
      <main key={label + topic} aria-label={label} tabIndex={0}>
        {children}
      </main>
    </>
  );
}
