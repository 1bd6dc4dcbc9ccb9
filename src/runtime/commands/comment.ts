// The person's comments on a run's files, each tied to the text of its line.
import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import type { Comment } from '../../core/model/chain';
import type { Summary } from '../../core/views/summary';
import { locateQuote } from '../../workspace/git/locate';
import { readFileAt } from '../../workspace/git/trees';
import { send } from '../driver/requests';
import type { Project } from '../store/project';
import { readSummary } from '../store/summaries';
import { lastLink } from './more';

const LONGEST_QUOTE_CHARS = 500;

export interface LineComment {
  /** From the top of the repository. */
  file: string;
  line: number;
  text: string;
  /** The line as the person saw it. Without it, the file is read as it is now. */
  quote?: string;
}

/** They go to the last link of the run's chain, all or none. */
export async function commentOn(project: Project, id: string, comments: readonly LineComment[]): Promise<Summary> {
  const run = await readSummary(project, await lastLink(project, id));
  const placed: Comment[] = [];
  for (const { file, line, text, quote: seen } of comments) {
    const quote = (seen ?? (await lineOf(project, run, file, line))).trim() || null;
    const found = run.tree === null ? null : await locateQuote(project.checkout, run.tree, '', { file, line, quote });
    const confirmed = found?.confirmed === true && found.file === file;
    placed.push({ text, file, line: confirmed ? found.line : line, quote, confirmed, tree: run.tree });
  }
  return send(project, run.id, { type: 'comment', comments: placed });
}

async function lineOf(project: Project, { filesAt, tree, id }: Summary, file: string, line: number): Promise<string> {
  const isInside = !path.isAbsolute(file) && !file.split('/').includes('..');
  const onDisk = isInside ? await fs.readFile(path.join(filesAt, file)).catch(() => null) : null;
  const content = onDisk ?? (isInside && tree !== null ? await readFileAt(project.checkout, tree, file) : null);
  if (content === null) throw new UserError(`Run ${id} has no file ${file}. Name one of the project's files.`);
  const lines = content.toString().replace(/\n$/, '').split('\n');
  const text = lines[line - 1];
  if (text === undefined) throw new UserError(`${file} has no line ${line}. Give one from 1 to ${lines.length}.`);
  return text.slice(0, LONGEST_QUOTE_CHARS);
}
