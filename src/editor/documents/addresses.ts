// The addresses of Belay's read-only documents. Each holds all that is needed to show it again after a reload.
import * as vscode from 'vscode';
import type { TreeId } from '../../core/model/steps';
import type { OpenRun, Ref } from '../runs/open-run';
import { label } from '../safe-text';

export const TREE_SCHEME = 'belay-tree';
export const LOG_SCHEME = 'belay-log';
export const TEXT_SCHEME = 'belay-text';

/** `note` goes into the tab's title, as in "sum.js (reviewed)". */
export function treeUri({ project, run }: OpenRun, tree: TreeId, file: string, note?: string): vscode.Uri {
  const query = JSON.stringify({ root: project.root, run: run.id, tree, suffix: note ? ` (${note})` : '' });
  return vscode.Uri.from({ scheme: TREE_SCHEME, path: `/${file}`, query });
}

export function runOfTreeUri({ query }: vscode.Uri): string | undefined {
  return (JSON.parse(query) as { run?: string }).run;
}

export function logUri({ root, runId, log }: Ref, title: string): vscode.Uri {
  const name = label(title, 60).replace(/[\\/]/g, ' ');
  return vscode.Uri.from({ scheme: LOG_SCHEME, path: `/${name}.log`, query: JSON.stringify({ root, runId, log }) });
}

export function pageUri(name: string, ref?: Ref): vscode.Uri {
  return vscode.Uri.from({ scheme: TEXT_SCHEME, path: `/${name}`, query: ref && JSON.stringify(ref) });
}
