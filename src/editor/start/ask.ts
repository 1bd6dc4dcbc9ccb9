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

/** `spent` is for a run that has begun, whose new limit has to be `above` that figure to be of any use. */
export async function askLimit(
  name: LimitName,
  suggested: number | undefined,
  spent: { used: number | null; above: number } = { used: null, above: 0 },
): Promise<number | undefined> {
  const figure = (value: number): number => Number(value.toFixed(2));
  const tooLow = `The run could not go on. The limit is a new total, so give more than ${figure(spent.above)}.`;
  const text = await vscode.window.showInputBox({
    title: `Limit: ${LIMITS[name].title}`,
    prompt: `${LIMITS[name].meaning}.${spent.used === null ? '' : ` So far: ${figure(spent.used)}.`}`,
    value: suggested?.toString(),
    validateInput: (typed) => {
      const value = typed.trim() === '' ? NaN : Number(typed);
      return remedyForLimit(name, value) ?? (spent.above > 0 && value <= spent.above ? tooLow : null);
    },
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
