// Checks a reviewer's evidence against a tree. It reads only the tree, so no path can lead outside the repository.
import path from 'node:path';
import type { Location, TreeId } from '../../core/model/steps';
import type { Dir } from './git';
import { listFiles, readFileAt } from './trees';

interface Evidence {
  file: string | null;
  line: number | null;
  quote: string | null;
}

const NOWHERE: Location = { file: null, line: null, confirmed: false };
const MOST_NAMESAKES = 10;

/** `folder` is the project folder, where the reviewer started. The result's path is from the top. */
export async function locateQuote(dir: Dir, tree: TreeId, folder: string, evidence: Evidence): Promise<Location> {
  if (evidence.file === null) return NOWHERE;
  // A reviewer may put the line after the path, as a compiler does.
  const readings = readingsOf(evidence.file.replace(/(?::\d+){1,2}$/, ''), dir.path, folder);
  const [likeliest] = readings;
  if (likeliest === undefined) return NOWHERE;

  const named = await locateIn(dir, tree, readings, evidence);
  if (named) return named;
  const namesakes = (await listFiles(dir, tree)).filter((file) => readings.some((name) => file.endsWith(`/${name}`)));
  const found = await locateIn(dir, tree, namesakes.slice(0, MOST_NAMESAKES), evidence);
  return found?.confirmed ? found : { file: likeliest, line: null, confirmed: false };
}

/** The paths from the top that a reviewer may have meant, the likeliest first. */
function readingsOf(given: string, root: string, folder: string): string[] {
  const readings = path.isAbsolute(given) ? [path.relative(root, given)] : [`${folder || '.'}/${given}`, given];
  const fromDiff = /^[ab]\/(.+)/s.exec(given)?.[1];
  const normal = [...readings, ...(fromDiff === undefined ? [] : [fromDiff])].map((file) =>
    path.posix.normalize(file.replaceAll('\\', '/')),
  );
  const leavesTheFiles = /^(\.{0,2}|~|[a-z]:)(\/|$)|(^|\/)\.git(\/|$)|\0/i;
  return leavesTheFiles.test(normal[0] ?? '') ? [] : [...new Set(normal)].filter((file) => !leavesTheFiles.test(file));
}

/** The first of `files` that has the quote, or else the first that exists. */
async function locateIn(dir: Dir, tree: TreeId, files: string[], evidence: Evidence): Promise<Location | null> {
  let unconfirmed: Location | null = null;
  for (const file of files) {
    const lines = (await readFileAt(dir, tree, file))?.toString().split('\n');
    if (!lines) continue;
    const line = nearest(linesQuoted(lines, evidence.quote ?? ''), evidence.line ?? 1);
    if (line !== undefined) return { file, line, confirmed: true };
    const isInFile = evidence.line !== null && evidence.line >= 1 && evidence.line <= lines.length;
    unconfirmed ??= { file, line: isInFile ? evidence.line : null, confirmed: false };
  }
  return unconfirmed;
}

/** The lines on which the quote starts. Spacing does not count, nor do the marks of a diff or of Markdown code. */
function linesQuoted(lines: readonly string[], quote: string): number[] {
  const squeeze = (text: string): string => text.replace(/\s+/g, '');
  const squeezed = lines.map(squeeze);
  const text = squeezed.join('');
  const unmarked = quote.replace(/^```.*\n|^`+|`+$/g, '').replace(/^\+/gm, '');
  const wanted = [quote, unmarked].map(squeeze).find((candidate) => candidate !== '' && text.includes(candidate));
  if (wanted === undefined) return [];

  const found: number[] = [];
  let start = text.indexOf(wanted);
  let lineEnd = 0;
  for (const [index, line] of squeezed.entries()) {
    lineEnd += line.length;
    if (start === -1 || start >= lineEnd) continue;
    found.push(index + 1);
    start = text.indexOf(wanted, lineEnd);
  }
  return found;
}

function nearest(lines: readonly number[], to: number): number | undefined {
  return lines.toSorted((a, b) => Math.abs(a - to) - Math.abs(b - to))[0];
}
