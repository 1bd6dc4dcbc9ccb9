// Where a finding's evidence is now: in the editor's unsaved text if there is any, else on disk.
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import type { FindingView } from '../../core/views/summary';
import { fileAt, filesBetween } from '../../runtime/store/changes';
import { treeUri } from '../documents/addresses';
import type { OpenRun } from '../runs/open-run';
import { relativeWithin } from '../runs/paths';
import type { Projects } from '../runs/projects';
import { relocate, type Span } from './relocate';

export interface Spot {
  uri: vscode.Uri;
  range: vscode.Range;
  /** The text is no longer in the working files, so this is the version that was reviewed. */
  gone: boolean;
}

const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_REMEMBERED = 100;
const TOP: Span = { line: 0, column: 0, endLine: 0, endColumn: 0 };

export class Locator {
  /** Snapshots never change, so what git says of one is asked once. */
  private readonly answers = new Map<string, Promise<string | null>>();
  /** Real paths, newest last. A rename shows here before any snapshot has it. */
  private created: string[] = [];

  constructor(private readonly projects: Projects) {}

  noteCreated(uri: vscode.Uri): void {
    if (/\/(node_modules|\.git)\//.test(uri.path)) return;
    const file = this.projects.realPathOf(uri);
    this.created = [...this.created.filter((other) => other !== file).slice(-MAX_REMEMBERED), file];
  }

  /** Null for a finding that names no file. */
  async locate(open: OpenRun, finding: FindingView): Promise<Spot | null> {
    const { file, tree } = finding;
    if (file === null) return null;
    const { folder } = finding;
    const reviewed = tree === null ? null : await this.textAt(open, tree, file);
    const ownPath = path.join(folder, file);
    const own = await this.textNow(ownPath);
    const namesText = finding.line !== null || finding.confirmed;

    const spotIn = (place: string, text: string | null): Spot | null => {
      const span = text === null ? null : namesText ? relocate(reviewed ?? text, text, finding) : TOP;
      return span && { uri: this.projects.uriOf(place), range: rangeOf(span), gone: false };
    };
    const here = spotIn(ownPath, own);
    if (here) return here;
    for (const place of await this.newHomes(open, finding, file, own === null && namesText)) {
      const moved = spotIn(place, await this.textNow(place));
      if (moved) return moved;
    }
    return this.reviewedVersion(open, finding, file);
  }

  /** A guard's finding may be about a file that the worker deleted, which only the tree before it has. */
  private async reviewedVersion(open: OpenRun, finding: FindingView, file: string): Promise<Spot | null> {
    let fallback: Spot | null = null;
    for (const tree of [finding.tree, finding.guard?.originals[file]]) {
      const text = tree ? await this.textAt(open, tree, file) : null;
      if (!tree || text === null) continue;
      const span = relocate(text, text, finding);
      const spot = { uri: treeUri(open, tree, file, 'reviewed'), range: rangeOf(span ?? TOP), gone: true };
      if (span) return spot;
      fallback ??= spot;
    }
    return fallback;
  }

  /** Where the file may have gone: where git saw it renamed to, and else whatever has appeared since. */
  private async newHomes(open: OpenRun, finding: FindingView, file: string, guess: boolean): Promise<string[]> {
    const { folder } = finding;
    const [from, to] = [finding.tree, finding.treeNow];
    const renamed =
      from && to && from !== to
        ? await this.remember(`${from} ${to} ${file}`, async () => {
            const changes = await filesBetween(open.project, from, to);
            return changes.find(({ oldPath }) => oldPath === file)?.path ?? null;
          })
        : null;
    // A folder that was renamed is reported alone, so each tail of the old path is tried under it.
    const tails = ['', ...file.split('/').map((_, index, parts) => parts.slice(index).join('/'))];
    const appeared = guess ? this.created.filter((place) => relativeWithin(folder, place) !== null).reverse() : [];
    return [
      ...(renamed === null ? [] : [path.join(folder, renamed)]),
      ...appeared.flatMap((place) => tails.map((tail) => path.join(place, tail))),
    ];
  }

  private textAt({ project }: OpenRun, tree: string, file: string): Promise<string | null> {
    return this.remember(`${tree} ${file}`, async () => {
      const content = await fileAt(project, tree, file);
      return content && content.length <= MAX_FILE_BYTES ? new TextDecoder().decode(content) : null;
    });
  }

  private async textNow(file: string): Promise<string | null> {
    const address = this.projects.uriOf(file).toString();
    const document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === address);
    if (document?.isDirty) return document.getText();
    const stats = await stat(file).catch(() => null);
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return null;
    return readFile(file).then(
      (content) => new TextDecoder().decode(content),
      () => null,
    );
  }

  private remember(key: string, ask: () => Promise<string | null>): Promise<string | null> {
    if (this.answers.size > MAX_REMEMBERED) this.answers.clear();
    // A snapshot that git has since pruned is as good as a file that it never had.
    const answer = this.answers.get(key) ?? ask().catch(() => null);
    this.answers.set(key, answer);
    return answer;
  }
}

function rangeOf({ line, column, endLine, endColumn }: Span): vscode.Range {
  return new vscode.Range(line, column, endLine, endColumn);
}
