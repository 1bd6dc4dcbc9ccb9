import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { commitMessageOf } from '../../runtime/commands/ship';
import type { OpenRun } from '../runs/open-run';
import { dotted, label } from '../safe-text';
import { choose } from '../start/ask';

const SCISSORS = '# ------------------------ >8 ------------------------';
const HELP =
  '# Save and close this file to go on. All from the line above is left out, and an empty message ships nothing.';

/** The message as the person has edited it, undefined for the one that was proposed, and null when they back out. */
export async function askCommitMessage({ project, run }: OpenRun): Promise<string | undefined | null> {
  const proposed = (await commitMessageOf(project, run.id)).trim();
  for (let message = proposed; message !== ''; message = await edited(path.join(run.dir, 'COMMIT_EDITMSG'), message)) {
    const [subject = '', ...body] = message.split('\n');
    const choices = [
      { label: `$(check) ${label(subject)}`, detail: label(dotted(...body)), value: true },
      { label: '$(edit) Edit the message…', value: false },
    ];
    const isTaken = await choose('Belay: Commit Message', choices, 'Ship with this message?');
    if (isTaken === undefined) break;
    if (isTaken) return message === proposed ? undefined : message;
  }
  return null;
}

/** As git has it edited, under the name that brings the editor's rulers and its Accept button. */
async function edited(file: string, message: string): Promise<string> {
  await writeFile(file, `${message}\n\n${SCISSORS}\n${HELP}\n`);
  const uri = vscode.Uri.file(file);
  await vscode.window.showTextDocument(uri, { preview: false });
  const { tabGroups } = vscode.window;
  const showsIt = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputText && input.uri.path === uri.path;
  await new Promise<void>((resolve) => {
    const listener = tabGroups.onDidChangeTabs(({ closed }) => {
      if (!closed.some(showsIt) || tabGroups.all.some(({ tabs }) => tabs.some(showsIt))) return;
      listener.dispose();
      resolve();
    });
  });
  const [text = ''] = (await readFile(file, 'utf8')).split(SCISSORS);
  await rm(file);
  return text.replaceAll('\r\n', '\n').trim();
}
