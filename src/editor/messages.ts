import path from 'node:path';
import * as vscode from 'vscode';
import { FileError, messageOf, UserError } from '../core/base/errors';
import { inert } from '../core/base/text';
import type { CommandId } from './commands/ids';
import { explain } from './remedies';
import { label } from './safe-text';

/** A notification's buttons: each title, with what it does, or with the command and the arguments that it runs. */
export type Buttons = Record<string, [command: CommandId, ...args: unknown[]] | (() => Promise<void>)>;

const MAX_MESSAGE_CHARS = 900;
/** VS Code cuts a notification to one line unless it has a button. */
const ONE_LINE_CHARS = 55;

/** Resolves when the notification is closed, which may be never, so a command should not wait for it. */
export async function notify(level: 'info' | 'warning' | 'error', text: string, buttons: Buttons = {}): Promise<void> {
  const { showInformationMessage: info, showWarningMessage: warning, showErrorMessage: error } = vscode.window;
  const titles = Object.keys(buttons);
  if (titles.length === 0 && text.length > ONE_LINE_CHARS) titles.push('OK');
  const title = await { info, warning, error }[level](label(text, MAX_MESSAGE_CHARS), ...titles);
  const pressed = title === undefined ? undefined : buttons[title];
  await (Array.isArray(pressed) ? execute(...pressed) : pressed?.());
}

export async function execute(command: CommandId, ...args: unknown[]): Promise<void> {
  await vscode.commands.executeCommand(command, ...args);
}

/** For what needs no answer and is plain from the views a moment later. */
export function acknowledge(text: string): void {
  vscode.window.setStatusBarMessage(`$(check) ${label(text)}`, 4000);
}

export function showError(log: vscode.LogOutputChannel, error: unknown): void {
  if (error instanceof UserError) {
    const text = explain(error);
    log.warn(text);
    const cutShort = text.length > MAX_MESSAGE_CHARS;
    void notify('error', text, {
      ...(error instanceof FileError && { [titleToOpen(error)]: () => openAtFault(error) }),
      ...(cutShort && { 'Show Log': ['belay.showLog'] }),
    });
  } else {
    log.error(error instanceof Error ? error : String(error));
    void notify('error', `Belay ran into a fault: ${messageOf(error)}`, { 'Show Log': ['belay.showLog'] });
  }
}

export function titleToOpen({ file, line }: FileError): string {
  return label(`Open ${path.basename(file)}:${line}`);
}

export async function openAtFault({ file, line }: FileError): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.file(file), {
    selection: new vscode.Range(line - 1, 0, line - 1, 0),
  });
}

/** `refusal` names the button that changes nothing, where "Cancel" could be misread. */
export async function confirm(question: string, detail: string, button: string, refusal = 'Cancel'): Promise<boolean> {
  const buttons = [{ title: button }, { title: refusal, isCloseAffordance: true }];
  const pressed = await vscode.window.showWarningMessage(
    label(question),
    { modal: true, detail: inert(detail) },
    ...buttons,
  );
  return pressed?.title === button;
}

/** Asks for text that may not be blank. Undefined when the person backs out. */
export async function askText(title: string, prompt: string, value?: string): Promise<string | undefined> {
  const text = await vscode.window.showInputBox({
    title: label(title, 80),
    prompt: label(prompt, MAX_MESSAGE_CHARS),
    value,
    ignoreFocusOut: true,
    validateInput: (value) => (value.trim() ? undefined : 'This cannot be left empty.'),
  });
  return text?.trim();
}

export function withProgress<T>(title: string, work: () => Promise<T>): Thenable<T> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, work);
}

export function withCancellableProgress<T>(
  title: string,
  work: (signal: AbortSignal, say: (message: string) => void) => Promise<T>,
): Thenable<T> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, (progress, token) => {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    return work(cancellation.signal, (message) => progress.report({ message: label(message) }));
  });
}

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new UserError('Belay runs nothing in an untrusted workspace. Run "Manage Workspace Trust" to trust this one.');
}
