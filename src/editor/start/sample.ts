import * as vscode from 'vscode';
import { isSample } from '../../runtime/commands/demo';
import type { Project } from '../../runtime/store/project';
import { runIds } from '../../runtime/store/listing';
import { execute } from '../messages';
import type { Projects } from '../runs/projects';
import { configuredFor } from '../settings';

/** The workspace's project, if it is a copy of the sample in which nothing has been run. */
export async function untouchedSample(projects: Projects): Promise<Project | undefined> {
  const [project] = await projects.all();
  return project && (await isSample(project)) && (await runIds(project)).length === 0 ? project : undefined;
}

/** `npm start` opens the sample for someone who may have no agent yet. */
export async function offerDemoInSample(projects: Projects): Promise<void> {
  const sample = await untouchedSample(projects);
  if (!sample || !vscode.workspace.isTrusted) return;
  const { NoAgent, prepareRun } = await import('../../runtime/commands/start');
  try {
    await prepareRun(sample, { ...configuredFor(sample.root), goal: 'Preview' });
  } catch (error) {
    if (!(error instanceof NoAgent)) return;
    // The view's welcome stays for as long as it takes to look around, which a notification does not.
    await vscode.commands.executeCommand('setContext', 'belay.noAgent', true);
    await vscode.commands.executeCommand('belay.tasks.focus', { preserveFocus: true });
  }
}

export async function offerDemo(): Promise<void> {
  const detail = 'Install Claude Code or Codex, or first watch a whole run with scripted agents.';
  const commands = { 'Try the Demo': 'belay.tryDemo', 'Check Setup': 'belay.checkSetup' } as const;
  const buttons = Object.keys(commands) as (keyof typeof commands)[];
  const pressed = await vscode.window.showInformationMessage(
    'No coding agent was found.',
    { modal: true, detail },
    ...buttons,
  );
  if (pressed) await execute(commands[pressed]);
}
