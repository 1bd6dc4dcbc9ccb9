import * as vscode from 'vscode';
import { listOf } from '../../core/base/text';
import type { DecisionOption } from '../../core/model/decisions';
import type { Request } from '../../core/model/inputs';
import type { DecisionView, FindingView, Summary } from '../../core/views/summary';
import { askText } from '../messages';
import type { RunStore } from '../runs/run-store';
import { dotted, label, wrapped } from '../safe-text';
import { agentChoices, choose } from '../start/ask';
import { answersTo, choosableIn, type Passage, passagesOf } from './context';

/** `cancel` is for the whole run. Reading is no answer: the pick gives way to the panel and the code. */
type Outcome = { answer: Request } | { read: Passage } | 'cancel';
type Picked = { option: DecisionOption; note?: string; isForSome?: boolean } | Exclude<Outcome, { answer: Request }>;
type Item = vscode.QuickPickItem & { does?: Picked };

const ROW_CHARS = 68;
const MAX_ROWS_A_PASSAGE = 3;

/** Undefined if the person dismisses it, or it is answered elsewhere. */
export async function askDecision(store: RunStore, run: Summary, decision: DecisionView): Promise<Outcome | undefined> {
  for (;;) {
    const picked = await pickOption(store, run, decision);
    if (picked === undefined || picked === 'cancel' || 'read' in picked) return picked;
    const { option } = picked;
    const answer = { type: 'answer', decision: decision.id, option: option.id } as const;
    if (picked.isForSome) {
      const some = await askWhich(choosableIn(run, decision));
      if (some) return { answer: { ...answer, ...some } };
      continue;
    }
    // Where there are several answers, words that were typed first are shown again under the one that was chosen.
    const given = decision.choices.length === 1 ? picked.note : undefined;
    const note = option.note && (given ?? (await askNote(run, decision, option, picked.note)));
    if (option.note && note === undefined) continue;
    return { answer: { ...answer, note } };
  }
}

async function askWhich(findings: FindingView[]): Promise<{ only?: string[]; note?: string } | undefined> {
  const items = findings.map(({ id, where, claim }) => ({
    label: label(dotted(id, where)),
    detail: label(claim),
    picked: true,
    id,
  }));
  const placeHolder = 'Untick the findings to reject';
  const ticked = await vscode.window.showQuickPick(items, {
    title: 'Belay: Findings to Fix',
    placeHolder,
    canPickMany: true,
    ignoreFocusOut: true,
  });
  if (!ticked) return undefined;
  const only = ticked.map(({ id }) => id);
  const others = items.map(({ id }) => id).filter((id) => !only.includes(id));
  if (others.length === 0) return {};
  const note = await askText(`Reject ${listOf(others)}`, 'Why? The reason goes on the record.');
  return note === undefined ? undefined : { only, note };
}

function askNote(
  run: Summary,
  decision: DecisionView,
  option: DecisionOption,
  typed: string | undefined,
): Promise<string | undefined> {
  const prompt = option.note ?? '';
  if (option.id === 'switch') return choose(option.label, agentChoices(run.agents), prompt);
  if (decision.kind === 'question') return askText(prompt, decision.question);
  return askText(dotted(option.label, listOf(decision.findings)), prompt, typed);
}

function pickOption(store: RunStore, run: Summary, decision: DecisionView): Promise<Picked | undefined> {
  const pick = vscode.window.createQuickPick<Item>();
  const subject = listOf(decision.findings, 3) || decision.task;
  const [first, second] = decision.choices;
  /** With only one way to answer, and that in words, whatever is typed is the answer. */
  const inWords = first?.note && !second ? first : undefined;
  pick.title = label(dotted(`Belay: ${decision.title}`, subject, run.demo && 'scripted demo', run.goal), 80);
  pick.placeholder = `${inWords ? 'Type your' : 'Choose an'} answer, or press Escape to leave it pending`;
  pick.ignoreFocusOut = true;
  const draw = (): void => {
    const typed = pick.value.trim();
    const isFilter = decision.choices.some((option) => option.label.toLowerCase().startsWith(typed.toLowerCase()));
    pick.items = itemsOf(run, decision, typed !== '' && (inWords ?? !isFilter) ? typed : undefined);
    if (typed !== '' && !isFilter) pick.activeItems = pick.items.slice(0, 1);
  };
  const answeredElsewhere = store.onDidChange(() => {
    if (!store.find(run.id)?.run.decisions.some(({ id }) => id === decision.id)) pick.hide();
  });
  return new Promise<Picked | undefined>((resolve) => {
    pick.onDidChangeValue(draw);
    pick.onDidAccept(() => {
      const picked = pick.selectedItems[0]?.does;
      const typed = pick.value.trim();
      // Enter can come before the rows have caught up with the typing.
      const isAnswer = picked === undefined || (picked !== 'cancel' && 'option' in picked);
      if (inWords && typed !== '' && isAnswer) resolve({ option: inWords, note: typed });
      else if (picked) resolve(picked);
    });
    pick.onDidHide(() => resolve(undefined));
    draw();
    pick.show();
  }).finally(() => {
    answeredElsewhere.dispose();
    pick.dispose();
  });
}

/** Words that were `typed` filter nothing out, and become the note of an answer that takes one. */
function itemsOf(run: Summary, decision: DecisionView, typed: string | undefined): Item[] {
  const separator = { label: '', kind: vscode.QuickPickItemKind.Separator };
  const isOnly = decision.choices.length === 1;
  const options = answersTo(decision).flatMap((option): Item[] => {
    const ending = typed && isOnly ? `: ${label(typed, 1000)}` : '…';
    const whole = {
      label: `$(arrow-right) ${option.label}${option.note ? ending : ''}`,
      description: option.consequence,
      does: { option, note: typed },
    };
    const some = {
      label: '$(checklist) Fix some…',
      description: 'You choose which, and reject the others.',
      does: { option, isForSome: true },
    };
    return option.id === 'fix' && choosableIn(run, decision).length > 0 ? [whole, some] : [whole];
  });
  // The row that holds the typed words has the focus, and "No, never" with Enter must not accept a change.
  const hint = typed && !isOnly ? [{ label: `$(info) Choose an answer for “${label(typed, 1000)}”` }] : [];
  const items: Item[] = [
    ...hint,
    ...options,
    separator,
    ...passagesOf(run, decision).flatMap(rowsOf),
    separator,
    { label: '$(debug-stop) Cancel the run', description: 'Agents stop, and their edits stay.', does: 'cancel' },
  ];
  return items.map((item) => ({ ...item, alwaysShow: typed !== undefined }));
}

function rowsOf(passage: Passage): Item[] {
  const lines = wrapped(passage.text, ROW_CHARS);
  const rows = [
    { label: `$(${passage.icon}) ${label(passage.heading)}`, description: lines[0] },
    ...lines.slice(1, MAX_ROWS_A_PASSAGE).map((description) => ({ label: '$(blank)', description })),
  ];
  const more = lines.length > MAX_ROWS_A_PASSAGE ? [{ label: '$(ellipsis) Read all of it in the Plan panel' }] : [];
  return [...rows, ...more].map((row) => ({ ...row, does: { read: passage } }));
}
