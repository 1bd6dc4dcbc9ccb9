// What a person does and sees, as far as the extension API can tell.
import assert from 'node:assert/strict';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Summary } from '../../../src/core/views/summary';
import type { Ref, Target } from '../../../src/editor/runs/open-run';
import { openProject } from '../../../src/runtime/store/project';
import { readSummary } from '../../../src/runtime/store/summaries';
import type { Scene, SceneName } from './scenes';

export const scenes: Record<SceneName, Scene> = JSON.parse(process.env.BELAY_TEST_SCENES ?? '');

export function target({ root, runId }: Scene, part: Partial<Ref> = {}): Target {
  return { ref: { root, runId, ...part } };
}

export function fileIn({ workdir }: Scene, file = 'src/sum.js'): vscode.Uri {
  return vscode.Uri.file(path.join(workdir, file));
}

export async function runOf({ root, runId }: Scene): Promise<Summary> {
  const project = await openProject(root, { installDir: '', env: process.env, name: 'a test' });
  return readSummary(project, runId);
}

/** Views are redrawn a moment after their cause. The deadline only turns a hang into the last difference. */
export async function eventually(actual: () => unknown, expected: unknown): Promise<void> {
  const deadline = performance.now() + 50_000;
  for (;;) {
    try {
      return assert.deepEqual(await actual(), expected);
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await delay(50);
    }
  }
}

/**
 * Runs a command, and gives these answers to its prompts in turn: the text for an input box, part of a pick's label, a
 * dialog's button or a file's path. Returns the notifications that it showed. No API can press a real one of these, so
 * the journeys do that.
 */
export async function perform(command: string, args: unknown[], ...answers: string[]): Promise<string[]> {
  const told: string[] = [];
  const tell = (
    text: string,
    options?: vscode.MessageOptions,
    ...buttons: (string | vscode.MessageItem)[]
  ): unknown => {
    if (!options?.modal) return void told.push(text);
    const wanted = answers.shift();
    const pressed = buttons.find((button) => (typeof button === 'string' ? button : button.title) === wanted);
    assert.ok(pressed, `"${text}" has no button "${wanted}"`);
    return pressed;
  };
  const prompts = {
    showInputBox: () => answers.shift(),
    showQuickPick(items: vscode.QuickPickItem[]) {
      const wanted = answers.shift() ?? '';
      return items.find(({ label }) => label.includes(wanted));
    },
    showSaveDialog: () => vscode.Uri.file(answers.shift() ?? ''),
    showOpenDialog: () => [vscode.Uri.file(answers.shift() ?? '')],
    showInformationMessage: tell,
    showWarningMessage: tell,
    showErrorMessage: tell,
  };
  const real = Object.fromEntries(Object.keys(prompts).map((name) => [name, Reflect.get(vscode.window, name)]));
  Object.assign(vscode.window, prompts);
  try {
    await vscode.commands.executeCommand(command, ...args);
  } finally {
    Object.assign(vscode.window, real);
  }
  assert.deepEqual(answers, [], `${command} left answers unasked. It said: ${told.join(' ')}`);
  return told;
}

/** The one-based line of each finding's lens in a file. */
export async function lensLines(uri: vscode.Uri): Promise<Record<string, number>> {
  await vscode.workspace.openTextDocument(uri);
  const lenses = await vscode.commands.executeCommand<vscode.CodeLens[]>('vscode.executeCodeLensProvider', uri);
  const titled = lenses.map(({ command, range }) => [/F-\d+/.exec(command?.title ?? '')?.[0], range.start.line + 1]);
  return Object.fromEntries(titled.filter(([id]) => id));
}

export function selection(): { scheme: string; file: string; line: number; text: string } | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const { document, selection: range } = editor;
  return {
    scheme: document.uri.scheme,
    file: document.uri.path,
    line: range.start.line + 1,
    text: document.getText(range),
  };
}

export function activeTab(): string | undefined {
  return vscode.window.tabGroups.activeTabGroup.activeTab?.label;
}
