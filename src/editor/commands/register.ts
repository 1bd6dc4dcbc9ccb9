import * as vscode from 'vscode';
import { showError } from '../messages';
import type { CommandId } from './ids';
import type { Parts, tableOf } from './table';

interface Manifest {
  contributes: { commands: { command: CommandId }[] };
}

/** Registers the manifest's commands. What they do is loaded when the first one is run. */
export function registerCommands(extension: vscode.Extension<unknown>, parts: Parts): vscode.Disposable {
  let table: Promise<ReturnType<typeof tableOf>> | undefined;
  const register = (id: CommandId): vscode.Disposable =>
    vscode.commands.registerCommand(id, async (...args: unknown[]) => {
      try {
        table ??= import('./table').then((loaded) => loaded.tableOf(parts));
        await (await table)[id](...args);
      } catch (error) {
        showError(parts.log, error);
      }
    });
  const { commands } = (extension.packageJSON as Manifest).contributes;
  return vscode.Disposable.from(...commands.map(({ command }) => register(command)));
}
