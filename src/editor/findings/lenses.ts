import * as vscode from 'vscode';
import type { CommandId } from '../commands/ids';
import { TREE_SCHEME } from '../documents/addresses';
import { can, targetOf } from '../runs/open-run';
import { label } from '../safe-text';
import { claimOf, weightOf } from './describe';
import type { FindingTracker, Placed } from './tracker';

const ICONS = { H: 'error', M: 'warning', L: 'info' };
/** Lenses do not wrap, and the actions after the claim have to stay in view. */
const MAX_CLAIM_CHARS = 56;

export function registerLenses(tracker: FindingTracker): vscode.Disposable {
  return vscode.languages.registerCodeLensProvider([{ scheme: 'file' }, { scheme: TREE_SCHEME }], {
    onDidChangeCodeLenses: tracker.onDidChange,
    async provideCodeLenses({ uri }) {
      await tracker.settled();
      return tracker.placed.filter(({ spot }) => spot.uri.toString() === uri.toString()).flatMap(lensesOf);
    },
  });
}

function lensesOf({ open, finding, spot }: Placed): vscode.CodeLens[] {
  const { id, severity, claim } = finding;
  const decision = open.run.decisions.find((each) => each.id === finding.decision);
  const lens = (title: string, command: CommandId, tooltip: string): vscode.CodeLens => {
    const target = targetOf(open, { finding: id, decision: decision?.id });
    return new vscode.CodeLens(spot.range, { title, command, tooltip, arguments: [target] });
  };
  const state = finding.state === 'disputed' ? ', disputed' : '';
  const title = `$(${finding.source === 'person' ? 'comment' : ICONS[severity]})\u00a0${id} ${weightOf(finding)}${state}: ${label(claimOf(finding), MAX_CLAIM_CHARS)}`;
  const lenses = [lens(title, 'belay.discussFinding', label(claim, 1000))];
  if (!vscode.workspace.isTrusted) return lenses;
  if (finding.ways.includes('restore')) lenses.push(lens('Restore', 'belay.restoreFindings', 'Put it back as it was'));
  if (finding.ways.includes('accept'))
    lenses.push(lens('Accept', 'belay.acceptFindings', 'Keep the change, with your reason'));
  else if (decision && can(open, 'decide')) lenses.push(lens('Decide', 'belay.decide', label(decision.question)));
  else if (finding.ways.includes('reject'))
    lenses.push(lens('Reject', 'belay.rejectFindings', 'Close it, with your reason'));
  return lenses;
}
