// Commands that change the course of a run.
import path from 'node:path';
import * as vscode from 'vscode';
import { oneLine } from '../../core/base/text';
import { LIMIT_NAMES, type LimitName } from '../../core/contract/contract';
import { acknowledge, askText, confirm, requireTrust } from '../messages';
import type { Drivers } from '../runs/drivers';
import type { OpenRun } from '../runs/open-run';
import { dotted, label } from '../safe-text';
import { askFile, askLimit, askRope, choose } from '../start/ask';
import { LIMITS } from '../start/terms';

/** A run that has ended needs something new in order to go on: a higher limit or a note. */
export async function resume(drivers: Drivers, open: OpenRun): Promise<void> {
  const { end } = open.run;
  if (!end) return drivers.resume(open);
  if (end.limit) return raiseLimits(drivers, open, end.limit);
  const note = await askNote(open);
  if (note !== undefined) await drivers.resume(open, { note });
}

function askNote({ run }: OpenRun): Promise<string | undefined> {
  return askText('Resume', `${oneLine(run.headline, 600)} What should be done differently?`);
}

export async function cancel(drivers: Drivers, open: OpenRun): Promise<void> {
  const detail = `${oneLine(open.run.goal)}\n\nAgents and checks stop at once, and their edits stay. A cancelled run cannot be resumed.`;
  if (await confirm('End this run for good?', detail, 'End the Run', 'Keep the Run'))
    await drivers.send(open, { type: 'cancel' });
}

export async function steer(drivers: Drivers, open: OpenRun): Promise<void> {
  const text = await askText('Belay: Steer', 'A note for the next turn. It binds the rest of the run.');
  if (text === undefined) return;
  await drivers.send(open, { type: 'steer', text });
  acknowledge('A worker will get your note');
}

export async function setRope(drivers: Drivers, open: OpenRun): Promise<void> {
  const rope = await askRope(open.run.rope);
  if (rope === undefined) return;
  await drivers.send(open, { type: 'set-rope', rope });
  acknowledge(`The rope is ${rope}`);
}

export async function raiseLimits(drivers: Drivers, open: OpenRun, which: LimitName | null = null): Promise<void> {
  const { run } = open;
  const name = which ?? (await chooseLimit(open));
  if (name === undefined) return;
  const { used, suggested } = run.budget.room[name];
  // A run that has stopped goes on only under a limit that is really higher.
  const value = await askLimit(name, suggested, { used, above: Math.max(used ?? 0, run.end ? run.limits[name] : 0) });
  if (value === undefined) return;
  const limits = { [name]: value };
  if (run.standing === 'blocked') {
    const note = await askNote(open);
    if (note === undefined) return;
    await drivers.resume(open, { limits, note });
  } else if (run.end) await drivers.resume(open, { limits });
  else await drivers.send(open, { type: 'set-limits', limits });
  acknowledge(`${LIMITS[name].title}: the limit is ${value}`);
}

function chooseLimit({ run }: OpenRun): Promise<LimitName | undefined> {
  const names = LIMIT_NAMES.toSorted((a, b) => Number(b === run.end?.limit) - Number(a === run.end?.limit));
  const choices = names.map((value) => {
    const { used } = run.budget.room[value];
    const usage = used === null ? `${run.limits[value]}` : `${Number(used.toFixed(2))} of ${run.limits[value]}`;
    return { label: LIMITS[value].title, description: dotted(usage, LIMITS[value].meaning), value };
  });
  return choose('Belay: Raise Limits', choices, 'Which limit?');
}

export async function amend(open: OpenRun): Promise<void> {
  requireTrust();
  const editing = vscode.window.activeTextEditor?.document;
  const inEditor = editing?.uri.scheme === 'file' && ['yaml', 'json'].includes(editing.languageId) ? editing : null;
  const known = [...new Set([inEditor?.fileName, open.run.source].flatMap((file) => file ?? []))];
  const choices = [
    ...known.map((file) => ({ label: `$(file) ${label(path.basename(file))}`, value: () => Promise.resolve(file) })),
    { label: '$(folder-opened) Choose a file…', value: () => askFile('Contract', open.project.root) },
    {
      label: "$(edit) Edit a copy of the run's contract",
      value: async () => (await import('./contract-copy')).editCopy(open),
    },
  ];
  const file = await (await choose('Belay: Amend', choices, 'Where are the new checks, scope or limits?'))?.();
  if (file === undefined) return;
  if (file === inEditor?.fileName) await inEditor.save();
  await (await import('../../runtime/commands/amend')).amendRun(open.project, open.run.id, file);
  acknowledge('The contract is amended');
}
