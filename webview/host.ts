// The webview's line to the extension.
import { useEffect, useState } from 'preact/hooks';
import type { FromPanel, PanelCommand, ToPanel } from '../src/editor/plan-panel/messages';

/** What the person has typed, folded or chosen, by run, the one on show first. VS Code keeps it for the panel. */
interface Memory {
  runs?: { id: string; values: Record<string, unknown> }[];
}

const MOST_RUNS_REMEMBERED = 20;

declare function acquireVsCodeApi(): {
  postMessage(message: FromPanel): void;
  getState(): Memory | undefined;
  setState(memory: Memory): void;
};

// VS Code hands this out once per document.
const vscode = acquireVsCodeApi();

export function post(message: FromPanel): void {
  vscode.postMessage(message);
}

export function runCommand(runId: string | null, command: PanelCommand): void {
  post({ type: 'command', runId, command });
}

/** Returns the function that stops listening. */
export function listen(receive: (message: ToPanel) => void): () => void {
  const listener = (event: MessageEvent<ToPanel>): void => receive(event.data);
  window.addEventListener('message', listener);
  return () => window.removeEventListener('message', listener);
}

/** Sends one message at a time: the first value is true until the extension has dealt with the last one. */
export function useSending(): [boolean, (message: FromPanel) => void] {
  const [isSending, setSending] = useState(false);
  useEffect(
    () =>
      listen((message) => {
        if (message.type === 'answered') setSending(false);
      }),
    [],
  );
  const send = (message: FromPanel): void => {
    if (isSending) return;
    setSending(true);
    post(message);
  };
  return [isSending, send];
}

export function rememberFor(runId: string): void {
  const runs = vscode.getState()?.runs ?? [];
  if (runs[0]?.id === runId) return;
  const shown = runs.find(({ id }) => id === runId) ?? { id: runId, values: {} };
  vscode.setState({ runs: [shown, ...runs.filter((run) => run !== shown)].slice(0, MOST_RUNS_REMEMBERED) });
}

/** State that outlasts the document. Until it is set, it follows `initial`. */
export function useRemembered<T>(key: string, initial: T): [T, (value: T) => void] {
  const [, redraw] = useState({});
  const remember = (value: T): void => {
    const [shown, ...others] = vscode.getState()?.runs ?? [];
    if (shown) vscode.setState({ runs: [{ ...shown, values: { ...shown.values, [key]: value } }, ...others] });
    redraw({});
  };
  return [(vscode.getState()?.runs?.[0]?.values[key] as T | undefined) ?? initial, remember];
}
