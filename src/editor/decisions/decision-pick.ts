import * as vscode from 'vscode';
import type { DecisionOption } from '../../core/model/decisions';
import type { Request } from '../../core/model/inputs';
import type { DecisionView, Summary } from '../../core/views/summary';
import { askText } from '../messages';
import type { RunStore } from '../runs/run-store';
import { dotted, label, wrapped } from '../safe-text';
import { agentChoices, choose } from '../start/ask';
import { type Passage, passagesOf } from './context';

/** What the person did in the pick. Reading more is no answer, and leaves the pick open. */
export interface Reader {
  openFinding(id: string): void;
  openText(passages: Passage[]): void;
}

type Item = vscode.QuickPickItem & { option?: DecisionOption | 'cancel'; read?: () => void };

const ROW_CHARS = 76;
const MAX_ROWS_A_PASSAGE = 4;

/** The person's answer, or `cancel` for the whole run. Undefined if they dismiss it, or it is answered elsewhere. */
export async function askDecision(
  store: RunStore,
  run: Summary,
  decision: DecisionView,
  reader: Reader,
): Promise<Request | 'cancel' | undefined> {
  for (;;) {
    const option = await pickOption(store, run, decision, reader);
    if (option === undefined || option === 'cancel') return option;
    const answer = { type: 'answer', decision: decision.id, option: option.id } as const;
    if (option.note === undefined) return answer;
    const note = await askNote(run, decision, option, option.note);
    if (note !== undefined) return { ...answer, note };
  }
}

function askNote(
  run: Summary,
  decision: DecisionView,
  option: DecisionOption,
  prompt: string,
): Promise<string | undefined> {
  if (option.id === 'switch') return choose(option.label, agentChoices(run.agents), prompt);
  if (decision.kind === 'question') return askText(prompt, decision.question);
  return askText(dotted(option.label, decision.findings.join(', ')), prompt);
}

function pickOption(store: RunStore, run: Summary, decision: DecisionView, reader: Reader): Promise<Item['option']> {
  const pick = vscode.window.createQuickPick<Item>();
  const subject = decision.findings.join(', ') || decision.task;
  pick.title = label(dotted(`Belay: ${decision.title}`, subject, run.demo && 'scripted demo'), 80);
  pick.placeholder = 'Choose an answer, or press Escape to leave it pending';
  pick.ignoreFocusOut = true;
  pick.items = itemsOf(run, decision, reader);
  const answeredElsewhere = store.onDidChange(() => {
    if (!store.find(run.id)?.run.decisions.some(({ id }) => id === decision.id)) pick.hide();
  });
  return new Promise<Item['option']>((resolve) => {
    pick.onDidAccept(() => {
      const [item] = pick.selectedItems;
      if (item?.option) resolve(item.option);
      else item?.read?.();
    });
    pick.onDidHide(() => resolve(undefined));
    pick.show();
  }).finally(() => {
    answeredElsewhere.dispose();
    pick.dispose();
  });
}

function itemsOf(run: Summary, decision: DecisionView, reader: Reader): Item[] {
  const { Separator } = vscode.QuickPickItemKind;
  const passages = passagesOf(run, decision);
  const rowsOf = ({ heading, icon, text, finding }: Passage): Item[] => {
    const lines = wrapped(text, ROW_CHARS);
    const read = (): void => (finding ? reader.openFinding(finding) : reader.openText(passages));
    const more = lines.length > MAX_ROWS_A_PASSAGE ? [{ label: '$(ellipsis) Read all of it', read }] : [];
    const rows = lines
      .slice(0, MAX_ROWS_A_PASSAGE)
      .map((description, row) => ({ label: row === 0 ? `$(${icon}) ${heading}` : '$(blank)', description, read }));
    return [...rows, ...more];
  };
  return [
    ...decision.choices.map((option) => ({
      label: `$(arrow-right) ${option.label}${option.note ? '…' : ''}`,
      description: option.consequence,
      option,
    })),
    { label: '', kind: Separator },
    ...passages.flatMap(rowsOf),
    { label: '', kind: Separator },
    { label: '$(debug-stop) Cancel the run', description: 'Agents stop, and their edits stay.', option: 'cancel' },
  ];
}
