import * as vscode from 'vscode';
import { readTextFile } from '../../formats/text-file';
import { execute } from '../messages';
import { askFile } from './ask';

const FROM_FILE = { iconPath: new vscode.ThemeIcon('file'), tooltip: 'Read the Goal from a File' };
const FROM_ISSUES = { iconPath: new vscode.ThemeIcon('github'), tooltip: 'Start from GitHub Issues' };

/** Asks for a goal, and suggests the selection or else `unstarted`. Undefined when the person backs out. */
export async function askGoal(folder: string, unstarted: string): Promise<string | undefined> {
  const editor = vscode.window.activeTextEditor;
  const answer = await askLine(editor?.document.getText(editor.selection).trim() || unstarted);
  if (answer === FROM_ISSUES) void execute('belay.startFromIssues');
  if (answer !== FROM_FILE) return typeof answer === 'string' ? answer : undefined;
  const file = await askFile('Goal', folder);
  return file === undefined ? undefined : readTextFile(file);
}

function askLine(suggested: string): Promise<string | vscode.QuickInputButton | undefined> {
  const box = vscode.window.createInputBox();
  const shown = suggested.replace(/\s+/g, ' ');
  Object.assign(box, {
    title: 'Belay: Start Loop',
    value: shown,
    ignoreFocusOut: true,
    buttons: [FROM_FILE, FROM_ISSUES],
  });
  box.prompt = 'What is the goal? Say what should be true when it is done.';
  box.placeholder = 'Export reports as CSV, with commas and quotes intact';
  return new Promise<string | vscode.QuickInputButton | undefined>((resolve) => {
    box.onDidChangeValue(() => (box.validationMessage = undefined));
    box.onDidAccept(() => {
      if (box.value.trim() === '') box.validationMessage = 'The goal is empty. Say what should be done.';
      // The box holds one line, so a suggestion that is accepted as it is keeps its own line breaks.
      else resolve(box.value === shown ? suggested : box.value.trim());
    });
    box.onDidTriggerButton(resolve);
    box.onDidHide(() => resolve(undefined));
    box.show();
  }).finally(() => box.dispose());
}
