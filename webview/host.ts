// The webview's line to the extension.
import { useEffect, useState } from 'preact/hooks';
import type { FromPanel, Kept, PanelCommand, ToPanel } from '../src/editor/plan-panel/messages';

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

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

let shown = { runId: '', values: {} as Kept };

export function rememberFor(runId: string, values: Kept): void {
  shown = { runId, values };
}

/** State that the extension keeps for the run on show, so that it outlasts the document. Until it is set, it follows `initial`. */
export function useRemembered<T>(key: string, initial: T): [T, (value: T) => void] {
  const [, redraw] = useState({});
  const remember = (value: T): void => {
    shown.values[key] = value;
    post({ type: 'keep', ...shown });
    redraw({});
  };
  return [(shown.values[key] as T | undefined) ?? initial, remember];
}
