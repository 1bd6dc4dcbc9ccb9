// Connects the help for contracts and configuration files to VS Code.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { CommandId } from '../commands/ids';
import { explanationAt, problemsIn, suggestionsAt, type BelayFile, type Suggestion } from './assist';
import { recognise, type Syntax } from './recognise';

const SYNTAXES: Partial<Record<string, Syntax>> = { yaml: 'yaml', json: 'json', jsonc: 'json' };
/** Other schemes hold old versions and diffs, where nothing can be mended or run. */
const SCHEMES = ['file', 'untitled'];
const SELECTOR = Object.keys(SYNTAXES).flatMap((language) => SCHEMES.map((scheme) => ({ language, scheme })));
/** Reading a larger file as it is typed would be felt. `belay validate` still reads it. */
const MAX_CHARS = 200_000;
const TYPING_PAUSE_MS = 300;

export function registerFileSupport(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider(SELECTOR, { provideCompletionItems }),
    vscode.languages.registerHoverProvider(SELECTOR, { provideHover }),
    vscode.languages.registerCodeLensProvider(SELECTOR, { provideCodeLenses }),
    showProblems(),
  );
}

function belayFileOf(document: vscode.TextDocument): BelayFile | null {
  const syntax = SYNTAXES[document.languageId];
  if (syntax === undefined || !SCHEMES.includes(document.uri.scheme)) return null;
  if (document.offsetAt(new vscode.Position(document.lineCount, 0)) > MAX_CHARS) return null;
  const text = document.getText();
  const kind = recognise(document.uri.path, text, syntax);
  return kind && { kind, syntax, text };
}

function rangeOf(document: vscode.TextDocument, { start, end }: { start: number; end: number }): vscode.Range {
  return new vscode.Range(document.positionAt(start), document.positionAt(end));
}

function provideCompletionItems(document: vscode.TextDocument, position: vscode.Position): vscode.CompletionItem[] {
  const file = belayFileOf(document);
  const suggestions = file ? suggestionsAt(file, document.offsetAt(position)) : [];
  return suggestions.map((suggestion, index) => completionOf(suggestion, index, rangeOf(document, suggestion)));
}

function completionOf(suggestion: Suggestion, index: number, range: vscode.Range): vscode.CompletionItem {
  const { kind, label, text, description, required } = suggestion;
  const icon = kind === 'key' ? vscode.CompletionItemKind.Property : vscode.CompletionItemKind.Value;
  const item = new vscode.CompletionItem({ label, description: required ? 'required' : undefined }, icon);
  return Object.assign(item, {
    insertText: text,
    filterText: text,
    // The schema's order is the order in which a file reads best.
    sortText: `${required ? 0 : 1}${String(index).padStart(4, '0')}`,
    documentation: description ?? undefined,
    range,
  });
}

function provideHover(document: vscode.TextDocument, position: vscode.Position): vscode.Hover | null {
  const file = belayFileOf(document);
  const explanation = file && explanationAt(file, document.offsetAt(position));
  if (!explanation) return null;
  return new vscode.Hover(new vscode.MarkdownString().appendText(explanation.text), rangeOf(document, explanation));
}

function provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
  if (document.isUntitled || !vscode.workspace.isTrusted || belayFileOf(document)?.kind !== 'contract') return [];
  const run = {
    title: '$(play) Run with Belay',
    command: 'belay.runFile' satisfies CommandId,
    arguments: [document.uri],
  };
  return [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), run)];
}

function showProblems(): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('belay-files');
  const timers = new Map<vscode.TextDocument, NodeJS.Timeout>();
  const cancel = (document: vscode.TextDocument): void => {
    clearTimeout(timers.get(document));
    timers.delete(document);
  };
  const refresh = (document: vscode.TextDocument): void => {
    if (SYNTAXES[document.languageId] === undefined) return;
    cancel(document);
    const timer = setTimeout(() => {
      timers.delete(document);
      collection.set(document.uri, diagnosticsOf(document));
    }, TYPING_PAUSE_MS);
    timers.set(document, timer);
  };
  vscode.workspace.textDocuments.forEach(refresh);
  return vscode.Disposable.from(
    collection,
    vscode.workspace.onDidOpenTextDocument(refresh),
    vscode.workspace.onDidChangeTextDocument(({ document }) => refresh(document)),
    vscode.workspace.onDidCloseTextDocument((document) => {
      cancel(document);
      collection.delete(document.uri);
    }),
    { dispose: () => [...timers.keys()].forEach(cancel) },
  );
}

function diagnosticsOf(document: vscode.TextDocument): vscode.Diagnostic[] | undefined {
  const file = belayFileOf(document);
  if (file === null) return undefined;
  const top = vscode.workspace.getWorkspaceFolder(document.uri)?.uri.path;
  const folder = top === undefined ? '' : posix.relative(top, posix.dirname(document.uri.path));
  return problemsIn(file, folder).map(({ message, line }) => {
    const { range, firstNonWhitespaceCharacterIndex } = document.lineAt(Math.min(line ?? 1, document.lineCount) - 1);
    const words = range.with(range.start.translate(0, firstNonWhitespaceCharacterIndex));
    return Object.assign(new vscode.Diagnostic(words, message, vscode.DiagnosticSeverity.Error), { source: 'Belay' });
  });
}
