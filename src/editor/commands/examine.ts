// Commands that go through a list of things that should hold, and show the result as a page.
import os from 'node:os';
import * as vscode from 'vscode';
import { commandLine, duration } from '../../core/base/text';
import { describeInit, levelOf } from '../../runtime/commands/init-outcome';
import type { Host } from '../../system/host';
import { type Pages, showRendered } from '../documents/pages';
import { requireTrust, withCancellableProgress, withProgress } from '../messages';
import { REMEDIES } from '../remedies';
import type { OpenRun } from '../runs/open-run';
import type { Projects } from '../runs/projects';
import { cell, markdownText, paragraphs, table } from '../safe-text';
import { configuredFor } from '../settings';
import { choose } from '../start/ask';
import { askFolder, projectAt } from '../start/workplace';

interface Item {
  name: string;
  level: keyof typeof LEVELS;
  detail: string;
  remedy?: string | null;
}

const LEVELS = { ok: 'OK', warn: '**Warning**', fail: '**Failed**' };

export async function checkSetup(host: Host, pages: Pages): Promise<void> {
  requireTrust();
  const folder = vscode.workspace.workspaceFolders?.length ? await askFolder() : os.homedir();
  if (folder === undefined) return;
  const doctor = await import('../../runtime/commands/doctor');
  const { ok, items: found } = await withProgress('Checking the setup…', () =>
    doctor.checkSetup(folder, host, configuredFor(folder)),
  );
  const items = found.map((item) => ({
    ...item,
    remedy: [item.remedy, item.remedyCode && REMEDIES[item.remedyCode]].filter(Boolean).join(' '),
  }));
  await showRendered(pages.write('Belay Setup.md', checklist(ok ? 'Belay is ready' : 'Belay is not ready yet', items)));
}

export async function setUpProject(projects: Projects, pages: Pages): Promise<void> {
  requireTrust();
  const folder = await askFolder();
  const project = folder && (await projectAt(projects, folder));
  if (!project) return;
  const { initProject } = await import('../../runtime/commands/init');
  const result = await withCancellableProgress("Trying the project's commands", (signal, say) =>
    initProject(project, {
      ...configuredFor(folder),
      signal,
      onProgress: ({ command }) => say(commandLine(command)),
    }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    }),
  );
  if (!result) return;
  const rows = result.trials.map((trial) => [
    cell(trial.id),
    cell(commandLine(trial.command)),
    LEVELS[levelOf(trial)],
    trial.result === 'cannot-start' ? '' : duration(trial.durationMs),
    cell(trial.summary),
  ]);
  const trials = table(['What', 'Command', 'Result', 'Time', 'Detail'], rows);
  const page = paragraphs('# Project setup', trials, ...describeInit(result).map(markdownText));
  if (result.written.length > 0) await vscode.window.showTextDocument(projects.uriOf(result.file), { preview: false });
  await showRendered(pages.write('Project Setup.md', page));
}

export async function audit({ project, run }: OpenRun, pages: Pages): Promise<void> {
  const depths = [
    { label: 'The record', description: 'Replays the journal, and runs nothing', value: false },
    { label: 'The record and the checks', description: 'Also runs the checks again on the recorded tree', value: true },
  ];
  const recheck = vscode.workspace.isTrusted ? await choose('Belay: Audit', depths) : false;
  if (recheck === undefined) return;
  const { auditRun } = await import('../../runtime/commands/audit');
  const { ok, items } = await withProgress('Auditing…', () => auditRun(project, run.id, { recheck }));
  const levelled = items.map((item): Item => ({ ...item, level: item.ok ? 'ok' : 'fail' }));
  await showRendered(pages.write('Audit.md', checklist(ok ? 'The audit passed' : 'The audit failed', levelled)));
}

function checklist(verdict: string, items: Item[]): string {
  const rows = items.map(({ name, level, detail }) => [cell(name), LEVELS[level], cell(detail)]);
  const remedies = items.flatMap(({ name, remedy }) => (remedy ? `- **${cell(name)}:** ${cell(remedy)}` : []));
  return paragraphs(
    `# ${verdict}`,
    table(['What', 'Result', 'Detail'], rows),
    remedies.length > 0 && `## What to do\n\n${remedies.join('\n')}`,
  );
}
