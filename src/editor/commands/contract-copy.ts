import * as vscode from 'vscode';
import { stringify } from 'yaml';
import { notify } from '../messages';
import type { OpenRun } from '../runs/open-run';

export async function editCopy({ run }: OpenRun): Promise<undefined> {
  const content = stringify(run.contract, { aliasDuplicateObjects: false });
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'yaml', content }));
  const next = 'Change its checks, scope or limits, save it outside the repository, and amend the run with it.';
  void notify('info', next, { Amend: ['belay.amend'] });
  return undefined;
}
