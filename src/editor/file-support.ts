import * as vscode from 'vscode';

/** A file that is being typed from nothing is recognised long before it has this many lines. */
const MAX_LINES_WHILE_TYPING = 200;

/** The help for contracts brings two parsers and the schemas, so it is loaded when the first such file is seen. */
export function loadFileSupportOnDemand(log: vscode.LogOutputChannel): vscode.Disposable {
  let support: Promise<vscode.Disposable> | undefined;
  const load = async (document: vscode.TextDocument, syntax: 'yaml' | 'json'): Promise<void> => {
    const { recognise } = await import('./files/recognise');
    if (!recognise(document.uri.path, document.getText(), syntax)) return;
    await (support ??= import('./files/register').then(({ registerFileSupport }) => registerFileSupport()));
  };
  const consider = (document: vscode.TextDocument): void => {
    const syntax = document.languageId === 'yaml' ? 'yaml' : /^jsonc?$/.test(document.languageId) ? 'json' : null;
    if (support || !syntax) return;
    load(document, syntax).catch((error: unknown) => log.error('Could not load the help for contracts', error));
  };
  vscode.workspace.textDocuments.forEach(consider);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.lineCount <= MAX_LINES_WHILE_TYPING) consider(document);
    }),
    { dispose: () => void support?.then((registered) => void registered.dispose()) },
  );
}
