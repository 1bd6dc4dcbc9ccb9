import * as vscode from 'vscode';
import type { RunRequest } from '../runtime/commands/start';

/** The editor's settings, as the top layer of the configuration. One that is left empty adds nothing. */
export function configuredFor(folder: string): Pick<RunRequest, 'overrides' | 'configFile'> {
  const settings = vscode.workspace.getConfiguration('belay', vscode.Uri.file(folder));
  const text = (name: string): string | undefined => settings.get<string | null>(name)?.trim() || undefined;
  const [worker, reviewer, claude, codex] = ['worker', 'reviewer', 'claudePath', 'codexPath'].map(text);
  const rope = settings.get<number | null>('rope') ?? null;
  return {
    configFile: text('configFile'),
    overrides: {
      roles: { ...(worker && { worker }), ...(reviewer && { reviewer }) },
      agents: {
        ...(claude && { claude: { type: 'claude', path: claude } }),
        ...(codex && { codex: { type: 'codex', path: codex } }),
      },
      ...(rope !== null && { rope }),
    },
  };
}
