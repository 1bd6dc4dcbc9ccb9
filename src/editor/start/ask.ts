// Questions that are asked both before a run starts and while it is under way.
import * as vscode from 'vscode';
import type { LimitName } from '../../core/contract/contract';
import { remedyForLimit } from '../../core/model/limits';
import { label } from '../safe-text';
import { LIMITS, ROPES } from './terms';

export interface Choice<T> {
  label: string;
  description?: string;
  detail?: string;
  value: T;
}

/** A quick pick that gives the chosen value. Undefined when the person backs out. */
export async function choose<T>(title: string, choices: Choice<T>[], placeHolder?: string): Promise<T | undefined> {
  const picked = await vscode.window.showQuickPick(choices, { title, placeHolder, matchOnDescription: true });
  return picked?.value;
}

export function askRope(now: number | undefined): Promise<number | undefined> {
  return choose(
    'Rope',
    ROPES.map((meaning, value) => ({
      label: `${value}`,
      description: value === now ? `${meaning} (now)` : meaning,
      value,
    })),
    'How much may be settled without you? Disputes and gates are always asked.',
  );
}

export async function askLimit(name: LimitName, suggested: number | undefined): Promise<number | undefined> {
  const text = await vscode.window.showInputBox({
    title: `Limit: ${LIMITS[name].title}`,
    prompt: `${LIMITS[name].meaning}.`,
    value: suggested?.toString(),
    validateInput: (value) => remedyForLimit(name, value.trim() === '' ? NaN : Number(value)),
  });
  return text === undefined ? undefined : Number(text);
}

export function agentChoices(names: string[]): Choice<string>[] {
  return names.map((name) => ({ label: label(name), value: name }));
}

export async function askFile(title: string, folder: string, extensions?: string[]): Promise<string | undefined> {
  const filters = extensions && { [title]: extensions };
  const [uri] = (await vscode.window.showOpenDialog({ title, defaultUri: vscode.Uri.file(folder), filters })) ?? [];
  return uri?.fsPath;
}
